//! parry3d's tree as a contender.
//!
//! It gets `f32` positions ready made. Its own tests of triangles and tets are slow and in `f32`,
//! so [`textbook`] lends it faster ones whose answers equal Pliant's.

use std::fmt;

use glam::DVec3;
use parry3d::bounding_volume::Aabb;
use parry3d::math::Vector;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhLeafUpdateStatus, BvhWorkspace};
use pliant_core::{Elements, Positions, Primitives};
use rayon::prelude::*;

use crate::Result;
use crate::shapes::{Point, Shape};
use crate::textbook::{self, Sorter};
use crate::workload::{Answer, Contender, Frame, Job};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Update {
    Refit,
    /// Leaves the nodes where they are in memory.
    RefitInPlace,
    Rebuild(BvhBuildStrategy),
}

/// What is kept in a tree. The rest is looked up in it.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Trees {
    Elements,
    Vertices,
    Both,
}

#[derive(Debug, Clone, Copy)]
pub struct Setup {
    update: Update,
    trees: Trees,
    /// Whether a tree is searched against itself by parry3d's parallel traversal.
    parallel_traversal: bool,
}

impl Setup {
    /// Unless each frame is `coherent` with the last, a refitted tree is no better than brute force.
    pub fn all(job: Job, threads: usize, coherent: bool) -> Vec<Self> {
        let rebuilds = [BvhBuildStrategy::Binned, BvhBuildStrategy::Ploc].map(Update::Rebuild);
        let refits = [Update::Refit, Update::RefitInPlace].into_iter().filter(|_| coherent);
        let updates = refits.chain(rebuilds);
        let ways: &[(Trees, bool)] = match job {
            Job::Contacts => {
                &[(Trees::Elements, false), (Trees::Vertices, false), (Trees::Both, false)]
            }
            _ if threads > 1 => &[(Trees::Elements, false), (Trees::Elements, true)],
            _ => &[(Trees::Elements, false)],
        };
        updates
            .flat_map(|update| {
                ways.iter().map(move |&(trees, parallel_traversal)| Self {
                    update,
                    trees,
                    parallel_traversal,
                })
            })
            .collect()
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let update = if let Update::Rebuild(_) = self.update { "rebuild" } else { "refit" };
        let trees = match self.trees {
            Trees::Elements => "elements",
            Trees::Vertices => "vertices",
            Trees::Both => "both",
        };
        write!(f, "{update}, {trees}")
    }
}

/// All bodies as one mesh.
pub struct Merged {
    job: Job,
    elements: Elements<Vec<u32>>,
    body_of_element: Vec<u32>,
    /// Per frame, the start of the step and its end if there is one.
    exact: Vec<Vec<Positions<Vec<Point>>>>,
    rounded: Vec<Vec<Vec<Vector>>>,
}

impl Merged {
    pub fn new(job: Job, frames: &[Frame]) -> Result<Self> {
        let first = Shape::join(&frames[0].start);
        let ends = |frame: &Frame| -> Vec<Vec<Point>> {
            [&frame.start]
                .into_iter()
                .chain(&frame.end)
                .map(|shapes| Shape::join(shapes).points)
                .collect()
        };
        let round =
            |points: Vec<Point>| points.iter().map(|p| p.map(|x| x as f32).into()).collect();
        let exact = frames.iter().map(|frame| {
            ends(frame).into_iter().map(|points| Ok(Positions::new(points)?)).collect()
        });
        let count = first.points.len();
        let sizes = frames[0].start.iter().map(Shape::count);
        Ok(Self {
            job,
            elements: Elements::new(first.corners, first.arity, count)?,
            body_of_element: sizes.zip(0..).flat_map(|(size, body)| vec![body; size]).collect(),
            exact: exact.collect::<Result<_>>()?,
            rounded: frames
                .iter()
                .map(|frame| ends(frame).into_iter().map(round).collect())
                .collect(),
        })
    }

