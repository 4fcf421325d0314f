//! Which folders could import from which. A project can read only the areas to which its own files lead.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::builds::Inputs;
use super::package::Package;
use super::tsconfig::Tsconfig;
use crate::base::path::{self, FilePath};
use crate::typescript::files::{in_node_modules, package_of};
use crate::typescript::implied_imports::{HELPER_LIBRARY, jsx_runtimes};
use crate::typescript::test_files::is_test;
use crate::vfs::Entry;

pub type AreaId = usize;
pub type Needs = FxHashSet<AreaId>;

/// The files of one folder, or all of one folder of output.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Place {
    pub dir: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Sources,
    /// Tests and tools' configs. They import much that a package's users never read.
    Tools,
    Output,
}

#[derive(Clone, Default)]
pub struct Area {
    /// Every specifier in its files.
    pub specifiers: FxHashSet<String>,
    by_path: BTreeSet<AreaId>,
    /// Where each name leads unless a project has an alias for it.
    by_name: BTreeMap<String, Rc<[AreaId]>>,
}

#[derive(Default)]
pub struct Areas {
    all: IndexMap<Place, Area, FxBuildHasher>,
    /// Each folder of output, with the folder of the package that it is built from.
    outputs: FxHashMap<String, String>,
}

impl Areas {
    pub fn new(outputs: FxHashMap<String, String>) -> Self {
        Self { all: IndexMap::default(), outputs }
    }

    pub fn output_above<'p>(&self, path: &'p str) -> Option<&'p str> {
        path::ancestors(path).find(|dir| self.outputs.contains_key(*dir))
    }

    /// `file` may lack its extension.
    fn place_of(&self, file: &str) -> Place {
        if let Some(dir) = self.output_above(file) {
            return Place { dir: dir.to_owned(), kind: Kind::Output };
        }
        let name = path::basename(file);
        let is_tool = name.contains(".config") || is_test(name) || is_test(&format!("{name}.ts"));
        Place { dir: path::dirname(file).to_owned(), kind: if is_tool { Kind::Tools } else { Kind::Sources } }
    }

    pub fn of_file(&self, file: &str) -> Option<(AreaId, &Area)> {
        self.all.get_full(&self.place_of(file)).map(|(id, _, area)| (id, area))
    }

    pub fn places(&self) -> impl Iterator<Item = (AreaId, &Place)> {
        self.all.keys().enumerate()
    }

    /// The areas to which the files of this one lead, with no project's aliases.
    pub fn leads(&self, id: AreaId) -> impl Iterator<Item = AreaId> {
        let area = &self.all[id];
        area.by_path.iter().chain(area.by_name.values().flat_map(|ids| ids.iter())).copied()
    }

    fn id_of(&mut self, file: &str) -> AreaId {
        let entry = self.all.entry(self.place_of(file));
        let id = entry.index();
        entry.or_default();
        id
    }
}

/// Joins the areas up.
pub struct Mapper<'a> {
    inputs: &'a Inputs<'a>,
    pub areas: Areas,
    package_names: FxHashSet<&'a str>,
    /// By the nearest folder with a manifest or a `node_modules`, and the specifier.
    resolved: FxHashMap<(String, String), Rc<[AreaId]>>,
}

impl<'a> Mapper<'a> {
    pub fn new(inputs: &'a Inputs<'a>, areas: Areas) -> Self {
        let package_names = inputs.discovery.packages.values().filter_map(Package::name).collect();
        Self { inputs, areas, package_names, resolved: FxHashMap::default() }
    }

    pub fn add_file(&mut self, file: &str, specifiers: &[String]) {
        let (id, dir) = (self.areas.id_of(file), path::dirname(file));
        for specifier in specifiers {
            if !self.areas.all[id].specifiers.insert(specifier.clone()) {
                continue;
            }
            if is_path(specifier) {
                let reached = self.at_path(&path::resolve(dir, specifier));
                self.areas.all[id].by_path.extend(reached);
            } else {
                let reached = self.by_name(dir, specifier);
                self.areas.all[id].by_name.insert(specifier.clone(), reached);
            }
        }
    }

