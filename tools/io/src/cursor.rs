//! Reads words and numbers, as text or binary, and knows where it is.
//!
//! Every successful read of a value uses up input, so a loop over a count that the file states
//! ends with the file at the latest.

use std::ops::Range;

use crate::error::{Fault, Parsed, Place, not_finite, quote};
use crate::scalar::{Endian, Scalar, whole};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// How numbers are stored. Words are text in every layout.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    /// Text with a record on each line. A missing field is then an error on its own line and
    /// does not shift the fields after it.
    Lines,
    /// Text in which a line break is like a space.
    Free,
    Binary(Endian),
}

#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
    /// Where the item read last begins.
    mark: usize,
    /// Set for good by the first binary value, after which line numbers mean nothing.
    past_binary: bool,
    /// Where all faults are placed, if the bytes are not the file's own.
    origin: Option<Place>,
    pub layout: Layout,
}

/// 0x1A is the end-of-file mark that DOS programs leave.
fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0B | 0x0C | 0x1A)
}

fn ends_fields(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r' | b'#')
}

fn ends_word(byte: u8) -> bool {
    is_blank(byte) || ends_fields(byte)
}

/// Words and lines. A `#` begins a comment that runs to the end of its line.
impl<'a> Cursor<'a> {
    /// A cursor at the start of a file, in [`Layout::Lines`].
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut start = 0;
        while bytes[start..].starts_with(BYTE_ORDER_MARK) {
            start += BYTE_ORDER_MARK.len();
        }
        Self::over(bytes, start..bytes.len(), Layout::Lines)
    }

    /// A cursor that reads `range`, which must lie within `bytes`, and places faults in `bytes`.
    pub fn over(bytes: &'a [u8], range: Range<usize>, layout: Layout) -> Self {
        let at = range.start;
        Self { bytes: &bytes[..range.end], at, mark: at, past_binary: false, origin: None, layout }
    }

    /// A cursor over `data` that was decoded from what the file has at `origin`.
    pub fn decoded(data: &'a [u8], layout: Layout, origin: Place) -> Self {
        Self { origin: Some(origin), ..Self::over(data, 0..data.len(), layout) }
    }

    /// As [`new`](Self::new), for a file that is known to be text.
    pub fn text(bytes: &'a [u8]) -> Self {
        let mut cursor = Self::new(bytes);
        cursor.drop_padding();
        cursor
    }

    /// Leaves out the zero bytes that some programs, such as ZBrush, write after text.
    pub fn drop_padding(&mut self) {
        let is_padding = |byte: &&u8| **byte == 0 || byte.is_ascii_whitespace();
        let tail = self.bytes.len() - self.rest().iter().rev().take_while(is_padding).count();
        if let Some(zero) = memchr::memchr(0, &self.bytes[tail..]) {
            self.bytes = &self.bytes[..tail + zero];
        }
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    /// Where the item read last begins.
    pub fn place(&self) -> Place {
        self.origin.unwrap_or(if self.past_binary {
            Place::Binary(self.mark)
        } else {
            Place::Text(self.mark)
        })
    }

    #[cold]
    pub fn fault(&self, cause: impl Into<String>) -> Fault {
        self.place().fault(cause)
    }

    /// The fault for finding `found`, which is empty if there was nothing, in place of `what`.
    #[cold]
    pub fn expected(&self, what: &str, found: &[u8]) -> Fault {
        self.fault(match found {
            [] if self.rest().is_empty() => format!("the file ends where {what} is expected"),
            [] => format!("the line ends where {what} is expected"),
            _ => format!("expected {what}, found {}", quote(found)),
        })
    }

    #[inline]
    fn skip_while(&mut self, skip: impl Fn(u8) -> bool) {
        let rest = self.rest();
        self.at += rest.iter().position(|&byte| !skip(byte)).unwrap_or(rest.len());
    }

    /// Moves up to `count` bytes on.
    pub fn skip(&mut self, count: usize) {
        self.at += count.min(self.rest().len());
    }

    /// Returns the rest of the line, comment included, and moves to the start of the next.
    pub fn line(&mut self) -> &'a [u8] {
        let rest = self.rest();
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        self.skip(length + 1 + usize::from(rest[length..].starts_with(b"\r\n")));
        &rest[..length]
    }

    /// Moves to the next word on this line, and tells whether there is one.
    #[inline]
    pub fn has_field(&mut self) -> bool {
        self.skip_while(is_blank);
        self.mark = self.at;
        self.rest().first().is_some_and(|&byte| !ends_fields(byte))
    }

    /// Moves to the next word on any line, and tells whether there is one.
    #[inline]
    pub fn has_word(&mut self) -> bool {
        while !self.has_field() {
            match self.rest().first() {
                None => return false,
                Some(b'#') => drop(self.line()),
                Some(_) => self.at += 1,
            }
        }
        true
    }

    /// The next word on this line, which is empty if there is none.
    #[inline]
    pub fn field(&mut self) -> &'a [u8] {
        self.has_field();
        self.skip_while(|byte| !ends_word(byte));
        &self.bytes[self.mark..self.at]
    }

    /// The next word on any line.
    #[inline]
    pub fn next_word(&mut self) -> Option<&'a [u8]> {
        self.has_word().then(|| self.field())
    }

    /// Takes the next word if it is `keyword`, in any case, and otherwise stays in place.
    pub fn accept(&mut self, keyword: &str) -> bool {
        let mut ahead = self.clone();
        let found = ahead.next_word().is_some_and(|w| w.eq_ignore_ascii_case(keyword.as_bytes()));
        if found {
            *self = ahead;
        }
        found
    }

    pub fn expect(&mut self, keyword: &str) -> Parsed {
        if self.accept(keyword) { Ok(()) } else { Err(self.unexpected(&format!("`{keyword}`"))) }
    }

    /// The fault for finding the next word in place of `what`.
    pub fn unexpected(&mut self, what: &str) -> Fault {
        let found = self.next_word().unwrap_or_default();
        self.expected(what, found)
    }

    /// Checks that only white space and comments follow `last`, the data that a header announced.
    pub fn expect_end(&mut self, last: &str) -> Parsed {
        if self.has_word() {
            return Err(self.fault(format!("more data follows {last}; is the count too small?")));
        }
        Ok(())
    }
}

