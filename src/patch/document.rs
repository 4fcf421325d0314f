//! A file as lines, for the formats that match whole lines. It keeps line ends and the byte order mark.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::base::text::words;
use crate::base::text::{BOM, clip, line_end};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Row<'t> {
    pub text: &'t str,
    /// `\n`, `\r\n`, or nothing on a last line without one.
    pub end: &'t str,
}

pub fn rows(text: &str) -> Vec<Row<'_>> {
    let row = |line| {
        let text = str::strip_suffix(line, "\r\n").or_else(|| line.strip_suffix('\n')).unwrap_or(line);
        Row { text, end: &line[text.len()..] }
    };
    text.split_inclusive('\n').map(row).collect()
}

/// How alike two lines must be, strictest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    Exact,
    TrailingSpace,
    Space,
    Punctuation,
}

impl Fold {
    pub fn equal(self, one: &str, other: &str) -> bool {
        let plain = |letter| match letter {
            '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
            '\u{2018}'..='\u{201b}' => '\'',
            '\u{201c}'..='\u{201f}' => '"',
            '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => ' ',
            _ => letter,
        };
        match self {
            Self::Exact => one == other,
            Self::TrailingSpace => one.trim_end() == other.trim_end(),
            Self::Space => one.trim() == other.trim(),
            Self::Punctuation => one.trim().chars().map(plain).eq(other.trim().chars().map(plain)),
        }
    }
}

/// Replaces `length` rows from `start`.
pub struct Splice<'t> {
    pub start: usize,
    pub length: usize,
    pub rows: Vec<Row<'t>>,
}

pub struct Document<'t> {
    pub rows: Vec<Row<'t>>,
    /// The line end for added lines.
    pub end: &'static str,
    pub bom: bool,
    index: OnceCell<FxHashMap<&'t str, Vec<usize>>>,
}

impl<'t> Document<'t> {
    pub fn new(source: &'t Source) -> Self {
        Self { rows: rows(&source.text), end: line_end(&source.text), bom: source.bom, index: OnceCell::new() }
    }

    fn occurrences(&self, line: &str) -> &[usize] {
        let index = self.index.get_or_init(|| {
            let mut index: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
            self.rows.iter().enumerate().for_each(|(at, row)| index.entry(row.text.trim()).or_default().push(at));
            index
        });
        index.get(line.trim()).map_or(&[], Vec::as_slice)
    }

    pub fn matches_at(&self, start: usize, wanted: &[&str], fold: Fold, budget: &Budget) -> Result<bool> {
        let Some(rows) = self.rows.get(start..start.saturating_add(wanted.len())) else { return Ok(false) };
        let equal = rows.iter().zip(wanted).take_while(|(row, line)| fold.equal(row.text, line)).count();
        budget.spend(equal + 1)?;
        Ok(equal == wanted.len())
    }

    /// The first `most` places from row `from` on where `wanted` stands. Only places that hold its rarest line are tried.
    pub fn find(&self, wanted: &[&str], from: usize, fold: Fold, most: usize, budget: &Budget) -> Result<Vec<usize>> {
        let rarest =
            wanted.iter().map(|line| self.occurrences(line)).enumerate().min_by_key(|(_, places)| places.len());
        let starts: Box<dyn Iterator<Item = usize>> = match rarest {
            Some((offset, places)) if fold != Fold::Punctuation => Box::new(
                places[places.partition_point(|place| *place < from + offset)..]
                    .iter()
                    .map(move |place| place - offset),
            ),
            _ => Box::new(from..=self.rows.len()),
        };
        let mut found = Vec::new();
        for start in starts {
            if self.matches_at(start, wanted, fold, budget)? {
                found.push(start);
                if found.len() == most {
                    break;
                }
            }
        }
        Ok(found)
    }

    /// The text with `splices`, which are in order and apart.
    pub fn spliced(&self, splices: &[Splice]) -> String {
        let mut kept: Vec<Row> = Vec::with_capacity(self.rows.len());
        let mut at = 0;
        for splice in splices {
            kept.extend(&self.rows[at..splice.start]);
            kept.extend(&splice.rows);
            at = splice.start + splice.length;
        }
        kept.extend(&self.rows[at..]);
        let mut text = if self.bom { BOM.to_string() } else { String::new() };
        for (at, row) in kept.iter().enumerate() {
            text.push_str(row.text);
            text.push_str(if row.end.is_empty() && at + 1 < kept.len() { self.end } else { row.end });
        }
        text
    }

    /// The error for `part` of a patch, whose `old` lines are not in the file.
    pub fn miss(&self, name: &str, part: &str, old: &[&str], new: &[&str]) -> Error {
        let budget = Budget::default();
        let solid = new.iter().any(|line| !line.trim().is_empty());
        if let Some(at) =
            self.find(new, 0, Fold::Space, 1, &budget).ok().filter(|_| solid).and_then(|found| found.first().copied())
        {
            return Error::PatchFailed(format!(
                "{name}: {part} does not match, and its change is already there, at line {}",
                at + 1
            ));
        }
        let start = self.nearest(old);
        let differs = old
            .iter()
            .enumerate()
            .position(|(at, line)| self.rows.get(start + at).is_none_or(|row| !Fold::Space.equal(row.text, line)));
        let from = (start + differs.unwrap_or(0)).saturating_sub(3).min(self.rows.len().saturating_sub(1));
        let shown: String = self
            .rows
            .iter()
            .enumerate()
            .skip(from)
            .take(8)
            .map(|(at, row)| format!("\n{:>5} | {}", at + 1, clip(row.text, 160)))
            .collect();
        let expected = clip(old.get(differs.unwrap_or(0)).unwrap_or(&""), 160);
        let nearest =
            if shown.is_empty() { "The file is empty.".to_owned() } else { format!("The nearest lines are:{shown}") };
        Error::PatchFailed(format!("{name}: {part} does not match: it expects {expected:?}. {nearest}"))
    }

    /// The start at which most of `wanted` is found; failing that, of the row that shares most words with it.
    fn nearest(&self, wanted: &[&str]) -> usize {
        let mut votes: FxHashMap<usize, usize> = FxHashMap::default();
        for (offset, line) in wanted.iter().enumerate().take(200).filter(|(_, line)| words(line).next().is_some()) {
            self.occurrences(line)
                .iter()
                .take(1000)
                .for_each(|place| *votes.entry(place.saturating_sub(offset)).or_default() += line.trim().len());
        }
        let voted =
            votes.into_iter().max_by_key(|(start, votes)| (*votes, std::cmp::Reverse(*start))).map(|(start, _)| start);
        voted.unwrap_or_else(|| {
            let sought: Vec<&str> = wanted.iter().flat_map(|line| words(line)).take(12).collect();
            let shared = |row: &Row| words(row.text).filter(|word| sought.contains(word)).map(str::len).sum::<usize>();
            self.rows.iter().enumerate().rev().max_by_key(|(_, row)| shared(row)).map_or(0, |(at, _)| at)
        })
    }
}
