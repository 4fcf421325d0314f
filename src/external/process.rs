//! Runs a checker's command. It stays in this process's group, so a worker that is killed takes it along.

use std::process::{Command, Stdio};

use super::tool::Output;
use crate::base::error::{Error, Result};
use crate::base::text::clip;

pub fn run(mut command: Command) -> Result<Output> {
    let output = command.stdin(Stdio::null()).output().map_err(|cause| cannot_start(&command, cause))?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ok(Output { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) })
}

pub fn cannot_start(command: &Command, cause: std::io::Error) -> Error {
    Error::Checker(format!("{} cannot be started: {cause}", command.get_program().display()))
}

/// What a tool said, on one line. The cause of a crash stands at the end.
pub fn last_words(text: &str) -> String {
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with("at ")).collect();
    clip(&lines[lines.len().saturating_sub(8)..].join(" "), 1000)
}

impl Output {
    /// Follows the tool's name.
    pub fn failure(&self) -> String {
        let how = self.code.map_or_else(|| "was killed".to_owned(), |code| format!("exited with code {code}"));
        format!("{how} and gave no result: {}", last_words(&format!("{}\n{}", self.stdout, self.stderr)))
    }
}
