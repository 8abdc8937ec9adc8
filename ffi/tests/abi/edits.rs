//! Random edits of a C scene and a mirror. Where the one gets a setter, a transform or an instance,
//! the other gets a whole new body or the oracle's positions. An edit that runs out of memory is not
//! mirrored, so the next check shows that it changed nothing.

use std::array::from_fn;
use std::collections::BTreeMap;

use pliant::{BodyId, Transform};
use pliant_ffi::*;
use pliant_oracle::{Body, Point, Rows, place};

use crate::host::{Scene, describe, ok};
use crate::layouts::{laid_out, matrix};
use crate::shortage::{attempt, retried};
use crate::support::Mirror;
use crate::support::generate::Generator;

/// A body's vertices as they were given, and its transforms.
#[derive(Clone)]
struct Given {
    /// Where it was added, which decides how a solid's boundary is wound.
    first: Vec<Point>,
    start: Vec<Point>,
    end: Option<Vec<Point>>,
    transforms: Option<[Rows; 2]>,
}

pub struct Scenes {
    pub c: Scene,
    pub mirror: Mirror,
    pub generator: Generator,
    /// The null body, and all that were removed.
    pub removed: Vec<pliant_body>,
    /// How many bodies have been removed or replaced.
    pub gone: usize,
    given: BTreeMap<BodyId, Given>,
}

/// Worlds that a mistake in a flag or a sign would confuse with none.
pub const WORLDS: [Option<u32>; 4] = [None, Some(0), Some(1), Some(u32::MAX)];

impl Scenes {
    pub fn new(generator: Generator) -> Self {
        let (c, mirror, removed) = (Scene::new(), Mirror::on(&[], []), vec![Default::default()]);
        Self { c, mirror, generator, removed, gone: 0, given: BTreeMap::new() }
    }

    fn layout(&mut self) -> u8 {
        self.generator.rng.u8(..6)
    }

    /// Adds a body, or puts it in the place of an `old` one.
    pub fn add(&mut self, old: Option<BodyId>) {
        let mut body = self.generator.body();
        body.world = WORLDS[self.generator.rng.usize(..7).saturating_sub(3)];
        let (positions, _memory) = laid_out(&body.positions, self.layout());
        let (scene, options) = (self.c.0, pliant_body_options { positions, ..describe(&body) });
        let mut handle = old.map(Into::into).unwrap_or_default();
        if !attempt(|| match old {
            None => unsafe { pliant_scene_add(scene, &options, &mut handle) },
            Some(_) => unsafe { pliant_scene_replace(scene, handle, &options) },
        }) {
            return;
        }
        self.c.step(handle, &body);
        let (first, start, end) =
            (body.positions.clone(), body.positions.clone(), body.end.clone());
        let id = match old {
            None => self.mirror.add(body),
            Some(id) => {
                self.mirror.replace(id, body);
                self.gone += 1;
                id
            }
        };
        assert_eq!(handle, id.into());
        self.given.insert(id, Given { first, start, end, transforms: None });
    }

    pub fn edit(&mut self, a: BodyId, b: BodyId) {
        match self.generator.rng.u8(..20) {
            0..4 => self.set_vertices(&[a]),
            4 | 5 => {
                let ids = self.generator.some_of(&self.mirror.ids());
                self.set_vertices(&ids);
            }
            6..9 => self.set_transforms(a),
            9 | 10 => self.add_instance(a),
            11..14 => self.set_setting(a),
            14 => self.add(Some(a)),
            15 => {
                ok(retried(|| pliant_scene_remove(self.c.0, a.into())));
                self.mirror.remove(a);
                self.removed.push(a.into());
                self.gone += 1;
            }
            _ => self.exclude(a, b),
        }
    }

    /// Puts the mirror's body where the oracle says that the C scene's is.
    fn follow(&mut self, id: BodyId) {
        let Given { start, end, transforms, .. } = self.given[&id].clone();
        let placed =
            |rows: Rows, points: &[Point]| points.iter().map(|&p| place(&rows, p)).collect();
        match (transforms, end) {
            (None, None) => self.mirror.set_positions(id, start),
            (None, Some(end)) => self.mirror.set_step(id, start, end),
            (Some([from, to]), end) => {
                let end = placed(to, end.as_ref().unwrap_or(&start));
                self.mirror.set_step(id, placed(from, &start), end);
            }
        }
    }

    /// The mirror's body, where it was added.
    fn as_added(&self, id: BodyId) -> Body {
        Body { positions: self.given[&id].first.clone(), end: None, ..self.mirror.body(id).clone() }
    }

    fn set_vertices(&mut self, ids: &[BodyId]) {
        let [starts, ends] = from_fn(|_| {
            Vec::from_iter(ids.iter().map(|id| self.generator.nudged(&self.given[id].start)))
        });
        let [(from, _start), (to, _end)] =
            [&starts, &ends].map(|own| laid_out(&own.concat(), self.layout()));
        let (scene, stepping) = (self.c.0, !self.generator.one_in(3));
        let handles = Vec::from_iter(ids.iter().map(|&id| pliant_body::from(id)));
        if !attempt(|| unsafe {
            match (&handles[..], stepping) {
                (&[one], false) => pliant_scene_set_positions(scene, one, from),
                (&[one], true) => pliant_scene_set_step(scene, one, from, to),
                (all, false) => {
                    pliant_scene_set_many_positions(scene, all.as_ptr(), all.len(), from)
                }
                (all, true) => {
                    pliant_scene_set_many_steps(scene, all.as_ptr(), all.len(), from, to)
                }
            }
        }) {
            return;
        }
        for ((&id, start), end) in ids.iter().zip(starts).zip(ends) {
            let given = self.given.get_mut(&id).unwrap();
            (given.start, given.end) = (start, stepping.then_some(end));
            self.follow(id);
        }
    }

