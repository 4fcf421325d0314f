//! A fix mapped onto a candidate's texts, and how far it can be trusted.

use std::collections::BTreeMap;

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

/// Fixes that make up code.
const STUBS: &[&str] =
    &["fixMissingFunctionDeclaration", "fixMissingProperties", "fixMissingAttributes", "fixMissingCases"];

/// Fixes that silence the checker.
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

/// What a fix does to one file.
struct FileChanges {
    /// `None` for a file that the fix creates.
    source: Option<Source>,
    changes: Vec<TextChange>,
}

struct EditedFile {
    text: Source,
    edits: Vec<RepairEdit>,
}

impl FileChanges {
    fn precondition(&self, file: &str) -> String {
        match &self.source {
            Some(source) => format!("sha256({file}) = {:x}", Sha256::digest(source.saved())),
            None => format!("absent({file})"),
        }
    }

    /// `None` where two changes overlap.
    fn apply(mut self, file: &str) -> Option<EditedFile> {
        self.changes.sort_by_key(|change| (change.start, change.length));
        let old = self.source.clone().unwrap_or_else(|| Source::new(""));
        let lines = LineIndex::new(&old.text);
        let line_end = line_end(&old.text);
        let mut text = if old.bom { BOM.to_string() } else { String::new() };
        let mut copied_up_to = 0;
        let mut edits = Vec::new();
        for change in &self.changes {
            let start = lines.byte(change.start);
            if start < copied_up_to {
                return None;
            }
            let new_text = with_line_ends(&change.new_text, line_end);
            text.push_str(old.text.get(copied_up_to..start)?);
            text.push_str(&new_text);
            copied_up_to = lines.byte(Utf16Offset(change.start.0 + change.length));

            let position = if self.source.is_some() { Some(lines.position(change.start)) } else { None };
            let edit =
                RepairEdit { file: file.to_owned(), position, offset: change.start.0, length: change.length, new_text };
            push_or_merge(&mut edits, edit);
        }
        text.push_str(&old.text[copied_up_to..]);
        Some(EditedFile { text: Source::new(&text), edits })
    }
}

/// Edits at one place become one, so that the order in which a client applies them cannot matter.
fn push_or_merge(edits: &mut Vec<RepairEdit>, edit: RepairEdit) {
    match edits.last_mut() {
        Some(last) if last.offset == edit.offset => {
            last.length = edit.length;
            last.new_text += &edit.new_text;
        }
        _ => edits.push(edit),
    }
}

fn suppresses(fix: &RawFix) -> bool {
    // `name!: string`, which shares its fix's name with honest ways to initialise a property.
    fix.description.contains("definite assignment assertion")
        || SUPPRESSING.contains(&&*fix.name)
        || fix.changes.iter().any(|change| change.new_text.contains("@ts-"))
}

impl Proposal {
    /// `None` for a fix that suppresses, changes nothing, overlaps itself, or edits a file that `text_of` refuses.
    /// `text_of` gives a file's real path, and its text if it exists.
    pub fn new(fix: RawFix, text_of: impl Fn(&str) -> Option<(FilePath, Option<Source>)>) -> Option<Self> {
        if fix.changes.is_empty() || suppresses(&fix) {
            return None;
        }
        let mut files: BTreeMap<FilePath, FileChanges> = BTreeMap::new();
        for change in fix.changes {
            let (real, source) = text_of(&change.file)?;
            files.entry(real).or_insert(FileChanges { source, changes: Vec::new() }).changes.push(change);
        }
        let mut proposal = Self {
            name: fix.name,
            description: fix.description,
            edits: Vec::new(),
            preconditions: Vec::new(),
            result: Overlay::new(),
        };
        for (file, changes) in files {
            proposal.preconditions.push(changes.precondition(&file));
            let edited = changes.apply(&file)?;
            proposal.edits.extend(edited.edits);
            proposal.result.insert(file, Some(edited.text));
        }
        Some(proposal)
    }

    /// Two spellings of one import are one choice, and so are `import type { A }` and `import { type A }`.
    pub fn means_the_same(&self, other: &Self) -> bool {
        let both_add_type_modifier = self.name == other.name && self.name.starts_with("convertToTypeOnly");
        both_add_type_modifier || self.texts_without_formatting() == other.texts_without_formatting()
    }

    fn texts_without_formatting(&self) -> Vec<String> {
        let is_formatting = |letter: char| letter.is_whitespace() || "'\";".contains(letter);
        self.result.values().flatten().map(|source| source.text.replace(is_formatting, "")).collect()
    }

    /// Where a plain fix stands among the plain ones. Lower is better.
    pub fn plainness(&self) -> Option<usize> {
        PLAIN.iter().position(|name| *name == self.name)
    }

    /// `rivals` are all the verified proposals for its error, itself included.
    pub fn confidence(&self, verified: bool, rivals: &[&Self]) -> Confidence {
        if !verified || self.makes_up_code() {
            return Confidence::Low;
        }
        let Some(own_rank) = self.plainness() else { return Confidence::Medium };
        let as_plain = rivals.iter().filter_map(|rival| rival.plainness()).filter(|rank| *rank <= own_rank);
        if as_plain.count() == 1 { Confidence::High } else { Confidence::Medium }
    }

    fn makes_up_code(&self) -> bool {
        STUBS.contains(&&*self.name) || self.edits.iter().any(|edit| edit.new_text.contains("not implemented"))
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
