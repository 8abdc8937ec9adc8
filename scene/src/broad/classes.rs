//! Which small bodies are alike enough to share an index.
//!
//! A shared index pairs every two boxes that overlap, so a class holds bodies that mostly do collide:
//! those of one world and one kind, whose filters let most of their pairs through.

use core::ops::Range;

use super::shared::SharedSet;
use crate::Cause;
use crate::store::{Store, StoredBody};
use crate::types::memory::Buffer;
use crate::types::primitive::BodyKind;

/// Bodies with more different filters than this are not told apart by them.
const MAX_FILTERS: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ClassKey {
    pub world: Option<u32>,
    pub is_static: bool,
    /// Static bodies that stay put are apart from those that move, which would have them all refitted.
    pub is_fixed: bool,
    pub kind: BodyKind,
    /// The group and mask, unless the class has several.
    filter: Option<(u32, u32)>,
}

impl ClassKey {
    fn of(body: &StoredBody) -> Self {
        let settings = &body.settings;
        let (world, is_static, filter) =
            (settings.world, settings.is_static, Some((settings.group, settings.mask)));
        Self { world, is_static, is_fixed: body.is_fixed(), kind: body.kind, filter }
    }

    fn unfiltered(self) -> Self {
        Self { filter: None, ..self }
    }
}

pub(crate) struct Class {
    pub key: ClassKey,
    /// Its place in [`Classes::members`].
    pub members: Range<usize>,
    /// Those of its members that the latest queries needed.
    pub set: SharedSet,
    /// Whether sharing has been found to pay. That stands, or the members' own indexes would be built too.
    pub pays: bool,
    /// Whether its bodies are fixed, and have been summed up since the classes were sorted.
    pub is_settled: bool,
}

#[derive(Default)]
pub(crate) struct Classes {
    /// By their keys.
    pub all: Buffer<Class>,
    /// The indices of each class's bodies, ascending.
    pub members: Buffer<u32>,
    /// The bodies that are in no class.
    pub singles: Buffer<u32>,
    earlier: Buffer<Class>,
    keyed: Buffer<(ClassKey, u32)>,
}

impl Classes {
    /// Sorts the bodies into classes. One that there was before keeps its set.
    pub(super) fn sort(&mut self, store: &Store) -> Result<(), Cause> {
        let (Self { all, members, singles, earlier, keyed }, budget) = (self, &store.budget);
        let index = |body: &StoredBody| body.id.index() as u32;
        singles.assign(store.bodies().filter(|body| !body.is_small()).map(index), budget)?;
        let small = store.bodies().filter(|body| body.is_small() && body.vertices > 0);
        keyed.assign(small.map(|body| (ClassKey::of(body), index(body))), budget)?;
        keyed.sort_unstable();
        for alike in keyed.chunk_by_mut(|a, b| a.0.unfiltered() == b.0.unfiltered()) {
            if alike.len() > 1 && mostly_collide(alike) {
                alike.iter_mut().for_each(|(key, _)| *key = key.unfiltered());
                alike.sort_unstable_by_key(|own| own.1);
            }
        }
        core::mem::swap(all, earlier);
        all.clear();
        members.clear();
        for class in keyed.chunk_by(|a, b| a.0 == b.0) {
            let (key, bodies) = (class[0].0, class.iter().map(|own| own.1));
            if class.len() == 1 {
                singles.extend(bodies, budget)?;
                continue;
            }
            let known = earlier.binary_search_by_key(&key, |class| class.key);
            let (set, pays) = known
                .map(|at| (core::mem::take(&mut earlier[at].set), earlier[at].pays))
                .unwrap_or_default();
            all.push(
                Class {
                    key,
                    members: members.len()..members.len() + class.len(),
                    set,
                    pays,
                    is_settled: false,
                },
                budget,
            )?;
            members.extend(bodies, budget)?;
        }
        earlier.clear();
        Ok(())
    }
}

/// Whether the filters of `bodies`, which are sorted by them, let at least half of all pairs collide.
fn mostly_collide(bodies: &[(ClassKey, u32)]) -> bool {
    let filters = bodies
        .chunk_by(|a, b| a.0 == b.0)
        .filter_map(|same| Some((same[0].0.filter?, same.len() as u64)));
    if let [(first, _), .., (last, _)] = bodies
        && let Some((group, mask)) = first.filter.filter(|_| first == last)
    {
        return group & mask != 0;
    }
    let (mut counts, mut distinct) = ([((0, 0), 0); MAX_FILTERS], 0);
    for filter in filters {
        let Some(count) = counts.get_mut(distinct) else { return true };
        (*count, distinct) = (filter, distinct + 1);
    }
    let pairs =
        counts[..distinct].iter().flat_map(|a| counts[..distinct].iter().map(move |b| (a, b)));
    let colliding = pairs.filter(|((a, _), (b, _))| a.0 & b.1 != 0 && b.0 & a.1 != 0);
    2 * colliding.map(|(a, b)| a.1 * b.1).sum::<u64>() >= (bodies.len() as u64).pow(2)
}
