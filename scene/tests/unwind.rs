//! What the first version let a host take into `catch_unwind`, it still can.

use std::panic::{RefUnwindSafe, UnwindSafe};

use pliant::*;

const fn check<T: UnwindSafe + RefUnwindSafe>() {}

const _: () = {
    check::<(Results<Contact>, ResultsIter<Contact>, Volumes, Constraints, Curves)>();
    check::<(Candidates, KeptCandidates, ProximityOptions<'_>, ImpactOptions<'_>)>();
};
