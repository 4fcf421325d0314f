//! The error for a part of a patch whose old lines are not in the file.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::rows::{FileRows, Likeness, Row, is_blank};
use crate::base::error::Error;
use crate::base::text::{clip, words};

const ROWS_SHOWN: usize = 8;
const ROWS_SHOWN_BEFORE: usize = 3;
const LETTERS_SHOWN: usize = 160;

/// `part` names the file and the part, such as `src/price: hunk 2`.
pub fn miss(file: &FileRows, part: &str, old: &[&str], new: &[&str]) -> Error {
    if !new.iter().all(|line| is_blank(line))
        && let Ok(Some(row)) = file.find(new, 0, Likeness::IgnoringOuterSpace)
    {
        let line = row + 1;
        return Error::PatchFailed(format!("{part} does not match, and its change is already there, at line {line}"));
    }
    let start = start_with_most_lines(file, old).unwrap_or_else(|| row_with_most_words(file, old));
    let differs = |(offset, line): (usize, &&str)| {
        file.rows.get(start + offset).is_none_or(|row| !Likeness::IgnoringOuterSpace.holds(row.text, line))
    };
    let offset = old.iter().enumerate().position(differs).unwrap_or(0);
    let expected = clip(old.get(offset).unwrap_or(&""), LETTERS_SHOWN);
    let nearest = rows_around(file, start + offset);
    Error::PatchFailed(format!("{part} does not match: it expects {expected:?}. {nearest}"))
}

fn rows_around(file: &FileRows, number: usize) -> String {
    if file.rows.is_empty() {
        return "The file is empty.".to_owned();
    }
    let first = number.saturating_sub(ROWS_SHOWN_BEFORE).min(file.rows.len() - 1);
    let mut shown = "The nearest lines are:".to_owned();
    for (number, row) in file.rows.iter().enumerate().skip(first).take(ROWS_SHOWN) {
        shown.push_str(&format!("\n{:>5} | {}", number + 1, clip(row.text, LETTERS_SHOWN)));
    }
    shown
}

/// Each wanted line votes, by its length, for the starts that would put it where the file has it.
fn start_with_most_lines(file: &FileRows, wanted: &[&str]) -> Option<usize> {
    const MOST_LINES: usize = 200;
    const MOST_VOTES_OF_A_LINE: usize = 1000;
    let mut votes: FxHashMap<usize, usize> = FxHashMap::default();
    for (offset, line) in wanted.iter().enumerate().take(MOST_LINES) {
        if words(line).next().is_none() {
            continue; // A lone bracket stands everywhere.
        }
        for number in file.rows_like(line).iter().take(MOST_VOTES_OF_A_LINE) {
            *votes.entry(number.saturating_sub(offset)).or_default() += line.trim().len();
        }
    }
    votes.into_iter().max_by_key(|(start, votes)| (*votes, Reverse(*start))).map(|(start, _)| start)
}

fn row_with_most_words(file: &FileRows, wanted: &[&str]) -> usize {
    const MOST_WORDS: usize = 12;
    let wanted: Vec<&str> = wanted.iter().flat_map(|line| words(line)).take(MOST_WORDS).collect();
    let shared = |row: &Row| words(row.text).filter(|word| wanted.contains(word)).map(str::len).sum::<usize>();
    let best = file.rows.iter().enumerate().max_by_key(|(number, row)| (shared(row), Reverse(*number)));
    best.map_or(0, |(number, _)| number)
}
