//! One project's files, and who imports whom.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::path::{self, FilePath};
use crate::typescript::files::is_declaration;
use crate::typescript::syntax::{Facts, Name, Synonym, Target};

/// A file as one project sees it.
#[derive(Debug, Clone)]
pub struct Module {
    /// The compiler's name for it, which may lead through a link.
    pub path: FilePath,
    pub real: FilePath,
    pub facts: Arc<Facts>,
    /// The files that each specifier resolved to, then those of the imports that options imply.
    pub targets: Arc<[Vec<FilePath>]>,
    /// One of its imports resolved to a source that cannot be found in the program.
    pub has_lost_import: bool,
}

impl Module {
    pub fn targets_of(&self, specifier: u32) -> &[FilePath] {
        self.targets.get(specifier as usize).map_or(&[], Vec::as_slice)
    }

    pub fn exports(&self, name: Name) -> bool {
        self.facts.aliases_to(Target::Export(name)).next().is_some()
    }
}

/// The compiler options that the rules depend on.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub jsx_factories: Vec<Name>,
    /// Declaration diagnostics depend on which names can be reached by an import.
    pub emits_declarations: bool,
    /// Under Node's rules, the default import of any CommonJS file is the whole file.
    pub node_modules_format: bool,
}

impl Settings {
    /// For a graph over several projects, where whatever holds for one can hold for a file.
    pub fn merge(&mut self, other: &Self) {
        self.jsx_factories.extend(&other.jsx_factories);
        self.emits_declarations |= other.emits_declarations;
        self.node_modules_format |= other.node_modules_format;
    }
}

type Importers = FxHashMap<FilePath, Vec<(FilePath, u32)>>;

/// Cloning is cheap, and a clone is patched without disturbing its original.
#[derive(Debug, Clone, Default)]
pub struct Graph {
    pub settings: Settings,
    /// In program order.
    pub order: Arc<[FilePath]>,
    linked: Arc<FxHashSet<FilePath>>,
    settled: Arc<FxHashMap<FilePath, Arc<Module>>>,
    settled_importers: Arc<Importers>,
    /// What differs from the settled tables; `None` for a file that has left.
    patch: FxHashMap<FilePath, Option<Arc<Module>>>,
    relinked: FxHashSet<FilePath>,
    patch_importers: Importers,
    /// Each is gathered from all modules, and shared with a clone until a patch changes what it holds.
    takers_of_this: Rc<OnceCell<FxHashSet<Name>>>,
    flow_changers: Rc<OnceCell<FxHashSet<Name>>>,
    looked_into: Rc<OnceCell<FxHashSet<Name>>>,
}

fn index(importers: &mut Importers, module: &Module) {
    for (specifier, targets) in module.targets.iter().enumerate() {
        for target in targets {
            importers.entry(target.clone()).or_default().push((module.path.clone(), specifier as u32));
        }
    }
}

impl Graph {
    pub fn get(&self, file: &str) -> Option<&Module> {
        self.patch.get(file).map_or_else(|| self.settled.get(file), Option::as_ref).map(Arc::as_ref)
    }

    pub fn modules(&self) -> impl Iterator<Item = &Module> {
        self.order.iter().filter_map(|file| self.get(file))
    }

    /// The modules whose name is not their real path.
    pub fn linked(&self) -> impl Iterator<Item = &Module> {
        self.linked.iter().filter_map(|file| self.get(file))
    }

    /// Each file that imports `file`, with the index of the specifier.
    pub fn importers(&self, file: &str) -> impl Iterator<Item = (&Module, u32)> {
        let settled = self
            .settled_importers
            .get(file)
            .into_iter()
            .flatten()
            .filter(|(importer, _)| !self.relinked.contains(importer));
        let all = settled.chain(self.patch_importers.get(file).into_iter().flatten());
        all.filter_map(|(importer, specifier)| Some((self.get(importer)?, *specifier)))
    }

    /// False where the default import of `file` can be the whole file.
    pub(super) fn has_own_default(&self, file: &str) -> bool {
        !self.settings.node_modules_format
            && matches!(path::extension(file), "ts" | "tsx")
            && !is_declaration(file)
            && self.get(file).is_some_and(|module| module.exports(Name::of("default")))
    }

    /// The names that `of` gives for any module, and all that can stand for one of them.
    fn with_synonyms(&self, of: impl Fn(&Facts) -> &[Name]) -> FxHashSet<Name> {
        let (mut names, mut synonyms) = (FxHashSet::default(), Vec::<&Synonym>::new());
        for Module { facts, .. } in self.modules() {
            names.extend(of(facts));
            synonyms.extend(&facts.synonyms);
        }
        loop {
            let more: Vec<&Synonym> = synonyms.extract_if(.., |it| names.contains(&it.original)).collect();
            if more.is_empty() {
                return names;
            }
            names.extend(more.iter().map(|it| it.name));
        }
    }

