//! CGAL and Embree as contenders: C++ programs, built against the installed libraries.

use std::cell::RefCell;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;
use crate::process::{Process, line};
use crate::shapes::Shape;
use crate::workload::{Answer, Contender, Frame};

pub struct Library {
    pub name: &'static str,
    /// Its program in the folder `peers`.
    file: &'static str,
    /// Each is tried in turn.
    links: &'static [&'static [&'static str]],
    setups: &'static [&'static str],
}

pub const CGAL: Library = Library {
    name: "CGAL",
    file: "cgal",
    links: &[&["-lmpfr", "-lgmp"]],
    setups: &["mesh", "soup"],
};
pub const EMBREE: Library = Library {
    name: "Embree",
    file: "embree",
    links: &[&["-lembree4"], &["-lembree3"]],
    setups: &["refit", "low", "medium"],
};

pub const EMBREE_RAYS: Library =
    Library { file: "embree_rays", setups: &["medium", "high"], ..EMBREE };

pub struct Program(PathBuf, &'static Library);

impl Library {
    /// Builds its program beside the benchmark's, or tells the user why it is skipped.
    pub fn build(&'static self) -> Result<Option<Program>> {
        let name = self.file;
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("peers/{name}.cpp"));
        let (program, mut why) =
            (env::current_exe()?.with_file_name(format!("peer-{name}")), String::new());
        for links in self.links {
            let mut compiler = Command::new(env::var_os("CXX").unwrap_or("c++".into()));
            compiler.args(["-std=c++17", "-O3", "-march=native", "-DNDEBUG"]);
            compiler.args(env::var("CXXFLAGS").unwrap_or_default().split_whitespace());
            why = match compiler.arg(&source).args(*links).arg("-o").arg(&program).output() {
                Ok(output) if output.status.success() => return Ok(Some(Program(program, self))),
                Ok(output) => String::from_utf8_lossy(&output.stderr).into(),
                Err(error) => format!("error: no C++ compiler: {error}"),
            };
        }
        let why = why.lines().find(|line| line.contains("error")).unwrap_or_default();
        eprintln!("skipped {}, which docs/benchmarks.md tells how to install: {why}", self.name);
        Ok(None)
    }
}

impl Program {
    pub fn name(&self) -> &'static str {
        self.1.name
    }

    /// One contender per setup, on all bodies as one mesh.
    pub fn contenders(&self, frames: &[Frame]) -> Result<Vec<Native>> {
        let mut arrays =
            vec![frames.len().to_string(), line(&Shape::join(&frames[0].start).corners)];
        arrays.extend(
            frames.iter().map(|frame| line(Shape::join(&frame.start).points.as_flattened())),
        );
        self.on(&arrays)
    }

    /// One contender per setup, on the arrays that `serve.hpp` reads.
    pub fn on(&self, arrays: &[String]) -> Result<Vec<Native>> {
        let start = |&setup: &&'static str| {
            let process = Process::start(&mut Command::new(&self.0))?.with_work(setup, arrays)?;
            Ok(Native { setup, process: process.into() })
        };
        self.1.setups.iter().map(start).collect()
    }
}

pub struct Native {
    pub setup: &'static str,
    process: RefCell<Process>,
}

impl Contender for Native {
    fn run(&mut self, frame: usize) -> Result<()> {
        self.process.get_mut().ask(&format!("run {frame}")).map(drop)
    }

    fn put_in_order(&mut self) {
        // If it has stopped, its next run says so.
        let _ = self.process.get_mut().ask("sort");
    }

    fn answer(&self, _: usize) -> Answer {
        let numbers = self.process.borrow_mut().answer().unwrap_or_default();
        numbers.as_chunks().0.iter().map(|&[a, b]| (a as u32, b as u32)).collect()
    }
}
