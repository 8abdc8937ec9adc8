//! The commands, a file each.
//!
//! A command opens a [`Query`](crate::query::Query), times its call into the library and reports
//! the results. Their type says how they are printed ([`Row`](crate::table::Row)) and how they are
//! counted and drawn ([`Collision`](crate::query::Collision)).

mod ccd;
mod ccd_queries;
mod clearance;
mod contacts;
mod curves;
mod info;
mod intersect;
mod near;
mod penetrations;
mod points;
mod simulate;
mod volume;

use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    Info(info::Arguments),
    Contacts(contacts::Arguments),
    Intersect(intersect::Arguments),
    Curves(curves::Arguments),
    Contains(points::Contains),
    Distance(points::Distance),
    Winding(points::Winding),
    Penetrations(penetrations::Arguments),
    Near(near::Arguments),
    Clearance(clearance::Arguments),
    Ccd(ccd::Arguments),
    CcdQueries(ccd_queries::Arguments),
    Simulate(simulate::Arguments),
    Volume(volume::Arguments),
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Info(arguments) => info::run(arguments),
            Self::Contacts(arguments) => contacts::run(arguments),
            Self::Intersect(arguments) => intersect::run(arguments),
            Self::Curves(arguments) => curves::run(arguments),
            Self::Contains(arguments) => points::contains(arguments),
            Self::Distance(arguments) => points::distance(arguments),
            Self::Winding(arguments) => points::winding(arguments),
            Self::Near(arguments) => near::run(arguments),
            Self::Penetrations(arguments) => penetrations::run(arguments),
            Self::Clearance(arguments) => clearance::run(arguments),
            Self::Ccd(arguments) => ccd::run(arguments),
            Self::CcdQueries(arguments) => ccd_queries::run(arguments),
            Self::Simulate(arguments) => simulate::run(arguments),
            Self::Volume(arguments) => volume::run(arguments),
        }
    }
}
