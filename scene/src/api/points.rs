//! Points against one body's surface, exactly.

use pliant_core::internal::{check_count, check_radius};

use super::scene::Scene;
use crate::types::fields::Answers;
use crate::{BodyId, Coordinates, Error, Scope, SurfaceFields};

impl Scene {
    /// Writes whether each of `points` is inside a shell or a solid's boundary, or on it. That is exact.
    ///
    /// The surface has to be closed, by its indices or by its positions. A point is inside if the
    /// surface winds around it, either way and however often. If triangles are wound against their
    /// neighbours, it is inside if a ray from it crosses an odd number of them. A body without
    /// triangles contains nothing.
    ///
    /// ```
    /// use pliant::{Body, Scene};
    ///
    /// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    /// let mut scene = Scene::new();
    /// let shell = scene.add(Body::shell(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]))?;
    /// let mut inside = [false; 2];
    /// scene.contains(shell, &[[0.5, 0.25, 0.25], [0.5, 0.25, 0.25_f64.next_up()]], &mut inside)?;
    /// assert_eq!(inside, [true, false]);
    /// # Ok::<(), pliant::Error>(())
    /// ```
    ///
    /// # Errors
    /// A stale id, an open surface, a bad coordinate, a slice of another length, or being [cancelled](Self::canceller).
    pub fn contains<'p>(
        &mut self,
        body: BodyId,
        points: impl Into<Coordinates<'p>>,
        inside: &mut [bool],
    ) -> Result<(), Error> {
        let points = points.into();
        self.query(Scope::Among(&[body]), |Self { pipeline, stages, .. }| {
            check_count(points.count(), inside.len())?;
            let points = points.check_on(points.count(), &*pipeline.context.executor)?;
            stages.points.contains((pipeline, &stages.order), body, points, inside)
        })
    }

    /// Writes the nearest point of a closed surface to each of `points`. A distance is zero on the
    /// surface and negative [inside](Self::contains), both exactly. A normal is the distance's gradient.
    ///
    /// On the surface, or within 1e-12 of a triangle's size from it, the gradient is that triangle's
    /// outward normal. Thickness is ignored.
    ///
    /// # Errors
    /// As for [`contains`](Self::contains).
    pub fn signed_distances<'p>(
        &mut self,
        body: BodyId,
        points: impl Into<Coordinates<'p>>,
        mut out: SurfaceFields<'_>,
    ) -> Result<(), Error> {
        let points = points.into();
        self.query(Scope::Among(&[body]), |Self { pipeline, stages, .. }| {
            out.check(points.count())?;
            let points = points.check_on(points.count(), &*pipeline.context.executor)?;
            stages.points.signed_distances((pipeline, &stages.order), body, points, out.reborrow())
        })
    }

    /// Writes how often a body's triangles wind around each of `points`: their solid angle over 4π.
    ///
    /// That is 1 inside a surface that is wound outward and 0 outside it, and it passes smoothly
    /// between the two at a hole. So above a half, a point is inside an open or dirty mesh.
    ///
    /// A number is off by at most `tolerance`, plus rounding. Only a surface with over 4,096 open edges
    /// uses any of that, to be quicker; for a closed one the numbers are exact integers. The number jumps at the
    /// surface, so within rounding of that it can be off by as much as the jump.
    ///
    /// # Errors
    /// A stale id, a bad coordinate or tolerance, a slice of another length, or being [cancelled](Self::canceller).
    pub fn winding_numbers<'p>(
        &mut self,
        body: BodyId,
        points: impl Into<Coordinates<'p>>,
        tolerance: f64,
        out: &mut [f64],
    ) -> Result<(), Error> {
        let points = points.into();
        self.query(Scope::Among(&[body]), |Self { pipeline, stages, .. }| {
            check_count(points.count(), out.len())?;
            let points = points.check_on(points.count(), &*pipeline.context.executor)?;
            let asked = (points, check_radius(tolerance, None)?);
            stages.points.winding_numbers((pipeline, &stages.order), body, asked, out)
        })
    }
}
