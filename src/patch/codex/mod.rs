//! Codex's `apply_patch`. Between its first and last marker, a patch is accepted and placed exactly as Codex does it,
//! so that the judged text is the one that Codex writes.

mod parse;
mod update;

use parse::{Change, Operation};

use super::draft::Draft;
use super::markers::{self, BEGIN_PATCH, END_PATCH};
use super::prose;
use super::rows::{indent, is_blank};
use crate::base::error::{Error, Result};
use crate::base::path::FilePath;
use crate::base::source::Source;

pub fn apply(draft: &mut Draft, lines: &[&str]) -> Result<()> {
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        if line.trim() != BEGIN_PATCH {
            if markers::opens_codex(line) {
                prose::refuse_escaped_line_ends(at, line)?;
                return Err(prose::refusal(at, line, "needs a line `*** Begin Patch` above it"));
            }
            prose::skip(draft, at, line)?;
            at += 1;
            continue;
        }
        let body = body(draft, &lines[at..])?;
        for operation in parse::operations(&body, at + 1)? {
            apply_operation(draft, operation)?;
        }
        at += body.len() + 2;
    }
    Ok(())
}

/// The lines between `*** Begin Patch`, which is the first of `lines`, and its `*** End Patch`.
fn body<'p>(draft: &mut Draft, lines: &[&'p str]) -> Result<Vec<&'p str>> {
    if let Some(body) = indented_body(lines) {
        draft.warn_repaired("the patch is indented as a whole, and was read without that indent".into());
        return Ok(body);
    }
    // With a space before it, the marker is a line of context, unless nothing else ends the patch.
    let mut end = lines
        .iter()
        .position(|line| line.trim_end() == END_PATCH)
        .or_else(|| lines.iter().rposition(|line| line.trim() == END_PATCH))
        .ok_or_else(|| Error::PatchFailed("the patch has no `*** End Patch`, so it may have been cut short".into()))?;
    // Codex lets the marker stand twice.
    if let Some(next) = (end + 1..lines.len()).find(|at| !is_blank(lines[*at]))
        && lines[next].trim() == END_PATCH
    {
        end = next;
    }
    Ok(lines[1..end].to_vec())
}

/// A heredoc in a shell script is often indented as a whole.
fn indented_body<'p>(lines: &[&'p str]) -> Option<Vec<&'p str>> {
    let margin = indent(lines[0]);
    if margin.is_empty() {
        return None;
    }
    let mut body = Vec::new();
    for line in &lines[1..] {
        match line.strip_prefix(margin) {
            Some(line) if line.trim_end() == END_PATCH => return Some(body),
            Some(line) => body.push(line),
            None if is_blank(line) => body.push(""),
            None => return None,
        }
    }
    None
}

fn apply_operation(draft: &mut Draft, Operation { name, change }: Operation) -> Result<()> {
    let missing = |verb: &str| Error::PatchFailed(format!("{name} is to be {verb}, but does not exist"));
    match change {
        Change::Add { text } => {
            let file = draft.resolve(name)?;
            warn_if_written(draft, &file, name);
            draft.write(&file, Source::new(&text))
        }
        Change::Delete => {
            let file = draft.resolve_to_delete(&draft.base, name)?;
            if draft.read(&file).is_none() {
                return Err(missing("deleted"));
            }
            warn_if_written(draft, &file, name);
            draft.delete(&file);
            Ok(())
        }
        Change::Update { move_to, chunks } => {
            let file = draft.resolve(name)?;
            let source = draft.read(&file).ok_or_else(|| missing("updated"))?;
            let updated = update::updated(draft, name, &source, &chunks)?;
            match move_to {
                Some(new_name) => write_moved(draft, name, new_name, updated),
                None => draft.write(&file, updated),
            }
        }
    }
}

fn write_moved(draft: &mut Draft, name: &str, new_name: &str, updated: Source) -> Result<()> {
    let from = draft.resolve_to_delete(&draft.base, name)?;
    let to = draft.resolve(new_name)?;
    if from == to {
        // Codex writes the new file, and then removes the old one.
        draft.warn_ignored(format!("{name} is moved onto itself, which deletes it in Codex, so its chunks are lost"));
        draft.delete(&from);
        return Ok(());
    }
    warn_if_written(draft, &to, new_name);
    draft.delete(&from);
    draft.write(&to, updated)?;
    draft.applied.renames.push((from, to));
    Ok(())
}

fn warn_if_written(draft: &mut Draft, file: &FilePath, name: &str) {
    if matches!(draft.applied.overlay.get(file), Some(Some(_))) {
        draft.warn_ignored(format!("{name} is replaced or deleted after an earlier part has written it"));
    }
}
