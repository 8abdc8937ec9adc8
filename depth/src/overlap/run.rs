//! Making the records of all regions, in lent memory and on an executor.

use glam::DVec3;
use pliant_core::internal::{fuzz_scaled, try_each};
use pliant_core::{Block, Error, Executor, MAX_PRIMITIVES, Serial};

use super::direction::{Plan, REACH, Region, for_first};
use super::regions::scratch_size;
use super::slide::UNDERSIDE;
use super::touch::{Spot, Touch};
use super::witness::{CORNER, INSIDE, PIERCING, Witness};
use super::{Inside, Overlap, WayOut};

/// Witnesses per task.
const TASK: usize = fuzz_scaled(128);
/// Records that are handed on together.
const BATCH: usize = 32;

/// Takes some records.
type Receiver<'a> = dyn Fn(&[WayOut]) -> Result<(), Error> + Sync + 'a;

/// Records on their way to a receiver.
struct Batch<'a> {
    records: [WayOut; BATCH],
    count: usize,
    is_own: bool,
    receive: &'a Receiver<'a>,
}

impl Batch<'_> {
    fn add(&mut self, found: Option<(DVec3, Touch)>) -> Result<(), Error> {
        let Some((direction, touch)) = found else { return Ok(()) };
        self.records[self.count] = touch.record(direction, self.is_own);
        self.count += 1;
        if self.count == BATCH { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<(), Error> {
        (self.receive)(&self.records[..core::mem::take(&mut self.count)])
    }
}

impl Overlap<'_> {
    /// The blocks of scratch that [`resolve`](Self::resolve) needs.
    pub fn scratch_size(inside: usize, crossings: usize) -> usize {
        scratch_size(inside, crossings)
    }

    /// Hands `receive` the ways out, in any order. A pair of primitives may come more than once.
    ///
    /// `inside` are all the vertices of either surface that lie in the other side, and `crossings` all
    /// pairs of an element of side 0 and one of side 1 that meet. A side with vertices inside needs the
    /// [neighbours](crate::Body::with_neighbours) along its surface.
    ///
    /// # Errors
    /// [`Error::ScratchFull`], [`Error::TooManyPrimitives`], [`Error::NotIndexed`], and those of `receive`.
    pub fn resolve(
        &self,
        inside: &[Inside],
        crossings: &[[u32; 2]],
        scratch: &mut [Block],
        executor: &dyn Executor,
        receive: &Receiver<'_>,
    ) -> Result<(), Error> {
        if inside.len() + crossings.len() > MAX_PRIMITIVES {
            return Err(Error::TooManyPrimitives);
        }
        let needed = scratch_size(inside.len(), crossings.len());
        let all = self.regions(inside, crossings, scratch).ok_or(Error::ScratchFull { needed })?;
        let executor = if all.len() < 4 * TASK { &Serial } else { executor };
        let batch = |fill: &mut dyn FnMut(&mut Batch<'_>) -> Result<(), Error>| {
            let blank =
                Touch { spots: [Spot::vertex(0), Spot::face([0; 3], [1.0; 3])], depth: 0.0 };
            let records = [blank.record(DVec3::Z, false); BATCH];
            let mut batch = Batch { records, count: 0, is_own: self.is_own, receive };
            fill(&mut batch).and_then(|()| batch.flush())
        };
        let regions = |some| <[Witness]>::chunk_by(some, |a, b| a.node == b.node);
        let is_large = |region: &&[Witness]| region.len() > 16 * TASK && executor.threads() > 1;

        let mut rest = all;
        let tasks = core::iter::from_fn(|| {
            let last = rest.get(TASK - 1).or(rest.last())?.node;
            rest.split_off(..rest.partition_point(|own| own.node <= last))
        });
        try_each(executor, tasks, |some| {
            batch(&mut |batch| {
                regions(some).filter(|region| !is_large(region)).try_for_each(|region| {
                    let plan = self.start(region, batch)?;
                    plan.map_or(Ok(()), |plan| self.follow(plan, region, 0..region.len(), batch))
                })
            })
        })?;
        for region in regions(all).filter(is_large) {
            let mut plan = None;
            batch(&mut |batch| self.start(region, batch).map(|found| plan = found))?;
            let Some(plan) = plan else { continue };
            try_each(executor, (0..region.len()).step_by(TASK), |first| {
                batch(&mut |batch| {
                    self.follow(plan, region, first..region.len().min(first + TASK), batch)
                })
            })?;
        }
        Ok(())
    }

    /// Plans a region, and adds the records that no witness has.
    fn start(&self, region: &[Witness], batch: &mut Batch<'_>) -> Result<Option<Plan>, Error> {
        let whole = Region::new(self, region);
        let plan = whole.plan()?;
        if let Some(Plan::Along(direction, last)) = plan
            && self.sides[0].is_closed() != self.sides[1].is_closed()
        {
            let ball = (whole.centroid(), 2.0 * (whole.diameter() + last.depth.abs()));
            self.through_shell(ball, (direction, last.depth.max(0.0)), &mut |touch| {
                batch.add(Some((direction, touch)))
            })?;
        }
        batch.add(match plan {
            Some(Plan::Along(direction, last)) => Some((direction, last)),
            Some(Plan::Nearest(..)) => None,
            None => region.iter().find_map(|witness| self.meeting(witness)),
        })?;
        Ok(plan)
    }

    /// Adds the records of some of a region's witnesses.
    fn follow(
        &self,
        plan: Plan,
        region: &[Witness],
        some: core::ops::Range<usize>,
        batch: &mut Batch<'_>,
    ) -> Result<(), Error> {
        let inside = &region[..region.partition_point(|own| own.kind == INSIDE)];
        for at in some.filter(|&at| at == 0 || !region[at].repeats(&region[at - 1])) {
            let witness = &region[at];
            let is_inside = |vertex: &u32| {
                inside
                    .binary_search_by_key(&(witness.side, *vertex), |own| (own.side, own.ends[0]))
                    .is_ok()
            };
            batch.add(match (plan, witness.kind) {
                (Plan::Along(direction, last), INSIDE) => {
                    self.vertex_along(witness, direction, last.depth)?
                }
                (Plan::Along(direction, last), CORNER) if !is_inside(&witness.ends[0]) => {
                    self.vertex_along(witness, direction, last.depth)?
                }
                (Plan::Along(direction, _), PIERCING) => self
                    .climb(witness, for_first(1 - witness.side(), direction))
                    .map(|touch| (direction, touch)),
                (Plan::Nearest(depth, entries), INSIDE) => {
                    self.nearest(witness, entries[1 - witness.side()], REACH * depth)?
                }
                (Plan::Nearest(depth, _), PIERCING) => {
                    self.deep_edge(witness, witness.ends.iter().any(is_inside), depth)?
                }
                _ => None,
            })?;
        }
        Ok(())
    }

    /// A vertex and the face that it comes to when side 0 moves along `direction`.
    fn vertex_along(
        &self,
        witness: &Witness,
        direction: DVec3,
        deepest: f64,
    ) -> Result<Option<(DVec3, Touch)>, Error> {
        let (side, way) = (witness.side(), for_first(1 - witness.side(), direction));
        let (own, other) = (&self.sides[side], &self.sides[1 - side]);
        // Within one body, sides are mixed up where the parts join, and a ray may leave by the wrong part.
        let is_sure = witness.kind == INSIDE && !self.is_own;
        let least = if witness.kind == INSIDE { -UNDERSIDE } else { UNDERSIDE };
        if !other.is_closed()
            || !(is_sure
                || own.star.around(&witness.ends[..1]).any(|face| own.faces(face, -way, least)))
        {
            return Ok(None);
        }
        let exit = self.exit(witness, 1 - side, way)?;
        let touch = exit.and_then(|(_, spot)| self.touch_at(witness, spot, way));
        Ok(touch
            .filter(|touch| is_sure || touch.depth <= 2.0 * deepest)
            .map(|touch| (direction, touch)))
    }
}
