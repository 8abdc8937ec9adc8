//! Triangles that meet triangles or segments.

use pliant_narrow::{locate_segment_triangle, locate_triangles};

use super::engine::{Named, renew};
use crate::id::Bodies;
use crate::plan::Request;
use crate::state::{Reach, State};
use crate::topology::{Kind, Set};
use crate::{BodyId, Error, Results, Scene, Scope};

/// Two elements that meet: [triangles](Scene::triangles), or a triangle and a strand's segment.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Intersection {
    /// The body with the lower id, or the only one.
    pub body_a: BodyId,
    /// Its triangle or segment: within one body, the lower one.
    pub element_a: u32,
    /// The other body.
    pub body_b: BodyId,
    /// Its triangle or segment.
    pub element_b: u32,
    /// With [`locate`](IntersectionOptions::locate): the ends of the segment in which they meet,
    /// rounded. Of an overlap in one plane, the two points farthest apart.
    pub meeting: Option<[[f64; 3]; 2]>,
}

/// Options of [`Scene::intersections_with`].
#[derive(Debug, Clone, Copy, Default)]
#[must_use]
pub struct IntersectionOptions<'a> {
    scope: Scope<'a>,
    skip_neighbours: bool,
    locate: bool,
}

impl<'a> IntersectionOptions<'a> {
    /// The defaults: all bodies, neighbours tested, nothing located.
    pub fn new() -> Self {
        Self::default()
    }

    /// Limits the query to some bodies.
    pub fn scope(self, scope: Scope<'a>) -> Self {
        Self { scope, ..self }
    }

    /// Leaves out triangles that share a vertex index, even if they cross. This is faster.
    pub fn skip_neighbours(self, skip_neighbours: bool) -> Self {
        Self { skip_neighbours, ..self }
    }

    /// Also works out where each pair meets.
    pub fn locate(self, locate: bool) -> Self {
        Self { locate, ..self }
    }
}

fn elements(state: &State) -> Set {
    if state.topology.kind == Kind::Strand { Set::Edges } else { Set::Triangles }
}

fn meeting(bodies: &Bodies, [(a, i), (b, j)]: [Named; 2]) -> Option<[[f64; 3]; 2]> {
    let (a, b) = (&bodies[a], &bodies[b]);
    match (elements(a), elements(b)) {
        (Set::Edges, _) => {
            locate_segment_triangle(a.corners(Set::Edges, i), b.corners(Set::Triangles, j))
        }
        (_, Set::Edges) => {
            locate_segment_triangle(b.corners(Set::Edges, j), a.corners(Set::Triangles, i))
        }
        _ => locate_triangles(a.corners(Set::Triangles, i), b.corners(Set::Triangles, j)),
    }
}

impl Scene {
    /// Finds the triangles that meet other triangles or strands, ordered by `body_a`, `element_a`,
    /// `body_b` and `element_b`.
    ///
    /// Within one body, triangles that meet only in a common corner or edge, by index or by position,
    /// do not intersect. Neighbours that also cross or fold onto each other do.
    ///
    /// # Errors
    /// A [cap](crate::Caps) is reached, or the query is [cancelled](Self::canceller).
    pub fn intersections(&mut self) -> Result<Results<Intersection>, Error> {
        self.intersections_with(IntersectionOptions::new())
    }

    /// [`intersections`](Self::intersections) with options.
    ///
    /// # Errors
    /// As for `intersections`, or a stale id in the scope.
    pub fn intersections_with(
        &mut self,
        options: IntersectionOptions<'_>,
    ) -> Result<Results<Intersection>, Error> {
        let Self { bodies, exclusions, engine, pools, .. } = self;
        let request = Request {
            meets: |a, b| a != Kind::Strand || b != Kind::Strand,
            either_way: true,
            rounded: true,
            ..Request::alike(options.scope, Reach::default(), elements)
        };
        let search =
            pliant_query::IntersectionOptions::new().skip_neighbours(options.skip_neighbours);
        engine.pairs(
            bodies,
            exclusions,
            &request,
            &mut pools.pairs,
            |query, jobs, scratch, output| {
                query.intersections(jobs, search, scratch, output).map(drop)
            },
        )?;
        let none = BodyId::NONE;
        let blank =
            Intersection { body_a: none, element_a: 0, body_b: none, element_b: 0, meeting: None };
        let records = pools.intersections.fill(|records| {
            renew(records, pools.pairs.len(), blank);
            engine.fill(&pools.pairs, records, |pairs, out| {
                for (out, &[(body_a, element_a), (body_b, element_b)]) in out.iter_mut().zip(pairs)
                {
                    *out = Intersection { body_a, element_a, body_b, element_b, meeting: None };
                }
                for (out, &pair) in out.iter_mut().zip(pairs).filter(|_| options.locate) {
                    out.meeting = meeting(bodies, pair);
                }
            });
            Ok(())
        });
        records.map(Results)
    }
}
