//! Which configs of a workspace are its projects.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::package::{Package, config_at};
use super::pattern::Pattern;
use super::settings::Settings;
use super::tree::Tree;
use super::tsconfig::Tsconfig;
use crate::base::path::{self, FilePath};
use crate::typescript::config::BuildOrder;
use crate::typescript::files::in_node_modules;
use crate::typescript::manifest::{MANIFEST, PNPM_WORKSPACE};
use crate::vfs::{Entry, Snapshot};

const CONFIG: &str = "tsconfig.json";

pub struct Discovery {
    /// Every folder with a manifest, and the top.
    pub packages: BTreeMap<String, Package>,
    /// Those of them that the workspace has as its own.
    pub members: BTreeSet<String>,
    pub order: BuildOrder,
    pub projects: BTreeMap<FilePath, Tsconfig>,
    /// Each tsconfig.json that is no project, with the reason.
    pub left_out: BTreeMap<FilePath, &'static str>,
}

/// The globs by which a package manager or a build tool lists the packages below `dir`, if one does.
pub fn declared_packages(snapshot: &Snapshot, dir: &str) -> Option<Vec<String>> {
    let text = |name: &str| snapshot.read(&path::join(dir, name));
    let json = |name: &str| text(name).and_then(|it| serde_json::from_str::<Value>(&it.text).ok()).unwrap_or_default();
    let pnpm: Value = text(PNPM_WORKSPACE).and_then(|it| serde_saphyr::from_str(&it.text).ok()).unwrap_or_default();
    let (manifest, lerna) = (json(MANIFEST), json("lerna.json"));
    let lists = [&pnpm["packages"], &manifest["workspaces"], &manifest["workspaces"]["packages"], &lerna["packages"]];
    match lists.into_iter().find_map(Value::as_array) {
        Some(globs) => Some(globs.iter().filter_map(Value::as_str).map(str::to_owned).collect()),
        None => is_nx(snapshot, dir).then(Vec::new),
    }
}

fn is_nx(snapshot: &Snapshot, dir: &str) -> bool {
    snapshot.locate(&path::join(dir, "nx.json")).1 == Entry::File
}

/// `given` configs take the place of all others.
pub fn discover(
    snapshot: &Snapshot,
    top: &str,
    tree: &Tree,
    settings: &Settings,
    given: &[FilePath],
    replaced: &[String],
) -> Discovery {
    let nx_projects = tree.named("project.json").filter(|_| is_nx(snapshot, top));
    let dirs = tree.named(MANIFEST).chain(nx_projects).map(|file| path::dirname(file)).chain([top]);
    let packages: BTreeMap<_, _> = dirs.map(|dir| (dir.to_owned(), Package::read(snapshot, dir))).collect();
    let declared = declared_packages(snapshot, top);
    let members = members(snapshot, top, &packages, declared.as_deref());
    let mut search = Search { snapshot, top, tree, packages: &packages, members: &members, left_out: BTreeMap::new() };

    let mut roots = match &settings.projects {
        _ if !given.is_empty() => search.only(given.iter().cloned().collect(), "--project names others"),
        Some(globs) => search.only(search.matching(globs), "\"projects\" in the settings does not name it"),
        None if declared.is_some() => search.without_bases(search.of_members()),
        None => search.without_bases(tree.named(CONFIG).cloned().collect()),
    };
    if given.is_empty() {
        let ignored: Vec<Pattern> = settings.ignore.iter().map(|glob| Pattern::of_glob(top, glob)).collect();
        let is_ignored = |config: &FilePath| ignored.iter().any(|pattern| pattern.covers(config));
        let reason = "\"ignore\" in the settings covers it";
        search.left_out.extend(roots.extract_if(.., is_ignored).map(|config| (config, reason)));
    }
    let is_replaced = |config: &FilePath| replaced.iter().any(|dir| dir == path::dirname(config));
    search.left_out.extend(roots.extract_if(.., is_replaced).map(|config| (config, "another checker reads it")));

    let order = BuildOrder::of_all(snapshot, &roots);
    let projects: BTreeMap<_, _> =
        order.configs.iter().map(|config| (config.path.clone(), Tsconfig::read(snapshot, &config.path))).collect();
    let mut left_out = search.left_out;
    for config in tree.named(CONFIG) {
        left_out
            .entry(config.clone())
            .or_insert("its folder is no package of the workspace, and no project references it");
    }
    left_out.retain(|config, _| !projects.contains_key(config));
    Discovery { packages, members, order, projects, left_out }
}

fn members(
    snapshot: &Snapshot,
    top: &str,
    packages: &BTreeMap<String, Package>,
    globs: Option<&[String]>,
) -> BTreeSet<String> {
    let Some(globs) = globs else { return packages.keys().cloned().collect() };
    let (refused, wanted): (Vec<_>, Vec<_>) = globs.iter().partition(|glob| glob.starts_with('!'));
    let wanted: Vec<_> = wanted.iter().map(|glob| Pattern::of_glob(top, glob)).collect();
    let refused: Vec<_> = refused.iter().map(|glob| Pattern::of_glob(top, &glob[1..])).collect();
    let is_listed = |dir: &str| wanted.iter().any(|it| it.matches(dir)) && !refused.iter().any(|it| it.covers(dir));
    let is_nx_project =
        |dir: &str| is_nx(snapshot, top) && snapshot.locate(&path::join(dir, "project.json")).1 == Entry::File;
    packages.keys().filter(|dir| *dir == top || is_listed(dir) || is_nx_project(dir)).cloned().collect()
}

