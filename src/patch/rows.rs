//! A file as rows, for the formats that match whole lines. A row is a line with its line end.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::budget::Budget;
use crate::base::error::Result;
use crate::base::source::{Replacement, Source};
use crate::base::text::line_end;

/// Splitting and indexing a row costs about as much as this many comparisons.
const STEPS_FOR_A_ROW: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Row<'t> {
    pub text: &'t str,
    /// `\n`, `\r\n`, or nothing on a last line without one.
    pub end: &'t str,
}

pub fn split_rows(text: &str) -> Vec<Row<'_>> {
    let row = |line| {
        let text = str::strip_suffix(line, "\r\n").or_else(|| line.strip_suffix('\n')).unwrap_or(line);
        Row { text, end: &line[text.len()..] }
    };
    text.split_inclusive('\n').map(row).collect()
}

pub fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

pub fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// How alike two lines must be, strictest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    Exact,
    IgnoringTrailingSpace,
    IgnoringOuterSpace,
    /// Outer space is ignored, and typographic dashes, quotes and spaces count as plain ones.
    IgnoringTypography,
}

impl Likeness {
    pub fn holds(self, one: &str, other: &str) -> bool {
        match self {
            Self::Exact => one == other,
            Self::IgnoringTrailingSpace => one.trim_end() == other.trim_end(),
            Self::IgnoringOuterSpace => one.trim() == other.trim(),
            Self::IgnoringTypography => one.trim().chars().map(plain).eq(other.trim().chars().map(plain)),
        }
    }
}

fn plain(letter: char) -> char {
    match letter {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{2018}'..='\u{201b}' => '\'',
        '\u{201c}'..='\u{201f}' => '"',
        '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => ' ',
        _ => letter,
    }
}

/// Puts `new` in place of the rows numbered `old`, counted from 0.
pub struct Splice<'t> {
    pub old: Range<usize>,
    pub new: Vec<Row<'t>>,
}

pub struct FileRows<'t> {
    source: &'t Source,
    /// Where the first row starts in `source.saved()`.
    first_offset: usize,
    pub rows: Vec<Row<'t>>,
    /// The line end for added lines.
    pub end: &'t str,
    budget: &'t Budget,
    /// The numbers of the rows, by their text without outer space.
    index: OnceCell<FxHashMap<&'t str, Vec<usize>>>,
}

impl<'t> FileRows<'t> {
    /// The byte order mark is in no row, so it stays whatever happens to the first.
    pub fn new(source: &'t Source, budget: &'t Budget) -> Result<Self> {
        Self::over(source, &source.text, source.text_start(), budget)
    }

    /// The byte order mark is text of the first row, as it is to git and Codex. `saved` is `source.saved()`.
    pub fn with_mark(source: &'t Source, saved: &'t str, budget: &'t Budget) -> Result<Self> {
        Self::over(source, saved, 0, budget)
    }

    fn over(source: &'t Source, text: &'t str, first_offset: usize, budget: &'t Budget) -> Result<Self> {
        let rows = split_rows(text);
        budget.spend(rows.len() * STEPS_FOR_A_ROW)?;
        Ok(Self { source, first_offset, rows, end: line_end(text), budget, index: OnceCell::new() })
    }

    /// The numbers of the rows that equal `line` but for outer space.
    pub fn rows_like(&self, line: &str) -> &[usize] {
        let index = self.index.get_or_init(|| {
            let mut index: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
            for (number, row) in self.rows.iter().enumerate() {
                index.entry(row.text.trim()).or_default().push(number);
            }
            index
        });
        index.get(line.trim()).map_or(&[], Vec::as_slice)
    }

    pub fn matches_at(&self, start: usize, wanted: &[&str], likeness: Likeness) -> Result<bool> {
        let Some(rows) = self.rows.get(start..start.saturating_add(wanted.len())) else { return Ok(false) };
        let equal = rows.iter().zip(wanted).take_while(|(row, line)| likeness.holds(row.text, line)).count();
        self.budget.spend(equal + 1)?;
        Ok(equal == wanted.len())
    }

