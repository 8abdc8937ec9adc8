//! The flags that all commands share.

use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub struct Flags {
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// Move a body first, as in 1:0.5,-2,0; may be repeated
    #[arg(long, value_name = "BODY:X,Y,Z")]
    pub offset: Vec<Offset>,
    /// Give a body a radius, as in 1:0.01, which contacts and intersections ignore; may be repeated
    #[arg(long, value_name = "BODY:R")]
    pub thickness: Vec<Thickness>,
    /// Count a closed shell as solid in penetrations; may be repeated
    #[arg(long, value_name = "BODY")]
    pub fill: Vec<usize>,
    /// Merge a file's vertices at equal positions
    #[arg(long)]
    pub weld: bool,
    /// Make several bodies of each file, numbered on through the files
    #[arg(long, value_enum, value_name = "BY")]
    pub split: Option<Split>,
    /// Leave out the collisions of each body with itself
    #[arg(long)]
    pub no_self: bool,
    /// The broad phase, which never changes the results
    #[arg(long, value_enum, default_value_t = Strategy::Sorted)]
    pub strategy: Strategy,
    /// Threads to use, which never changes the results [default: one per core]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::from(0..=1024))]
    pub threads: Option<usize>,
    /// Stop with an error if the search needs more megabytes than this
    #[arg(long, value_name = "MB")]
    pub memory_cap: Option<usize>,
    /// Stop with an error at more results than this
    #[arg(long, value_name = "N", default_value_t = pliant::Caps::default().results)]
    pub results_cap: usize,
    /// Stop with an error at more pairs of overlapping boxes than this
    #[arg(long, value_name = "N", default_value_t = pliant::Caps::default().overlaps)]
    pub overlaps_cap: u64,
    /// Report the fastest of N rounds of setting all positions and querying
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub repeat: u32,
    /// Save the bodies with collisions marked: a .png picture, or a .vtu file for ParaView
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Exit with status 1 if anything collides
    #[arg(long)]
    pub check: bool,
}

impl Flags {
    pub fn reading(&self) -> pliant_io::Options {
        let split = self.split.map(|split| match split {
            Split::Groups => pliant_io::Split::Groups,
            Split::Connected => pliant_io::Split::Connected,
        });
        pliant_io::Options { weld: self.weld, split }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Split {
    /// OBJ objects, glTF nodes, physical groups, Abaqus instances and the like
    Groups,
    /// Sets of cells that shared vertices connect
    Connected,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// A short summary for people
    Text,
    /// A header, then a row per result
    Csv,
    /// One object with count, seconds and results
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Strategy {
    /// An 8-wide BVH; needs no parameters
    Sorted,
    /// Teschner's grid, with cells as long as the mean edge
    Uniform,
    /// Eitz's grids, one for each size of primitive
    Hierarchical,
    /// Jung's grid, with evenly loaded buckets
    Group,
}

impl From<Strategy> for pliant::Strategy {
    fn from(strategy: Strategy) -> Self {
        match strategy {
            Strategy::Sorted => Self::Sorted,
            Strategy::Uniform => Self::Uniform(pliant::hash::Uniform::new()),
            Strategy::Hierarchical => Self::Hierarchical(pliant::hash::Hierarchical::new()),
            Strategy::Group => Self::Group(pliant::hash::Group::new()),
        }
    }
}

/// A shift of all vertices of one body.
#[derive(Clone)]
pub struct Offset {
    pub body: usize,
    pub shift: [f64; 3],
}

impl FromStr for Offset {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const SHAPE: &str = "expected a body and three numbers, as in 1:0.5,-2,0";
        let (body, shift) = for_body(text, SHAPE)?;
        let number = |word: &str| {
            let finite = word.trim().parse().ok().filter(|x: &f64| x.is_finite());
            finite.ok_or_else(|| format!("`{word}` is not a finite number"))
        };
        let shift: Vec<f64> = shift.split(',').map(number).collect::<Result<_, _>>()?;
        Ok(Self { body, shift: shift.try_into().map_err(|_| SHAPE)? })
    }
}

/// The radius of all vertices of one body.
#[derive(Clone)]
pub struct Thickness {
    pub body: usize,
    pub radius: f64,
}

impl FromStr for Thickness {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (body, radius) = for_body(text, "expected a body and a radius, as in 1:0.01")?;
        Ok(Self { body, radius: distance(radius.trim())? })
    }
}

/// The number before the colon, and the rest.
fn for_body<'a>(text: &'a str, shape: &str) -> Result<(usize, &'a str), String> {
    let (body, rest) = text.split_once(':').ok_or(shape)?;
    Ok((body.trim().parse().map_err(|_| format!("`{body}` is not a body's number"))?, rest))
}

pub fn number(text: &str, fits: fn(f64) -> bool, range: &str) -> Result<f64, String> {
    text.parse().ok().filter(|&x| fits(x)).ok_or_else(|| format!("expected a number {range}"))
}

pub fn distance(text: &str) -> Result<f64, String> {
    number(text, |x| (0.0..=1e30).contains(&x), "from 0 to 1e30")
}
