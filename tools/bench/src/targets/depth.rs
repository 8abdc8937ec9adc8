//! The table of penetration depths against parry3d's closest points.

use glam::DVec3;
use parry3d::math::Vector;
use parry3d::query::PointQuery;
use parry3d::shape::Triangle;
use pliant::{BodyId, Contact, ContactOptions, DepthMethod, Results, Scene, Serial};
use rayon::prelude::*;

use super::{at_least, at_most};
use crate::ours::body;
use crate::parry::{Tree, Update};
use crate::shapes::Shape;
use crate::timing::{figure, race};
use crate::workload::{Answer, Contender};
use crate::{Options, Result};

/// A mesh of the data folder, and the offset of the copy that its list of contacts is for.
const ROWS: [(&str, [f64; 3]); 3] = [
    ("armadillo-200k.node", [0.0755, 0.05, 0.145]),
    ("bunny.msh", [1.28, 0.216, 0.266]),
    ("spot.node", [0.292, 0.118, 0.189]),
];

pub fn table(options: &Options) -> Result<()> {
    println!(
        "| Mesh, twice | Contacts | Finding them, ms | With consistent depth, times as long | Target | With nearest | Target | Nearest depth alone, ms | parry3d, ms | Ratio | Target |"
    );
    println!("|---|--:|--:|--:|---|--:|---|--:|--:|--:|---|");
    let Some(data) = &options.data else { return Ok(()) };
    for (name, offset) in ROWS.into_iter().filter(|row| options.wants(&["Depth", row.0])) {
        let shape = Shape::read(&data.join("tets").join(name))?;
        let shapes = [shape.clone(), shape.map(|p| p + DVec3::from(offset))];
        println!("| {name} | {} |", row(&shapes, name == ROWS[0].0, options)?);
    }
    Ok(())
}

fn row(shapes: &[Shape; 2], has_targets: bool, options: &Options) -> Result<String> {
    let methods = [None, Some(DepthMethod::Consistent), Some(DepthMethod::Nearest)];
    let ours = methods.into_iter().map(|depth| Ours::new(shapes, depth));
    let mut ours = ours.collect::<Result<Vec<_>>>()?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let updates = [Update::Refit, Update::RefitInPlace].into_iter().filter(|_| !options.alone);
    let peers = updates.map(|update| Parry::new(&ours[0], update, &pool));
    let mut peers = peers.collect::<Result<Vec<_>>>()?;

    let mut all = Vec::from_iter(ours.iter_mut().map(|ours| ours as &mut dyn Contender));
    all.extend(peers.iter_mut().map(|peer| peer as &mut dyn Contender));
    let times = race(&mut all, 2, options.passes)?;
    let contacts = all[0].answer(0);
    if all.iter().any(|contender| contender.answer(0) != contacts) {
        return Err("the contenders measured different vertices".into());
    }
    // parry3d works in `f32`.
    let tolerance = 1e-5 * shapes[0].size();
    let close = |(contact, &distance): (&Contact, &f32)| {
        contact.penetration.is_some_and(|way| (way.depth - f64::from(distance)).abs() < tolerance)
    };
    if !peers.iter().all(|peer| ours[2].contacts().iter().zip(&peer.distances).all(close)) {
        return Err("parry3d's distances differ from the nearest depths".into());
    }

    let cells = |judge: fn(f64, f64) -> String, value: f64, target: f64| {
        if has_targets { judge(value, target) } else { format!("{} |", figure(value)) }
    };
    let (consistent, whole) =
        (cells(at_most, times[1] / times[0], 2.5), cells(at_most, times[2] / times[0], 4.0));
    let nearest = times[2] - times[0];
    let peer = times[3..].iter().copied().reduce(f64::min).map_or("| |".into(), |peer| {
        format!("{} | {}", figure(peer), cells(at_least, peer / nearest, 5.0))
    });
    Ok(format!(
        "{} | {} | {consistent} | {whole} | {} | {peer}",
        contacts.len(),
        figure(times[0]),
        figure(nearest)
    ))
}

/// Sets both bodies' positions, so that all indexes are refitted, and asks for the contacts.
struct Ours<'a> {
    shapes: &'a [Shape; 2],
    depth: Option<DepthMethod>,
    scene: Scene,
    ids: [BodyId; 2],
    found: Option<Results<Contact>>,
}

impl<'a> Ours<'a> {
    fn new(shapes: &'a [Shape; 2], depth: Option<DepthMethod>) -> Result<Self> {
        let mut scene = Scene::new();
        scene.set_executor(Serial);
        let mut add = |shape| scene.add(body(shape).self_collision(false));
        let ids = [add(&shapes[0])?, add(&shapes[1])?];
        let mut ours = Self { shapes, depth, scene, ids, found: None };
        ours.run(0)?;
        Ok(ours)
    }

    fn contacts(&self) -> &[Contact] {
        self.found.as_deref().unwrap_or_default()
    }
}

impl Contender for Ours<'_> {
    fn run(&mut self, _: usize) -> Result<()> {
        self.found = None;
        for (&id, shape) in self.ids.iter().zip(self.shapes) {
            self.scene.set_positions(id, &shape.points)?;
        }
        self.found = Some(self.scene.contacts_with(ContactOptions::new().depth(self.depth))?);
        Ok(())
    }

    fn answer(&self, _: usize) -> Answer {
        self.contacts().iter().map(|c| (c.body.index() as u32, c.vertex)).collect()
    }
}

/// Is given the contacts, refits a tree over each boundary, and projects each vertex on the other.
struct Parry<'a> {
    update: Update,
    pool: &'a rayon::ThreadPool,
    points: [Vec<Vector>; 2],
    faces: Vec<[u32; 3]>,
    trees: [Tree; 2],
    vertices: Answer,
    distances: Vec<f32>,
}

impl<'a> Parry<'a> {
    fn new(ours: &Ours<'_>, update: Update, pool: &'a rayon::ThreadPool) -> Result<Self> {
        let round =
            |shape: &Shape| shape.points.iter().map(|p| p.map(|x| x as f32).into()).collect();
        Ok(Self {
            update,
            pool,
            points: ours.shapes.each_ref().map(round),
            faces: ours.scene.triangles(ours.ids[0])?.to_vec(),
            trees: Default::default(),
            vertices: ours.answer(0),
            distances: Vec::new(),
        })
    }
}

impl Contender for Parry<'_> {
    fn run(&mut self, _: usize) -> Result<()> {
        let Self { update, pool, points, faces, trees, vertices, distances } = self;
        let triangle = |body: usize, face: usize| {
            let [a, b, c] = faces[face].map(|vertex| points[body][vertex as usize]);
            Triangle::new(a, b, c)
        };
        pool.install(|| {
            for (body, tree) in trees.iter_mut().enumerate() {
                tree.update(*update, faces.len(), |face| triangle(body, face).local_aabb());
            }
            let found = vertices.par_iter().map(|&(body, vertex)| {
                let (point, other) = (points[body as usize][vertex as usize], 1 - body as usize);
                let nearest = trees[other].bvh.project_point(point, f32::MAX, |face, _| {
                    Some(triangle(other, face as usize).project_local_point(point, true))
                });
                nearest.map_or(f32::INFINITY, |(_, (distance, _))| distance)
            });
            found.collect_into_vec(distances);
        });
        Ok(())
    }

    fn answer(&self, _: usize) -> Answer {
        let found = self.vertices.iter().zip(&self.distances).filter(|(_, d)| d.is_finite());
        found.map(|(&vertex, _)| vertex).collect()
    }
}
