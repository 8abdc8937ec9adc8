//! Rendering an image in software, on all threads.

use pliant_core::internal::{CarverMut, Lock, blocks_for, check_cancelled, until_cancelled};
use pliant_core::{Block, Error, Executor, Primitives, SimdLevel, dispatch};

use crate::image::{Fragment, assemble, assembled_size};
use crate::raster::{ProjectedVertex, Rasteriser};
use crate::{Image, View};

/// Vertices or triangles per task.
const TASK: usize = 4096;
/// The most fragments of an image: 3 GB of them. It ends a hopeless query within seconds.
const MAX_FRAGMENTS: usize = 1 << 28;
/// Two roundings of one depth may differ by a level.
const DEPTH_TOLERANCE: u32 = 1;

/// The fragments of all workers. Once there is no room left, they are only counted.
struct FragmentList<'a> {
    room: &'a mut [Fragment],
    count: usize,
}

impl FragmentList<'_> {
    /// Returns whether to go on.
    fn add(&mut self, fragments: &[Fragment]) -> bool {
        if let Some(room) = self.room.get_mut(self.count..self.count + fragments.len()) {
            room.copy_from_slice(fragments);
        }
        self.count = self.count.min(MAX_FRAGMENTS + 1) + fragments.len();
        self.count <= MAX_FRAGMENTS
    }
}

impl<'a> Image<'a> {
    /// The blocks of memory that suffice if the rays cross so many `layers` on average.
    pub fn memory_size(view: &View, surfaces: &[Primitives<'_>], layers: usize) -> usize {
        size(view, surfaces, view.pixels().saturating_mul(layers).min(MAX_FRAGMENTS))
    }

    /// Renders one surface or two, which should be [closed](crate::check_closed), at their start
    /// positions. They may reach out of the view on any side. The image does not depend on `executor`.
    ///
    /// # Errors
    /// [`Error::ScratchFull`] holds the length of `memory` to retry with; that can take two tries. [`Error::TooManyFragments`],
    /// [`Error::WrongArity`] if a surface is not of triangles, [`Error::WrongCount`] for more than two.
    pub fn render(
        view: View,
        surfaces: &[Primitives<'_>],
        memory: &'a mut [Block],
        executor: &dyn Executor,
    ) -> Result<Self, Error> {
        if surfaces.len() > 2 {
            return Err(Error::WrongCount { expected: 2, found: surfaces.len() });
        }
        if let Some(found) =
            surfaces.iter().map(|set| set.elements().arity()).find(|&arity| arity != 3)
        {
            return Err(Error::WrongArity { found });
        }
        let mut memory = CarverMut(memory);
        let corners = memory.take::<ProjectedVertex>(most_vertices(surfaces));
        let corners =
            corners.ok_or(Error::ScratchFull { needed: Self::memory_size(&view, surfaces, 2) })?;
        // A fragment takes twice the room in the list that it does in the image.
        let spare = memory.0.len().saturating_sub(assembled_size(&view, 0));
        let (list, image) = memory.0.split_at_mut(spare / 3 * 2);
        let room = size_of_val(list) / size_of::<Fragment>();
        let list = Lock::new(FragmentList {
            room: CarverMut(list).take(room).unwrap_or_default(),
            count: 0,
        });
        // The code is scalar and its results the same, but AVX2 takes fewer instructions for it.
        let (project, width, simd) = (view.projection(), view.resolution(), SimdLevel::best());
        for (surface, bit) in surfaces.iter().zip([0, 2]).filter(|_| !view.is_empty()) {
            until_cancelled(
                executor,
                surface.start().chunks(TASK).zip(corners.chunks_mut(TASK)),
                |(points, out)| {
                    out.iter_mut().zip(points).for_each(|(out, point)| {
                        *out = ProjectedVertex::new(project(point), width)
                    });
                },
            )?;
            until_cancelled(executor, surface.elements().arrays().chunks(TASK), |triangles| {
                dispatch!(simd, _ => Rasteriser::draw(simd, corners, triangles, width, bit, |fragments| {
                    list.lock().add(fragments) && check_cancelled(executor).is_ok()
                }));
            })?;
        }
        check_cancelled(executor)?;
        let FragmentList { room, count } = list.into_inner();
        if count > MAX_FRAGMENTS {
            return Err(Error::TooManyFragments { max: MAX_FRAGMENTS });
        }
        let full = Error::ScratchFull { needed: size(&view, surfaces, count) };
        assemble(view, room.get(..count).ok_or(full)?, DEPTH_TOLERANCE, image, executor)
            .map_err(|error| if error == Error::Cancelled { error } else { full })
    }
}

fn most_vertices(surfaces: &[Primitives<'_>]) -> usize {
    surfaces.iter().map(|surface| surface.start().len()).max().unwrap_or(0)
}

fn size(view: &View, surfaces: &[Primitives<'_>], fragments: usize) -> usize {
    let corners = blocks_for::<ProjectedVertex>(most_vertices(surfaces));
    corners + assembled_size(view, 0) + 3 * blocks_for::<u32>(fragments)
}
