//! Random changes of settings, worlds, transforms and instances.

use std::array::from_fn;

use pliant_oracle::{Body, Rows};

use super::Mirror;
use super::generate::Generator;

impl Generator {
    pub fn world(&mut self) -> Option<u32> {
        [None, None, Some(0), Some(7), Some(u32::MAX)][self.rng.usize(..5)]
    }

    /// A map about a point of the lattice: a quarter turn, a mirror, a rounded rotation or any other.
    pub fn rows(&mut self) -> Rows {
        let (from, to, axis) = (self.positions(1)[0], self.positions(1)[0], self.rng.usize(..3));
        let [cos, sin] = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.8, 0.6], [0.96, -0.28], [0.0; 2]]
            [self.rng.usize(..6)];
        let along = [1.0, 1.0, -1.0, 0.5][self.rng.usize(..4)];
        let turn = [[along, 0.0, 0.0], [0.0, cos, -sin], [0.0, sin, cos]];
        from_fn(|i| {
            let [a, b, c] = from_fn(|k| turn[(i + axis) % 3][(k + axis) % 3]);
            [a, b, c, to[i] - (a * from[0] + b * from[1] + c * from[2])]
        })
    }

    /// Any [`edit`](Self::edit), or a change of a setting or a transform, a new instance, or a move of
    /// many bodies at once.
    pub fn rearrange(&mut self, mirror: &mut Mirror) {
        let ids = mirror.ids();
        if ids.is_empty() || self.one_in(3) {
            return self.edit(mirror);
        }
        let id = ids[self.rng.usize(..ids.len())];
        let mut body = mirror.body(id).clone();
        match self.rng.u8(..12) {
            0 | 1 => body.world = self.world(),
            2 => (body.group, body.mask) = (self.rng.u32(..4), self.rng.u32(..4)),
            3 => body.is_static ^= true,
            4 => body.self_collision ^= true,
            5 => return mirror.set_thickness(id, self.length()),
            6 | 7 => return mirror.set_transforms(id, [self.rows(); 2]),
            8 => return mirror.set_transforms(id, [self.rows(), self.rows()]),
            9 => {
                let instance = mirror.add_instance(id);
                return mirror.set_transforms(instance, [self.rows(); 2]);
            }
            10 => {
                mirror.add(Body { world: self.world(), ..self.body() });
                return;
            }
            _ => {
                let (some, swept) = (self.some_of(&ids), self.rng.bool());
                let mut moved = || {
                    Vec::from_iter(some.iter().map(|&id| self.nudged(&mirror.body(id).positions)))
                };
                let (start, end) = (moved(), swept.then(moved));
                return mirror.set_many(&some, start, end);
            }
        }
        mirror.configure(id, body);
    }
}
