//! The crates that work in lent memory.

#[test]
fn a_query() -> Result<(), pliant_core::Error> {
    use pliant_core::{Block, BroadPhase, Elements, Indexed, Positions, Primitives, Serial};
    use pliant_hash_sorted::Sorted;
    use pliant_query::{Job, Query, Side};

    // One body: a tet, and a fifth vertex inside it.
    let positions = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.25; 3]];
    let positions = Positions::new(positions)?;
    let points = Primitives::new(positions.view(), Elements::new(&[0, 1, 2, 3, 4][..], 1, 5)?)?;
    let tets = Primitives::new(positions.view(), Elements::from_arrays(&[[0, 1, 2, 3]], 5)?)?;

    let sorted = Sorted::default();
    let (mut point_index, mut tet_index) = ([Block::ZERO; 32], [Block::ZERO; 32]);
    sorted.build(&points, &mut point_index, &Serial)?;
    sorted.build(&tets, &mut tet_index, &Serial)?;
    let job = Job::within(
        Side::new(Indexed { primitives: points, index: &point_index }),
        Side::new(Indexed { primitives: tets, index: &tet_index }),
    );

    let (mut scratch, mut output) = ([Block::ZERO; 512], [Block::ZERO; 8]);
    let query = Query::new(&sorted, &Serial);
    let pairs = query.contacts(&[job], &mut scratch, &mut output)?;
    assert!(pairs.iter().eq([(4, 0)]));
    Ok(())
}

#[test]
fn a_broad_phase() -> Result<(), pliant_core::Error> {
    use core::ops::ControlFlow;
    use pliant_core::{
        Block, BroadPhase, Elements, Indexed, Pairing, Positions, Primitives, Search, Serial,
    };
    use pliant_hash_uniform::Uniform;

    let positions = Positions::new([[0.0; 3], [2.0; 3], [1.0; 3], [3.0; 3], [4.0; 3]])?;
    let segments = Elements::from_arrays(&[[0, 1], [2, 3], [4, 4]], 5)?;
    let primitives = Primitives::new(positions.view(), segments)?;

    let uniform = Uniform::new().with_cell_size(2.0)?.with_table_size(31);
    let (mut index, mut scratch) = ([Block::ZERO; 32], [Block::ZERO; 4]);
    uniform.update(&primitives, &mut index, &Serial)?; // Every frame.
    let set = Indexed { primitives, index: &index };
    let search = Search::new(set, set, Pairing::WithinAscending);
    let mut pairs = Vec::new();
    for part in 0..uniform.parts(3, 3) {
        uniform.search(&search, part, &mut scratch, &mut |batch| {
            pairs.extend(batch.firsts.iter().zip(&*batch.seconds).map(|(&a, &b)| (a, b)));
            ControlFlow::Continue(())
        })?;
    }
    assert_eq!(pairs, [(0, 1)]);
    Ok(())
}

#[test]
fn depths() -> Result<(), pliant_core::Error> {
    use pliant_core::{Block, Elements, Exhaustive, Indexed, Positions, Primitives, Serial};
    use pliant_depth::{Adjacency, Body, Contact, DepthMethod, Depths, Target};

    // A flat pyramid, and a needle that enters its base and almost comes out of its side.
    let corners = Positions::new([[0.0; 3], [9.0, 0.0, 0.0], [0.0, 9.0, 0.0], [3.0, 3.0, 1.0]])?;
    let faces = Elements::from_arrays(&[[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]], 4)?;
    let points = Positions::new([[3.0, 3.0, -1.0], [3.0, 3.0, 0.25], [3.0, 3.0, 0.75]])?;
    let segments = Elements::from_arrays(&[[0, 1], [1, 2]], 3)?;

    // Four faces need no index. For more, use `pliant_hash_sorted::Sorted` and its index.
    let primitives = Primitives::new(corners.view(), faces)?;
    let surface = Target::new(&Exhaustive, Indexed { primitives, index: &[] });
    let mut memory = [0; 8];
    let bodies = [
        Body::new(points.view()).with_neighbours(Adjacency::neighbours(segments, &mut memory)?),
        // Without an incidence, normals are not smoothed.
        Body::new(corners.view()).with_surface(surface, Adjacency::default()),
    ];

    let contacts = [1, 2].map(|vertex| Contact::new(0, vertex, 1, 0));
    let (mut scratch, mut out) = ([Block::ZERO; 4], [None; 2]);
    Depths::new(DepthMethod::Consistent, &Serial).find(
        &bodies,
        &contacts,
        &mut scratch,
        &mut out,
    )?;
    let tip = out[1].unwrap();
    assert_eq!((tip.depth, tip.normal, tip.face), (0.75, [0.0, 0.0, -1.0], 0));

    Depths::new(DepthMethod::Nearest, &Serial).find(&bodies, &contacts, &mut [], &mut out)?;
    assert!(out[1].unwrap().normal[2] > 0.9);
    Ok(())
}

#[test]
fn an_image() -> Result<(), pliant_core::Error> {
    use pliant_core::{Block, Elements, Positions, Primitives, Serial};
    use pliant_ldi::{Image, Region, View, check_closed};

    let corners = Positions::new([[0.0; 3], [6.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]])?;
    let faces = Elements::from_arrays(&[[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]], 4)?;
    let mut memory = [Block::ZERO; 512];
    check_closed(faces, &mut memory)?;

    let view = View::new(corners.bounds(), 32)?;
    let image =
        Image::render(view, &[Primitives::new(corners.view(), faces)?], &mut memory, &Serial)?;
    assert!((image.volume(Region::Inside) - 1.0).abs() < 0.01);
    assert_eq!(image.volume(Region::SelfOverlap), 0.0);
    assert!(image.inside([1.0, 0.2, 0.2]));
    Ok(())
}

#[test]
fn single_pairs() -> Result<(), pliant_core::Error> {
    use pliant_narrow::{
        ImpactStatus, PairKind, Separation, closest, closest_at, impact, point_in_tet,
    };

    let [o, x, y, z] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    assert_eq!(point_in_tet([0.25; 3], [o, x, y, z]), Some([0.25; 4]));
    assert!(pliant_narrow::triangles_meet([o, x, y], [o, x, z]));
    assert!(!pliant_narrow::neighbours_intersect([o, x, y], [o, x, z]));
    let (kind, start, end) =
        (PairKind::VertexFace, [[0.25; 3], o, x, y], [[0.25, 0.25, -0.25], o, x, y]);
    assert_eq!(closest(kind, start)?.distance, 0.25);
    let found = impact(kind, start, end, Separation::new(0.125)?.cap(0.75)?)?.unwrap();
    assert!(found.status == ImpactStatus::Hit && (0.24..=0.25).contains(&found.time));
    assert_eq!(closest_at(kind, start, end, found)?.normal, z);
    Ok(())
}
