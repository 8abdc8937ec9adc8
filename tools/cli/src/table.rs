//! Results on standard output.

use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};

use anyhow::{Context, Result};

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
    /// How many of the last columns are printed only with `all_columns`.
    const OPTIONAL: usize = 0;

    /// A value for each of the columns.
    fn values(&self) -> impl IntoIterator<Item = Value>;
}

impl<R: Row> Row for &R {
    const COLUMNS: &'static [&'static str] = R::COLUMNS;
    const OPTIONAL: usize = R::OPTIONAL;

    fn values(&self) -> impl IntoIterator<Item = Value> {
        R::values(self)
    }
}

/// Prints the rows, or as text the summary. A reader that stops early is no error.
pub fn print(
    format: Format,
    all_columns: bool,
    rows: &[impl Row],
    seconds: f64,
    summary: impl FnOnce() -> String,
) -> Result<()> {
    to_stdout(|out| match format {
        Format::Text => out.write_all(summary().as_bytes()),
        Format::Csv => csv(out, true, all_columns, rows),
        Format::Json => json(out, all_columns, rows, seconds),
    })
}

/// Prints some rows of a CSV table that is too long to gather.
pub fn print_csv_part(
    with_header: bool,
    all_columns: bool,
    rows: impl Iterator<Item = impl Row>,
) -> Result<()> {
    to_stdout(|out| csv(out, with_header, all_columns, rows))
}

fn to_stdout(write: impl FnOnce(&mut BufWriter<StdoutLock<'_>>) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

fn columns<R: Row>(all: bool) -> &'static [&'static str] {
    &R::COLUMNS[..R::COLUMNS.len() - if all { 0 } else { R::OPTIONAL }]
}

/// What goes before the item at `index` of a list.
fn comma(index: usize) -> &'static str {
    if index == 0 { "" } else { "," }
}

fn csv<R: Row>(
    out: &mut impl Write,
    with_header: bool,
    all_columns: bool,
    rows: impl IntoIterator<Item = R>,
) -> io::Result<()> {
    let columns = columns::<R>(all_columns);
    if with_header {
        writeln!(out, "{}", columns.join(","))?;
    }
    for row in rows {
        for (column, value) in row.values().into_iter().take(columns.len()).enumerate() {
            out.write_all(comma(column).as_bytes())?;
            value.write(out, ["", ""])?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn json<R: Row>(
    out: &mut impl Write,
    all_columns: bool,
    rows: &[R],
    seconds: f64,
) -> io::Result<()> {
    write!(out, r#"{{"count":{},"seconds":{seconds:?},"results":["#, rows.len())?;
    for (index, row) in rows.iter().enumerate() {
        write!(out, "{}\n{{", comma(index))?;
        for (column, (name, value)) in
            columns::<R>(all_columns).iter().zip(row.values()).enumerate()
        {
            write!(out, r#"{}"{name}":"#, comma(column))?;
            value.write(out, ["null", "\""])?;
        }
        write!(out, "}}")?;
    }
    writeln!(out, "\n]}}")
}
