//! Sets of boxes, and comparing a search of them with brute force.

use std::array::from_fn;
use std::ops::ControlFlow;

use fastrand::Rng;
use pliant_core::{
    Block, BroadPhase, Elements, Error, Indexed, Pairing, Positions, Primitives, Search, Serial,
    SimdLevel,
};
use pliant_hash_sorted::Sorted;

pub type Point = [f64; 3];

pub trait Strategy: BroadPhase + Copy + std::fmt::Debug {}
impl<S: BroadPhase + Copy + std::fmt::Debug> Strategy for S {}

/// Primitives with their index.
#[derive(Clone)]
pub struct Set {
    pub start: Positions<Vec<Point>>,
    pub end: Option<Positions<Vec<Point>>>,
    pub elements: Elements<Vec<u32>>,
    pub thickness: Option<Vec<f64>>,
    pub margin: f64,
    pub index: Vec<Block>,
}

impl Set {
    pub fn new(points: Vec<Point>, indices: Vec<u32>, arity: usize) -> Self {
        let elements = Elements::new(indices, arity, points.len()).unwrap();
        let start = Positions::new(points).unwrap();
        Self { start, end: None, elements, thickness: None, margin: 0.0, index: Vec::new() }
    }

    /// Boxes with no vertex in common, each given by two opposite corners.
    pub fn boxes(boxes: impl IntoIterator<Item = [Point; 2]>) -> Self {
        let points: Vec<Point> = boxes.into_iter().flatten().collect();
        let indices = (0..points.len() as u32).collect();
        Self::new(points, indices, 2)
    }

    /// Primitives along a random walk on a lattice, so that many touch or share vertices.
    pub fn walk(rng: &mut Rng, count: usize, arity: usize) -> Self {
        let (mut at, width) = ([0; 3], 2 * (count as f64).cbrt() as i32 + 2);
        let mut step = || {
            at = at.map(|x: i32| (x + rng.i32(-2..=2)).clamp(-width, width));
            at.map(f64::from)
        };
        let points: Vec<Point> = (0..count + 4).map(|_| step()).collect();
        let mut bases: Vec<u32> = (0..count as u32 + 2).collect();
        rng.shuffle(&mut bases);
        let mut corner = |base: u32| if arity == 1 { base } else { base + rng.u32(..3) };
        let bases = bases[..count].iter().flat_map(|&base| std::iter::repeat_n(base, arity));
        Self::new(points, bases.map(&mut corner).collect(), arity)
    }

    /// A strip along a walk, in which few triangles are flat.
    #[allow(dead_code, reason = "the other strategies' tests and the fuzz targets use it")]
    pub fn strip(rng: &mut Rng, count: usize, arity: usize) -> Self {
        let points = Self::walk(rng, count, 1).start.view().points().to_vec();
        let corners = (0..count as u32).flat_map(|first| first..first + arity as u32);
        Self::new(points, corners.collect(), arity)
    }

    pub fn moved(&self, change: impl FnMut(Point) -> Point) -> Positions<Vec<Point>> {
        Positions::new(self.start.view().points().iter().copied().map(change).collect()).unwrap()
    }

    /// The same set at other positions, with its index as it was.
    pub fn map(self, change: impl FnMut(Point) -> Point) -> Self {
        Self { start: self.moved(change), ..self }
    }

    pub fn primitives(&self) -> Primitives<'_> {
        let mut all = Primitives::new(self.start.view(), self.elements.view()).unwrap();
        if let Some(end) = &self.end {
            all = all.swept_to(end.view()).unwrap();
        }
        if let Some(thickness) = &self.thickness {
            all = all.with_vertex_thickness(thickness).unwrap();
        }
        all.with_margin(self.margin).unwrap()
    }

    pub fn indexed(&self) -> Indexed<'_> {
        Indexed { primitives: self.primitives(), index: &self.index }
    }

    /// Builds the index, or updates it if there is one, in no more memory than it asks for.
    pub fn indexed_by<S: Strategy>(mut self, strategy: S) -> Self {
        let mut index = std::mem::take(&mut self.index);
        let build = if index.is_empty() { S::build } else { S::update };
        let primitives = self.primitives();
        index.resize(strategy.index_size(&primitives).max(index.len()), dirt());
        let mut outcome = build(&strategy, &primitives, &mut index, &Serial);
        if let Err(Error::ScratchFull { needed }) = outcome {
            index.resize(needed, dirt());
            outcome = build(&strategy, &primitives, &mut index, &Serial);
        }
        assert_eq!(outcome, Ok(()));
        Self { index, ..self }
    }

    /// Whether the index took the room for `f64` boxes.
    pub fn is_fine(&self) -> bool {
        self.index.len() > Sorted::default().index_size(&self.primitives())
    }

    fn ids(&self) -> Vec<u32> {
        match self.elements.arity() {
            1 => self.elements.view().indices().to_vec(),
            _ => (0..self.elements.count() as u32).collect(),
        }
    }
}

