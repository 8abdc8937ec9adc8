//! Finding the pairs of bodies that are near each other, by sweep and prune.
//!
//! A body in no pair is an island of its own: it is not indexed, unless it collides with itself.

use alloc::vec::Vec;

use pliant_core::Aabb;
use pliant_core::internal::fuzz_scaled;

use crate::crowd::Crowd;
use crate::id::Bodies;
use crate::state::Reach;
use crate::{BodyId, Cause, Error, Scope};

/// A sweep's work grows faster than the number of bodies. Beyond this many, a broad phase takes over.
const MANY: usize = fuzz_scaled(2048);

#[derive(Clone, Copy)]
struct Entry {
    bounds: Aabb,
    id: BodyId,
    is_static: bool,
}

#[derive(Default)]
pub(crate) struct Islands {
    chosen: Vec<BodyId>,
    /// The bodies that are chosen and not static. Only a few pairs have none of them.
    active: Vec<Entry>,
    /// The chosen static bodies.
    fixed: Vec<Entry>,
    /// The bodies that only count against chosen ones.
    others: Vec<Entry>,
    crowd: Crowd,
}

impl Islands {
    /// Calls `visit` with each pair of bodies in `scope` whose boxes overlap and that are not both
    /// static, lower id first, and with each chosen body that is not static, paired with itself.
    pub(crate) fn sweep(
        &mut self,
        bodies: &Bodies,
        scope: Scope<'_>,
        reach: Reach,
        mut visit: impl FnMut(BodyId, BodyId) -> Result<(), Cause>,
    ) -> Result<(), Error> {
        self.gather(bodies, scope, reach)?;
        self.active.iter().try_for_each(|entry| visit(entry.id, entry.id))?;
        if self.active.len() + self.fixed.len() + self.others.len() > MANY {
            return Ok(self.search_all(visit)?);
        }
        let axis = self.best_axis();
        for list in [&mut self.active, &mut self.fixed, &mut self.others] {
            list.sort_unstable_by(|a, b| a.bounds.min[axis].total_cmp(&b.bounds.min[axis]));
        }
        let mut scan = |own: &Entry, later: &[Entry]| {
            let reached =
                later.iter().take_while(|other| other.bounds.min[axis] <= own.bounds.max[axis]);
            reached
                .filter(|other| {
                    own.bounds.overlaps(&other.bounds) && !(own.is_static && other.is_static)
                })
                .try_for_each(|other| visit(own.id.min(other.id), own.id.max(other.id)))
        };
        for (i, own) in self.active.iter().enumerate() {
            scan(own, &self.active[i + 1..])?;
        }
        for (a, b) in
            [(&self.active, &self.fixed), (&self.active, &self.others), (&self.fixed, &self.others)]
        {
            let (mut a, mut b) = (a.as_slice(), b.as_slice());
            while let (Some(own), Some(other)) = (a.first(), b.first()) {
                if own.bounds.min[axis] <= other.bounds.min[axis] {
                    scan(own, b)?;
                    a = &a[1..];
                } else {
                    scan(other, a)?;
                    b = &b[1..];
                }
            }
        }
        Ok(())
    }

    /// Visits the same pairs of different bodies as the sweep does.
    fn search_all(
        &mut self,
        mut visit: impl FnMut(BodyId, BodyId) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let chosen = self.active.len() + self.fixed.len();
        self.active.append(&mut self.fixed);
        self.active.append(&mut self.others);
        let all = &self.active;
        self.crowd.search(all.iter().map(|entry| entry.bounds), &mut |i, j| {
            let (a, b) = (&all[i], &all[j]);
            let wanted =
                i.min(j) < chosen && !(a.is_static && b.is_static) && a.bounds.overlaps(&b.bounds);
            if wanted { visit(a.id.min(b.id), a.id.max(b.id)) } else { Ok(()) }
        })
    }

    fn gather(&mut self, bodies: &Bodies, scope: Scope<'_>, reach: Reach) -> Result<(), Error> {
        self.chosen.clear();
        match scope {
            Scope::All => self.chosen.extend(bodies.ids()),
            Scope::Among(ids) | Scope::Involving(ids) => {
                ids.iter().try_for_each(|&id| bodies.get(id).map(drop))?;
                self.chosen.extend(ids);
                self.chosen.sort_unstable();
                self.chosen.dedup();
            }
        }
        let entry = |id: BodyId| {
            let state = &bodies[id];
            Entry { bounds: state.bounds(reach), id, is_static: state.settings.is_static }
        };
        [&mut self.active, &mut self.fixed, &mut self.others].into_iter().for_each(Vec::clear);
        // A body without vertices has an empty box, which does not even overlap itself.
        for entry in self.chosen.iter().copied().map(entry).filter(|e| e.bounds.overlaps(&e.bounds))
        {
            if entry.is_static { &mut self.fixed } else { &mut self.active }.push(entry);
        }
        // Bodies that cannot pair among themselves matter only near the rest, and need no sorting.
        let around =
            |entries: &[Entry]| entries.iter().map(|e| e.bounds).fold(Aabb::EMPTY, Aabb::union);
        let active = around(&self.active);
        if let Scope::Involving(_) = scope {
            let chosen = active.union(around(&self.fixed));
            let others = bodies.ids().filter(|id| self.chosen.binary_search(id).is_err());
            self.others.extend(others.map(entry).filter(|entry| entry.bounds.overlaps(&chosen)));
        }
        let rest = active.union(around(&self.others));
        self.fixed.retain(|entry| entry.bounds.overlaps(&rest));
        Ok(())
    }

    /// The axis along which the fewest of a sample of the bodies overlap.
    fn best_axis(&self) -> usize {
        let sample = [&self.active, &self.fixed, &self.others].into_iter().flat_map(|list| {
            list.iter().step_by(list.len().isqrt().max(1)).map(|entry| &entry.bounds)
        });
        let overlaps = |axis: &usize| -> usize {
            let starts_in =
                |a: &Aabb, b: &Aabb| (a.min[*axis]..=a.max[*axis]).contains(&b.min[*axis]);
            sample.clone().map(|a| sample.clone().filter(|b| starts_in(a, b)).count()).sum()
        };
        (0..3).min_by_key(overlaps).unwrap_or(0)
    }
}
