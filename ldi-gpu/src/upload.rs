//! Making meshes on the device, and moving them.

use std::array::from_fn;

use bytemuck::cast_slice;
use pliant_core::internal::check_count;
use pliant_core::{Aabb, Elements, Error, Positions};
use wgpu::BufferUsages as Usage;

use crate::gpu::Gpu;
use crate::mesh::Mesh;

impl Gpu {
    /// Copies a surface to the device.
    ///
    /// # Errors
    /// [`Error::WrongArity`], [`Error::WrongCount`] if the triangles were checked against another
    /// number of vertices, and those of [`Gpu`].
    pub fn upload(
        &self,
        positions: Positions<&[[f64; 3]]>,
        triangles: Elements<&[u32]>,
    ) -> Result<Mesh, Error> {
        if triangles.arity() != 3 {
            return Err(Error::WrongArity { found: triangles.arity() });
        }
        let (device, counts) = (&self.device, [triangles.vertices(), triangles.count()]);
        let [points, indices] = device.checked(|| {
            counts.iter().try_for_each(|&count| device.check_size(12 * count as u64))?;
            let buffers = counts
                .map(|count| device.buffer(12 * count as u64, Usage::STORAGE | Usage::COPY_DST));
            device.queue.write_buffer(&buffers[1], 0, cast_slice(triangles.indices()));
            Ok(buffers)
        })?;
        let mut mesh = self.bind(&points, 12, &indices, counts, Aabb::EMPTY)?;
        mesh.used.resize(counts[0], false);
        triangles.indices().iter().for_each(|&vertex| mesh.used[vertex as usize] = true);
        self.set_positions(&mut mesh, positions)?;
        Ok(mesh)
    }

    /// Moves an [uploaded](Self::upload) surface, in the buffer that it has.
    ///
    /// # Errors
    /// [`Error::WrongCount`], [`Error::DeviceRefused`] for a borrowed mesh, and those of [`Gpu`].
    pub fn set_positions(
        &self,
        mesh: &mut Mesh,
        positions: Positions<&[[f64; 3]]>,
    ) -> Result<(), Error> {
        check_count(mesh.vertices as usize, positions.points().len())?;
        if mesh.used.len() != positions.points().len() {
            return Err(Error::DeviceRefused);
        }
        // Measured from the middle and in the mesh's own size, no scale or distance is lost on `f32`.
        let points = positions.points().iter().zip(&mesh.used).map(|(&p, &used)| used.then_some(p));
        let bounds @ Aabb { min, max } =
            points.clone().flatten().map(Aabb::point).fold(Aabb::EMPTY, Aabb::union);
        let origin: [f64; 3] = from_fn(|k| min[k].midpoint(max[k]));
        let unit = (0..3).fold(f64::MIN_POSITIVE, |unit, k| unit.max(max[k] - min[k]));
        mesh.staged.clear();
        let local = |p: [f64; 3]| from_fn(|k| ((p[k] - origin[k]) / unit) as f32);
        mesh.staged.extend(points.map(|point| point.map_or([0.0; 3], local)));
        self.device.checked(|| {
            self.device.queue.write_buffer(&mesh.positions, 0, cast_slice(&mesh.staged));
            Ok(())
        })?;
        (mesh.origin, mesh.unit, mesh.bounds) = (origin, unit, bounds);
        Ok(())
    }

    /// A surface in the caller's buffers, which have the `STORAGE` usage and are not copied.
    ///
    /// Each vertex is three `f32`s, `stride_bytes` after the one before, and lies within `bounds`.
    /// Each triangle is three `u32` indices. Queries see whatever has been submitted to the queue before them.
    ///
    /// # Errors
    /// [`Error::DeviceRefused`] if the stride is not a multiple of 4 from 12 on, or a buffer is too
    /// short or has the wrong usage. A query gives that error for a vertex that is not finite or an
    /// index that is out of range.
    #[cfg(feature = "unstable-wgpu")]
    pub fn mesh_from_buffers(
        &self,
        positions: &wgpu::Buffer,
        stride_bytes: u32,
        vertex_count: usize,
        indices: &wgpu::Buffer,
        triangle_count: usize,
        bounds: Aabb,
    ) -> Result<Mesh, Error> {
        self.bind(positions, stride_bytes, indices, [vertex_count, triangle_count], bounds)
    }

    fn bind(
        &self,
        positions: &wgpu::Buffer,
        stride: u32,
        indices: &wgpu::Buffer,
        counts: [usize; 2],
        bounds: Aabb,
    ) -> Result<Mesh, Error> {
        let [vertices, triangles] = counts.map(|count| u32::try_from(count).unwrap_or(u32::MAX));
        let last =
            u64::from(vertices).checked_sub(1).map_or(0, |last| last * u64::from(stride) + 12);
        if stride < 12
            || !stride.is_multiple_of(4)
            || positions.size() < last
            || indices.size() < 12 * u64::from(triangles)
        {
            return Err(Error::DeviceRefused);
        }
        let binding = self.device.checked(|| {
            self.device.check_size(positions.size().max(indices.size()))?;
            let buffers = [positions, indices].map(wgpu::Buffer::as_entire_binding);
            Ok(self.device.bind(&self.projector.mesh_layout, buffers))
        })?;
        let (positions, stride, staged) = (positions.clone(), stride / 4, Vec::new());
        Ok(Mesh {
            positions,
            binding,
            vertices,
            triangles,
            stride,
            origin: [0.0; 3],
            unit: 1.0,
            bounds,
            used: Vec::new(),
            staged,
        })
    }
}
