//! Depths in memory that the caller lends.

use pliant_core::{Block, Elements, Error, Exhaustive, Indexed, Positions, Primitives, Serial};
use pliant_depth::{Adjacency, Body, Contact, DepthMethod, Depths, Target};

#[test]
fn lists_ascend_without_repeats() -> Result<(), Error> {
    let faces = Elements::from_arrays(&[[3, 1, 0], [1, 3, 4], [4, 4, 1]], 6)?;
    let Err(Error::OutputFull { needed }) = Adjacency::neighbours(faces, &mut []) else {
        panic!("no memory is not enough");
    };
    let mut memory = vec![u32::MAX; needed];
    let lists =
        |adjacency: Adjacency<'_>| [0, 1, 2, 3, 4, 5, 6, 7].map(|v| adjacency.of(v).to_vec());
    let neighbours: [&[u32]; 8] = [&[1, 3], &[0, 3, 4], &[], &[0, 1, 4], &[1, 3], &[], &[], &[]];
    assert_eq!(lists(Adjacency::neighbours(faces, &mut memory)?), neighbours);
    let incidence: [&[u32]; 8] = [&[0], &[0, 1, 2], &[], &[0, 1], &[1, 2], &[], &[], &[]];
    assert_eq!(lists(Adjacency::incidence(faces, &mut memory)?), incidence);
    Ok(())
}

#[test]
fn errors_tell_what_to_lend_and_which_contact_is_bad() -> Result<(), Error> {
    let corners = Positions::new([[0.0; 3], [9.0, 0.0, 0.0], [0.0, 9.0, 0.0], [0.0, 0.0, 9.0]])?;
    let faces = Elements::from_arrays(&[[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]], 4)?;
    let primitives = Primitives::new(corners.view(), faces)?;
    let surface = Target::new(&Exhaustive, Indexed { primitives, index: &[] });
    let points = Positions::new([[2.0, 2.0, -1.0], [2.0, 2.0, 1.0], [2.0, 2.0, 3.0]])?;
    let mut memory = [0; 8];
    let neighbours =
        Adjacency::neighbours(Elements::from_arrays(&[[0, 1], [1, 2]], 3)?, &mut memory)?;
    let bodies = [
        Body::new(points.view()).with_neighbours(neighbours),
        Body::new(corners.view()).with_surface(surface, Adjacency::default()),
    ];
    let inside = |vertex, solid| Contact::new(0, vertex, solid, 0);
    let (depths, contacts) =
        (Depths::new(DepthMethod::Consistent, &Serial), [inside(1, 1), inside(2, 1)]);

    let (needed, mut out) = (depths.scratch_size(&contacts), [None; 2]);
    let mut scratch = vec![bytemuck::cast::<_, Block>([u32::MAX; 16]); needed];
    let short = depths.find(&bodies, &contacts, &mut scratch[1..], &mut out);
    assert_eq!(short, Err(Error::ScratchFull { needed }));
    let short = depths.find(&bodies, &contacts, &mut scratch, &mut out[1..]);
    assert_eq!(short, Err(Error::OutputFull { needed: 2 }));
    for (second, error) in [
        (inside(1, 1), Error::BadContact { contact: 1 }),
        (inside(0, 1), Error::BadContact { contact: 1 }),
        (inside(3, 1), Error::BadContact { contact: 1 }),
        (inside(2, 2), Error::StaleBody),
    ] {
        assert_eq!(
            depths.find(&bodies, &[inside(1, 1), second], &mut scratch, &mut out),
            Err(error)
        );
    }
    depths.find(&bodies, &contacts, &mut scratch, &mut out)?;
    assert_eq!(out.map(|way| way.map(|way| way.depth)), [Some(1.0), Some(3.0)]);
    Ok(())
}
