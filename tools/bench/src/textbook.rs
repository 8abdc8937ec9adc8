//! What a user of a bare tree has to add: tests of pairs, and a sort.
//!
//! The tests leave early and have no error bounds, so they are right in general position only.

use glam::DVec3;
use rayon::prelude::*;

#[inline]
pub fn in_tet(point: DVec3, [a, b, c, d]: [DVec3; 4]) -> bool {
    let (a, b, c, d) = (a - point, b - point, c - point, d - point);
    let cd = c.cross(d);
    let sign = b.dot(cd) > 0.0;
    (a.dot(cd) < 0.0) == sign && {
        let ab = a.cross(b);
        (d.dot(ab) > 0.0) == sign && (c.dot(ab) < 0.0) == sign
    }
}

/// Guigue and Devillers' test: both planes, then two more determinants.
#[inline]
pub fn triangles_cross(a: [DVec3; 3], b: [DVec3; 3]) -> bool {
    // The corner that is alone on its side of the other's plane, and that side.
    let alone = |own: &[DVec3; 3], other: &[DVec3; 3]| {
        let normal = (other[1] - other[0]).cross(other[2] - other[0]);
        let above = |i: usize| normal.dot(own[i] - other[0]) > 0.0;
        let (p, q, r) = (above(0), above(1), above(2));
        ((p != q) | (q != r)).then(|| (usize::from(p == r) + 2 * usize::from(p == q), p ^ q ^ r))
    };
    let Some((i, a_above)) = alone(&a, &b) else { return false };
    let Some((j, b_above)) = alone(&b, &a) else { return false };
    let turned = |own: &[DVec3; 3], first: usize, keep: bool| {
        let step = if keep { 1 } else { 2 };
        [own[first], own[(first + step) % 3], own[(first + 2 * step) % 3]]
    };
    let ([p, q, r], [s, t, u]) = (turned(&a, i, b_above), turned(&b, j, a_above));
    let volume = |a: DVec3, b: DVec3, c: DVec3, d: DVec3| (b - a).cross(c - a).dot(d - a);
    volume(p, q, s, t) <= 0.0 && volume(p, r, u, s) <= 0.0
}

/// Sorts pairs by two counting passes, by the second id and then by the first. Each thread takes a
/// range of first ids.
#[derive(Default)]
pub struct Sorter(Vec<Share>);

#[derive(Default)]
struct Share {
    by_first: Vec<u32>,
    by_second: Vec<u32>,
    firsts: Vec<u32>,
    seconds: Vec<u32>,
}

impl Sorter {
    pub fn sort(&mut self, lists: &[&[(u32, u32)]], ids: usize) {
        let threads = rayon::current_num_threads();
        self.0.resize_with(threads, Share::default);
        // Lower ids come first in more pairs.
        let border = |i: usize| {
            (ids as f64 * (1.0 - (1.0 - i as f64 / threads as f64).sqrt())).ceil() as u32
        };
        self.0
            .par_iter_mut()
            .enumerate()
            .for_each(|(i, share)| share.sort(lists, ids, border(i)..border(i + 1)));
    }

    pub fn pairs(&self) -> Vec<(u32, u32)> {
        let mut pairs = Vec::new();
        for share in &self.0 {
            let mut start = 0;
            for (first, &end) in (0..).zip(&share.by_first) {
                pairs.extend(
                    share.seconds[start..end as usize].iter().map(|&second| (first, second)),
                );
                start = end as usize;
            }
        }
        pairs
    }
}

impl Share {
    fn sort(&mut self, lists: &[&[(u32, u32)]], ids: usize, own: std::ops::Range<u32>) {
        let pairs = || lists.iter().copied().flatten().filter(|pair| own.contains(&pair.0));
        let Self { by_first, by_second, firsts, seconds } = self;
        for counts in [&mut *by_first, &mut *by_second] {
            counts.clear();
            counts.resize(ids, 0);
        }
        pairs().for_each(|&(a, b)| {
            by_first[a as usize] += 1;
            by_second[b as usize] += 1;
        });
        for (counts, list) in [(&mut *by_first, &mut *seconds), (&mut *by_second, &mut *firsts)] {
            let total =
                counts.iter_mut().fold(0, |total, count| total + std::mem::replace(count, total));
            list.resize(list.len().max(total as usize), 0);
        }
        let next = |slot: &mut u32| std::mem::replace(slot, *slot + 1) as usize;
        pairs().for_each(|&(a, b)| firsts[next(&mut by_second[b as usize])] = a);
        let mut start = 0;
        for (b, &end) in (0..).zip(&*by_second) {
            firsts[start..end as usize]
                .iter()
                .for_each(|&a| seconds[next(&mut by_first[a as usize])] = b);
            start = end as usize;
        }
    }
}
