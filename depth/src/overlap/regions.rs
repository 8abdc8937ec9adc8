//! Sorting the witnesses into connected regions.
//!
//! The nodes of a union-find are the crossings, and then the vertices inside. Within one body, each also
//! learns which of the two parts that overlap it is of, so that those can be told apart as two sides.

use pliant_core::Block;
use pliant_core::internal::{CarverMut, blocks_for};

use super::witness::{INSIDE, PER_CROSSING, PIERCING, Witness};
use super::{Inside, Overlap};

const VACANT: u32 = u32::MAX;

/// Numbers, by keys that only their owner can compare.
struct Table<'a>(&'a mut [u32]);

impl Table<'_> {
    /// The slot of the first number under `key` that `fits`, or else a vacant one.
    #[inline]
    fn slot(&mut self, key: [u32; 2], fits: impl Fn(u32) -> bool) -> &mut u32 {
        let hash =
            (u64::from(key[0]) << 32 | u64::from(key[1])).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut at = ((u128::from(hash) * self.0.len() as u128) >> 64) as usize;
        while self.0[at] != VACANT && !fits(self.0[at]) {
            at = if at + 1 == self.0.len() { 0 } else { at + 1 };
        }
        &mut self.0[at]
    }
}

/// Per node: twice its parent, plus one if their sides are the other way round.
struct Forest<'a>(&'a mut [u32]);

impl Forest<'_> {
    /// As an entry, with the root for the parent.
    #[inline]
    fn root(&mut self, mut node: u32) -> u32 {
        let mut turned = 0;
        loop {
            let link = self.0[node as usize];
            if link >> 1 == node {
                return link | turned;
            }
            let shortened = self.0[link as usize >> 1] ^ link & 1;
            self.0[node as usize] = shortened;
            (node, turned) = (shortened >> 1, turned ^ shortened & 1);
        }
    }

    #[inline]
    fn join(&mut self, a: u32, b: u32, turned: bool) {
        let (a, b) = (self.root(a), self.root(b));
        if a >> 1 != b >> 1 {
            self.0[a.max(b) as usize >> 1] = a.min(b) & !1 | (a ^ b) & 1 ^ u32::from(turned);
        }
    }
}

/// The lengths of the witnesses, the forest and the two tables.
fn lengths(inside: usize, crossings: usize) -> [usize; 4] {
    let witnesses = crossings.saturating_mul(PER_CROSSING).saturating_add(inside);
    [
        witnesses,
        inside.saturating_add(crossings),
        inside.saturating_mul(3) | 1,
        crossings.saturating_mul(10) | 1,
    ]
}

pub(super) fn scratch_size(inside: usize, crossings: usize) -> usize {
    let [witnesses, words @ ..] = lengths(inside, crossings);
    words
        .map(blocks_for::<u32>)
        .into_iter()
        .fold(blocks_for::<Witness>(witnesses), usize::saturating_add)
}

