//! Recordings: the actions of a run, each with its step, and a hash of how the run ended.

use std::fmt::Write;
use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use pliant_sim::scenes;

use crate::action::{Action, whole};
use crate::stage::{Mode, Source};
use crate::view::name;

pub const EXTENSION: &str = "rec";
const HEADER: &str = "pliant-studio 1";

#[derive(Debug, Clone, Default)]
pub struct Journal {
    /// Each after so many steps, ascending.
    pub actions: Vec<(u64, Action)>,
    pub steps: u64,
    /// Of all positions after those steps and actions.
    pub hash: u64,
}

impl Journal {
    pub fn is_at(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension == EXTENSION)
    }

    pub fn text(&self, source: &Source) -> Result<String> {
        let mut text = format!("{HEADER}\n");
        match source {
            Source::Scene(entry) => writeln!(text, "scene {}", entry.name)?,
            Source::Files(mode, paths) => {
                for path in paths {
                    writeln!(text, "{} {}", name(mode), path::absolute(path)?.display())?;
                }
            }
        }
        self.actions.iter().try_for_each(|(step, action)| writeln!(text, "{step} {action}"))?;
        writeln!(text, "{} end {:016x}", self.steps, self.hash)?;
        Ok(text)
    }

    pub fn read(path: &Path) -> Result<(Source, Self)> {
        let file = path.display();
        let text = fs::read_to_string(path).with_context(|| format!("cannot read {file}"))?;
        let mut lines = text.lines().zip(1..);
        ensure!(lines.next() == Some((HEADER, 1)), "{file}: it does not start with `{HEADER}`");
        let (mut source, mut journal) = (None, Self::default());
        for (line, number) in lines {
            let taken = journal.take(line, &mut source);
            if taken.with_context(|| format!("{file}, line {number}"))? {
                return Ok((
                    source.with_context(|| format!("{file}: it names no scene"))?,
                    journal,
                ));
            }
        }
        bail!("{file}: it is cut short")
    }

    /// Takes in a line, and returns whether that was the last.
    fn take(&mut self, line: &str, source: &mut Option<Source>) -> Result<bool> {
        let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
        if first == "scene" {
            let entry = scenes::named(rest).with_context(|| format!("no scene is `{rest}`"))?;
            *source = Some(Source::Scene(entry));
        } else if let Ok(mode) = Mode::from_str(first, false) {
            match source.get_or_insert(Source::Files(mode, Vec::new())) {
                Source::Files(own, paths) if *own == mode => paths.push(PathBuf::from(rest)),
                _ => bail!("a second kind of scene"),
            }
        } else {
            let step = whole(first)?;
            ensure!(step >= self.steps, "step {step} comes after step {}", self.steps);
            self.steps = step;
            if let Some(hash) = rest.strip_prefix("end ") {
                self.hash = u64::from_str_radix(hash, 16).map_err(|_| anyhow!("a bad hash"))?;
                return Ok(true);
            }
            self.actions.push((step, rest.parse()?));
        }
        Ok(false)
    }
}
