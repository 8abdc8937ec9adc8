//! A body's surface as one that encloses a volume.

use pliant_core::internal::blocks_for;
use pliant_core::{Block, Elements};
use pliant_ldi::check_closed;

use super::Topology;
use crate::Cause;
use crate::types::memory::{Budget, Buffer, ElementBuffer};
use crate::types::primitive::{BodyKind, PrimitiveKind};

/// Whether a body's triangles are closed, once that has been checked.
#[derive(Default)]
pub(crate) struct Closed {
    verdict: Option<Result<(), Cause>>,
    /// The triangles wound anew, if that was needed.
    rewound: Option<ElementBuffer>,
}

impl Closed {
    pub(crate) fn check(&mut self, topology: &Topology, budget: &Budget) -> Result<(), Cause> {
        if let Some(verdict) = self.verdict {
            return verdict;
        }
        let triangles = topology.elements(PrimitiveKind::Triangles);
        let blocks = blocks_for::<u64>(triangles.indices().len());
        let mut scratch = Buffer::filled(blocks, Block::ZERO, budget)?;
        let verdict = match check_closed(triangles, &mut scratch) {
            // The face of a tet that was inverted when the body was added runs against its neighbours.
            Err(Cause::InconsistentWinding { .. }) if topology.kind == BodyKind::Solid => {
                let rewound = rewind(triangles.arrays(), budget)?;
                let rewound = ElementBuffer::from_arrays(rewound, triangles.vertices())?;
                check_closed(self.rewound.insert(rewound).view(), &mut scratch)
            }
            verdict => verdict,
        };
        *self.verdict.insert(verdict)
    }

    /// The triangles, consistently wound once they have passed the check.
    pub(crate) fn triangles<'a>(&'a self, topology: &'a Topology) -> Elements<&'a [u32]> {
        self.rewound
            .as_ref()
            .map_or(topology.elements(PrimitiveKind::Triangles), ElementBuffer::view)
    }
}

/// Winds each patch of triangles, joined by edges that have just two, as most of them are wound.
fn rewind(triangles: &[[u32; 3]], budget: &Budget) -> Result<Buffer<[u32; 3]>, Cause> {
    let sides = triangles.iter().enumerate().flat_map(|(triangle, &[a, b, c])| {
        [(a, b), (b, c), (c, a)]
            .map(|(from, to)| ([from.min(to), from.max(to)], from > to, triangle))
    });
    let mut sides = Buffer::collect(sides, budget)?;
    sides.sort_unstable();
    // Each triangle's neighbours, and whether it runs against them.
    let mut neighbours = Buffer::filled(triangles.len(), [None; 3], budget)?;
    for same in sides.chunk_by(|a, b| a.0 == b.0) {
        if let [(_, own, a), (_, other, b)] = *same {
            for (from, to) in [(a, b), (b, a)] {
                let known = neighbours[from].iter().flatten().count();
                neighbours[from][known] = Some((to, own == other));
            }
        }
    }
    let mut out = Buffer::copy_of(triangles, budget)?;
    // A patch's triangles, each with whether it is wound against the first.
    let (mut patch, mut seen) = (Buffer::default(), Buffer::filled(out.len(), false, budget)?);
    for first in 0..triangles.len() {
        if core::mem::replace(&mut seen[first], true) {
            continue;
        }
        patch.assign([(first, false)], budget)?;
        let mut next = 0;
        while let Some(&(triangle, against)) = patch.get(next) {
            let others = neighbours[triangle].iter().flatten();
            let new = others.filter(|other| !core::mem::replace(&mut seen[other.0], true));
            patch.extend(new.map(|&(other, opposed)| (other, against != opposed)), budget)?;
            next += 1;
        }
        let usual = 2 * patch.iter().filter(|member| member.1).count() > patch.len();
        patch.iter().filter(|member| member.1 != usual).for_each(|member| out[member.0].swap(1, 2));
    }
    Ok(out)
}
