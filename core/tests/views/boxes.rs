//! The boxes of primitives.

use pliant_core::{Aabb, Elements, Error, Positions, Primitives};

const POINTS: [[f64; 3]; 3] = [[9.0; 3], [0.0, 0.0, 0.0], [1.0, 2.0, -3.0]];

#[test]
fn touching_boxes_overlap_and_the_empty_one_never_does() {
    let unit = Aabb { min: [0.0; 3], max: [1.0; 3] };
    for axis in 0..3 {
        for (x, overlaps) in [(1.0, true), (1_f64.next_up(), false), (0.0, true), (-1e-90, false)] {
            let mut point = [0.5; 3];
            point[axis] = x;
            let point = Aabb::point(point);
            assert_eq!([unit.overlaps(&point), point.overlaps(&unit)], [overlaps; 2]);
        }
    }
    assert!(!Aabb::EMPTY.grown(1e30).overlaps(&unit) && !Aabb::EMPTY.overlaps(&Aabb::EMPTY));
    assert_eq!(Aabb::EMPTY.union(unit), unit);
}

#[test]
fn a_box_covers_the_step_and_the_radius_of_its_thickest_corner() -> Result<(), Error> {
    let start = Positions::new(POINTS)?;
    let end = Positions::new([[9.0; 3], [-4.0, 0.0, 0.0], POINTS[2]])?;
    let still = Primitives::new(start.view(), Elements::from_arrays(&[[1, 2]], 3)?)?;
    assert_eq!(still.bounds(0), Aabb { min: [0.0, 0.0, -3.0], max: [1.0, 2.0, 0.0] });
    assert_eq!([still.bounds(1), still.bounds(u32::MAX)], [Aabb::EMPTY; 2]);

    let swept = still.swept_to(end.view())?;
    let grown = swept.with_vertex_thickness(&[7.0, 1.0, 0.0])?.with_margin(0.5)?;
    assert_eq!(grown.bounds(0), Aabb { min: [-5.5, -1.5, -4.5], max: [2.5, 3.5, 1.5] });
    assert_eq!(still.with_thickness(1.0)?.with_margin(1e-30)?.radius(&[]), 1_f64.next_up());
    assert_eq!(still.with_vertex_thickness(&[0.0, f64::NAN, -1.0])?.bounds(0), still.bounds(0));
    let others = [swept, still.with_margin(1.0)?, still.with_thickness(1.0)?];
    assert!(still.is_plain() && !others.iter().any(Primitives::is_plain));
    Ok(())
}

#[test]
fn a_points_id_is_its_vertex_index() -> Result<(), Error> {
    let positions = Positions::new(POINTS)?;
    let points = Primitives::new(positions.view(), Elements::from_arrays(&[[2]], 3)?)?;
    assert_eq!(points.bounds(2), Aabb::point(POINTS[2]));
    Ok(())
}

#[test]
fn parts_that_do_not_fit_together_are_refused() -> Result<(), Error> {
    let (three, one) = (Positions::new(POINTS)?, Positions::new([[0.0; 3]])?);
    let segment = Elements::from_arrays(&[[1, 2]], 3)?;
    let primitives = Primitives::new(three.view(), segment)?;
    let short = Some(Error::WrongCount { expected: 3, found: 1 });
    assert_eq!(Primitives::new(one.view(), segment).err(), short);
    assert_eq!(primitives.swept_to(one.view()).err(), short);
    assert_eq!(primitives.with_vertex_thickness(&[0.0]).err(), short);
    for bad in [-1e-9, f64::NAN, f64::INFINITY, 2e30] {
        let errors = [primitives.with_margin(bad).err(), primitives.with_thickness(bad).err()];
        assert_eq!(errors, [Some(Error::BadDistance { vertex: None }); 2]);
    }
    Ok(())
}
