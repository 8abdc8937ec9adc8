//! The bodies together, and the order of a step.

use std::time::{Duration, Instant};

use pliant::{
    BodyId, Cause, Contact, ContactOptions, Error, PickOptions, ProximityOptions, Ray, Results,
    Scene, Scope,
};
use pliant_io::Cells;

use crate::body::Body;
use crate::link::Link;
use crate::{Dragger, Material, Part, Pose, Response, Settings, cut, shapes, sweep};

/// The steps in which a contact's damper lets it shed its depth. A vertex is found a step after it
/// went in, so with fewer it could come out faster than that.
const RELEASE_STEPS: f64 = 2.0;
/// The greatest clearance, in skins.
const REACH: f64 = 2.0;

/// What a step found, and how long it took. All but the times are the same in every run.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// Vertices in solids at its start, or penetrations.
    pub contacts: usize,
    /// The greatest of their depths.
    pub deepest: f64,
    /// Pairs near a shell, a strand or a particle at its start.
    pub proximities: usize,
    /// Pairs that would have passed through each other, over all rounds.
    pub impacts: usize,
    /// Searches for impacts.
    pub rounds: usize,
    /// Impacts that nothing could prevent, as where a tool crushes cloth against another.
    pub unresolved: usize,
    /// Faces that blades parted.
    pub cuts: usize,
    /// The kinetic energy at its end.
    pub energy: f64,
    /// Setting positions, and finding contacts with their depths.
    pub contact_time: Duration,
    /// Finding proximities, and finding and preventing impacts.
    pub surface_time: Duration,
    /// Forces, motion and cutting.
    pub solver_time: Duration,
}

/// Bodies that move and collide.
#[derive(Debug)]
pub struct World {
    /// The surroundings and the size of a step.
    pub settings: Settings,
    /// The springs that pull on bodies.
    pub draggers: Vec<Dragger>,
    scene: Scene,
    /// By [`BodyId::index`].
    bodies: Vec<Body>,
    contacts: Vec<Link>,
    proximities: Vec<Link>,
    time: f64,
}

impl World {
    /// A world at time zero.
    ///
    /// # Errors
    /// As for [`add`](Self::add).
    pub fn new(settings: Settings, parts: impl IntoIterator<Item = Part>) -> Result<Self, Error> {
        let mut world = Self {
            settings,
            draggers: Vec::new(),
            scene: Scene::new(),
            bodies: Vec::new(),
            contacts: Vec::new(),
            proximities: Vec::new(),
            time: 0.0,
        };
        parts.into_iter().try_for_each(|part| world.add(part).map(drop))?;
        Ok(world)
    }

    /// Adds a body.
    ///
    /// # Errors
    /// The scene refuses its mesh or its thickness.
    pub fn add(&mut self, part: Part) -> Result<BodyId, Error> {
        let id = self.scene.add(part.described())?;
        let body = Body::new(id, part);
        match self.bodies.get_mut(id.index()) {
            Some(slot) => *slot = body,
            None => self.bodies.push(body),
        }
        Ok(id)
    }

    /// Removes a body.
    ///
    /// # Errors
    /// A stale id.
    pub fn remove(&mut self, id: BodyId) -> Result<(), Error> {
        self.scene.remove(id)?;
        self.contacts.clear();
        let nothing = Part::tool(shapes::mesh([], Cells::Tets(Vec::new())));
        self.bodies[id.index()] = Body::new(id, nothing);
        self.bodies[id.index()].id = None;
        Ok(())
    }

