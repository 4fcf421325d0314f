//! What a check holds against the agent, and the keys by which one hook knows an error of an earlier one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::hash::hash;
use crate::protocol::{CandidateResult, Diagnostic, Failure, Gap, Suppression, word};
use crate::render::FixAsCode;

/// One project's disk, judged against the task's baseline.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Account {
    /// The agent's own.
    pub errors: Vec<Diagnostic>,
    pub fixes: Vec<FixAsCode>,
    /// New errors in files that git ignores.
    pub generated: Vec<Diagnostic>,
    pub suppressions: Vec<Suppression>,
    pub gaps: Vec<Gap>,
    /// What may be behind the errors, such as packages that are not installed.
    pub causes: Vec<String>,
    /// Why the disk could not be judged.
    pub failure: Option<Failure>,
}

/// It starts with the file, and holds while the error's line is only moved or indented. Tasks store it.
pub fn error_key(error: &Diagnostic) -> String {
    let line = error.source_line.as_deref().unwrap_or_default().trim();
    format!("{} {} {:x}", error.file, error.code, hash(format!("{}\n{line}", error.message).as_bytes()))
}

/// The code, and the hash of the error's words.
pub fn key_without_file(key: &str) -> &str {
    key.rmatch_indices(' ').nth(1).map_or(key, |(at, _)| &key[at..])
}

pub fn suppression_key(suppression: &Suppression) -> String {
    format!("{} {}", suppression.file, word(suppression.kind))
}

pub fn keys_of(result: &CandidateResult) -> Vec<String> {
    result.new_diagnostics.iter().map(error_key).chain(result.suppressions.iter().map(suppression_key)).collect()
}

/// Keys, each of which can be used as often as it was given.
pub struct Tally<'k>(BTreeMap<&'k str, usize>);

impl<'k> Tally<'k> {
    pub fn of(keys: &'k [String]) -> Self {
        let mut counts = BTreeMap::new();
        for key in keys {
            *counts.entry(key.as_str()).or_default() += 1;
        }
        Self(counts)
    }

    pub fn take(&mut self, key: &str) -> bool {
        self.0.get_mut(key).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    }
}

pub fn shared(keys: &[String], others: &[String]) -> Vec<String> {
    let mut others = Tally::of(others);
    keys.iter().filter(|key| others.take(key)).cloned().collect()
}

pub fn without(keys: &[String], others: &[String]) -> Vec<String> {
    let mut others = Tally::of(others);
    keys.iter().filter(|key| !others.take(key)).cloned().collect()
}
