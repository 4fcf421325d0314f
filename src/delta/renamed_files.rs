//! Finds the deleted files that were created again under another name.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::sequence::{Pair, Unpaired};
use crate::base::hash::hash;
use crate::base::path::{basename, extension};
use crate::base::source::Source;
use crate::language::Syntax;

/// A line that more files hold than this, such as `}`, does not suggest any of them.
const MOST_HOLDERS: usize = 16;
/// How many suggested files a deleted one is compared with.
const MOST_COMPARISONS: usize = 8;

pub struct File<'t> {
    pub name: &'t str,
    pub source: &'t Source,
}

/// Indexes into the two lists.
pub fn find(deleted: &[File], created: &[File], syntax: &dyn Syntax) -> Vec<Pair> {
    let mut files = Unpaired { old: (0..deleted.len()).collect(), new: (0..created.len()).collect() };
    let text = |file: &File| if file.source.text.trim().is_empty() { None } else { Some(file.source.hash) };
    let named_text = |file: &File| Some((text(file)?, hash(basename(file.name).as_bytes())));
    let stem = |file: &File| {
        let stem = file.name.strip_suffix(extension(file.name))?;
        if syntax.is_source(file.name) { Some(hash(stem.as_bytes())) } else { None }
    };
    let mut pairs = files.by_key(|old| named_text(&deleted[old]), |new| named_text(&created[new]));
    pairs.extend(files.by_key(|old| stem(&deleted[old]), |new| stem(&created[new])));
    pairs.extend(files.by_key(|old| text(&deleted[old]), |new| text(&created[new])));
    if files.has_both_sides() {
        pairs.extend(similar(&files, deleted, created));
    }
    pairs
}

/// How many bytes stand in lines of each content, without white space.
struct Lines {
    weights: FxHashMap<u64, usize>,
    total: usize,
}

impl Lines {
    fn of(file: &File) -> Self {
        let mut weights = FxHashMap::default();
        for line in file.source.text.lines() {
            let solid: Vec<u8> = line.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
            *weights.entry(hash(&solid)).or_default() += solid.len();
        }
        Self { total: weights.values().sum(), weights }
    }

    fn percent_shared(&self, other: &Self) -> usize {
        let shared = self.weights.iter().map(|(line, weight)| *weight.min(other.weights.get(line).unwrap_or(&0)));
        200 * shared.sum::<usize>() / (self.total + other.total).max(1)
    }
}

/// Files that share at least half their text, best first. A file may be in several pairs.
fn similar(files: &Unpaired, deleted: &[File], created: &[File]) -> Vec<Pair> {
    let new_lines: FxHashMap<usize, Lines> = files.new.iter().map(|&new| (new, Lines::of(&created[new]))).collect();
    let mut holders: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for new in &files.new {
        for line in new_lines[new].weights.keys() {
            holders.entry(*line).or_default().push(*new);
        }
    }
    holders.retain(|_, files| files.len() <= MOST_HOLDERS);

    let mut scored = Vec::new();
    for &old in &files.old {
        let lines = Lines::of(&deleted[old]);
        let mut suggested: FxHashMap<usize, usize> = FxHashMap::default();
        for (line, weight) in &lines.weights {
            for &new in holders.get(line).into_iter().flatten() {
                *suggested.entry(new).or_default() += weight;
            }
        }
        let mut suggested: Vec<(usize, usize)> = suggested.into_iter().collect();
        suggested.sort_unstable_by_key(|&(new, weight)| (Reverse(weight), new));
        for (new, _) in suggested.into_iter().take(MOST_COMPARISONS) {
            let percent = lines.percent_shared(&new_lines[&new]);
            if percent >= 50 {
                let keeps_name = basename(deleted[old].name) == basename(created[new].name);
                scored.push((Reverse((percent, keeps_name)), (old, new)));
            }
        }
    }
    scored.sort_unstable();
    scored.into_iter().map(|(_, pair)| pair).collect()
}
