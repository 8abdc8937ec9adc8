//! Two soft blocks that press into each other, and their contacts, found with no allocator.
#![no_std]

pub mod block;
pub mod board;

use block::{POINTS, TETS, VERTICES};
use cortex_m_semihosting::hprintln;
use pliant_core::{Block, BroadPhase, Elements, Error, Indexed, Positions, Primitives, Serial};
use pliant_query::{Job, Query, Side};

/// All the memory of a frame, with the lengths of a body's two indexes and of the scratch. Where one
/// is too short, the error tells the length that it takes.
pub struct Buffers<const P: usize, const T: usize, const S: usize> {
    positions: [[[f64; 3]; VERTICES]; 2],
    point_indexes: [[Block; P]; 2],
    tet_indexes: [[Block; T]; 2],
    scratch: [Block; S],
    output: [Block; 32],
}

impl<const P: usize, const T: usize, const S: usize> Buffers<P, T, S> {
    pub const ZERO: Self = Self {
        positions: [[[0.0; 3]; _]; _],
        point_indexes: [[Block::ZERO; _]; _],
        tet_indexes: [[Block::ZERO; _]; _],
        scratch: [Block::ZERO; _],
        output: [Block::ZERO; _],
    };

    /// A whole program: runs the blocks on `strategy`, and prints what that took, in bytes.
    pub fn main(&mut self, strategy: &dyn BroadPhase) -> ! {
        let (outcome, stack) = board::with_stack_use(&mut || self.run(strategy));
        if let Err(error) = outcome.and_then(|()| report_memory(strategy, &mut self.positions[0])) {
            panic!("{error}");
        }
        hprintln!("buffers: {}; stack: {}", size_of::<Self>(), stack);
        assert!(board::flash() <= 150_000, "it takes {} bytes of flash", board::flash());
        board::finish()
    }

    /// Finds the vertices of each block that lie in the other, frame after frame, and checks them.
    fn run(&mut self, strategy: &dyn BroadPhase) -> Result<(), Error> {
        let Self { positions: [lower, upper], point_indexes, tet_indexes, scratch, output } = self;
        let ([lower_points, upper_points], [lower_tets, upper_tets]) = (point_indexes, tet_indexes);
        let mut total = 0;
        for frame in 0..block::FRAMES {
            // A solver would write these.
            block::place(0, frame, lower);
            block::place(1, frame, upper);

            let positions = [Positions::new(&mut *lower)?, Positions::new(&mut *upper)?];
            let sides = [
                index(strategy, positions[0].view(), [lower_points, lower_tets])?,
                index(strategy, positions[1].view(), [upper_points, upper_tets])?,
            ];
            for (own, other) in [(0, 1), (1, 0)] {
                let job = Job::between(sides[own][0], sides[other][1]);
                let pairs = Query::new(strategy, &Serial).contacts(&[job], scratch, output)?;
                let [points, corners] = [own, other].map(|body| positions[body].view().points());
                for (vertex, tet) in pairs.iter() {
                    let point = points[vertex as usize];
                    let tet = TETS[tet as usize].map(|corner| corners[corner as usize]);
                    // A solver would spread its push over the tet's corners by these.
                    let weights = pliant_narrow::point_in_tet(point, tet);
                    assert!(weights.is_some_and(|weights| block::blend(tet, weights) == point));
                }
                let inside =
                    POINTS.iter().filter(|&&v| block::holds(other, frame, points[v as usize]));
                assert!(
                    pairs.iter().map(|(vertex, _)| vertex).eq(inside.copied()),
                    "frame {frame}"
                );
                total += pairs.len();
            }
        }
        assert!(total > 0);
        hprintln!("{} contacts in {} frames, all as expected", total, block::FRAMES);
        Ok(())
    }
}

/// Indexes a body's vertices and its tets.
fn index<'a>(
    strategy: &dyn BroadPhase,
    positions: Positions<&'a [[f64; 3]]>,
    [point_index, tet_index]: [&'a mut [Block]; 2],
) -> Result<[Side<'a>; 2], Error> {
    let side = |elements, index: &'a mut [Block]| {
        let primitives = Primitives::new(positions, elements)?;
        strategy.build(&primitives, index, &Serial)?;
        Ok(Side::new(Indexed { primitives, index }))
    };
    Ok([
        side(Elements::new(&POINTS[..], 1, VERTICES)?, point_index)?,
        side(Elements::from_arrays(&TETS, VERTICES)?, tet_index)?,
    ])
}

/// Prints the bytes that `strategy` asks for, for a block.
fn report_memory(strategy: &dyn BroadPhase, positions: &mut [[f64; 3]]) -> Result<(), Error> {
    let positions = Positions::new(positions)?;
    let points = Primitives::new(positions.view(), Elements::new(&POINTS[..], 1, VERTICES)?)?;
    let tets = Primitives::new(positions.view(), Elements::from_arrays(&TETS, VERTICES)?)?;
    let [per_vertex, per_tet] = [points, tets].map(|set| {
        (strategy.index_size(&set) * size_of::<Block>()).div_ceil(set.elements().count())
    });
    let scratch = strategy.scratch_size(VERTICES, TETS.len()) * size_of::<Block>();
    hprintln!("index: {} per vertex, {} per tet; scratch: {}", per_vertex, per_tet, scratch);
    Ok(())
}
