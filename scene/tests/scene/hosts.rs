//! Hosts that change the floating-point mode, or fork.
#![allow(unsafe_code, reason = "neither can be done without")]

use pliant::Scene;

use crate::support::bodies::{Place, small_crowd};
use crate::support::{Ask, Mirror};
use crate::surfaces::search::Search;

fn answers(scene: &mut Scene) -> impl PartialEq + use<> {
    (
        Ask::Contacts.of(scene).unwrap(),
        Ask::INTERSECTIONS.of(scene).unwrap(),
        Search::within(1e-82).proximities(scene).unwrap(),
    )
}

#[cfg(target_arch = "x86_64")]
#[test]
fn no_result_depends_on_the_floating_point_mode_of_any_thread() {
    use std::arch::asm;

    use pliant::{Executor, Ray, Transform};

    fn swap_mode(mode: u32) -> u32 {
        let mut old = 0_u32;
        // SAFETY: It reads and writes four bytes each. The test does no arithmetic in another mode.
        unsafe {
            asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &raw mut old, in(reg) &raw const mode)
        };
        old
    }

    struct Threads(u32);
    impl Executor for Threads {
        fn threads(&self) -> usize {
            2
        }

        fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
            let work = || (swap_mode(self.0), worker(), assert_eq!(swap_mode(0x1f80), self.0));
            std::thread::scope(|scope| (0..count).for_each(|_| _ = scope.spawn(work)));
        }
    }

    // So small that products of coordinates are subnormal.
    let bodies =
        Vec::from_iter(small_crowd().into_iter().map(|body| body.map(|p| p.map(|x| x * 1e-80))));
    let bodies =
        Vec::from_iter(bodies.into_iter().map(|body| pliant_oracle::Body {
            thickness: vec![0.0; body.positions.len()],
            ..body
        }));
    let turn =
        Transform::from_rows([[0.8, -0.6, 0.0, 0.0], [0.6, 0.8, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]])
            .unwrap();
    let run = |mode: u32| {
        let (mut scene, mut hits) = (Scene::new(), [None]);
        scene.set_executor(Threads(mode));
        let described = Vec::from_iter(bodies.iter().map(crate::support::bodies::describe));
        let before = swap_mode(mode);
        let ids = Vec::from_iter(described.into_iter().map(|body| scene.add(body).unwrap()));
        scene.set_transform(ids[1], turn).unwrap();
        let found = answers(&mut scene);
        scene
            .picker()
            .unwrap()
            .rays(&[Ray::new([3e-80, 7e-80, -1e-80], [0.1, 0.2, 1.0])], &mut hits)
            .unwrap();
        assert_eq!(swap_mode(before), mode);
        (found, hits[0].unwrap())
    };
    let expected = run(0x1f80);
    // Flushing subnormal numbers, rounding up, rounding toward zero, and traps on all exceptions.
    for mode in [0x9fc0, 0x5f80, 0x7f80, 0] {
        assert!(run(mode) == expected, "{mode:#x}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_forked_child_can_query_with_any_pool() {
    unsafe extern "C" {
        fn fork() -> i32;
        fn waitpid(child: i32, status: *mut i32, options: i32) -> i32;
        fn alarm(seconds: u32) -> u32;
        fn _exit(status: i32) -> !;
    }
    for threads in [0, 3] {
        let mut scene = Mirror::on(&[], small_crowd()).scene;
        scene.set_executor(pliant::Rayon::with_threads(threads).unwrap());
        let (expected, mut status) = (answers(&mut scene), -1);
        // SAFETY: The child only queries, which takes no lock of another test's, and then ends at once.
        unsafe {
            let child = fork();
            if child == 0 {
                alarm(60);
                let same = answers(&mut scene) == expected;
                drop(scene);
                _exit(i32::from(!same));
            }
            assert_eq!((waitpid(child, &mut status, 0), status), (child, 0), "{threads} threads");
        }
    }
}
