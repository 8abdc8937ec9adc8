//! The input decks of Abaqus and CalculiX, `.inp`: flat, or as an assembly of parts.

mod deck;
mod types;

use glam::{DAffine3, DMat3, DVec3};
use hashbrown::HashMap;

use self::deck::{Block, Deck, Line};
use crate::builder::Builder;
use crate::error::{Parsed, quote};
use crate::scalar::whole;
use crate::shape::Shape;
use crate::tags::Tags;

/// Keywords that make or move nodes and elements by rules, which are not followed.
const GENERATORS: [&str; 7] = ["NGEN", "NFILL", "NCOPY", "NMAP", "ELGEN", "ELCOPY", "IMPORT"];

/// Nodes and elements that share their labels: those of an instance, or all that are in none.
struct Scope<'a> {
    blocks: Vec<&'a Block>,
    /// That of the instance.
    name: Option<&'a str>,
    placement: DAffine3,
}

pub(crate) fn read(bytes: &[u8], mesh: &mut Builder) -> Parsed {
    let deck = &Deck::new(bytes, mesh)?;
    mesh.has_finite_elements = true;
    let (mut parts, mut scopes, mut loose) = (Vec::new(), Vec::new(), Vec::new());
    let mut part_numbers = HashMap::new();
    let mut blocks = deck.blocks.iter();
    while let Some(block) = blocks.next() {
        let name = block.get("NAME");
        match &*block.keyword {
            "PART" => {
                part_numbers.insert(name.map(str::to_uppercase), parts.len());
                let blocks = inside(deck, block, &mut blocks)?;
                parts.push(Scope { blocks, name, placement: DAffine3::IDENTITY });
            }
            "INSTANCE" => {
                let part = part_numbers.get(&block.get("PART").map(str::to_uppercase));
                let unknown = || deck.fault(&block.line, "the instance's `PART` is not defined");
                let of_part = &parts[*part.ok_or_else(unknown)?].blocks;
                let lines = of_part.iter().flat_map(|block| block.data.iter().chain([&block.line]));
                let bytes = lines.map(|line| deck.text(line).len()).sum();
                mesh.inflate(bytes, block.line.place())
                    .map_err(|f| deck.in_file(&block.line, f))?;
                let blocks = [of_part.clone(), inside(deck, block, &mut blocks)?].concat();
                scopes.push(Scope { blocks, name, placement: placement(deck, block)? });
            }
            "KEYWORD" => return Err(deck.fault(&block.line, "LS-DYNA decks are not read")),
            "ASSEMBLY" => drop(inside(deck, block, &mut blocks.clone())?),
            _ => loose.push(block),
        }
    }
    if scopes.is_empty() {
        scopes = parts;
    }
    scopes.push(Scope { blocks: loose, name: None, placement: DAffine3::IDENTITY });
    scopes.iter().try_for_each(|scope| scope.read(deck, mesh))
}

/// Takes the blocks up to the `*END` of `start`.
fn inside<'a>(
    deck: &Deck,
    start: &Block,
    blocks: &mut impl Iterator<Item = &'a Block>,
) -> Parsed<Vec<&'a Block>> {
    let mut inside = Vec::new();
    for block in blocks.take_while(|block| block.keyword != start.keyword) {
        if block.keyword.strip_prefix("END") == Some(&start.keyword) {
            return Ok(inside);
        }
        inside.push(block);
    }
    Err(deck.fault(&start.line, format!("`*END {}` is missing", start.keyword)))
}

/// The point whose coordinates begin at `at`. Those that a line leaves out are 0.
fn point(numbers: &[f64], at: usize) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| numbers.get(at + axis).copied().unwrap_or(0.0)))
}

/// An instance is translated, and then turned by degrees about the line through two points.
fn placement(deck: &Deck, instance: &Block) -> Parsed<DAffine3> {
    let mut placement = DAffine3::IDENTITY;
    for line in &instance.data {
        let numbers = deck.reals(line)?;
        let (a, b) = (point(&numbers, 0), point(&numbers, 3));
        let step = match (numbers.len(), (b - a).try_normalize()) {
            (..=3, _) => DAffine3::from_translation(a),
            (7, _) if numbers[6] == 0.0 => DAffine3::IDENTITY,
            (7, Some(axis)) => {
                let turn = DAffine3::from_axis_angle(axis, numbers[6].to_radians());
                DAffine3::from_translation(a) * turn * DAffine3::from_translation(-a)
            }
            _ => return Err(deck.fault(line, "expected a translation, or two points and an angle")),
        };
        placement = step * placement;
    }
    Ok(placement)
}

