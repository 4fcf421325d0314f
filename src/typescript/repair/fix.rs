//! A fix within one file, in bytes.

use std::ops::Range;

pub struct Fix {
    /// TypeScript's name for this kind of fix.
    pub name: &'static str,
    pub description: String,
    pub splices: Vec<Splice>,
}

pub struct Splice {
    pub range: Range<usize>,
    pub new_text: String,
}

impl Splice {
    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self { range: at..at, new_text: text.into() }
    }
}
