//! Moving pairs.

use fastrand::Rng;

use crate::cases::power;
use crate::harder::harder;
use crate::motions::Motion;

/// A pair on a lattice or one that slides closely, distorted.
pub fn motion(rng: &mut Rng) -> Motion {
    let motion = if rng.one_in(5) {
        let (gap, sinking) = (power(-rng.i32(0..60)), rng.pick(&[0.0, 0.5, 1.0, 2.0]));
        Motion::sliding(rng, gap, sinking)
    } else {
        Motion::lattice(rng)
    };
    Motion::of(motion.kind, harder(motion.points(), rng))
}
