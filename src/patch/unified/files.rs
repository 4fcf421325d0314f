//! Carries out a diff's sections: which file each means, and what is created, deleted, renamed or copied.

use std::collections::{BTreeMap, BTreeSet};

use super::place::apply_hunks;
use super::section::{Action, Content, Section};
use crate::base::error::{Error, Result};
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::patch::draft::Draft;
use crate::patch::rows::{Sign, is_blank};

/// A section's names without their prefixes, and what happens between them.
#[derive(Clone, Copy)]
struct Names<'s> {
    old: &'s str,
    new: &'s str,
    action: Action,
}

/// A section whose files are known.
struct FileChange<'s> {
    section: &'s Section<'s>,
    names: Names<'s>,
    from: FilePath,
    to: FilePath,
    /// What `from` held before the diff.
    original: Option<Source>,
}

impl FileChange<'_> {
    fn removes_its_source(&self) -> bool {
        matches!(self.names.action, Action::Rename | Action::Delete)
    }
}

/// Old names in a diff all mean the state before it, so two renames can swap files. One section may therefore write
/// to a file that a later one takes away.
#[derive(Default)]
struct Progress {
    /// How many of the sections still to come remove each file.
    removals_to_come: BTreeMap<FilePath, usize>,
    /// What stood in such a file when it was written over.
    displaced: BTreeMap<FilePath, Source>,
    written: BTreeSet<FilePath>,
}

pub fn apply(draft: &mut Draft, sections: &[Section]) -> Result<()> {
    let changes = resolve(draft, sections)?;
    let mut progress = Progress::default();
    for change in changes.iter().filter(|change| change.removes_its_source()) {
        *progress.removals_to_come.entry(change.from.clone()).or_default() += 1;
    }
    for change in &changes {
        let source = take_source(draft, &mut progress, change)?;
        let result = apply_hunks(draft, change.names.old, &source, &change.section.hunks)?;
        if change.names.action == Action::Delete {
            check_deleted(draft, change, &result)?;
        } else {
            write(draft, &mut progress, change, result)?;
        }
    }
    Ok(())
}

fn resolve<'s>(draft: &mut Draft, sections: &'s [Section]) -> Result<Vec<FileChange<'s>>> {
    let git_base = git_base(draft, sections);
    let mut changes = Vec::new();
    for section in sections {
        let base = if section.is_git { git_base.clone() } else { draft.base.clone() };
        let names = names(draft, section);
        // Git states no mode when it only renames or copies a link.
        let moves_link = matches!(names.action, Action::Rename | Action::Copy) && draft.is_link(&base, names.old);
        if section.is_unreadable || moves_link {
            for name in BTreeSet::from([names.old, names.new]) {
                let file = draft.check_path(name, path::resolve(&base, name))?;
                draft.applied.unreadable.push(file);
            }
            continue;
        }
        let from = match names.action {
            Action::Delete => draft.resolve_to_delete(&base, names.old)?,
            _ => draft.resolve_from(&base, names.old)?,
        };
        let to = if names.action == Action::Delete { from.clone() } else { draft.resolve_from(&base, names.new)? };
        changes.push(FileChange { section, names, original: draft.read(&from), from, to });
    }
    Ok(changes)
}

/// Git's paths start at its top level, unless the files are found only from the project's folder.
fn git_base(draft: &Draft, sections: &[Section]) -> String {
    let all_exist_from = |base: &str| {
        let of_old_files = sections.iter().filter(|section| section.is_git && section.action != Action::Create);
        of_old_files.filter_map(|section| section.old.as_deref()).all(|name| draft.exists(base, name))
    };
    match draft.git_top {
        Some(top) if all_exist_from(top) || !all_exist_from(&draft.base) => top.to_owned(),
        _ => draft.base.clone(),
    }
}

fn names<'s>(draft: &mut Draft, section: &'s Section) -> Names<'s> {
    let (old, new) = (section.old.as_deref().unwrap_or(section.name()), section.name());
    let (old, new) = if section.is_git { (old, new) } else { without_prefixes(draft, old, new) };
    if section.action != Action::Change || old == new || section.is_unreadable {
        return Names { old, new, action: section.action };
    }
    // `diff -u main.c.orig main.c` changes the second file.
    if draft.exists(&draft.base, new) {
        return Names { old: new, new, action: Action::Change };
    }
    // `diff -u main.c main.c.new` changes the first.
    let adds_suffix = new.strip_prefix(old).is_some_and(|suffix| suffix.starts_with(['.', '~']));
    if adds_suffix && !path::extension(old).is_empty() {
        draft.warn_repaired(format!("{new} was taken for an edited copy of {old}, so {old} was changed in place"));
        return Names { old, new: old, action: Action::Change };
    }
    Names { old, new, action: Action::Rename }
}

