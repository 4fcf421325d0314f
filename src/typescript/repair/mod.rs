//! Proposed fixes: where they come from, how they map onto a candidate's text, and how far each can be trusted.
//!
//! It checks nothing. The session applies a proposal and tells it whether that worked.

mod derive;
mod imports;

use std::collections::BTreeMap;

pub use derive::derive;
pub use imports::Importer;
use sha2::{Digest, Sha256};

use crate::base::lines::{LineIndex, Utf16Offset};
use crate::base::path::FilePath;
use crate::base::source::Source;
use crate::base::text::{BOM, line_end, with_line_ends};
use crate::protocol::{Confidence, RepairAction, RepairEdit};
use crate::typescript::checker::{RawFix, TextChange};
use crate::vfs::Overlay;

/// Fixes that only do what the code plainly meant, in order of preference. The names are TypeScript's.
const PLAIN: &[&str] = &[
    "import",
    "addMissingAwait",
    "addMissingAwaitToInitializer",
    "fixAwaitInSyncFunction",
    "spelling",
    "forgottenThisPropertyAccess",
    "fixConvertConstToLet",
    "addMissingNewOperator",
    "convertToTypeOnlyImport",
    "convertToTypeOnlyExport",
    "fixReturnTypeInAsyncFunction",
    "extendsInterfaceBecomesImplements",
    "classSuperMustPrecedeThisAccess",
];

const STUBS: &[&str] =
    &["fixMissingFunctionDeclaration", "fixMissingProperties", "fixMissingAttributes", "fixMissingCases"];

const SUPPRESSING: &[&str] = &["disableJsDiagnostics", "addConvertToUnknownForNonOverlappingTypes"];

/// A fix, mapped onto the texts that it edits.
#[derive(Debug, Clone)]
pub struct Proposal {
    pub name: String,
    description: String,
    pub edits: Vec<RepairEdit>,
    preconditions: Vec<String>,
    /// The edited files afterwards.
    pub result: Overlay,
}

impl Proposal {
    /// `None` for a fix that suppresses, changes nothing, overlaps itself, or edits a file that `text_of` refuses.
    pub fn new(fix: RawFix, text_of: impl Fn(&str) -> Option<(FilePath, Option<Source>)>) -> Option<Self> {
        let asserts = fix.description.contains("definite assignment assertion");
        if asserts
            || SUPPRESSING.contains(&&*fix.name)
            || fix.changes.iter().any(|change| change.new_text.contains("@ts-"))
        {
            return None;
        }
        let mut files: BTreeMap<FilePath, (Option<Source>, Vec<TextChange>)> = BTreeMap::new();
        for change in fix.changes {
            let (real, source) = text_of(&change.file)?;
            files.entry(real).or_insert((source, Vec::new())).1.push(change);
        }
        let mut proposal = Self {
            name: fix.name,
            description: fix.description,
            edits: Vec::new(),
            preconditions: Vec::new(),
            result: Overlay::new(),
        };
        for (file, (source, mut changes)) in files {
            changes.sort_by_key(|change| (change.start, change.length));
            proposal.edit(file, source, &changes)?;
        }
        (!proposal.edits.is_empty()).then_some(proposal)
    }

    fn edit(&mut self, file: FilePath, source: Option<Source>, changes: &[TextChange]) -> Option<()> {
        let old = source.clone().unwrap_or_else(|| Source::new(""));
        let (lines, end, first) = (LineIndex::new(&old.text), line_end(&old.text), self.edits.len());
        let (mut text, mut at) = (if old.bom { BOM.to_string() } else { String::new() }, 0);
        for change in changes {
            let (start, new_text) = (lines.byte(change.start), with_line_ends(&change.new_text, end));
            text.push_str(old.text.get(at..start)?);
            text.push_str(&new_text);
            at = lines.byte(Utf16Offset(change.start.0 + change.length));
            // Edits at one place become one, so that the order in which a client applies them cannot matter.
            match self.edits[first..].last_mut().filter(|last| last.offset == change.start.0) {
                Some(last) => (last.length, last.new_text) = (change.length, format!("{}{new_text}", last.new_text)),
                None => {
                    let position = source.is_some().then(|| lines.position(change.start));
                    self.edits.push(RepairEdit {
                        file: file.to_string(),
                        position,
                        offset: change.start.0,
                        length: change.length,
                        new_text,
                    });
                }
            }
        }
        text.push_str(&old.text[at..]);
        self.preconditions.push(match source {
            Some(source) => format!("sha256({file}) = {:x}", Sha256::digest(source.saved())),
            None => format!("absent({file})"),
        });
        self.result.insert(file, Some(Source::new(&text)));
        Some(())
    }