/// Numbers. The [`Scalar`] arguments matter in binary data only.
impl<'a> Cursor<'a> {
    /// Reads one record, which in [`Layout::Lines`] must fill the next line that is not empty.
    #[inline]
    pub fn record<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.layout != Layout::Lines {
            return read(self);
        }
        self.has_word();
        let value = read(self)?;
        if self.has_field() {
            return Err(self.unexpected("the end of the line"));
        }
        Ok(value)
    }

    /// Tells whether a number could follow.
    pub fn has_value(&mut self) -> bool {
        match self.layout {
            Layout::Lines => self.has_field(),
            Layout::Free => self.has_word(),
            Layout::Binary(_) => !self.rest().is_empty(),
        }
    }

    /// The next `count` bytes of binary data.
    #[inline]
    pub fn take(&mut self, count: usize, what: &str) -> Parsed<&'a [u8]> {
        (self.mark, self.past_binary) = (self.at, true);
        let Some(bytes) = self.rest().get(..count) else {
            return Err(self.fault(format!("the data ends where {what} is expected")));
        };
        self.at += count;
        Ok(bytes)
    }

    #[inline]
    fn bits(&mut self, scalar: Scalar, endian: Endian, what: &str) -> Parsed<u64> {
        let bytes = self.take(scalar.size(), what)?;
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        Ok(match endian {
            Endian::Big => bytes.iter().fold(0, push),
            Endian::Little => bytes.iter().rev().fold(0, push),
        })
    }

    /// Any number, NaN and infinity included.
    #[inline]
    pub fn real(&mut self, scalar: Scalar, what: &str) -> Parsed<f64> {
        if let Layout::Binary(endian) = self.layout {
            return Ok(scalar.real(self.bits(scalar, endian, what)?));
        }
        self.has_value();
        let rest = self.rest();
        if let Ok((value, length)) = fast_float2::parse_partial(rest)
            && rest.get(length).is_none_or(|&byte| ends_word(byte))
        {
            self.at += length;
            // Old Microsoft libraries print `1.#INF` and `1.#QNAN`, which are not 1 and a comment.
            if let [b'.', b'#', b'A'..=b'Z', ..] = rest[length - 1..] {
                self.at += 1;
                let is_infinite = self.clone().field().starts_with(b"INF");
                self.skip_while(|byte| !ends_word(byte));
                return Ok(value * if is_infinite { f64::INFINITY } else { f64::NAN });
            }
            return Ok(value);
        }
        let word = self.field();
        unusual_real(word).ok_or_else(|| self.not_a_number(what, word))
    }

    #[cold]
    fn not_a_number(&self, what: &str, word: &[u8]) -> Fault {
        if word.contains(&b',') {
            return self.expected(&format!("{what} (use decimal points and no commas)"), word);
        }
        self.expected(what, word)
    }

    #[inline]
    pub fn integer(&mut self, scalar: Scalar, what: &str) -> Parsed<i64> {
        if let Layout::Binary(endian) = self.layout {
            let bits = self.bits(scalar, endian, what)?;
            let found = || scalar.real(bits).to_string();
            return scalar.integer(bits).ok_or_else(|| self.expected(what, found().as_bytes()));
        }
        self.has_value();
        let word = self.field();
        parse_integer(word).ok_or_else(|| self.not_a_number(what, word))
    }

    /// An integer that is not negative. Never size an allocation by it.
    #[inline]
    pub fn count(&mut self, scalar: Scalar, what: &str) -> Parsed<usize> {
        let value = self.integer(scalar, what)?;
        value.try_into().map_err(|_| self.expected(what, value.to_string().as_bytes()))
    }

    /// One of `vertices` vertices that the file numbers from `first`, as an index from 0.
    #[inline]
    pub fn index(&mut self, scalar: Scalar, first: i64, vertices: usize) -> Parsed<u32> {
        let number = self.integer(scalar, "a vertex index")?;
        match u32::try_from(number.saturating_sub(first)) {
            Ok(index) if (index as usize) < vertices => Ok(index),
            _ => Err(self.fault(out_of_range(number, first, vertices))),
        }
    }

    /// Replaces the content of `nodes` by `count` results of [`index`](Self::index).
    #[inline]
    pub fn indices(
        &mut self,
        scalar: Scalar,
        count: usize,
        first: i64,
        vertices: usize,
        nodes: &mut Vec<u32>,
    ) -> Parsed {
        nodes.clear();
        for _ in 0..count {
            nodes.push(self.index(scalar, first, vertices)?);
        }
        Ok(())
    }

    /// A coordinate that is sure to be used, and so must be finite.
    #[inline]
    pub fn coordinate(&mut self, scalar: Scalar) -> Parsed<f64> {
        let value = self.real(scalar, "a coordinate")?;
        if value.is_finite() { Ok(value) } else { Err(self.fault(not_finite(value))) }
    }

    /// A text field that holds the number of coordinates of a vertex.
    pub fn dimension(&mut self) -> Parsed<usize> {
        match self.count(Scalar::I32, "the dimension")? {
            dimension @ (2 | 3) => Ok(dimension),
            other => Err(self.fault(format!("the dimension is {other}; it must be 2 or 3"))),
        }
    }

    #[inline]
    pub fn skip_numbers(&mut self, scalar: Scalar, count: usize, what: &str) -> Parsed {
        (0..count).try_for_each(|_| self.real(scalar, what).map(drop))
    }

    /// Skips the numbers left on a line of text, and gives their count and the first.
    #[inline]
    pub fn skip_extra_numbers(&mut self) -> Parsed<(usize, Option<f64>)> {
        let (mut count, mut first) = (0, None);
        while self.has_field() {
            first = first.or(Some(self.real(Scalar::F64, "a number or the end of the line")?));
            count += 1;
        }
        Ok((count, first))
    }

    /// A text field that names a number type.
    pub fn scalar(&mut self) -> Parsed<Scalar> {
        let name = self.field();
        Scalar::named(name).ok_or_else(|| self.expected("a number type", name))
    }
}

