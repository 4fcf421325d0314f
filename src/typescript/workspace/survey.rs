//! A workspace in one snapshot, and which of its projects a change could reach.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::areas::{AreaId, Areas, Kind, Mapper, Needs};
use super::builds::{Build, Builds, Inputs};
use super::discovery::{Discovery, discover, installed_as_copies};
use super::mentions::mentions;
use super::pattern::Pattern;
use super::settings::Settings;
use super::tree::Tree;
use super::tsconfig::Tsconfig;
use crate::base::path::{self, FilePath};
use crate::typescript::files::{in_node_modules, is_declaration, is_followed, may_import};
use crate::typescript::manifest::{IDENTITY_FIELDS, MANIFEST, RESOLUTION_FIELDS, fields_differ};
use crate::vfs::Snapshot;

/// What decides, besides the files, which projects a workspace has.
#[derive(Clone, PartialEq)]
pub struct Choice {
    pub top: String,
    /// Those that the caller named, if any.
    pub configs: Vec<FilePath>,
    pub settings: Settings,
    /// See `Target::replaced`.
    pub replaced: Vec<String>,
}

/// The specifiers in a text, by its hash.
type Mentions = FxHashMap<u64, Rc<[String]>>;

pub struct Survey {
    pub choice: Choice,
    pub(super) tree: Tree,
    pub(super) discovery: Discovery,
    pub(super) areas: Areas,
    /// By the config whose program prints it.
    pub(super) builds: BTreeMap<FilePath, Rc<Build>>,
    pub(super) untold: BTreeMap<String, BTreeSet<String>>,
    /// For each project, and each config that only builds.
    pub(super) readers: BTreeMap<FilePath, Reader>,
    /// The names of the packages that are installed as copies.
    pub(super) copied: BTreeSet<String>,
    ignored: Vec<Pattern>,
    mentions: Mentions,
}

pub(super) struct Reader {
    pub needs: Needs,
    /// The configs that it extends or references, with itself.
    configs: BTreeSet<FilePath>,
    /// Where it is not, any change could reach it.
    is_understood: bool,
}

impl Survey {
    /// Every source is read, so that a later sweep of the disk notices a change to any.
    #[tracing::instrument(name = "survey", skip_all)]
    pub fn of(snapshot: &Snapshot, choice: Choice, earlier: Option<&Self>) -> Self {
        let mut tree = Tree::of(snapshot, &choice.top);
        let discovery = discover(snapshot, &choice.top, &tree, &choice.settings, &choice.configs, &choice.replaced);
        let conditions =
            discovery.projects.values().flat_map(|it| it.words("customConditions")).map(str::to_owned).collect();
        let Builds { told, extra_configs, untold } =
            Builds::of(&Inputs { snapshot, tree: &tree, discovery: &discovery, conditions: &conditions });
        let configs: BTreeMap<_, _> = discovery.projects.iter().chain(&extra_configs).collect();
        let outputs: FxHashMap<_, _> =
            told.values().flat_map(|it| it.folders.iter().map(|dir| (dir.clone(), it.package.clone()))).collect();
        let mut known = earlier.map(|it| it.mentions.clone()).unwrap_or_default();

        // A folder that is hidden or ignored is opened once something leads there, and can itself lead further.
        let (areas, readers) = loop {
            let areas = Areas::new(outputs.clone());
            tree.files.retain(|file| areas.output_above(file).is_none());
            tree.closed.retain(|dir| areas.output_above(dir).is_none());
            let inputs = Inputs { snapshot, tree: &tree, discovery: &discovery, conditions: &conditions };
            let mut mapper = Mapper::new(&inputs, areas);
            known = add_files(&mut mapper, &inputs, &known);
            let readers: BTreeMap<_, _> = configs
                .iter()
                .map(|(path, config)| ((*path).clone(), reader(&mut mapper, config, &discovery)))
                .collect();
            let mut to_open = mapper.closed_folders_in_use();
            let listed = tree.closed.iter().filter(|dir| configs.values().any(|config| config.could_list_in(dir)));
            to_open.extend(listed.map(|dir| dir.as_str().into()));
            if to_open.is_empty() {
                break (mapper.areas, readers);
            }
            for dir in to_open {
                tree.enter(snapshot, &choice.top, &dir);
            }
        };
        let builds = told.into_iter().map(|(config, build)| (config, Rc::new(build))).collect();
        let ignored = choice.settings.ignore.iter().map(|glob| Pattern::of_glob(&choice.top, glob)).collect();
        let copied = installed_as_copies(snapshot, &discovery);
        Self { choice, tree, discovery, areas, builds, untold, readers, copied, ignored, mentions: known }
    }

    /// Whether it also serves for `to`, which follows the snapshot `from` that it serves for.
    pub fn holds_for(&self, from: &Snapshot, to: &Snapshot) -> bool {
        let imports_nothing_new = |file: &FilePath| {
            let (Some((_, area)), Some(source)) = (self.areas.of_file(file), to.peek_text(file)) else { return false };
            mentions(&source.text).iter().all(|specifier| area.specifiers.contains(specifier))
        };
        // A bundler's config tells its entries.
        let is_plain = |file: &FilePath| may_import(file) && !path::basename(file).contains(".config.");
        let changes = to.changes_since(from);
        let mut read = changes.edited.iter().filter(|file| from.was_read(file));
        !changes.changes_names()
            && read.all(|file| is_plain(file) && (!self.follows(file) || imports_nothing_new(file)))
    }

    pub fn projects(&self) -> impl Iterator<Item = &FilePath> {
        self.discovery.projects.keys()
    }

    pub fn is_project(&self, config: &str) -> bool {
        self.discovery.projects.contains_key(config)
    }

