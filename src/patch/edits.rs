//! Replacements of exact text, as an agent's Edit and Write tools make them.

use super::draft::Draft;
use super::miss::miss;
use super::rows::{FileRows, is_blank};
use crate::base::error::{Error, Result};
use crate::base::source::{Replacement, Source};
use crate::base::text::{BOM, line_end, with_line_ends};
use crate::protocol::Edit;

pub fn apply(draft: &mut Draft, edits: &[Edit]) -> Result<()> {
    for (index, edit) in edits.iter().enumerate() {
        let file = draft.resolve(&edit.file)?;
        let part = format!("{}: edit {}", edit.file, index + 1);
        let edited = edited(draft, &part, edit, draft.read(&file))?;
        draft.write(&file, edited)?;
    }
    Ok(())
}

fn edited(draft: &Draft, part: &str, edit: &Edit, present: Option<Source>) -> Result<Source> {
    let refuse = |why: &str| Err(Error::PatchFailed(format!("{part} {why}")));
    let (Some(old), Some(new)) = (&edit.old_text, &edit.new_text) else {
        return Ok(Source::new(edit.content.as_deref().unwrap_or_default()));
    };
    if old.is_empty() {
        if present.is_some_and(|source| !is_blank(&source.text)) {
            return refuse("has an empty `oldText`, which can only create a file");
        }
        return Ok(Source::new(new));
    }
    let Some(source) = present else { return refuse("changes a file that does not exist") };

    let (old, new) = spelled_as_in(&source.text, without_mark(old), without_mark(new));
    let offsets: Vec<usize> = source.text.match_indices(&old).map(|(offset, _)| offset).collect();
    if offsets.is_empty() {
        let [old, new] = [&old, &new].map(|text| text.lines().collect::<Vec<_>>());
        return Err(miss(&FileRows::new(&source, &draft.budget)?, part, &old, &new));
    }
    if let [first, second, ..] = offsets[..]
        && edit.replace_all != Some(true)
    {
        let [first, second] = [first, second].map(|offset| source.text[..offset].matches('\n').count() + 1);
        return refuse(&format!(
            "matches {} places, first at lines {first} and {second}: add context to `oldText`, or set `replaceAll`",
            offsets.len()
        ));
    }
    // Before the text is built: many matches of a short text can make it huge.
    draft.check_size(&edit.file, source.text.len() - offsets.len() * old.len() + offsets.len() * new.len())?;
    let replacement = |offset: &usize| {
        let start = source.text_start() + offset;
        Replacement { range: start..start + old.len(), text: new.as_str().into() }
    };
    Ok(source.replaced(&offsets.iter().map(replacement).collect::<Vec<_>>()))
}

fn without_mark(text: &str) -> &str {
    match text.strip_prefix(BOM) {
        Some(rest) if !rest.is_empty() => rest,
        _ => text,
    }
}

/// `old` and `new` with the line ends of `text`, if `old` stands there in that spelling. That spelling comes first,
/// because text that starts at a `\n` would also match the second half of a `\r\n`.
fn spelled_as_in(text: &str, old: &str, new: &str) -> (String, String) {
    let end = line_end(text);
    let converted = with_line_ends(old, end);
    if text.contains(&converted) { (converted, with_line_ends(new, end)) } else { (old.to_owned(), new.to_owned()) }
}
