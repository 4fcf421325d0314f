//! Which files can hold a suppression that a change adds or moves. Most changes have none, and need no syntax trees matched.

use super::sequence::diff;
use super::versions::{Side, Version, Versions};
use crate::base::hash::hash;
use crate::language::{Edit, Suspicion};

/// The files in which to look for added markers that are always listed. `None` where there is no such marker.
pub fn files_to_search<'t>(versions: &Versions<'t>, is_checked: &dyn Fn(&str) -> bool) -> Option<Versions<'t>> {
    // The same text can say more in a file of another kind, so a renamed file counts as new.
    let text_in = |side: &Side<'t>, file: &str| side.get(file).map_or("", |version| &*version.source.text);
    let checked = versions.new.values().filter(|new| is_checked(new.file));
    let gains = checked.filter(|new| may_gain_one(versions, text_in(&versions.old, new.file), new));
    let mut files: Vec<&str> = gains.map(|version| version.file).collect();
    files.extend(versions.renamed().filter(|(from, _)| versions.opts_out(from)).map(|(_, to)| to));
    if files.is_empty() {
        return None;
    }
    // A marker that only moved here has left one of these.
    for old in versions.old.values() {
        let undoing = edits(old.file, text_in(&versions.new, old.file), &old.source.text);
        if undoing.iter().any(|edit| versions.syntax.may_add_suppression(edit) != Suspicion::None) {
            files.push(old.file);
        }
    }
    Some(versions.only(&files))
}

fn may_gain_one(versions: &Versions, old_text: &str, new: &Version) -> bool {
    let mut suspicious = Vec::new();
    for edit in edits(new.file, old_text, &new.source.text) {
        match versions.syntax.may_add_suppression(&edit) {
            Suspicion::None => {}
            Suspicion::AtEdit => suspicious.push(edit.above.len()..edit.above.len() + edit.added.len()),
            Suspicion::Anywhere => return true,
        }
    }
    if suspicious.is_empty() {
        return false;
    }
    versions.syntax.has_listed_marker(new.file, &new.source.text, &|marker| {
        let next = suspicious.get(suspicious.partition_point(|edit| edit.end < marker.start));
        next.is_some_and(|edit| edit.start <= marker.end)
    })
}

fn edits<'t>(file: &'t str, old: &'t str, new: &'t str) -> Vec<Edit<'t>> {
    fn line_starts(text: &str) -> Vec<usize> {
        let starts = text.match_indices('\n').map(|(at, _)| at + 1);
        [0].into_iter().chain(starts).chain([text.len()]).collect()
    }
    fn lines(text: &str, starts: &[usize]) -> impl Iterator<Item = u64> {
        starts.windows(2).map(|line| hash(&text.as_bytes()[line[0]..line[1]]))
    }
    let (old_starts, new_starts) = (line_starts(old), line_starts(new));
    let mut edits = Vec::new();
    for hunk in diff(lines(old, &old_starts), lines(new, &new_starts)) {
        let (start, end) = (new_starts[hunk.new.start], new_starts[hunk.new.end]);
        let removed = &old[old_starts[hunk.old.start]..old_starts[hunk.old.end]];
        edits.push(Edit { file, above: &new[..start], removed, added: &new[start..end], below: &new[end..] });
    }
    edits
}
