//! The old and new versions of the files that differ, and which new file each old one became.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::context::Context;
use super::renamed_files::{self, File};
use super::text_map::TextMap;
use crate::base::lines::LineIndex;
use crate::base::source::Source;
use crate::language::{Outline, Syntax};

/// One file on one side. What is derived from its text is made when it is first asked for.
#[derive(Clone)]
pub struct Version<'t> {
    pub file: &'t str,
    pub source: &'t Source,
    syntax: &'t dyn Syntax,
    lines: OnceCell<Rc<LineIndex>>,
    outline: OnceCell<Rc<Outline>>,
}

impl Version<'_> {
    pub fn lines(&self) -> &Rc<LineIndex> {
        self.lines.get_or_init(|| Rc::new(LineIndex::new(&self.source.text)))
    }

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Rc::new(self.syntax.outline(self.file, &self.source.text)))
    }
}

pub type Side<'t> = BTreeMap<&'t str, Version<'t>>;

struct Successor<'t> {
    file: &'t str,
    map: OnceCell<TextMap>,
}

pub struct Versions<'t> {
    pub syntax: &'t dyn Syntax,
    pub old: Side<'t>,
    pub new: Side<'t>,
    successors: BTreeMap<&'t str, Successor<'t>>,
    predecessors: BTreeMap<&'t str, &'t str>,
}

impl<'t> Versions<'t> {
    pub fn new(context: &Context<'t>) -> Self {
        let syntax = context.syntax;
        let (mut old, mut new) = (Side::new(), Side::new());
        for (file, (before, after)) in context.texts {
            for (side, source) in [(&mut old, before), (&mut new, after)] {
                if let Some(source) = source {
                    side.insert(
                        file,
                        Version { file, source, syntax, lines: OnceCell::new(), outline: OnceCell::new() },
                    );
                }
            }
        }
        let mut versions = Self { syntax, old, new, successors: BTreeMap::new(), predecessors: BTreeMap::new() };
        for (from, to) in context.renames {
            versions.join(from, to);
        }
        for file in context.texts.keys() {
            versions.join(file, file);
        }
        let as_file = |version: &Version<'t>| File { name: version.file, source: version.source };
        let deleted = versions.old.values().filter(|version| versions.successor(version.file).is_none());
        let created = versions.new.values().filter(|version| versions.predecessor(version.file).is_none());
        let (deleted, created): (Vec<_>, Vec<_>) = (deleted.map(as_file).collect(), created.map(as_file).collect());
        for (from, to) in renamed_files::find(&deleted, &created, syntax) {
            versions.join(deleted[from].name, created[to].name);
        }
        versions
    }

    /// These files, old or new, and those that they became or came from.
    pub fn only(&self, files: &[&'t str]) -> Self {
        let partners = files.iter().flat_map(|file| [Some(*file), self.successor(file), self.predecessor(file)]);
        let kept: BTreeSet<&str> = partners.flatten().collect();
        let of =
            |side: &Side<'t>| kept.iter().filter_map(|file| side.get(file)).map(|it| (it.file, it.clone())).collect();
        let (old, new) = (of(&self.old), of(&self.new));
        let mut few =
            Self { syntax: self.syntax, old, new, successors: BTreeMap::new(), predecessors: BTreeMap::new() };
        for (from, to) in &self.successors {
            few.join(from, to.file);
        }
        few
    }

    fn join(&mut self, from: &'t str, to: &'t str) {
        let are_free = !self.successors.contains_key(from) && !self.predecessors.contains_key(to);
        if are_free && self.old.contains_key(from) && self.new.contains_key(to) {
            self.successors.insert(from, Successor { file: to, map: OnceCell::new() });
            self.predecessors.insert(to, from);
        }
    }

    pub fn successor(&self, old: &str) -> Option<&'t str> {
        self.successors.get(old).map(|successor| successor.file)
    }

    pub fn predecessor(&self, new: &str) -> Option<&'t str> {
        self.predecessors.get(new).copied()
    }

    /// From and to.
    pub fn renamed(&self) -> impl Iterator<Item = (&'t str, &'t str)> {
        self.successors.iter().map(|(from, to)| (*from, to.file)).filter(|(from, to)| from != to)
    }

    /// Whether a file has the name and the text that it had.
    pub fn is_untouched(&self, file: &str) -> bool {
        match (self.old.get(file), self.new.get(file)) {
            (None, None) => true,
            (Some(old), Some(new)) => old.source.hash == new.source.hash && self.successor(file) == Some(file),
            _ => false,
        }
    }

    /// The way from an old file's text to its successor's.
    pub fn text_map(&self, old: &str) -> Option<&TextMap> {
        let Successor { file, map } = self.successors.get(old)?;
        Some(map.get_or_init(|| TextMap::new(self.old[old].lines().clone(), self.new[file].lines().clone())))
    }

    /// Whether an old file and its successor both have a syntax tree. Otherwise only their text can be compared.
    pub fn has_trees(&self, old: &str) -> bool {
        self.old[old].outline().parsed && self.successor(old).is_none_or(|new| self.new[new].outline().parsed)
    }

    /// Whether an old file asked to be checked, and has stopped doing so.
    pub fn opts_out(&self, old: &str) -> bool {
        let Some(new) = self.successor(old) else { return false };
        self.syntax.can_opt_in(old)
            && self.syntax.can_opt_in(new)
            && self.old[old].outline().opts_in
            && !self.new[new].outline().opts_in
    }
}
