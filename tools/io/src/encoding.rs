//! Undoes what editors do to text.

use crate::error::{Parsed, Place};
use crate::formats::stl;

const NO_BREAK_SPACE: &str = "\u{a0}";

/// `bytes` as UTF-8 with plain spaces, or `None` if they are that already or are not text.
pub(crate) fn normalise(bytes: &[u8]) -> Parsed<Option<Vec<u8>>> {
    let decoded = from_utf16(bytes)?;
    let text = decoded.as_deref().or_else(|| str::from_utf8(bytes).ok());
    // Text pasted from a web page has no-break spaces. A zero byte gives binary data away.
    let pasted = text.filter(|text| text.contains(NO_BREAK_SPACE) && !text.contains('\0'));
    Ok(pasted.map(|text| text.replace(NO_BREAK_SPACE, " ")).or(decoded).map(String::into_bytes))
}

/// The UTF-8 form of `bytes` if they are UTF-16, with or without a byte order mark.
fn from_utf16(bytes: &[u8]) -> Parsed<Option<String>> {
    let (units, rest) = bytes.as_chunks::<2>();
    let orders: [fn([u8; 2]) -> u16; 2] = [u16::from_le_bytes, u16::from_be_bytes];
    let order = orders.into_iter().find(|order| match units {
        [first, ..] if order(*first) == 0xFEFF => true,
        [_, _, ..] => units[..2].iter().all(|&unit| (1..128).contains(&order(unit))),
        _ => false,
    });
    // The header of a binary STL file may hold anything.
    let Some(order) = order.filter(|_| !stl::has_binary_length(bytes)) else { return Ok(None) };
    if !rest.is_empty() {
        let cause = "the UTF-16 text ends in the middle of a character";
        return Err(Place::Binary(bytes.len()).fault(cause));
    }
    let text: String = char::decode_utf16(units.iter().map(|&unit| order(unit)))
        .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect();
    Ok(Some(text))
}
