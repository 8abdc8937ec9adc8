//! From a session to a drawing, and from a pixel back to a body.

mod cells;
mod drawing;
mod look;
mod marks;
mod skin;
mod surface;

use std::collections::BTreeMap;

use anyhow::Result;
use glam::DVec3;
use pliant::{BodyId, Cause, PickOptions, Ray, Region, Scene, VolumeOptions};
use pliant_io::Cells;
use pliant_sim::{Body, Role, World, extent};

pub use self::drawing::{Colour, Drawing, Stroke, Tet, Vertex, rgb};
use self::drawing::{faded, mix};
use self::look::{Look, Opening, tets};
pub use self::skin::Skin;
use crate::action::Spot;
use crate::camera::Sight;
use crate::session::Session;
use crate::view::{Layer, Style, View};

/// Soft bodies take turns with these. None is near the colours of collisions.
const BODIES: [Colour; 6] =
    [rgb(0xe8837c), rgb(0x6fa8e8), rgb(0x7cc79a), rgb(0xb09ae6), rgb(0xcdbf9f), rgb(0x64c4cc)];
const STEEL: Colour = rgb(0xaab4c0);
const PARTICLE: Colour = rgb(0xc9ecff);
const WHITE: Colour = rgb(0xffffff);
const INK: Colour = rgb(0x141a22);
/// The angle by which a click may miss a particle, or a vertex of a strand.
const SLACK: f64 = 0.006;

#[derive(Default)]
pub struct Artist {
    looks: BTreeMap<BodyId, Look>,
}

/// Of the surface, and of sections.
fn colours(id: BodyId, body: &Body, view: &View, is_selected: bool) -> [Colour; 2] {
    let own = match (body.role(), &body.mesh().cells) {
        (Role::Soft, Cells::Points) => PARTICLE,
        (Role::Soft, _) => BODIES[id.index() % BODIES.len()],
        (Role::Tool, _) => STEEL,
        (Role::Blade, _) => mix(STEEL, WHITE, 0.8),
    };
    let own = if is_selected { mix(own, WHITE, 0.25) } else { own };
    let opacity = if view.shows(Layer::Glass) && body.role() == Role::Soft { 45 } else { u8::MAX };
    [own, mix(own, WHITE, 0.35)].map(|colour| faded(colour, opacity))
}

impl Artist {
    fn refresh(&mut self, world: &World, view: &View) -> Result<()> {
        self.looks.retain(|&id, _| world.body(id).is_some());
        for (id, body) in world.bodies() {
            let wanted = (Opening::of(body, view), body.mesh().positions.len());
            if self.looks.get(&id).is_none_or(|look| look.made_for != wanted) {
                self.looks.insert(id, Look::new(body, world.scene().triangles(id)?, wanted.0)?);
            }
        }
        Ok(())
    }

    /// A view whose query fails says so in the legend.
    pub fn draw(
        &mut self,
        session: &mut Session,
        view: &View,
        selected: Option<BodyId>,
    ) -> Drawing {
        let (centre, radius) = session.stage.sphere();
        let floor = session.world.settings.walls.iter().find(|wall| wall.normal == DVec3::Y);
        let floor = floor.map(|wall| ((wall.offset - centre.y) / radius) as f32);
        let mut drawing = Drawing { centre, radius, floor, ..Drawing::default() };
        let bodies = self.bodies(session, view, selected, &mut drawing);
        let layers = view.layers.iter().map(|layer| match layer {
            Layer::Contacts => marks::contacts(session, view, &mut drawing),
            Layer::Intersections => marks::intersections(&mut session.world, &mut drawing),
            Layer::Overlaps => marks::overlaps(&mut session.world, view, &mut drawing),
            Layer::Cells => cells::draw(&session.world, selected, view, &mut drawing),
            Layer::Edges | Layer::Glass | Layer::Cutaway | Layer::Closed => Ok(()),
        });
        let errors = Vec::from_iter([bodies].into_iter().chain(layers).filter_map(Result::err));
        drawing.legend.extend(errors.iter().map(|error| (marks::RED, format!("{error:#}"))));
        marks::springs(&session.world, &mut drawing);
        drawing
    }

