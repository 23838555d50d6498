//! Runs a peer's program, once or as a server, and reads its answers.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Outcome;

/// The last lines that a failed program wrote, which its error repeats.
const LINES_SHOWN: usize = 12;

/// A peer's program, ready to start.
pub(in crate::bench) struct Script {
    name: String,
    command: Command,
}

impl Script {
    pub(super) fn new(name: &str, command: Command) -> Self {
        let name = name.into();
        Self { name, command }
    }

    /// Adds an argument.
    pub(in crate::bench) fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.command.arg(argument);
        self
    }

    /// Runs it to the end, and reads the last line that it prints as JSON.
    pub(in crate::bench) fn answer<T: DeserializeOwned>(self) -> Outcome<T> {
        let name = self.name.clone();
        parse(&name, self.output()?.lines().last().unwrap_or_default())
    }

    /// Runs it to the end, and returns all that it prints.
    pub(super) fn output(mut self) -> Outcome<String> {
        let name = self.name;
        let output = self.command.output();
        let output = output.map_err(|error| format!("{name} did not start: {error}"))?;
        let printed = String::from_utf8_lossy(&output.stdout);
        if output.status.success() {
            return Ok(printed.into());
        }
        let complaints = String::from_utf8_lossy(&output.stderr);
        let lines: Vec<&str> = printed.lines().chain(complaints.lines()).collect();
        let last = lines[lines.len().saturating_sub(LINES_SHOWN)..].join("\n");
        Err(format!("{name} ended with {}:\n{last}", output.status).into())
    }

    /// Starts it, to answer each line of JSON on its input with a line on its output.
    pub(in crate::bench) fn serve(mut self) -> Outcome<Server> {
        self.command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = self.command.spawn()?;
        let answers = BufReader::new(process.stdout.take().expect("the output is piped"));
        Ok(Server {
            name: self.name,
            process,
            answers,
        })
    }
}

/// A running [`Script`], which ends when this is dropped.
pub(in crate::bench) struct Server {
    name: String,
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Server {
    pub(in crate::bench) fn ask<T: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
    ) -> Outcome<T> {
        let requests = self.process.stdin.as_mut().expect("the input is piped");
        writeln!(requests, "{}", serde_json::to_string(request)?)?;
        let mut answer = String::new();
        if self.answers.read_line(&mut answer)? == 0 {
            return Err(format!("{} stopped; its message is on standard error", self.name).into());
        }
        parse(&self.name, answer.trim_end())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes its input, which ends its loop. Its status no longer matters.
        let _ = self.process.wait();
    }
}

fn parse<T: DeserializeOwned>(name: &str, answer: &str) -> Outcome<T> {
    serde_json::from_str(answer)
        .map_err(|error| format!("{name} answered `{answer:.200}`: {error}").into())
}
