//! `--any`, which asks only whether there is a collision.

use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

use crate::query::Query;
use crate::table::{self, Row, Value};
use crate::text::Noun;

#[derive(Args)]
pub struct AnyFlag {
    /// Stop at the first, and print only the column `any`: 1 or 0
    #[arg(long, conflicts_with = "out")]
    pub any: bool,
}

struct Any(bool);

impl Row for Any {
    const COLUMNS: &'static [&'static str] = &["any"];

    fn values(&self) -> impl IntoIterator<Item = Value> {
        [Value::Whole(self.0.into())]
    }
}

/// Prints whether there is any, and gives the status that `--check` asks for.
pub fn report(query: &Query, any: bool, [noun, _]: Noun) -> Result<ExitCode> {
    let summary = || {
        let how_many = if any { "at least one" } else { "no" };
        format!("{}{how_many} {noun}, in {:.2} ms\n", query.describe_bodies(), query.seconds * 1e3)
    };
    table::print(query.flags.format, false, &[Any(any)], query.seconds, summary)?;
    Ok(query.status(any))
}
