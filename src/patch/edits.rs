//! Replacements of exact text, as an agent's Edit and Write tools make them.

use super::draft::Draft;
use super::document::Document;
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::base::text::{BOM, line_end, with_line_ends};
use crate::protocol::Edit;

pub fn apply(draft: &mut Draft, edits: &[Edit]) -> Result<()> {
    for (index, edit) in edits.iter().enumerate() {
        let (file, name, part) = (draft.resolve(&edit.file)?, &edit.file, format!("edit {}", index + 1));
        let (Some(old), Some(new)) = (&edit.old_text, &edit.new_text) else {
            draft.write(&file, Source::new(edit.content.as_deref().unwrap_or_default()))?;
            continue;
        };
        let failed = |why: &str| Err(Error::PatchFailed(format!("{name}: {part} {why}")));
        let source = match draft.read(&file) {
            Some(source) if !old.is_empty() => source,
            Some(source) if !source.text.trim().is_empty() => {
                return failed("has an empty `oldText`, which can only create a file");
            }
            None if !old.is_empty() => return failed("changes a file that does not exist"),
            _ => {
                draft.write(&file, Source::new(new))?;
                continue;
            }
        };
        let (text, end) = (&*source.text, line_end(&source.text));
        let [old, new] = [old, new].map(|part| part.strip_prefix(BOM).filter(|rest| !rest.is_empty()).unwrap_or(part));
        // Text that starts at a `\n` would also match the second half of a `\r\n`.
        let converted = with_line_ends(old, end);
        let (old, new) =
            if text.contains(&converted) { (&*converted, with_line_ends(new, end)) } else { (old, new.to_owned()) };
        let places: Vec<usize> = text.match_indices(old).map(|(at, _)| at).collect();
        match places[..] {
            [] => {
                return Err(Document::new(&source).miss(
                    name,
                    &part,
                    &old.lines().collect::<Vec<_>>(),
                    &new.lines().collect::<Vec<_>>(),
                ));
            }
            [first, second, ..] if edit.replace_all != Some(true) => {
                let [first, second] = [first, second].map(|at| text[..at].matches('\n').count() + 1);
                return failed(&format!(
                    "matches {} places, first at lines {first} and {second}: add context to `oldText`, or set `replaceAll`",
                    places.len()
                ));
            }
            _ => draft.check_size(name, (text.len() + places.len() * new.len()).saturating_sub(places.len() * old.len()))?,
        }
        let mark = if source.bom { BOM.to_string() } else { String::new() };
        draft.write(&file, Source::new(&(mark + &text.replace(old, &new))))?;
    }
    Ok(())
}
