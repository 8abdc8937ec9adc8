//! The three generators, on whichever adapter there is.
#![allow(dead_code, reason = "the software's tests use the rest of `surfaces`")]

mod adapter;
#[path = "../../examples/check.rs"]
mod check;
mod driver;
mod faults;
mod oracle;
mod shaders;
#[path = "../../../ldi/tests/images/surfaces.rs"]
mod surfaces;

use std::time::Duration;

use adapter::open;
use fastrand::Rng;
use oracle::{GENERATORS, check_case, upload};
use pliant_core::{Aabb, Error};
use pliant_ldi::{Region, View};
use pliant_ldi_gpu::{Generator, Gpu, Job, wgpu};
use surfaces::{Case, REGIONS, Surface, render};

fn unit_view(resolution: u32) -> View {
    View::new(Aabb { min: [0.0; 3], max: [1.0; 3] }, resolution).unwrap()
}

#[test]
fn every_ray_has_the_oracles_spans() {
    let Some(mut gpu) = open() else { return };
    (0..40).for_each(|seed| check_case(&mut gpu, &Case::new(&mut Rng::with_seed(seed))));
}

#[test]
fn the_example_accepts_small_differences_and_no_others() {
    let Some(mut gpu) = open() else { return };
    let queries = check::queries(4);
    assert_eq!(check::check(&mut gpu, &queries, check::TOLERANCE, Duration::ZERO), Ok(true));
    assert_eq!(check::check(&mut gpu, &queries[..1], 1e-12, Duration::ZERO), Ok(false));
}

#[test]
fn an_edge_that_leaves_the_view_stays_on_the_ray_that_it_passes_through() {
    let Some(mut gpu) = open() else { return };
    // The face of the corners 0, 4 and 5 is seen edge on, and holds the ray at y = z = 8.5.
    let points =
        [[8, 10, 9], [9, 7, 1], [2, 10, 2], [-2, 8, 2], [-2, 10, 9], [-2, 1, 6], [10, -1, 6]];
    let fans = (0..5).flat_map(|i| [[0, 2 + i, 2 + (i + 1) % 5], [1, 2 + (i + 1) % 5, 2 + i]]);
    let own = Surface::default().with(&points.map(|p| p.map(f64::from)), &Vec::from_iter(fans));
    let view = View::new(Aabb { min: [1.0, 1.5, 1.5], max: [11.0, 11.5, 11.5] }, 5).unwrap();
    for view in view.cube() {
        check_case(&mut gpu, &Case { surfaces: [own.clone(), own.clone()], view });
    }
}

#[test]
fn boxes_on_the_rays_and_coincident_faces_agree_with_software() {
    let Some(mut gpu) = open() else { return };
    let on_a_ray = |pixel: f64| (pixel + 0.5) / 256.0;
    let lattice =
        Surface::cuboid([10.0, 20.0, 30.0].map(on_a_ray), [200.0, 210.0, 128.0].map(on_a_ray));
    let twice = lattice.clone().with(&lattice.points, &lattice.triangles);
    let stacked = Surface::cuboid([0.0, 0.0, on_a_ray(128.0)], [1.0; 3]);
    let around = Surface::cuboid([-9.0; 3], [9.0; 3]).with_cuboid([-7.0; 3], [8.0; 3]);
    for surfaces in [[lattice.clone(), stacked], [twice, lattice.clone()], [around, lattice]] {
        let (meshes, mut memory) = (surfaces.each_ref().map(|own| upload(&gpu, own)), Vec::new());
        let software = render(unit_view(256), &surfaces, &mut memory);
        let jobs =
            REGIONS.map(|region| Job::new(unit_view(256), region, &meshes[0], Some(&meshes[1])));
        let mut all = vec![[0.0; 5]];
        gpu.volumes(jobs, &mut all[0]).unwrap();
        for generator in GENERATORS {
            let image = gpu.render(generator, jobs[0]).unwrap();
            all.push(REGIONS.map(|region| image.volume(region)));
        }
        let wanted = REGIONS.map(|region| software.volume(region));
        let close = |found: &[f64; 5]| found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 0.005);
        assert!(all.iter().all(close), "{all:?} against {wanted:?}");
    }
}

#[test]
fn a_stack_of_300_layers_is_whole_or_refused() {
    let Some(mut gpu) = open() else { return };
    // It covers a 16th of the view, which keeps a device without hardware quick.
    let stack = upload(&gpu, &Surface::stack(150).map(|[x, y, z]| [x / 8.0, y / 8.0, z]));
    let (job, mut volume) = (Job::new(unit_view(256), Region::Inside, &stack, None), [0.0]);
    gpu.volumes([job], &mut volume).unwrap();
    let peeled = gpu.render(Generator::Ordered, job).unwrap();
    assert_eq!(peeled.layers(), 300);
    for volume in [volume[0], peeled.volume(Region::Inside)] {
        assert!((16.0 * volume - 0.5).abs() < 1e-3, "{volume}");
    }
    assert_eq!(
        gpu.render(Generator::Unordered, job).err(),
        Some(Error::TooManyLayers { max: 254 })
    );
}

