//! The plots of the latest steps.

use std::collections::VecDeque;

use eframe::egui::{Align2, Color32, FontId, RichText, Sense, Stroke, Ui, pos2, vec2};

use super::colour;
use crate::draw::{Colour, rgb};
use crate::sample::{COUNTS, STAGES, Sample, TIMES};
use crate::worker::HISTORY;

const SERIES: [Colour; 6] =
    [rgb(0xf0d040), rgb(0x58b4f0), rgb(0x70d090), rgb(0xf08070), rgb(0xb89cf0), rgb(0xd0d0d0)];

struct Chart {
    title: &'static str,
    names: &'static [&'static str],
    values: fn(&Sample) -> &[f64],
    is_count: bool,
}

const CHARTS: [Chart; 3] = [
    Chart { title: "Milliseconds", names: &TIMES, values: |own| &own.times, is_count: false },
    Chart { title: "Found", names: &COUNTS, values: |own| &own.counts, is_count: true },
    Chart { title: "Impact culling", names: &STAGES, values: |own| &own.stages, is_count: true },
];

pub fn show(ui: &mut Ui, history: &VecDeque<Sample>) {
    ui.add_space(4.0);
    ui.columns(CHARTS.len(), |columns| {
        for (ui, chart) in columns.iter_mut().zip(&CHARTS) {
            ui.horizontal_top(|ui| {
                ui.allocate_ui(vec2(112.0, ui.available_height()), |ui| {
                    ui.set_width(112.0);
                    ui.vertical(|ui| chart.legend(ui, history.back()));
                });
                chart.lines(ui, history);
            });
        }
    });
}

impl Chart {
    fn legend(&self, ui: &mut Ui, last: Option<&Sample>) {
        ui.strong(self.title);
        for (series, name) in self.names.iter().enumerate() {
            let value = last.map_or(0.0, |last| (self.values)(last)[series]);
            let text = format!("{name} {value:.*}", if self.is_count { 0 } else { 2 });
            ui.label(RichText::new(text).size(12.0).color(colour(SERIES[series])));
        }
    }

    /// Counts have a logarithmic scale.
    fn lines(&self, ui: &mut Ui, history: &VecDeque<Sample>) {
        let (frame, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let (painter, rect) = (ui.painter_at(frame), frame.shrink2(vec2(0.0, 3.0)));
        painter.rect_filled(frame, 3.0, ui.visuals().extreme_bg_color);
        let mut all = Vec::from_iter(history.iter().flat_map(self.values).copied());
        all.sort_by(f64::total_cmp);
        // A few slow steps must not flatten the rest.
        let spared = if self.is_count { 0 } else { all.len() / 40 };
        let most = all.iter().nth_back(spared).map_or(1.0, |most| most.max(1.0));
        let decade = 10_f64.powf(most.log10().floor());
        let top = (most / decade).ceil() * decade;
        let height = |value: f64| {
            let share = if self.is_count { value.ln_1p() / top.ln_1p() } else { value / top };
            rect.bottom() - rect.height() * share as f32
        };
        let gap = rect.width() / (history.len().max(HISTORY / 4) - 1) as f32;
        for series in (0..self.names.len()).rev() {
            let points = history.iter().zip(0_u16..).map(|(sample, i)| {
                pos2(rect.left() + gap * f32::from(i), height((self.values)(sample)[series]))
            });
            painter.line(points.collect(), Stroke::new(1.0_f32, colour(SERIES[series])));
        }
        let label = format!("{top}{}", if self.is_count { ", log" } else { "" });
        let (at, font) = (frame.left_top() + vec2(4.0, 2.0), FontId::proportional(11.0));
        painter.text(at, Align2::LEFT_TOP, label, font, Color32::from_gray(170));
    }
}
