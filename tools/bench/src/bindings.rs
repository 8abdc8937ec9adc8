//! A frame through the C ABI and through Bevy against the same through Rust, on one thread.
//!
//! Each sets all positions as `f32`, finds the contacts, and reads every one of them.
#![allow(unsafe_code, reason = "it calls the C ABI")]

use std::ffi::CStr;

use bevy_app::App;
use bevy_ecs::entity::Entity;
use pliant::{Body, BodyId, Contact, ContactOptions, DepthMethod, Scene, Serial};
use pliant_bevy::{Collider, CollisionSettings, Collisions, PliantPlugin, Positions};
use pliant_ffi::*;

use crate::shapes::bars;
use crate::timing::{figure, race};
use crate::workload::{Answer, Contender, FRAMES};
use crate::{Options, Result};

struct Work {
    tets: Vec<Vec<[u32; 4]>>,
    /// By frame and body.
    positions: Vec<Vec<Vec<[f32; 3]>>>,
    depth: Option<DepthMethod>,
}

/// The number of a frame's contacts, and a checksum of them.
#[derive(Default, Clone, Copy)]
struct Digest(u32, u64);

impl Digest {
    fn add(self, vertex: u32, tet: u32, weight: f64, depth: f64) -> Self {
        let own = (u64::from(vertex) << 32 | u64::from(tet)) ^ (weight + depth).to_bits();
        Self(self.0 + 1, self.1.rotate_left(5) ^ own)
    }

    fn add_contact(self, own: &Contact) -> Self {
        self.add(own.vertex, own.tet, own.weights[0], own.penetration.map_or(0.0, |way| way.depth))
    }
}

/// A way to run a frame, and what it last found.
struct Way<'a>(Box<dyn FnMut(usize) -> Result<Digest> + 'a>, Digest);

impl<'a> Way<'a> {
    fn new(frame: impl FnMut(usize) -> Result<Digest> + 'a) -> Self {
        Self(Box::new(frame), Digest::default())
    }
}

impl Contender for Way<'_> {
    fn run(&mut self, frame: usize) -> Result<()> {
        self.0(frame).map(|digest| self.1 = digest)
    }

    fn answer(&self, _: usize) -> Answer {
        let Digest(count, sum) = self.1;
        vec![(count, 0), (sum as u32, (sum >> 32) as u32)]
    }
}

fn rust(work: &Work) -> Result<Way<'_>> {
    let mut scene = Scene::new();
    scene.set_executor(Serial);
    let bodies = work.positions[0].iter().zip(&work.tets);
    let ids = bodies.map(|(points, tets)| Ok(scene.add(Body::solid(points, tets))?));
    let ids: Vec<BodyId> = ids.collect::<Result<_>>()?;
    Ok(Way::new(move |frame| {
        for (&id, points) in ids.iter().zip(&work.positions[frame]) {
            scene.set_positions(id, points)?;
        }
        let contacts = scene.contacts_with(ContactOptions::new().depth(work.depth))?;
        Ok(contacts.iter().fold(Digest::default(), Digest::add_contact))
    }))
}

fn check(status: pliant_status) -> Result<()> {
    // SAFETY: The message ends in a zero.
    let message = || unsafe { CStr::from_ptr(pliant_error_message()) }.to_string_lossy();
    if status == PLIANT_OK { Ok(()) } else { Err(message().into()) }
}

struct Owned(pliant_scene);

impl Drop for Owned {
    fn drop(&mut self) {
        pliant_scene_destroy(self.0);
    }
}

