//! Finds a block's place, trying what Aider tries and in its order.

use std::ops::Range;

use super::block::{Block, UNCLEAR_DIVIDER};
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::patch::miss::miss;
use crate::patch::rows::{FileRows, Likeness, Row, Splice, indent, is_blank};

pub struct Outcome {
    pub source: Source,
    pub damage: Vec<String>,
}

/// New lines for the rows numbered `old`.
struct Placed {
    old: Range<usize>,
    new: Vec<String>,
}

impl Placed {
    fn new(start: usize, old: &[&str], new: &[&str]) -> Self {
        Self { old: start..start + old.len(), new: new.iter().map(|line| (*line).to_owned()).collect() }
    }

    fn splice<'a>(&'a self, end: &'a str) -> Splice<'a> {
        Splice { old: self.old.clone(), new: self.new.iter().map(|text| Row { text, end }).collect() }
    }
}

pub fn apply(file: &FileRows, part: &str, block: &Block) -> Result<Outcome> {
    if let Some(longer_old) = block.longer_old
        && file.find(longer_old, 0, Likeness::IgnoringOuterSpace)?.is_some()
    {
        return Err(Error::PatchFailed(format!("{part} {UNCLEAR_DIVIDER}")));
    }
    let mut damage = Vec::new();
    let placed = place(file, part, block, &mut damage)?;
    let overlap = || Error::PatchFailed(format!("{part} has two pieces around `...` that match the same lines"));
    let source = file.spliced(placed.iter().map(|piece| piece.splice(file.end)).collect()).ok_or_else(overlap)?;
    Ok(Outcome { source, damage })
}

fn place(file: &FileRows, part: &str, block: &Block, damage: &mut Vec<String>) -> Result<Vec<Placed>> {
    let Block { old, new, .. } = *block;
    if block.appends() {
        return Ok(vec![Placed::new(file.rows.len(), &[], new)]);
    }
    if let Some(placed) = place_whole(file, old, new, damage)? {
        return Ok(vec![placed]);
    }
    if is_blank(old[0])
        && let Some(placed) = place_whole(file, &old[1..], new, damage)?
    {
        damage.push("matched only without its blank first line".to_owned());
        return Ok(vec![placed]);
    }
    if old.iter().any(is_ellipsis) {
        return place_pieces(file, part, old, new);
    }
    Err(miss(file, part, old, new))
}

/// The first exact match; else the first with another indent.
fn place_whole(file: &FileRows, old: &[&str], new: &[&str], damage: &mut Vec<String>) -> Result<Option<Placed>> {
    if let Some(start) = file.find(old, 0, Likeness::Exact)? {
        if file.find(old, start + 1, Likeness::Exact)?.is_some() {
            damage.push(format!("matches several places, and was applied to the first, at line {}", start + 1));
        }
        return Ok(Some(Placed::new(start, old, new)));
    }
    let mut from = 0;
    while let Some(start) = file.find(old, from, Likeness::IgnoringOuterSpace)? {
        if let Some(shift) = Shift::between(old, &file.rows[start..]) {
            damage.push(format!("matched with another indent, at line {}", start + 1));
            let new = new.iter().map(|line| shift.apply(line)).collect();
            return Ok(Some(Placed { old: start..start + old.len(), new }));
        }
        from = start + 1;
    }
    Ok(None)
}

fn is_ellipsis(line: &&str) -> bool {
    line.trim() == "..."
}

/// `...` on both sides stands for lines that stay. Each piece between must match once in the file.
fn place_pieces(file: &FileRows, part: &str, old: &[&str], new: &[&str]) -> Result<Vec<Placed>> {
    let refuse = |why: &str| Err(Error::PatchFailed(format!("{part} {why}")));
    let [old_pieces, new_pieces] = [old, new].map(|side| side.split(is_ellipsis).collect::<Vec<_>>());
    if old_pieces.len() != new_pieces.len() {
        return refuse("must have `...` as often in REPLACE as in SEARCH");
    }
    let mut placed = Vec::new();
    for (index, (old, new)) in old_pieces.iter().zip(&new_pieces).enumerate() {
        if old.is_empty() {
            let is_last = index + 1 == old_pieces.len();
            if !new.is_empty() && !is_last {
                return refuse("adds lines beside a `...` with no line in SEARCH to place them by");
            }
            placed.push(Placed::new(file.rows.len(), old, new));
            continue;
        }
        let Some(start) = file.find(old, 0, Likeness::Exact)? else { return Err(miss(file, part, old, new)) };
        if let Some(other) = file.find(old, start + 1, Likeness::Exact)? {
            let (first, second) = (start + 1, other + 1);
            return refuse(&format!("has a piece beside `...` that fits at line {first} and at line {second}"));
        }
        placed.push(Placed::new(start, old, new));
    }
    Ok(placed)
}

/// A uniform difference of indent between a block and the file.
struct Shift<'a> {
    in_block: &'a str,
    in_file: &'a str,
}

impl<'a> Shift<'a> {
    fn between(old: &[&'a str], rows: &[Row<'a>]) -> Option<Self> {
        let pairs = || old.iter().zip(rows).filter(|(line, _)| !is_blank(line));
        let (line, row) = pairs().min_by_key(|(line, _)| indent(line).len())?;
        let shift = Self { in_block: indent(line), in_file: indent(row.text) };
        let is_uniform = pairs()
            .all(|(line, row)| line.starts_with(shift.in_block) && shift.apply(line).trim_end() == row.text.trim_end());
        if is_uniform { Some(shift) } else { None }
    }

    fn apply(&self, line: &str) -> String {
        if is_blank(line) {
            return line.to_owned();
        }
        format!("{}{}", self.in_file, line.strip_prefix(self.in_block).unwrap_or(line))
    }
}
