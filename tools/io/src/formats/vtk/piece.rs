//! A piece of a data set in one of VTK's XML files.

use super::array::{DataArray, Storage};
use super::grid::{Extent, Lattice};
use super::tag::Tag;
use super::{CellList, DataSet, coordinate};
use crate::builder::Builder;
use crate::error::Parsed;
use crate::shape::Shape;

/// The elements of polygonal data in the order of their cells' numbers.
const POLYDATA: [(&str, Shape); 4] = [
    ("Verts", Shape::Point),
    ("Lines", Shape::Polyline),
    ("Polys", Shape::Polygon),
    ("Strips", Shape::Strip),
];

/// Bits of `vtkGhostType`: the cell belongs to another piece, or is blanked.
const DUPLICATE: i64 = 1;
const HIDDEN: i64 = 32;

pub(super) struct Piece {
    pub tag: Tag,
    /// Each with the name of the element that holds it.
    pub arrays: Vec<(String, DataArray)>,
}

impl Piece {
    /// `parent` is the element of the data set. A piece that `is_one_of_many` may have copies of
    /// the others' cells.
    pub fn read(
        &self,
        (kind, parent): (DataSet, &Tag),
        is_one_of_many: bool,
        storage: &mut Storage,
        mesh: &mut Builder,
    ) -> Parsed {
        let (base, first) = (mesh.positions.len(), mesh.listed);
        match kind {
            DataSet::Unstructured => {
                self.points(self.tag.count("NumberOfPoints")?, storage, mesh)?;
                let count = self.tag.count("NumberOfCells")?;
                let cells = self.cells("Cells", count, base, storage, mesh)?;
                let types = self.array("Cells", "types", count)?;
                storage.read(types, "types", count, mesh, &mut |cursor, scalar, cell, mesh| {
                    cells.read_type(cursor, scalar, cell, mesh)
                })?;
                mesh.has_finite_elements = true;
            }
            DataSet::Polygonal => {
                self.points(self.tag.count("NumberOfPoints")?, storage, mesh)?;
                for (holder, shape) in POLYDATA {
                    let key = format!("NumberOf{holder}");
                    let count = self.tag.get(&key).map_or(Ok(0), |_| self.tag.count(&key))?;
                    self.cells(holder, count, base, storage, mesh)?.add(
                        shape,
                        self.tag.place,
                        mesh,
                    )?;
                }
            }
            DataSet::Image | DataSet::Rectilinear | DataSet::Structured => {
                let extent = Extent::new(self.tag.numbers("Extent", None)?, self.tag.place, mesh)?;
                match kind {
                    DataSet::Image => extent.add_image_points(&lattice(parent)?, mesh),
                    DataSet::Rectilinear => self.product_points(extent, storage, mesh)?,
                    _ => self.points(extent.points(), storage, mesh)?,
                }
                extent.add_cells(base, mesh)?;
            }
        }
        let bits = if is_one_of_many { HIDDEN | DUPLICATE } else { HIDDEN };
        self.skip_ghosts(mesh.listed - first, bits, storage, mesh)
    }

    fn within(&self, holder: &str) -> impl Iterator<Item = &DataArray> {
        self.arrays.iter().filter(move |entry| entry.0 == holder).map(|entry| &entry.1)
    }

    /// The array called `name` in `holder`, which may be missing if it has no values. Points go by
    /// any name.
    fn array(&self, holder: &str, name: &str, count: usize) -> Parsed<Option<&DataArray>> {
        match self
            .within(holder)
            .find(|array| holder == name || array.tag.get("Name") == Some(name))
        {
            None if count > 0 => {
                Err(self.tag.place.fault(format!("the piece has no `{name}` array")))
            }
            found => Ok(found),
        }
    }

    fn points(&self, count: usize, storage: &mut Storage, mesh: &mut Builder) -> Parsed {
        if u32::try_from(mesh.positions.len().saturating_add(count)).is_err() {
            return Err(self
                .tag
                .place
                .fault("there are more points than 32-bit indices can number"));
        }
        let (array, mut point) = (self.array("Points", "Points", count)?, [0.0; 3]);
        storage.read(
            array,
            "Points",
            count.saturating_mul(3),
            mesh,
            &mut |cursor, scalar, at, mesh| {
                point[at % 3] = mesh.coordinate(coordinate(cursor, scalar)?, cursor.place());
                if at % 3 == 2 {
                    mesh.positions.push(point);
                }
                Ok(())
            },
        )
    }

    fn product_points(&self, extent: Extent, storage: &mut Storage, mesh: &mut Builder) -> Parsed {
        let mut coordinates: [Vec<f64>; 3] = Default::default();
        for ((values, count), array) in
            coordinates.iter_mut().zip(extent.size).zip(self.within("Coordinates"))
        {
            storage.read(
                Some(array),
                "Coordinates",
                count,
                mesh,
                &mut |cursor, scalar, _, _| {
                    coordinate(cursor, scalar).map(|value| values.push(value))
                },
            )?;
        }
        extent.add_product_points(&coordinates, mesh)
    }

    /// The cells in `holder`, over the vertices from `base` on.
    fn cells(
        &self,
        holder: &str,
        count: usize,
        base: usize,
        storage: &mut Storage,
        mesh: &mut Builder,
    ) -> Parsed<CellList> {
        let (mut cells, points) = (CellList::default(), mesh.positions.len() - base);
        let offsets = self.array(holder, "offsets", count)?;
        storage.read(offsets, "offsets", count, mesh, &mut |cursor, scalar, _, _| {
            cells.read_end(cursor, scalar)
        })?;
        let nodes = self.array(holder, "connectivity", cells.size())?;
        storage.read(nodes, "connectivity", cells.size(), mesh, &mut |cursor, scalar, _, _| {
            cells.nodes.push(base as u32 + cursor.index(scalar, 0, points)?);
            Ok(())
        })?;
        Ok(cells)
    }

    /// Skips those of the piece's `count` cells whose ghost type has one of `bits`.
    fn skip_ghosts(
        &self,
        count: usize,
        bits: i64,
        storage: &mut Storage,
        mesh: &mut Builder,
    ) -> Parsed {
        let Some(array) = self.array("CellData", "vtkGhostType", 0)? else { return Ok(()) };
        let mut marks = Vec::new();
        storage.read(Some(array), "vtkGhostType", count, mesh, &mut |cursor, scalar, _, _| {
            cursor.integer(scalar, "a ghost type").map(|kind| marks.push(kind & bits != 0))
        })?;
        mesh.skip_latest(&marks, "ghost cell");
        Ok(())
    }
}

fn lattice(image: &Tag) -> Parsed<Lattice> {
    let default = Lattice::default();
    Ok(Lattice {
        origin: image.numbers("Origin", Some(default.origin))?,
        spacing: image.numbers("Spacing", Some(default.spacing))?,
        direction: image.numbers("Direction", Some(default.direction))?,
    })
}
