//! Codex's `apply_patch`. It places chunks as Codex does, so that the judged text is the one that Codex writes.

use super::draft::Draft;
use super::budget::Budget;
use super::document::{Document, Fold, Row, Splice};
use crate::base::error::{Error, Result};
use crate::base::source::Source;

pub fn opens(line: &str) -> bool {
    ["*** Begin Patch", "*** Add File:", "*** Update File:", "*** Delete File:"]
        .iter()
        .any(|marker| line.trim_start().starts_with(marker))
}

#[derive(Default)]
struct Chunk<'p> {
    anchors: Vec<&'p str>,
    old: Vec<&'p str>,
    new: Vec<&'p str>,
    at_end: bool,
}

fn failed<T>(message: String) -> Result<T> {
    Err(Error::PatchFailed(message))
}

fn is_header(line: &str) -> bool {
    line.starts_with("*** ") && !line.starts_with("*** End of File") && !line.starts_with("*** Move to:")
}

pub fn apply(draft: &mut Draft, lines: &[&str]) -> Result<()> {
    // A heredoc in a shell script is often indented as a whole.
    let first = lines.iter().find(|line| opens(line)).unwrap_or(&"");
    let margin = &first[..first.len() - first.trim_start().len()];
    let uniform =
        lines.iter().filter(|line| line.trim_start().starts_with("*** ")).all(|line| line.starts_with(margin));
    let lines: Vec<&str> =
        lines.iter().map(|line| line.strip_prefix(margin).filter(|_| uniform).unwrap_or(line)).collect();
    let (mut rest, mut open, mut files) = (&lines[..], false, 0);
    while let Some((line, after)) = rest.split_first() {
        rest = after;
        let line = line.trim();
        open = (open || opens(line)) && line != "*** End Patch";
        if !open || line.is_empty() || line == "*** Begin Patch" {
            continue;
        }
        let (body, after) = rest.split_at(rest.iter().position(|line| is_header(line)).unwrap_or(rest.len()));
        match line.split_once(':').map(|(action, name)| (action, name.trim())) {
            Some(("*** Add File", name)) => add(draft, name, body)?,
            Some(("*** Update File", name)) => update(draft, name, body)?,
            Some(("*** Delete File", name)) => {
                let file = draft.resolve_to_delete(&draft.base, name)?;
                if draft.read(&file).is_none() {
                    return failed(format!("{name} is to be deleted, but does not exist"));
                }
                if body.iter().any(|line| line.starts_with('+')) {
                    return failed(format!("{name} is to be deleted, but has added lines"));
                }
                draft.delete(&file);
            }
            _ => {
                return failed(format!(
                    "expected `*** Add File:`, `*** Update File:` or `*** Delete File:`, not {:?}",
                    crate::base::text::clip(line, 80)
                ));
            }
        }
        (rest, files) = (after, files + 1);
    }
    match (open, files) {
        (true, _) => failed("the patch has no `*** End Patch`, so it may have been cut short".into()),
        (_, 0) => failed("the patch changes no file".into()),
        _ => Ok(()),
    }
}

fn without_trailing_blanks<'l, 'p>(lines: &'l [&'p str]) -> &'l [&'p str] {
    &lines[..lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1)]
}

fn add(draft: &mut Draft, name: &str, body: &[&str]) -> Result<()> {
    let mut text = String::new();
    for line in without_trailing_blanks(body) {
        match line.strip_prefix('+') {
            Some(added) => text.push_str(added),
            None if line.is_empty() => draft.warn_repaired(format!("{name}: an empty line without `+` was taken as added")),
            None => {
                return failed(format!(
                    "{name}: each line of a new file must start with `+`, unlike {:?}",
                    crate::base::text::clip(line, 80)
                ));
            }
        }
        text.push('\n');
    }
    let file = draft.resolve(name)?;
    draft.write(&file, Source::new(&text))
}

