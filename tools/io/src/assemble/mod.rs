//! Turns the cells of a file into bodies of tets, triangles, segments and particles.

mod polygon;
mod redundant;
mod solid;
pub(crate) mod weld;

use hashbrown::HashMap;

use crate::builder::{Builder, Cell, Tally};
use crate::error::{Parsed, Place};
use crate::shape::Shape;
use crate::{Cells, Groups, Mesh, Options, Part, Split};

pub(crate) struct Assembly {
    /// Never empty. Sorted by body, and then from the highest dimension down.
    pub parts: Vec<Part>,
    /// The file's vertices, and then the centres.
    pub positions: Vec<[f64; 3]>,
    /// The corners of each cell that got a vertex at its centre.
    pub centres: Vec<Vec<u32>>,
    /// Each vertex that was welded, with the one that took its place.
    pub welds: Vec<[u32; 2]>,
    /// The cells that are in no part.
    pub skipped: Tally,
    /// Those, and the cells of less than the highest dimension.
    pub skipped_or_lower: Tally,
}

/// The elements of one dimension in one body.
#[derive(Default)]
struct Elements {
    corners: Vec<u32>,
    cells: Vec<u32>,
}

pub(crate) fn assemble(mut file: Builder, options: Options) -> Parsed<Assembly> {
    check(&file)?;
    if file.is_particles() && (file.cells.is_empty() || options.split != Some(Split::Groups)) {
        list_particles(&mut file)?;
    }
    let welds = if options.weld { weld::weld(&mut file) } else { Vec::new() };
    let mut skipped = file.unusable.clone();
    redundant::drop_tags(&mut file, &mut skipped);
    redundant::drop_copies(&mut file, &mut skipped);

    let mut skipped_or_lower = skipped.clone();
    let highest = file.cells.iter().map(|cell| cell.shape.dimension()).max();
    let lower = file.cells.iter().filter(|cell| Some(cell.shape.dimension()) < highest);
    count(lower, &mut skipped_or_lower);

    let (bodies, names) = bodies(&file, options.split);
    let mut elements: Vec<[Elements; 4]> = names.iter().map(|_| Default::default()).collect();
    let mut splitter = solid::Splitter::new(&file);
    for (cell, body) in file.cells.iter().zip(bodies) {
        let (corners, dimension) = (&file.nodes[cell.corners()], cell.shape.dimension());
        let Elements { corners: out, cells } = &mut elements[body as usize][dimension];
        match cell.shape {
            Shape::Pyramid | Shape::Prism(_) => splitter.split(cell.shape, corners, out),
            Shape::Quad | Shape::Polygon => polygon::triangulate(corners, &file.positions, out)
                .map_err(|cause| Place::File.fault(format!("cell {}: {cause}", cell.number)))?,
            _ => out.extend_from_slice(corners),
        }
        cells.resize(out.len() / (dimension + 1), cell.number);
    }
    let (centres, mut positions) = (splitter.centres, file.positions);
    add_centres(&centres, &mut positions);

    let mut parts: Vec<Part> = Vec::new();
    let mut places = vec![0; positions.len()];
    for (name, elements) in names.into_iter().zip(elements) {
        let body = parts.last().map_or(0, |last| last.body + 1);
        let elements = elements.into_iter().enumerate().rev();
        for (dimension, Elements { mut corners, cells }) in
            elements.filter(|(_, elements)| !elements.cells.is_empty())
        {
            let keeps_unused = parts.is_empty() && options.split.is_none() && dimension > 0;
            let vertices = if keeps_unused {
                let is_kept = |vertex: &u32| welds.binary_search_by_key(vertex, |w| w[0]).is_err();
                (0..positions.len() as u32).filter(is_kept).collect()
            } else {
                distinct(corners.clone())
            };
            (0..).zip(&vertices).for_each(|(place, &vertex)| places[vertex as usize] = place);
            corners.iter_mut().for_each(|corner| *corner = places[*corner as usize]);
            let (elements, cells) = match dimension {
                3 => (Cells::Tets(corners.as_chunks().0.to_vec()), cells),
                2 => (Cells::Triangles(corners.as_chunks().0.to_vec()), cells),
                1 => (Cells::Segments(corners.as_chunks().0.to_vec()), cells),
                _ => (Cells::Points, first_cells(&corners, &cells, vertices.len())),
            };
            let positions = vertices.iter().map(|&vertex| positions[vertex as usize]).collect();
            let mesh = Mesh { positions, cells: elements, skipped: Vec::new() };
            parts.push(Part { body, name: name.clone(), mesh, vertices, cells });
        }
    }
    if parts.is_empty() {
        return Err(Place::File.fault("every cell of the file is collapsed to a face or less"));
    }
    Ok(Assembly { parts, positions, centres, welds, skipped, skipped_or_lower })
}

