//! Which folders hold a build's output, and how that follows from the sources.

use std::collections::{BTreeMap, BTreeSet};

use super::bundlers::Bundler;
use super::discovery::Discovery;
use super::package::{Package, builds};
use super::tree::Tree;
use super::tsconfig::Tsconfig;
use crate::base::path::{self, FilePath};
use crate::typescript::files::{declaration_beside, is_declaration, is_javascript, is_typescript, without_extension};
use crate::typescript::scripts::ScriptCommand;
use crate::vfs::{Entry, Snapshot};

/// Where a package with a build script keeps its output, if git does not say.
const USUAL_FOLDERS: &[&str] = &["dist", "build", "out", "lib", "esm", "cjs"];

#[derive(Debug, PartialEq, Eq)]
pub struct Build {
    /// The folder of its package.
    pub package: String,
    pub folders: BTreeSet<String>,
    pub layout: Layout,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Layout {
    /// As the compiler writes it.
    Configured,
    /// Each declaration file that the package exports, with its source.
    Bundled(BTreeMap<FilePath, FilePath>),
}

#[derive(Default)]
pub struct Builds {
    /// By the config whose program prints it.
    pub told: BTreeMap<FilePath, Build>,
    /// Those of these configs that are no projects.
    pub extra_configs: BTreeMap<FilePath, Tsconfig>,
    /// By package, the folders of output whose sources cannot be told. They are read as the disk has them.
    pub untold: BTreeMap<String, BTreeSet<String>>,
}

pub struct Inputs<'a> {
    pub snapshot: &'a Snapshot,
    pub tree: &'a Tree,
    pub discovery: &'a Discovery,
    pub conditions: &'a BTreeSet<String>,
}

/// What a package's manifest sends importers to, in folders of output.
struct Entries {
    folders: BTreeSet<String>,
    declarations: BTreeSet<String>,
    /// False where they are only implied by JavaScript files.
    are_named: bool,
}

impl Builds {
    pub fn of(inputs: &Inputs) -> Self {
        let mut builds = Self::default();
        for package in inputs.discovery.members.iter().map(|dir| &inputs.discovery.packages[dir]) {
            builds.add_package(inputs, package);
        }
        // Output can also be imported by its path.
        for config in inputs.discovery.projects.values().filter(|config| config.emits_declarations()) {
            let build = configured(config, config.home(), inputs.tree);
            let is_taken = |dir: &String| {
                let taken = builds.told.values().map(|it| &it.folders).chain(builds.untold.values());
                taken.flatten().any(|other| other == dir)
            };
            if !build.folders.is_empty() && !build.folders.iter().any(is_taken) {
                builds.told.entry(config.path.clone()).or_insert(build);
            }
        }
        builds
    }

    fn add_package(&mut self, inputs: &Inputs, package: &Package) {
        let commands = package.build_commands();
        let mut configs = package.configs_run_by(inputs.snapshot, builds);
        let bundler = Bundler::of(inputs.snapshot, package, inputs.tree, &commands);
        configs.extend(bundler.iter().flat_map(Bundler::named_configs));
        let own = inputs.discovery.projects.keys().filter(|config| path::dirname(config) == package.dir);
        configs.extend(own.cloned());
        let configs: Vec<Tsconfig> = configs.iter().map(|config| Tsconfig::read(inputs.snapshot, config)).collect();
        let entries = entries(inputs, package, &configs, &commands);
        if entries.folders.is_empty() {
            return;
        }
        let told = by_compiler(inputs, package, &entries, &configs, &commands)
            .or_else(|| by_bundler(inputs, package, &entries, &configs, &commands));
        let Some(told) = told else {
            self.untold.insert(package.dir.clone(), entries.folders);
            return;
        };
        for config in configs.into_iter().filter(|it| told.contains_key(&it.path)) {
            if !inputs.discovery.projects.contains_key(&config.path) {
                self.extra_configs.insert(config.path.clone(), config);
            }
        }
        self.told.extend(told);
    }
}

fn configured(config: &Tsconfig, package: &str, tree: &Tree) -> Build {
    let holds_sources = |dir: &String| path::below(dir, &config.path).is_some() || has_sources(tree, dir);
    let folders = config.output_folders().into_iter().filter(|dir| !holds_sources(dir)).collect();
    Build { package: package.to_owned(), folders, layout: Layout::Configured }
}

fn has_sources(tree: &Tree, dir: &str) -> bool {
    tree.below(dir).any(|file| is_typescript(file) && !is_declaration(file))
}

