//! The lines around a patch and between its parts, which no reader takes.
//!
//! They may be a person's words, or a part so damaged that its reader did not know it. Every such line comes here:
//! one that can only be a piece of a patch is refused, and one that could be either is reported.

use super::draft::Draft;
use super::{markers, summaries};
use crate::base::error::{Error, Result};
use crate::base::text::clip;

/// The error for a line of the patch. `index` counts from 0.
pub fn refusal(index: usize, line: &str, why: &str) -> Error {
    Error::PatchFailed(format!("{} {why}", quoted(index, line)))
}

fn quoted(index: usize, line: &str) -> String {
    format!("line {} of the patch, {:?},", index + 1, clip(line, 80))
}

/// Lets a reader pass over `line`, or refuses the patch.
pub fn skip(draft: &mut Draft, index: usize, line: &str) -> Result<()> {
    refuse_marker(index, line)?;
    if is_rule(line) {
        return Ok(());
    }
    if line.starts_with(['+', '-']) && !is_list_item(line) {
        return Err(refusal(index, line, "is in no hunk: put it below an `@@` line, or leave it out"));
    }
    if could_be_change(line) {
        report(draft, index, line);
    }
    let named = summaries::file_named_in(draft, markers::without_quoting(line));
    draft.applied.only_named.extend(named);
    Ok(())
}

pub fn report(draft: &mut Draft, index: usize, line: &str) {
    draft.warn_ignored(format!("{} could be a change, but was taken for prose", quoted(index, line)));
}

/// Explains why a text in which no format starts still looks like a patch.
pub fn refuse_markers(lines: &[&str]) -> Result<()> {
    lines.iter().enumerate().try_for_each(|(index, line)| refuse_marker(index, line))
}

pub fn refuse_marker(index: usize, line: &str) -> Result<()> {
    refuse_escaped_line_ends(index, line)?;
    if !markers::looks_like_marker(line) {
        return Ok(());
    }
    let why = if line.starts_with(char::is_whitespace) || line.starts_with("> ") {
        "belongs to a patch, but is indented or quoted: start each line of a patch in the first column"
    } else {
        "belongs to a damaged part, or to another format: mend it, and send one format in each candidate"
    };
    Err(refusal(index, line, why))
}

/// A patch that was escaped once too often is one long line.
pub fn refuse_escaped_line_ends(index: usize, line: &str) -> Result<()> {
    let mut later_lines = line.split("\\n").flat_map(|piece| piece.split('\r')).skip(1);
    if later_lines.any(markers::looks_like_marker) {
        return Err(refusal(index, line, "holds several lines of a patch: send real line feeds, not `\\n` or `\\r`"));
    }
    Ok(())
}

/// Markdown's `---`, and the `-- ` above the signature of a mail.
fn is_rule(line: &str) -> bool {
    let line = line.trim();
    line.len() >= 2 && line.bytes().all(|byte| byte == b'-')
}

pub fn is_list_item(line: &str) -> bool {
    let text = line.trim_start().strip_prefix(['-', '+']).and_then(|rest| rest.strip_prefix(' '));
    text.is_some_and(|text| text.starts_with(|letter: char| !letter.is_whitespace()))
}

fn could_be_change(line: &str) -> bool {
    // `diff` writes these where it shows no hunk, and so does git for a submodule.
    const SUMMARIES: [&str; 5] = ["diff -", "Only in ", "Binary files ", "Submodule ", "Symbolic links "];
    const GIT_HEADERS: [&str; 5] = ["rename from ", "rename to ", "copy from ", "copy to ", "new mode "];
    let bare = markers::without_quoting(line);
    bare.starts_with(['+', '-'])
        || markers::is_divider(bare)
        || SUMMARIES.iter().chain(&GIT_HEADERS).any(|start| bare.starts_with(start))
        || bare.ends_with(" differ")
        || is_normal_diff_command(bare)
}

/// `3c3` or `5,7d4`, which `diff` writes without `-u`.
fn is_normal_diff_command(line: &str) -> bool {
    let is_range = |text: &str| text.split(',').all(|number| number.parse::<u32>().is_ok());
    line.split_once(['a', 'c', 'd']).is_some_and(|(old, new)| is_range(old) && is_range(new))
}