    /// A declaration file imports no more from outside its package than the sources did.
    pub fn join_outputs(&mut self) {
        let mut by_package: FxHashMap<&str, Area> =
            self.areas.outputs.values().map(|it| (&**it, Area::default())).collect();
        for (place, area) in self.areas.all.iter().filter(|(place, _)| place.kind == Kind::Sources) {
            let Some(package) = path::ancestors(&place.dir).find(|dir| by_package.contains_key(dir)) else { continue };
            let is_outside = |id: &&AreaId| path::common(package, &self.areas.all.keys()[**id].dir) != package;
            let sum = by_package.get_mut(package).expect("just found");
            sum.by_path.extend(area.by_path.iter().filter(is_outside));
            sum.by_name.extend(area.by_name.clone());
        }
        let joined: Vec<_> =
            self.areas.outputs.iter().map(|(dir, it)| (dir.clone(), by_package[&**it].clone())).collect();
        for (dir, area) in joined {
            let id = self.areas.id_of(&dir);
            self.areas.all[id] = area;
        }
    }

    /// The areas of the files that a path can mean: with an extension added, or as a folder.
    fn at_path(&mut self, named: &str) -> Vec<AreaId> {
        let Inputs { snapshot, tree, discovery, conditions } = self.inputs;
        let mut files = vec![named.to_owned(), path::join(named, "index")];
        files.extend(discovery.packages.get(named).map(|it| it.targets_of(".", conditions)).unwrap_or_default());
        if !tree.links.is_empty() {
            let with_extension = tree.links.iter().filter(|(link, _)| files.iter().any(|file| link.starts_with(file)));
            let mut real: Vec<String> = with_extension.map(|(_, real)| real.clone()).collect();
            real.extend(files.iter().map(|file| snapshot.peek(file).0));
            files.extend(real);
        }
        files.iter().map(|file| self.areas.id_of(file)).collect()
    }

    fn all_below(&mut self, dir: &str) -> Vec<AreaId> {
        let tree = self.inputs.tree;
        tree.below(dir).chain(tree.files.get(dir)).map(|file| self.areas.id_of(file)).collect()
    }

    fn by_name(&mut self, dir: &str, specifier: &str) -> Rc<[AreaId]> {
        let Inputs { tree, discovery, .. } = self.inputs;
        let decides = |dir: &&str| tree.installs.contains(*dir) || discovery.packages.contains_key(*dir);
        let key = (path::ancestors(dir).find(decides).unwrap_or(dir).to_owned(), specifier.to_owned());
        if let Some(known) = self.resolved.get(&key) {
            return known.clone();
        }
        // `imports` can lead in a circle.
        self.resolved.insert(key.clone(), Rc::default());
        let reached: Rc<[AreaId]> = self.resolve(&key.0, specifier).into();
        self.resolved.insert(key, reached.clone());
        reached
    }

