//! The IPC Toolkit as a contender, in a Python process that runs `ipctk_peer.py`.

use std::fmt::Debug;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::Result;

const SCRIPT: &str = include_str!("../ipctk_peer.py");

pub struct Ipctk {
    process: Child,
    replies: BufReader<ChildStdout>,
}

/// Numbers as a line that reads back exactly.
pub fn line<T: Debug>(numbers: &[T]) -> String {
    numbers.iter().map(|number| format!("{number:?} ")).collect()
}

impl Ipctk {
    /// Whether `python` has ipctk. If not, it tells the user how to install it.
    pub fn is_installed(python: &Path) -> bool {
        let found = Self::start(python, Stdio::null()).is_ok();
        if !found {
            eprintln!(
                "skipped ipctk: `{}` cannot import it. Install it with\n  \
                 python3 -m venv target/venv && target/venv/bin/pip install 'ipctk==1.6.*'\n\
                 and pass `--python target/venv/bin/python`, or set PLIANT_PYTHON.",
                python.display()
            );
        }
        found
    }

    /// Sets up one of the script's jobs, whose arrays are given as [`line`]s.
    pub fn new(python: &Path, job: &str, arrays: &[String]) -> Result<Self> {
        let mut peer = Self::start(python, Stdio::inherit())?;
        peer.ask(&format!("{job}\n{}", arrays.join("\n")))?;
        Ok(peer)
    }

    fn start(python: &Path, errors: Stdio) -> Result<Self> {
        let mut command = Command::new(python);
        command.args(["-c", SCRIPT]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors);
        let mut process = command.spawn()?;
        let replies = BufReader::new(process.stdout.take().ok_or("Python has no output")?);
        let mut peer = Self { process, replies };
        peer.reply()?;
        Ok(peer)
    }

    fn reply(&mut self) -> Result<String> {
        let mut reply = String::new();
        if self.replies.read_line(&mut reply)? == 0 {
            Err("ipctk stopped".into())
        } else {
            Ok(reply)
        }
    }

    fn ask(&mut self, request: &str) -> Result<String> {
        writeln!(self.process.stdin.as_mut().ok_or("Python has no input")?, "{request}")?;
        self.reply()
    }

    /// Does the job. The pipes add some microseconds.
    pub fn run(&mut self) -> Result<()> {
        self.ask("run").map(drop)
    }

    /// What the latest run found.
    pub fn answer(&mut self) -> Result<Vec<f64>> {
        self.ask("answer")?.split_whitespace().map(|word| Ok(word.parse()?)).collect()
    }
}

impl Drop for Ipctk {
    fn drop(&mut self) {
        // Waiting closes the script's input, which ends it.
        let _ = self.process.wait();
    }
}
