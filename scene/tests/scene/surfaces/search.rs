//! One description of a search for proximities or impacts, and what brute force makes of it.

use std::collections::BTreeSet;

use glam::DVec3;
use pliant::{
    BodyId, CandidateOptions, Candidates, Cause, Error, Impact, ImpactOptions, ImpactStatus,
    PairKind, Proximity, ProximityOptions, Scene, Scope,
};
use pliant_narrow::Separation;
use pliant_oracle::{self as oracle, Body, Pair, Point, SurfacePair};

use crate::support::Mirror;
use crate::support::generate::Generator;

/// What tells a record from the others, and orders them.
pub type Key = (PairKind, Pair);

pub fn key(kind: PairKind, a: BodyId, i: u32, b: BodyId, j: u32) -> Key {
    (kind, (a.index() as u32, i, b.index() as u32, j))
}

pub fn impact_key(of: &Impact) -> Key {
    key(of.kind, of.body_a, of.element_a, of.body_b, of.element_b)
}

pub fn proximity_key(of: &Proximity) -> Key {
    key(of.kind, of.body_a, of.element_a, of.body_b, of.element_b)
}

pub fn oracle_key(of: &SurfacePair) -> Key {
    (PairKind::ALL[of.kind as usize], of.pair)
}

/// The least record by time and then by place in the list.
pub fn least(all: &[Impact]) -> Vec<Impact> {
    Vec::from_iter(all.iter().copied().min_by(|a, b| a.time.total_cmp(&b.time)))
}

/// Four items, of which the last one fills any places left.
fn four<T: Copy>(items: &[T]) -> [T; 4] {
    std::array::from_fn(|at| items[at.min(items.len() - 1)])
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Search<'a> {
    pub distance: f64,
    pub fraction: Option<f64>,
    pub ring: u32,
    pub cosine: Option<f64>,
    pub scope: Scope<'a>,
    pub among: Option<&'a [Candidates]>,
}

impl<'a> Search<'a> {
    pub fn within(distance: f64) -> Self {
        Self { distance, ..Self::default() }
    }

    pub fn random(generator: &mut Generator, chosen: &'a [BodyId]) -> Self {
        let scopes = [Scope::Among(chosen), Scope::Involving(chosen), Scope::All];
        Self {
            distance: generator.length(),
            fraction: generator.one_in(3).then_some(0.25),
            ring: generator.rng.u32(..8).saturating_sub(5),
            cosine: [-0.87, 0.31].get(generator.rng.usize(..8)).copied(),
            scope: scopes[generator.rng.usize(..6).min(2)],
            among: None,
        }
    }

    pub fn proximities(self, scene: &mut Scene) -> Result<Vec<Proximity>, Error> {
        let options = ProximityOptions::new().scope(self.scope).skip_ring(self.ring);
        let options = self.cosine.map_or(options, |cosine| options.skip_unfolded(cosine));
        let options = self.among.map_or(options, |kept| options.kept(kept));
        Ok(scene.proximities_with(self.distance, options)?.to_vec())
    }

    pub fn impacts(self, scene: &mut Scene, earliest: bool) -> Result<Vec<Impact>, Error> {
        Ok(scene.impacts_with(self.impact_options().earliest_only(earliest))?.to_vec())
    }

