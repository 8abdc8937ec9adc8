//! The last stage: the face that each contact of a task pushes on.

use glam::DVec3;
use pliant_core::Error;
use pliant_narrow::pick::{GROUP, Line, Target};

use crate::surface::SurfaceQuery;
use crate::task::{TASK, body, each_solid};
use crate::weighted_mean::Estimate;
use crate::{Bodies, Body, Contact, DepthMethod, Penetration};

/// A ray is first followed for this many times the estimated depth.
const LIKELY: f64 = 1.5;
const RAYS: usize = if TASK < GROUP { TASK } else { GROUP };

#[derive(Clone, Copy, Default)]
struct Vertex {
    point: DVec3,
    own_tet: Option<u32>,
    estimate: Option<Estimate>,
}

struct Exits<'a> {
    method: DepthMethod,
    vertices: [Vertex; TASK],
    out: &'a mut [Option<Penetration>],
}

/// Fills `out` with the penetrations of a task's contacts, which may have an estimate each.
pub(crate) fn find<'c>(
    bodies: &dyn Bodies,
    contacts: impl Iterator<Item = (&'c Contact, Option<Estimate>)> + Clone,
    method: DepthMethod,
    out: &mut [Option<Penetration>],
) -> Result<(), Error> {
    out.fill(None);
    let (mut exits, mut latest) = (Exits { method, vertices: [Vertex::default(); _], out }, None);
    for (vertex, (contact, estimate)) in exits.vertices.iter_mut().zip(contacts.clone()) {
        latest.take_if(|(number, _)| *number != contact.body);
        let (_, own) = match &mut latest {
            Some(known) => known,
            none => none.insert((contact.body, body(bodies, contact.body)?)),
        };
        *vertex = Vertex {
            point: own.point(contact.vertex),
            own_tet: contact.is_own().then_some(contact.tet),
            estimate,
        };
    }
    each_solid(
        bodies,
        contacts.map(|(contact, _)| contact.other_body),
        &mut |(_, solid), places| {
            let Some(surface) = &solid.surface else { return Ok(()) };
            exits.in_own(solid, places)?;
            exits.along(surface, places, |depth| LIKELY * depth)?;
            exits.along(surface, places, |_| f64::INFINITY)?;
            exits.nearest(solid, surface, places)
        },
    )
}

impl Exits<'_> {
    /// Walks through the tets, for the vertices that are the solid's own.
    fn in_own(&mut self, solid: &Body<'_>, places: &[u8]) -> Result<(), Error> {
        let mut latest = 0.0;
        for at in places.iter().copied().map(usize::from) {
            if let Vertex { point, own_tet: own_tet @ Some(_), estimate } = self.vertices[at] {
                let query = SurfaceQuery { solid, point, own_tet };
                match estimate.and_then(|estimate| query.exit(estimate.normal)) {
                    Some(exit) => self.push_on(at, exit),
                    None => {
                        if let Some(nearest) = query.nearest_about(latest)? {
                            latest = nearest.depth;
                            self.settle(at, nearest);
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Gives those that have an estimate the first face along its normal, within the `reach` for its depth.
    fn along(
        &mut self,
        surface: &Target<'_>,
        mut places: &[u8],
        reach: impl Fn(f64) -> f64,
    ) -> Result<(), Error> {
        let is_open =
            |this: &Self, at: usize| this.vertices[at].estimate.filter(|_| this.is_open(at));
        while let Some(first) = places.iter().position(|&at| is_open(self, at.into()).is_some()) {
            let (mut lines, mut owners, mut hits, mut count) =
                ([Line::default(); RAYS], [0; RAYS], [None; RAYS], 0);
            places = &places[first..];
            while count < RAYS
                && let Some(&at) = places.split_off_first()
            {
                if let Some(Estimate { depth, normal }) = is_open(self, at.into()) {
                    lines[count] = Line::ray(
                        self.vertices[usize::from(at)].point.into(),
                        normal,
                        reach(depth),
                    );
                    (owners[count], count) = (at, count + 1);
                }
            }
            surface.first_hits(&lines[..count], &mut hits[..count])?;
            for (&at, hit) in owners.iter().zip(&hits[..count]) {
                hit.iter().for_each(|&(face, hit)| self.push_on(at.into(), (face, hit.weights)));
            }
        }
        Ok(())
    }

    /// Gives the rest the nearest face.
    fn nearest(
        &mut self,
        solid: &Body<'_>,
        surface: &Target<'_>,
        places: &[u8],
    ) -> Result<(), Error> {
        let mut open = places.iter().filter(|&&at| self.is_open(at.into())).peekable();
        if open.peek().is_none() {
            return Ok(());
        }
        let (mut points, mut owners, mut count) = ([[0.0; 3]; TASK], [0; TASK], 0);
        for &at in open {
            (points[count], owners[count]) = (self.vertices[usize::from(at)].point.into(), at);
            count += 1;
        }
        surface.nearest_each(&points[..count], &[f64::INFINITY; TASK], &mut |number, pick| {
            let query = SurfaceQuery { solid, point: points[number].into(), own_tet: None };
            self.settle(owners[number].into(), query.penetration_at(&pick));
        })
    }

    /// Whether it is in another body, and has no face yet.
    fn is_open(&self, at: usize) -> bool {
        self.out[at].is_none() && self.vertices[at].own_tet.is_none()
    }

    /// Lets a vertex's estimate push on a face, with these weights.
    fn push_on(&mut self, at: usize, (face, face_weights): (u32, [f64; 3])) {
        let (estimate, method) = (self.vertices[at].estimate, self.method);
        self.out[at] = estimate.map(|Estimate { depth, normal }| Penetration {
            depth,
            normal,
            face,
            face_weights,
            method,
        });
    }

    /// The same with the `nearest` face, whose depth serves where there is no estimate.
    fn settle(&mut self, at: usize, nearest: Penetration) {
        self.push_on(at, (nearest.face, nearest.face_weights));
        self.out[at].get_or_insert(nearest);
    }
}