fn check(file: &Builder) -> Parsed {
    let cause = if file.positions.is_empty() {
        "the file has no vertices".to_owned()
    } else if u32::try_from(file.positions.len() + file.listed).is_err() {
        "there are more vertices and cells than 32-bit indices can number".to_owned()
    } else if file.is_particles() && !file.unusable.0.is_empty() {
        let kinds = file.unusable.list();
        format!(
            "the file has only cells that cannot be used ({kinds}); split them into tets or \
             triangles"
        )
    } else {
        return Ok(());
    };
    Err(Place::File.fault(cause))
}

/// Replaces the cells by a point for each vertex.
fn list_particles(file: &mut Builder) -> Parsed {
    (file.cells, file.nodes, file.listed) = (Vec::new(), Vec::new(), 0);
    file.enter_group("");
    (0..file.positions.len() as u32)
        .try_for_each(|vertex| file.add(Shape::Point, &[vertex], Place::File))
}

/// Counts the file's cells that `cells` are, or are pieces of.
fn count<'a>(cells: impl Iterator<Item = &'a Cell>, tally: &mut Tally) {
    let mut last = None;
    for cell in cells.filter(|cell| last.replace(cell.number) != Some(cell.number)) {
        tally.add(cell.shape.name());
    }
}

fn distinct(mut vertices: Vec<u32>) -> Vec<u32> {
    vertices.sort_unstable();
    vertices.dedup();
    vertices
}

/// For each of so many particles, the first of the point cells that name it.
fn first_cells(points: &[u32], cells: &[u32], particles: usize) -> Vec<u32> {
    let mut first = vec![0; particles];
    points.iter().zip(cells).rev().for_each(|(&point, &cell)| first[point as usize] = cell);
    first
}

/// The body of each cell, in order of first appearance, and the name of each body.
fn bodies(file: &Builder, split: Option<Split>) -> (Vec<u32>, Vec<String>) {
    let keys: Vec<u32> = match split {
        None => return (vec![0; file.cells.len()], vec![String::new()]),
        Some(Split::Groups) => file.cells.iter().map(|cell| cell.group).collect(),
        Some(Split::Connected) => {
            let mut connected = Groups::new(file.positions.len());
            for cell in &file.cells {
                file.nodes[cell.corners()].array_windows().for_each(|&[a, b]| connected.join(a, b));
            }
            // Loose points stay together, as a body for each would serve nobody.
            let key = |cell: &Cell| match cell.shape.dimension() {
                0 => u32::MAX,
                _ => connected.leader(file.nodes[cell.nodes.start]),
            };
            file.cells.iter().map(key).collect()
        }
    };
    let (groups, mut numbers, mut names) = (file.group_names(), HashMap::new(), Vec::new());
    let number = |key: u32| {
        *numbers.entry(key).or_insert_with(|| {
            let name = if split == Some(Split::Groups) { groups[key as usize] } else { "" };
            names.push(name.replace(char::is_control, "?"));
            names.len() as u32 - 1
        })
    };
    (keys.into_iter().map(number).collect(), names)
}

/// Appends the mean of each list of corners to `positions`.
pub(crate) fn add_centres(centres: &[Vec<u32>], positions: &mut Vec<[f64; 3]>) {
    for corners in centres {
        positions.push(solid::centre(corners, positions).into());
    }
}
