//! The layers of each ray in order, and the queries on them.

use pliant_core::internal::{CarverMut, blocks_for, check_cancelled};
use pliant_core::{Block, Error, Executor, Serial};

use crate::region::Lengths;
use crate::view::LEVELS;
use crate::{Region, View};

/// Where a ray crosses a surface: the pixel, then the level of depth times 4, plus 2 for the second
/// surface, plus 1 if the triangle faces along the ray.
pub type Fragment = [u32; 2];

/// A part of one ray that lies in a region.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct Span {
    /// Where it starts.
    pub start: [f64; 3],
    /// Where it ends, further along one axis.
    pub end: [f64; 3],
    /// The size of the box around it that it stands for: its length along its axis, and a pixel's
    /// widths along the others.
    pub size: [f64; 3],
}

/// Where each ray of a view enters and leaves one surface or two.
#[derive(Debug, Clone, Copy)]
pub struct Image<'a> {
    view: View,
    /// Where each pixel's layers start, and where the last one's end.
    starts: &'a [u32],
    layers: &'a [u32],
    /// Spans up to so many levels are rounding errors, as where two surfaces coincide.
    tolerance: u32,
}

/// The blocks that an image of so many fragments takes.
pub fn assembled_size(view: &View, fragments: usize) -> usize {
    blocks_for::<u32>(view.pixels() + 2) + blocks_for::<u32>(fragments)
}

/// Sorts `fragments`, of which there are under 2³², into an image. Layers up to `tolerance` levels
/// apart count as one.
///
/// # Errors
/// [`Error::ScratchFull`].
pub fn assemble<'a>(
    view: View,
    fragments: &[Fragment],
    tolerance: u32,
    memory: &'a mut [Block],
    executor: &dyn Executor,
) -> Result<Image<'a>, Error> {
    let (pixels, mut memory) = (view.pixels(), CarverMut(memory));
    let (starts, layers): (&mut [u32], &mut [u32]) =
        (memory.take(pixels + 2).zip(memory.take(fragments.len())))
            .ok_or(Error::ScratchFull { needed: assembled_size(&view, fragments.len()) })?;
    let is_seen = |fragment: &&Fragment| (fragment[0] as usize) < pixels;
    for some in starts.chunks_mut(16 * STRETCH) {
        check_cancelled(executor).map(|()| some.fill(0))?;
    }
    for some in fragments.chunks(STRETCH) {
        check_cancelled(executor)?;
        some.iter().filter(is_seen).for_each(|&[pixel, _]| starts[pixel as usize + 2] += 1);
    }
    let mut total = 0;
    for some in starts.chunks_mut(STRETCH) {
        check_cancelled(executor)?;
        for start in some {
            total += *start;
            *start = total;
        }
    }
    for some in fragments.chunks(STRETCH) {
        check_cancelled(executor)?;
        for &[pixel, layer] in some.iter().filter(is_seen) {
            let next = &mut starts[pixel as usize + 1];
            layers[*next as usize] = layer;
            *next += 1;
        }
    }
    let starts = &starts[..=pixels];
    for some in stretches(starts) {
        check_cancelled(executor)?;
        for ends in some.windows(2) {
            match &mut layers[ends[0] as usize..ends[1] as usize] {
                [] | [_] => {}
                [a, b] => (*a, *b) = ((*a).min(*b), (*a).max(*b)),
                ray => ray.sort_unstable(),
            }
        }
    }
    Ok(Image { view, starts, layers, tolerance })
}

/// The change in a winding number at a layer.
#[inline]
fn winding_change(layer: u32) -> i32 {
    1 - 2 * (layer & 1) as i32
}

/// Pixels or fragments between two looks at the flag that cancels.
const STRETCH: usize = 1 << 16;

/// The `starts` of a stretch of rays at a time, each with the end of its last.
fn stretches(starts: &[u32]) -> impl Iterator<Item = &[u32]> {
    (0..starts.len()).step_by(STRETCH).map(|at| &starts[at..starts.len().min(at + STRETCH + 1)])
}

impl<'a> Image<'a> {
    /// The view that it was made for.
    pub fn view(&self) -> View {
        self.view
    }

    /// The most surfaces that one ray crosses in the view or before it.
    pub fn layers(&self) -> usize {
        self.rays().map(<[_]>::len).max().unwrap_or(0)
    }