/// The unused columns of a text table: markers, attributes, colours.
///
/// Headers often misstate them, so any number is taken. It must be the same on every line, or a
/// marker could stand in for a missing coordinate. Where lines do not end records, there are as
/// many as the format states.
#[derive(Default)]
pub(crate) struct Extras {
    stated: usize,
    found: Option<usize>,
}

impl Extras {
    pub fn new(stated: usize) -> Self {
        Self { stated, found: None }
    }

    /// Skips them, and returns the first.
    #[inline]
    pub fn skip(&mut self, cursor: &mut Cursor) -> Parsed<Option<f64>> {
        if cursor.layout != Layout::Lines {
            let mut values = (0..self.stated).map(|_| cursor.real(Scalar::F64, "a number"));
            return values.try_fold(None, |first, value| Ok(first.or(Some(value?))));
        }
        let (found, value) = cursor.skip_extra_numbers()?;
        let first = *self.found.get_or_insert(found);
        if found == first {
            return Ok(value);
        }
        let (difference, way) =
            (found.abs_diff(first), if found > first { "more" } else { "fewer" });
        Err(cursor.fault(format!("this line has {difference} {way} fields than the line before")))
    }
}

#[cold]
pub(crate) fn out_of_range(number: i64, first: i64, vertices: usize) -> String {
    format!("vertex {number} is out of range: there are {vertices}, numbered from {first}")
}

/// Also takes whole numbers written as reals, as scripts that save a float matrix write them.
#[inline]
pub(crate) fn parse_integer(word: &[u8]) -> Option<i64> {
    // 18 digits cannot overflow.
    if (1..=18).contains(&word.len()) && word.iter().all(u8::is_ascii_digit) {
        return Some(word.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0')));
    }
    str::from_utf8(word).ok()?.parse().ok().or_else(|| whole(unusual_real(word)?))
}

/// Takes Fortran's `1.5D+00`, and the `-nan(ind)` of Microsoft's C library.
fn unusual_real(word: &[u8]) -> Option<f64> {
    let text = str::from_utf8(word).ok()?.trim_end_matches("(ind)");
    text.replace(['d', 'D'], "e").parse().ok()
}
