//! Winding numbers along a line, by casting it against every triangle.

use dashu_ratio::RBig;

use crate::Point;
use crate::number::{rational, read, round};

/// Where a line crosses a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    /// The coordinate along the line, rounded to nearest.
    pub depth: f64,
    /// The change in the winding number: 1 on entering a surface that is wound outward.
    pub turn: i32,
}

/// The crossings, in order, of the line through `point` along `axis`.
///
/// The line is moved by 2⁻²⁰⁰⁰ along the next axis and by 2⁻⁴⁰⁰⁰ along the one after that. No edge
/// between floats that Pliant takes can then be met.
pub fn crossings(triangles: &[[Point; 3]], point: Point, axis: usize) -> Vec<Crossing> {
    let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
    let nudge = rational(2_f64.powi(-1000)).sqr();
    let (x, y) = (rational(point[u]) + &nudge, rational(point[v]) + nudge.sqr());
    let near = triangles.iter().filter(|corners| {
        let spans = |k: usize| {
            corners.iter().any(|p| read(p[k]) <= point[k])
                && corners.iter().any(|p| read(p[k]) > point[k])
        };
        spans(u) && spans(v)
    });
    let mut found: Vec<Crossing> = near
        .filter_map(|corners| {
            // The triangle's section by the plane of the line has two ends, one on an edge that rises.
            let exact = corners.map(|p| [u, v, axis].map(|k| rational(read(p[k]))));
            let end = |rising: bool| -> Option<[RBig; 2]> {
                let mut edges = (0..3).map(|i| (&exact[i], &exact[(i + 1) % 3]));
                let (a, b) = edges.find(|(a, b)| (a[1] < y) == rising && (b[1] > y) == rising)?;
                let share = (&y - &a[1]) / (&b[1] - &a[1]);
                Some([0, 2].map(|k| &a[k] + &share * (&b[k] - &a[k])))
            };
            let (up, down) = (end(true)?, end(false)?);
            ((up[0] < x) != (down[0] < x)).then(|| {
                let depth = &up[1] + (&x - &up[0]) / (&down[0] - &up[0]) * (&down[1] - &up[1]);
                Crossing { depth: round(&depth), turn: if up[0] < x { 1 } else { -1 } }
            })
        })
        .collect();
    found.sort_by(|a, b| a.depth.total_cmp(&b.depth));
    found
}

/// How far the line runs between `from` and `to` where `holds` accepts the winding numbers of two
/// surfaces, given their [`crossings`].
pub fn length(
    surfaces: [&[Crossing]; 2],
    [from, to]: [f64; 2],
    holds: impl Fn([i32; 2]) -> bool,
) -> f64 {
    let depths = surfaces.iter().flat_map(|all| all.iter().map(|crossing| crossing.depth));
    let mut cuts: Vec<f64> =
        depths.filter(|&depth| from < depth && depth < to).chain([from, to]).collect();
    cuts.sort_by(f64::total_cmp);
    let after =
        |cut: f64| surfaces.map(|all| all.iter().filter(|c| c.depth <= cut).map(|c| c.turn).sum());
    cuts.windows(2).filter(|ends| holds(after(ends[0]))).map(|ends| ends[1] - ends[0]).sum()
}