impl Overlap<'_> {
    /// All witnesses, region by region; `None` if `scratch` is too short.
    pub(super) fn regions<'s>(
        &self,
        inside: &[Inside],
        crossings: &[[u32; 2]],
        scratch: &'s mut [Block],
    ) -> Option<&'s [Witness]> {
        let ([witnesses, words @ ..], mut scratch) =
            (lengths(inside.len(), crossings.len()), CarverMut(scratch));
        let witnesses = scratch.take::<Witness>(witnesses)?;
        let [forest, vertices, corners] = words.map(|length| scratch.take::<u32>(length));
        let (mut forest, mut vertices, mut corners) =
            (Forest(forest?), Table(vertices?), Table(corners?));
        forest.0.iter_mut().zip(0..).for_each(|(link, node)| *link = node << 1);
        vertices.0.fill(VACANT);
        corners.0.fill(VACANT);
        self.join_vertices(inside, crossings, &mut vertices, &mut forest);
        self.join_neighbours(crossings, &mut corners, &mut forest);

        let mut count = 0;
        let mut add = |witness: Witness| {
            witnesses[count] = witness;
            count += 1;
        };
        crossings
            .iter()
            .zip(0..)
            .for_each(|(&own, node)| self.witness_crossing(own, node, &mut add));
        for (own, node) in inside.iter().zip(crossings.len() as u32..) {
            add(self.witness_inside(own, node));
        }
        let (witnesses, met) = (&mut witnesses[..count], count - inside.len());
        self.join_along_edges(&mut witnesses[..met], &mut forest);
        for witness in &mut *witnesses {
            let root = forest.root(witness.node);
            (witness.node, witness.side) = (root >> 1, witness.side ^ (root & 1) as u8);
        }
        witnesses.sort_unstable_by_key(|own| {
            let [first, second] =
                [own.ends, own.elements].map(|[a, b]| u64::from(a) << 32 | u64::from(b));
            (
                u64::from(own.node) << 16 | u64::from(own.kind) << 8 | u64::from(own.side),
                first,
                second.rotate_left(32),
            )
        });
        debug_assert!(witnesses.iter().filter(|own| own.kind == INSIDE).count() == inside.len());
        Some(witnesses)
    }

    /// Joins each vertex inside to its neighbours inside, and to the crossings that it is a corner of.
    fn join_vertices(
        &self,
        inside: &[Inside],
        crossings: &[[u32; 2]],
        table: &mut Table<'_>,
        forest: &mut Forest<'_>,
    ) {
        if inside.is_empty() {
            return;
        }
        let first = crossings.len() as u32;
        let is = |is_second: bool, vertex: u32| {
            move |at: u32| {
                (inside[at as usize].is_second, inside[at as usize].vertex) == (is_second, vertex)
            }
        };
        for (&Inside { is_second, vertex, .. }, at) in inside.iter().zip(0..) {
            for &other in self.sides[usize::from(is_second)].body.neighbours.of(vertex) {
                let found = *table.slot([is_second.into(), other], is(is_second, other));
                if found != VACANT {
                    forest.join(first + at, first + found, false);
                }
            }
            *table.slot([is_second.into(), vertex], is(is_second, vertex)) = at;
        }
        for (crossing, node) in crossings.iter().zip(0..) {
            for (side, &element) in crossing.iter().enumerate() {
                let is_second = side == 1 && !self.is_own;
                for corner in self.sides[side].star.corners(element) {
                    let found = *table.slot([is_second.into(), corner], is(is_second, corner));
                    if found != VACANT {
                        forest.join(node, first + found, side == 1 && self.is_own);
                    }
                }
            }
        }
    }

    /// Joins the crossings whose elements have a corner in common on both sides.
    fn join_neighbours(
        &self,
        crossings: &[[u32; 2]],
        table: &mut Table<'_>,
        forest: &mut Forest<'_>,
    ) {
        let corners = |node: u32| {
            [0, 1].map(|side| self.sides[side].star.corners(crossings[node as usize][side]))
        };
        let has = |node: u32, a: u32, b: u32| {
            let [firsts, seconds] = corners(node);
            firsts.contains(&a) && seconds.contains(&b)
        };
        for node in 0..crossings.len() as u32 {
            let ([firsts, seconds], mut latest) = (corners(node), node);
            // The crossing before mostly has one of its elements, and has entered the corners that they share.
            let [known_firsts, known_seconds] =
                node.checked_sub(1).map_or([[VACANT; 3]; 2], corners);
            let (mut is_neighbour, known) = (false, seconds.map(|b| known_seconds.contains(&b)));
            for (a, k) in firsts.into_iter().flat_map(|a| [0, 1, 2].map(|k| (a, k))) {
                if known[k] && known_firsts.contains(&a) {
                    is_neighbour = true;
                    continue;
                }
                let b = seconds[k];
                let key = if self.is_own { [a.min(b), a.max(b)] } else { [a, b] };
                let slot =
                    table.slot(key, |other| has(other, a, b) || (self.is_own && has(other, b, a)));
                if *slot == VACANT {
                    *slot = node;
                } else if core::mem::replace(&mut latest, *slot) != *slot {
                    forest.join(node, latest, self.is_own && !has(latest, a, b));
                }
            }
            if is_neighbour {
                forest.join(node, node - 1, false);
            }
        }
    }

    /// Joins the place where an edge enters a body to that where it leaves again.
    fn join_along_edges(&self, witnesses: &mut [Witness], forest: &mut Forest<'_>) {
        let edge = |own: &Witness| {
            let side = if self.is_own { 0 } else { own.side };
            (own.kind << 1 | side, u64::from(own.ends[0]) << 32 | u64::from(own.ends[1]))
        };
        witnesses.sort_unstable_by_key(edge);
        for same in witnesses.chunk_by_mut(|a, b| edge(a) == edge(b)) {
            if same[0].kind != PIERCING || !self.sides[1 - same[0].side()].is_closed() {
                continue;
            }
            let start = self.sides[same[0].side()].point(same[0].ends[0]);
            same.sort_unstable_by_key(|own| {
                ((own.point() - start).abs().max_element().to_bits(), own.node)
            });
            for [a, b] in same.array_windows() {
                if a.enters != 0 {
                    forest.join(a.node, b.node, a.side != b.side);
                }
            }
        }
    }
}
