//! Images rendered in software.

mod surfaces;

use fastrand::Rng;
use pliant_core::{Aabb, Block, Error};
use pliant_ldi::{Region, View, check_closed};
use surfaces::{Case, Surface, check_watertight, render};

fn unit_view(resolution: u32) -> View {
    View::new(Aabb { min: [0.0; 3], max: [1.0; 3] }, resolution).unwrap()
}

#[test]
fn every_ray_has_the_oracles_spans() {
    let mut overlapping = 0;
    for seed in 0..150 {
        let (case, mut memory) = (Case::new(&mut Rng::with_seed(seed)), Vec::new());
        let image = render(case.view, &case.surfaces, &mut memory);
        case.check(&image, &case.truth(), 1e-7);
        overlapping += usize::from(image.volume(Region::Intersection) > 0.0);
    }
    assert!(overlapping > 30);
}

#[test]
fn no_ray_slips_between_triangles() {
    (0..5000).for_each(|seed| check_watertight(&mut Rng::with_seed(seed)));
}

#[test]
fn a_surface_far_larger_than_the_view_counts_from_before_it() {
    let surfaces = [Surface::cuboid([-1e25, -3e24, -1e20], [7e24, 1e25, 0.25])];
    for view in unit_view(16).cube() {
        assert_eq!(render(view, &surfaces, &mut Vec::new()).volume(Region::Inside), 0.25);
    }
}

#[test]
fn coincident_faces_enclose_nothing_even_if_tilted() {
    let tilt = |[x, y, z]: [f64; 3]| [x, y, z + 0.137 * x - 0.291 * y];
    let halves =
        [Surface::cuboid([-1.0; 3], [2.0, 2.1, 0.5]), Surface::cuboid([-1.3, -1.0, 0.5], [2.0; 3])];
    let (halves, mut memory) = (halves.map(|half| half.map(tilt)), Vec::new());
    let image = render(unit_view(200), &halves, &mut memory);
    assert_eq!(image.volume(Region::Intersection), 0.0);
    assert_eq!(image.spans(Region::Union).count(), 200 * 200);
}

#[test]
fn a_hollow_is_outside_and_either_winding_works() {
    let hollow =
        Surface::cuboid([0.0; 3], [1.0; 3]).with_cuboid([0.75, 0.25, 0.25], [0.25, 0.75, 0.75]);
    for surface in [hollow.map(|[x, y, z]| [1.0 - x, y, z]), hollow] {
        let mut memory = Vec::new();
        let image = render(unit_view(8), &[surface], &mut memory);
        assert_eq!(
            [Region::Inside, Region::SelfOverlap].map(|region| image.volume(region)),
            [0.875, 0.0]
        );
        let points = [[0.1; 3], [0.5; 3], [0.5, 0.5, 0.9], [0.5, 0.5, 1.1], [f64::NAN; 3]];
        assert_eq!(points.map(|point| image.inside(point)), [true, false, true, false, false]);
    }
}

#[test]
fn a_stack_of_hundreds_of_layers_is_whole() {
    let mut memory = Vec::new();
    let image = render(unit_view(8), &[Surface::stack(300)], &mut memory);
    assert_eq!(image.layers(), 600);
    assert!((image.volume(Region::Inside) - 0.5).abs() < 1e-6);
}

#[test]
fn an_open_or_inconsistent_surface_is_an_error_that_names_an_edge() {
    let check = |surface: &Surface| check_closed(surface.elements(), &mut [Block::ZERO; 8]);
    let mut surface = Surface::cuboid([0.0; 3], [1.0; 3]);
    surface.triangles.push([5, 5, 2]);
    assert_eq!(check(&surface), Ok(()));
    surface.triangles[2].reverse();
    assert_eq!(check(&surface), Err(Error::InconsistentWinding { edge: [4, 5] }));
    surface.triangles.swap_remove(3);
    assert_eq!(check(&surface), Err(Error::OpenSurface { edge: [4, 6] }));
    assert_eq!(check_closed(surface.elements(), &mut []), Err(Error::ScratchFull { needed: 5 }));
}

#[test]
fn a_view_looks_along_its_shortest_side_and_may_be_empty() {
    let view = |max| View::new(Aabb { min: [0.0; 3], max }, 4);
    assert_eq!(view([3.0, 1.0, 2.0]).unwrap().axes(), [2, 0, 1]);
    assert_eq!(view([1.0, f64::NAN, 1.0]), Err(Error::BadBounds));
    assert_eq!(View::new(Aabb::EMPTY, 0), Err(Error::BadResolution { max: 4096 }));
    let (cube, mut memory) = ([Surface::cuboid([-1.0; 3], [1.0; 3])], Vec::new());
    for view in [view([1.0, 0.0, 1.0]), View::new(Aabb::EMPTY, 4)] {
        let image = render(view.unwrap(), &cube, &mut memory);
        assert_eq!((image.volume(Region::Inside), image.inside([0.0; 3])), (0.0, false));
    }
}
