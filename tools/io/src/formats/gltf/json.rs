//! A value in a glTF file's JSON that knows its path and its place, for faults.
//!
//! `serde_json` keeps no places, and its comparisons with numbers would break type inference in
//! every crate that uses this one.

use std::borrow::Cow;

use nojson::RawJsonValue;

use crate::error::{Fault, Parsed, Place};

#[derive(Clone)]
pub(super) struct Json<'a> {
    /// `None` if it is missing.
    value: Option<RawJsonValue<'a, 'a>>,
    /// As in `meshes[0].primitives`.
    path: String,
    /// Where it begins in the JSON, or where its parent does.
    offset: usize,
    /// The place in the file of an offset in the JSON.
    locate: &'a dyn Fn(usize) -> Place,
}

impl<'a> Json<'a> {
    pub fn root(value: RawJsonValue<'a, 'a>, locate: &'a dyn Fn(usize) -> Place) -> Self {
        Self { value: Some(value), path: String::new(), offset: 0, locate }
    }

    fn child(&self, value: Option<RawJsonValue<'a, 'a>>, path: String) -> Self {
        let offset = value.map_or(self.offset, |value| value.position());
        Self { value: value.filter(|value| !value.kind().is_null()), path, offset, ..*self }
    }

    pub fn place(&self) -> Place {
        (self.locate)(self.offset)
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        self.place().fault(format!("`{}`: {cause}", self.path))
    }

    /// The member `key`, which may be missing.
    pub fn get(&self, key: &str) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        let member = self.value.and_then(|value| value.to_member(key).ok()?.optional());
        self.child(member, format!("{}{dot}{key}", self.path))
    }

    /// The member `key`, if there is one.
    pub fn find(&self, key: &str) -> Option<Self> {
        Some(self.get(key)).filter(|member| member.value.is_some())
    }

    /// The items of a list, which has none if it is missing.
    pub fn items(&self) -> Parsed<Vec<Self>> {
        let Some(value) = self.value else { return Ok(Vec::new()) };
        let items = value.to_array().map_err(|_| self.fault("expected a list"))?.enumerate();
        Ok(items.map(|(at, item)| self.child(Some(item), format!("{}[{at}]", self.path))).collect())
    }

    /// The item of `list` whose index this is.
    pub fn in_list<'l>(&self, list: &'l [Self]) -> Parsed<&'l Self> {
        let (index, count) = (self.count()?, list.len());
        list.get(index)
            .ok_or_else(|| self.fault(format!("{index} is out of range: there are {count}")))
    }

    pub fn text(&self) -> Option<Cow<'a, str>> {
        self.value?.to_unquoted_string_str().ok()
    }

    pub fn is_true(&self) -> bool {
        self.value.is_some_and(|value| value.as_raw_str() == "true")
    }

    fn number(&self) -> Option<f64> {
        self.value?.as_number_str().ok()?.parse().ok()
    }

    pub fn count(&self) -> Parsed<usize> {
        let number = self.number().filter(|number| number.fract() == 0.0 && *number >= 0.0);
        number.map(|number| number as usize).ok_or_else(|| self.fault("expected a whole number"))
    }

    pub fn count_or(&self, key: &str, default: usize) -> Parsed<usize> {
        self.find(key).map_or(Ok(default), |member| member.count())
    }

    pub fn numbers_or<const N: usize>(&self, key: &str, default: [f64; N]) -> Parsed<[f64; N]> {
        let Some(member) = self.find(key) else { return Ok(default) };
        let numbers: Option<Vec<f64>> = member.items()?.iter().map(Self::number).collect();
        let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
        numbers.ok_or_else(|| member.fault(format!("expected {N} numbers")))
    }
}
