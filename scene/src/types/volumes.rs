//! The records and options of sampled volumes.

use core::fmt;
use core::ops::Deref;

use pliant_core::Aabb;
use pliant_ldi::View;
use triomphe::Arc;

use super::memory::Buffer;
use crate::{BodyId, Cause, Scope, Span};

/// What samples a volume.
///
/// All but the first need the feature `gpu` and an adapter. A query that lacks either fails with
/// [`Cause::NoAdapter`], and never runs on the processor instead.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Backend {
    /// The processor.
    #[default]
    Software,
    /// A compute shader, which takes up to 1,024 layers on a ray.
    Compute,
    /// Depth peeling, which takes up to 254 layers of equal depth.
    Ordered,
    /// A stencil that counts the layers, up to 254 on a ray.
    Unordered,
}

/// How regions are sampled.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sampling {
    pub resolution: u32,
    pub cube: bool,
    pub spans: bool,
    pub backend: Backend,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { resolution: 64, cube: false, spans: false, backend: Backend::Software }
    }
}

impl Sampling {
    pub(crate) fn views(self, view: View) -> impl ExactSizeIterator<Item = View> + Clone {
        if self.cube { view.cube().into_iter().take(3) } else { [view; 3].into_iter().take(1) }
    }
}

/// What [`Volumes`] hold.
#[derive(Default)]
pub(crate) struct VolumeList {
    pub volumes: Buffer<Volume>,
    pub spans: Buffer<Span>,
}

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
pub struct Volumes(pub(crate) Arc<VolumeList>);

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

/// Options of [`Scene::volumes_with`](crate::Scene::volumes_with), [`Scene::region`](crate::Scene::region) and [`Scene::inside`](crate::Scene::inside).
#[derive(Debug, Clone, Copy, Default)]
#[must_use]
pub struct VolumeOptions<'a> {
    pub(crate) scope: Scope<'a>,
    pub(crate) skip_open: bool,
    pub(crate) sampling: Sampling,
}

impl<'a> VolumeOptions<'a> {
    /// The defaults: all bodies, 64 × 64 rays in one direction, no spans, in software.
    pub fn new() -> Self {
        Self::default()
    }

    /// Limits [`volumes_with`](crate::Scene::volumes_with) to some bodies.
    pub fn scope(self, scope: Scope<'a>) -> Self {
        Self { scope, ..self }
    }

    /// Has [`volumes_with`](crate::Scene::volumes_with) pass over open surfaces, such as cloth, which are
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

    pub(crate) fn checked(self) -> Result<Self, Cause> {
        if self.sampling.backend != Backend::Software && !cfg!(feature = "gpu") {
            return Err(Cause::NoAdapter);
        }
        View::new(Aabb::EMPTY, self.sampling.resolution).map(|_| self)
    }
}
