//! Applies the hunks of one file. A hunk goes where its numbers say, or else to the only place where it fits.

use super::hunk::Hunk;
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::base::text::BOM;
use crate::patch::draft::Draft;
use crate::patch::miss::miss;
use crate::patch::rows::{FileRows, Likeness, Sign, SignedRow, new_side, old_side, splices_at};

/// Where a hunk is expected, as numbers of rows.
struct Expected {
    /// By its header.
    stated: Option<usize>,
    /// The same, moved as far as the hunk before it was found to be off.
    corrected: Option<usize>,
    /// The end of the hunk before it.
    after: usize,
}

struct Match {
    start: usize,
    likeness: Likeness,
}

pub fn apply_hunks(draft: &mut Draft, name: &str, source: &Source, hunks: &[Hunk]) -> Result<Source> {
    let saved = source.saved();
    // To git, the byte order mark is text of the first line. To a model it is invisible.
    let diff_has_mark = hunks.iter().any(|hunk| old_side(&hunk.lines).first().is_some_and(|it| it.starts_with(BOM)));
    let file = if diff_has_mark {
        FileRows::with_mark(source, &saved, &draft.budget)?
    } else {
        FileRows::new(source, &draft.budget)?
    };
    let (mut splices, mut warnings) = (Vec::new(), Vec::new());
    let (mut offset, mut after) = (0, 0);
    for (index, hunk) in hunks.iter().enumerate().filter(|(_, hunk)| !hunk.lines.is_empty()) {
        let part = format!("{name}: hunk {}", index + 1);
        let mut lines = hunk.lines.clone();
        if diff_has_mark != source.bom {
            remove_marks(&mut lines);
        }
        let old_length = old_side(&lines).len();
        // With no old lines, the number is that of the line before the hunk.
        let stated = hunk.start.map(|start| if old_length == 0 { start } else { start.saturating_sub(1) });
        let corrected = stated.and_then(|stated| stated.checked_add_signed(offset));
        let found = place(&file, &part, &lines, &Expected { stated, corrected, after })?;
        warnings.extend(describe_damage(&part, hunk, stated, &found));
        if !has_line_ends_of_file(&file, hunk, found.start) {
            for line in lines.iter_mut().filter(|line| !line.row.end.is_empty()) {
                line.row.end = file.end;
            }
        }
        splices.extend(splices_at(found.start, &lines));
        if let Some(stated) = stated {
            offset = found.start as isize - stated as isize;
        }
        after = found.start + old_length;
    }
    let overlap = || Error::PatchFailed(format!("{name}: two hunks change the same lines"));
    let result = file.spliced(splices).ok_or_else(overlap)?;
    for warning in warnings {
        draft.warn_repaired(warning);
    }
    Ok(result)
}

/// Where the diff and the file disagree about the byte order mark, the file is right.
fn remove_marks(lines: &mut [SignedRow]) {
    for line in lines {
        line.row.text = line.row.text.trim_start_matches(BOM);
    }
}

fn place(file: &FileRows, part: &str, lines: &[SignedRow], expected: &Expected) -> Result<Match> {
    let old = old_side(lines);
    if old.is_empty() {
        return place_without_context(file, part, expected);
    }
    for likeness in [Likeness::Exact, Likeness::IgnoringTrailingSpace, Likeness::IgnoringOuterSpace] {
        for start in [expected.corrected, expected.stated].into_iter().flatten() {
            if file.matches_at(start, &old, likeness)? {
                return Ok(Match { start, likeness });
            }
        }
        for from in [expected.after, 0] {
            let Some(start) = file.find(&old, from, likeness)? else { continue };
            if let Some(other) = file.find(&old, start + 1, likeness)? {
                let (first, second) = (start + 1, other + 1);
                return Err(Error::PatchFailed(format!(
                    "{part} fits at line {first} and at line {second}: add context, or correct its numbers"
                )));
            }
            return Ok(Match { start, likeness });
        }
    }
    Err(miss(file, part, &old, &new_side(lines)))
}

fn place_without_context(file: &FileRows, part: &str, expected: &Expected) -> Result<Match> {
    let start = match expected.corrected {
        _ if file.rows.is_empty() => 0,
        Some(start) if start <= file.rows.len() => start,
        _ => return Err(Error::PatchFailed(format!("{part} has neither context nor a line number within the file"))),
    };
    Ok(Match { start, likeness: Likeness::Exact })
}

fn describe_damage(part: &str, hunk: &Hunk, stated: Option<usize>, found: &Match) -> Option<String> {
    let mut damage = hunk.damage.clone();
    if stated.is_some_and(|stated| stated != found.start) {
        damage.push("has a wrong start");
    }
    if found.likeness != Likeness::Exact {
        damage.push("matches only with white space ignored");
    }
    if damage.is_empty() {
        return None;
    }
    Some(format!("{part} {}; it was applied at line {}", damage.join(", and "), found.start + 1))
}

/// If the old lines end as the file's do, the ends of the added ones are taken at their word too.
fn has_line_ends_of_file(file: &FileRows, hunk: &Hunk, start: usize) -> bool {
    if hunk.saved_with_crlf {
        return false;
    }
    let old: Vec<&SignedRow> = hunk.lines.iter().filter(|line| line.sign != Sign::Added).collect();
    if old.is_empty() {
        return file.end == "\n";
    }
    old.iter().zip(&file.rows[start..]).all(|(line, row)| line.row.end == row.end)
}