    /// The names of all functions that declare a `this` parameter.
    pub(super) fn takers_of_this(&self) -> &FxHashSet<Name> {
        self.takers_of_this.get_or_init(|| self.with_synonyms(|facts| &facts.takes_this))
    }

    /// Whether a callback statement of this module may call a function that ends or narrows the flow.
    pub fn has_callback_that_changes_flow(&self, module: &Module) -> bool {
        let changers = || self.with_synonyms(|facts| &facts.flow_changers);
        let may_change =
            |name: &Name| [name, &Name::ANY].iter().any(|it| self.flow_changers.get_or_init(changers).contains(it));
        module.facts.callback_takers.iter().any(may_change)
    }

    /// Whether the checker may look into a call of this name on its way to the caller's result, so that a circle can run through it.
    pub fn looks_into(&self, callee: Name) -> bool {
        let callees = || self.with_synonyms(|facts| &facts.looked_into);
        let is_known = |name: &Name| self.looked_into.get_or_init(callees).contains(name);
        callee == Name::ANY || is_known(&callee) || is_known(&Name::ANY)
    }

    /// `modules`, and all that import one of them, directly or not.
    pub fn dependents<'g>(&'g self, modules: &[&'g Module]) -> FxHashMap<&'g str, &'g Module> {
        let (mut pending, mut found) = (modules.to_vec(), FxHashMap::default());
        while let Some(module) = pending.pop() {
            if found.insert(&*module.path, module).is_none() {
                pending.extend(self.importers(&module.path).map(|(importer, _)| importer));
            }
        }
        found
    }

    /// Whether `from` imports `to`, directly or not.
    pub fn leads_to(&self, from: &Module, to: &Module) -> bool {
        let (mut pending, mut seen) = (vec![from], FxHashSet::default());
        while let Some(at) = pending.pop() {
            pending.extend(
                at.targets.iter().flatten().filter(|file| seen.insert(*file)).filter_map(|file| self.get(file)),
            );
        }
        seen.contains(&to.path)
    }

    /// Puts a module in. Each file is put at most once between two calls of `settle`.
    pub fn put(&mut self, module: Module) {
        let adds_the_same_names = |old: &Module| {
            let (old, new) = (&old.facts, &module.facts);
            old.takes_this == new.takes_this
                && old.synonyms == new.synonyms
                && old.flow_changers == new.flow_changers
                && old.looked_into == new.looked_into
        };
        if !self.get(&module.path).is_some_and(adds_the_same_names) {
            (self.takers_of_this, self.flow_changers, self.looked_into) = Default::default();
        }
        if self.get(&module.path).is_none_or(|old| old.targets != module.targets) {
            self.relinked.insert(module.path.clone());
            index(&mut self.patch_importers, &module);
        }
        if module.path != module.real && !self.linked.contains(&module.path) {
            Arc::make_mut(&mut self.linked).insert(module.path.clone());
        }
        self.patch.insert(module.path.clone(), Some(Arc::new(module)));
    }

    pub fn remove(&mut self, file: &FilePath) {
        (self.takers_of_this, self.flow_changers, self.looked_into) = Default::default();
        self.relinked.insert(file.clone());
        self.patch.insert(file.clone(), None);
    }

    /// The files that were put or removed since the last `settle`, sorted.
    pub fn patched(&self) -> Vec<&FilePath> {
        let mut files: Vec<_> = self.patch.keys().collect();
        files.sort();
        files
    }

    /// Folds the patch into the tables, for a state that is here to stay.
    pub fn settle(&mut self) {
        if self.patch.is_empty() {
            return;
        }
        let (modules, importers) = (Arc::make_mut(&mut self.settled), Arc::make_mut(&mut self.settled_importers));
        for old in self.relinked.iter().filter_map(|file| modules.get(file)) {
            for target in old.targets.iter().flatten() {
                if let Some(list) = importers.get_mut(target) {
                    list.retain(|(importer, _)| *importer != old.path);
                }
            }
        }
        for (target, list) in self.patch_importers.drain() {
            importers.entry(target).or_default().extend(list);
        }
        for (file, module) in std::mem::take(&mut self.patch) {
            match module {
                Some(module) => modules.insert(file, module),
                None => modules.remove(&file),
            };
        }
        (self.relinked, self.patch_importers) = Default::default();
    }
}
