//! Applies a parsed unified diff. A hunk goes where its numbers say, or else to the only place where it fits.

use std::collections::BTreeMap;

use super::draft::Draft;
use super::document::{Document, Fold, Row, Splice};
use super::unified::{Action, Hunk, Patch, Section, Sign};
use crate::base::error::{Error, Result};
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::base::text::BOM;
use crate::typescript::files::is_compilable;

pub fn apply(draft: &mut Draft, patch: &Patch) -> Result<()> {
    let git_base = git_base(draft, patch);
    // A rename or a copy starts from the state before the patch, so that two renames can swap files.
    let mut before: BTreeMap<FilePath, Option<Source>> = BTreeMap::new();
    let mut steps = Vec::new();
    for section in &patch.sections {
        let base = if section.git { &git_base } else { &draft.base };
        let (old, new, action) = names(draft, section);
        if section.unreadable {
            draft.applied.unreadable.push(draft.check_path(new, path::resolve(base, new))?);
            continue;
        }
        let from =
            if action == Action::Delete { draft.resolve_to_delete(base, old)? } else { draft.resolve_from(base, old)? };
        let to = if action == Action::Delete { from.clone() } else { draft.resolve_from(base, new)? };
        before.entry(from.clone()).or_insert_with(|| draft.read(&from));
        steps.push((section, action, old, new, from, to));
    }
    let vacated: std::collections::BTreeSet<FilePath> = steps
        .iter()
        .filter(|step| matches!(step.1, Action::Rename | Action::Delete))
        .map(|step| step.4.clone())
        .collect();
    let mut renamed_onto = std::collections::BTreeSet::new();
    for (section, action, old, new, from, to) in steps {
        let failed = |name: &str, why: &str| Err(Error::PatchFailed(format!("{name} {why}")));
        if section.announced && section.hunks.iter().all(|hunk| hunk.lines.is_empty()) && action == Action::Change {
            return failed(old, "has a header and no hunk, so the patch may have been cut short");
        }
        let overwritten = renamed_onto.contains(&from) && before[&from].is_some();
        let only_adds = section
            .hunks
            .iter()
            .all(|hunk| hunk.start == Some(0) && hunk.lines.iter().all(|line| line.0 == Sign::Added));
        let source = match action {
            Action::Create => Some(Source::new("")),
            Action::Copy => before[&from].clone().or_else(|| draft.read(&from)),
            Action::Rename | Action::Delete if overwritten => before[&from].clone(),
            _ => draft
                .read(&from)
                .or_else(|| (action == Action::Change && section.announced && only_adds).then(|| Source::new(""))),
        };
        let Some(source) = source else { return failed(old, &format!("does not exist (looked for {from})")) };
        let text = apply_hunks(draft, old, &source, &section.hunks, patch.saved_with_crlf)?;
        if let Some(present) =
            draft.read(&to).filter(|_| (action == Action::Create || from != to) && !vacated.contains(&to))
        {
            let same = present.text.lines().eq(text.trim_start_matches(BOM).lines());
            return failed(
                new,
                if same {
                    "already exists with this text: the change is already there"
                } else {
                    "is to be created, but already exists"
                },
            );
        }
        if matches!(action, Action::Rename | Action::Delete) && !overwritten {
            draft.delete(&from);
        }
        if action == Action::Delete {
            if !section.hunks.is_empty() && !text.trim_start_matches(BOM).trim().is_empty() {
                draft.warn_repaired(format!("{old} was deleted, though the diff shows only a part of it"));
            }
            continue;
        }
        draft.write(&to, Source::new(&text))?;
        if action != Action::Change {
            renamed_onto.insert(to.clone());
        }
        if action == Action::Rename {
            draft.applied.renames.push((from, to));
        }
    }
    Ok(())
}

/// Git's paths start at its top level, unless the files are found only from the tsconfig's folder.
fn git_base(draft: &Draft, patch: &Patch) -> String {
    let existing =
        || patch.sections.iter().filter(|it| it.git && it.action != Action::Create).filter_map(|it| it.old.as_deref());
    match draft.git_top {
        Some(top)
            if (existing().all(|name| draft.exists(top, name))
                    || !existing().all(|name| draft.exists(&draft.base, name))) =>
        {
            top.to_owned()
        }
        _ => draft.base.clone(),
    }
}

/// The old and new names without their prefixes, and what happens between them.
fn names<'s>(draft: &Draft, section: &'s Section) -> (&'s str, &'s str, Action) {
    let (old, new) = (section.old.as_deref(), section.new.as_deref());
    let (old, new) = (old.or(new).unwrap_or_default(), new.or(old).unwrap_or_default());
    let exists = |name: &str| draft.exists(&draft.base, name);
    let (old, new) = match (old.split_once('/'), new.split_once('/')) {
        (Some((one, old_rest)), Some((other, new_rest))) if !section.git => {
            let usual = |prefix: &str| matches!(prefix, "a" | "b" | "c" | "i" | "o" | "w");
            let is_folder = draft.is_folder(one);
            let prefixed = if one == other {
                usual(one) && !is_folder
            } else {
                (usual(one) && usual(other)) || (old_rest == new_rest && !exists(old) && !exists(new))
            };
            if prefixed { (old_rest, new_rest) } else { (old, new) }
        }
        _ => (old, new),
    };
    match section.action {
        // `diff -u a.ts.orig a.ts` changes the second; where only the first exists, it moves.
        Action::Change if old != new && exists(new) => (new, new, Action::Change),
        Action::Change
            if old != new
                && new
                    .strip_prefix(old)
                    .is_some_and(|suffix| !is_compilable(suffix) && suffix.starts_with(['.', '~'])) =>
        {
            (old, old, Action::Change)
        }
        Action::Change if old != new => (old, new, Action::Rename),
        action => (old, new, action),
    }
}

