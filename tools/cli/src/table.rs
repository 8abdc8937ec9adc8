//! Results on standard output.

use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};

use anyhow::{Context, Result};
use pliant::BodyId;

use crate::flags::Format;

/// One field of a row.
#[derive(Clone, Copy)]
pub enum Value {
    Whole(usize),
    /// Finite. Printed with the fewest digits that read back as the same `f64`.
    Real(f64),
    /// Plain letters, which need no escaping.
    Word(&'static str),
    Empty,
}

impl From<u32> for Value {
    fn from(index: u32) -> Self {
        Self::Whole(index as usize)
    }
}

impl From<BodyId> for Value {
    fn from(id: BodyId) -> Self {
        Self::Whole(id.index())
    }
}

impl Value {
    fn write(self, out: &mut impl Write, [empty, quote]: [&str; 2]) -> io::Result<()> {
        match self {
            Self::Whole(number) => write!(out, "{number}"),
            // Unlike `Display`, `Debug` gives very large and very small numbers an exponent.
            Self::Real(number) => write!(out, "{number:?}"),
            Self::Word(word) => write!(out, "{quote}{word}{quote}"),
            Self::Empty => out.write_all(empty.as_bytes()),
        }
    }
}

/// A result as a row of CSV or an object of JSON.
pub trait Row {
    const COLUMNS: &'static [&'static str];

    /// A value for each of the columns.
    fn values(&self) -> impl IntoIterator<Item = Value>;
}

impl<R: Row> Row for &R {
    const COLUMNS: &'static [&'static str] = R::COLUMNS;

    fn values(&self) -> impl IntoIterator<Item = Value> {
        R::values(self)
    }
}

/// Prints the rows, or as text the summary. A reader that stops early is no error.
pub fn print(
    format: Format,
    rows: &[impl Row],
    seconds: f64,
    summary: impl FnOnce() -> String,
) -> Result<()> {
    to_stdout(|out| match format {
        Format::Text => out.write_all(summary().as_bytes()),
        Format::Csv => csv(out, true, rows),
        Format::Json => json(out, rows, seconds),
    })
}

/// Prints some rows of a CSV table that is too long to gather.
pub fn print_csv_part(with_header: bool, rows: impl Iterator<Item = impl Row>) -> Result<()> {
    to_stdout(|out| csv(out, with_header, rows))
}

fn to_stdout(write: impl FnOnce(&mut BufWriter<StdoutLock<'_>>) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

/// What goes before the item at `index` of a list.
fn comma(index: usize) -> &'static str {
    if index == 0 { "" } else { "," }
}

fn csv<R: Row>(
    out: &mut impl Write,
    with_header: bool,
    rows: impl IntoIterator<Item = R>,
) -> io::Result<()> {
    if with_header {
        writeln!(out, "{}", R::COLUMNS.join(","))?;
    }
    for row in rows {
        for (column, value) in row.values().into_iter().enumerate() {
            out.write_all(comma(column).as_bytes())?;
            value.write(out, ["", ""])?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn json<R: Row>(out: &mut impl Write, rows: &[R], seconds: f64) -> io::Result<()> {
    write!(out, r#"{{"count":{},"seconds":{seconds:?},"results":["#, rows.len())?;
    for (index, row) in rows.iter().enumerate() {
        write!(out, "{}\n{{", comma(index))?;
        for (column, (name, value)) in R::COLUMNS.iter().zip(row.values()).enumerate() {
            write!(out, r#"{}"{name}":"#, comma(column))?;
            value.write(out, ["null", "\""])?;
        }
        write!(out, "}}")?;
    }
    writeln!(out, "\n]}}")
}
