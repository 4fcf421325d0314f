//! Which files a change can reach at run time, file by file, for `verify --affected`.
//!
//! Tests often lie outside the tsconfig. So that the compiler resolves their imports too, it is shown a config that
//! extends the real one and lists them. Nothing is checked.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde_json::json;

use crate::base::error::Result;
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::language::{Errors, Reach, ReachRequest, Reasons};
use crate::typescript::build::{Earlier, build};
use crate::typescript::files::{in_node_modules, is_code, is_declaration, is_dependency};
use crate::typescript::graph::{Graph, Module};
use crate::typescript::solution::Solution;
use crate::typescript::test_files::{configures_tests, is_test};
use crate::vfs::{Entry, Overlay, Snapshot};

/// Modules that run code which no import names.
const LAUNCHERS: &[&str] =
    &["child_process", "worker_threads", "cluster", "module", "vm", "execa", "tinyexec", "cross-spawn"];
const LOADING_CALLS: &[&str] = &["import.meta.glob", "importActual", "requireActual", "new Worker("];

pub fn reach(disk: &Solution, request: ReachRequest) -> Result<Option<Reach>> {
    let ReachRequest { snapshot, changed, files, workspace } = request;
    // Any test may read a data file, and a config changes them all. With no change, the caller means the tree itself.
    if changed.is_empty() || changed.iter().any(|file| !is_code(file) || in_node_modules(file)) {
        return Ok(None);
    }
    let exists = |file: &FilePath| snapshot.peek(file).1 == Entry::File;
    let files: BTreeSet<FilePath> = files.into_iter().chain(changed.iter().cloned()).filter(exists).collect();
    let Some(overlay) = config_that_lists(disk, snapshot, &files) else { return Ok(None) };
    let earlier = Earlier { solution: disk, errors: &Errors::new(), reasons: Reasons::Unwanted };
    let solution = build(&disk.compiler, &disk.root, &snapshot.with_overlay(overlay), Some(&earlier))?.solution;

    let graph = solution.source_graph();
    let importers = importers(graph);
    let certain = closure(&importers, changed.iter());
    // Tests do not import what the runner loads for them.
    if certain.iter().any(|file| configures_tests(&path::relative(workspace, file))) {
        return Ok(None);
    }
    let own = graph.modules().filter(|module| !is_dependency(solution.home(), &module.real));
    let opaque = own.filter(|module| loads_unknown_code(&solution, module)).map(|module| &module.real);
    let outside = files.iter().filter(|file| solution.module_at(file).is_none());
    let possible = closure(&importers, opaque.chain(outside));
    let (mut reached, unreached): (Vec<_>, Vec<_>) =
        files.iter().cloned().partition(|file| certain.contains(file) || possible.contains(file));
    reached.retain(|file| is_test(&path::relative(workspace, file)) || !importers.contains_key(file));
    Ok(Some(Reach { reached, unreached }))
}

fn config_that_lists(disk: &Solution, snapshot: &Snapshot, files: &BTreeSet<FilePath>) -> Option<Overlay> {
    let project = &disk.program(&disk.root)?.project;
    let moved_config = path::join(disk.home(), "tsconfig.veredicto-base.json");
    let roots = project.listing.roots.iter().filter(|root| snapshot.peek(root).1 == Entry::File);
    let config = json!({
        "extends": moved_config,
        "compilerOptions": { "allowJs": true },
        "files": files.iter().chain(roots).collect::<BTreeSet<_>>(),
        "include": [],
        "references": project.config.references.iter().map(|config| json!({ "path": config })).collect::<Vec<_>>(),
    });
    Some(Overlay::from([
        (moved_config.into(), Some(snapshot.peek_text(&disk.root)?)),
        (snapshot.peek(&disk.root).0.into(), Some(Source::new(&config.to_string()))),
    ]))
}

fn loads_unknown_code(solution: &Solution, module: &Module) -> bool {
    if is_declaration(&module.path) {
        return false;
    }
    let facts = &module.facts;
    !facts.parsed
        || facts.loads_dynamically
        || LOADING_CALLS.iter().any(|call| facts.source.text.contains(call))
        || (0..)
            .zip(&facts.specifiers)
            .any(|(index, specifier)| !is_followed(solution, module, specifier, module.targets_of(index)))
}

/// Whether the graph shows all of the user's code that this import runs.
fn is_followed(solution: &Solution, importer: &Module, specifier: &str, targets: &[FilePath]) -> bool {
    let bare = specifier.trim_start_matches("node:");
    if LAUNCHERS.contains(&bare) {
        return false;
    }
    if targets.is_empty() {
        let is_asset =
            specifier.starts_with('.') && matches!(path::extension(specifier), "css" | "scss" | "svg" | "png" | "json");
        let is_builtin = specifier.starts_with("node:") || nodejs_built_in_modules::is_nodejs_builtin_module(bare);
        return is_asset || is_builtin || is_installed_package(&solution.snapshot, importer, bare);
    }
    targets.iter().all(|file| {
        let real = solution.snapshot.peek(file).0;
        // A declaration file of the user's stands for code that the compiler never read.
        in_node_modules(&real) || (!is_declaration(file) && solution.module_at(&real).is_some())
    })
}

fn is_installed_package(snapshot: &Snapshot, importer: &Module, specifier: &str) -> bool {
    let folder = format!("node_modules/{}", crate::typescript::files::package_of(specifier));
    let mut places = path::ancestors(&importer.real).map(|dir| snapshot.peek(&path::join(dir, &folder)));
    !specifier.starts_with('.')
        && places.find(|(_, entry)| *entry == Entry::Dir).is_some_and(|(real, _)| in_node_modules(&real))
}

/// By real path.
type Importers<'g> = FxHashMap<&'g FilePath, Vec<&'g FilePath>>;

fn importers(graph: &Graph) -> Importers<'_> {
    let mut importers = Importers::default();
    for module in graph.modules() {
        for target in module.targets.iter().flatten().filter_map(|target| graph.get(target)) {
            importers.entry(&target.real).or_default().push(&module.real);
        }
    }
    importers
}

fn closure<'g>(importers: &Importers<'g>, start: impl Iterator<Item = &'g FilePath>) -> BTreeSet<&'g FilePath> {
    let (mut pending, mut reached): (Vec<_>, _) = (start.collect(), BTreeSet::new());
    while let Some(file) = pending.pop() {
        if reached.insert(file) {
            pending.extend(importers.get(file).into_iter().flatten());
        }
    }
    reached
}