    fn bodies(
        &mut self,
        session: &mut Session,
        view: &View,
        selected: Option<BodyId>,
        drawing: &mut Drawing,
    ) -> Result<()> {
        self.refresh(&session.world, view)?;
        let faces: usize = self.looks.values().map(|look| look.faces.len()).sum();
        let rounds = 1 + usize::from(faces < 12_000) + usize::from(faces < 600);
        for (&id, look) in &self.looks {
            let spans = (view.style == Style::Spans).then(|| inside(session, id, view));
            let spans = spans.transpose()?.flatten();
            let Some(body) = session.world.body(id) else { continue };
            let colours @ [colour, _] = colours(id, body, view, selected == Some(id));
            let (points, solid) = (&body.mesh().positions, faded(colour, u8::MAX));
            let mut rod = |ends: [u32; 2]| {
                drawing.rod(
                    ends.map(|end| points[end as usize]),
                    body.part().thickness,
                    1.5,
                    solid,
                );
            };
            match (&body.mesh().cells, view.style, spans) {
                (Cells::Points, ..) => (0..points.len() as u32).for_each(|i| rod([i; 2])),
                (Cells::Segments(segments), ..) => segments.iter().copied().for_each(rod),
                (_, _, Some(volumes)) => {
                    for span in volumes.spans(0) {
                        drawing.rod([span.start, span.end], marks::width(span) / 3.0, 0.5, solid);
                    }
                }
                (Cells::Tets(_), Style::Tets, _) => look.draw_tets(body, solid, drawing),
                (Cells::Tets(_), Style::Fine, _) if body.role() == Role::Soft => {
                    let is_own = session.first == Some(id) && look.made_for.0 == Opening::None;
                    let own = session.stage.skin.as_ref().filter(|_| is_own);
                    let skin = own.unwrap_or_else(|| look.skin(body, rounds));
                    skin.draw(points, tets(body), colours, drawing);
                }
                _ => look.draw_surface(body, colours, drawing),
            }
            if view.shows(Layer::Edges) || (view.style == Style::Tets && tets(body).is_empty()) {
                // Over a fine surface they float, and must show against the background too.
                let ink = if view.style == Style::Fine { WHITE } else { INK };
                look.draw_edges(body, faded(ink, 130), drawing);
            }
        }
        Ok(())
    }

    /// The first point that shows along a line of sight.
    pub fn pick(&mut self, session: &Session, view: &View, sight: Sight) -> Result<Option<Spot>> {
        self.refresh(&session.world, view)?;
        let (centre, radius) = session.stage.sphere();
        let (eye, way) = (centre + radius * sight.eye, sight.way);
        let offset = |point: DVec3| (point - eye).reject_from_normalized(way).length();
        let mut found = Vec::new();
        for (id, body) in session.world.bodies() {
            let (points, faces) = (&body.mesh().positions, &self.looks[&id].faces);
            let [least, greatest] = extent(body.mesh());
            if faces.is_empty() {
                for (&point, vertex) in points.iter().zip(0..) {
                    let distance = (DVec3::from(point) - eye).dot(way);
                    if offset(point.into()) < body.part().thickness + SLACK * distance {
                        found.push((distance, id, [vertex; 3], [1.0, 0.0, 0.0]));
                    }
                }
            } else if offset(least.midpoint(greatest)) <= least.distance(greatest) / 2.0 {
                // The world's own scene would hit faces that are left out.
                let (mut scene, mut hit) = (Scene::new(), [None]);
                scene.add(pliant::Body::shell(points, faces))?;
                let picker = scene.picker_with(PickOptions::new().tets(false))?;
                picker.rays(&[Ray::new(eye.into(), way.into())], &mut hit)?;
                found.extend(hit[0].map(|hit| (hit.distance, id, hit.vertices, hit.weights)));
            }
        }
        let first = found.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        Ok(first.map(|(_, id, vertices, weights)| Spot { body: id.index(), vertices, weights }))
    }
}

/// The spans of a body, unless it has no closed surface.
fn inside(session: &mut Session, id: BodyId, view: &View) -> Result<Option<pliant::Volumes>> {
    let Some(body) = session.world.body(id) else { return Ok(None) };
    let [least, greatest] = extent(body.mesh());
    let share = (greatest - least).max_element() / (2.0 * session.stage.sphere().1);
    let rays = ((f64::from(view.rays) * share) as u32).clamp(4, view.rays);
    let options = VolumeOptions::new().resolution(rays).spans(true);
    match session.world.scene_mut().region(Region::Inside, [id; 2], options) {
        Err(error) if matches!(error.cause(), Cause::OpenSurface { .. }) => Ok(None),
        outcome => Ok(Some(outcome?)),
    }
}
