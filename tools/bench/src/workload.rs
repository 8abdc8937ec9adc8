//! The same work for every contender: a job, on frames that move.

use pliant::DepthMethod;

use crate::shapes::Shape;

/// Frames per workload.
pub const FRAMES: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Job {
    Contacts,
    Depths(DepthMethod),
    Penetrations,
    Intersections {
        skip_neighbours: bool,
    },
    SweptBoxes,
    /// Within this distance.
    Proximities(f64),
    /// Up to this distance.
    Clearances(f64),
    Impacts,
}

impl Job {
    pub const SKIPPING: Self = Self::Intersections { skip_neighbours: true };
    pub const EXACT: Self = Self::Intersections { skip_neighbours: false };

    pub fn is_swept(self) -> bool {
        matches!(self, Self::SweptBoxes | Self::Impacts)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Contacts => "Vertex in tet",
            Self::Intersections { skip_neighbours: true } => "Triangle pairs, neighbours skipped",
            Self::Intersections { skip_neighbours: false } => "Triangle pairs with neighbours",
            Self::Depths(DepthMethod::Nearest) => "Contacts with nearest depth",
            Self::Depths(_) => "Contacts with consistent depth",
            Self::Penetrations => "Penetrations",
            Self::Clearances(_) => "Clearances",
            Self::SweptBoxes => "Swept triangle boxes",
            Self::Proximities(_) => "Proximities",
            Self::Impacts => "All impacts",
        }
    }
}

/// All bodies at one time, and where they are at the end of the step if they move in it.
#[derive(Clone)]
pub struct Frame {
    pub start: Vec<Shape>,
    pub end: Option<Vec<Shape>>,
}

impl From<Vec<Shape>> for Frame {
    fn from(start: Vec<Shape>) -> Self {
        Self { start, end: None }
    }
}

impl Frame {
    pub fn map(&self, map: impl Fn(&Shape) -> Shape) -> Self {
        let all = |shapes: &Vec<Shape>| shapes.iter().map(&map).collect();
        Self { start: all(&self.start), end: self.end.as_ref().map(all) }
    }

    /// Frames in which a wave as long as the first body passes through this one.
    pub fn waving(&self) -> Vec<Self> {
        let length = self.start[0].size();
        (0..FRAMES).map(|i| self.map(|shape| shape.waved(length, 0.2 * i as f64))).collect()
    }

    pub fn primitives(&self) -> usize {
        self.start.iter().map(Shape::count).sum()
    }
}

/// Results as pairs of numbers that run through all bodies, sorted.
pub type Answer = Vec<(u32, u32)>;

/// One way of doing a job.
pub trait Contender {
    /// Takes in a frame's positions and does the job. This is what is timed.
    fn run(&mut self, frame: usize) -> crate::Result<()>;

    /// Sorts the results, if [`run`](Self::run) has not. This is timed too.
    fn put_in_order(&mut self) {}

    /// What the latest run, which was of `frame`, found.
    fn answer(&self, frame: usize) -> Answer;
}

/// Checks that all give the first one's answer on every frame, and returns the mean number of results.
pub fn agreed_results(
    contenders: &mut [&mut dyn Contender],
    frames: usize,
) -> crate::Result<usize> {
    let mut total = 0;
    for frame in 0..frames {
        contenders.iter_mut().try_for_each(|contender| contender.run(frame))?;
        contenders.iter_mut().for_each(|contender| contender.put_in_order());
        let ours = contenders[0].answer(frame);
        if let Some(other) =
            contenders[1..].iter().map(|peer| peer.answer(frame)).find(|other| *other != ours)
        {
            return Err(format!(
                "the answers to frame {frame} differ: {} results against {}",
                ours.len(),
                other.len()
            )
            .into());
        }
        total += ours.len();
    }
    Ok(total / frames)
}
