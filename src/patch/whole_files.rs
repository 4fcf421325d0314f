//! A candidate's `files`: whole texts, and deletions.

use super::draft::Draft;
use crate::base::error::{Error, Result};
use crate::base::source::Source;

/// Writes `text` to the file called `name`; `None` deletes it.
pub fn apply(draft: &mut Draft, name: &str, text: Option<&str>) -> Result<()> {
    let file = match text {
        Some(_) => draft.resolve(name)?,
        None => draft.resolve_to_delete(&draft.base, name)?,
    };
    if let Some(earlier) = draft.applied.overlay.get(&file)
        && earlier.as_ref().map(Source::saved).as_deref() != text
    {
        return Err(Error::InvalidPath(format!("`files` names {file} twice, with different texts")));
    }
    if let Some(text) = text {
        return draft.write(&file, Source::new(text));
    }
    if draft.read(&file).is_none() {
        draft.warn("nothing_to_delete", format!("{name} is to be deleted, but does not exist"));
    }
    draft.delete(&file);
    Ok(())
}
