//! Results on standard output.

use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::{Context, Result};
use pliant::BodyId;

use crate::flags::Format;

/// One field of a row.
#[derive(Clone, Copy)]
pub enum Value {
    Whole(usize),
    /// Finite. Printed with the fewest digits that read back as the same `f64`.
    Real(f64),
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
    fn write(self, out: &mut impl Write, empty: &str) -> io::Result<()> {
        match self {
            Self::Whole(number) => write!(out, "{number}"),
            // Unlike `Display`, `Debug` gives very large and very small numbers an exponent.
            Self::Real(number) => write!(out, "{number:?}"),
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

/// Prints the rows, or as text the summary. A reader that stops early is no error.
pub fn print(
    format: Format,
    rows: &[impl Row],
    seconds: f64,
    summary: impl FnOnce() -> String,
) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let written = match format {
        Format::Text => out.write_all(summary().as_bytes()),
        Format::Csv => csv(&mut out, rows),
        Format::Json => json(&mut out, rows, seconds),
    };
    match written.and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

/// What goes before the item at `index` of a list.
fn comma(index: usize) -> &'static str {
    if index == 0 { "" } else { "," }
}

fn csv<R: Row>(out: &mut impl Write, rows: &[R]) -> io::Result<()> {
    writeln!(out, "{}", R::COLUMNS.join(","))?;
    for row in rows {
        for (column, value) in row.values().into_iter().enumerate() {
            out.write_all(comma(column).as_bytes())?;
            value.write(out, "")?;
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
            value.write(out, "null")?;
        }
        write!(out, "}}")?;
    }
    writeln!(out, "\n]}}")
}
