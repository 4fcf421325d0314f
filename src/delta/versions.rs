//! The old and new versions of the files that differ, and which new file each old one became.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::text_map::{TextMap, squeezed};
use crate::base::lines::LineIndex;
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::language::{Marker, Outline, Syntax};

/// For each file that differs, its text before and after; `None` where it does not exist.
pub type Texts = BTreeMap<FilePath, (Option<Source>, Option<Source>)>;

pub struct Version<'t> {
    file: &'t str,
    syntax: &'t dyn Syntax,
    pub lines: Rc<LineIndex>,
    outline: OnceCell<Outline>,
}

impl Version<'_> {
    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| self.syntax.outline(self.file, self.lines.text()))
    }

    /// The line that a `@ts-ignore` silences: the next that is neither blank nor a line comment.
    pub fn line_covered_by(&self, marker: &Marker) -> usize {
        let rows = self.lines.line_of(marker.range.end) + 1..self.lines.line_count();
        let is_code = |row: &usize| {
            Some(self.lines.line(*row).trim()).is_some_and(|text| !text.is_empty() && !text.starts_with("//"))
        };
        rows.clone().find(is_code).unwrap_or(rows.end)
    }

    /// How much text stands in lines of each content.
    fn weights(&self) -> FxHashMap<u64, usize> {
        let mut weights = FxHashMap::default();
        self.lines.text().lines().for_each(|line| *weights.entry(squeezed(line)).or_default() += line.trim().len());
        weights
    }
}

pub struct Versions<'t> {
    syntax: &'t dyn Syntax,
    pub old: BTreeMap<&'t str, Version<'t>>,
    pub new: BTreeMap<&'t str, Version<'t>>,
    successors: BTreeMap<&'t str, (&'t str, OnceCell<TextMap>)>,
    predecessors: BTreeMap<&'t str, &'t str>,
}

impl<'t> Versions<'t> {
    /// Renames are looked for only where they can matter: from a file that `has_errors`, or may hold a suppression.
    pub fn new(
        texts: &'t Texts,
        renames: &'t [(FilePath, FilePath)],
        syntax: &'t dyn Syntax,
        has_errors: impl Fn(&str) -> bool,
    ) -> Self {
        let version = |file: &'t FilePath, source: &Option<Source>| {
            source.as_ref().map(|source| {
                (
                    &**file,
                    Version { file, syntax, lines: Rc::new(LineIndex::new(&source.text)), outline: OnceCell::new() },
                )
            })
        };
        let mut versions = Self {
            syntax,
            old: texts.iter().filter_map(|(file, both)| version(file, &both.0)).collect(),
            new: texts.iter().filter_map(|(file, both)| version(file, &both.1)).collect(),
            successors: BTreeMap::new(),
            predecessors: BTreeMap::new(),
        };
        renames.iter().for_each(|(from, to)| versions.join(from, to));
        texts.keys().for_each(|file| versions.join(file, file));
        let matters = |file: &str, version: &Version| has_errors(file) || syntax.may_suppress(version.lines.text());
        let deleted = versions
            .old
            .iter()
            .filter(|(file, version)| !versions.successors.contains_key(*file) && matters(file, version));
        let created = versions.new.iter().filter(|(file, _)| !versions.predecessors.contains_key(*file));
        similar(deleted.collect(), created).into_iter().for_each(|(from, to)| versions.join(from, to));
        versions
    }

    fn join(&mut self, from: &'t str, to: &'t str) {
        let free = !self.successors.contains_key(from) && !self.predecessors.contains_key(to);
        if free && self.old.contains_key(from) && self.new.contains_key(to) {
            self.successors.insert(from, (to, OnceCell::new()));
            self.predecessors.insert(to, from);
        }
    }

    pub fn successor(&self, old: &str) -> Option<&'t str> {
        self.successors.get(old).map(|next| next.0)
    }

    pub fn predecessor(&self, new: &str) -> Option<&'t str> {
        self.predecessors.get(new).copied()
    }

    /// What an old file became, and the way there.
    pub fn follow(&self, old: &str) -> Option<(&Version<'t>, &TextMap)> {
        let (to, map) = self.successors.get(old)?;
        let new = &self.new[to];
        Some((new, map.get_or_init(|| TextMap::new(self.old[old].lines.clone(), new.lines.clone()))))
    }

    /// Whether an old JavaScript file has lost its `// @ts-check`.
    pub fn opts_out(&self, old: &str) -> bool {
        let opts_in = |version: &Version| self.syntax.may_suppress(version.lines.text()) && version.outline().opts_in;
        self.syntax.can_opt_in(old)
            && opts_in(&self.old[old])
            && self.successor(old).is_some_and(|now| self.syntax.can_opt_in(now) && !opts_in(&self.new[now]))
    }

    /// False where no added text can hold a suppression, which spares parsing both versions.
    pub fn may_add_markers(&self) -> bool {
        let suspicious = |text: &str| self.syntax.may_suppress(text);
        self.new.iter().filter(|(_, version)| suspicious(version.lines.text())).any(|(file, version)| {
            let Some((_, map)) = self.predecessor(file).and_then(|old| self.follow(old)) else { return true };
            map.edits()
                .any(|(removed, added)| suspicious(added) || self.syntax.may_revive(version.lines.text(), removed))
        })
    }
}

/// Pairs of files that share at least half their text, best first.
fn similar<'t, 'v>(
    deleted: Vec<(&'v &'t str, &'v Version<'t>)>,
    created: impl Iterator<Item = (&'v &'t str, &'v Version<'t>)>,
) -> Vec<(&'t str, &'t str)> {
    if deleted.is_empty() {
        return Vec::new();
    }
    let created: Vec<_> = created.map(|(file, version)| (*file, version.weights())).collect();
    let sizes: Vec<usize> = created.iter().map(|(_, weights)| weights.values().sum()).collect();
    let mut holders: FxHashMap<u64, Vec<(usize, usize)>> = FxHashMap::default();
    for (index, (_, weights)) in created.iter().enumerate() {
        weights.iter().for_each(|(line, weight)| holders.entry(*line).or_default().push((index, *weight)));
    }
    let mut scored = Vec::new();
    for (from, version) in deleted {
        let (weights, mut shared) = (version.weights(), vec![0; created.len()]);
        for (line, weight) in &weights {
            holders.get(line).into_iter().flatten().for_each(|(index, other)| shared[*index] += weight.min(other));
        }
        let size: usize = weights.values().sum();
        for (index, shared) in shared.into_iter().enumerate() {
            let (percent, to) = (200 * shared / (size + sizes[index]).max(1), created[index].0);
            if percent >= 50 {
                scored.push((std::cmp::Reverse((percent, path::basename(from) == path::basename(to))), *from, to));
            }
        }
    }
    scored.sort();
    scored.into_iter().map(|(_, from, to)| (from, to)).collect()
}
