//! glTF 2 and GLB: the meshes of a scene, where its nodes put them.
//!
//! The `gltf` crate is not used, as it rounds transforms to `f32`.

mod accessor;
mod json;

use glam::{DMat4, DQuat, DVec3};
use hashbrown::{HashMap, HashSet};
use nojson::RawJson;

use self::accessor::Buffers;
use self::json::Json;
use crate::builder::Builder;
use crate::cursor::{Cursor, Layout, out_of_range};
use crate::error::{Parsed, Place};
use crate::scalar::{Endian, Scalar::U32};
use crate::shape::Shape;

/// Extensions without which the geometry would be wrong.
const UNREAD: [&str; 4] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "EXT_mesh_gpu_instancing",
];

pub(crate) fn read(bytes: &[u8], mesh: &mut Builder) -> Parsed {
    let is_binary = bytes.starts_with(b"glTF");
    let (mut json, chunk) = if is_binary { chunks(bytes)? } else { (Cursor::new(bytes), None) };
    json.drop_padding();
    let place = if is_binary { Place::Binary } else { Place::Text };
    let locate = |offset: usize| place(json.offset() + offset);
    let text = str::from_utf8(json.rest())
        .map_err(|cause| locate(cause.valid_up_to()).fault("the JSON is not UTF-8"))?;
    let parsed = RawJson::parse(text)
        .map_err(|cause| locate(cause.position()).fault(format!("bad JSON: {cause}")))?;
    let root = Json::root(parsed.value(), &locate);
    let version = root.get("asset").get("version");
    if !version.text().is_some_and(|version| version.starts_with('2')) {
        return Err(version.fault("expected that of glTF 2"));
    }
    for required in root.get("extensionsRequired").items()? {
        if let Some(name) = required.text().filter(|name| UNREAD.contains(&&**name)) {
            return Err(required.fault(format!("{name} is not read; export the scene without it")));
        }
    }
    if root.find("skins").or(root.find("animations")).is_some() {
        mesh.notes.push("skins and animations are not applied".to_owned());
    }
    add_scene(&root, &mut Buffers::new(&root, chunk)?, mesh)
}

/// The JSON and the binary chunk of a GLB file.
fn chunks(bytes: &[u8]) -> Parsed<(Cursor<'_>, Option<&[u8]>)> {
    let cursor = &mut Cursor::over(bytes, 4..bytes.len(), Layout::Binary(Endian::Little));
    let version = cursor.count(U32, "the version")?;
    if version != 2 {
        return Err(cursor.fault(format!("GLB {version} is not read; save it as glTF 2")));
    }
    let length = cursor.count(U32, "the length")?;
    if length > bytes.len() {
        return Err(cursor.fault(format!("the file has {} of its {length} bytes", bytes.len())));
    }
    let mut chunk = || -> Parsed<_> {
        let size = cursor.count(U32, "the length of a chunk")?;
        cursor.count(U32, "the type of a chunk")?;
        cursor.take(size, "a chunk").map(|_| cursor.offset() - size..cursor.offset())
    };
    let json = chunk()?;
    let binary = if json.end < length { Some(&bytes[chunk()?]) } else { None };
    Ok((Cursor::over(bytes, json, Layout::Free), binary))
}

/// Adds the meshes of the nodes, depth first. A file with no nodes gives its meshes as they are.
fn add_scene<'a>(root: &Json<'a>, buffers: &mut Buffers<'a>, mesh: &mut Builder) -> Parsed {
    let (nodes, meshes) = (root.get("nodes").items()?, root.get("meshes").items()?);
    if nodes.is_empty() {
        return meshes.iter().try_for_each(|own| add_mesh(own, DMat4::IDENTITY, buffers, mesh));
    }
    let mut seen = vec![false; nodes.len()];
    let mut stack =
        Vec::from_iter(roots(root, &nodes)?.into_iter().rev().map(|at| (at, DMat4::IDENTITY)));
    while let Some((number, above)) = stack.pop() {
        let node = &nodes[number];
        if std::mem::replace(&mut seen[number], true) {
            return Err(node.fault("it is in the scene twice"));
        }
        let transform = above * transform(node)?;
        if let Some(instances) = node.get("extensions").find(UNREAD[3]) {
            return Err(instances.fault("it is not read; export the scene without it"));
        }
        if let Some(own) = node.find("mesh") {
            let name = node.get("name").text().unwrap_or_default();
            mesh.enter_group(format!("node {number} {name}").trim_end());
            add_mesh(own.in_list(&meshes)?, transform, buffers, mesh)?;
        }
        stack.extend(listed(node, "children", &nodes)?.into_iter().rev().map(|at| (at, transform)));
    }
    Ok(())
}

