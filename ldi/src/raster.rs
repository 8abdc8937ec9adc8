//! A watertight rasteriser.
//!
//! For each ray, a triangle's corners are moved so that the ray passes through the origin. That
//! rounds, but alike for every triangle at a corner, and all signs from there on are exact. A ray
//! through an edge or a corner is taken to pass an infinitesimal step further along x, and a smaller
//! one along y. So each ray meets a closed surface as often from the front as from behind.

use crate::image::LEVELS;

type Point = [f64; 3];

/// A triangle whose box is wider than this has each row narrowed down first.
const WIDE: i32 = 6;

#[inline(always)]
fn least(a: f64, b: f64, c: f64) -> f64 {
    let ab = if a < b { a } else { b };
    if ab < c { ab } else { c }
}

#[inline(always)]
fn greatest(a: f64, b: f64, c: f64) -> f64 {
    -least(-a, -b, -c)
}

/// The least whole number from 0 to `limit` that is not under `x`, or else `limit`.
#[inline(always)]
fn ceiling(x: f64, limit: f64) -> i32 {
    let x = least(greatest(x, 0.0, 0.0), limit, limit);
    let whole = x as i32;
    whole + i32::from(f64::from(whole) < x)
}

/// Calls `emit` with the pixel, the level of depth and whether the triangle faces along the ray, for
/// each ray that meets the triangle before the far end of the view. Those before the near end get 0.
#[inline(always)]
pub(crate) fn rasterise(
    corners @ [a, b, c]: [Point; 3],
    width: u32,
    mut emit: impl FnMut(u32, u32, bool),
) {
    let limit = f64::from(width);
    let range = |k: usize| {
        ceiling(least(a[k], b[k], c[k]), limit)..ceiling(greatest(a[k], b[k], c[k]), limit)
    };
    let (columns, rows, near) = (range(0), range(1), least(a[2], b[2], c[2]));
    if columns.is_empty() | rows.is_empty() | (near >= f64::from(LEVELS)) {
        return;
    }
    let far = greatest(a[2], b[2], c[2]);
    for row in rows {
        let y = f64::from(row);
        let [ay, by, cy] = [a[1] - y, b[1] - y, c[1] - y];
        let columns = if columns.end - columns.start > WIDE {
            let [low, high] = crossing(corners, y).map(|x| ceiling(x, limit));
            columns.start.max(low)..columns.end.min(high)
        } else {
            columns.clone()
        };
        for column in columns {
            let x = f64::from(column);
            let [p, q, r] = [[a[0] - x, ay], [b[0] - x, by], [c[0] - x, cy]];
            let mut areas = [area(q, r), area(r, p), area(p, q)];
            let mut signs = areas;
            if least(areas[0].abs(), areas[1].abs(), areas[2].abs()) == 0.0 {
                (areas, signs) = on_an_edge([p, q, r]);
            }
            let ([u, v, w], [_, to_b, to_c]) = (signs, areas);
            if (least(u, v, w) > 0.0) | (greatest(u, v, w) < 0.0) {
                let share = 1.0 / (areas[0] + to_b + to_c);
                let depth = a[2] + to_b * share * (b[2] - a[2]) + to_c * share * (c[2] - a[2]);
                // This order of comparisons takes a NaN, from a triangle with no area, to a corner.
                let depth = least(greatest(depth, near, near), far, far) + 0.5;
                if depth < f64::from(LEVELS) {
                    emit(row as u32 * width + column as u32, depth as u32, u > 0.0);
                }
            }
        }
    }
}

/// Twice the area between the origin and an edge. Rounding can make it zero, but not change its sign.
#[inline(always)]
fn area([ax, ay]: [f64; 2], [bx, by]: [f64; 2]) -> f64 {
    ax * by - ay * bx
}

/// The areas of a triangle's edges, and numbers with the signs that they have for the shifted ray.
#[cold]
fn on_an_edge([p, q, r]: [[f64; 2]; 3]) -> ([f64; 3], [f64; 3]) {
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