#[test]
fn each_generator_is_right_at_its_limit_and_refuses_more() {
    let Some(mut gpu) = open() else { return };
    for (slabs, outcome) in [(512, Ok(())), (513, Err(Error::TooManyLayers { max: 1024 }))] {
        let (stack, mut volume) = (upload(&gpu, &Surface::stack(slabs)), [0.5]);
        assert_eq!(
            gpu.volumes([Job::new(unit_view(9), Region::Inside, &stack, None)], &mut volume),
            outcome
        );
        assert!((volume[0] - 0.5).abs() < 1e-3, "{volume:?}");
    }
    let stack = upload(&gpu, &Surface::stack(127));
    let image =
        gpu.render(Generator::Unordered, Job::new(unit_view(4), Region::Inside, &stack, None));
    assert!((image.unwrap().volume(Region::Inside) - 0.5).abs() < 1e-3);
    let copies = (0..255).fold(Surface::default(), |all, _| all.with_cuboid([0.0; 3], [1.0; 3]));
    let copies = upload(&gpu, &copies);
    let image =
        gpu.render(Generator::Ordered, Job::new(unit_view(4), Region::Inside, &copies, None));
    assert_eq!(image.err(), Some(Error::TooManyLayers { max: 254 }));
}

#[test]
fn what_a_device_cannot_do_is_an_error() {
    let Some(mut gpu) = open() else { return };
    let [cube, ground] =
        [1.0, 1e9].map(|size| upload(&gpu, &Surface::cuboid([-size; 3], [size; 3])));
    let volume = |gpu: &mut Gpu, resolution, mesh| {
        let mut volume = [0.0];
        gpu.volumes([Job::new(unit_view(resolution), Region::Inside, mesh, None)], &mut volume)
            .map(|()| volume[0])
    };
    assert_eq!(volume(&mut gpu, 4096, &cube), Err(Error::BadResolution { max: 2048 }));
    assert_eq!(volume(&mut gpu, 64, &ground), Err(Error::BeyondDevicePrecision));
    assert_eq!(volume(&mut gpu, 64, &cube), Ok(1.0));
    gpu.device().0.destroy();
    assert_eq!(volume(&mut gpu, 64, &cube), Err(Error::DeviceLost));
    for generator in GENERATORS {
        let job = Job::new(unit_view(8), Region::Inside, &cube, None);
        assert_eq!(gpu.render(generator, job).err(), Some(Error::DeviceLost));
    }
}

#[test]
fn the_callers_device_and_buffers_work_within_their_limits() {
    if open().is_none() {
        return;
    }
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let required_limits =
        wgpu::Limits { max_storage_buffer_binding_size: 1 << 20, ..Default::default() };
    let wanted = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).unwrap();
    let mut gpu = Gpu::with_device(device.clone(), queue.clone()).unwrap();

    let stack = Surface::stack(4);
    let vertices =
        stack.points.iter().map(|&[x, y, z]| [x as f32, y as f32, z as f32, f32::NAN, 9.0]);
    let vertices = Vec::from_iter(vertices);
    let [positions, indices] =
        [bytemuck::cast_slice(&vertices), bytemuck::cast_slice(&stack.triangles)].map(
            |bytes: &[u8]| {
                let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST;
                let buffer = wgpu::BufferDescriptor {
                    label: None,
                    size: bytes.len() as u64,
                    usage,
                    mapped_at_creation: false,
                };
                let buffer = device.create_buffer(&buffer);
                queue.write_buffer(&buffer, 0, bytes);
                buffer
            },
        );
    let (counts, bounds) = ([vertices.len(), stack.triangles.len()], stack.positions().bounds());
    assert_eq!(
        gpu.mesh_from_buffers(&positions, 24, counts[0], &indices, counts[1], bounds).err(),
        Some(Error::DeviceRefused)
    );
    let mesh =
        gpu.mesh_from_buffers(&positions, 20, counts[0], &indices, counts[1], bounds).unwrap();
    let (job, mut volume) =
        (|resolution| Job::new(unit_view(resolution), Region::Inside, &mesh, None), [0.0]);
    assert_eq!((gpu.volumes([job(32)], &mut volume), volume), (Ok(()), [0.5]));
    assert_eq!(
        gpu.volumes([job(256)], &mut volume),
        Err(Error::DeviceMemory { max: Some(1 << 20) })
    );
    assert_eq!(gpu.render(Generator::Unordered, job(256)).unwrap().volume(Region::Inside), 0.5);

    let (points, mut inside) = ([[0.5, 0.5, 0.1], [0.5, 0.5, 0.2], [0.5, 3.0, 0.1]], [false; 3]);
    gpu.inside(unit_view(8), &mesh, &points, &mut inside).unwrap();
    assert_eq!(inside, [true, false, false]);

    for (buffer, bad, good) in [(&positions, f32::NAN.to_bits(), 0), (&indices, 32, 0)] {
        queue.write_buffer(buffer, 0, &bad.to_le_bytes());
        assert_eq!(gpu.volumes([job(8)], &mut volume), Err(Error::DeviceRefused));
        assert_eq!(gpu.render(Generator::Ordered, job(8)).err(), Some(Error::DeviceRefused));
        queue.write_buffer(buffer, 0, &u32::to_le_bytes(good));
    }
    assert_eq!((gpu.volumes([job(8)], &mut volume), volume), (Ok(()), [0.5]));

    let (mut mesh, wider) = (mesh, bounds.grown(1.0));
    mesh.set_bounds(wider);
    let job = Job::new(unit_view(8), Region::Inside, &mesh, None);
    assert_eq!((gpu.volumes([job], &mut volume), volume, mesh.bounds()), (Ok(()), [0.5], wider));
}
