//! Sampled volumes of closed surfaces: overlaps, other regions, and points inside.

use super::scene::Scene;
use crate::{BodyId, Coordinates, Error, Region, Scope, VolumeOptions, Volumes};

impl Scene {
    /// Finds by how much solids and closed shells overlap each other and themselves, ordered by the
    /// two bodies. The volumes are sampled, and those that come to zero are left out.
    ///
    /// Thickness, and the masks and exclusions of vertices, play no part.
    ///
    /// # Errors
    /// A surface is open or inconsistently wound, a [cap](crate::Caps) is reached, or the query is
    /// [cancelled](Self::canceller).
    pub fn volumes(&mut self) -> Result<Volumes, Error> {
        self.volumes_with(VolumeOptions::new())
    }

    /// [`volumes`](Self::volumes) with options.
    ///
    /// # Errors
    /// As for `volumes`, a stale id in the scope, a resolution out of range, or a fault of the GPU.
    pub fn volumes_with(&mut self, options: VolumeOptions<'_>) -> Result<Volumes, Error> {
        self.query(options.scope, |Self { pipeline, stages, device, .. }| {
            stages.volumes.overlaps(pipeline, device, options.checked()?)
        })
    }

    /// Measures one region of the bodies `a` and `b`, whatever their filters say. For a region of one
    /// surface, give `a` twice. There is always one record, even if its volume is zero.
    ///
    /// # Errors
    /// As for [`volumes_with`](Self::volumes_with), or a stale id.
    pub fn region(
        &mut self,
        region: Region,
        [a, b]: [BodyId; 2],
        options: VolumeOptions<'_>,
    ) -> Result<Volumes, Error> {
        self.query(Scope::Among(&[a, b]), |Self { pipeline, stages, device, .. }| {
            stages.volumes.region(pipeline, device, region, [a, b], options.checked()?.sampling)
        })
    }

    /// Writes whether each of `points` is inside the closed surface of `body`, going by the nearest
    /// ray. Of a [cube](VolumeOptions::cube), two of the three directions have to say so.
    ///
    /// Near the surface that is often wrong. [`contains`](Self::contains) is exact.
    ///
    /// # Errors
    /// As for [`region`](Self::region), a point that is not finite, or slices of different lengths.
    pub fn inside(
        &mut self,
        body: BodyId,
        points: &[[f64; 3]],
        options: VolumeOptions<'_>,
        inside: &mut [bool],
    ) -> Result<(), Error> {
        self.query(Scope::Among(&[body]), |Self { pipeline, stages, device, .. }| {
            let sampling = options.checked()?.sampling;
            Coordinates::from(points).check(inside.len())?;
            stages.volumes.inside(pipeline, device, body, sampling, points, inside)
        })
    }

    /// Has the queries that ask for a [GPU](VolumeOptions::backend) use this one. With the feature
    /// `unstable-wgpu`, it may be on the host's own device.
    #[cfg(feature = "gpu")]
    pub fn set_gpu(&mut self, gpu: crate::Gpu) {
        self.device.set_gpu(gpu);
    }
}
