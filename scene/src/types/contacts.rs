//! The records and options of contacts.

use crate::{BodyId, DepthMethod, Penetration, Scope};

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
    /// Its face is one of the solid's [`triangles`](crate::Scene::triangles).
    pub penetration: Option<Penetration>,
}

/// Options of [`Scene::contacts_with`](crate::Scene::contacts_with).
#[derive(Debug, Clone, Copy, Default)]
#[must_use]
pub struct ContactOptions<'a> {
    pub(crate) scope: Scope<'a>,
    pub(crate) depth: Option<DepthMethod>,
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