fn apply_hunks(
    draft: &mut Draft,
    name: &str,
    source: &Source,
    hunks: &[Hunk],
    saved_with_crlf: bool,
) -> Result<String> {
    let mut document = Document::new(source);
    draft.budget.spend(document.rows.len() * 10)?;
    let (mut splices, mut drift) = (Vec::new(), 0);
    for (index, hunk) in hunks.iter().enumerate() {
        let part = format!("hunk {}", index + 1);
        let side = |other| hunk.lines.iter().filter(|line| line.0 != other).map(|line| line.1.text).collect::<Vec<_>>();
        let (mut old, new) = (side(Sign::Added), side(Sign::Removed));
        let marked = old.first().is_some_and(|first| first.starts_with(BOM));
        old.first_mut().into_iter().for_each(|first| *first = first.trim_start_matches(BOM));
        let stated = hunk.start.map(|start| if old.is_empty() { start } else { start.saturating_sub(1) });
        let after = splices.last().map_or(0, |last: &Splice| last.start + last.length);
        let (start, fold) =
            place(draft, &document, &old, [stated, stated.and_then(|at| at.checked_add_signed(drift))], after)
                .map_err(|miss| match miss {
                    Miss::Nowhere => document.miss(name, &part, &old, &new),
                    Miss::Several(first, second) => Error::PatchFailed(format!(
                        "{name}: {part} fits at line {} and at line {}: add context, or correct its numbers",
                        first + 1,
                        second + 1
                    )),
                    Miss::NoContext => Error::PatchFailed(format!(
                        "{name}: {part} has neither context nor a line number within the file"
                    )),
                    Miss::Budget(error) => error,
                })?;
        let moved = stated.filter(|stated| *stated != start).map(|_| "has a wrong start");
        let loose = (fold != Fold::Exact).then_some("matches only with white space ignored");
        let damage: Vec<&str> = hunk.damage.iter().copied().chain(moved).chain(loose).collect();
        if !damage.is_empty() {
            draft.warn_repaired(format!("{name}: {part} {}; it was applied at line {}", damage.join(", and "), start + 1));
        }
        drift = stated.map_or(drift, |stated| start as isize - stated as isize);
        // A diff that has the file's own line ends is taken at its word.
        let ends = hunk.lines.iter().filter(|line| line.0 != Sign::Added).map(|line| line.1.end);
        let faithful = !saved_with_crlf
            && ends.eq(document.rows[start..start + old.len()].iter().map(|row| row.end))
            && (!old.is_empty() || document.end == "\n");
        let (mut rows, mut at) = (Vec::new(), start);
        for (sign, row) in &hunk.lines {
            match sign {
                Sign::Context => rows.push(document.rows[at]),
                Sign::Added if faithful || row.end.is_empty() => rows.push(*row),
                Sign::Added => rows.push(Row { end: document.end, ..*row }),
                Sign::Removed => {}
            }
            at += usize::from(*sign != Sign::Added);
        }
        if start == 0 {
            let keeps_mark = new.first().is_some_and(|first| first.starts_with(BOM));
            document.bom = keeps_mark || (document.bom && !marked);
            rows.first_mut().into_iter().for_each(|first| first.text = first.text.trim_start_matches(BOM));
        }
        splices.push(Splice { start, length: old.len(), rows });
    }
    splices.sort_by_key(|splice| splice.start);
    let splices = joined(&document, splices)
        .ok_or_else(|| Error::PatchFailed(format!("{name}: two hunks change the same lines")))?;
    Ok(document.spliced(&splices))
}

/// Lets neighbouring hunks share context lines; `None` where their changes overlap.
fn joined<'t>(document: &Document<'t>, mut splices: Vec<Splice<'t>>) -> Option<Vec<Splice<'t>>> {
    for splice in &mut splices {
        let old = &document.rows[splice.start..splice.start + splice.length];
        let head = old.iter().zip(&splice.rows).take_while(|(old, new)| old == new).count();
        let tail =
            old[head..].iter().rev().zip(splice.rows[head..].iter().rev()).take_while(|(old, new)| old == new).count();
        splice.rows.truncate(splice.rows.len() - tail);
        splice.rows.drain(..head);
        (splice.start, splice.length) = (splice.start + head, splice.length - head - tail);
    }
    splices.sort_by_key(|splice| splice.start);
    splices.windows(2).all(|pair| pair[0].start + pair[0].length <= pair[1].start).then_some(splices)
}

enum Miss {
    Nowhere,
    Several(usize, usize),
    NoContext,
    Budget(Error),
}

/// Tries the `stated` rows, then the rest of the file from row `after`, then all of it.
fn place(
    draft: &Draft,
    document: &Document,
    old: &[&str],
    stated: [Option<usize>; 2],
    after: usize,
) -> Result<(usize, Fold), Miss> {
    if old.is_empty() {
        let start = if document.rows.is_empty() { Some(0) } else { stated[1].filter(|at| *at <= document.rows.len()) };
        return start.map(|start| (start, Fold::Exact)).ok_or(Miss::NoContext);
    }
    for fold in [Fold::Exact, Fold::TrailingSpace, Fold::Space] {
        for start in stated.into_iter().rev().flatten() {
            if document.matches_at(start, old, fold, &draft.budget).map_err(Miss::Budget)? {
                return Ok((start, fold));
            }
        }
        for from in [after, 0] {
            match document.find(old, from, fold, 2, &draft.budget).map_err(Miss::Budget)?[..] {
                [only] => return Ok((only, fold)),
                [first, second] => return Err(Miss::Several(first, second)),
                _ => {}
            }
        }
    }
    Err(Miss::Nowhere)
}
