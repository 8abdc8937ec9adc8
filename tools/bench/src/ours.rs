//! Pliant as a contender, through the API that its users call.

use pliant::{
    Body, BodyId, CandidateKind, CandidateOptions, Candidates, Clearance, Contact, ContactOptions,
    Impact, Interpenetration, Intersection, IntersectionOptions, Proximity, Rayon, Results, Scene,
};

use crate::Result;
use crate::shapes::Shape;
use crate::workload::{Answer, Contender, Frame, Job};

enum Found {
    Nothing,
    Contacts(Results<Contact>),
    Intersections(Results<Intersection>),
    Candidates(Candidates),
    Proximities(Results<Proximity>),
    Impacts(Results<Impact>),
    Penetrations(Results<Interpenetration>),
    Clearances(Results<Clearance>),
}

pub struct Ours<'a> {
    job: Job,
    frames: &'a [Frame],
    pub scene: Scene,
    ids: Vec<BodyId>,
    found: Found,
}

pub fn body(shape: &Shape) -> Body<'_> {
    match shape.arity {
        _ if shape.corners.is_empty() => Body::particles(&shape.points),
        4 => Body::solid(&shape.points, shape.corners.as_chunks().0),
        _ => Body::shell(&shape.points, shape.corners.as_chunks().0),
    }
}

impl<'a> Ours<'a> {
    pub fn new(job: Job, frames: &'a [Frame], threads: usize) -> Result<Self> {
        let mut scene = Scene::new();
        scene.set_executor(Rayon::with_threads(threads)?);
        let ids = frames[0]
            .start
            .iter()
            .map(|shape| Ok(scene.add(body(shape))?))
            .collect::<Result<_>>()?;
        Ok(Self { job, frames, scene, ids, found: Found::Nothing })
    }

    pub fn set(&mut self, frame: usize) -> Result<()> {
        let Frame { start, end } = &self.frames[frame];
        for (i, &id) in self.ids.iter().enumerate() {
            match end {
                Some(end) => self.scene.set_step(id, &start[i].points, &end[i].points)?,
                None => self.scene.set_positions(id, &start[i].points)?,
            }
        }
        Ok(())
    }

    fn query(&mut self) -> Result<()> {
        self.found = Found::Nothing;
        self.found = match self.job {
            Job::Contacts => Found::Contacts(self.scene.contacts()?),
            Job::Intersections { skip_neighbours } => {
                let options = IntersectionOptions::new().skip_neighbours(skip_neighbours);
                Found::Intersections(self.scene.intersections_with(options)?)
            }
            Job::Depths(method) => {
                Found::Contacts(self.scene.contacts_with(ContactOptions::new().depth(method))?)
            }
            Job::Penetrations => Found::Penetrations(self.scene.penetrations()?),
            Job::Clearances(limit) => Found::Clearances(self.scene.clearances(limit)?),
            Job::SweptBoxes => {
                let options = CandidateOptions::new().swept(true);
                Found::Candidates(self.scene.candidates_with(CandidateKind::FaceFace, options)?)
            }
            Job::Proximities(distance) => Found::Proximities(self.scene.proximities(distance)?),
            Job::Impacts => Found::Impacts(self.scene.impacts()?),
        };
        Ok(())
    }

    /// The bytes of the latest results. A candidate counts as two ids.
    pub fn result_bytes(&self) -> usize {
        match &self.found {
            Found::Nothing => 0,
            Found::Contacts(all) => size_of_val::<[_]>(all),
            Found::Intersections(all) => size_of_val::<[_]>(all),
            Found::Candidates(all) => 8 * all.len(),
            Found::Proximities(all) => size_of_val::<[_]>(all),
            Found::Impacts(all) => size_of_val::<[_]>(all),
            Found::Penetrations(all) => size_of_val::<[_]>(all),
            Found::Clearances(all) => size_of_val::<[_]>(all),
        }
    }

    fn offsets(&self, size: fn(&Shape) -> usize) -> impl Fn(BodyId, u32) -> u32 {
        let sizes = self.frames[0].start.iter().map(|shape| size(shape) as u32);
        let offsets: Vec<u32> =
            sizes.scan(0, |sum, size| Some(std::mem::replace(sum, *sum + size))).collect();
        move |body, id| offsets[body.index()] + id
    }
}

impl Contender for Ours<'_> {
    fn run(&mut self, frame: usize) -> Result<()> {
        self.set(frame)?;
        self.query()
    }

    fn answer(&self, _: usize) -> Answer {
        let (vertex, element) =
            (self.offsets(|shape| shape.points.len()), self.offsets(Shape::count));
        match &self.found {
            Found::Nothing => Vec::new(),
            // These are only ever compared with Pliant's own.
            Found::Proximities(all) => all.iter().map(|p| (p.element_a, p.element_b)).collect(),
            Found::Impacts(all) => all.iter().map(|p| (p.element_a, p.element_b)).collect(),
            Found::Penetrations(all) => {
                all.iter().map(|p| (p.vertices[0], p.vertices[3])).collect()
            }
            Found::Clearances(all) => {
                all.iter().map(|p| (p.vertex, (p.clearance as f32).to_bits())).collect()
            }
            Found::Contacts(all) => all
                .iter()
                .map(|c| (vertex(c.body, c.vertex), element(c.other_body, c.tet)))
                .collect(),
            Found::Intersections(all) => all
                .iter()
                .map(|p| (element(p.body_a, p.element_a), element(p.body_b, p.element_b)))
                .collect(),
            Found::Candidates(all) => all
                .iter()
                .map(|p| (element(p.body_a, p.element_a), element(p.body_b, p.element_b)))
                .collect(),
        }
    }
}
