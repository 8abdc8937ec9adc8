//! A watertight rasteriser.
//!
//! For each ray, a triangle's corners are moved so that the ray passes through the origin. That
//! rounds, but alike for every triangle at a corner, and all signs from there on are exact. A ray
//! through an edge or a corner is taken to pass an infinitesimal step further along x, and a smaller
//! one along y. So each ray meets a closed surface as often from the front as from behind.

use bytemuck::{Pod, Zeroable};
use pliant_core::{SimdLevel, dispatch};

use crate::image::Fragment;
use crate::view::LEVELS;

type Point = [f64; 3];

/// Tests that are gathered before they are run.
const BATCH: usize = 128;
/// The pixels of a box of up to so many each way are listed from a table.
const SMALL: usize = 3;
/// A triangle whose box is wider than this has each row narrowed down first.
const WIDE: u32 = 6;

/// By a box's width and height: its pixels, each as its row times 2¹⁶ plus its column.
const PIXELS: [[[u32; SMALL * SMALL]; SMALL + 1]; SMALL + 1] = {
    let (mut all, mut i) = ([[[0; SMALL * SMALL]; SMALL + 1]; SMALL + 1], 0);
    while i < SMALL.pow(4) {
        let (width, height, at) = (i % SMALL + 1, i / SMALL % SMALL + 1, i / SMALL / SMALL);
        all[width][height][at] = (((at / width) << 16) + at % width) as u32;
        i += 1;
    }
    all
};

/// A vertex on a view's grid, and the first column and row that are not before it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ProjectedVertex {
    point: Point,
    pixel: [u32; 2],
}

impl ProjectedVertex {
    #[inline]
    pub(crate) fn new(point: Point, width: u32) -> Self {
        Self { point, pixel: [ceiling(point[0], width), ceiling(point[1], width)] }
    }
}

#[inline(always)]
fn least(a: f64, b: f64, c: f64) -> f64 {
    let ab = if a < b { a } else { b };
    if ab < c { ab } else { c }
}

#[inline(always)]
fn greatest(a: f64, b: f64, c: f64) -> f64 {
    let ab = if a > b { a } else { b };
    if ab > c { ab } else { c }
}

/// The least whole number from 0 to `limit` that is not under `x`, or else `limit`.
#[inline(always)]
fn ceiling(x: f64, limit: u32) -> u32 {
    let x = least(greatest(x, 0.0, 0.0), limit.into(), limit.into());
    let whole = x as i32;
    whole as u32 + u32::from(f64::from(whole) < x)
}

/// Finds where the rays meet triangles before the far end of the view.
///
/// Most triangles cover a pixel or two, and no processor can predict which. So the pixels of their
/// boxes are listed first and then tested, both without a branch.
pub(crate) struct Rasteriser<'a, F> {
    simd: SimdLevel,
    corners: &'a [ProjectedVertex],
    triangles: &'a [[u32; 3]],
    width: u32,
    /// The bit that each fragment has for its surface.
    surface: u32,
    /// Takes fragments, and returns whether to go on.
    emit: F,
    running: bool,
    /// The listed tests: each one's triangle, and its pixel as in [`PIXELS`].
    tests: [[u32; BATCH + SMALL * SMALL]; 2],
    count: usize,
    /// For each test that passes: twice the areas between the ray and the triangle's edges.
    areas: [[f64; 3]; BATCH + SMALL * SMALL],
}

impl<'a, F: FnMut(&[Fragment]) -> bool> Rasteriser<'a, F> {
    #[inline(always)]
    pub(crate) fn draw(
        simd: SimdLevel,
        corners: &'a [ProjectedVertex],
        triangles: &'a [[u32; 3]],
        width: u32,
        surface: u32,
        mut emit: F,
    ) {
        let (running, tests) = (emit(&[]), [[0; _]; 2]);
        let mut own = Self {
            simd,
            corners,
            triangles,
            width,
            surface,
            emit,
            running,
            tests,
            count: 0,
            areas: [[0.0; 3]; _],
        };
        for (&[a, b, c], number) in triangles.iter().zip(0..) {
            if !own.running {
                return;
            }
            let pixel = |vertex: u32| corners[vertex as usize].pixel;
            let (a, b, c) = (pixel(a), pixel(b), pixel(c));
            let low = [a[0].min(b[0]).min(c[0]), a[1].min(b[1]).min(c[1])];
            let (columns, rows) =
                (a[0].max(b[0]).max(c[0]) - low[0], a[1].max(b[1]).max(c[1]) - low[1]);
            if columns as usize <= SMALL && rows as usize <= SMALL {
                let (at, first) = (own.count % BATCH, low[1] << 16 | low[0]);
                own.tests[0][at..][..SMALL * SMALL].fill(number);
                let pixels = &PIXELS[columns as usize][rows as usize];
                for (to, pixel) in own.tests[1][at..][..SMALL * SMALL].iter_mut().zip(pixels) {
                    *to = first + pixel;
                }
                own.listed((columns * rows) as usize);
            } else if columns > 0 {
                own.list_large(number, low, [low[0] + columns, low[1] + rows]);
            }
        }
        own.run();
    }

    #[inline(always)]
    fn points(&self, triangle: u32) -> [Point; 3] {
        let [a, b, c] = self.triangles[triangle as usize];
        [
            self.corners[a as usize].point,
            self.corners[b as usize].point,
            self.corners[c as usize].point,
        ]
    }

