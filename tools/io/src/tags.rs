//! The labels that Gmsh, TetGen and Abaqus files give their vertices.

use hashbrown::HashMap;

use crate::cursor::Cursor;
use crate::error::Parsed;
use crate::scalar::Scalar;

/// Maps tags to places in file order, in memory that does not depend on the tags' values.
#[derive(Default)]
pub(crate) struct Tags {
    /// The first `run` tags count up from `first`. In most files that is all of them.
    first: i64,
    run: u32,
    others: HashMap<i64, u32>,
}

impl Tags {
    /// Reads the tag of the next vertex.
    #[inline]
    pub fn define(&mut self, cursor: &mut Cursor, scalar: Scalar) -> Parsed {
        let tag = cursor.integer(scalar, "a node number")?;
        self.insert(tag).map_err(|cause| cursor.fault(cause))
    }

    /// Takes the tag of the next vertex.
    #[inline]
    pub fn insert(&mut self, tag: i64) -> Result<(), String> {
        if self.find(tag).is_some() {
            return Err(format!("node {tag} is defined twice"));
        }
        let index = u32::try_from(self.run as usize + self.others.len()).ok();
        let Some(index) = index.filter(|&index| index < u32::MAX) else {
            return Err("there are more nodes than 32-bit indices can number".to_owned());
        };
        if index == 0 {
            self.first = tag;
        }
        if self.others.is_empty() && tag.checked_sub(self.first) == Some(index.into()) {
            self.run += 1;
        } else {
            self.others.insert(tag, index);
        }
        Ok(())
    }

    /// Reads `count` tags and replaces the content of `nodes` by their vertices.
    #[inline]
    pub fn resolve(
        &self,
        cursor: &mut Cursor,
        scalar: Scalar,
        count: usize,
        nodes: &mut Vec<u32>,
    ) -> Parsed {
        nodes.clear();
        for _ in 0..count {
            let tag = cursor.integer(scalar, "a node number")?;
            let unknown = || cursor.fault(format!("node {tag} is not in the list of nodes"));
            nodes.push(self.find(tag).ok_or_else(unknown)?);
        }
        Ok(())
    }

    #[inline]
    pub fn find(&self, tag: i64) -> Option<u32> {
        match tag.checked_sub(self.first).map(u32::try_from) {
            Some(Ok(index)) if index < self.run => Some(index),
            _ => self.others.get(&tag).copied(),
        }
    }
}
