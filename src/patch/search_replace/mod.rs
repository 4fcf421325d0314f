//! Aider's SEARCH/REPLACE blocks. Each applies to the result of the one before it.

mod block;
mod place;

use block::Block;

use super::draft::Draft;
use super::rows::{FileRows, is_blank};
use super::{markers, prose};
use crate::base::error::{Error, Result};
use crate::base::source::Source;

pub fn apply(draft: &mut Draft, lines: &[&str]) -> Result<()> {
    let (mut at, mut prose_start, mut count) = (0, 0, 0);
    let mut previous_name = None;
    while let Some(line) = lines.get(at) {
        if !markers::opens_search(line) {
            skip_prose(draft, at, line)?;
            at += 1;
            continue;
        }
        count += 1;
        let refusal = |why: &str| Error::PatchFailed(format!("block {count} {why}"));
        let above = &lines[prose_start..at];
        let own_name = name_above(draft, above);
        let name = own_name.or(previous_name).ok_or_else(|| refusal("has no path on the lines above it"))?;
        let block = block::read(&lines[at..]).map_err(refusal)?;
        let part = format!("{name}: block {count}");
        // With nothing to search for, nothing shows that the file is the right one.
        if own_name.is_none() && block.appends() && above.iter().any(|line| bare_name(line).is_some()) {
            draft.warn_repaired(format!("{part} has no path above it, so it went to the file of the block before"));
        }
        let mut texts_after = block.after_divider.iter().filter_map(|line| bare_name(line));
        if texts_after.any(|text| !draft.exists(&draft.base, text)) {
            draft.warn_ignored(format!("{part} has text after its second `=======`, which was taken for prose"));
        }
        apply_block(draft, name, &part, &block)?;
        at += block.length;
        (prose_start, previous_name) = (at, Some(name));
    }
    Ok(())
}

fn skip_prose(draft: &mut Draft, index: usize, line: &str) -> Result<()> {
    if markers::closes_replace(line) {
        return Err(prose::refusal(index, line, "ends a block that no `<<<<<<< SEARCH` opened"));
    }
    if prose::is_list_item(line) {
        return prose::refuse_marker(index, line); // No change in this format has a sign before it.
    }
    prose::skip(draft, index, line)
}

fn apply_block(draft: &mut Draft, name: &str, part: &str, block: &Block) -> Result<()> {
    let file = draft.resolve(name)?;
    let source = match draft.read(&file) {
        Some(source) => source,
        None if has_remark(name) => {
            return Err(Error::PatchFailed(format!(
                "{part} has more than a path on the line above it: leave out the remark"
            )));
        }
        None if block.appends() => Source::new(""),
        None => return Err(Error::PatchFailed(format!("{part} changes a file that does not exist"))),
    };
    let outcome = place::apply(&FileRows::new(&source, &draft.budget)?, part, block)?;
    for damage in block.damage.iter().map(|damage| (*damage).to_owned()).chain(outcome.damage) {
        draft.warn_repaired(format!("{part} {damage}"));
    }
    draft.write(&file, outcome.source)
}

/// The nearest of the three lines above a block that is a file, or looks like the path of one.
fn name_above<'p>(draft: &Draft, above: &[&'p str]) -> Option<&'p str> {
    let mut names = above.iter().rev().take(3).filter_map(|line| bare_name(line));
    names.find(|name| looks_like_path(name) || draft.exists(&draft.base, name))
}

/// `line` without the Markdown around a path; `None` if nothing is left.
fn bare_name(line: &str) -> Option<&str> {
    let line = line.trim().trim_start_matches('#').trim().trim_end_matches(':');
    let name = line.trim_matches(['`', '*']).trim_end_matches(':');
    // A fence may be followed by a language, or by a path.
    let is_only_fence = line.starts_with("```") && !name.contains(['.', '/']);
    if is_blank(name) || is_only_fence { None } else { Some(name) }
}

/// `src/new.ts (new file)`: the text goes on after an extension.
fn has_remark(name: &str) -> bool {
    name.split('.').skip(1).any(|part| {
        let after_extension = part.trim_start_matches(char::is_alphanumeric);
        after_extension.len() < part.len() && after_extension.starts_with([' ', '\t', '(', '`', '*', ':', ','])
    })
}

fn looks_like_path(name: &str) -> bool {
    let starts_with_word = name.split_once(char::is_whitespace).is_some_and(|(first, _)| !first.contains(['/', '\\']));
    name.contains(['.', '/', '\\']) && !name.ends_with(['.', '!', '?']) && !starts_with_word
}