    pub fn left_out(&self) -> &BTreeMap<FilePath, &'static str> {
        &self.discovery.left_out
    }

    pub fn package_folders(&self) -> impl Iterator<Item = &str> {
        self.discovery.members.iter().map(String::as_str).chain(self.projects().map(|config| path::dirname(config)))
    }

    pub fn files(&self) -> impl Iterator<Item = &FilePath> {
        self.tree.files.iter()
    }

    pub fn follows(&self, file: &str) -> bool {
        self.tree.files.contains(file)
    }

    pub fn ignores(&self, file: &str) -> bool {
        self.ignored.iter().any(|pattern| pattern.covers(file))
    }

    pub fn is_output(&self, path: &str) -> bool {
        self.areas.output_above(path).is_some()
    }

    pub fn builders(&self) -> impl Iterator<Item = &FilePath> {
        self.builds.keys()
    }

    /// Whether it is a project, or a config that only builds.
    pub fn knows(&self, config: &str) -> bool {
        self.readers.contains_key(config)
    }

    pub fn build_of(&self, config: &str) -> Option<&Rc<Build>> {
        self.builds.get(config)
    }

    pub(super) fn areas_where(&self, is_wanted: impl Fn(&str, Kind) -> bool) -> impl Iterator<Item = AreaId> {
        self.areas.places().filter(move |(_, place)| is_wanted(&place.dir, place.kind)).map(|(id, _)| id)
    }

    pub fn readers_of(&self, files: &BTreeSet<&str>) -> BTreeSet<FilePath> {
        let areas: Needs = files.iter().filter_map(|file| Some(self.areas.of_file(file)?.0)).collect();
        let reads = |reader: &Reader| areas.iter().any(|area| reader.needs.contains(area));
        self.readers.iter().filter(|(_, reader)| reads(reader)).map(|(config, _)| config.clone()).collect()
    }

    /// The configs that could read a file in which the snapshots differ, or one of the `rebuilt` outputs.
    pub fn reached(&self, snapshots: [&Snapshot; 2], rebuilt: &[&Build]) -> BTreeSet<FilePath> {
        let changes = snapshots[1].changes_since(snapshots[0]);
        let mut touched = Needs::default();
        for file in changes.paths().filter(|file| is_followed(file)) {
            touched.extend(self.touched_by(file, snapshots));
        }
        for moved in snapshots[1].layout_changes_since(snapshots[0]).iter().filter(|it| !self.is_output(it)) {
            let is_link = snapshots.iter().any(|snapshot| snapshot.peek(moved).0 != **moved);
            touched
                .extend(self.areas_where(|dir, _| is_within(moved, dir) || (is_link && dir == path::dirname(moved))));
        }
        touched.extend(rebuilt.iter().flat_map(|it| &it.folders).filter_map(|dir| Some(self.areas.of_file(dir)?.0)));

        let is_any_source = changes.paths().any(|file| is_followed(file));
        let patches_package =
            changes.paths().any(|file| in_node_modules(file) && snapshots[1].overlay().contains_key(file));
        let is_reached = |reader: &Reader| {
            patches_package
                || (is_any_source && !reader.is_understood)
                || touched.iter().any(|area| reader.needs.contains(area))
                || changes.paths().any(|file| reader.configs.contains(file))
        };
        self.readers.iter().filter(|(_, reader)| is_reached(reader)).map(|(config, _)| config.clone()).collect()
    }

    fn touched_by(&self, file: &FilePath, snapshots: [&Snapshot; 2]) -> Vec<AreaId> {
        if self.is_output(file) {
            return Vec::new(); // What a build left on the disk is not read.
        }
        let mut touched: Vec<AreaId> = self.areas.of_file(file).map(|(id, _)| id).into_iter().collect();
        let folder = path::dirname(file);
        if path::basename(file) == MANIFEST
            && fields_differ(snapshots, file, &[IDENTITY_FIELDS, RESOLUTION_FIELDS].concat())
        {
            touched.extend(self.areas_where(|dir, _| is_within(folder, dir)));
        } else if is_declaration(file) || !may_import(file) {
            // Nothing is printed for it, so output imports it where it is.
            let builds = self.builds.values().filter(|build| is_within(&build.package, folder));
            touched.extend(builds.flat_map(|it| &it.folders).filter_map(|dir| Some(self.areas.of_file(dir)?.0)));
        }
        touched
    }
}

pub(super) fn is_within(dir: &str, path: &str) -> bool {
    dir == path || path::below(dir, path).is_some()
}

/// Returns the mentions of the files that there are now.
fn add_files(mapper: &mut Mapper, inputs: &Inputs, known: &Mentions) -> Mentions {
    let mut present = Mentions::default();
    for file in &inputs.tree.files {
        let Some(source) = inputs.snapshot.read(file).filter(|_| may_import(file)) else { continue };
        let specifiers = known.get(&source.hash).cloned().unwrap_or_else(|| mentions(&source.text).into());
        mapper.add_file(file, &specifiers);
        present.insert(source.hash, specifiers);
    }
    mapper.join_outputs();
    present
}

fn reader(mapper: &mut Mapper, config: &Tsconfig, discovery: &Discovery) -> Reader {
    let referenced = discovery.order.read_by(&config.path);
    let referenced: Vec<&Tsconfig> = referenced.iter().filter_map(|it| discovery.projects.get(*it)).collect();
    let outputs: Vec<String> = referenced.iter().flat_map(|it| it.output_folders()).collect();
    let mut configs: BTreeSet<FilePath> = referenced.iter().chain([&config]).flat_map(|it| it.chain.clone()).collect();
    configs.extend(discovery.order.config(&config.path).into_iter().flat_map(|it| it.references.clone()));
    Reader { needs: mapper.needs_of(config, &outputs), configs, is_understood: config.is_understood }
}
