//! All that a user can do to a run, and its wording in a recording.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use glam::DVec3;
use pliant::DepthMethod;
use pliant_sim::Material;

use crate::view::name;

/// In the order of [`pliant::Strategy::ALL`].
pub const STRATEGIES: [&str; 4] = ["sorted", "uniform", "hierarchical", "group"];
pub const DEPTHS: [(DepthMethod, &str); 2] =
    [(DepthMethod::Consistent, "consistent"), (DepthMethod::Nearest, "nearest")];
pub const MOST_THREADS: usize = 1024;

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
pub enum Shape {
    Ball,
    Block,
    Ring,
    Cloth,
}

/// A point of a body. Here and in actions, a body goes by its number.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    pub body: usize,
    pub vertices: [u32; 3],
    pub weights: [f64; 3],
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    Hold(Spot),
    /// Where the held point is to go.
    Pull(DVec3),
    Release,
    /// Whether the instrument's blade is to be out.
    Blade(bool),
    Add(Shape),
    Clone(usize),
    Remove(usize),
    /// For one body, or for all.
    Material(Option<usize>, Material),
    /// A place in [`STRATEGIES`].
    Strategy(usize),
    /// A place in [`DEPTHS`].
    DepthMethod(usize),
    /// Zero for one per core.
    Threads(usize),
}

/// A material's fields with their names.
pub fn fields(material: &mut Material) -> [(&'static str, &mut f64); 6] {
    let Material { distance, volume, bending, matching, damping, friction } = material;
    [
        ("distance", distance),
        ("volume", volume),
        ("bending", bending),
        ("matching", matching),
        ("damping", damping),
        ("friction", friction),
    ]
}

/// Floats print so that they read back exactly.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Hold(Spot { body, vertices: [a, b, c], weights: [u, v, w] }) => {
                write!(f, "hold {body} {a} {b} {c} {u:?} {v:?} {w:?}")
            }
            Self::Pull(DVec3 { x, y, z }) => write!(f, "pull {x:?} {y:?} {z:?}"),
            Self::Release => write!(f, "release"),
            Self::Blade(is_out) => write!(f, "blade {}", if is_out { "out" } else { "in" }),
            Self::Add(shape) => write!(f, "add {}", name(&shape)),
            Self::Clone(body) => write!(f, "clone {body}"),
            Self::Remove(body) => write!(f, "remove {body}"),
            Self::Material(body, mut material) => {
                write!(f, "material {}", body.map_or("all".into(), |body| body.to_string()))?;
                fields(&mut material).iter().try_for_each(|(_, value)| write!(f, " {value:?}"))
            }
            Self::Strategy(place) => write!(f, "strategy {}", STRATEGIES[place]),
            Self::DepthMethod(place) => write!(f, "depth {}", DEPTHS[place].1),
            Self::Threads(count) => write!(f, "threads {count}"),
        }
    }
}

pub fn whole<T: FromStr>(word: &str) -> Result<T> {
    word.parse().map_err(|_| anyhow!("`{word}` is not a whole number in range"))
}

fn real(word: &str) -> Result<f64> {
    let finite = word.parse().ok().filter(|x: &f64| x.is_finite());
    finite.with_context(|| format!("`{word}` is not a finite number"))
}

fn place(word: &str, names: &[&str]) -> Result<usize> {
    let place = names.iter().position(|&name| name == word);
    place.with_context(|| format!("`{word}` is none of {}", names.join(", ")))
}

impl FromStr for Action {
    type Err = anyhow::Error;

    fn from_str(line: &str) -> Result<Self> {
        Ok(match Vec::from_iter(line.split_whitespace())[..] {
            ["hold", body, a, b, c, u, v, w] => Self::Hold(Spot {
                body: whole(body)?,
                vertices: [whole(a)?, whole(b)?, whole(c)?],
                weights: [real(u)?, real(v)?, real(w)?],
            }),
            ["pull", x, y, z] => Self::Pull(DVec3::new(real(x)?, real(y)?, real(z)?)),
            ["release"] => Self::Release,
            ["blade", way] => Self::Blade(place(way, &["in", "out"])? == 1),
            ["add", shape] => Self::Add(Shape::from_str(shape, false).map_err(|why| anyhow!(why))?),
            ["clone", body] => Self::Clone(whole(body)?),
            ["remove", body] => Self::Remove(whole(body)?),
            ["material", body, ref words @ ..] if words.len() == 6 => {
                let mut material = Material::matched(0.0);
                for ((name, value), word) in fields(&mut material).into_iter().zip(words) {
                    *value = real(word)?;
                    ensure!(*value >= 0.0, "a material's {name} is negative");
                }
                Self::Material((body != "all").then(|| whole(body)).transpose()?, material)
            }
            ["strategy", word] => Self::Strategy(place(word, &STRATEGIES)?),
            ["depth", word] => Self::DepthMethod(place(word, &DEPTHS.map(|depth| depth.1))?),
            ["threads", count] => Self::Threads(whole::<usize>(count)?.min(MOST_THREADS)),
            _ => bail!("`{line}` is not an action"),
        })
    }
}
