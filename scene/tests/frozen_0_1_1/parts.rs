//! The crates that work in lent memory.

use pliant_core::{
    Block, BroadPhase, Elements, Error, Indexed, Positions, Primitives, Serial, Transform,
    with_default_float_mode,
};
use pliant_hash_sorted::Sorted;
use pliant_query::{Job, Pairs, Query, Side};

#[test]
fn a_query_in_buffers_that_are_sized_at_compile_time() -> Result<(), Error> {
    let mut point_index = [Block::ZERO; Sorted::index_capacity(2, 1, 6)];
    let mut tet_index = [Block::ZERO; Sorted::index_capacity(1, 4, 6)];
    let mut scratch = [Block::ZERO; Sorted::scratch_capacity(2, 1)];
    let mut output = [Block::ZERO; Pairs::output_size(8)];

    // A tet, a vertex outside it, and one inside.
    let [x, y, z] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let positions = Positions::new([[0.0; 3], x, y, z, [0.5; 3], [0.25; 3]])?;
    let points = Primitives::new(positions.view(), Elements::from_arrays(&[[4], [5]], 6)?)?;
    let tets = Primitives::new(positions.view(), Elements::from_arrays(&[[0, 1, 2, 3]], 6)?)?;
    let sorted = Sorted::new();
    sorted.update(&points, &mut point_index, &Serial)?;
    sorted.update(&tets, &mut tet_index, &Serial)?;
    let job = Job::within(
        Side::new(Indexed { primitives: points, index: &point_index }),
        Side::new(Indexed { primitives: tets, index: &tet_index }),
    );
    let pairs = Query::new(&sorted, &Serial).contacts(&[job], &mut scratch, &mut output)?;
    assert!(pairs.iter().eq([(5, 0)]));
    Ok(())
}

#[test]
fn a_transform() -> Result<(), Error> {
    // A quarter turn about z, and then a shift.
    let rows = [[0.0, -1.0, 0.0, 10.0], [1.0, 0.0, 0.0, 20.0], [0.0, 0.0, 1.0, 30.0]];
    let turn = Transform::from_rows(rows)?;
    assert!(turn.rows() == rows && turn != Transform::IDENTITY);
    assert_eq!(with_default_float_mode(|| turn.apply([1.0, 2.0, 3.0])), [8.0, 21.0, 33.0]);
    assert_eq!(Transform::IDENTITY.apply([1.0, 2.0, 3.0]), [1.0, 2.0, 3.0]);
    assert_eq!(Transform::from_rows([[f64::NAN; 4]; 3]), Err(Error::BadTransform));
    Ok(())
}