pub fn checks_types(script: &str) -> bool {
    let names_types = script.contains("type") || script.split([':', '-']).any(|word| matches!(word, "tsc" | "ts"));
    (names_types || script == "check") && !["build", "gen", "watch", "dev"].iter().any(|word| script.contains(word))
}

struct Search<'a> {
    snapshot: &'a Snapshot,
    top: &'a str,
    tree: &'a Tree,
    packages: &'a BTreeMap<String, Package>,
    members: &'a BTreeSet<String>,
    left_out: BTreeMap<FilePath, &'static str>,
}

impl Search<'_> {
    fn only(&mut self, configs: BTreeSet<FilePath>, reason: &'static str) -> BTreeSet<FilePath> {
        self.left_out.extend(self.tree.named(CONFIG).map(|config| (config.clone(), reason)));
        configs
    }

    fn matching(&self, globs: &[String]) -> BTreeSet<FilePath> {
        let mut configs = BTreeSet::new();
        for pattern in globs.iter().map(|glob| Pattern::of_glob(self.top, glob)) {
            if pattern.is_literal() {
                configs.extend(config_at(self.snapshot, &pattern.base));
                continue;
            }
            let is_named = |file: &&FilePath| match path::basename(file) {
                CONFIG => pattern.matches(file) || pattern.matches(path::dirname(file)),
                name => name.starts_with("tsconfig") && name.ends_with(".json") && pattern.matches(file),
            };
            configs.extend(self.tree.below(&pattern.base).filter(is_named).cloned());
        }
        configs
    }

    fn of_members(&self) -> BTreeSet<FilePath> {
        self.members.iter().filter_map(|dir| config_at(self.snapshot, dir)).collect()
    }

    fn run_by_scripts(&self) -> BTreeSet<FilePath> {
        self.members.iter().flat_map(|dir| self.packages[dir].configs_run_by(self.snapshot, checks_types)).collect()
    }

    /// These configs and those that scripts name, but for the ones that are only there to be extended.
    fn without_bases(&mut self, mut configs: BTreeSet<FilePath>) -> BTreeSet<FilePath> {
        let scripted = self.run_by_scripts();
        let all: Vec<Tsconfig> = configs.union(&scripted).map(|it| Tsconfig::read(self.snapshot, it)).collect();
        let mut extended = BTreeSet::new();
        for config in &all {
            extended.extend(config.chain.iter().filter(|base| path::dirname(base) != config.home()));
        }
        let homes: BTreeSet<&str> = all.iter().map(Tsconfig::home).collect();
        for config in all.iter().filter(|it| extended.contains(&it.path) && !scripted.contains(&it.path)) {
            let has_references = BuildOrder::read(self.snapshot, &config.path).configs.len() > 1;
            if !has_references && !self.has_own_sources(config, &homes) {
                configs.remove(&config.path);
                self.left_out.insert(config.path.clone(), "it is only a base that other configs extend");
            }
        }
        &configs | &scripted
    }

    /// A base lists all that is below it only by default. That makes neither the packages its own, nor its tools' files.
    fn has_own_sources(&self, config: &Tsconfig, homes: &BTreeSet<&str>) -> bool {
        let home = config.home();
        let is_anothers = |file: &str| {
            let mut between = path::ancestors(file).take_while(|dir| *dir != home);
            between.any(|dir| homes.contains(dir) || self.packages.contains_key(dir))
        };
        let is_above_packages = self.members.iter().any(|dir| path::below(home, dir).is_some());
        let is_for_tools = |file: &str| match path::below(home, file) {
            Some(inside) if is_above_packages => !inside.starts_with("src/"),
            _ => path::basename(file).contains(".config."),
        };
        config.roots(self.tree).iter().any(|file| !is_anothers(file) && (config.lists_files() || !is_for_tools(file)))
    }
}

/// The names of the workspace's packages that are installed as a copy and not as a link, as pnpm's `injected` does.
pub fn installed_as_copies(snapshot: &Snapshot, discovery: &Discovery) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for user in discovery.members.iter().map(|dir| &discovery.packages[dir]) {
        let is_copy = |name: &&String| {
            let places = path::ancestors(&user.dir).map(|dir| path::join(dir, &format!("node_modules/{name}")));
            let found = places.map(|place| snapshot.locate(&place)).find(|(_, it)| *it == Entry::Dir);
            found.is_some_and(|(real, _)| in_node_modules(&path::relative(&user.dir, &real)))
        };
        names.extend(user.local_dependencies().filter(is_copy).cloned());
    }
    names
}
