//! Checking that triangles enclose a volume.

use pliant_core::internal::{CarverMut, blocks_for};
use pliant_core::{Block, Elements, Error};

/// Requires as many triangles to run along each edge one way as the other, by vertex index.
///
/// Every ray then leaves the surface as often as it enters. The surface may be wound inward, have
/// several parts, and cross itself. This is needed once per topology, not per frame.
///
/// # Errors
/// [`Error::OpenSurface`] or else [`Error::InconsistentWinding`], with the lowest such edge;
/// [`Error::WrongArity`]; [`Error::ScratchFull`], as it takes 24 bytes per triangle.
pub fn check_closed(triangles: Elements<&[u32]>, scratch: &mut [Block]) -> Result<(), Error> {
    if triangles.arity() != 3 {
        return Err(Error::WrongArity { found: triangles.arity() });
    }
    let count = triangles.indices().len();
    let sides: &mut [u64] = CarverMut(scratch)
        .take(count)
        .ok_or(Error::ScratchFull { needed: blocks_for::<u64>(count) })?;
    let all = triangles.arrays().iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    for (side, (from, to)) in sides.iter_mut().zip(all) {
        *side = u64::from(from.min(to)) << 32 | u64::from(from.max(to)) << 1 | u64::from(from > to);
    }
    sides.sort_unstable();
    let mut outcome = Ok(());
    for same in sides.chunk_by(|a, b| a >> 1 == b >> 1) {
        let edge = [(same[0] >> 32) as u32, same[0] as u32 >> 1];
        let backward = same.iter().filter(|&side| side & 1 == 1).count();
        if edge[0] != edge[1] && same.len() % 2 == 1 {
            return Err(Error::OpenSurface { edge });
        }
        if edge[0] != edge[1] && 2 * backward != same.len() {
            outcome = outcome.and(Err(Error::InconsistentWinding { edge }));
        }
    }
    outcome
}
