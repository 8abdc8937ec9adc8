//! Indexed meshes, the jobs of each query on them, and the oracle's answers.

use fastrand::Rng;
use pliant_core::{Block, BroadPhase, Elements, Error, Indexed, Positions, Primitives, Serial};
use pliant_hash_sorted::Sorted;
use pliant_oracle::{self as oracle, Body, CandidateKind, Cells, Point};
use pliant_query::{IntersectionOptions, Job, Pairs, Query, Side};

/// Body `i` is numbered from `i` times this.
const STRIDE: u32 = 1 << 24;

/// Indexed primitives of one body.
pub struct Set {
    positions: Positions<Vec<Point>>,
    end: Option<Positions<Vec<Point>>>,
    margin: f64,
    elements: Elements<Vec<u32>>,
    index: Vec<Block>,
}

impl Set {
    pub fn new(points: &[Point], indices: Vec<u32>, arity: usize) -> Self {
        Self::reaching(points, None, 0.0, indices, arity)
    }

    /// Primitives whose boxes take in their `end` positions and a `margin`.
    pub fn reaching(
        points: &[Point],
        end: Option<&[Point]>,
        margin: f64,
        indices: Vec<u32>,
        arity: usize,
    ) -> Self {
        let store = |points: &[Point]| Positions::new(points.to_vec()).unwrap();
        let elements = Elements::new(indices, arity, points.len()).unwrap();
        let set = Self {
            positions: store(points),
            end: end.map(store),
            margin,
            elements,
            index: Vec::new(),
        };
        let mut index = vec![Block::ZERO; 3 * Sorted::default().index_size(&set.primitives())];
        Sorted::default().build(&set.primitives(), &mut index, &Serial).unwrap();
        Self { index, ..set }
    }

    fn primitives(&self) -> Primitives<'_> {
        let still = Primitives::new(self.positions.view(), self.elements.view()).unwrap();
        let swept = self.end.as_ref().map_or(still, |end| still.swept_to(end.view()).unwrap());
        swept.with_margin(self.margin).unwrap()
    }

    pub fn side(&self) -> Side<'_> {
        Side::new(Indexed { primitives: self.primitives(), index: &self.index })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Contacts,
    Intersections,
    Candidates,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Contacts, Self::Intersections, Self::Candidates];

    pub fn find<'s>(
        self,
        query: &Query<'_>,
        jobs: &[Job<'_>],
        scratch: &mut [Block],
        output: &'s mut [Block],
    ) -> Result<Pairs<'s>, Error> {
        match self {
            Self::Contacts => query.contacts(&jobs, scratch, output),
            Self::Intersections => {
                query.intersections(&jobs, IntersectionOptions::new(), scratch, output)
            }
            Self::Candidates => query.candidates(&jobs, scratch, output),
        }
    }
}

/// Solids, each with its vertices, tets and boundary indexed.
pub struct Solids {
    model: oracle::Scene,
    sets: Vec<[Set; 3]>,
}

impl Solids {
    /// Two bodies of `count` loose tets each, with corners in a cube `width` wide.
    pub fn random(rng: &mut Rng, count: u32, width: i32) -> Self {
        let bodies = [(); 2].map(|()| {
            let mut points = Vec::new();
            for _ in 0..count {
                let base = [(); 3].map(|()| rng.i32(0..width));
                points.extend([(); 4].map(|()| base.map(|x| f64::from(x + rng.i32(0..6)))));
            }
            let tets = (0..count).map(|i| [0, 1, 2, 3].map(|k| 4 * i + k));
            Body::new(points, Cells::Tets(tets.collect()))
        });
        let sets = bodies.iter().map(|body| {
            let set = |indices, arity| Set::new(&body.positions, indices, arity);
            let (tets, triangles) = (body.tets().concat(), body.triangles().concat());
            [set(body.used_vertices(), 1), set(tets, 4), set(triangles, 3)]
        });
        let sets = sets.collect();
        Self { sets, model: oracle::Scene { bodies: bodies.into(), ..Default::default() } }
    }

    pub fn jobs(&self, kind: Kind) -> Vec<Job<'_>> {
        let side = |body: u32, set: usize| {
            self.sets[body as usize][set].side().numbered_from(body * STRIDE)
        };
        let (count, [first, second]) =
            if kind == Kind::Contacts { (4, [0, 1]) } else { (3, [2, 2]) };
        let jobs = [(1, 1), (0, 1), (0, 0), (1, 0)].into_iter().take(count).map(|(a, b)| {
            let join = if a == b { Job::within } else { Job::between };
            join(side(a, first), side(b, second))
        });
        jobs.collect()
    }

    pub fn expected(&self, kind: Kind) -> Vec<(u32, u32)> {
        let model = &self.model;
        let pairs = match kind {
            Kind::Contacts => {
                oracle::contacts(model).iter().map(|c| (c.0, c.1, c.2, c.3)).collect()
            }
            Kind::Intersections => oracle::intersections(model, false),
            Kind::Candidates => oracle::candidates(model, CandidateKind::FaceFace, false, 0.0),
        };
        pairs.into_iter().map(|(a, i, b, j)| (a * STRIDE + i, b * STRIDE + j)).collect()
    }
}
