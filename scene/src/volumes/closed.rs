//! A body's surface as one that encloses a volume.

use alloc::vec;
use alloc::vec::Vec;

use pliant_core::internal::blocks_for;
use pliant_core::{Block, Elements};
use pliant_ldi::check_closed;

use crate::Cause;
use crate::topology::{Kind, Set, Topology};

/// Shows that a body's triangles are closed, and holds them wound anew if that was needed.
pub(crate) struct Closed(Option<Elements<Vec<u32>>>);

impl Closed {
    pub(crate) fn new(topology: &Topology) -> Result<Self, Cause> {
        let triangles = topology.elements(Set::Triangles);
        let scratch = &mut vec![Block::ZERO; blocks_for::<u64>(triangles.indices().len())];
        match check_closed(triangles, scratch) {
            // The face of a tet that was inverted when the body was added runs against its neighbours.
            Err(Cause::InconsistentWinding { .. }) if topology.kind == Kind::Solid => {
                let rewound = Elements::new(
                    rewind(triangles.arrays()).into_flattened(),
                    3,
                    triangles.vertices(),
                )?;
                check_closed(rewound.view(), scratch).map(|()| Self(Some(rewound)))
            }
            outcome => outcome.map(|()| Self(None)),
        }
    }

    pub(crate) fn triangles<'a>(&'a self, topology: &'a Topology) -> Elements<&'a [u32]> {
        self.0.as_ref().map_or(topology.elements(Set::Triangles), Elements::view)
    }
}

/// Winds each patch of triangles, joined by edges that have just two, as most of them are wound.
fn rewind(triangles: &[[u32; 3]]) -> Vec<[u32; 3]> {
    let sides = triangles.iter().enumerate().flat_map(|(triangle, &[a, b, c])| {
        [(a, b), (b, c), (c, a)]
            .map(|(from, to)| ([from.min(to), from.max(to)], from > to, triangle))
    });
    let mut sides: Vec<_> = sides.collect();
    sides.sort_unstable();
    // Each triangle's neighbours, and whether it runs against them.
    let mut neighbours = vec![Vec::new(); triangles.len()];
    for same in sides.chunk_by(|a, b| a.0 == b.0) {
        if let [(_, own, a), (_, other, b)] = *same {
            neighbours[a].push((b, own == other));
            neighbours[b].push((a, own == other));
        }
    }
    let (mut out, mut seen) = (triangles.to_vec(), vec![false; triangles.len()]);
    for first in 0..triangles.len() {
        if core::mem::replace(&mut seen[first], true) {
            continue;
        }
        // Each with whether it is wound against the first.
        let (mut patch, mut next) = (vec![(first, false)], 0);
        while let Some(&(triangle, against)) = patch.get(next) {
            let new = neighbours[triangle]
                .iter()
                .filter(|other| !core::mem::replace(&mut seen[other.0], true));
            patch.extend(new.map(|&(other, opposed)| (other, against != opposed)));
            next += 1;
        }
        let usual = 2 * patch.iter().filter(|member| member.1).count() > patch.len();
        patch.iter().filter(|member| member.1 != usual).for_each(|member| out[member.0].swap(1, 2));
    }
    out
}