/// The indices of `nodes` in the member `key` of `parent`.
fn listed<'a>(parent: &Json<'a>, key: &str, nodes: &[Json<'a>]) -> Parsed<Vec<usize>> {
    parent.get(key).items()?.iter().map(|index| index.in_list(nodes).and(index.count())).collect()
}

/// The nodes of the default scene, or with no scene those that have no parent.
fn roots<'a>(root: &Json<'a>, nodes: &[Json<'a>]) -> Parsed<Vec<usize>> {
    let scenes = root.get("scenes").items()?;
    let chosen = root.find("scene").map(|index| index.in_list(&scenes)).transpose()?;
    if let Some(scene) = chosen.or(scenes.first()) {
        return listed(scene, "nodes", nodes);
    }
    let mut children = HashSet::new();
    for node in nodes {
        children.extend(listed(node, "children", nodes)?);
    }
    Ok((0..nodes.len()).filter(|node| !children.contains(node)).collect())
}

fn transform(node: &Json) -> Parsed<DMat4> {
    let matrix =
        DMat4::from_cols_array(&node.numbers_or("matrix", DMat4::IDENTITY.to_cols_array())?);
    let scale = node.numbers_or("scale", [1.0; 3])?.into();
    let rotation =
        DQuat::from_array(node.numbers_or("rotation", [0.0, 0.0, 0.0, 1.0])?).normalize();
    if !rotation.is_finite() {
        return Err(node.get("rotation").fault("expected a unit quaternion"));
    }
    let translation = node.numbers_or("translation", [0.0; 3])?.into();
    Ok(matrix * DMat4::from_scale_rotation_translation(scale, rotation, translation))
}

fn add_mesh<'a>(
    own: &Json<'a>,
    transform: DMat4,
    buffers: &mut Buffers<'a>,
    mesh: &mut Builder,
) -> Parsed {
    // Primitives that differ only in their material often share their vertices.
    let mut added = HashMap::new();
    for primitive in own.get("primitives").items()? {
        // Even an empty primitive takes time, for each node that has it.
        mesh.generate(0, 64, primitive.place())?;
        let Some(accessor) = primitive.get("attributes").find("POSITION") else { continue };
        let index = accessor.count()?;
        if !added.contains_key(&index) {
            let base = mesh.positions.len();
            for &point in buffers.read(&accessor, 3, mesh)?.as_chunks().0 {
                mesh.add_vertex(
                    transform.transform_point3(DVec3::from(point)).into(),
                    accessor.place(),
                );
            }
            added.insert(index, base as u32..mesh.positions.len() as u32);
        }
        let vertices = added[&index].clone();
        let nodes = match primitive.find("indices") {
            None => vertices.collect(),
            Some(indices) => {
                let vertex = |index: f64| {
                    let found = vertices.clone().nth(index as usize).filter(|_| index >= 0.0);
                    found
                        .ok_or_else(|| indices.fault(out_of_range(index as i64, 0, vertices.len())))
                };
                buffers.read(&indices, 1, mesh)?.into_iter().map(vertex).collect::<Parsed<_>>()?
            }
        };
        add_cells(&primitive, nodes, transform.determinant() < 0.0, mesh)?;
    }
    Ok(())
}

/// A mirror turns faces inside out, so their corners are listed the other way round.
fn add_cells(
    primitive: &Json,
    mut nodes: Vec<u32>,
    is_mirrored: bool,
    mesh: &mut Builder,
) -> Parsed {
    let (mode, count, place) = (primitive.count_or("mode", 4)?, nodes.len(), primitive.place());
    let (shape, size) = match mode {
        0 => (Shape::Point, 1),
        1 => (Shape::Line, 2),
        2 | 3 => (Shape::Polyline, count),
        4 => (Shape::Triangle, 3),
        5 => (Shape::Strip, count),
        6 => (Shape::Triangle, count),
        _ => return Err(primitive.get("mode").fault(format!("the mode {mode} is not known"))),
    };
    if count == 0 {
        return Ok(());
    }
    if size < shape.corners() || count % size != 0 {
        return Err(
            primitive.fault(format!("{count} corners do not make whole cells of mode {mode}"))
        );
    }
    mesh.generate(0, if size == count { count } else { count / size }, place)?;
    let first = mesh.cells.len();
    if mode == 6 {
        let mut fan = nodes[1..].array_windows().map(|&[b, c]| [nodes[0], b, c]);
        fan.try_for_each(|corners| mesh.add(shape, &corners, place))?;
    } else {
        let is_loop = mode == 2;
        nodes.extend_from_within(..usize::from(is_loop));
        let mut cells = nodes.chunks(size + usize::from(is_loop));
        cells.try_for_each(|cell| mesh.add(shape, cell, place))?;
    }
    if is_mirrored && shape.dimension() == 2 {
        mesh.cells[first..].iter().for_each(|cell| mesh.nodes[cell.corners()].reverse());
    }
    Ok(())
}
