//! Checking the generators against the oracle's rays. A fuzz target does so too.

use pliant_ldi_gpu::{Generator, Gpu, Job, Mesh};

use crate::surfaces::{Case, REGIONS, Surface};

pub const GENERATORS: [Generator; 3] =
    [Generator::Compute, Generator::Ordered, Generator::Unordered];

/// Depths are interpolated in `f32`, between corners up to 1,000 times as far as the view is deep.
const TOLERANCE: f64 = 1e-3;

pub fn upload(gpu: &Gpu, surface: &Surface) -> Mesh {
    gpu.upload(surface.positions().view(), surface.elements()).unwrap()
}

pub fn check_case(gpu: &mut Gpu, case: &Case) {
    let (meshes, truth) = (case.surfaces.each_ref().map(|own| upload(gpu, own)), case.truth());
    let jobs = REGIONS.map(|region| Job::new(case.view, region, &meshes[0], Some(&meshes[1])));
    let mut volumes = [0.0; 5];
    gpu.volumes(jobs, &mut volumes).unwrap();
    volumes
        .into_iter()
        .zip(&truth)
        .for_each(|(volume, truth)| case.check_volume(volume, truth, TOLERANCE));
    for generator in GENERATORS {
        case.check(&gpu.render(generator, jobs[0]).unwrap(), &truth, TOLERANCE);
    }
}
