//! Vertices inside solids.

use pliant_core::internal::prefetch;

use super::engine::{BATCH, Named, renew};
use crate::plan::Request;
use crate::state::Reach;
use crate::topology::Set;
use crate::{BodyId, DepthMethod, Error, Penetration, Results, Scene, Scope};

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
    /// The way out, if a [depth](ContactOptions::depth) was asked for and the solid has a surface.
    /// Its face is one of the solid's [`triangles`](Scene::triangles).
    pub penetration: Option<Penetration>,
}

/// Options of [`Scene::contacts_with`].
#[derive(Debug, Clone, Copy, Default)]
#[must_use]
pub struct ContactOptions<'a> {
    scope: Scope<'a>,
    depth: Option<DepthMethod>,
}

impl<'a> ContactOptions<'a> {
    /// The defaults: all bodies, and no depth.
    pub fn new() -> Self {
        Self::default()
    }

    /// Limits the query to some bodies.
    pub fn scope(mut self, scope: Scope<'a>) -> Self {
        self.scope = scope;
        self
    }

    /// Gives each contact a [`Penetration`] by this method, or with `None` none.
    ///
    /// ```
    /// use pliant::{Body, ContactOptions, DepthMethod, Scene};
    ///
    /// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    /// let mut scene = Scene::new();
    /// scene.add(Body::solid(&corners, &[[0, 1, 2, 3]]))?;
    /// scene.add(Body::strand(&[[0.2, 0.2, -1.0], [0.2, 0.2, 0.3]], &[[0, 1]]))?;
    /// let contacts = scene.contacts_with(ContactOptions::new().depth(DepthMethod::Consistent))?;
    /// // Back the way it came, although two other sides are nearer.
    /// assert!(contacts[0].penetration.is_some_and(|way| way.normal[2] < -0.5));
    /// # Ok::<(), pliant::Error>(())
    /// ```
    pub fn depth(mut self, method: impl Into<Option<DepthMethod>>) -> Self {
        self.depth = method.into();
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
            penetration: None,
        };
        let records = pools.contacts.fill(|records| {
            let fetch = |[(body, vertex), (other_body, tet)]: [Named; 2]| {
                let (point, solid) = (&bodies[body].points()[vertex as usize], &bodies[other_body]);
                let [a, b, c, d] = solid.topology.elements(Set::Tets).arrays()[tet as usize];
                let at = |vertex: u32| &solid.points()[vertex as usize];
                let points = [point, at(a), at(b), at(c), at(d)];
                points.into_iter().for_each(prefetch);
                points
            };
            renew(records, pools.pairs.len(), blank);
            engine.fill(&pools.pairs, records, |pairs, out| {
                let mut fetched = [[&[0.0; 3]; 5]; BATCH];
                fetched.iter_mut().zip(pairs).for_each(|(points, &pair)| *points = fetch(pair));
                for ((out, pair), [point, a, b, c, d]) in out.iter_mut().zip(pairs).zip(fetched) {
                    let [(body, vertex), (other_body, tet)] = *pair;
                    let weights =
                        pliant_narrow::point_in_tet(*point, [*a, *b, *c, *d]).unwrap_or_default();
                    *out = Contact { body, vertex, other_body, tet, weights, penetration: None };
                }
            });
            options
                .depth
                .map_or(Ok(()), |depth| pools.gauge.measure(bodies, engine, depth, records))
        });
        Ok(Results(records?))
    }
}