/// Without a `diff --git` line, only the files can tell whether `a/` is a prefix or a folder.
fn without_prefixes<'s>(draft: &Draft, old: &'s str, new: &'s str) -> (&'s str, &'s str) {
    let (Some((old_prefix, old_rest)), Some((new_prefix, new_rest))) = (old.split_once('/'), new.split_once('/'))
    else {
        return (old, new);
    };
    let is_usual = |prefix: &str| matches!(prefix, "a" | "b" | "c" | "i" | "o" | "w");
    let exists = |name: &str| draft.exists(&draft.base, name);
    let are_prefixes = if old_prefix == new_prefix {
        is_usual(old_prefix) && !draft.is_folder(old_prefix)
    } else {
        (is_usual(old_prefix) && is_usual(new_prefix)) || (old_rest == new_rest && !exists(old) && !exists(new))
    };
    if are_prefixes { (old_rest, new_rest) } else { (old, new) }
}

/// The text that the hunks apply to. A file that is renamed or deleted is gone afterwards.
fn take_source(draft: &mut Draft, progress: &mut Progress, change: &FileChange) -> Result<Source> {
    let from = &change.from;
    let source = match change.names.action {
        Action::Create => Some(Source::new("")),
        Action::Copy => change.original.clone().or_else(|| draft.read(from)),
        Action::Change => match draft.read(from) {
            None if fills_empty_file(change.section) => Some(Source::new("")),
            present => present,
        },
        Action::Rename | Action::Delete => {
            progress.removals_to_come.entry(from.clone()).and_modify(|count| *count -= 1);
            progress.displaced.remove(from).or_else(|| {
                let present = draft.read(from);
                draft.delete(from);
                present
            })
        }
    };
    source.ok_or_else(|| Error::PatchFailed(format!("{} does not exist (looked for {from})", change.names.old)))
}

/// Models write a new file as `@@ -0,0` under its own name, with no `/dev/null`.
fn fills_empty_file(section: &Section) -> bool {
    section.has_name_lines
        && section.hunks.iter().all(|hunk| hunk.start == Some(0))
        && section.hunks.iter().flat_map(|hunk| &hunk.lines).all(|line| line.sign == Sign::Added)
}

/// `rest` is what the hunks leave of the deleted file.
fn check_deleted(draft: &mut Draft, change: &FileChange, rest: &Source) -> Result<()> {
    let (name, hunks) = (change.names.old, &change.section.hunks);
    if hunks.iter().flat_map(|hunk| &hunk.lines).any(|line| line.sign == Sign::Added) {
        return Err(Error::PatchFailed(format!("{name} is to be deleted, but has added lines")));
    }
    if !hunks.is_empty() && !is_blank(&rest.text) {
        draft.warn_repaired(format!("{name} was deleted, though the diff shows only a part of it"));
    }
    Ok(())
}

fn write(draft: &mut Draft, progress: &mut Progress, change: &FileChange, result: Source) -> Result<()> {
    let FileChange { section, names, from, to, .. } = change;
    if names.action != Action::Change
        && let Some(present) = draft.read(to)
    {
        let is_removed_later = progress.removals_to_come.get(to).is_some_and(|count| *count > 0);
        if !is_removed_later || progress.written.contains(to) {
            let why = if present.text.lines().eq(result.text.lines()) {
                "already exists with this text: the change is already there"
            } else {
                "is to be created, but already exists"
            };
            return Err(Error::PatchFailed(format!("{} {why}", names.new)));
        }
        progress.displaced.insert(to.clone(), present);
    }
    if names.action == Action::Create && section.hunks.is_empty() && section.content == Content::Unstated {
        draft.warn_repaired(format!("{} has a header and no hunk, and was created empty", names.new));
    }
    if section.changes_mode {
        draft.warn_ignored(format!("{}: the change of its mode has no effect on a type check", names.new));
    }
    if let Some(is_executable) = section.is_executable {
        draft.applied.executable.insert(to.clone(), is_executable);
    }
    match names.action {
        Action::Rename => draft.applied.renames.push((from.clone(), to.clone())),
        Action::Copy => draft.applied.copies.push((from.clone(), to.clone())),
        _ => {}
    }
    progress.written.insert(to.clone());
    draft.write(to, result)
}