    #[inline(always)]
    fn listed(&mut self, count: usize) {
        self.count += count;
        if self.count >= BATCH {
            self.run();
        }
    }

    #[inline(never)]
    fn list_large(&mut self, triangle: u32, low: [u32; 2], high: [u32; 2]) {
        let points @ [a, b, c] = self.points(triangle);
        if least(a[2], b[2], c[2]) >= f64::from(LEVELS) {
            return;
        }
        for row in low[1]..high[1] {
            let mut columns = low[0]..high[0];
            if high[0] - low[0] > WIDE {
                let [from, to] = crossing(points, row.into()).map(|x| ceiling(x, self.width));
                columns = from.max(low[0])..to.min(high[0]);
            }
            for column in columns {
                let at = self.count % BATCH;
                (self.tests[0][at], self.tests[1][at]) = (triangle, row << 16 | column);
                self.listed(1);
            }
        }
    }

    #[inline(never)]
    fn run(&mut self) {
        dispatch!(self.simd, _ => self.test());
    }

    #[inline(always)]
    fn test(&mut self) {
        let (mut fragments, mut found) = ([[0; 2]; BATCH + SMALL * SMALL], 0);
        for at in 0..core::mem::take(&mut self.count) {
            let (triangle, pixel) = (self.tests[0][at], self.tests[1][at]);
            let (column, row) = (pixel & 0xffff, pixel >> 16);
            let (areas, [u, v, w]) =
                edge_functions(self.points(triangle), column.into(), row.into());
            fragments[found] = [row * self.width + column, self.surface | u32::from(u > 0.0)];
            (self.tests[0][found], self.areas[found]) = (triangle, areas);
            found += usize::from((least(u, v, w) > 0.0) | (greatest(u, v, w) < 0.0));
        }
        let mut kept = 0;
        for at in 0..found {
            let level = level(self.points(self.tests[0][at]), self.areas[at]);
            fragments[kept] = [fragments[at][0], fragments[at][1] | level << 2];
            kept += usize::from(level < LEVELS);
        }
        self.running = (self.emit)(&fragments[..kept]);
    }
}

/// A triangle's edge functions at `x` and `y`: twice the areas between that ray and its edges. Then
/// numbers with their exact signs: all positive if the ray meets a triangle that faces along it,
/// all negative if against it.
#[inline(always)]
fn edge_functions([a, b, c]: [Point; 3], x: f64, y: f64) -> ([f64; 3], [f64; 3]) {
    let [p, q, r] = [[a[0] - x, a[1] - y], [b[0] - x, b[1] - y], [c[0] - x, c[1] - y]];
    let areas = [area(q, r), area(r, p), area(p, q)];
    let tied = least(areas[0].abs(), areas[1].abs(), areas[2].abs()) == 0.0;
    if tied { on_an_edge(p, q, r) } else { (areas, areas) }
}

/// The level at which a ray meets a triangle: 0 before the view, and `LEVELS` behind it.
#[inline(always)]
fn level([[.., a], [.., b], [.., c]]: [Point; 3], [to_a, to_b, to_c]: [f64; 3]) -> u32 {
    let share = 1.0 / (to_a + to_b + to_c);
    let depth = a + to_b * share * (b - a) + to_c * share * (c - a);
    // This order of comparisons takes a NaN, from a triangle with no area, to a corner.
    let depth = least(
        greatest(depth, least(a, b, c), 0.0),
        greatest(greatest(a, b, c), 0.0, 0.0),
        LEVELS.into(),
    );
    (depth + 0.5) as u32
}

/// Twice the area between the origin and an edge. Rounding can make it zero, but not change its sign.
#[inline(always)]
fn area([ax, ay]: [f64; 2], [bx, by]: [f64; 2]) -> f64 {
    ax * by - ay * bx
}

/// The areas of a triangle's edges, and numbers with the signs that they have for the shifted ray.
#[cold]
fn on_an_edge(p: [f64; 2], q: [f64; 2], r: [f64; 2]) -> ([f64; 3], [f64; 3]) {
    let exact = |(a, b): ([f64; 2], [f64; 2])| {
        let mut value = area(a, b);
        if value == 0.0 {
            // The two products round alike, so they differ by their rounding errors.
            let product = a[0] * b[1];
            value = libm::fma(a[0], b[1], -product) - libm::fma(a[1], b[0], -product);
        }
        (value, [value, a[1] - b[1]].into_iter().find(|&x| x != 0.0).unwrap_or(b[0] - a[0]))
    };
    let all = [(q, r), (r, p), (p, q)].map(exact);
    (all.map(|edge| edge.0), all.map(|edge| edge.1))
}

/// Bounds on where the triangle crosses the row at `y`, with room for rounding.
fn crossing([a, b, c]: [Point; 3], y: f64) -> [f64; 2] {
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let (below, above) = (from[1] - y, to[1] - y);
        if (below <= 0.0) != (above <= 0.0) {
            let x = from[0] + below / (below - above) * (to[0] - from[0]);
            let room = 0.01 + 1e-14 * (from[0].abs() + to[0].abs());
            (low, high) = (low.min(x - room), high.max(x + room));
        }
    }
    [low, high]
}