    fn primitives(&self, frame: usize) -> Primitives<'_> {
        let ends = &self.exact[frame];
        let still = Primitives::new(ends[0].view(), self.elements.view());
        still
            .and_then(|still| still.swept_to(ends[ends.len() - 1].view()))
            .expect("all frames are of one mesh")
    }

    fn element_box<const N: usize>(&self, frame: usize, element: usize) -> Aabb {
        let corners: [u32; N] = self.elements.view().arrays()[element];
        let (mut mins, mut maxs) = (Vector::INFINITY, Vector::NEG_INFINITY);
        for points in &self.rounded[frame] {
            for point in corners.map(|corner| points[corner as usize]) {
                (mins, maxs) = (mins.min(point), maxs.max(point));
            }
        }
        Aabb::new(mins, maxs)
    }
}

/// Tests box pairs, and keeps those that are results.
#[derive(Default)]
struct Sink(Answer);

impl Sink {
    #[inline]
    fn push(&mut self, mesh: &Merged, frame: usize, a: u32, b: u32) {
        let (elements, points) = (mesh.elements.view(), mesh.exact[frame][0].view().points());
        let point = |vertex: u32| DVec3::from(points[vertex as usize]);
        if mesh.job == Job::Contacts {
            let tet @ [p, q, r, s] = elements.arrays()[b as usize];
            if !tet.contains(&a)
                && textbook::in_tet(point(a), [point(p), point(q), point(r), point(s)])
            {
                self.0.push((a, b));
            }
            return;
        }
        let (own, other): ([u32; 3], [u32; 3]) =
            (elements.arrays()[a as usize], elements.arrays()[b as usize]);
        let corners = |[p, q, r]: [u32; 3]| [point(p), point(q), point(r)];
        let neighbours = own
            .iter()
            .fold(false, |any, &v| any | (v == other[0]) | (v == other[1]) | (v == other[2]));
        if !neighbours
            && (mesh.job == Job::SweptBoxes
                || textbook::triangles_cross(corners(own), corners(other)))
        {
            self.0.push((a.min(b), a.max(b)));
        }
    }
}

#[derive(Default)]
pub struct Tree {
    pub bvh: Bvh,
    workspace: BvhWorkspace,
    updates: Vec<(Aabb, u32, f32)>,
    statuses: Vec<BvhLeafUpdateStatus>,
}

impl Tree {
    pub fn update(&mut self, how: Update, count: usize, bounds: impl Fn(usize) -> Aabb + Sync) {
        let parallel = rayon::current_num_threads() > 1;
        if self.bvh.is_empty() {
            self.bvh = Bvh::from_iter(BvhBuildStrategy::Binned, (0..count).map(|i| (i, bounds(i))));
        } else if parallel {
            (0..count)
                .into_par_iter()
                .map(|i| (bounds(i), i as u32, 0.0))
                .collect_into_vec(&mut self.updates);
            self.bvh.insert_or_update_batch_partially_parallel(&self.updates, &mut self.statuses);
        } else {
            (0..count)
                .for_each(|i| _ = self.bvh.insert_or_update_partially(bounds(i), i as u32, 0.0));
        }
        match how {
            Update::Refit if parallel => self.bvh.refit_parallel(&mut self.workspace),
            Update::Refit => self.bvh.refit(&mut self.workspace),
            Update::RefitInPlace => self.bvh.refit_without_opt(),
            Update::Rebuild(strategy) => self.bvh.rebuild(&mut self.workspace, strategy),
        }
    }
}

pub struct Parry<'a> {
    mesh: &'a Merged,
    pub setup: Setup,
    pool: &'a rayon::ThreadPool,
    elements: Tree,
    vertices: Tree,
    sinks: Vec<Sink>,
    sorter: Sorter,
}

