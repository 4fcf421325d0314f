//! What pairing errors needs to know of a language.

use std::ops::Range;

use super::finding::Finding;
use crate::protocol::SuppressionKind;

pub trait Syntax {
    fn outline(&self, file: &str, text: &str) -> Outline;

    /// A number that is equal for errors which make the same complaint.
    fn family(&self, finding: &Finding) -> u32;

    /// Whether a file of this name can ask to be checked in its own text.
    fn can_opt_in(&self, file: &str) -> bool;

    /// False where `text` cannot hold a suppression, which spares parsing it.
    fn may_suppress(&self, text: &str) -> bool;

    /// Whether taking `removed` out of a file that now reads `text` can turn old text into a suppression.
    fn may_revive(&self, text: &str, removed: &str) -> bool;
}

#[derive(Debug, Clone)]
pub struct Marker {
    pub kind: SuppressionKind,
    pub range: Range<usize>,
    /// For a cast, the statement that holds it; otherwise its own range.
    pub statement: Range<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct Outline {
    /// False where the text has no tree, and so no known declarations.
    pub parsed: bool,
    /// Paths such as `Store/find`, each outer one before those inside it.
    pub declarations: Vec<(Range<usize>, String)>,
    pub markers: Vec<Marker>,
    /// It opts in with `// @ts-check`.
    pub opts_in: bool,
}

impl Outline {
    /// The innermost declaration around `byte`; empty at the top level.
    pub fn enclosing(&self, byte: usize) -> &str {
        let before = &self.declarations[..self.declarations.partition_point(|(range, _)| range.start <= byte)];
        before.iter().rev().find(|(range, _)| byte < range.end).map_or("", |(_, name)| name)
    }

    pub fn declares(&self, path: &str) -> bool {
        self.declarations.iter().any(|(_, name)| name == path)
    }
}