    fn resolve(&mut self, dir: &str, specifier: &str) -> Vec<AreaId> {
        let Inputs { discovery, conditions, .. } = self.inputs;
        let own = path::ancestors(dir).find_map(|above| discovery.packages.get(above));
        let mut reached = Vec::new();
        if specifier.starts_with('#') {
            let Some(own) = own else { return reached };
            for target in own.imports_of(specifier, conditions) {
                match is_path(&target) {
                    true => reached.extend(self.at_path(&path::resolve(&own.dir, &target))),
                    false => reached.extend(&*self.by_name(dir, &target)),
                }
            }
            return reached;
        }
        let name = package_of(specifier);
        let subpath = format!(".{}", &specifier[name.len()..]);
        let types = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));
        let itself = own.filter(|own| own.name() == Some(name)).map(|own| own.dir.clone());
        for folder in [itself, self.installed(dir, name), self.installed(dir, &types)].into_iter().flatten() {
            reached.extend(self.in_package(&folder, &subpath));
        }
        reached
    }

    /// The real folder of the package that `dir` finds by this name.
    fn installed(&self, dir: &str, name: &str) -> Option<String> {
        let place = |above| self.inputs.snapshot.locate(&path::resolve(above, &format!("node_modules/{name}")));
        path::ancestors(dir).map(place).find(|(_, entry)| *entry == Entry::Dir).map(|(real, _)| real)
    }

    fn in_package(&mut self, folder: &str, subpath: &str) -> Vec<AreaId> {
        let package = Package::read(self.inputs.snapshot, folder);
        if self.inputs.discovery.packages.contains_key(folder) || !in_node_modules(folder) {
            let targets = package.targets_of(subpath, self.inputs.conditions);
            return targets.iter().flat_map(|target| self.at_path(target)).collect();
        }
        // An installed package can import one of the workspace, as a plugin does its host.
        let is_ours = |name: &&String| self.package_names.contains(name.as_str());
        let ours: Vec<String> =
            package.dependencies().filter(is_ours).filter_map(|it| self.installed(folder, it)).collect();
        ours.iter().filter(|dir| !in_node_modules(dir)).flat_map(|dir| self.all_of_package(dir)).collect()
    }

    fn all_of_package(&mut self, dir: &str) -> Vec<AreaId> {
        let mut reached = self.all_below(dir);
        reached.extend(self.at_path(dir));
        reached
    }

    /// The areas that a project reads whatever its files import.
    fn start_of(&mut self, config: &Tsconfig) -> Vec<AreaId> {
        let Inputs { snapshot, tree, .. } = self.inputs;
        let mut start: Vec<AreaId> = config.roots(tree).iter().map(|file| self.areas.id_of(file)).collect();
        let linked = tree.links.iter().filter(|(link, _)| config.could_list_in(link)).map(|(_, real)| real.clone());
        for dir in linked.chain(config.paths("typeRoots")).chain(config.paths("rootDirs")) {
            start.extend(self.all_below(&dir));
        }
        let mut implied: Vec<String> = config.words("types").into_iter().map(str::to_owned).collect();
        implied.extend(jsx_runtimes(config.words("jsxImportSource").first().unwrap_or(&"react")));
        implied.push(HELPER_LIBRARY.to_owned());
        if !config.has("types") || config.words("types").contains(&"*") {
            let installs = path::ancestors(config.home()).filter(|dir| tree.installs.contains(*dir));
            let folders = installs.flat_map(|dir| snapshot.children(&path::join(dir, "node_modules/@types")).folders);
            implied.extend(folders.map(|name| format!("@types/{name}")));
        }
        for specifier in implied {
            if is_path(&specifier) {
                start.extend(self.at_path(&path::resolve(config.home(), &specifier)));
            } else {
                let installed = self.by_name(config.home(), &specifier);
                start.extend(self.through_aliases(config, &specifier, &installed));
            }
        }
        start
    }

    fn through_aliases(&mut self, config: &Tsconfig, specifier: &str, otherwise: &[AreaId]) -> Vec<AreaId> {
        let aliases = config.aliases_of(specifier);
        let exists = |alias: &String| {
            let ends = ["", ".ts", ".tsx", ".d.ts", "/index.ts", "/index.tsx"];
            ends.iter().any(|end| self.inputs.tree.files.contains(&*format!("{alias}{end}")))
        };
        let mut reached = if aliases.iter().any(exists) { Vec::new() } else { otherwise.to_vec() };
        reached.extend(aliases.iter().flat_map(|alias| self.at_path(alias)));
        reached
    }

    /// Every area that the project could read. `referenced` are the folders that the projects it references write to.
    pub fn needs_of(&mut self, config: &Tsconfig, referenced: &[String]) -> Needs {
        let mut pending = self.start_of(config);
        pending.extend(referenced.iter().map(|dir| self.areas.id_of(dir)));
        let has_aliases = config.has("paths") || config.has("baseUrl");
        let (mut needs, mut seen_names) = (Needs::default(), FxHashSet::default());
        while let Some(id) = pending.pop() {
            if !needs.insert(id) {
                continue;
            }
            if !has_aliases {
                pending.extend(self.areas.leads(id));
                continue;
            }
            pending.extend(&self.areas.all[id].by_path);
            for (specifier, installed) in self.areas.all[id].by_name.clone() {
                if seen_names.insert((specifier.clone(), installed.clone())) {
                    pending.extend(self.through_aliases(config, &specifier, &installed));
                }
            }
        }
        needs
    }

    /// The closed folders of the tree that some area lies in.
    pub fn closed_folders_in_use(&self) -> BTreeSet<FilePath> {
        let places = self.areas.all.keys().filter(|place| place.kind != Kind::Output);
        let closed = |place: &'_ Place| {
            path::ancestors(&place.dir).find(|dir| self.inputs.tree.closed.contains(*dir)).map(FilePath::from)
        };
        places.filter_map(closed).collect()
    }
}

fn is_path(specifier: &str) -> bool {
    matches!(specifier, "." | "..")
        || specifier.starts_with("./")
        || specifier.starts_with("../")
        || path::root_len(specifier) > 0
}
