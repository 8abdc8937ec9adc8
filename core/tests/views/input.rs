//! What is accepted as coordinates and elements, and how it is read.

use pliant_core::{Aabb, Coordinates, Elements, Error, MAX_PRIMITIVES, Positions};

fn read(coordinates: Coordinates<'_>) -> Result<Vec<[f64; 3]>, Error> {
    let checked = coordinates.check(coordinates.count())?;
    let mut positions = Positions::new(vec![[0.0; 3]; checked.count()])?;
    positions.set(checked)?;
    Ok(positions.view().points().to_vec())
}

#[test]
fn every_layout_reads_the_same_points() {
    let points = [[1.0_f32, 2.0, 3.0], [0.1, -5.0, 6.0]];
    let wide = points.map(|p| p.map(f64::from));
    // What lies between the vertices is never read, and nothing need follow the last.
    let padded = [1.0, 2.0, 3.0, f32::NAN, f32::INFINITY, 0.1, -5.0, 6.0];
    let [x, y, z] = [0, 1, 2].map(|k| wide.map(|p| p[k]));
    let layouts = [
        Coordinates::from(&points),
        Coordinates::from(&wide[..]),
        Coordinates::strided(&padded, 5, 2).unwrap(),
        Coordinates::columns(&x, &y, &z).unwrap(),
    ];
    for layout in layouts {
        assert_eq!(read(layout).unwrap(), wide, "{layout:?}");
    }
    assert!(read(Coordinates::strided::<f32>(&[], 7, 0).unwrap()).unwrap().is_empty());
}

#[test]
fn slices_of_the_wrong_length_are_refused() {
    let wrong = |expected, found| Some(Error::WrongCount { expected, found });
    let values = [0.0; 7];
    assert_eq!(Coordinates::strided(&values, 5, 2).err(), wrong(8, 7));
    assert_eq!(Coordinates::strided(&values, usize::MAX, 3).err(), wrong(usize::MAX, 7));
    assert_eq!(Coordinates::columns(&values, &values, &values[1..]).err(), wrong(7, 6));
    let two = Coordinates::from(&[[1.0; 3]; 2]);
    assert_eq!(two.check(3).err(), wrong(3, 2));

    let mut positions = Positions::new([[5.0; 3]]).unwrap();
    assert_eq!(positions.set(two.check(2).unwrap()).err(), wrong(1, 2));
    assert_eq!(positions.view().points(), [[5.0; 3]]);

    let endless = Coordinates::strided(&values, 0, MAX_PRIMITIVES + 1).unwrap();
    assert_eq!(read(endless), Err(Error::TooManyPrimitives));
}

#[test]
fn the_first_bad_vertex_is_named() {
    for at in 0..3 * 20 {
        let vertex = at / 3;
        let (not_finite, too_far) = (Error::NonFinite { vertex }, Error::TooFar { vertex });
        let faults =
            [(f64::NAN, not_finite), (-f64::INFINITY, not_finite), (1e30_f64.next_up(), too_far)];
        for (bad, error) in faults {
            let mut points = [[1e30, -1e30, 0.0]; 21];
            points[20][0] = f64::NAN;
            points.as_flattened_mut()[at] = bad;
            assert_eq!(read((&points).into()), Err(error));
            assert_eq!(Positions::new(points).err(), Some(error));
        }
    }
}

#[test]
fn tiny_magnitudes_read_as_unsigned_zero() {
    let points = [[-0.0, -5e-324, 1e-90_f64.next_down()], [1e-90, -1e-90, 1.0]];
    let read = read((&points).into()).unwrap();
    assert_eq!((read[0].map(f64::to_bits), read[1]), ([0; 3], points[1]));
}

#[test]
fn positions_know_their_box() {
    let mut rng = fastrand::Rng::with_seed(0);
    for count in 0..40 {
        let points: Vec<_> = (0..count).map(|_| [9.0, 0.0, -9.0].map(|x| x + rng.f64())).collect();
        let expected = points.iter().copied().map(Aabb::point).fold(Aabb::EMPTY, Aabb::union);
        assert_eq!(Positions::new(points).unwrap().bounds(), expected);
    }
}

#[test]
fn elements_must_be_whole_and_in_range() {
    let error = |indices: &[u32], arity| Elements::new(indices, arity, 4).err();
    assert_eq!(error(&[0, 1, 2, 3, 3, 3], 3), None);
    assert_eq!(error(&[], 0), Some(Error::WrongArity { found: 0 }));
    assert_eq!(error(&[], 5), Some(Error::WrongArity { found: 5 }));
    assert_eq!(error(&[0, 1, 2, 3], 3), Some(Error::WrongCount { expected: 6, found: 4 }));
    let beyond = Error::IndexOutOfRange { element: 1, index: 4, vertices: 4 };
    assert_eq!(error(&[0, 1, 2, 4, 9, 0], 2), Some(beyond));
}

#[test]
fn many_vertices_are_copied_whole_and_the_lowest_bad_one_is_named() {
    let mut points = Vec::from_iter((0..20_001).map(|i| [f64::from(i), -f64::from(i), 1e-91]));
    let expected = Vec::from_iter(points.iter().map(|&[x, y, _]| [x, y, 0.0]));
    let strided = Coordinates::strided(points.as_flattened(), 3, points.len()).unwrap();
    let mut positions = Positions::new(vec![[7.0; 3]; points.len()]).unwrap();
    positions.set(strided.check(points.len()).unwrap()).unwrap();
    assert_eq!(positions.view().points(), expected);
    assert_eq!(positions.bounds(), Aabb { min: [0.0, -2e4, 0.0], max: [2e4, 0.0, 0.0] });
    (points[9000][1], points[20_000][0]) = (1e31, f64::NAN);
    assert_eq!(read((&points[..]).into()), Err(Error::TooFar { vertex: 9000 }));
}
