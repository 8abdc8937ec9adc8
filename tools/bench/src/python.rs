//! Contenders in Python.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::process::Process;
use crate::{Options, Result};

/// A script of the folder `peers`, and what `pip` has to install for it.
pub struct Script {
    pub name: &'static str,
    pub packages: &'static str,
}

impl Script {
    fn command(&self, options: &Options) -> Command {
        let mut command = Command::new(&options.python);
        command
            .arg("-B")
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("peers/{}.py", self.name)));
        command
    }

    /// Whether peers are wanted, and this one runs. If it does not, the user is told what to install.
    pub fn is_there(&self, options: &Options) -> bool {
        let is_missing =
            !options.alone && Process::start(self.command(options).stderr(Stdio::null())).is_err();
        if is_missing {
            eprintln!(
                "skipped {0}, which `{1}` cannot import. Install with\n  \
                 python3 -m venv target/venv && target/venv/bin/pip install {0}\n\
                 and pass `--python target/venv/bin/python`, or set PLIANT_PYTHON.",
                self.packages,
                options.python.display()
            );
        }
        !options.alone && !is_missing
    }

    pub fn start(&self, options: &Options, job: &str, arrays: &[String]) -> Result<Process> {
        Process::start(&mut self.command(options))?.with_work(job, arrays)
    }
}
