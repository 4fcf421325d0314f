//! A compiler's diagnostic, placed in a real file.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::hash::hash;
use crate::base::lines::{LineIndex, Utf16Offset};
use crate::base::path::FilePath;
use crate::base::text::words;
use crate::protocol::{Category, Diagnostic, NO_FILE, Position};

/// The pass of a checker that finds an error, in the order in which they run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Syntax,
    /// The config and the options: asked for with every check.
    Project,
    /// Found only by a check of the whole program.
    Global,
    Semantic,
    Declaration,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub stage: Stage,
    /// The checker's own, such as `TS2322`.
    pub code: String,
    pub category: Category,
    pub file: Option<FilePath>,
    pub start: Utf16Offset,
    pub length: u32,
    pub position: Option<Position>,
    pub message: String,
    pub related: Vec<Finding>,
}

/// By `Finding::place`. A list that two states share by pointer is known to be equal.
pub type Findings = BTreeMap<FilePath, Arc<Vec<Finding>>>;

pub fn count(findings: &Findings) -> u32 {
    findings.values().map(|list| list.len() as u32).sum()
}

impl Finding {
    pub fn place(&self) -> &str {
        self.file.as_deref().unwrap_or(NO_FILE)
    }

    /// A hash of the message's words in any order: how a union prints depends on what was checked first.
    pub fn wording(&self) -> u64 {
        let unordered = self.message.contains(" | ");
        if unordered {
            words(&self.message).map(|word| hash(word.as_bytes())).fold(0, u64::wrapping_add)
        } else {
            hash(self.message.as_bytes())
        }
    }

    /// A key to sort by. A shorter code comes first, so that numbers are in their order.
    pub fn order(&self) -> (&str, Utf16Offset, u32, usize, &str, &str) {
        (self.place(), self.start, self.length, self.code.len(), &self.code, &self.message)
    }

    pub fn bytes(&self, lines: &LineIndex) -> Range<usize> {
        lines.byte(self.start)..lines.byte(Utf16Offset(self.start.0 + self.length))
    }

    pub fn diagnostic(&self) -> Diagnostic {
        Diagnostic {
            code: self.code.clone(),
            category: self.category,
            file: self.place().to_owned(),
            position: self.position,
            length: self.length,
            message: self.message.clone(),
            related: (!self.related.is_empty()).then(|| self.related.iter().map(Self::diagnostic).collect()),
            source_line: None,
            end: None,
        }
    }
}
