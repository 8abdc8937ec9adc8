//! The experiments of Teschner et al. (2003).

use pliant::hash::{Group, Hierarchical, Uniform};
use pliant::{CandidateKind, Strategy};
use pliant_narrow::point_in_tet_half_spaces;

use super::plot::Plot;
use super::scenes::Solids;
use super::{compare, header, row, time};
use crate::ours::Ours;
use crate::shapes::Point;
use crate::timing::figure;
use crate::workload::{Answer, Contender, Job};
use crate::{Options, Result};

const D: Solids = Solids::new("D", 2, [4, 9, 57], 5);

/// Each with the paper's mean milliseconds.
const SETUPS: [(Solids, f64); 5] = [
    (Solids::new("A", 100, [2, 1, 1], 5), 4.3),
    (Solids::new("B", 8, [10, 10, 1], 5), 12.6),
    (Solids::new("C", 20, [10, 10, 1], 5), 30.4),
    (D, 70.0),
    (Solids::new("E", 100, [10, 10, 1], 5), 172.5),
];

pub fn setups(options: &Options) -> Result<()> {
    let sizes = ["Set-up", "Objects", "Tets", "Vertices", "Contacts"];
    header(
        &[sizes, ["Paper, ms", "per tet, µs", "Uniform, ms", "per tet, µs", "Sorted, ms"]].concat(),
    );
    for (solids, paper) in SETUPS {
        let (frames, strategies) = (solids.frames(), [Strategy::ALL[1], Strategy::Sorted]);
        let (times, contacts) = time(Job::Contacts, &frames, &strategies, options)?;
        let per_tet = |time: f64| time * 1e3 / frames[0].primitives() as f64;
        let figures = [paper, per_tet(paper), times[0], per_tet(times[0]), times[1]].map(figure);
        let sizes = solids.sizes(&frames).into_iter().chain([contacts.to_string()]);
        row(solids.name, sizes.chain(figures));
    }
    Ok(())
}

pub fn table_size(options: &Options) -> Result<()> {
    const PRIMES: [usize; 10] =
        [101, 211, 503, 1009, 2003, 5003, 20_011, 50_021, 200_003, 2_000_003];
    let strategies = PRIMES.map(|size| {
        [
            Strategy::Uniform(Uniform::new().with_table_size(size)),
            Strategy::Hierarchical(Hierarchical::new().with_table_size(size)),
            Strategy::Group(Group::new().with_table_size(size)),
        ]
    });
    let (times, _) = time(Job::Contacts, &D.frames(), strategies.as_flattened(), options)?;
    let rows = || PRIMES.iter().zip(times.chunks(3));
    header(&["Buckets", "Uniform, ms", "Hierarchical", "Group"]);
    rows().for_each(|(size, times)| row(&size.to_string(), times.iter().copied().map(figure)));
    let line = |at: usize| rows().map(|(&size, times)| (size as f64, times[at])).collect();
    let lines = vec![("uniform", line(0)), ("hierarchical", line(1)), ("group", line(2))];
    let labels = ["Buckets", "Milliseconds per frame"];
    Plot { name: "table-size", labels, logarithmic_x: true, lines }.save(options)
}

/// One test on a list of points and tets.
struct Tester<'a> {
    test: fn(Point, [Point; 4]) -> bool,
    pairs: &'a [(Point, [Point; 4])],
    inside: Answer,
}

impl Contender for Tester<'_> {
    fn run(&mut self, _: usize) -> Result<()> {
        let hits = (0..).zip(self.pairs).filter(|(_, pair)| (self.test)(pair.0, pair.1));
        self.inside.clear();
        self.inside.extend(hits.map(|(number, _)| (number, 0)));
        Ok(())
    }

    fn answer(&self, _: usize) -> Answer {
        self.inside.clone()
    }
}

pub fn point_in_tet(options: &Options) -> Result<()> {
    let frames = D.frames();
    let (mesh, mut ours) = (&frames[0].start[0], Ours::new(Job::Contacts, &frames, 1)?);
    let (point, tets) = (|vertex: u32| mesh.points[vertex as usize], mesh.corners.as_chunks().0);
    let candidates = ours.scene.candidates(CandidateKind::VertexTet)?;
    let pairs =
        candidates.iter().map(|c| (point(c.element_a), tets[c.element_b as usize].map(point)));
    let pairs = &Vec::from_iter(pairs);
    let barycentric = |point, tet| pliant_narrow::point_in_tet(point, tet).is_some();
    let mut testers =
        [barycentric, point_in_tet_half_spaces].map(|test| Tester { test, pairs, inside: vec![] });
    let times = compare(&mut testers, 1, options.passes)?;
    header(&["Test", "Pairs", "Inside", "ns per pair"]);
    for (name, time) in ["Barycentric", "Half-spaces"].into_iter().zip(times) {
        let counts = [pairs.len(), testers[0].inside.len()].map(|count| count.to_string());
        row(name, counts.into_iter().chain([figure(time * 1e6 / pairs.len() as f64)]));
    }
    Ok(())
}
