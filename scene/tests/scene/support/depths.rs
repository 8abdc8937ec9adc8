//! Checking a scene's penetrations against the oracle's.

use std::array::from_fn;
use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use pliant::{BodyId, Contact, ContactOptions, DepthMethod, Penetration, Scene};
use pliant_oracle::depth::{Solid, ray_hit};
use pliant_oracle::{Body, Point};

use super::Mirror;
use super::bodies::{Place, block};

pub fn minus(a: Point, b: Point) -> Point {
    from_fn(|k| a[k] - b[k])
}

pub fn length(a: Point) -> f64 {
    a[0].hypot(a[1]).hypot(a[2])
}

/// The way from `point` to the point with these weights.
pub fn way_to(point: Point, corners: [Point; 3], weights: [f64; 3]) -> Point {
    from_fn(|k| (0..3).map(|i| weights[i] * (corners[i][k] - point[k])).sum())
}

/// Every contact with its penetration, which it must have.
pub fn penetrations(scene: &mut Scene, method: DepthMethod) -> Vec<(Contact, Penetration)> {
    let contacts = scene.contacts_with(ContactOptions::new().depth(method)).unwrap();
    contacts.iter().map(|&contact| (contact, contact.penetration.unwrap())).collect()
}

/// How many consistent depths were compared with the equations, fell back, or were too ill-posed.
#[derive(Debug, Default)]
pub struct Tally {
    pub compared: usize,
    pub fell_back: usize,
    pub doubtful: usize,
    /// Those that were compared with sharp edges kept. There, an edge through one leaves more in doubt.
    pub sharp: usize,
}

/// A bar with a groove, which is a concave edge, coiled until its ends overlap. Up to a `shake` of
/// 0.2, no tet is inverted.
pub fn coil(cells: [u32; 3], seed: u64, shake: f64) -> Body {
    block(cells).shaken(seed, shake).map(|[x, y, z]| {
        let (angle, z) = (TAU * x / 22.7, z * (0.7 + 0.25 * (y - 2.0).abs()));
        [(4.0 + y + x / 30.0) * angle.cos(), (4.0 + y + x / 30.0) * angle.sin(), z + x / 25.0]
    })
}

impl Mirror {
    /// Requires the nearest depths of the only body to be those through its tets, and returns their number.
    pub fn check_nearest_through(&mut self, id: BodyId) -> usize {
        let (ways, body) = (penetrations(&mut self.scene, DepthMethod::Nearest), self.body(id));
        let solid = Solid { body, faces: self.scene.triangles(id).unwrap(), crease: None };
        for (Contact { vertex, tet, .. }, way) in &ways {
            let expected = solid.nearest_through(body.positions[*vertex as usize], *tet);
            assert!((way.depth - expected).abs() < 1e-9, "{way:?}, not {expected}");
        }
        ways.len()
    }

    /// Requires all methods to agree with the oracle at every contact.
    pub fn check_depths(&mut self, tally: &mut Tally) {
        let mut sharp = Tally::default();
        self.check_propagated(DepthMethod::Consistent, Some(0.75), &mut sharp);
        tally.sharp += sharp.compared;
        self.check_propagated(DepthMethod::Smoothed, None, tally);
    }

