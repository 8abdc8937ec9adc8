//! A contender in a process of its own, which answers each line with a line.
//!
//! It says `ready`, reads its work, and says `ready` again. The pipes add some microseconds to a time.

use std::fmt::Debug;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::Result;

pub struct Process {
    child: Child,
    replies: BufReader<ChildStdout>,
}

/// Numbers as a line that reads back exactly.
pub fn line<T: Debug>(numbers: &[T]) -> String {
    numbers.iter().map(|number| format!("{number:?} ")).collect()
}

impl Process {
    pub fn start(command: &mut Command) -> Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let replies = BufReader::new(child.stdout.take().ok_or("the peer has no output")?);
        let mut peer = Self { child, replies };
        peer.reply()?;
        Ok(peer)
    }

    /// Gives it a job, whose arrays are [`line`]s.
    pub fn with_work(mut self, job: &str, arrays: &[String]) -> Result<Self> {
        self.ask(&format!("{job}\n{}", arrays.join("\n")))?;
        Ok(self)
    }

    fn reply(&mut self) -> Result<String> {
        let mut reply = String::new();
        if self.replies.read_line(&mut reply)? == 0 {
            Err("the peer stopped".into())
        } else {
            Ok(reply)
        }
    }

    pub fn ask(&mut self, request: &str) -> Result<String> {
        let input = self.child.stdin.as_mut().ok_or("the peer has no input")?;
        input.write_all(format!("{request}\n").as_bytes())?;
        self.reply()
    }

    /// What the latest run found.
    pub fn answer(&mut self) -> Result<Vec<f64>> {
        self.ask("answer")?.split_whitespace().map(|word| Ok(word.parse()?)).collect()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.child.wait();
    }
}