    /// The first row from `from` on at which `wanted` stands.
    pub fn find(&self, wanted: &[&str], from: usize, likeness: Likeness) -> Result<Option<usize>> {
        self.budget.spend(wanted.len())?;
        for start in self.possible_starts(wanted, from, likeness) {
            if self.matches_at(start, wanted, likeness)? {
                return Ok(Some(start));
            }
        }
        Ok(None)
    }

    /// Where the index can tell, only the places that hold the rarest line of `wanted`.
    fn possible_starts(
        &self,
        wanted: &[&str],
        from: usize,
        likeness: Likeness,
    ) -> Box<dyn Iterator<Item = usize> + '_> {
        let rarest = wanted.iter().map(|line| self.rows_like(line)).enumerate().min_by_key(|(_, rows)| rows.len());
        match rarest {
            Some((offset, rows)) if likeness != Likeness::IgnoringTypography => {
                let first = rows.partition_point(|row| *row < from + offset);
                Box::new(rows[first..].iter().map(move |row| row - offset))
            }
            _ => Box::new(from..=self.rows.len()),
        }
    }

    /// The file after `splices`; `None` if two of them change the same row.
    pub fn spliced(&self, mut splices: Vec<Splice>) -> Option<Source> {
        splices.retain(|splice| !splice.old.is_empty() || !splice.new.is_empty());
        splices.sort_by_key(|splice| (splice.old.start, splice.old.end));
        if splices.windows(2).any(|pair| pair[0].old.end > pair[1].old.start) {
            return None;
        }
        let splices = join_neighbours(splices);
        let mut offsets = vec![self.first_offset];
        for row in &self.rows {
            offsets.push(offsets[offsets.len() - 1] + row.text.len() + row.end.len());
        }
        let replacement = |splice: &Splice| Replacement {
            range: offsets[splice.old.start]..offsets[splice.old.end],
            text: self.text_of(splice).into(),
        };
        Some(self.source.replaced(&splices.iter().map(replacement).collect::<Vec<_>>()))
    }

    /// Only the file's last row may lack a line end.
    fn text_of(&self, splice: &Splice) -> String {
        let mut text = String::new();
        if splice.old.start == self.rows.len() && self.rows.last().is_some_and(|last| last.end.is_empty()) {
            text.push_str(self.end);
        }
        for (at, row) in splice.new.iter().enumerate() {
            let is_last = at + 1 == splice.new.len() && splice.old.end == self.rows.len();
            text.push_str(row.text);
            text.push_str(if row.end.is_empty() && !is_last { self.end } else { row.end });
        }
        text
    }
}

fn join_neighbours(sorted: Vec<Splice>) -> Vec<Splice> {
    let mut joined: Vec<Splice> = Vec::new();
    for splice in sorted {
        match joined.last_mut() {
            Some(last) if last.old.end == splice.old.start => {
                last.old.end = splice.old.end;
                last.new.extend(splice.new);
            }
            _ => joined.push(splice),
        }
    }
    joined
}

/// What a line of a hunk or a chunk does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Context,
    Removed,
    Added,
}

#[derive(Debug, Clone, Copy)]
pub struct SignedRow<'t> {
    pub sign: Sign,
    pub row: Row<'t>,
}

/// The lines as they are before the change.
pub fn old_side<'t>(lines: &[SignedRow<'t>]) -> Vec<&'t str> {
    lines.iter().filter(|line| line.sign != Sign::Added).map(|line| line.row.text).collect()
}

/// The lines as they are after it.
pub fn new_side<'t>(lines: &[SignedRow<'t>]) -> Vec<&'t str> {
    lines.iter().filter(|line| line.sign != Sign::Removed).map(|line| line.row.text).collect()
}

/// A splice for each run of changed lines, when the old side stands at row `start`. Context stays as the file has it.
pub fn splices_at<'t>(start: usize, lines: &[SignedRow<'t>]) -> Vec<Splice<'t>> {
    let mut splices = Vec::new();
    let mut at = start;
    for line in lines {
        match line.sign {
            Sign::Context => {}
            Sign::Removed => splices.push(Splice { old: at..at + 1, new: Vec::new() }),
            Sign::Added => splices.push(Splice { old: at..at, new: vec![line.row] }),
        }
        if line.sign != Sign::Added {
            at += 1;
        }
    }
    join_neighbours(splices)
}
