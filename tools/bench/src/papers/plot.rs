//! Line plots, saved as SVG.

use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use crate::{Options, Result};

/// Colours that stay apart for the colour-blind.
const COLOURS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(213, 94, 0), RGBColor(0, 158, 115), RGBColor(90, 90, 90)];

pub struct Plot<'a> {
    /// The file's name, without its ending.
    pub name: &'a str,
    pub labels: [&'a str; 2],
    pub logarithmic_x: bool,
    pub lines: Vec<(&'a str, Vec<(f64, f64)>)>,
}

impl Plot<'_> {
    /// Saves the plot if a folder was given for that.
    pub fn save(&self, options: &Options) -> Result<()> {
        let Some(folder) = &options.plots else { return Ok(()) };
        let path = folder.join(self.name).with_extension("svg");
        let xs = self.points().map(|(x, _)| x);
        let range = xs.clone().fold(f64::MAX, f64::min)..xs.fold(0.0, f64::max);
        let canvas = SVGBackend::new(&path, (640, 340));
        if self.logarithmic_x {
            self.draw(canvas, range.log_scale())
        } else {
            self.draw(canvas, range)
        }
    }

    fn points(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        self.lines.iter().flat_map(|(_, points)| points).copied()
    }

    fn draw<X>(&self, canvas: SVGBackend<'_>, x: X) -> Result<()>
    where
        X: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    {
        let (area, font) = (canvas.into_drawing_area(), ("sans-serif", 15));
        area.fill(&WHITE)?;
        let top = self.points().map(|(_, y)| y).fold(0.0, f64::max);
        let mut chart = ChartBuilder::on(&area)
            .margin(12)
            .margin_right(28)
            .x_label_area_size(42)
            .y_label_area_size(66)
            .build_cartesian_2d(x, 0.0..1.1 * top)?;
        let plain = |x: &f64| format!("{}", (x * 1e3).round() / 1e3);
        chart
            .configure_mesh()
            .max_light_lines(0)
            .x_labels(8)
            .y_labels(6)
            .x_label_formatter(&plain)
            .y_label_formatter(&plain)
            .x_desc(self.labels[0])
            .y_desc(self.labels[1])
            .label_style(font)
            .draw()?;
        for ((name, points), colour) in self.lines.iter().zip(COLOURS) {
            let style = colour.stroke_width(2);
            chart
                .draw_series(LineSeries::new(points.iter().copied(), style))?
                .label(*name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperMiddle)
            .background_style(WHITE)
            .label_font(font)
            .draw()?;
        Ok(area.present()?)
    }
}
