//! Sampled volumes of closed surfaces: overlaps, other regions, and points inside.

use alloc::sync::Arc;
use core::fmt;
use core::ops::Deref;

use pliant_core::{Aabb, Coordinates};
use pliant_ldi::View;

use crate::plan::Request;
use crate::state::Reach;
use crate::topology::Set;
use crate::volumes::{Found, Sampling};
use crate::{Backend, BodyId, Cause, Error, Region, Scene, Scope, Span};

/// The volume of a region of one body or two.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Volume {
    /// The first body.
    pub body_a: BodyId,
    /// The second body, or the first again.
    pub body_b: BodyId,
    /// The volume, as sampled by rays.
    pub volume: f64,
    /// Where its spans start and end among all. That depends on the threads.
    pub(crate) spans: [usize; 2],
}

impl PartialEq for Volume {
    fn eq(&self, other: &Self) -> bool {
        (self.body_a, self.body_b, self.volume) == (other.body_a, other.body_b, other.volume)
    }
}

/// Volumes in order, and their spans. It derefs to a slice.
///
/// Like [`Results`](crate::Results), it does not borrow the scene.
#[derive(Clone)]
pub struct Volumes(Arc<Found>);

impl Volumes {
    /// The spans of the volume at this place in the slice, direction by direction and ray by ray.
    /// There are none unless they were [asked for](VolumeOptions::spans).
    pub fn spans(&self, volume: usize) -> &[Span] {
        self.get(volume).map_or(&[], |own| &self.0.spans[own.spans[0]..own.spans[1]])
    }
}

impl Deref for Volumes {
    type Target = [Volume];

    fn deref(&self) -> &[Volume] {
        &self.0.volumes
    }
}

impl fmt::Debug for Volumes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(|own| (own.body_a, own.body_b, own.volume))).finish()
    }
}

/// Options of [`Scene::volumes_with`], [`Scene::region`] and [`Scene::inside`].
#[derive(Debug, Clone, Copy, Default)]
#[must_use]
pub struct VolumeOptions<'a> {
    scope: Scope<'a>,
    skip_open: bool,
    sampling: Sampling,
}

impl<'a> VolumeOptions<'a> {
    /// The defaults: all bodies, 64 × 64 rays in one direction, no spans, in software.
    pub fn new() -> Self {
        Self::default()
    }

    /// Limits [`volumes_with`](Scene::volumes_with) to some bodies.
    pub fn scope(self, scope: Scope<'a>) -> Self {
        Self { scope, ..self }
    }

    /// Has [`volumes_with`](Scene::volumes_with) pass over open surfaces, such as cloth, which are
    /// otherwise an error.
    pub fn skip_open(self, skip_open: bool) -> Self {
        Self { skip_open, ..self }
    }

    /// Sends `resolution` × `resolution` rays through each volume of interest: up to 4,096, or 2,048
    /// on the GPU.
    pub fn resolution(mut self, resolution: u32) -> Self {
        self.sampling.resolution = resolution;
        self
    }

    /// Looks along all three axes, and gives the mean of the volumes and the spans of all.
    pub fn cube(mut self, cube: bool) -> Self {
        self.sampling.cube = cube;
        self
    }

    /// Keeps the [spans](Volumes::spans).
    pub fn spans(mut self, spans: bool) -> Self {
        self.sampling.spans = spans;
        self
    }

    /// Samples with this backend. One on the GPU opens an adapter, unless the scene has one.
    pub fn backend(mut self, backend: Backend) -> Self {
        self.sampling.backend = backend;
        self
    }

    fn checked(self) -> Result<Self, Cause> {
        if self.sampling.backend != Backend::Software && !cfg!(feature = "gpu") {
            return Err(Cause::NoAdapter);
        }
        View::new(Aabb::EMPTY, self.sampling.resolution).map(|_| self)
    }
}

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
        let Self { bodies, exclusions, engine, pools, .. } = self;
        let VolumeOptions { scope, skip_open, sampling } = options.checked()?;
        let request = Request::alike(scope, Reach::default(), |_| Set::Triangles);
        let sampler = &mut pools.sampler;
        sampler.clear();
        for [a, b] in engine.body_pairs(bodies, exclusions, &request)? {
            let region = if a == b { Region::SelfOverlap } else { Region::Intersection };
            match sampler.add(bodies, region, [a, b], sampling) {
                Err(error) if skip_open && matches!(error.cause(), Cause::OpenSurface { .. }) => {}
                outcome => outcome?,
            }
        }
        let found = pools.volumes.fill(|found| {
            sampler.measure(bodies, engine, sampling, found)?;
            found.volumes.retain(|own| own.volume > 0.0);
            engine.check_results(found.volumes.len())?;
            found.volumes.sort_unstable_by_key(|own| (own.body_a, own.body_b));
            Ok::<(), Error>(())
        });
        found.map(Volumes)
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
        let Self { bodies, engine, pools, .. } = self;
        let (sampler, sampling) = (&mut pools.sampler, options.checked()?.sampling);
        sampler.clear();
        sampler.add(bodies, region, [a, b], sampling)?;
        pools.volumes.fill(|found| sampler.measure(bodies, engine, sampling, found)).map(Volumes)
    }

    /// Writes whether each of `points` is inside the closed surface of `body`, going by the nearest
    /// ray. Of a [cube](VolumeOptions::cube), two of the three directions have to say so.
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
        let Self { bodies, engine, pools, .. } = self;
        let (sampler, sampling) = (&mut pools.sampler, options.checked()?.sampling);
        Coordinates::from(points).check(inside.len())?;
        sampler.clear();
        sampler.add(bodies, Region::Inside, [body; 2], sampling)?;
        Ok(sampler.look_up(bodies, engine, sampling, points, inside)?)
    }

    /// Has the queries that ask for a [GPU](VolumeOptions::backend) use this one. With the feature
    /// `unstable-wgpu`, it may be on the host's own device.
    #[cfg(feature = "gpu")]
    pub fn set_gpu(&mut self, gpu: crate::Gpu) {
        self.pools.sampler.set_gpu(gpu);
    }
}