/// It reads 64 records at a time, as `pliant.hpp` does.
fn c(work: &Work) -> Result<Way<'_>> {
    let view = |points: &[[f32; 3]]| pliant_f32(points.as_ptr().cast(), points.len(), 0);
    let (mut owned, mut bodies) = (Owned(pliant_scene::default()), Vec::new());
    let setup = pliant_scene_options { threads: 1, ..Default::default() };
    // SAFETY: The pointers are references.
    check(unsafe { pliant_scene_create(&setup, &mut owned.0) })?;
    for (points, tets) in work.positions[0].iter().zip(&work.tets) {
        let (positions, elements, element_count) = (view(points), tets.as_ptr().cast(), tets.len());
        let options =
            pliant_body_options { positions, elements, element_count, ..Default::default() };
        let mut body = pliant_body::default();
        // SAFETY: Each count is that of its slice.
        check(unsafe { pliant_scene_add(owned.0, &options, &mut body) })?;
        bodies.push(body);
    }
    let mut options =
        pliant_contact_options { size: size_of::<pliant_contact_options>(), ..Default::default() };
    options.depth = work.depth.map_or(PLIANT_DEPTH_NONE, |_| PLIANT_DEPTH_CONSISTENT);
    Ok(Way::new(move |frame| {
        let (Owned(scene), mut results, mut digest) =
            (&owned, pliant_results::default(), Digest::default());
        let mut held = [pliant_contact::default(); 64];
        // SAFETY: Each count is that of its slice.
        unsafe {
            for (&body, points) in bodies.iter().zip(&work.positions[frame]) {
                check(pliant_scene_set_positions(*scene, body, view(points)))?;
            }
            check(pliant_scene_contacts(*scene, &options, &mut results))?;
            for first in (0..results.count).step_by(64) {
                let (part, size) =
                    (&mut held[..(results.count - first).min(64)], size_of::<pliant_contact>());
                check(pliant_read_contacts(results, first, part.len(), part.as_mut_ptr(), size))?;
                digest = part
                    .iter()
                    .fold(digest, |sum, c| sum.add(c.vertex, c.tet, c.weights[0], c.depth));
            }
        }
        check(pliant_results_destroy(results)).map(|()| digest)
    }))
}

/// A whole update of an app that has no other plugin, and so no threads.
fn bevy(work: &Work) -> Way<'_> {
    let (mut app, mut settings) = (App::new(), CollisionSettings::default());
    (settings.depth, settings.intersections) = (work.depth, false);
    app.insert_resource(settings).add_plugins(PliantPlugin::default());
    let colliders = work.tets.iter().map(|tets| Collider::solid(tets.clone()));
    let entities: Vec<Entity> = app.world_mut().spawn_batch(colliders).collect();
    Way::new(move |frame| {
        for (&entity, points) in entities.iter().zip(&work.positions[frame]) {
            let mut own = app.world_mut().get_mut::<Positions>(entity).ok_or("no positions")?;
            own.clear();
            own.extend(points.iter().copied().map(glam::Vec3::from));
        }
        app.update();
        let contacts = app.world().resource::<Collisions>().contacts();
        Ok(contacts.iter().fold(Digest::default(), |sum, hit| sum.add_contact(&hit)))
    })
}

pub fn table(options: &Options) -> Result<()> {
    println!("| Scene | Depth | Contacts | Rust, ms | C | Bevy |\n|---|---|--:|--:|--:|--:|");
    for (count, depth) in
        [10, 100, 1000].into_iter().flat_map(|n| [(n, None), (n, Some(DepthMethod::Consistent))])
    {
        let name = format!("{count} bars");
        if !options.wants(&[&name]) {
            continue;
        }
        let frames = Vec::from_iter((0..FRAMES).map(|i| bars(count, 0, i as f64 / 2.0)));
        let rounded = |points: &[[f64; 3]]| points.iter().map(|p| p.map(|x| x as f32)).collect();
        let work = Work {
            tets: frames[0].iter().map(|bar| bar.corners.as_chunks().0.into()).collect(),
            positions: frames
                .iter()
                .map(|all| all.iter().map(|bar| rounded(&bar.points)).collect())
                .collect(),
            depth,
        };
        let mut ways = [rust(&work)?, c(&work)?, bevy(&work)];
        let mut all = ways.each_mut().map(|way| way as &mut dyn Contender);
        crate::workload::agreed_results(&mut all, FRAMES)?;
        // Differences of a few percent take many passes to show.
        let times = race(&mut all, FRAMES, options.passes * 1000 / count)?;
        let [c, bevy] = [1, 2].map(|way| 100.0 * (times[way] / times[0] - 1.0));
        let (depth, contacts) = (depth.map_or("none", |_| "consistent"), ways[0].1.0);
        println!(
            "| {name} | {depth} | {contacts} | {} | {c:+.1}% | {bevy:+.1}% |",
            figure(times[0])
        );
    }
    Ok(())
}
