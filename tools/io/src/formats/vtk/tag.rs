//! An XML start tag and its attributes.

use quick_xml::events::BytesStart;

use crate::error::{Fault, Parsed, Place, quote};

#[derive(Clone)]
pub(super) struct Tag {
    pub name: String,
    pub place: Place,
    attributes: Vec<(String, String)>,
}

fn text(part: impl AsRef<[u8]>) -> String {
    String::from_utf8_lossy(part.as_ref()).trim().to_owned()
}

impl Tag {
    pub fn new(tag: &BytesStart, place: Place) -> Parsed<Self> {
        let attributes = tag
            .attributes()
            .with_checks(false)
            .map(|pair| pair.map(|pair| (text(pair.key.0), text(&*pair.value))))
            .collect::<Result<_, _>>()
            .map_err(|cause| place.fault(format!("bad XML: {cause}")))?;
        Ok(Self { name: text(tag.name().0), place, attributes })
    }

    pub fn quoted(&self) -> String {
        quote(self.name.as_bytes())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub fn count(&self, key: &str) -> Parsed<usize> {
        let count = self.get(key).and_then(|value| value.parse().ok());
        count.ok_or_else(|| self.bad_value(key, "a whole number"))
    }

    /// So many finite numbers, or the `default` if the attribute is missing.
    pub fn numbers<const N: usize>(
        &self,
        key: &str,
        default: Option<[f64; N]>,
    ) -> Parsed<[f64; N]> {
        let parse = |value: &str| {
            let number = |word: &str| word.parse().ok().filter(|x: &f64| x.is_finite());
            value.split_whitespace().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
        };
        self.get(key)
            .map_or(default, parse)
            .ok_or_else(|| self.bad_value(key, &format!("{N} numbers")))
    }

    /// The fault for an attribute that is missing or is not `wanted`.
    pub fn bad_value(&self, key: &str, wanted: &str) -> Fault {
        let found = self.get(key).map_or("missing".to_owned(), |value| quote(value.as_bytes()));
        self.place.fault(format!("`{key}` of {} is {found}; expected {wanted}", self.quoted()))
    }
}