impl<'a> Parry<'a> {
    pub fn new(mesh: &'a Merged, setup: Setup, pool: &'a rayon::ThreadPool) -> Self {
        let sinks = (0..64).map(|_| Sink::default()).collect();
        Self {
            mesh,
            setup,
            pool,
            elements: Tree::default(),
            vertices: Tree::default(),
            sinks,
            sorter: Sorter::default(),
        }
    }

    fn search<const N: usize>(&mut self, frame: usize) {
        let Self { mesh, setup, elements, vertices, sinks, .. } = self;
        let points = &mesh.rounded[frame][0];
        let point_box = |i: usize| Aabb::new(points[i], points[i]);
        let element_box = |i: usize| mesh.element_box::<N>(frame, i);
        if setup.trees != Trees::Vertices {
            elements.update(setup.update, mesh.elements.count(), element_box);
        }
        if setup.trees != Trees::Elements {
            vertices.update(setup.update, points.len(), point_box);
        }
        sinks.iter_mut().for_each(|sink| sink.0.clear());
        match (mesh.job, setup.trees) {
            (Job::Contacts, Trees::Elements) => share(sinks, points.len(), |sink, i| {
                elements
                    .bvh
                    .intersect_aabb(&point_box(i))
                    .for_each(|tet| sink.push(mesh, frame, i as u32, tet));
            }),
            (Job::Contacts, Trees::Vertices) => share(sinks, mesh.elements.count(), |sink, i| {
                vertices
                    .bvh
                    .intersect_aabb(&element_box(i))
                    .for_each(|vertex| sink.push(mesh, frame, vertex, i as u32));
            }),
            (Job::Contacts, Trees::Both) => {
                let pairs = vertices.bvh.leaf_pairs(&elements.bvh, |a, b| a.intersects(b));
                pairs.for_each(|(vertex, tet)| sinks[0].push(mesh, frame, vertex, tet));
            }
            _ if setup.parallel_traversal => {
                let pairs = elements.bvh.traverse_bvtt_single_tree_parallel::<false>();
                share(sinks, pairs.len(), |sink, i| sink.push(mesh, frame, pairs[i].0, pairs[i].1));
            }
            _ => {
                let sink = &mut sinks[0];
                let Tree { bvh, workspace, .. } = elements;
                bvh.traverse_bvtt_single_tree::<false>(workspace, &mut |a, b| {
                    sink.push(mesh, frame, a, b)
                });
            }
        }
    }
}

/// Gives each sink an equal share of `0..count`, in parallel.
fn share(sinks: &mut [Sink], count: usize, work: impl Fn(&mut Sink, usize) + Sync) {
    let length = count.div_ceil(sinks.len());
    sinks.par_iter_mut().enumerate().for_each(|(i, sink)| {
        (i * length..count.min((i + 1) * length)).for_each(|i| work(sink, i))
    });
}

impl Contender for Parry<'_> {
    fn run(&mut self, frame: usize) -> Result<()> {
        let tets = self.mesh.job == Job::Contacts;
        self.pool.install(|| if tets { self.search::<4>(frame) } else { self.search::<3>(frame) });
        Ok(())
    }

    fn put_in_order(&mut self) {
        let lists: Vec<&[(u32, u32)]> = self.sinks.iter().map(|sink| &sink.0[..]).collect();
        let ids = self.mesh.elements.count().max(self.mesh.elements.vertices());
        self.pool.install(|| self.sorter.sort(&lists, ids));
    }

    fn answer(&self, frame: usize) -> Answer {
        let (mesh, mut pairs) = (self.mesh, self.sorter.pairs());
        if mesh.job == Job::Contacts {
            pairs.dedup_by_key(|&mut (vertex, tet)| (vertex, mesh.body_of_element[tet as usize]));
        } else if mesh.job == Job::SweptBoxes {
            // Rounding to `f32` makes a few more boxes touch.
            let boxes = mesh.primitives(frame);
            pairs.retain(|&(a, b)| boxes.bounds(a).overlaps(&boxes.bounds(b)));
        }
        pairs
    }
}