    /// Two spellings of one import are one choice, and so are `import type { A }` and `import { type A }`.
    pub fn means_the_same(&self, other: &Self) -> bool {
        let squeezed = |proposal: &Self| -> Vec<String> {
            let solid = |text: &Source| {
                text.text.chars().filter(|letter| !letter.is_whitespace() && !"'\";".contains(*letter)).collect()
            };
            proposal.result.values().flatten().map(solid).collect()
        };
        (self.name == other.name && self.name.starts_with("convertToTypeOnly")) || squeezed(self) == squeezed(other)
    }

    /// Where a plain fix stands among the plain ones.
    pub fn plainness(&self) -> Option<usize> {
        PLAIN.iter().position(|name| *name == self.name)
    }

    /// `rivals` are all the verified proposals for its error.
    pub fn confidence(&self, verified: bool, rivals: &[&Self]) -> Confidence {
        let invents =
            STUBS.contains(&&*self.name) || self.edits.iter().any(|edit| edit.new_text.contains("not implemented"));
        let as_good =
            |rival: &&&Self| rival.plainness().zip(self.plainness()).is_some_and(|(theirs, ours)| theirs <= ours);
        if !verified || invents {
            Confidence::Low
        } else if rivals.iter().filter(as_good).count() == 1 {
            Confidence::High
        } else {
            Confidence::Medium
        }
    }

    pub fn action(&self, code: u32, file: &str, verified: bool, confidence: Confidence) -> RepairAction {
        RepairAction {
            for_code: format!("TS{code}"),
            file: file.to_owned(),
            fix_name: self.name.clone(),
            description: self.description.clone(),
            edits: self.edits.clone(),
            verified,
            confidence,
            preconditions: self.preconditions.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::Position;

    fn change(file: &str, start: u32, length: u32, text: &str) -> TextChange {
        TextChange { file: file.into(), start: Utf16Offset(start), length, new_text: text.into() }
    }

    fn propose(changes: Vec<TextChange>) -> Option<Proposal> {
        let text_of = |file: &str| Some((file.into(), (file == "/a.ts").then(|| Source::new("\u{feff}🎉;\r\nxy\r\n"))));
        Proposal::new(RawFix { name: "any".into(), description: String::new(), changes }, text_of)
    }

    #[test]
    fn spans_count_utf16_without_the_mark_and_keep_line_ends() {
        let proposal =
            propose(vec![change("/a.ts", 6, 1, "z"), change("/a.ts", 6, 0, "\n"), change("/b.ts", 0, 0, "new\n")])
                .unwrap();
        assert_eq!(proposal.result["/a.ts"].as_ref().unwrap().saved(), "\u{feff}🎉;\r\nx\r\nz\r\n");
        let places: Vec<_> = proposal.edits.iter().map(|edit| (edit.position, edit.length, &*edit.new_text)).collect();
        assert_eq!(places, [(Some(Position { line: 2, col: 2 }), 1, "\r\nz"), (None, 0, "new\n")]);
        assert_eq!(proposal.preconditions[1], "absent(/b.ts)");
    }

    #[test]
    fn overlapping_and_suppressing_fixes_are_dropped() {
        assert!(propose(vec![change("/a.ts", 5, 2, "a"), change("/a.ts", 6, 1, "b")]).is_none());
        assert!(propose(vec![change("/a.ts", 5, 0, "// @ts-ignore\n")]).is_none());
    }
}
