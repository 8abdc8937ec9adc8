//! Rendering an image in software, on all threads.

use pliant_core::internal::{CarverMut, Lock, blocks_for, for_each};
use pliant_core::{Block, Error, Executor, Primitives};

use crate::image::{Fragment, assemble, assembled_size};
use crate::raster::rasterise;
use crate::{Image, View};

/// Triangles per task.
const TASK: usize = 4096;
/// Fragments that a worker gathers before it takes the lock.
const GATHERED: usize = 128;
/// The most fragments of an image: 3 GB of them. It ends a hopeless query within seconds.
const MAX_FRAGMENTS: usize = 1 << 28;
/// Two roundings of one depth may differ by a level.
const GRAIN: u32 = 1;

/// The fragments of all workers. Once there is no room left, they are only counted.
struct List<'a> {
    room: &'a mut [Fragment],
    count: usize,
}

impl List<'_> {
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
    /// The blocks of memory that suffice if the rays cross so many surfaces on average.
    pub fn memory_size(view: &View, layers: usize) -> usize {
        size(view, view.pixels().saturating_mul(layers).min(MAX_FRAGMENTS))
    }

    /// Renders one surface or two, which should be [closed](crate::check_closed), at their start
    /// positions. They may reach out of the view on any side. The image does not depend on `executor`.
    ///
    /// # Errors
    /// [`Error::ScratchFull`] holds the length of `memory` to retry with. [`Error::TooManyFragments`],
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
        // A fragment takes twice the room in the list that it does in the image.
        let spare = memory.len().saturating_sub(assembled_size(&view, 0));
        let (list, image) = memory.split_at_mut(spare / 3 * 2);
        let room = size_of_val(list) / size_of::<Fragment>();
        let list =
            Lock::new(List { room: CarverMut(list).take(room).unwrap_or_default(), count: 0 });
        for (surface, bit) in surfaces.iter().zip([0, 2]).filter(|_| !view.is_empty()) {
            for_each(executor, surface.elements().arrays().chunks(TASK), |triangles| {
                draw(&view, surface.start(), triangles, bit, &list);
            });
        }
        let List { room, count } = list.into_inner();
        if count > MAX_FRAGMENTS {
            return Err(Error::TooManyFragments { cap: MAX_FRAGMENTS });
        }
        let full = Error::ScratchFull { needed: size(&view, count) };
        assemble(view, room.get(..count).ok_or(full)?, GRAIN, image).map_err(|_| full)
    }
}

fn size(view: &View, fragments: usize) -> usize {
    assembled_size(view, 0) + 3 * blocks_for::<u32>(fragments)
}

fn draw(view: &View, points: &[[f64; 3]], triangles: &[[u32; 3]], bit: u32, list: &Lock<List<'_>>) {
    let (project, width) = (view.projection(), view.resolution());
    let (mut gathered, mut count, mut wanted) = ([[0; 2]; GATHERED], 0, list.lock().add(&[]));
    for &[a, b, c] in triangles {
        if !wanted {
            return;
        }
        let corners = [
            project(&points[a as usize]),
            project(&points[b as usize]),
            project(&points[c as usize]),
        ];
        rasterise(corners, width, |pixel, level, leaving| {
            gathered[count] = [pixel, level << 2 | bit | u32::from(leaving)];
            count = (count + 1) % GATHERED;
            if count == 0 {
                wanted = list.lock().add(&gathered);
            }
        });
    }
    list.lock().add(&gathered[..count]);
}
