//! A query that is cancelled at any point stops there, and leaves nothing half done for the next.

use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use pliant::{
    Canceller, Cause, ContactOptions, DepthMethod, Error, Executor, ProximityOptions, Scene,
};

use crate::support::Mirror;
use crate::support::bodies::{Place, block};

/// Cancels when it has been asked for its threads so many times, as each parallel loop does.
struct Fuse(Arc<AtomicIsize>, Canceller);

impl Executor for Fuse {
    fn threads(&self) -> usize {
        if self.0.fetch_sub(1, Relaxed) == 0 {
            self.1.cancel();
        }
        1
    }

    fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
        (0..count).for_each(|_| worker());
    }
}

fn assert_stops(ask: impl Fn(&mut Scene) -> Result<String, Error>) {
    let bodies = [block([15; 3]), block([15; 3]).shifted([12.3, 9.4, 11.2])];
    let lit = |after: isize| {
        let (mut scene, left) = (Mirror::on(&[], bodies.clone()).scene, Arc::new(after.into()));
        scene.set_executor(Fuse(Arc::clone(&left), scene.canceller()));
        (scene, left)
    };
    let (mut scene, left) = lit(-1);
    let (whole, loops) = (ask(&mut scene).unwrap(), -1 - left.load(Relaxed));
    let mut stopped = 0;
    for after in (0..loops).step_by(loops as usize / 12 + 1) {
        let (mut scene, left) = lit(after);
        // One that ends first leaves the flag to the next.
        let error = ask(&mut scene).inspect_err(|_| stopped += 1).and_then(|_| ask(&mut scene));
        assert_eq!(error.unwrap_err().cause(), Cause::Cancelled);
        assert!(left.load(Relaxed) >= -4, "{after} of {loops}: {left:?}");
        assert!(ask(&mut scene).unwrap() == whole, "{after} of {loops}");
    }
    assert!(stopped > 1, "{stopped} of {loops}");
}

#[test]
fn index_builds_and_depths_stop() {
    let options = ContactOptions::new().depth(DepthMethod::Consistent);
    assert_stops(|scene| Ok(format!("{:?}", &scene.contacts_with(options)?[..])));
}

#[test]
fn fans_and_rings_stop() {
    assert_stops(|scene| {
        let near = scene.proximities_with(0.3, ProximityOptions::new().skip_ring(2))?;
        Ok(format!("{:?}", (near.len(), &scene.intersections()?[..])))
    });
}

#[test]
fn volumes_stop() {
    assert_stops(|scene| Ok(format!("{:?}", &scene.volumes()?[..])));
}

#[test]
fn picking_stops() {
    let points = block([9; 3]).positions;
    assert_stops(|scene| {
        let mut found = vec![None; points.len()];
        scene.picker()?.tets(&points, &mut found)?;
        Ok(format!("{found:?}"))
    });
}
