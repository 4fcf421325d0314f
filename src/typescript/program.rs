//! One project in one snapshot: its options, the compiler's view of it, its graph, and what it builds.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::files::{is_declaration, is_dependency};
use super::graph::{Graph, Module};
use super::project::Project;
use super::syntax::{Def, Name, Needs, Unit};
use super::view::View;
use super::workspace::Build;
use crate::base::path::FilePath;
use crate::base::source::Source;
use crate::vfs::{Layer, Snapshot};

#[derive(Clone)]
pub struct Program {
    pub project: Rc<Project>,
    /// With the output of the projects that are built before it.
    pub snapshot: Snapshot,
    pub view: View,
    pub graph: Graph,
    pub linking: Linking,
    /// The sources of referenced projects that stand in for their output, where the compiler cannot print that.
    /// Each is checked in its own project.
    pub stand_ins: Rc<FxHashSet<FilePath>>,
    /// `None` where no other project reads it.
    pub output: Option<Output>,
}

/// How a program came from the one before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Linking {
    /// It has the same files and imports, with other texts.
    Patched,
    /// The compiler was asked for its options and files again.
    Listed,
}

/// What a clean build of a project leaves for others to read.
#[derive(Clone, Default)]
pub struct Output {
    pub layer: Rc<Layer>,
    /// For each source, the file that was printed for it.
    pub by_source: Rc<BTreeMap<FilePath, FilePath>>,
    /// Where a bundler makes the output: what it was put together from.
    pub bundle: Option<Rc<Bundle>>,
}

pub struct Bundle {
    pub build: Rc<Build>,
    /// The declarations of each source that an entry leads to; `None` where the compiler cannot print them.
    pub printed: BTreeMap<FilePath, Option<Source>>,
}

impl Program {
    pub fn config(&self) -> &FilePath {
        &self.project.config.path
    }

    /// The modules whose real path this is. Through links, one file can have several names.
    pub fn modules_at<'p>(&'p self, real: &str) -> impl Iterator<Item = &'p Module> {
        self.graph.get(real).into_iter().chain(self.graph.linked()).filter(move |module| &*module.real == real)
    }

    pub fn module_at(&self, real: &str) -> Option<&Module> {
        self.graph.get(real).or_else(|| self.modules_at(real).next())
    }

    /// Whether it is the user's own file, and neither installed nor printed by us.
    pub fn owns(&self, module: &Module) -> bool {
        !is_dependency(self.project.home(), &module.real)
            && self.snapshot.generated().iter().all(|layer| layer.text(&module.real).is_none())
    }

    /// Whether the compiler leaves this file unchecked.
    pub fn skips(&self, file: &str) -> bool {
        self.project.flag("skipLibCheck") && is_declaration(file)
    }

    /// The syntax for which the program has no global types. `@types/node` brings those of `using` to any `lib`.
    pub fn lacks(&self) -> Needs {
        let lacks = self.project.lacks();
        let is_declared = |name| self.has_plain_global_interface(name);
        if lacks.contains(Needs::DISPOSAL) && ["Disposable", "AsyncDisposable"].into_iter().all(is_declared) {
            return lacks - Needs::DISPOSAL;
        }
        lacks
    }

    /// The checker takes nothing else for one of its own types: no alias, and nothing with type parameters.
    fn has_plain_global_interface(&self, text: &str) -> bool {
        let (name, start) = (Name::of(text), format!("interface {text} {{"));
        let mut are_plain = Vec::new();
        for Module { facts, .. } in self.graph.modules().filter(|module| module.facts.merges.contains(&name)) {
            let declares = |unit: &&Unit| {
                unit.defs.contains(&Def::GlobalName(name)) || (facts.script && unit.declared().any(|it| it == name))
            };
            are_plain
                .extend(facts.units.iter().filter(declares).map(|unit| facts.text(&unit.range).starts_with(&start)));
        }
        !are_plain.is_empty() && !are_plain.contains(&false)
    }

    /// All that a whole check covers, in the order of `tsc`.
    pub fn checked_files(&self) -> impl Iterator<Item = &FilePath> {
        let listing = &self.project.listing;
        listing.libs.iter().chain(listing.files.iter().filter(|file| !self.stand_ins.contains(*file)))
    }
}
