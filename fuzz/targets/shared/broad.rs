//! A strategy on two sets that move from frame to frame, against trying every pair of boxes.

#[allow(dead_code, unused_imports)]
#[path = "../../../hash/table/tests/strategies/filters.rs"]
mod filters;
#[allow(dead_code)]
pub mod parameters;
#[allow(dead_code)]
#[path = "../../../hash/sorted/tests/search/sets.rs"]
pub mod sets;
mod space;

use fastrand::Rng;
use pliant_core::Positions;
use pliant_oracle::Point;

use self::filters::check_meeting;
use self::sets::{Set, Strategy, check};
use self::space::Space;

fn disturbed(set: &Set, space: &Space, rng: &mut Rng) -> Positions<Vec<Point>> {
    let mut points = set.start.view().points().to_vec();
    space.disturb(&mut points, rng);
    Positions::new(points).unwrap()
}

fn set(count: usize, space: &Space, rng: &mut Rng) -> Set {
    let (arity, shape) = (rng.usize(1..=4), rng.u8(..4));
    let [swept, thick, grown] = [(); 3].map(|()| rng.one_in(6));
    let mut set = match shape {
        // Long primitives, which cross many cells.
        0 if arity > 1 && count < 100 => {
            let points = (0..count + 1).map(|_| [(); 3].map(|()| f64::from(rng.i8(-6..=6))));
            let points = points.collect();
            Set::new(points, (0..count * arity).map(|_| rng.u32(..=count as u32)).collect(), arity)
        }
        1 if arity == 3 && count < 100 && rng.bool() => filters::needles(rng, count),
        1 => Set::strip(rng, count, arity),
        _ => Set::walk(rng, count, arity),
    }
    .map(|point| space.place(point));
    for _ in 0..rng.usize(..3) {
        set.start = disturbed(&set, space, rng);
    }
    set.end = swept.then(|| disturbed(&set, space, rng));
    set.margin = if grown { space.length(rng) } else { 0.0 };
    set.thickness =
        thick.then(|| (0..set.elements.vertices()).map(|_| space.length(rng)).collect());
    set
}

pub fn run<S: Strategy>(input: &[u8], choose: impl FnOnce(&mut Rng, &Space) -> S) {
    let rng = &mut Rng::new(input);
    let space = &Space::new(rng);
    let strategy = choose(rng, space);
    // All boxes may overlap, so the two sets are never both large.
    let most = match rng.u16(..1024) {
        500 => [12, 10_000],
        501..510 => [600, 600],
        510..640 => [140, 140],
        _ => [24, 24],
    };
    let frames = rng.usize(1..7);
    let counts = most.map(|most| rng.usize(..=most));
    let [mut a, mut b] = counts.map(|count| set(count, space, rng).indexed_by(strategy));
    for frame in 0..frames {
        let (first, second) = rng.pick(&[(&a, None), (&a, Some(&b)), (&b, Some(&a))]);
        check(strategy, first, second, &format!("frame {frame}"));
        if most[1] < 600 && first.elements.arity().max(second.unwrap_or(first).elements.arity()) < 4
        {
            check_meeting(strategy, first, second, pliant_oracle::triangles_meet);
        }
        if rng.one_in(3) {
            b = Set { start: disturbed(&b, space, rng), ..b }.indexed_by(strategy);
        } else {
            a = Set { start: disturbed(&a, space, rng), ..a }.indexed_by(strategy);
        }
    }
}
