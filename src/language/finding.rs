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
use crate::typescript::checker::Stage;

/// Part of the stored baseline: a change to these fields needs a new `baseline::FORMAT`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub stage: Stage,
    pub code: u32,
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

/// Codes that report one fault, and differ by the hint that they add.
const FAMILIES: &[&[u32]] = &[
    &[2339, 2551, 2550, 2568, 2576, 2812],
    &[2304, 2552, 2570, 2580, 2581, 2582, 2583, 2584, 2591, 2592, 2593, 2662, 2663, 2867, 2868, 2311],
    &[2305, 2724, 2459, 2460, 2614, 2694],
    &[1192, 2613],
    &[2353, 2561],
    &[2322, 2820, 2375, 2412, 2719],
    &[2345, 2379],
    &[2739, 2740, 2741],
    &[2503, 2833],
    &[2307, 2792, 2732],
    &[2834, 2835],
    &[2554, 2794],
    &[2559, 2560],
    &[4113, 4117],
    &[7053, 7052],
];

impl Finding {
    pub fn place(&self) -> &str {
        self.file.as_deref().unwrap_or(NO_FILE)
    }

    pub fn family(&self) -> u32 {
        FAMILIES.iter().find(|codes| codes.contains(&self.code)).map_or(self.code, |codes| codes[0])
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

    pub fn order(&self) -> (&str, Utf16Offset, u32, u32, &str) {
        (self.place(), self.start, self.length, self.code, &self.message)
    }

    pub fn bytes(&self, lines: &LineIndex) -> Range<usize> {
        lines.byte(self.start)..lines.byte(Utf16Offset(self.start.0 + self.length))
    }

    pub fn diagnostic(&self) -> Diagnostic {
        Diagnostic {
            code: format!("TS{}", self.code),
            category: self.category,
            file: self.place().to_owned(),
            position: self.position,
            length: self.length,
            message: self.message.clone(),
            related: (!self.related.is_empty()).then(|| self.related.iter().map(Self::diagnostic).collect()),
            source_line: None,
        }
    }
}