    fn impact_options(self) -> ImpactOptions<'a> {
        let options = ImpactOptions::new().scope(self.scope).skip_ring(self.ring);
        let options = self.cosine.map_or(options, |cosine| options.skip_unfolded(cosine));
        let options = self.among.map_or(options, |kept| options.kept(kept));
        let options = self.fraction.map_or(options, |fraction| options.cap_separation(fraction));
        options.separation(self.distance)
    }

    /// The pairs whose boxes overlap and that no option leaves out, with their triangles wound as
    /// the library winds them.
    pub fn pairs(self, mirror: &Mirror, swept: bool) -> Vec<SurfacePair> {
        let ids = mirror.ids();
        let id = |body: u32| *ids.iter().find(|id| id.index() == body as usize).unwrap();
        let edges = Vec::from_iter(mirror.model().bodies.iter().map(Body::edges));
        let mut pairs = oracle::surface_pairs(mirror.model(), swept, self.distance);
        pairs.retain_mut(|SurfacePair { pair: (a, _, b, j), vertices, start, end, .. }| {
            let (body, triangles) = (mirror.body(id(*b)), mirror.scene.triangles(id(*b)).unwrap());
            let ends = [&body.positions, body.end.as_ref().unwrap_or(&body.positions)];
            if vertices[1].len() == 3 {
                vertices[1] = triangles[*j as usize].into();
                for (points, all) in [start, end].into_iter().zip(ends) {
                    points.splice(1.., vertices[1].iter().map(|&v| all[v as usize]));
                }
            }
            let unfolded = |cosine| {
                let mut cosines = cosines(triangles, vertices, &ends[..=usize::from(swept)]);
                cosines.next().is_some_and(|first| first > cosine && cosines.all(|x| x > cosine))
            };
            let skipped = || {
                in_ring(&edges[*b as usize], vertices, self.ring)
                    || self.cosine.is_some_and(unfolded)
            };
            mirror.is_searched(*a, *b, self.scope) && !(a == b && skipped())
        });
        pairs
    }

    /// Requires the impacts to be, bit for bit, what each pair has on its own, and returns them.
    pub fn check_impacts(self, mirror: &mut Mirror) -> Vec<Impact> {
        let label = format!("{}: {self:?}", mirror.label);
        let found = self.impacts(&mut mirror.scene, false).unwrap();
        let (mut records, mut left_out) = (found.iter(), 0);
        for pair in self.pairs(mirror, true) {
            let (key, start, end) = (oracle_key(&pair), four(&pair.start), four(&pair.end));
            let separation = Separation::new(pair.reach).unwrap();
            let separation = self.fraction.map_or(separation, |x| separation.cap(x).unwrap());
            let Some(impact) = pliant_narrow::impact(key.0, start, end, separation).unwrap() else {
                continue;
            };
            if self.fraction.is_some() && impact.status == ImpactStatus::Touching {
                left_out += 1;
                continue;
            }
            let own = pliant_narrow::closest_at(key.0, start, end, impact).unwrap();
            let vertices = four(&pair.vertices.concat());
            assert_eq!(
                records.next().map(|r| (
                    impact_key(r),
                    r.vertices,
                    r.time,
                    r.status,
                    r.normal,
                    r.weights
                )),
                Some((key, vertices, impact.time, impact.status, own.normal, own.weights)),
                "{label}: {pair:?}"
            );
        }
        assert_eq!(records.next(), None, "{label}");
        assert_eq!(mirror.scene.counters().left_out, left_out, "{label}");
        assert_eq!(self.impacts(&mut mirror.scene, true), Ok(least(&found)), "{label}");
        assert_eq!(mirror.scene.counters().left_out, left_out, "{label}");
        self.check_worlds(mirror, &found);
        found
    }

    /// Requires the earliest impact of each world to be the least of `all` that it has.
    pub fn check_worlds(self, mirror: &mut Mirror, all: &[Impact]) {
        let world = |r: &Impact| mirror.body(r.body_a).world.or(mirror.body(r.body_b).world);
        let of_world =
            |own| least(&Vec::from_iter(all.iter().copied().filter(|r| world(r) == own)));
        let expected = Vec::from_iter(
            BTreeSet::from_iter(all.iter().map(world)).into_iter().flat_map(of_world),
        );
        let found = mirror.scene.impacts_with(self.impact_options().earliest_per_world(true));
        assert_eq!(found.unwrap()[..], expected, "{}: {self:?}", mirror.label);
    }

    /// Requires `kept`, which were found in `scope`, to give a search's records of their kinds and in that
    /// scope. Returns how many there are, and how many of the three queries did without a search.
    pub fn check_kept(
        self,
        mirror: &mut Mirror,
        kept: &[Candidates],
        scope: Scope<'_>,
    ) -> [usize; 2] {
        let (label, among) = (
            format!("{}: {self:?} in {scope:?}", mirror.label),
            Search { among: Some(kept), ..self },
        );
        let is_wanted = |kind: PairKind, bodies: [BodyId; 2]| {
            kept.iter().any(|own| own.kind() == kind.into())
                && match scope {
                    Scope::Among(ids) => bodies.iter().all(|id| ids.contains(id)),
                    Scope::Involving(ids) => bodies.iter().any(|id| ids.contains(id)),
                    _ => true,
                }
        };
        let (scene, mut replayed) = (&mut mirror.scene, 0);
        let (mut impacts, mut near) =
            (self.impacts(scene, false).unwrap(), self.proximities(scene).unwrap());
        assert_eq!(scene.counters().replayed, 0, "{label}");
        impacts.retain(|r| is_wanted(r.kind, [r.body_a, r.body_b]));
        near.retain(|r| is_wanted(r.kind, [r.body_a, r.body_b]));
        for query in 0..3 {
            match query {
                0 => assert!(among.impacts(scene, false).unwrap() == impacts, "{label}"),
                1 => assert_eq!(among.impacts(scene, true).unwrap(), least(&impacts), "{label}"),
                _ => assert!(among.proximities(scene).unwrap() == near, "{label}"),
            }
            replayed += usize::from(scene.counters().replayed > 0);
        }
        [impacts.len() + near.len(), replayed]
    }

    /// As [`check_impacts`](Self::check_impacts). Pairs within rounding of their reach may be there or not.
    pub fn check_proximities(self, mirror: &mut Mirror) -> Vec<Proximity> {
        let label = format!("{}: {self:?}", mirror.label);
        let found = self.proximities(&mut mirror.scene).unwrap();
        let mut records = found.iter().peekable();
        for pair in self.pairs(mirror, false) {
            let key = oracle_key(&pair);
            let own = pliant_narrow::closest(key.0, four(&pair.start)).unwrap();
            let Some(r) = records.next_if(|record| proximity_key(record) == key) else {
                // The distance of a very long primitive may be off by more than the reach.
                let truth = || oracle::distance_at(pair.kind, &pair.start, &pair.start, 0.0);
                let beyond = own.distance > pair.reach || truth() > pair.reach;
                assert!(beyond, "{label}: {pair:?} is missed");
                continue;
            };
            assert!(own.distance <= pair.reach + rounding(&pair), "{label}: {r:?}");
            assert_eq!(
                (r.vertices, r.distance, r.normal, r.weights),
                (four(&pair.vertices.concat()), own.distance, own.normal, own.weights),
                "{label}: {pair:?}"
            );
        }
        assert_eq!(records.next(), None, "{label}");
        found
    }
}