fn entries(inputs: &Inputs, package: &Package, configs: &[Tsconfig], commands: &[ScriptCommand]) -> Entries {
    let Inputs { snapshot, tree, conditions, .. } = inputs;
    let is_output = |dir: &String| {
        let is_configured = configs.iter().flat_map(Tsconfig::output_folders).any(|it| path::common(dir, &it) == dir);
        let is_usual = !commands.is_empty() && USUAL_FOLDERS.contains(&path::basename(dir));
        let is_generated = tree.is_ignored(dir) || snapshot.locate(dir).1 == Entry::Missing;
        (is_configured || is_usual || is_generated) && !has_sources(tree, dir)
    };
    // A compiler takes the first that it finds for a key, and a JavaScript file only for the declarations beside it.
    let mut by_key: BTreeMap<(usize, String), Vec<String>> = BTreeMap::new();
    for (kind, exports) in [package.exports(conditions), package.legacy_exports()].into_iter().enumerate() {
        for export in exports {
            by_key.entry((kind, export.key)).or_default().push(path::resolve(&package.dir, &export.target));
        }
    }
    let mut entries = Entries { folders: BTreeSet::new(), declarations: BTreeSet::new(), are_named: false };
    for targets in by_key.values() {
        let is_typed = targets.iter().any(|target| is_typescript(target));
        let could_be_output = |it: &&String| {
            if is_typed { is_declaration(it) } else { is_javascript(it) || path::extension(it).is_empty() }
        };
        for target in targets.iter().filter(could_be_output) {
            let first = path::below(&package.dir, target).and_then(|inside| inside.split_once('/'));
            let first = first.filter(|(name, _)| !name.contains('*'));
            let Some(folder) = first.map(|(name, _)| path::join(&package.dir, name)).filter(is_output) else {
                continue;
            };
            entries.folders.insert(folder);
            entries.declarations.insert(declaration_beside(target));
            entries.are_named |= is_typed;
        }
    }
    entries
}

/// Where each entry is a file that one of `configs` makes the compiler write.
fn by_compiler(
    inputs: &Inputs,
    package: &Package,
    entries: &Entries,
    configs: &[Tsconfig],
    commands: &[ScriptCommand],
) -> Option<BTreeMap<FilePath, Build>> {
    let compiles = !package.configs_run_by(inputs.snapshot, builds).is_empty();
    let is_bundled = !compiles && Bundler::of(inputs.snapshot, package, inputs.tree, commands).is_some();
    let is_rewritten = commands.iter().any(|it| it.program == "tsc-alias" || it.has(&["--outDir", "--declarationDir"]));
    let is_referenced = |config: &Tsconfig| inputs.discovery.order.is_depended_on(&config.path);
    let writers: Vec<_> = configs
        .iter()
        .filter(|config| config.emits_declarations() && (is_referenced(config) || (!is_bundled && !is_rewritten)))
        .map(|config| (config, config.roots(inputs.tree)))
        .collect();
    let mut told = BTreeMap::new();
    for entry in &entries.declarations {
        let holds = |(config, _): &&(&Tsconfig, _)| {
            config.output_folders().first().is_some_and(|dir| path::below(dir, entry).is_some())
        };
        // An entry whose source is gone is missing from a clean build too. One in another format is a tool's.
        let is_converted = |(_, roots): &&(_, BTreeSet<FilePath>)| {
            let stem = path::basename(without_extension(entry));
            let mut namesakes = roots.iter().filter(|it| path::basename(without_extension(it)) == stem).peekable();
            namesakes.peek().is_some()
                && namesakes.all(|it| path::extension(&declaration_beside(it)) != path::extension(entry))
        };
        let (config, _) = writers.iter().filter(holds).find(|writer| !is_converted(writer))?;
        told.insert(config.path.clone(), configured(config, &package.dir, inputs.tree));
    }
    Some(told)
}

fn by_bundler(
    inputs: &Inputs,
    package: &Package,
    entries: &Entries,
    configs: &[Tsconfig],
    commands: &[ScriptCommand],
) -> Option<BTreeMap<FilePath, Build>> {
    let bundler = Bundler::of(inputs.snapshot, package, inputs.tree, commands)?;
    if !entries.are_named && !bundler.is_told_to_declare() {
        return None;
    }
    let mut files = BTreeMap::new();
    for entry in &entries.declarations {
        let sources = bundler.sources_of(entries.folders.iter().find_map(|dir| path::below(dir, entry))?);
        sources.first()?;
        files.extend(sources.into_iter().map(|(star, source)| (entry.replace('*', &star).into(), source)));
    }
    let holds_all = |config: &&Tsconfig| {
        let roots = config.roots(inputs.tree);
        files.values().all(|source| roots.contains(source)) && !inputs.discovery.order.is_depended_on(&config.path)
    };
    let config = configs.iter().find(holds_all)?.path.clone();
    let build =
        Build { package: package.dir.clone(), folders: entries.folders.clone(), layout: Layout::Bundled(files) };
    Some(BTreeMap::from([(config, build)]))
}
