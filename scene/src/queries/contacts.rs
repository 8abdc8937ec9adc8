//! Vertices inside solids.

use super::engine::Named;
use crate::plan::Request;
use crate::state::Reach;
use crate::topology::Set;
use crate::{BodyId, Error, Results, Scene, Scope};

/// A vertex inside a solid, or on its surface.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The body of the vertex.
    pub body: BodyId,
    /// The vertex.
    pub vertex: u32,
    /// The solid that it lies in, which may be its own body.
    pub other_body: BodyId,
    /// The lowest of that solid's tets that hold it.
    pub tet: u32,
    /// Its barycentric weights in that tet, corner by corner. None is negative.
    pub weights: [f64; 4],
}

/// Options of [`Scene::contacts_with`].
#[derive(Debug, Clone, Copy, Default)]
#[must_use]
pub struct ContactOptions<'a> {
    scope: Scope<'a>,
}

impl<'a> ContactOptions<'a> {
    /// The defaults: all bodies.
    pub fn new() -> Self {
        Self::default()
    }

    /// Limits the query to some bodies.
    pub fn scope(mut self, scope: Scope<'a>) -> Self {
        self.scope = scope;
        self
    }
}

impl Scene {
    /// Finds the vertices of any body that lie in a solid, once per vertex and solid, ordered by
    /// body, vertex and solid.
    ///
    /// In its own body, a vertex does not count as inside a tet that has a corner at its position,
    /// so the two sides of a fresh cut do not collide.
    ///
    /// # Errors
    /// A [cap](crate::Caps) is reached, or the query is [cancelled](Self::canceller).
    pub fn contacts(&mut self) -> Result<Results<Contact>, Error> {
        self.contacts_with(ContactOptions::new())
    }

    /// [`contacts`](Self::contacts) with options.
    ///
    /// # Errors
    /// As for `contacts`, or a stale id in the scope.
    pub fn contacts_with(
        &mut self,
        options: ContactOptions<'_>,
    ) -> Result<Results<Contact>, Error> {
        let Self { bodies, exclusions, engine, pools, .. } = self;
        let request =
            Request::across(options.scope, Reach::default(), |_| Set::Vertices, |_| Set::Tets);
        engine.pairs(
            bodies,
            exclusions,
            &request,
            &mut pools.pairs,
            |query, jobs, scratch, output| query.contacts(jobs, scratch, output).map(drop),
        )?;
        let blank = Contact {
            body: BodyId::NONE,
            vertex: 0,
            other_body: BodyId::NONE,
            tet: 0,
            weights: [0.0; 4],
        };
        let records = pools.contacts.fill(|records| {
            let fetch = |[(body, vertex), (other_body, tet)]: [Named; 2]| {
                (bodies[body].points()[vertex as usize], bodies[other_body].corners(Set::Tets, tet))
            };
            engine.records(
                &pools.pairs,
                records,
                blank,
                fetch,
                |[(body, vertex), (other_body, tet)], &(point, corners)| {
                    let weights = pliant_narrow::point_in_tet(point, corners).unwrap_or_default();
                    Contact { body, vertex, other_body, tet, weights }
                },
            );
            Ok(())
        });
        records.map(Results)
    }
}