    fn check_propagated(&mut self, method: DepthMethod, crease: Option<f64>, tally: &mut Tally) {
        let [plain, nearest, consistent] = [None, Some(DepthMethod::Nearest), Some(method)]
            .map(|depth| self.scene.contacts_with(ContactOptions::new().depth(depth)).unwrap());
        assert_eq!([nearest.len(), consistent.len()], [plain.len(); 2], "{}", self.label);
        let mut pairs = BTreeMap::<(BodyId, BodyId), Vec<usize>>::new();
        for (at, contact) in plain.iter().enumerate() {
            for mut bare in [nearest[at], consistent[at]] {
                bare.penetration = None;
                assert_eq!(bare, *contact, "{}", self.label);
            }
            pairs.entry((contact.body, contact.other_body)).or_default().push(at);
        }
        for ((a, b), places) in pairs {
            let body = self.body(a);
            let solid =
                Solid { body: self.body(b), faces: self.scene.triangles(b).unwrap(), crease };
            let inside = BTreeSet::from_iter(places.iter().map(|&at| plain[at].vertex));
            let estimates = solid.consistent(body, &inside, a == b);
            for at in places {
                let ways = [nearest[at].penetration, consistent[at].penetration];
                let label = format!("{}: {:?} and {:?}", self.label, consistent[at], ways[0]);
                assert_eq!(ways.map(|way| way.is_none()), [solid.faces.is_empty(); 2], "{label}");
                let [Some(nearest), Some(way)] = ways else { continue };
                let point = read(body.positions[plain[at].vertex as usize]);
                let size = reach(body, point).max(reach(solid.body, point));
                let site = Site { solid, point, size, own: a == b, label };
                site.check_nearest(&nearest);
                site.check_form(&way);
                let Some(estimate) = estimates.get(&plain[at].vertex) else {
                    assert_eq!(way, nearest, "{}", site.label);
                    tally.fell_back += 1;
                    continue;
                };
                assert_eq!(way.method, method, "{}", site.label);
                site.check_face(&way, &nearest);
                if estimate.slack > 1e-3 {
                    tally.doubtful += 1;
                    continue;
                }
                let off = [
                    length(minus(way.normal, estimate.normal)),
                    (way.depth - estimate.depth).abs() / size,
                ];
                assert!(
                    off.iter().all(|&off| off <= estimate.slack),
                    "{}: {estimate:?}",
                    site.label
                );
                tally.compared += 1;
            }
        }
    }
}

fn read(point: Point) -> Point {
    point.map(|x| if x.abs() < 1e-90 { 0.0 } else { x })
}

/// How far the vertices of `body` lie from `point` at most.
fn reach(body: &Body, point: Point) -> f64 {
    body.positions.iter().map(|&other| length(minus(other, point))).fold(0.0, f64::max)
}

struct Site<'a> {
    solid: Solid<'a>,
    point: Point,
    size: f64,
    own: bool,
    label: String,
}

impl Site<'_> {
    fn triangle(&self, face: [u32; 3]) -> [Point; 3] {
        face.map(|vertex| read(self.solid.body.positions[vertex as usize]))
    }

    fn way_to_face(&self, way: &Penetration) -> Point {
        way_to(self.point, self.triangle(self.solid.faces[way.face as usize]), way.face_weights)
    }

    fn check_form(&self, way: &Penetration) {
        let ones = [length(way.normal), way.face_weights.iter().sum()];
        let sound = way.depth.is_finite()
            && way.face_weights.iter().chain([&way.depth]).all(|x| x.is_sign_positive())
            && ones.iter().all(|one| (one - 1.0).abs() < 1e-12);
        assert!(sound, "{}", self.label);
    }

    fn check_nearest(&self, way: &Penetration) {
        self.check_form(way);
        let excess = (way.depth - self.solid.nearest(self.point)) / self.size;
        assert!(excess > -1e-10 && (self.own || excess < 1e-10), "{}: {excess:e}", self.label);
        let miss = minus(self.way_to_face(way), way.normal.map(|x| x * way.depth));
        assert!(
            way.method == DepthMethod::Nearest && length(miss) < 1e-10 * self.size,
            "{}: {miss:?}",
            self.label
        );
    }

    /// A propagated contact pushes on the first face along its normal, or else the nearest.
    fn check_face(&self, way: &Penetration, nearest: &Penetration) {
        let is_nearest = (way.face, way.face_weights) == (nearest.face, nearest.face_weights);
        let push = self.way_to_face(way);
        let miss = |t: f64| length(minus(push, way.normal.map(|x| x * t))) / self.size;
        let holds = if self.own {
            is_nearest || miss(length(push)) < 1e-7
        } else {
            let faces = self.solid.faces.iter().map(|&face| self.triangle(face));
            let hits = faces.filter_map(|face| ray_hit(self.point, way.normal, face));
            hits.map(|hit| hit.t).reduce(f64::min).map_or(is_nearest, |t| miss(t) < 1e-7)
        };
        assert!(holds, "{}", self.label);
    }
}
