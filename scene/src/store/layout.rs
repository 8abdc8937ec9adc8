//! Giving each body its range of the columns, and keeping those in order and compact.

use super::body::{Current, StoredBody};
use super::table::Store;
use crate::Cause;
use crate::types::memory::Buffer;

impl Store {
    /// As [`append`](Self::append), but it may move the other bodies to close gaps.
    pub(super) fn allocate(&mut self, vertices: usize) -> Result<usize, Cause> {
        if self.is_wasteful() {
            self.lay_out(true)?;
        }
        self.append(vertices)
    }

    /// Makes room for so many `vertices` at the end of the columns, and returns where it starts.
    pub(super) fn append(&mut self, vertices: usize) -> Result<usize, Cause> {
        let offset = self.columns.len();
        self.columns.positions[0].lengthen(offset + vertices, &self.budget).map(|()| offset)
    }

    fn is_wasteful(&self) -> bool {
        self.columns.unused > self.columns.len() / 2
    }

    /// Has the small bodies lie in the order of their indices, as an index that they share requires.
    pub(crate) fn put_in_order(&mut self) -> Result<(), Cause> {
        let is_wasteful = self.is_wasteful();
        if self.columns.scattered || is_wasteful { self.lay_out(is_wasteful) } else { Ok(()) }
    }

    /// Puts the small bodies in order after the large ones. With `compact`, those move too, and no gap is left.
    fn lay_out(&mut self, compact: bool) -> Result<(), Cause> {
        let (Self { bodies, columns, budget, .. }, mut first, mut length) = (&mut *self, 0, 0);
        let moves = |body: &StoredBody| body.offset.is_some() && (compact || body.is_small());
        let mut has_ends = false;
        for body in bodies.iter().flatten().filter(|body| body.offset.is_some()) {
            if moves(body) {
                (length, has_ends) = (length + body.vertices, has_ends | body.current.positions[1]);
            } else {
                first = first.max(body.range().end);
            }
        }
        let mut moved = [Buffer::default(), Buffer::default()];
        for (moved, column) in
            moved.iter_mut().zip(&mut columns.positions).take(1 + usize::from(has_ends))
        {
            moved.lengthen(length, budget)?;
            column.reserve(if compact { 0 } else { first + length }, budget)?;
        }
        let (used, mut offset) = (columns.len() - columns.unused, 0);
        for small in [false, true] {
            for body in
                bodies.iter_mut().flatten().filter(|body| moves(body) && body.is_small() == small)
            {
                for end in (0..2).filter(|&end| body.current.positions[end]) {
                    moved[end][offset..][..body.vertices]
                        .copy_from_slice(&columns.positions[end][body.range()]);
                }
                body.offset = Some(first + offset);
                body.current = Current { positions: body.current.positions, ..Current::default() };
                offset += body.vertices;
            }
        }
        if compact {
            (columns.positions, columns.derived) = (moved, Default::default());
        } else {
            for (column, moved) in
                columns.positions.iter_mut().zip(&moved).take(1 + usize::from(has_ends))
            {
                column.truncate(first + length);
                column.lengthen(first + length, budget).expect("the room has been made");
                column[first..].copy_from_slice(moved);
            }
        }
        (columns.unused, columns.scattered) = (first + length - used, false);
        self.clock.change_layout();
        Ok(())
    }

    /// Frees all that a later query can work out again.
    pub(crate) fn trim(&mut self) {
        self.columns.derived = Default::default();
        for mesh in self.meshes.values_mut() {
            (mesh.neighbourhood, mesh.closed) = Default::default();
        }
        for body in self.bodies.iter_mut().flatten() {
            body.current = Current { positions: body.current.positions, ..Current::default() };
        }
        (0..self.indices()).for_each(|index| self.evict(index));
        if self.columns.unused > 0 {
            // If there is no room even for that, the gaps stay.
            let _ = self.lay_out(true);
        }
    }
}