/// Keeps any candidates, makes any edits, and [checks](Search::check_kept) any query of them.
pub fn misuse(
    mirror: &mut Mirror,
    generator: &mut Generator,
    edit: impl Fn(&mut Generator, &mut Mirror),
) -> [usize; 2] {
    let chosen = generator.some_of(&mirror.ids());
    let scope = Search::random(generator, &chosen).scope;
    let options = CandidateOptions::new()
        .scope(scope)
        .swept(!generator.one_in(4))
        .margin(2.0 * generator.length());
    let mut kept = mirror
        .scene
        .surface_candidates(options.cull_by_dops(generator.one_in(8)))
        .unwrap()
        .to_vec();
    generator.rng.shuffle(&mut kept);
    kept.truncate(generator.rng.usize(1..12));
    let before = mirror.history.clone();
    (0..generator.rng.u8(..3)).for_each(|_| edit(generator, mirror));

    let chosen = generator.some_of(&mirror.ids());
    let search = Search::random(generator, &chosen);
    let mut named =
        kept.iter().flat_map(Candidates::iter).flat_map(|pair| [pair.body_a, pair.body_b]);
    if named.any(|id| mirror.history[id.index()] != before[id.index()]) {
        let refused = Search { among: Some(&kept), ..search }.proximities(&mut mirror.scene);
        assert_eq!(refused.unwrap_err().cause(), Cause::WrongCandidates, "{}", mirror.label);
        return [0; 2];
    }
    search.check_kept(mirror, &kept, scope)
}

/// 2⁻⁴³ of the pair's width.
pub fn rounding(pair: &SurfacePair) -> f64 {
    let width = |points: &Vec<Point>| {
        let (first, second) = points.split_at(pair.vertices[0].len());
        let gaps = first
            .iter()
            .flat_map(|&a| second.iter().map(move |&b| DVec3::from(a) - DVec3::from(b)));
        gaps.map(|gap| gap.abs().max_element()).fold(0.0, f64::max)
    };
    width(&pair.start).max(width(&pair.end)) * 2_f64.powi(-43)
}

fn in_ring(edges: &[[u32; 2]], [first, second]: &[Vec<u32>; 2], width: u32) -> bool {
    let mut reached = BTreeSet::from_iter(first.iter().copied());
    for _ in 0..width {
        let edges = edges.iter().copied().filter(|ends| ends.iter().any(|v| reached.contains(v)));
        reached.extend(Vec::from_iter(edges.flatten()));
    }
    second.iter().any(|vertex| reached.contains(vertex))
}

/// Between the normals of any two triangles that have a common vertex and hold one side each.
fn cosines(
    triangles: &[[u32; 3]],
    sides: &[Vec<u32>; 2],
    moments: &[&Vec<Point>],
) -> impl Iterator<Item = f64> + use<> {
    let holding = |side: usize| {
        triangles.iter().filter(move |triangle| sides[side].iter().all(|v| triangle.contains(v)))
    };
    let mut cosines = Vec::new();
    for (a, b) in holding(0).flat_map(|a| holding(1).map(move |b| (a, b))) {
        for points in moments.iter().filter(|_| a.iter().any(|vertex| b.contains(vertex))) {
            let [a, b] = [a, b].map(|triangle| {
                let read = |x: f64| if x.abs() < 1e-90 { 0.0 } else { x };
                let [p, q, r] =
                    triangle.map(|vertex| DVec3::from(points[vertex as usize].map(read)));
                let normal = (q - p).cross(r - p);
                // Its square may be out of range.
                normal / normal.abs().max_element()
            });
            cosines.push(a.dot(b) / a.length() / b.length());
        }
    }
    cosines.into_iter()
}
