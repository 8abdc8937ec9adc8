//! Gmsh's physical groups: their names, and which entities of the geometry they hold.

use hashbrown::HashMap;

use crate::builder::Builder;
use crate::cursor::Cursor;
use crate::error::Parsed;
use crate::scalar::Scalar::{self, F64, I32};

/// A dimension and a tag.
type Key = (usize, i64);

#[derive(Default)]
pub(super) struct Physicals {
    names: HashMap<Key, String>,
    /// The first group of each entity, or 0.
    of_entity: HashMap<Key, i64>,
    current: Option<(Key, i64)>,
}

impl Physicals {
    pub fn read_names(&mut self, cursor: &mut Cursor) -> Parsed {
        for _ in 0..cursor.record(|cursor| cursor.count(I32, "a count"))? {
            cursor.has_word();
            let key = (cursor.count(I32, "a dimension")?, cursor.integer(I32, "a tag")?);
            let name = String::from_utf8_lossy(cursor.line());
            self.names.insert(key, name.trim().trim_matches('"').to_owned());
        }
        Ok(())
    }

    /// Reads `$Entities` or `$PartitionedEntities`, where a point has so many `coordinates`.
    pub fn read_entities(
        &mut self,
        cursor: &mut Cursor,
        size: Scalar,
        coordinates: usize,
        is_partitioned: bool,
    ) -> Parsed {
        // Returns the first tag of a list, which is negative where that turns an entity round.
        let list = |cursor: &mut Cursor, width: usize| {
            let tags = cursor.count(size, "a count")?.saturating_mul(width);
            let first = if tags > 0 { cursor.integer(I32, "a tag")? } else { 0 };
            cursor.skip_numbers(I32, tags.saturating_sub(1), "a tag").map(|()| first)
        };
        if is_partitioned {
            cursor.count(size, "the number of partitions")?;
            list(cursor, 2)?;
        }
        let mut count = || cursor.count(size, "the number of entities");
        for (dimension, count) in [count()?, count()?, count()?, count()?].into_iter().enumerate() {
            for _ in 0..count {
                let tag = cursor.integer(I32, "an entity")?;
                if is_partitioned {
                    cursor.skip_numbers(I32, 2, "the parent")?;
                    list(cursor, 1)?;
                }
                cursor.skip_numbers(
                    F64,
                    if dimension == 0 { coordinates } else { 6 },
                    "a bound",
                )?;
                self.of_entity.insert((dimension, tag), list(cursor, 1)?);
                if dimension > 0 {
                    list(cursor, 1)?;
                }
            }
        }
        Ok(())
    }

    /// The group of an entity, 0 if it is in none, and `None` if the file does not list it.
    pub fn of(&self, entity: Key) -> Option<i64> {
        self.of_entity.get(&entity).copied()
    }

    /// Puts the cells that follow into their `physical` group, or for 0 into that of their entity.
    pub fn enter(&mut self, entity: Key, physical: i64, mesh: &mut Builder) {
        if self.current.replace((entity, physical)) == Some((entity, physical)) {
            return;
        }
        let (dimension, physical) = (entity.0, physical.saturating_abs());
        let kind = ["point", "curve", "surface", "volume"][dimension];
        match self.names.get(&(dimension, physical)) {
            Some(name) => mesh.enter_group(name),
            None if physical == 0 => mesh.enter_group(&format!("{kind} {}", entity.1)),
            None => mesh.enter_group(&format!("physical {kind} {physical}")),
        };
    }
}