/// Lent memory may hold anything.
pub fn dirt() -> Block {
    bytemuck::cast::<[u8; 64], Block>(from_fn(|i| (i as u8).wrapping_mul(157) | 0xc1))
}

/// The strategy on every SIMD level.
pub fn strategies() -> Vec<Sorted> {
    SimdLevel::available().map(|level| Sorted::new().with_simd(level)).collect()
}

/// The sorted pairs of all parts, and the number of overlaps that the batches report.
pub fn run(strategy: impl Strategy, search: &Search<'_>) -> (Vec<(u32, u32)>, usize) {
    let [m, n] = [search.first, search.second].map(|set| set.primitives.elements().count());
    let mut scratch = vec![dirt(); strategy.scratch_size(m, n)];
    let (mut pairs, mut overlaps) = (Vec::new(), 0);
    for part in 0..strategy.parts(m, n) {
        let outcome = strategy.search(search, part, &mut scratch, &mut |batch| {
            assert_eq!(batch.firsts.len(), batch.seconds.len());
            pairs.extend(batch.firsts.iter().copied().zip(batch.seconds.iter().copied()));
            overlaps += batch.overlaps;
            batch.firsts.fill(u32::MAX);
            batch.seconds.fill(u32::MAX);
            ControlFlow::Continue(())
        });
        assert_eq!(outcome, Ok(()));
    }
    if search.pairing == Pairing::Within {
        pairs.iter_mut().for_each(|(a, b)| (*a, *b) = (*a.min(b), *a.max(b)));
    }
    pairs.sort_unstable();
    (pairs, overlaps)
}

/// How many pairs of boxes overlap, and how many a search counted at most.
#[derive(Debug)]
pub struct Overlaps {
    pub exact: usize,
    pub counted: usize,
}

/// Compares searches of `first` against `second`, or against itself, under all their options.
pub fn check(strategy: impl Strategy, first: &Set, second: Option<&Set>, label: &str) -> Overlaps {
    let pairings: &[Pairing] = match second {
        Some(_) => &[Pairing::Across],
        None => &[Pairing::Within, Pairing::WithinAscending],
    };
    let sets = [first, second.unwrap_or(first)];
    let [a, b] = sets.map(Set::primitives);
    let [firsts, seconds] = sets.map(|set| -> Vec<_> {
        set.ids().into_iter().map(|id| (id, set.primitives().bounds(id))).collect()
    });
    let mut all = Vec::new();
    for (i, own) in &firsts {
        let near = seconds.iter().filter(|(j, b)| own.overlaps(b) && (second.is_some() || i < j));
        all.extend(near.map(|(j, _)| (*i, *j)));
    }
    all.sort_unstable();
    let strangers = |(i, j): &(u32, u32)| !a.corners(i).iter().any(|v| b.corners(j).contains(v));

    let mut counted = 0;
    for (&pairing, skip) in pairings.iter().flat_map(|p| [(p, false), (p, true)]) {
        let label = format!("{label}, {pairing:?}, skip {skip}, {strategy:?}");
        let expected: Vec<_> = all.iter().copied().filter(|p| !skip || strangers(p)).collect();
        let mut search = Search::new(sets[0].indexed(), sets[1].indexed(), pairing);
        search.skip_neighbours = skip;
        let (found, overlaps) = run(strategy, &search);
        assert!(found == expected, "{label}: {} pairs for {}", found.len(), expected.len());
        assert!(overlaps >= all.len(), "{label}");
        counted = counted.max(overlaps);

        search.loose = true;
        let (found, _) = run(strategy, &search);
        assert!(found.is_sorted_by(|a, b| a < b), "{label}: a loose pair came twice");
        assert!(expected.iter().all(|pair| found.binary_search(pair).is_ok()), "{label}: loose");
        assert!(!skip || found.iter().all(strangers), "{label}: a loose pair of neighbours");
    }
    Overlaps { exact: all.len(), counted }
}
