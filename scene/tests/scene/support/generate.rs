//! Random small scenes, edits and queries, on a lattice where ties are the rule.

use std::array::from_fn;
use std::mem::discriminant;

use fastrand::Rng;
use pliant::BodyId;
use pliant_oracle::{Body, Cells, Point};

use super::bodies::{Place, block, rod, sheet};
use super::{Ask, KINDS, Mirror};

pub struct Generator {
    pub rng: Rng,
    /// The affine map from the lattice into space.
    rows: [[f64; 4]; 3],
    /// A factor on all coordinates and lengths.
    pub scale: f64,
}

impl Generator {
    /// By seed, the lattice is exact, far from the origin, or tilted and thereby rounded.
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (tilt, offset) = [(0.0, 0.0), (0.3, 0.1), (0.0, -1e12), (0.3, 1e7)][seed as usize % 4];
        let mut entry = |i: usize, k: usize| f64::from(i == k) + tilt * rng.f64();
        let rows = from_fn(|i| [entry(i, 0), entry(i, 1), entry(i, 2), offset]);
        Self { rng, rows, scale: 1.0 }
    }

    fn place(&self, [x, y, z]: Point) -> Point {
        self.rows.map(|[a, b, c, d]| (a * x + b * y + c * z + d) * self.scale)
    }

    fn lattice_point(&mut self, width: u8) -> Point {
        from_fn(|_| f64::from(self.rng.u8(..=width)) / 2.0)
    }

    pub fn one_in(&mut self, n: u8) -> bool {
        self.rng.u8(..n) == 0
    }

    /// Positions scattered around some place.
    pub fn positions(&mut self, count: usize) -> Vec<Point> {
        let points: Vec<Point> = (0..count).map(|_| self.lattice_point(4)).collect();
        points.shifted(self.lattice_point(3)).map(|p| self.place(p))
    }

    /// The same positions, but for a few.
    pub fn nudged(&mut self, positions: &[Point]) -> Vec<Point> {
        positions.to_vec().map(|p| if self.one_in(4) { self.positions(1)[0] } else { p })
    }

    fn soup<const N: usize>(&mut self, vertices: u32) -> Vec<[u32; N]> {
        (0..self.rng.u8(..9)).map(|_| from_fn(|_| self.rng.u32(..vertices))).collect()
    }

    /// A regular mesh, or a soup with repeated corners and unused vertices.
    fn shape(&mut self) -> Body {
        let count = self.rng.u32(1..14);
        let cells = match self.rng.u8(..9) {
            0 | 1 => Cells::Tets(self.soup(count)),
            2 if cfg!(fuzzing) && self.rng.bool() => return self.wheel(count + 2),
            2 => Cells::Triangles(self.soup(count)),
            3 => Cells::Segments(self.soup(count)),
            4 => return Body::new(self.positions(count as usize - 1), Cells::Particles),
            5 => return self.placed(block([2, 1, 1])),
            6 => return self.placed(block([2, 2, 2])),
            7 => return self.placed(sheet(3)),
            _ => return self.placed(rod(3)),
        };
        Body::new(self.positions(count as usize), cells)
    }

    /// A fan that may go around more than once, closed or not. The seeded tests have fans of their own.
    pub fn wheel(&mut self, spokes: u32) -> Body {
        let around = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
        let mut at = 0;
        let rim = (0..spokes).map(|_| {
            at += self.rng.usize(1..4);
            let [x, y] = around[at % 8].map(f64::from);
            [x, y, f64::from(self.rng.u8(..2)) / 2.0]
        });
        let positions = rim.chain([[0.0; 3]]).collect();
        let triangles = (self.rng.u32(..2)..spokes).map(|i| [spokes, (i + spokes - 1) % spokes, i]);
        let mut body = self.placed(Body::new(positions, Cells::Triangles(triangles.collect())));
        // At the origin, its last spoke can lie exactly along its first, whatever the rounding.
        if self.rng.bool() {
            let centre = body.positions[spokes as usize];
            body = body.shifted(centre.map(|x| -x));
            body.positions[spokes as usize - 1] = body.positions[0].map(|x| x / 2.0);
        }
        body
    }

    fn placed(&mut self, body: Body) -> Body {
        body.shifted(self.lattice_point(3)).map(|p| self.place(p))
    }

    pub fn body(&mut self) -> Body {
        let mut body = self.shape();
        let count = body.positions.len();
        body.self_collision = !self.one_in(4);
        body.is_static = self.one_in(4);
        body.end = self.one_in(3).then(|| self.nudged(&body.positions));
        if self.one_in(3) {
            (body.group, body.mask) = (self.rng.u32(..4), self.rng.u32(..4));
        }
        if self.one_in(4) {
            body.vertex_masks =
                Some((0..count).map(|_| self.rng.u32(..4) & self.rng.u32(..4)).collect());
        }
        match self.rng.u8(..4) {
            0 => body.thickness.fill(self.length()),
            1 => body.thickness.fill_with(|| self.length()),
            _ => {}
        }
        body
    }

    /// Bodies of one kind with the same settings, which may share an index.
    pub fn heap(&mut self, count: usize) -> Vec<Body> {
        let (first, self_collision, thickness) = (self.shape(), self.rng.bool(), self.length());
        let member = |_| {
            let mut body = self.shape();
            if discriminant(&body.cells) != discriminant(&first.cells) {
                body = Body { positions: self.nudged(&first.positions), ..first.clone() };
            }
            body.thickness.fill(thickness);
            let end = self.one_in(3).then(|| self.nudged(&body.positions));
            Body { self_collision, end, ..body }
        };
        (0..count).map(member).collect()
    }

    /// A thickness or margin.
    pub fn length(&mut self) -> f64 {
        [0.0, 0.0, 0.125, 0.25, 0.1][self.rng.usize(..5)] * self.scale
    }

    /// Some of the bodies, perhaps none, in any order and with repeats.
    pub fn some_of(&mut self, ids: &[BodyId]) -> Vec<BodyId> {
        (0..self.rng.usize(..=ids.len())).map(|_| ids[self.rng.usize(..ids.len())]).collect()
    }

    /// Every query once, with random options, in random order.
    pub fn asks(&mut self) -> Vec<Ask> {
        let mut asks = vec![Ask::Contacts, Ask::Intersections { skip: self.rng.bool() }];
        asks.extend(KINDS.map(|kind| Ask::Candidates {
            kind,
            swept: self.rng.bool(),
            margin: self.length(),
        }));
        self.rng.shuffle(&mut asks);
        asks
    }

    /// Adds, moves, steps, replaces or removes a body, or changes an exclusion.
    pub fn edit(&mut self, mirror: &mut Mirror) {
        let ids = mirror.ids();
        if ids.len() <= self.rng.usize(..5) {
            mirror.add(self.body());
            return;
        }
        let [a, b] = from_fn(|_| ids[self.rng.usize(..ids.len())]);
        let now = mirror.body(a).positions.clone();
        match self.rng.u8(..12) {
            0 | 1 => mirror.set_positions(a, self.nudged(&now)),
            2 => mirror.set_positions(a, self.positions(now.len())),
            3 | 4 => mirror.set_step(a, self.nudged(&now), self.nudged(&now)),
            5 => mirror.replace(a, self.body()),
            6 => mirror.remove(a),
            7 => mirror.exclude(a, b),
            8 => mirror.clear_exclusions(a, b),
            9 | 10 => {
                let [of_a, of_b] = [a, b].map(|id| {
                    let vertices = 0..mirror.body(id).positions.len() as u32;
                    vertices.rev().filter(|_| self.one_in(3)).collect()
                });
                mirror.exclude_vertices(a, of_a, b, of_b);
            }
            _ => {
                mirror.add(self.body());
            }
        }
    }
}
