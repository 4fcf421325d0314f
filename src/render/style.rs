//! What a caller chooses about a format, and the paths and colours that follow from it.

use serde::Deserialize;

use super::text::one_line;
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
    /// A gap fails its candidate.
    pub require_coverage: bool,
}

#[derive(Debug, Clone, Copy)]
pub enum Colour {
    Red,
    Green,
    Yellow,
    Cyan,
    Dim,
}

impl Style {
    pub(super) fn path(&self, file: &str) -> String {
        if file == NO_FILE { file.to_owned() } else { path::relative(&path::resolve("", &self.base), file) }
    }

    /// `src/a.ts:3:14`, or the path alone.
    pub(super) fn place(&self, file: &str, position: Option<Position>) -> String {
        let file = one_line(&self.path(file));
        match position {
            Some(at) => format!("{file}:{}:{}", at.line, at.col),
            None => file,
        }
    }

    /// Shortens the paths within a message.
    pub(super) fn shorten_paths(&self, message: &str) -> String {
        let base = path::resolve("", &self.base);
        let is_root = path::split(&base).is_none();
        if is_root { message.to_owned() } else { message.replace(&format!("{base}/"), "") }
    }

    pub(super) fn paint(&self, colour: Colour, text: &str) -> String {
        if !self.colour {
            return text.to_owned();
        }
        let code = match colour {
            Colour::Red => "1;31",
            Colour::Green => "1;32",
            Colour::Yellow => "33",
            Colour::Cyan => "36",
            Colour::Dim => "2",
        };
        format!("\x1b[{code}m{text}\x1b[0m")
    }
}
