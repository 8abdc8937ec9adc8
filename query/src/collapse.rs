//! Telling in linear time that a mesh has collapsed into a point.

use pliant_core::Primitives;

use crate::Job;

/// The pairs of a job that lie wholly in one point, at the start of the step or at its end. It finds
/// a point that has most of the first side.
pub(crate) fn collapsed_pairs<'a>(job: &Job<'a>) -> u64 {
    let sets = job.sets();
    let at_end = |end: bool| {
        let points = |set: &Primitives<'a>| if end { set.end() } else { set.start() };
        // Boyer and Moore's majority vote.
        let (mut point, mut lead) = ([0.0; 3], 0);
        for &vertex in sets[0].elements().indices() {
            let own = points(sets[0])[vertex as usize];
            point = if lead == 0 { own } else { point };
            lead += if own == point { 1_i64 } else { -1 };
        }
        let [m, n] = sets.map(|set| {
            let elements = set.elements();
            let is_there = |&vertex: &u32| points(set)[vertex as usize] == point;
            let all = elements.indices().chunks(elements.arity());
            all.filter(|corners| corners.iter().all(is_there)).count() as u64
        });
        if job.is_one_set() { m * m.saturating_sub(1) / 2 } else { m * n }
    };
    at_end(false).max(at_end(true))
}
