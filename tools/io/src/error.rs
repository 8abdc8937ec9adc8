//! Errors, and where in a file they arise.

use std::fmt;
use std::path::Path;

/// Why a file could not be read or written.
///
/// Displays as `FILE, line N: cause`, with `byte N` in place of the line in binary data and
/// neither when the cause concerns the whole file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    file: String,
    line: Option<usize>,
    byte: Option<usize>,
    cause: String,
}

impl Error {
    pub(crate) fn new(path: &Path, cause: String) -> Self {
        Self { file: path.display().to_string(), line: None, byte: None, cause }
    }

    /// The line at fault, counted from 1, if the fault lies in text.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The offset of the byte at fault, counted from 0, if the fault lies in binary data.
    pub fn byte(&self) -> Option<usize> {
        self.byte
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, cause, .. } = self;
        match (self.line, self.byte) {
            (Some(line), _) => write!(f, "{file}, line {line}: {cause}"),
            (_, Some(byte)) => write!(f, "{file}, byte {byte}: {cause}"),
            _ => write!(f, "{file}: {cause}"),
        }
    }
}

impl std::error::Error for Error {}

/// Where a fault lies. Text is placed by byte offset too, so that readers need not count lines.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Place {
    File,
    Text(usize),
    Binary(usize),
}

impl Place {
    #[cold]
    pub fn fault(self, cause: impl Into<String>) -> Fault {
        Fault(Box::new(Cause::At(self, cause.into())))
    }
}

/// An [`Error`] that may not know its file yet. Boxed so that results fit in registers.
#[derive(Debug)]
pub(crate) struct Fault(Box<Cause>);

#[derive(Debug)]
enum Cause {
    At(Place, String),
    /// In a file that this one names.
    Linked(Error),
}

pub(crate) type Parsed<T = ()> = Result<T, Fault>;

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self(Box::new(Cause::Linked(error)))
    }
}

impl Fault {
    pub fn in_file(self, file: &str, bytes: &[u8]) -> Error {
        let (place, cause) = match *self.0 {
            Cause::At(place, cause) => (place, cause),
            Cause::Linked(error) => return error,
        };
        let (line, byte) = match place {
            Place::File => (None, None),
            Place::Text(offset) => (Some(line_at(bytes, offset)), None),
            Place::Binary(offset) => (None, Some(offset)),
        };
        Error { file: file.to_owned(), line, byte, cause }
    }
}

#[cold]
pub(crate) fn not_finite(coordinate: f64) -> String {
    format!("a coordinate is {coordinate}; it must be finite")
}

/// The line that holds `offset`, where LF, CRLF and CR each end one. The end of the file counts
/// as its last line.
fn line_at(bytes: &[u8], offset: usize) -> usize {
    let before = &bytes[..offset.min(bytes.len().saturating_sub(1))];
    let ends = memchr::memchr2_iter(b'\n', b'\r', before);
    1 + ends.filter(|&at| !bytes[at..].starts_with(b"\r\n")).count()
}

/// Part of a file for a message: short, and with anything but printable ASCII escaped, which
/// shows up look-alike characters and keeps control codes off the terminal.
pub(crate) fn quote(word: &[u8]) -> String {
    const MOST: usize = 40;
    let shown = String::from_utf8_lossy(&word[..word.len().min(MOST)]);
    format!("`{}{}`", shown.escape_default(), if word.len() > MOST { "..." } else { "" })
}
