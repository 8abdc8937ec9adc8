//! Making a collider from a Bevy `Mesh`.

use std::collections::HashSet;

use bevy_ecs::error::Result;
use bevy_mesh::{Indices, Mesh, PrimitiveTopology, VertexFormat};
use pliant::Coordinates;

use crate::Collider;
use crate::weld::weld;

impl Collider {
    /// A shell of the mesh's triangles, a strand of its lines, or particles at its points, with
    /// [vertices](Self::with_vertices) of its own.
    ///
    /// A mesh that is drawn has several vertices at a corner, for their normals or texture coordinates,
    /// and would collide with itself there. So a vertex is welded to an earlier one that is within
    /// a millionth of the mesh's width along every axis. Elements that collapse, or that have the corners
    /// of an earlier one, are dropped. Skins and morph targets are not applied.
    ///
    /// ```
    /// use bevy_mesh::Mesh;
    /// use bevy_shape::Cuboid;
    /// use pliant_bevy::Collider;
    ///
    /// let cube = Collider::from_mesh(&Mesh::from(Cuboid::default()))?;
    /// assert_eq!(cube.vertices().map(<[_]>::len), Some(8));
    /// # Ok::<(), bevy_ecs::error::BevyError>(())
    /// ```
    ///
    /// # Errors
    /// The mesh has no `Float32x3` positions, has moved to the render world, or has a bad coordinate,
    /// a bad index or an incomplete element.
    pub fn from_mesh(mesh: &Mesh) -> Result<Self> {
        Ok(Self::from_mesh_with_map(mesh)?.0)
    }

    /// [`from_mesh`](Self::from_mesh), and for each vertex of the mesh, the collider's vertex that it
    /// became. That carries positions between the two as they deform.
    ///
    /// # Errors
    /// As for `from_mesh`.
    pub fn from_mesh_with_map(mesh: &Mesh) -> Result<(Self, Vec<u32>)> {
        let (vertices, map) = weld(positions(mesh)?);
        let topology = mesh.primitive_topology();
        let runs = runs(mesh.try_indices_option()?, topology.is_strip(), &map)?;
        let collider = match topology {
            PrimitiveTopology::PointList => {
                // Every vertex is a particle, so those that are not drawn cannot stay.
                return match mesh.try_indices_option()? {
                    Some(_) => Err("a point list with indices is not supported".into()),
                    None => Ok((Self::particles().with_vertices(vertices), map)),
                };
            }
            PrimitiveTopology::LineList => Self::strand(distinct(list(&runs[0])?)),
            PrimitiveTopology::LineStrip => Self::strand(distinct(strips(&runs))),
            PrimitiveTopology::TriangleList => Self::shell(distinct(list(&runs[0])?)),
            PrimitiveTopology::TriangleStrip => Self::shell(distinct(strips(&runs))),
        };
        Ok((collider.with_vertices(vertices), map))
    }
}

fn positions(mesh: &Mesh) -> Result<&[[f32; 3]]> {
    let values =
        mesh.try_attribute_option(Mesh::ATTRIBUTE_POSITION)?.ok_or("the mesh has no positions")?;
    let points = values.as_float3().ok_or_else(|| {
        format!("the mesh's positions are {:?}, not Float32x3", VertexFormat::from(values))
    })?;
    Coordinates::from(points).check(points.len())?;
    Ok(points)
}

/// The welded vertices in the order that they are drawn. In a strip, the greatest index starts a new run.
fn runs(indices: Option<&Indices>, is_strip: bool, map: &[u32]) -> Result<Vec<Vec<u32>>> {
    let Some(indices) = indices else { return Ok(vec![map.to_vec()]) };
    let restart = match indices {
        Indices::U16(_) => u16::MAX as usize,
        Indices::U32(_) => u32::MAX as usize,
    };
    let (count, indices) = (map.len(), Vec::from_iter(indices.iter()));
    let welded = |&index: &usize| match map.get(index) {
        Some(&vertex) => Ok(vertex),
        None => Err(format!("the mesh has the index {index}, but only {count} vertices").into()),
    };
    let runs = indices.split(|&index| is_strip && index == restart);
    runs.map(|run| run.iter().map(welded).collect()).collect()
}

fn list<const N: usize>(corners: &[u32]) -> Result<impl Iterator<Item = [u32; N]>> {
    match corners.as_chunks() {
        (elements, []) => Ok(elements.iter().copied()),
        _ => Err(format!("the mesh lists {} corners, not a multiple of {N}", corners.len()).into()),
    }
}

fn strips<const N: usize>(runs: &[Vec<u32>]) -> impl Iterator<Item = [u32; N]> {
    runs.iter().flat_map(|run| run.array_windows().enumerate()).map(|(at, &(mut element))| {
        // Every other triangle of a strip is wound the other way.
        if N == 3 && at % 2 == 1 {
            element.swap(0, 1);
        }
        element
    })
}

/// Those that have no corner twice, and not the corners of an earlier one.
fn distinct<const N: usize>(elements: impl Iterator<Item = [u32; N]>) -> Vec<[u32; N]> {
    let mut seen = HashSet::new();
    Vec::from_iter(elements.filter(|&(mut corners)| {
        corners.sort_unstable();
        corners.is_sorted_by(|a, b| a < b) && seen.insert(corners)
    }))
}