    /// A map that takes one point of the lattice to another, so that the body stays among the rest.
    fn transform(&mut self) -> Rows {
        let linear = match self.generator.rng.u8(..6) {
            0 => return Transform::IDENTITY.rows(),
            1 => [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
            2 => [[0.0, -1.0, 0.0], [0.0, 0.0, -1.0], [1.0, 0.0, 0.0]],
            3 => [[0.6, -0.8, 0.0], [0.48, 0.36, -0.8], [0.64, 0.48, 0.6]],
            4 => [[-1.0, 0.0, 0.0], [0.0, 0.5, 0.25], [0.0, 0.0, 2.0]],
            _ => [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 0.0]],
        };
        let ends = self.generator.positions(2);
        from_fn(|i| {
            let ([a, b, c], [x, y, z]) = (linear[i], ends[0]);
            [a, b, c, ends[1][i] - (a * x + b * y + c * z)]
        })
    }

    fn set_transforms(&mut self, id: BodyId) {
        let (scene, start, stepping) = (self.c.0, self.transform(), self.generator.rng.bool());
        let transforms = [start, if stepping { self.transform() } else { start }];
        let [(from, _start), (to, _end)] = transforms.map(|own| matrix(&own, self.layout()));
        let (point, mut placed) = (self.generator.positions(1)[0], [f64::NAN; 3]);
        ok(unsafe { pliant_transform_apply(from, point.as_ptr(), placed.as_mut_ptr()) });
        assert_eq!(placed, place(&start, point));
        if attempt(|| match stepping {
            true => unsafe { pliant_scene_set_transform_step(scene, id.into(), from, to) },
            false => unsafe { pliant_scene_set_transform(scene, id.into(), from) },
        }) {
            self.given.get_mut(&id).unwrap().transforms = Some(transforms);
            self.follow(id);
        }
    }

    fn add_instance(&mut self, original: BodyId) {
        let mut handle = pliant_body::default();
        if attempt(|| unsafe { pliant_scene_add_instance(self.c.0, original.into(), &mut handle) })
        {
            let id = self.mirror.add(self.as_added(original));
            assert_eq!(handle, id.into());
            self.given.insert(id, self.given[&original].clone());
            self.follow(id);
        }
    }

    fn set_setting(&mut self, id: BodyId) {
        let (scene, handle, mut body) = (self.c.0, id.into(), self.as_added(id));
        let (radius, rng) = (self.generator.length(), &mut self.generator.rng);
        let (group, mask, on) = (rng.u32(..4), rng.u32(..4), rng.bool());
        // Any value but zero is true.
        let (flag, world, setting) = (u32::from(on) << 8, WORLDS[rng.usize(..4)], rng.u8(..5));
        if attempt(|| match setting {
            0 => {
                body.thickness.fill(radius);
                pliant_scene_set_thickness(scene, handle, radius)
            }
            1 => {
                (body.group, body.mask) = (group, mask);
                pliant_scene_set_filter(scene, handle, group, mask)
            }
            2 => {
                body.world = world;
                pliant_scene_set_world(scene, handle, world.is_some().into(), world.unwrap_or(1))
            }
            3 => {
                body.is_static = on;
                pliant_scene_set_static(scene, handle, flag)
            }
            _ => {
                body.self_collision = on;
                pliant_scene_set_self_collision(scene, handle, flag)
            }
        }) {
            self.mirror.replace(id, body);
            self.follow(id);
        }
        let (body, mut found) = (self.mirror.body(id), pliant_body_settings::default());
        ok(unsafe { pliant_scene_settings(scene, handle, &mut found, size_of_val(&found)) });
        let expected = pliant_body_settings {
            // The oracle has no place for the thickness of a body without vertices.
            thickness: body.thickness.iter().copied().reduce(f64::max).unwrap_or(found.thickness),
            self_collision: body.self_collision.into(),
            is_static: body.is_static.into(),
            group: body.group,
            mask: body.mask,
            has_world: body.world.is_some().into(),
            world: body.world.unwrap_or(0),
            ..Default::default()
        };
        assert_eq!(found, expected);
    }

    fn exclude(&mut self, a: BodyId, b: BodyId) {
        let Self { c, mirror, generator, .. } = self;
        let (scene, first, second) = (c.0, a.into(), b.into());
        match generator.rng.u8(..3) {
            0 => {
                if attempt(|| pliant_scene_exclude(scene, first, second)) {
                    mirror.exclude(a, b);
                }
            }
            1 => {
                if attempt(|| pliant_scene_clear_exclusions(scene, first, second)) {
                    mirror.clear_exclusions(a, b);
                }
            }
            _ => {
                let [of_a, of_b] = [a, b].map(|id| {
                    let vertices = 0..mirror.body(id).positions.len() as u32;
                    Vec::from_iter(vertices.filter(|_| generator.one_in(3)))
                });
                let [(i, m), (j, n)] = [&of_a, &of_b].map(|own| (own.as_ptr(), own.len()));
                if attempt(|| unsafe {
                    pliant_scene_exclude_vertices(scene, first, i, m, second, j, n)
                }) {
                    mirror.exclude_vertices(a, of_a, b, of_b);
                }
            }
        }
    }
}
