//! Polytopes with 26 faces: boxes whose edges and corners are cut off.

/// A point's products with the 13 directions: 3 axes, 6 diagonals of faces and 4 of the cube.
#[inline(always)]
fn extents([x, y, z]: [f64; 3]) -> [f64; 13] {
    let (sum, difference) = (x + y, x - y);
    let corners = [sum + z, sum - z, difference + z, difference - z];
    [
        x,
        y,
        z,
        sum,
        difference,
        y + z,
        y - z,
        x + z,
        x - z,
        corners[0],
        corners[1],
        corners[2],
        corners[3],
    ]
}

/// A closed 26-DOP, as in Jung's inner culling.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Dop {
    min: [f64; 13],
    max: [f64; 13],
}

impl Dop {
    /// A polytope that holds the balls of `radius` around `points`, whatever the rounding.
    #[inline]
    pub fn around(points: impl IntoIterator<Item = [f64; 3]>, radius: f64) -> Self {
        let (mut min, mut max) = ([f64::INFINITY; 13], [f64::NEG_INFINITY; 13]);
        for point in points {
            for ((min, max), x) in min.iter_mut().zip(&mut max).zip(extents(point)) {
                (*min, *max) = (if x < *min { x } else { *min }, if x > *max { x } else { *max });
            }
        }
        // An extent is off by at most 5 × 2⁻⁵³ of the largest coordinate.
        let size = (0..3).fold(0.0, |size: f64, k| size.max(max[k]).max(-min[k]));
        let error = 4.0 * f64::EPSILON * size;
        for (k, (min, max)) in min.iter_mut().zip(&mut max).enumerate() {
            let growth = match k {
                0..3 => radius,
                3..9 => 1.414_3 * radius + error,
                _ => 1.732_1 * radius + error,
            };
            (*min, *max) = (*min - growth, *max + growth);
        }
        Self { min, max }
    }

    /// Whether none of the 13 directions parts the two. Touching counts.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..13).fold(true, |all, k| {
            all & (self.min[k] <= other.max[k]) & (other.min[k] <= self.max[k])
        })
    }
}