/// `*SYSTEM` gives an origin, a point on the x axis and one in the xy plane, or only the first few.
fn system(deck: &Deck, block: &Block) -> Parsed<DAffine3> {
    let lines = block.data.iter().map(|line| deck.reals(line)).collect::<Parsed<Vec<_>>>()?;
    let Some(first) = lines.first() else { return Ok(DAffine3::IDENTITY) };
    let origin = point(first, 0);
    let x = if first.len() > 3 { point(first, 3) - origin } else { DVec3::X };
    let (x, z) = match lines.get(1) {
        Some(second) => (x, x.cross(point(second, 0) - origin)),
        None => (x.with_z(0.0), DVec3::Z),
    };
    let (x, z) = (x.try_normalize().zip(z.try_normalize()))
        .ok_or_else(|| deck.fault(&block.line, "the points of the system lie on a line"))?;
    Ok(DAffine3::from_mat3_translation(DMat3::from_cols(x, z.cross(x), z), origin))
}

impl Scope<'_> {
    fn read(&self, deck: &Deck, mesh: &mut Builder) -> Parsed {
        let (base, mut tags, mut frame) = (mesh.positions.len(), Tags::default(), self.placement);
        for &block in &self.blocks {
            match &*block.keyword {
                "SYSTEM" => frame = self.placement * system(deck, block)?,
                "NODE" => nodes(deck, block, frame, &mut tags, mesh)?,
                keyword if GENERATORS.contains(&keyword) => {
                    let cause = format!("`*{keyword}` is not read; list the nodes and elements");
                    return Err(deck.fault(&block.line, cause));
                }
                _ => {}
            }
        }
        for block in self.blocks.iter().filter(|block| block.keyword == "ELEMENT") {
            mesh.enter_group(self.name.or(block.get("ELSET")).unwrap_or_default());
            elements(deck, block, |label| Some(base as u32 + tags.find(label)?), mesh)?;
        }
        Ok(())
    }
}

fn nodes(
    deck: &Deck,
    block: &Block,
    frame: DAffine3,
    tags: &mut Tags,
    mesh: &mut Builder,
) -> Parsed {
    let system = block.get("SYSTEM").unwrap_or("R").to_uppercase();
    for line in &block.data {
        let numbers = deck.reals(line)?;
        let label = whole(numbers[0]).filter(|_| numbers.len() > 1);
        let label = label.ok_or_else(|| deck.fault(line, "expected a label and coordinates"))?;
        tags.insert(label).map_err(|cause| deck.fault(line, cause))?;
        let given = point(&numbers, 1);
        let turn = |degrees: f64| degrees.to_radians().sin_cos();
        let ((sin, cos), (rise, level)) = (turn(given.y), turn(given.z));
        let local = match &*system {
            "R" => given,
            "C" => DVec3::new(given.x * cos, given.x * sin, given.z),
            "S" => given.x * DVec3::new(level * cos, level * sin, rise),
            _ => return Err(deck.fault(&block.line, "`SYSTEM` must be `R`, `C` or `S`")),
        };
        let position = frame.transform_point3(local);
        if !position.is_finite() {
            return Err(deck.fault(line, "the node's position is not finite"));
        }
        mesh.positions.push(position.into());
    }
    Ok(())
}

fn elements(
    deck: &Deck,
    block: &Block,
    vertex: impl Fn(i64) -> Option<u32>,
    mesh: &mut Builder,
) -> Parsed {
    let name = block.get("TYPE").ok_or_else(|| deck.fault(&block.line, "`TYPE` is missing"))?;
    let goes_on = |line: &Line| deck.text(line).ends_with(b",");
    let Some(types::Type { shape, nodes: count }) = types::named(&name.to_uppercase()) else {
        let (kind, ends) = (
            format!("{} element", quote(name.as_bytes())),
            block.data.iter().filter(|line| !goes_on(line)),
        );
        (0..ends.count().max(block.data.len().min(1))).for_each(|_| mesh.skip(&kind));
        return Ok(());
    };
    let (mut lines, mut labels, mut nodes) = (block.data.iter(), Vec::new(), Vec::new());
    while let Some(mut line) = lines.next() {
        labels.clear();
        deck.labels(line, &mut labels)?;
        while labels.len() <= count
            && goes_on(line)
            && let Some(next) = lines.next()
        {
            line = next;
            deck.labels(line, &mut labels)?;
        }
        // The 27-node brick may leave out the nodes on its faces.
        let (found, least) = (labels.len() - 1, if count == 27 { 20 } else { count });
        if found < least {
            return Err(deck.fault(line, format!("this element has {found} of its {count} nodes")));
        }
        nodes.clear();
        for (at, &label) in labels[1..].iter().take(count).enumerate() {
            match vertex(label) {
                Some(vertex) => nodes.push(vertex),
                None if label == 0 && at >= shape.corners() && shape != Shape::Line => {}
                None => {
                    return Err(
                        deck.fault(line, format!("node {label} is not in the list of nodes"))
                    );
                }
            }
        }
        if (shape, count) == (Shape::Line, 3) {
            nodes.swap(1, 2);
        }
        mesh.add(shape, &nodes, line.place())?;
    }
    Ok(())
}
