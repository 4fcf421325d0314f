//! Places the chunks of an update: each at its first match after the chunk before it.

use super::parse::Chunk;
use crate::base::error::{Error, Result};
use crate::base::source::{Replacement, Source};
use crate::patch::budget::Budget;
use crate::patch::draft::Draft;
use crate::patch::miss::miss;
use crate::patch::rows::{FileRows, Likeness, Sign, SignedRow, new_side, old_side, splices_at};

struct Update {
    source: Source,
    warnings: Vec<String>,
}

struct Match {
    start: usize,
    likeness: Likeness,
}

pub fn updated(draft: &mut Draft, name: &str, source: &Source, chunks: &[Chunk]) -> Result<Source> {
    let Update { source, warnings } = update_file(&draft.budget, name, source, chunks)?;
    for warning in warnings {
        draft.warn_repaired(warning);
    }
    Ok(source)
}

fn update_file(budget: &Budget, name: &str, source: &Source, chunks: &[Chunk]) -> Result<Update> {
    let saved = source.saved();
    let as_codex_does = update_rows(FileRows::with_mark(source, &saved, budget)?, name, chunks);
    if as_codex_does.is_ok() || !source.bom {
        return as_codex_does;
    }
    // No author sees the mark, so hardly any patch has it.
    let mut update = update_rows(FileRows::new(source, budget)?, name, chunks)?;
    update.warnings.push(format!("{name}: the patch matches only without the byte order mark, so Codex refuses it"));
    Ok(update)
}

fn update_rows(mut file: FileRows, name: &str, chunks: &[Chunk]) -> Result<Update> {
    // Added lines end as the first line does.
    file.end = if file.rows.first().is_some_and(|first| first.end == "\r\n") { "\r\n" } else { "\n" };
    let (mut splices, mut warnings) = (Vec::new(), Vec::new());
    let mut cursor = 0;
    for (index, chunk) in chunks.iter().enumerate() {
        let part = format!("{name}: chunk {}", index + 1);
        if let Some(anchor) = chunk.anchor {
            let Some(found) = seek(&file, &[anchor], cursor)? else {
                return Err(miss(&file, &format!("{name}: the `@@` line of chunk {}", index + 1), &[anchor], &[]));
            };
            cursor = found.start + 1;
        }
        let mut lines = chunk.lines.clone();
        for line in &mut lines {
            line.row.end = file.end;
        }
        if old_side(&lines).is_empty() {
            splices.extend(splices_at(file.rows.len(), &lines));
            continue;
        }
        let mut found = seek_chunk(&file, chunk, &old_side(&lines), cursor)?;
        if found.is_none() && old_side(&lines).last() == Some(&"") {
            let changes_before = count_changes(&lines);
            drop_last_blank_lines(&mut lines);
            if count_changes(&lines) != changes_before {
                warnings.push(format!("{part} ends with a blank line that the file lacks; it was left out"));
            }
            found = seek_chunk(&file, chunk, &old_side(&lines), cursor)?;
        }
        let Some(Match { start, likeness }) = found else {
            return Err(miss(&file, &part, &old_side(&lines), &new_side(&lines)));
        };
        if likeness != Likeness::Exact {
            warnings.push(format!("{part} matched at line {} only with white space or punctuation ignored", start + 1));
        }
        splices.extend(splices_at(start, &lines));
        cursor = start + old_side(&lines).len();
    }
    let overlap = || Error::PatchFailed(format!("{name}: two chunks change the same lines"));
    let source = file.spliced(splices).ok_or_else(overlap)?;
    Ok(Update { source: with_last_line_end(source, file.end), warnings })
}

fn seek_chunk(file: &FileRows, chunk: &Chunk, old: &[&str], cursor: usize) -> Result<Option<Match>> {
    if chunk.at_end_of_file && !old.is_empty() {
        return seek(file, old, cursor.max(file.rows.len().saturating_sub(old.len())));
    }
    seek(file, old, cursor)
}

/// A stricter match anywhere after `from` wins over a looser one that is nearer.
fn seek(file: &FileRows, wanted: &[&str], from: usize) -> Result<Option<Match>> {
    use Likeness::{Exact, IgnoringOuterSpace, IgnoringTrailingSpace, IgnoringTypography};
    for likeness in [Exact, IgnoringTrailingSpace, IgnoringOuterSpace, IgnoringTypography] {
        if let Some(start) = file.find(wanted, from, likeness)? {
            return Ok(Some(Match { start, likeness }));
        }
    }
    Ok(None)
}

fn count_changes(lines: &[SignedRow]) -> usize {
    lines.iter().filter(|line| line.sign != Sign::Context).count()
}

/// Takes the last line, which is blank, off the old side, and off the new side if it is blank there too.
/// Such a line often only stands for the line end before it.
fn drop_last_blank_lines(lines: &mut Vec<SignedRow>) {
    let last_without = |sign: Sign, lines: &[SignedRow]| lines.iter().rposition(|line| line.sign != sign);
    if let Some(last) = last_without(Sign::Added, lines) {
        match lines[last].sign {
            Sign::Context => lines[last].sign = Sign::Added,
            _ => drop(lines.remove(last)),
        }
    }
    if let Some(last) = last_without(Sign::Removed, lines)
        && lines[last].row.text.is_empty()
    {
        match lines[last].sign {
            Sign::Context => lines[last].sign = Sign::Removed,
            _ => drop(lines.remove(last)),
        }
    }
}

fn with_last_line_end(source: Source, end: &str) -> Source {
    if source.text.is_empty() || source.text.ends_with('\n') {
        return source;
    }
    let length = source.text_start() + source.text.len();
    source.replaced(&[Replacement { range: length..length, text: end.into() }])
}