    fn rays(&self) -> impl Iterator<Item = &'a [u32]> + use<'a> {
        let layers = self.layers;
        self.starts.windows(2).map(move |ends| &layers[ends[0] as usize..ends[1] as usize])
    }

    /// The intervals of `ray` that lie in `region`, in levels.
    #[inline]
    fn intervals(
        &self,
        ray: &'a [u32],
        region: Region,
        usual: i32,
    ) -> impl Iterator<Item = [u32; 2]> + use<'a> {
        let (mut rest, mut windings, tolerance) = (ray, [0; 2], self.tolerance);
        core::iter::from_fn(move || {
            let mut start = None;
            while let Some(&layer) = rest.split_off_first() {
                windings[(layer >> 1 & 1) as usize] += winding_change(layer);
                let (level, next) = (layer >> 2, rest.first().map_or(LEVELS, |next| next >> 2));
                // What holds between two layers this close is no more than the order of rounding.
                if next.saturating_sub(level) <= tolerance && !rest.is_empty() {
                    continue;
                }
                match (start, region.holds(windings, usual)) {
                    (None, true) => start = Some(level),
                    (Some(start), false) => return Some([start, level]),
                    _ => {}
                }
            }
            start.take().filter(|&start| start + tolerance < LEVELS).map(|start| [start, LEVELS])
        })
    }

    /// It falls short if the work is cancelled.
    fn length(&self, region: Region, usual: i32, executor: &dyn Executor) -> u64 {
        let of_stretch = |starts| {
            let rays = Self { starts, ..*self }.rays().filter(|ray| !ray.is_empty());
            let intervals = rays.flat_map(|ray| self.intervals(ray, region, usual));
            intervals.map(|[a, b]| u64::from(b - a)).sum::<u64>()
        };
        stretches(self.starts)
            .take_while(|_| check_cancelled(executor).is_ok())
            .map(of_stretch)
            .sum()
    }

    fn lengths(&self, region: Region, executor: &dyn Executor) -> Lengths {
        let outward = self.length(region, 1, executor);
        let matters = region == Region::SelfOverlap && outward > 0;
        Lengths([outward, if matters { self.length(region, -1, executor) } else { outward }])
    }

    /// The volume of the part of `region` that is in view: the sum of its spans' boxes.
    pub fn volume(&self, region: Region) -> f64 {
        self.lengths(region, &Serial).volume(&self.view)
    }

    /// [`volume`](Self::volume), unless the work on `executor` is cancelled.
    ///
    /// # Errors
    /// [`Error::Cancelled`].
    #[doc(hidden)]
    pub fn volume_on(&self, region: Region, executor: &dyn Executor) -> Result<f64, Error> {
        let lengths = self.lengths(region, executor);
        check_cancelled(executor).map(|()| lengths.volume(&self.view))
    }

    /// The spans of `region`: row by row, pixel by pixel, and then along the ray.
    pub fn spans(&self, region: Region) -> impl Iterator<Item = Span> + use<'a> {
        let inward = region == Region::SelfOverlap && {
            let Lengths([outward, inward]) = self.lengths(region, &Serial);
            inward < outward
        };
        let (image, axes, steps) = (*self, self.view.axes(), self.view.steps());
        self.rays().enumerate().flat_map(move |(pixel, ray)| {
            image.intervals(ray, region, if inward { -1 } else { 1 }).map(move |[from, to]| {
                let mut size = [0.0; 3];
                axes.into_iter().zip(steps).for_each(|(axis, step)| size[axis] = step);
                size[axes[2]] *= f64::from(to - from);
                Span {
                    start: image.view.point(pixel, from),
                    end: image.view.point(pixel, to),
                    size,
                }
            })
        })
    }

    /// Whether `point` is in view and inside the first surface, going by the ray of its pixel.
    pub fn inside(&self, point: [f64; 3]) -> bool {
        let Some([pixel, level]) = self.view.locate(point) else { return false };
        let pixel = pixel as usize;
        let ray = &self.layers[self.starts[pixel] as usize..self.starts[pixel + 1] as usize];
        let passed = ray.iter().filter(|&layer| layer & 2 == 0 && layer >> 2 <= level);
        passed.map(|&layer| winding_change(layer)).sum::<i32>() != 0
    }
}
