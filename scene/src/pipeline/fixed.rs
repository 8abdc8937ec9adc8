//! The units of static bodies that stay put. Each is worked out once, so that a query costs the same
//! however many of them there are.

use pliant_core::Aabb;
use pliant_core::internal::add_up;

use super::roles::Roles;
use super::unit::{Summary, Unit};
use crate::Cause;
use crate::broad::{Class, Source};
use crate::store::Store;
use crate::types::memory::Buffer;
use crate::types::primitive::Inflation;

#[derive(Clone, Copy)]
struct Known {
    summary: Summary,
    /// At the start of the step, and over all of it.
    bounds: [Aabb; 2],
    thickness: f64,
}

/// Per class.
#[derive(Default)]
pub(super) struct FixedUnits(Buffer<Option<Known>>);

impl FixedUnits {
    /// The unit of all `members` of the class with this `number`.
    pub(super) fn get(
        &mut self,
        store: &Store,
        (class, number): (&mut Class, u32),
        members: &[u32],
        (roles, inflation): (&Roles, Inflation),
    ) -> Result<Unit, Cause> {
        self.0.lengthen(number as usize + 1, &store.budget)?;
        let known = match &mut self.0[number as usize] {
            Some(known) if class.is_settled => known,
            unknown => {
                class.set.assign(store, members)?;
                class.is_settled = true;
                let each = members.iter().map(|&index| &store[index]).map(|body| Known {
                    summary: Summary::of(body, roles),
                    bounds: [false, true]
                        .map(|swept| body.bounds(Inflation { swept, ..Inflation::default() })),
                    thickness: body.settings.thickness,
                });
                let join = |a: Known, b: Known| Known {
                    summary: a.summary.join(b.summary),
                    bounds: [0, 1].map(|at| a.bounds[at].union(b.bounds[at])),
                    thickness: a.thickness.max(b.thickness),
                };
                unknown.insert(each.reduce(join).expect("a class has members"))
            }
        };
        let radius = inflation.margin.map_or(0.0, |margin| add_up(known.thickness, margin));
        let bounds = known.bounds[usize::from(inflation.swept)].grown(radius);
        let summary = known.summary.with_roles(roles.of_fixed());
        Ok(Unit::new(Source::Shared(number), &store[members[0]], summary, bounds))
    }
}
