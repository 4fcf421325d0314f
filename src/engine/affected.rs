//! Which files a change can reach at run time, file by file, for `verify --affected`.
//!
//! Tests often lie outside the tsconfig. So that the compiler resolves their imports too, it is shown a config that
//! extends the real one and lists them. Nothing is checked.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde_json::json;

use super::Session;
use super::link::{self, Step};
use super::state::State;
use crate::base::error::Result;
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::patch;
use crate::protocol::{Candidate, DEFAULT_MAX_FILE_BYTES};
use crate::typescript::checker::Checker;
use crate::typescript::files::{in_node_modules, is_code, is_declaration};
use crate::typescript::graph::Module;
use crate::typescript::test_files::{configures_tests, is_test};
use crate::vfs::{Entry, Overlay};

/// Modules that run code which no import names.
const LAUNCHERS: &[&str] =
    &["child_process", "worker_threads", "cluster", "module", "vm", "execa", "tinyexec", "cross-spawn"];

impl Session {
    /// Splits `files` into those that the candidate reaches and may be tests, and those that it cannot reach.
    /// `None` where that cannot be known.
    pub fn reach(
        &self,
        checker: &dyn Checker,
        candidate: &Candidate,
        files: Vec<FilePath>,
    ) -> Result<Option<(Vec<FilePath>, Vec<FilePath>)>> {
        let Ok(applied) = patch::apply(candidate, &*self.vfs, &self.roots, DEFAULT_MAX_FILE_BYTES) else {
            return Ok(None);
        };
        let mut overlay = applied.overlay;
        let changes = self.vfs.changes_of(&overlay);
        let changed: BTreeSet<FilePath> = changes.paths().chain(&self.drift).cloned().collect();
        // Any test may read a data file, and a config changes them all. With no change, the caller means the tree itself.
        if changed.is_empty() || changed.iter().any(|file| !is_code(file) || in_node_modules(file)) {
            return Ok(None);
        }
        self.vfs.set_overlay(overlay.clone());
        let files: BTreeSet<FilePath> = files
            .into_iter()
            .chain(changed.iter().cloned())
            .filter(|file| self.vfs.peek(file).1 == Entry::File)
            .collect();
        let (Some(root), Some(text)) = (self.disk.program(&self.config), self.disk_text(&self.config)) else {
            return Ok(None);
        };
        let listing = &root.project.listing;
        let real_config = path::join(self.home(), "tsconfig.veredicto-base.json");
        let config = json!({
            "extends": real_config,
            "compilerOptions": { "allowJs": true },
            "files": files.iter().chain(listing.roots.iter().filter(|root| !changes.deleted.contains_key(*root))).collect::<BTreeSet<_>>(),
            "include": [],
            "references": listing.references.iter().map(|config| json!({ "path": config })).collect::<Vec<_>>(),
        });
        overlay.insert(real_config.into(), Some(text));
        overlay.insert(self.vfs.peek(&self.config).0.into(), Some(Source::new(&config.to_string())));
        let compiler = self.compiler(checker);
        let step = Step {
            changes: &self.vfs.changes_of(&overlay),
            before: Some(&Overlay::new()),
            after: &overlay,
            on_disk: false,
        };
        let state = link::derive(&compiler, &self.disk, &step)?.state;

        let importers = importers(&state);
        let unknown =
            state.own_modules().filter(|module| self.loads_unknown_code(&state, module)).map(|module| &module.real);
        let outside = files.iter().filter(|file| state.module_at(file).is_none());
        let (certain, mut reached) = (closure(&importers, changed.iter()), closure(&importers, unknown.chain(outside)));
        // Tests do not import what the runner loads for them.
        if certain.iter().any(|file| configures_tests(&path::relative(&self.roots.workspace, file))) {
            return Ok(None);
        }
        reached.extend(certain);
        let may_be_test =
            |file: &FilePath| is_test(&path::relative(&self.roots.workspace, file)) || !importers.contains_key(file);
        let (mut hit, missed): (Vec<_>, Vec<_>) = files.iter().cloned().partition(|file| reached.contains(file));
        hit.retain(may_be_test);
        Ok(Some((hit, missed)))
    }

    fn loads_unknown_code(&self, state: &State, module: &Module) -> bool {
        let facts = &module.facts;
        let hidden = |(index, specifier): (usize, &str)| {
            let targets = module.targets_of(index as u32);
            // A declaration file of the user's stands for code that the compiler never read.
            let is_source = |file: &FilePath| {
                in_node_modules(&self.vfs.peek(file).0)
                    || (!is_declaration(file) && state.module_at(&self.vfs.peek(file).0).is_some())
            };
            let bare = specifier.trim_start_matches("node:");
            let is_asset = specifier.starts_with('.')
                && matches!(path::extension(specifier), "css" | "scss" | "svg" | "png" | "json");
            let is_builtin = specifier.starts_with("node:") || nodejs_built_in_modules::is_nodejs_builtin_module(bare);
            let is_package = || {
                let name: Vec<&str> = bare.split('/').take(if bare.starts_with('@') { 2 } else { 1 }).collect();
                let place = |dir: &str| {
                    Some(self.vfs.peek(&path::join(dir, &format!("node_modules/{}", name.join("/")))))
                        .filter(|it| it.1 == Entry::Dir)
                };
                !bare.starts_with('.')
                    && path::ancestors(&module.real).find_map(place).is_some_and(|(real, _)| in_node_modules(&real))
            };
            LAUNCHERS.contains(&bare)
                || if targets.is_empty() {
                    !is_builtin && !is_asset && !is_package()
                } else {
                    !targets.iter().all(is_source)
                }
        };
        let loads = ["import.meta.glob", "importActual", "requireActual", "new Worker("]
            .iter()
            .any(|call| facts.source.text.contains(call));
        !is_declaration(&module.path)
            && (!facts.parsed
                || facts.loads_dynamically
                || loads
                || facts.specifiers.iter().map(AsRef::as_ref).enumerate().any(hidden))
    }
}

type Importers<'s> = FxHashMap<&'s FilePath, Vec<&'s FilePath>>;

/// By real path, across all projects.
fn importers(state: &State) -> Importers<'_> {
    let mut importers = Importers::default();
    for graph in state.programs.iter().map(|program| &program.graph) {
        for module in graph.modules() {
            for target in module.targets.iter().flatten().filter_map(|target| graph.get(target)) {
                importers.entry(&target.real).or_default().push(&module.real);
            }
        }
    }
    importers
}

fn closure<'s>(importers: &Importers<'s>, start: impl Iterator<Item = &'s FilePath>) -> BTreeSet<&'s FilePath> {
    let (mut pending, mut reached): (Vec<_>, _) = (start.collect(), BTreeSet::new());
    while let Some(file) = pending.pop() {
        if reached.insert(file) {
            pending.extend(importers.get(file).into_iter().flatten());
        }
    }
    reached
}
