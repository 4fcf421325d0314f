//! Divides a diff into sections, one for each file.

use super::hunk::{Hunk, LooseEnd, Separator};
use super::names;
use super::section::{Action, Section};
use crate::base::error::{Error, Result};
use crate::patch::draft::Draft;
use crate::patch::markers;
use crate::patch::prose;
use crate::patch::rows::{Row, split_rows};

pub fn sections<'p>(draft: &mut Draft, patch: &'p str) -> Result<Vec<Section<'p>>> {
    let rows = split_rows(patch);
    let lines: Vec<&str> = rows.iter().map(|row| row.text).collect();
    let mut parser = Parser { rows: &rows, lines: &lines, sections: Vec::new(), is_in_commit_message: false };
    let mut at = 0;
    while at < lines.len() {
        at += parser.read(draft, at)?;
    }
    parser.sections.iter().try_for_each(Section::check_complete)?;
    Ok(parser.sections)
}

struct Parser<'l, 'p> {
    rows: &'l [Row<'p>],
    /// The texts of `rows`.
    lines: &'l [&'p str],
    sections: Vec<Section<'p>>,
    is_in_commit_message: bool,
}

impl<'p> Parser<'_, 'p> {
    /// Reads what starts at line `at`, and returns how many lines that is.
    fn read(&mut self, draft: &mut Draft, at: usize) -> Result<usize> {
        let (line, rest) = (self.lines[at], &self.lines[at..]);
        if markers::opens_combined_diff(line) {
            let advice = "a combined diff of a merge cannot be applied: diff against one parent";
            return Err(Error::PatchFailed(advice.into()));
        }
        if markers::opens_diff(rest) {
            self.is_in_commit_message = false;
        }
        if line.starts_with("@@") {
            return self.read_hunk(draft, at);
        }
        prose::refuse_escaped_line_ends(at, line)?;
        if markers::names_file(rest) {
            prose::refuse_escaped_line_ends(at + 1, rest[1])?;
            self.read_name_lines(rest[0], rest[1]);
            return Ok(2);
        }
        if let Some(names) = line.strip_prefix("diff --git ") {
            self.sections.push(Section::from_git_line(names));
        } else if !self.read_header_line(rest) {
            self.skip_prose(draft, at)?;
        }
        Ok(1)
    }

    /// Takes in any other header line, and tells whether `rest` starts with one.
    fn read_header_line(&mut self, rest: &[&str]) -> bool {
        let line = rest[0];
        if let Some(section) = self.sections.last_mut()
            && section.is_in_git_header()
            && section.read_git_header(line)
        {
            return true;
        }
        if let Some(names) = line.strip_prefix("Binary files ").and_then(|rest| rest.strip_suffix(" differ")) {
            let (old, new) = names.rsplit_once(" and ").unwrap_or((names, names));
            let [old, new] = [old, new].map(names::of_one_side);
            self.sections.push(Section { old, new, is_unreadable: true, ..Section::default() });
            return true;
        }
        // `diff -r` repeats its command above each file.
        line.starts_with("diff -") && markers::names_file(&rest[1..])
    }

    fn read_name_lines(&mut self, old_line: &str, new_line: &str) {
        let [old, new] = [old_line, new_line].map(|line| names::of_one_side(&line["--- ".len()..]));
        let action = match (&old, &new) {
            (None, _) => Action::Create,
            (_, None) => Action::Delete,
            _ => Action::Change,
        };
        let named = Section { old, new, action, has_name_lines: true, ..Section::default() };
        match self.sections.last_mut() {
            Some(header) if header.is_continued_by(&named) => {
                header.has_name_lines = true;
                if action != Action::Change {
                    header.action = action;
                }
            }
            _ => self.sections.push(named),
        }
    }

    fn read_hunk(&mut self, draft: &mut Draft, at: usize) -> Result<usize> {
        let header = self.lines[at];
        let Some(section) = self.sections.last_mut() else {
            return Err(prose::refusal(at, header, "names no file: put `--- a/FILE` and `+++ b/FILE` above it"));
        };
        let separator = if section.is_git { Separator::GitLine } else { Separator::NameLines };
        let hunk = Hunk::read(&self.rows[at..], &self.lines[at..], separator);
        if !hunk.changes_something() {
            // Models use a bare `@@` as a divider, or to point at a place with context alone.
            let is_bare = header.trim_matches(['@', '.', ' ']).is_empty();
            let is_of_empty_file = header.starts_with("@@ -0,0 +0,0 @@");
            if !is_bare && !is_of_empty_file {
                let why = "starts a hunk that changes no line: the patch may be cut short, indented or escaped";
                return Err(prose::refusal(at, header, why));
            }
            draft.warn_ignored(format!("the hunk at line {} of the patch changes no line", at + 1));
        }
        match hunk.loose_end {
            Some(LooseEnd::Counted(below)) => {
                let why =
                    "is counted by its hunk's header, but has no sign: start it with `+` or `-`, or mend the counts";
                return Err(prose::refusal(at + below, self.lines[at + below], why));
            }
            Some(LooseEnd::Adjoining(below)) => prose::report(draft, at + below, self.lines[at + below]),
            None => {}
        }
        let length = hunk.length;
        section.hunks.push(hunk);
        Ok(length)
    }

    fn skip_prose(&mut self, draft: &mut Draft, at: usize) -> Result<()> {
        let line = self.lines[at];
        self.is_in_commit_message |= markers::opens_commit(line);
        if self.is_in_commit_message {
            return prose::refuse_marker(at, line);
        }
        let awaits_hunk = self.sections.last().is_some_and(|last| last.has_name_lines && last.hunks.is_empty());
        if awaits_hunk && prose::is_list_item(line) {
            return Err(prose::refusal(at, line, "is in no hunk: put an `@@` line above it"));
        }
        prose::skip(draft, at, line)
    }
}
