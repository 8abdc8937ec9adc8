//! The answers of queries, drawn over the bodies.

use std::collections::BTreeSet;

use anyhow::Result;
use glam::DVec3;
use pliant::{IntersectionOptions, Span, VolumeOptions};
use pliant_io::Cells;
use pliant_io::wording::counted;
use pliant_sim::World;

use super::drawing::{Colour, Drawing, Stroke, faded, rgb};
use crate::action::Spot;
use crate::session::Session;
use crate::view::View;

pub const RED: Colour = rgb(0xff2040);
const YELLOW: Colour = rgb(0xffe014);
const MAGENTA: Colour = rgb(0xff4df0);
const GREEN: Colour = rgb(0x3dff8b);
const WHITE: Colour = rgb(0xffffff);
/// The most results of one query that are drawn.
const MOST: usize = 200_000;

/// As in "3 contacts", and how many are drawn if that is not all.
fn tally(count: usize, noun: [&'static str; 2]) -> String {
    counted(count, noun) + &if count > MOST { format!(" ({MOST} drawn)") } else { String::new() }
}

pub fn contacts(session: &mut Session, view: &View, drawing: &mut Drawing) -> Result<()> {
    let contacts = session.world.contacts()?;
    let mut deepest = 0.0_f64;
    for contact in contacts.iter().take(MOST) {
        let Some(body) = session.world.body(contact.body) else { continue };
        let point = DVec3::from(body.mesh().positions[contact.vertex as usize]);
        drawing.marks.push(drawing.line([point; 2], 1.7, YELLOW));
        if let Some(way) = contact.penetration {
            let tip = point + DVec3::from(way.normal) * way.depth * view.arrow;
            let neck = point.lerp(tip, 0.7);
            let head = Stroke { pens: [2.2, 0.3], ..drawing.line([neck, tip], 0.0, YELLOW) };
            drawing.marks.extend([drawing.line([point, neck], 0.6, YELLOW), head]);
            deepest = deepest.max(way.depth);
        }
    }
    let count = tally(contacts.len(), ["contact", "contacts"]);
    let line = if deepest > 0.0 { format!("{count}, up to {deepest:.1e} deep") } else { count };
    drawing.legend.push((YELLOW, line));
    if !session.stage.frames.is_empty() {
        for &point in session.impacts.iter().take(MOST) {
            drawing.marks.push(drawing.line([point; 2], 1.6, MAGENTA));
        }
        let count = tally(session.impacts.len(), ["impact", "impacts"]);
        drawing.legend.push((MAGENTA, count + " since the frame before"));
    }
    Ok(())
}

pub fn intersections(world: &mut World, drawing: &mut Drawing) -> Result<()> {
    let pairs = world.scene_mut().intersections_with(IntersectionOptions::new().locate(true))?;
    let drawn = &pairs[..pairs.len().min(MOST)];
    let elements = drawn.iter().flat_map(|p| [(p.body_a, p.element_a), (p.body_b, p.element_b)]);
    for (id, element) in BTreeSet::from_iter(elements) {
        let Some(mesh) = world.body(id).map(|body| body.mesh()) else { continue };
        let point = |vertex: u32| mesh.positions[vertex as usize];
        if let Cells::Segments(segments) = &mesh.cells {
            drawing.marks.push(drawing.line(segments[element as usize].map(point), 1.5, RED));
        } else {
            let corners = world.scene().triangles(id)?[element as usize].map(point);
            drawing.mark_triangle(corners, faded(RED, 110));
        }
    }
    for ends in drawn.iter().filter_map(|pair| pair.meeting) {
        drawing.marks.push(drawing.line(ends, 0.9, WHITE));
    }
    drawing.legend.push((RED, tally(pairs.len(), ["intersecting pair", "intersecting pairs"])));
    Ok(())
}

/// The narrower side of a span's pixel.
pub fn width(span: &Span) -> f64 {
    let across = (0..3).filter(|&axis| span.start[axis] == span.end[axis]);
    across.map(|axis| span.size[axis]).reduce(f64::min).unwrap_or(0.0)
}

pub fn overlaps(world: &mut World, view: &View, drawing: &mut Drawing) -> Result<()> {
    let options = VolumeOptions::new().resolution(view.rays / 4).spans(true).skip_open(true);
    let volumes = world.scene_mut().volumes_with(options)?;
    let spans = (0..volumes.len()).flat_map(|volume| volumes.spans(volume));
    for span in spans.clone().take(MOST) {
        drawing.marks.push(drawing.line([span.start, span.end], 0.6, faded(GREEN, 130)));
    }
    let volume = volumes.iter().fold(0.0, |sum, own| sum + own.volume);
    let count = tally(spans.count(), ["span", "spans"]);
    drawing.legend.push((GREEN, format!("{count} of overlap, with a volume of {volume:.2e}")));
    Ok(())
}

/// The springs by which the mouse pulls.
pub fn springs(world: &World, drawing: &mut Drawing) {
    for own in &world.draggers {
        let spot = Spot { body: own.body.index(), vertices: own.vertices, weights: own.weights };
        if let Some((_, point)) = spot.locate(world) {
            let lines = [([point, own.target], 1.0), ([point; 2], 3.5)];
            drawing.marks.extend(lines.map(|(ends, pen)| drawing.line(ends, pen, WHITE)));
        }
    }
}
