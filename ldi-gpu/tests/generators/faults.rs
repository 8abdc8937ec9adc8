//! What real drivers do and lavapipe does not: lose the device, run out of memory, and have low limits.

use fastrand::Rng;
use pliant_core::Error;
use pliant_ldi::Region;
use pliant_ldi_gpu::{Generator, Gpu, Job, Mesh};

use crate::oracle::{GENERATORS, check_case, upload};
use crate::surfaces::{Case, Surface};
use crate::{driver, unit_view};

/// Each way to a volume: on the device, or from a generator's image.
const QUERIES: [Option<Generator>; 4] =
    [None, Some(GENERATORS[0]), Some(GENERATORS[1]), Some(GENERATORS[2])];

/// A device, and on it slabs that fill half of the unit view.
fn open_with_stack(slabs: u32) -> (Gpu, Mesh) {
    let gpu = Gpu::new().unwrap();
    let stack = upload(&gpu, &Surface::stack(slabs));
    (gpu, stack)
}

fn volume(
    gpu: &mut Gpu,
    query: Option<Generator>,
    mesh: &Mesh,
    resolution: u32,
) -> Result<f64, Error> {
    let (job, mut volume) = (Job::new(unit_view(resolution), Region::Inside, mesh, None), [0.0]);
    match query {
        None => gpu.volumes([job], &mut volume).map(|()| volume[0]),
        Some(generator) => Ok(gpu.render(generator, job)?.volume(Region::Inside)),
    }
}

#[test]
fn a_lost_device_is_an_error_and_another_can_be_opened() {
    let Some(driver) = driver::enter("faults::a_lost_device_is_an_error_and_another_can_be_opened")
    else {
        return;
    };
    // In the submission, just after it, while it is waited for, and in a later one.
    for (call, query) in [1, 2, 3, 4, 7, 12].into_iter().zip(QUERIES.into_iter().cycle()) {
        let (mut gpu, mut stack) = open_with_stack(2);
        let failure = driver.with("lost_at_call", call, || {
            (0..call).map(|_| volume(&mut gpu, query, &stack, 8)).find(|found| *found != Ok(0.5))
        });
        assert_eq!(failure, Some(Err(Error::DeviceLost)), "call {call}");
        for query in QUERIES {
            assert_eq!(volume(&mut gpu, query, &stack, 8), Err(Error::DeviceLost));
        }
        let (surface, lost) = (Surface::stack(2), Some(Error::DeviceLost));
        assert_eq!(gpu.inside(unit_view(8), &stack, &[[0.5; 3]], &mut [false]).err(), lost);
        assert_eq!(gpu.upload(surface.positions().view(), surface.elements()).err(), lost);
        assert_eq!(gpu.set_positions(&mut stack, surface.positions().view()).err(), lost);
    }
    let (mut gpu, stack) = open_with_stack(2);
    assert_eq!(volume(&mut gpu, None, &stack, 8), Ok(0.5));
}

#[test]
fn many_jobs_stay_within_metals_command_buffers() {
    let Some(driver) = driver::enter("faults::many_jobs_stay_within_metals_command_buffers") else {
        return;
    };
    let mut gpu = Gpu::new().unwrap();
    // The last has more layers than are guessed, so that all batches run twice.
    let surfaces = [0.25, 0.75].map(|top| Surface::cuboid([0.0; 3], [1.0, 1.0, top]));
    let meshes = [&surfaces[0], &surfaces[1], &Surface::stack(8)].map(|own| upload(&gpu, own));
    let kinds = (0..1400).map(|number| if number < 1399 { number % 3 % 2 } else { 2 });
    let jobs =
        kinds.clone().map(|kind| Job::new(unit_view(2), Region::Inside, &meshes[kind], None));
    let mut volumes = [0.0; 1400];
    assert_eq!(
        driver.with("max_command_buffers", 4096, || gpu.volumes(jobs, &mut volumes)),
        Ok(())
    );
    assert_eq!(volumes[..], Vec::from_iter(kinds.map(|kind| [0.25, 0.75, 0.5][kind])));
}

/// Windows resets a device whose submission takes two seconds. Here, a few large passes are too long.
#[test]
fn large_passes_do_not_share_a_submission() {
    let Some(driver) = driver::enter("faults::large_passes_do_not_share_a_submission") else {
        return;
    };
    let mut gpu = Gpu::new().unwrap();
    let stack = upload(&gpu, &Surface::stack(4).map(|[x, y, z]| [x / 16.0, y / 16.0, z]));
    driver.with("max_command_buffers", 12, || {
        let (job, mut volumes) =
            (Job::new(unit_view(1024), Region::Inside, &stack, None), [0.0; 6]);
        assert_eq!((gpu.volumes([job; 6], &mut volumes), volumes), (Ok(()), [0.5 / 64.0; 6]));
    });
    driver.with("max_command_buffers", 12, || {
        assert_eq!(volume(&mut gpu, Some(Generator::Unordered), &stack, 1024), Ok(0.5 / 64.0));
    });
}

#[test]
fn queries_work_again_after_an_allocation_has_failed() {
    let Some(driver) = driver::enter("faults::queries_work_again_after_an_allocation_has_failed")
    else {
        return;
    };
    let ((mut gpu, stack), full) = (open_with_stack(2), Err(Error::DeviceMemory { max: None }));
    for query in QUERIES {
        driver.with("max_buffer_bytes", 1 << 16, || {
            assert_eq!(volume(&mut gpu, query, &stack, 256), full, "{query:?}");
            assert_eq!(volume(&mut gpu, query, &stack, 8), Ok(0.5), "{query:?}");
        });
    }
    for query in [Generator::Ordered, Generator::Unordered].map(Some) {
        driver.with("max_texels", 100, || {
            assert_eq!(volume(&mut gpu, query, &stack, 8), Ok(0.5), "{query:?}");
            assert_eq!(volume(&mut gpu, query, &stack, 16), full, "{query:?}");
        });
        assert_eq!(volume(&mut gpu, query, &stack, 16), Ok(0.5), "{query:?}");
    }
    for query in QUERIES {
        assert_eq!(volume(&mut gpu, query, &stack, 256), Ok(0.5), "{query:?}");
    }
}

#[test]
fn only_the_limits_that_are_used_are_required() {
    let Some(driver) = driver::enter("faults::only_the_limits_that_are_used_are_required") else {
        return;
    };
    // WebGPU's defaults are 2,048, 8,192 and 8. Vulkan promises 256 and 4,096 of the first two.
    for (limit, value) in
        [("max_3d_width", 256), ("max_2d_width", 4096), ("max_storage_buffers", 7)]
    {
        let mut gpu = driver.with(limit, value, Gpu::new).expect(limit);
        (0..4).for_each(|seed| check_case(&mut gpu, &Case::new(&mut Rng::with_seed(seed))));
    }
    assert_eq!(driver.with("max_storage_buffers", 6, Gpu::new).err(), Some(Error::DeviceRefused));
}
