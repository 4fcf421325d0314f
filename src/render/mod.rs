//! Results as text for each kind of reader. Whatever came from a user stays text: it cannot start a line or a command.

mod compact;
mod github;
mod pretty;
mod sarif;
mod verify;

use serde::Deserialize;

pub use compact::compact;
pub use github::github;
pub use pretty::pretty;
pub use sarif::sarif;
pub use verify::{verified_candidate, verify_report};

use crate::base::path;
use crate::protocol::{NO_FILE, Position};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Style {
    /// Paths are shown from here.
    pub base: String,
    pub colour: bool,
    /// A suppression fails its candidate.
    pub forbid_suppressions: bool,
}

impl Style {
    fn path(&self, file: &str) -> String {
        if file == NO_FILE { file.to_owned() } else { path::relative(&path::resolve("", &self.base), file) }
    }

    fn place(&self, file: &str, position: Option<Position>) -> String {
        let file = one_line(&self.path(file));
        position.map_or_else(|| file.clone(), |at| format!("{file}:{}:{}", at.line, at.col))
    }

    /// Shortens the paths within a message.
    fn sentence(&self, text: &str) -> String {
        let base = path::resolve("", &self.base);
        if path::split(&base).is_some() { text.replace(&format!("{base}/"), "") } else { text.to_owned() }
    }
}

/// Escapes the characters that a terminal would act on.
fn harmless(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        if (letter.is_control() && !"\n\t".contains(letter)) || "\u{2028}\u{2029}".contains(letter) {
            safe.extend(letter.escape_default());
        } else {
            safe.push(letter);
        }
    }
    safe
}

fn one_line(text: &str) -> String {
    harmless(&text.lines().map(str::trim).collect::<Vec<_>>().join(" "))
}
