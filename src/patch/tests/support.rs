//! Files in memory, and short ways to write a patch.

use std::collections::BTreeMap;

use crate::base::error::Result;
use crate::base::source::Source;
use crate::patch::{Applied, Roots, Tree};
use crate::protocol::{Candidate, DEFAULT_MAX_FILE_BYTES};
use crate::vfs::Entry;

/// Files in the folder `/w`, by name.
pub struct Files<'t>(pub &'t [(&'t str, &'t [u8])]);

impl Tree for Files<'_> {
    fn locate(&self, path: &str) -> (String, Entry) {
        let found = match path {
            "/" | "/w" => Entry::Dir,
            _ if self.bytes(path).is_some() => Entry::File,
            _ => Entry::Missing,
        };
        (path.to_owned(), found)
    }

    fn text(&self, real: &str) -> Option<Source> {
        self.bytes(real).map(Source::from_bytes)
    }
}

impl Files<'_> {
    fn bytes(&self, path: &str) -> Option<&[u8]> {
        self.0.iter().find(|(name, _)| path.strip_prefix("/w/") == Some(name)).map(|(_, bytes)| *bytes)
    }

    pub fn apply(&self, candidate: serde_json::Value) -> Result<Applied> {
        let roots = Roots { project: "/w".into(), package: None, git: None, workspace: "/w".into() };
        crate::patch::apply_own_change(&Candidate::parse("candidate", candidate)?, self, &roots, DEFAULT_MAX_FILE_BYTES)
    }

    pub fn patch(&self, patch: &str) -> Result<Applied> {
        self.apply(serde_json::json!({ "id": "a", "patch": patch }))
    }
}

/// Applies `candidate` to one file, `a.ts`, which holds `text`.
pub fn applied(text: &str, candidate: serde_json::Value) -> Result<Applied> {
    Files(&[("a.ts", text.as_bytes())]).apply(candidate)
}

/// The texts afterwards, and the number of warnings.
pub fn patched(text: &str, patch: &str) -> Result<(BTreeMap<String, Option<String>>, usize)> {
    let Applied { overlay, warnings, .. } = applied(text, serde_json::json!({ "id": "a", "patch": patch }))?;
    Ok((
        overlay.iter().map(|(file, text)| (file.to_string(), text.as_ref().map(Source::saved))).collect(),
        warnings.len(),
    ))
}

pub fn becomes(text: &str, patch: &str) -> (String, usize) {
    let (mut files, warnings) = patched(text, patch).unwrap_or_else(|error| panic!("{error}"));
    (files.remove("/w/a.ts").flatten().expect("a.ts is written"), warnings)
}

pub fn refusal(text: &str, patch: &str) -> String {
    patched(text, patch).unwrap_err().to_string()
}

pub const HEAD: &str = "--- a/a.ts\n+++ b/a.ts\n";
pub const TEXT: &str = "one\n\n  two\nthree\n";

pub fn codex(body: &str) -> String {
    format!("*** Begin Patch\n*** Update File: a.ts\n{body}*** End Patch\n")
}

pub fn aider(old: &str, new: &str) -> String {
    format!("a.ts\n<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE\n")
}

pub fn codes(applied: &Applied) -> Vec<&str> {
    applied.warnings.iter().map(|warning| warning.code.as_str()).collect()
}
