//! What is shown. None of it changes a run.

use std::collections::BTreeSet;

use clap::ValueEnum;

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
pub enum Style {
    /// The shaded surface that collides
    Surface,
    /// A fine surface that each solid's tets carry
    Fine,
    /// Each tet, a little shrunk
    Tets,
    /// The spans of each closed body's layered depth image
    Spans,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Layer {
    /// Vertices in solids, with arrows to the way out; between frames, impacts too
    Contacts,
    /// Triangles that meet, and the lines in which they do
    Intersections,
    /// The occupied cells of the uniform strategy's grid, from blue for few primitives to red
    Cells,
    /// The spans in which closed bodies overlap
    Overlaps,
    /// The edges of the surface that collides
    Edges,
    /// See through soft bodies
    Glass,
    /// Leave out the front half of each soft solid
    Cutaway,
    /// Show the whole of a hollow organ
    Closed,
}

#[derive(Debug, Clone, PartialEq)]
pub struct View {
    pub style: Style,
    pub layers: BTreeSet<Layer>,
    /// An arrow's length, in depths.
    pub arrow: f64,
    /// A cell's side, in mean edges.
    pub cell: f64,
    /// The rays across the stage.
    pub rays: u32,
}

impl Default for View {
    fn default() -> Self {
        Self { style: Style::Surface, layers: BTreeSet::new(), arrow: 1.0, cell: 1.0, rays: 80 }
    }
}

impl View {
    pub fn shows(&self, layer: Layer) -> bool {
        self.layers.contains(&layer)
    }

    pub fn toggle(&mut self, layer: Layer) {
        if !self.layers.remove(&layer) {
            self.layers.insert(layer);
        }
    }
}

/// The word for a choice on the command line, in the window and in recordings.
pub fn name(choice: &impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// The line about a choice.
pub fn about(choice: &impl ValueEnum) -> String {
    choice.to_possible_value().and_then(|own| Some(own.get_help()?.to_string())).unwrap_or_default()
}