fn chunks<'p>(name: &str, body: &[&'p str]) -> Result<Vec<Chunk<'p>>> {
    let mut chunks: Vec<Chunk> = Vec::new();
    for line in body.iter().skip_while(|line| line.trim().is_empty()) {
        let starts =
            line.starts_with("@@") && chunks.last().is_none_or(|last| !last.old.is_empty() || !last.new.is_empty());
        if line.is_empty() && chunks.last().is_some_and(|last| last.at_end) {
            continue;
        }
        if starts || chunks.is_empty() {
            chunks.push(Chunk::default());
        }
        let chunk = chunks.last_mut().expect("one was pushed");
        match (line.as_bytes().first(), line.get(1..).unwrap_or_default()) {
            (Some(b'@'), _) if line.starts_with("@@") => {
                chunk.anchors.extend(line[2..].strip_prefix(' ').filter(|it| !it.trim().is_empty()))
            }
            (Some(b'*'), _) if line.trim_end() == "*** End of File" => chunk.at_end = true,
            (Some(b'-'), text) => chunk.old.push(text),
            (Some(b'+'), text) => chunk.new.push(text),
            (Some(b' ') | None, text) => {
                chunk.old.push(text);
                chunk.new.push(text);
            }
            _ => {
                return failed(format!(
                    "{name}: each line of a chunk must start with a space, `-` or `+`, unlike {:?}",
                    crate::base::text::clip(line, 80)
                ));
            }
        }
    }
    Ok(chunks)
}

fn seek(
    document: &Document,
    wanted: &[&str],
    from: usize,
    at_end: bool,
    budget: &Budget,
) -> Result<Option<(usize, Fold)>> {
    let from = if at_end { document.rows.len().saturating_sub(wanted.len()) } else { from };
    for fold in [Fold::Exact, Fold::TrailingSpace, Fold::Space, Fold::Punctuation] {
        if let Some(start) = document.find(wanted, from, fold, 1, budget)?.first() {
            return Ok(Some((*start, fold)));
        }
    }
    Ok(None)
}

fn update(draft: &mut Draft, name: &str, body: &[&str]) -> Result<()> {
    let target = body.first().and_then(|line| line.strip_prefix("*** Move to:")).map(str::trim);
    let chunks = chunks(name, &body[usize::from(target.is_some())..])?;
    let file = draft.resolve(name)?;
    let Some(source) = draft.read(&file) else { return failed(format!("{name} is to be updated, but does not exist")) };
    if target.is_none() && chunks.iter().all(|chunk| chunk.old.is_empty() && chunk.new.is_empty()) {
        return failed(format!("{name} is to be updated, but no chunk follows"));
    }
    let mut document = Document::new(&source);
    let end = document.end;
    document
        .rows
        .last_mut()
        .filter(|last| last.end.is_empty() && !chunks.is_empty())
        .into_iter()
        .for_each(|last| last.end = end);
    draft.budget.spend(document.rows.len() * 10)?;
    let (mut cursor, mut splices) = (0, Vec::new());
    for (index, chunk) in chunks.iter().enumerate() {
        let part = format!("chunk {}", index + 1);
        for anchor in &chunk.anchors {
            let found = seek(&document, &[anchor], cursor, false, &draft.budget)?;
            cursor =
                found.ok_or_else(|| document.miss(name, &format!("the `@@` line of {part}"), &[anchor], &[]))?.0 + 1;
        }
        let (mut old, mut new) = (&chunk.old[..], &chunk.new[..]);
        let start = if old.is_empty() {
            document.rows.len() - usize::from(document.rows.last().is_some_and(|last| last.text.is_empty()))
        } else {
            let mut found = seek(&document, old, cursor, chunk.at_end, &draft.budget)?;
            if let (None, Some(shorter)) = (found, old.strip_suffix(&[""])) {
                (old, new) = (shorter, new.strip_suffix(&[""]).unwrap_or(new));
                found = seek(&document, old, cursor, chunk.at_end, &draft.budget)?;
            }
            let (start, fold) = found.ok_or_else(|| document.miss(name, &part, old, new))?;
            if fold != Fold::Exact {
                draft.warn_repaired(format!(
                    "{name}: {part} matched at line {} only with white space or punctuation ignored",
                    start + 1
                ));
            }
            cursor = start + old.len();
            start
        };
        splices.push(Splice { start, length: old.len(), rows: new.iter().map(|text| Row { text, end }).collect() });
    }
    splices.sort_by_key(|splice| splice.start);
    if splices.windows(2).any(|pair| pair[0].start + pair[0].length > pair[1].start) {
        return failed(format!("{name}: two chunks change the same lines"));
    }
    let text = document.spliced(&splices);
    let destination = target.map_or(Ok(file.clone()), |target| draft.resolve(target))?;
    if destination != file {
        draft.delete(&file);
        draft.applied.renames.push((file, destination.clone()));
    }
    draft.write(&destination, Source::new(&text))
}
