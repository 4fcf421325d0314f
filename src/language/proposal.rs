//! A proposed fix, mapped onto the texts that it edits. The engine tries it and says how far it can be trusted.

use sha2::{Digest, Sha256};

use crate::base::lines::{LineIndex, Utf16Offset};
use crate::base::path::FilePath;
use crate::base::source::{Replacement, Source};
use crate::base::text::{line_end, with_line_ends};
use crate::protocol::{Confidence, RepairAction, RepairEdit};
use crate::vfs::Overlay;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FixSource {
    /// What follows from the error and the model alone.
    Derived,
    /// The checker's own fixes, which can take seconds to start.
    Checker,
    /// Its imports alone, and only where a package is likely to have the missing name.
    PackageImports,
}

#[derive(Debug, Default)]
pub struct Proposals {
    pub list: Vec<Proposal>,
    /// Why the checker gave none.
    pub failure: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    /// It only does what the code plainly meant. A lower rank is preferred.
    Plain { rank: usize },
    /// It changes a declaration.
    Redesign,
    /// It invents code.
    Stub,
}

#[derive(Debug, Clone, PartialEq, Eq, serde::Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct TextChange {
    pub file: FilePath,
    pub start: Utf16Offset,
    pub length: u32,
    pub new_text: String,
}

#[derive(Debug, Clone)]
pub struct Proposal {
    pub name: String,
    pub description: String,
    pub nature: Nature,
    /// It declares a name, and so is the fix for every error that misses that name.
    pub declares_name: bool,
    /// Equal for proposals that are one choice in two spellings.
    pub choice: u64,
    pub edits: Edits,
}

#[derive(Debug, Clone, Default)]
pub struct Edits {
    pub spans: Vec<RepairEdit>,
    preconditions: Vec<String>,
    /// The edited files afterwards.
    pub result: Overlay,
}

impl Edits {
    /// Adds the changes to one file, whose present text is `source`. `None` where two of them overlap.
    pub fn add(&mut self, file: FilePath, source: Option<Source>, mut changes: Vec<TextChange>) -> Option<()> {
        changes.sort_by_key(|change| (change.start, change.length));
        let old = source.clone().unwrap_or_else(|| Source::new(""));
        let (lines, end) = (LineIndex::new(&old.text), line_end(&old.text));
        let mut replacements: Vec<Replacement> = Vec::new();
        let mut spans: Vec<RepairEdit> = Vec::new();
        for change in changes {
            let new_text = with_line_ends(&change.new_text, end);
            let [start, stop] = [change.start.0, change.start.0 + change.length]
                .map(|at| old.text_start() + lines.byte(Utf16Offset(at)));
            if replacements.last().is_some_and(|last| start < last.range.end) {
                return None;
            }
            replacements.push(Replacement { range: start..stop, text: new_text.clone().into() });
            match spans.last_mut() {
                // Edits at one place become one, so that the order in which a client applies them cannot matter.
                Some(last) if last.offset == change.start.0 => {
                    last.length = change.length;
                    last.new_text.push_str(&new_text);
                }
                _ => spans.push(RepairEdit {
                    file: file.to_string(),
                    position: source.is_some().then(|| lines.position(change.start)),
                    offset: change.start.0,
                    length: change.length,
                    new_text,
                }),
            }
        }
        self.spans.extend(spans);
        self.preconditions.push(match source {
            Some(source) => format!("sha256({file}) = {:x}", Sha256::digest(source.saved())),
            None => format!("absent({file})"),
        });
        self.result.insert(file, Some(old.replaced(&replacements)));
        Some(())
    }
}

impl Proposal {
    pub fn rank(&self) -> Option<usize> {
        match self.nature {
            Nature::Plain { rank } => Some(rank),
            Nature::Redesign | Nature::Stub => None,
        }
    }

    /// How far it can be trusted once it is verified. `verified` are all such proposals for its error, itself included.
    pub fn confidence_among(&self, verified: &[&Self]) -> Confidence {
        match self.nature {
            Nature::Stub => Confidence::Low,
            Nature::Redesign => Confidence::Medium,
            Nature::Plain { rank } => {
                let as_good = verified.iter().filter(|rival| rival.rank().is_some_and(|theirs| theirs <= rank));
                if as_good.count() == 1 { Confidence::High } else { Confidence::Medium }
            }
        }
    }

    /// As an unverified fix for the error with this code in this file.
    pub fn action(&self, code: &str, file: &str) -> RepairAction {
        RepairAction {
            for_code: code.to_owned(),
            file: file.to_owned(),
            fix_name: self.name.clone(),
            description: self.description.clone(),
            edits: self.edits.spans.clone(),
            verified: false,
            confidence: Confidence::Low,
            preconditions: self.edits.preconditions.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::Position;

    fn change(start: u32, length: u32, text: &str) -> TextChange {
        TextChange { file: "".into(), start: Utf16Offset(start), length, new_text: text.into() }
    }

    fn marked() -> Option<Source> {
        Some(Source::new("\u{feff}🎉;\r\nxy\r\n"))
    }

    #[test]
    fn spans_count_utf16_without_the_mark_and_keep_line_ends() {
        let mut edits = Edits::default();
        edits.add("/a".into(), marked(), vec![change(6, 1, "z"), change(6, 0, "\n")]).unwrap();
        edits.add("/b".into(), None, vec![change(0, 0, "new\n")]).unwrap();
        assert_eq!(edits.result["/a"].as_ref().unwrap().saved(), "\u{feff}🎉;\r\nx\r\nz\r\n");
        let places: Vec<_> = edits.spans.iter().map(|edit| (edit.position, edit.length, &*edit.new_text)).collect();
        assert_eq!(places, [(Some(Position { line: 2, col: 2 }), 1, "\r\nz"), (None, 0, "new\n")]);
        assert_eq!(edits.preconditions[1], "absent(/b)");
    }

    #[test]
    fn overlapping_changes_are_refused() {
        assert!(Edits::default().add("/a".into(), marked(), vec![change(5, 2, "a"), change(6, 1, "b")]).is_none());
    }
}