    /// All bodies, by ascending id.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, &Body)> {
        self.bodies.iter().filter_map(|body| Some((body.id?, body)))
    }

    /// One body, unless the id is stale.
    pub fn body(&self, id: BodyId) -> Option<&Body> {
        self.bodies.get(id.index()).filter(|body| body.id == Some(id))
    }

    /// Gives a body another material.
    ///
    /// # Errors
    /// A stale id.
    pub fn set_material(&mut self, id: BodyId, material: Material) -> Result<(), Error> {
        let body = find(&mut self.bodies, id)?;
        body.part.material = material;
        body.rebuild();
        Ok(())
    }

    /// Takes a tool, a blade or a body's pinned vertices to `pose` in the next step, and off any path.
    ///
    /// # Errors
    /// A stale id.
    pub fn set_pose(&mut self, id: BodyId, pose: Pose) -> Result<(), Error> {
        let body = find(&mut self.bodies, id)?;
        body.part.path.clear();
        body.goal = pose;
        Ok(())
    }

    /// Puts a body's vertices at `positions` at once, as when frames are played back.
    ///
    /// # Errors
    /// A stale id, or the scene refuses the positions.
    pub fn place(&mut self, id: BodyId, positions: &[[f64; 3]]) -> Result<(), Error> {
        self.scene.set_positions(id, positions)?;
        let body = find(&mut self.bodies, id)?;
        body.part.mesh.positions.copy_from_slice(positions);
        body.nodes.iter_mut().zip(positions).for_each(|(node, &at)| node.position = at.into());
        Ok(())
    }

    /// The seconds that have passed in it.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The scene, with every body where it is now.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The scene, for queries, exclusions, and the choice of strategy and threads. Bodies must be
    /// added, moved and removed through the world.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// The contacts that the next step will respond to.
    ///
    /// # Errors
    /// The query's.
    pub fn contacts(&mut self) -> Result<Results<Contact>, Error> {
        self.scene.contacts_with(ContactOptions::new().depth(self.settings.depth))
    }

    /// A dragger at the first point along a ray, to be put among the [`draggers`](Self::draggers).
    ///
    /// # Errors
    /// A ray that is not finite.
    pub fn grab(&mut self, ray: Ray) -> Result<Option<Dragger>, Error> {
        let mut hit = [None];
        self.scene.picker_with(PickOptions::new().tets(false))?.rays(&[ray], &mut hit)?;
        Ok(hit[0].map(Dragger::from))
    }

    /// Moves on by one time step.
    ///
    /// # Errors
    /// A query is cancelled or reaches a cap, or a position is no longer finite. The step is then
    /// half done, and the world should be made anew.
    pub fn step(&mut self) -> Result<Report, Error> {
        let (mut report, seconds) = (Report::default(), self.settings.time_step);
        let mut clock = Instant::now();
        let mut lap = || std::mem::replace(&mut clock, Instant::now()).elapsed();
        self.proximities.clear();
        self.bodies.iter_mut().for_each(|body| body.bounds.clear());
        let response = self.settings.response;
        match response {
            Response::Contacts => self.link_contacts(&mut report)?,
            Response::Penetrations => self.link_penetrations(&mut report)?,
            Response::Bounds { .. } => self.contacts.clear(),
        }
        report.contact_time = lap();

        let thin =
            self.bodies().filter(|(_, body)| body.is_thin() && response == Response::Contacts);
        let thin = Vec::from_iter(thin.map(|(id, _)| id));
        if let Response::Bounds { skin } = response {
            self.bound(skin, &mut report)?;
        } else if !thin.is_empty() {
            self.link_proximities(&thin, &mut report)?;
        }
        report.surface_time = lap();

        self.integrate();
        report.solver_time = lap();

        if !thin.is_empty() {
            sweep::untangle(&mut self.scene, &mut self.bodies, &thin, seconds, &mut report)?;
        }
        report.surface_time += lap();

        moving(&mut self.bodies).try_for_each(|body| body.end_step(&mut self.scene))?;
        report.contact_time += lap();

        report.cuts = cut::cut(&mut self.scene, &mut self.bodies)?;
        report.energy = moving(&mut self.bodies).fold(0.0, |sum, body| sum + body.kinetic_energy());
        report.solver_time += lap();
        Ok(report)
    }

    fn link_contacts(&mut self, report: &mut Report) -> Result<(), Error> {
        let contacts = self.contacts()?;
        let ways = contacts.iter().filter_map(|contact| contact.penetration);
        report.contacts = contacts.len();
        report.deepest = ways.map(|way| way.depth).fold(0.0, f64::max);
        let links = contacts.iter().filter_map(|c| Link::contact(&self.bodies, &self.scene, c));
        self.contacts = with_held(links, &self.contacts, &self.bodies, Link::key);
        Ok(())
    }

    fn link_penetrations(&mut self, report: &mut Report) -> Result<(), Error> {
        let records = self.scene.penetrations()?;
        report.contacts = records.len();
        report.deepest = records.iter().map(|record| record.depth).fold(0.0, f64::max);
        let links = records.iter().map(|own| {
            Link::pair(
                &self.bodies,
                own.kind,
                [own.body_a, own.body_b],
                own.vertices,
                own.weights,
                own.normal,
            )
        });
        self.contacts = with_held(links, &self.contacts, &self.bodies, |link| link.corners);
        Ok(())
    }

    /// Gives each vertex its bound, and links the contacts that come within the `skin`.
    fn bound(&mut self, skin: f64, report: &mut Report) -> Result<(), Error> {
        self.bodies.iter_mut().for_each(|body| body.bounds.resize(body.nodes.len(), f64::INFINITY));
        for room in self.scene.clearances(REACH * skin)? {
            self.bodies[room.body.index()].bounds[room.vertex as usize] = room.bound;
        }
        let pairs =
            self.scene.proximities_with(1.5 * skin, ProximityOptions::new().reduce(true))?;
        report.proximities = pairs.len();
        self.proximities.extend(pairs.iter().map(|own| {
            let mut link = Link::pair(
                &self.bodies,
                own.kind,
                [own.body_a, own.body_b],
                own.vertices,
                own.weights,
                own.normal,
            );
            link.gap += skin;
            link
        }));
        Ok(())
    }

    /// Looks beyond the thicknesses, for pairs that come within them during the step.
    fn link_proximities(&mut self, thin: &[BodyId], report: &mut Report) -> Result<(), Error> {
        let thickest = self.bodies.iter().map(|body| body.part.thickness).fold(0.0, f64::max);
        let options = ProximityOptions::new().scope(Scope::Involving(thin));
        let pairs = self.scene.proximities_with(thickest, options)?;
        report.proximities = pairs.len();
        self.proximities.extend(pairs.iter().map(|pair| {
            let ids = [pair.body_a, pair.body_b];
            Link::pair(&self.bodies, pair.kind, ids, pair.vertices, pair.weights, pair.normal)
        }));
        Ok(())
    }

    fn integrate(&mut self) {
        let Self { settings, draggers, bodies, contacts, proximities, time, .. } = self;
        let substeps = settings.substeps.max(1);
        let seconds = settings.time_step / f64::from(substeps);
        let spring = (settings.penalty * seconds).powi(2);
        let damper = spring * RELEASE_STEPS * f64::from(substeps);
        *time += settings.time_step;
        bodies.iter_mut().for_each(|body| body.begin_step(*time, settings.time_step));
        for _ in 0..substeps {
            moving(bodies).for_each(|body| body.advance(settings, seconds));
            for dragger in &*draggers {
                find(bodies, dragger.body).into_iter().for_each(|body| dragger.pull(body, seconds));
            }
            let links = contacts.iter_mut().chain(&mut *proximities).filter(|link| link.give > 0.0);
            links.for_each(|link| link.push(bodies, spring, damper));
            moving(bodies).for_each(|body| body.settle(settings, seconds));
        }
        moving(bodies).for_each(|body| body.damp(settings.time_step));
    }
}

/// The new links, and those of the `old` that still hold and have a key of their own.
///
/// A vertex under load may end a step a hair outside. Letting go of it would make it chatter.
fn with_held<K: Ord>(
    new: impl Iterator<Item = Link>,
    old: &[Link],
    bodies: &[Body],
    key: fn(&Link) -> K,
) -> Vec<Link> {
    let mut links =
        Vec::from_iter(new.chain(old.iter().filter(|link| link.holds(bodies)).copied()));
    links.sort_by_key(key);
    links.dedup_by_key(|link| key(link));
    links
}

fn moving(bodies: &mut [Body]) -> impl Iterator<Item = &mut Body> {
    bodies.iter_mut().filter(|body| body.moves)
}

fn find(bodies: &mut [Body], id: BodyId) -> Result<&mut Body, Cause> {
    bodies.get_mut(id.index()).filter(|body| body.id == Some(id)).ok_or(Cause::StaleBody)
}
