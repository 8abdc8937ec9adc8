//! How the strategies choose cells and fill buckets.

use std::array::from_fn;

use fastrand::Rng;
use pliant_core::{BroadPhase, Error};
use pliant_hash_group::Group;
use pliant_hash_hierarchical::Hierarchical;
use pliant_hash_uniform::Uniform;

use crate::sets::{Point, Set};

/// Segments of length 5, with sides of 3, 4 and 0, scattered thinly.
fn sticks(count: usize) -> impl Iterator<Item = [Point; 2]> {
    let mut rng = Rng::with_seed(0);
    (0..count).map(move |_| {
        let [x, y, z] = from_fn(|_| f64::from(rng.i16(-100..100)));
        [[x, y, z], [x + 3.0, y + 4.0, z]]
    })
}

#[test]
fn huge_primitives_overflow_and_leave_the_cell_size_alone() {
    let huge = [1e6, 1e30].map(|far| [[-far, -far, 0.0], [far, far, 0.0]]);
    let set = Set::boxes(sticks(3000).chain(huge));
    let (uniform, group) = (set.clone().indexed_by(Uniform::new()), set.indexed_by(Group::new()));
    let uniform = Uniform::new().occupancy(&uniform.indexed()).unwrap();
    let group = Group::new().occupancy(&group.indexed()).unwrap();
    assert_eq!((uniform.cell_size(), uniform.overflowed(), uniform.loads().len()), (5.0, 2, 6007));
    assert_eq!((group.cell_size(), group.overflowed(), group.loads().len()), (4.0, 2, 601));
}

#[test]
fn one_flung_point_does_not_put_the_others_in_one_cell() {
    let points = sticks(3000).map(|[start, _]| [start; 2]);
    let set = Set::boxes(points.chain([[[0.0; 3], [1e20; 3]]]));
    let [uniform, hierarchical] =
        [set.clone().indexed_by(Uniform::new()), set.indexed_by(Hierarchical::new())];
    assert!(Uniform::new().occupancy(&uniform.indexed()).unwrap().greatest_load() < 12);
    assert!(Hierarchical::new().occupancy(&hierarchical.indexed()).unwrap().greatest_load() < 12);
}

#[test]
fn a_hierarchy_takes_at_most_eight_cells_a_primitive() {
    let (rng, hierarchical) = (&mut Rng::with_seed(1), Hierarchical::new());
    let boxes = (-280..99).map(|power| 2_f64.powi(power)).flat_map(|size| {
        [[[-size / 3.0; 3], [size * rng.f64(); 3]], [[-size * 1e-20; 3], [size; 3]]]
    });
    let set = Set::boxes(boxes).indexed_by(hierarchical);
    let occupancy = hierarchical.occupancy(&set.indexed()).unwrap();
    assert!(occupancy.loads().sum::<usize>() <= 8 * set.elements.count());
    assert_eq!(occupancy.overflowed(), 0);
    assert_eq!(set.index.len(), hierarchical.index_size(&set.primitives()));
}

#[test]
fn a_cell_goes_to_the_least_loaded_bucket_and_stays() {
    let group = Group::new().with_cell_size(1.0).unwrap().with_table_size(3);
    let cells = [0, 0, 0, 1, 1, 2, 3, 0, 0].map(|x| [[f64::from(x), 0.0, 0.0]; 2]);
    let set = Set::boxes(cells).indexed_by(group);
    let occupancy = group.occupancy(&set.indexed()).unwrap();
    assert_eq!(occupancy.loads().collect::<Vec<_>>(), [5, 2, 2]);
    assert_eq!((occupancy.mean_load(), occupancy.load_variance()), (3.0, 2.0));
}

#[test]
fn larger_groups_even_the_loads_out() {
    let variances = [1, 3, 8].map(|size| {
        let group = Group::new().with_group_size(size);
        let set = Set::boxes(sticks(3000)).indexed_by(group);
        group.occupancy(&set.indexed()).unwrap().load_variance()
    });
    assert!(variances.is_sorted_by(|a, b| *a > 2.0 * b), "{variances:?}");
}

#[test]
fn a_cell_size_must_be_in_range() {
    for size in [0.0, -1.0, 1e-91, 2e30, f64::NAN, f64::INFINITY] {
        assert_eq!(Uniform::new().with_cell_size(size), Err(Error::BadCellSize));
        assert_eq!(Group::new().with_cell_size(size), Err(Error::BadCellSize));
    }
}
