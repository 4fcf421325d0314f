//! Aider's SEARCH/REPLACE blocks.

use super::draft::Draft;
use super::document::{Document, Fold, Row, Splice};
use crate::base::error::{Error, Result};
use crate::base::source::Source;

fn is_marker(line: &str, sign: char, word: &str) -> bool {
    let line = line.trim();
    let rest = line.trim_start_matches(sign);
    (5..=9).contains(&(line.len() - rest.len())) && rest.trim_start().trim_end_matches('>') == word
}

pub fn opens(line: &str) -> bool {
    is_marker(line, '<', "SEARCH")
}

/// The path among the three lines above a block. One that exists wins; prose is never taken for one.
fn path_above<'p>(draft: &Draft, above: &[&'p str]) -> Option<&'p str> {
    let bare = |line: &&'p str| {
        let line = line.trim().trim_start_matches('#').trim().trim_end_matches(':');
        let name = line.trim_matches(['`', '*']).trim_end_matches(':');
        // "```ts" is a fence; "```src/a.ts" is a fence and a path.
        Some(name).filter(|name| !name.is_empty() && (!line.starts_with("```") || name.contains(['.', '/'])))
    };
    let names: Vec<&str> = above.iter().rev().take(3).filter_map(bare).collect();
    let plausible = |name: &str| name.contains(['.', '/', '\\']) && !name.ends_with(['.', '!', '?']);
    let existing = names.iter().enumerate().find(|(_, name)| draft.exists(&draft.base, name));
    let spaced =
        |name: &str| name.split_once(char::is_whitespace).is_some_and(|(first, _)| !first.contains(['/', '\\']));
    let new = names.iter().enumerate().find(|(_, name)| plausible(name) && !spaced(name));
    existing.into_iter().chain(new).min().map(|(_, name)| *name)
}

pub fn apply(draft: &mut Draft, lines: &[&str]) -> Result<()> {
    let (mut at, mut prose_from, mut name, mut count) = (0, 0, None, 0);
    while at < lines.len() {
        if is_marker(lines[at], '>', "REPLACE") {
            return Err(Error::PatchFailed(format!(
                "line {} of the patch ends a block that no `<<<<<<< SEARCH` opened",
                at + 1
            )));
        }
        if !opens(lines[at]) {
            at += 1;
            continue;
        }
        count += 1;
        let failed = |why: &str| Error::PatchFailed(format!("block {count} {why}"));
        name = path_above(draft, &lines[prose_from..at]).or(name);
        let name = name.ok_or_else(|| failed("has no path on the lines above it"))?;
        let body = &lines[at + 1..];
        let end = body
            .iter()
            .position(|line| is_marker(line, '>', "REPLACE") || opens(line))
            .filter(|end| !opens(body[*end]));
        let body = &body[..end.ok_or_else(|| failed("has no `>>>>>>> REPLACE`"))?];
        let divider =
            body.iter().position(|line| is_marker(line, '=', "")).ok_or_else(|| failed("has no `=======`"))?;
        block(draft, name, &format!("block {count}"), &body[..divider], &body[divider + 1..])?;
        at += body.len() + 2;
        prose_from = at;
    }
    Ok(())
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

fn block(draft: &mut Draft, name: &str, part: &str, old: &[&str], new: &[&str]) -> Result<()> {
    let file = draft.resolve(name)?;
    let appends = old.iter().all(|line| line.trim().is_empty());
    let Some(source) = draft.read(&file).or_else(|| appends.then(|| Source::new(""))) else {
        return Err(Error::PatchFailed(format!("{name}: {part} changes a file that does not exist")));
    };
    let document = Document::new(&source);
    draft.budget.spend(document.rows.len() * 10)?;
    let mut lines: Vec<String> = new.iter().map(|line| (*line).to_owned()).collect();
    let start = if appends {
        document.rows.len()
    } else if let [first, rest @ ..] = &document.find(old, 0, Fold::Exact, 2, &draft.budget)?[..] {
        if !rest.is_empty() {
            draft.warn_repaired(format!(
                "{name}: {part} matches several places, and was applied to the first, at line {}",
                first + 1
            ));
        }
        *first
    } else {
        let places = document.find(old, 0, Fold::Space, usize::MAX, &draft.budget)?;
        let (start, written, real) = places
            .into_iter()
            .find_map(|start| shift(&document.rows[start..], old).map(|(written, real)| (start, written, real)))
            .ok_or_else(|| document.miss(name, part, old, new))?;
        for line in lines.iter_mut().filter(|line| !line.trim().is_empty()) {
            *line = format!("{real}{}", line.strip_prefix(written).unwrap_or(line));
        }
        draft.warn_repaired(format!("{name}: {part} matched with another indent, at line {}", start + 1));
        start
    };
    let rows = lines.iter().map(|text| Row { text, end: document.end }).collect();
    let text = document.spliced(&[Splice { start, length: if appends { 0 } else { old.len() }, rows }]);
    draft.write(&file, Source::new(&text))
}

/// The indent that all of `old` has, and the one that stands in its place in `rows`, if the difference is uniform.
fn shift<'a>(rows: &[Row<'a>], old: &[&'a str]) -> Option<(&'a str, &'a str)> {
    let solid = || rows.iter().zip(old).filter(|(_, line)| !line.trim().is_empty());
    let (row, line) = solid().min_by_key(|(_, line)| indent(line).len())?;
    let (written, real) = (indent(line), indent(row.text));
    solid()
        .all(|(row, line)| {
            line.strip_prefix(written)
                .is_some_and(|rest| row.text.strip_prefix(real).is_some_and(|text| text.trim_end() == rest.trim_end()))
        })
        .then_some((written, real))
}
