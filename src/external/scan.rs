//! Reads from a snapshot what its mirror is to hold. All of it goes into the read set, so a later change is noticed.

use super::node_modules::{self, NODE_MODULES};
use super::python::environment;
use super::tool::{Family, Tool};
use super::tree::{Item, Kind, Tree};
use crate::base::path;
use crate::vfs::{Changes, Entry, Snapshot};

/// The part of the disk that one checker is shown.
pub struct Site {
    pub tool: &'static Tool,
    /// The folder in which the tool runs.
    pub root: String,
    /// All below this folder is mirrored, since settings and imports can lead out of `root`.
    pub top: String,
    pub environment: Option<String>,
}

impl Site {
    pub fn new(tool: &'static Tool, snapshot: &Snapshot, root: &str, home: &str) -> Self {
        let git = path::ancestors(root).find(|dir| snapshot.peek(&path::join(dir, ".git")).1 != Entry::Missing);
        let top = git.unwrap_or_else(|| path::common(root, home));
        let environment = if tool.family == Family::Python { environment::find(snapshot, root, top) } else { None };
        Self { tool, root: root.to_owned(), top: top.to_owned(), environment }
    }

    #[tracing::instrument(skip_all)]
    pub fn scan(&self, snapshot: &Snapshot) -> Tree {
        let mut scan = Scan { site: self, snapshot, tree: Tree::default(), unread: Vec::new() };
        scan.folder(&self.top);
        scan.surroundings();
        scan.files_named_by_configs();
        scan.tree
    }

    /// `earlier` after `changes`, which lead to `snapshot`.
    pub fn follow(&self, earlier: &Tree, changes: &Changes, snapshot: &Snapshot) -> Tree {
        if changes.changes_names() || changes.edited.iter().any(|file| earlier.kind(file) != Some(Kind::Source)) {
            return self.scan(snapshot);
        }
        let mut tree = earlier.clone();
        for file in &changes.edited {
            tree.items.extend(snapshot.read(file).map(|text| (file.clone(), Item::File(Kind::Source, text))));
        }
        tree
    }

    /// Whether a folder holds the user's own files, and not what is installed, built or cached.
    pub fn is_own_folder(&self, snapshot: &Snapshot, dir: &str) -> bool {
        let name = path::basename(dir);
        let is_cache = || snapshot.peek(&path::join(dir, "CACHEDIR.TAG")).1 == Entry::File;
        !matches!(name, ".git" | NODE_MODULES)
            && !self.tool.family.generates(name)
            && !environment::is_environment(snapshot, dir)
            && !is_cache()
    }
}

struct Scan<'a> {
    site: &'a Site,
    snapshot: &'a Snapshot,
    tree: Tree,
    /// The JSON and TOML files that were passed over.
    unread: Vec<String>,
}

impl Scan<'_> {
    fn folder(&mut self, dir: &str) {
        let Site { tool, top, .. } = self.site;
        self.tree.put(dir, Item::Folder);
        let children = self.snapshot.children(dir);
        for file in children.files.iter().map(|name| path::join(dir, name)) {
            self.file(file);
        }
        for name in &children.folders {
            let folder = path::join(dir, name);
            if tool.family == Family::Svelte && name == NODE_MODULES {
                node_modules::add(&mut self.tree, self.snapshot, top, &folder);
            } else if tool.family == Family::Python && environment::is_environment(self.snapshot, &folder) {
                // The tool's settings may name this one, and not the one that is active.
                environment::add(&mut self.tree, self.snapshot, &folder);
            } else if self.site.is_own_folder(self.snapshot, &folder) {
                match self.link_at(&folder) {
                    Some(link) => self.tree.put(&folder, link),
                    None => self.folder(&folder),
                }
            }
        }
    }

    fn link_at(&self, at: &str) -> Option<Item> {
        let real = self.snapshot.locate(at).0;
        let is_inside = real == self.site.top || path::below(&self.site.top, &real).is_some();
        (real != at).then_some(if is_inside { Item::Alias(real) } else { Item::Outside(real) })
    }

    fn file(&mut self, file: String) {
        let tool = self.site.tool;
        if let Some(kind) = tool.kind_of(&file) {
            return self.read(&file, kind);
        }
        if tool.family.notices(&file) && path::basename(&file) != ".git" {
            self.tree.put(&file, Item::Name);
        }
        if matches!(path::extension(&file), "json" | "toml") {
            self.unread.push(file);
        }
    }

    fn read(&mut self, file: &str, kind: Kind) {
        let Some(text) = self.snapshot.read(file) else { return };
        match self.link_at(file) {
            Some(Item::Alias(real)) if self.site.tool.kind_of(&real).is_some() => {
                self.tree.put(file, Item::Alias(real))
            }
            _ => self.tree.put(file, Item::File(kind, text)),
        }
    }

    /// What the tool finds by looking upwards.
    fn surroundings(&mut self) {
        let Site { tool, top, environment, .. } = self.site;
        // Ignore files count only in a repository.
        let git = path::join(top, ".git");
        if self.snapshot.peek(&git).1 != Entry::Missing {
            self.tree.put(&git, Item::Folder);
            self.read(&path::join(&git, "info/exclude"), Kind::Installed);
        }
        if let Some(environment) = environment.as_ref().filter(|dir| !self.tree.items.contains_key(&***dir)) {
            environment::add(&mut self.tree, self.snapshot, environment);
        }
        for dir in path::ancestors(top).skip(1) {
            for settings in tool.settings {
                self.read(&path::join(dir, settings.name), Kind::Config);
            }
            if tool.family == Family::Svelte {
                node_modules::add(&mut self.tree, self.snapshot, top, &path::join(dir, NODE_MODULES));
            }
        }
    }

    /// A config can extend another, or name a baseline, under any name.
    fn files_named_by_configs(&mut self) {
        loop {
            let configs: Vec<_> = self.tree.files().filter(|(_, kind, _)| *kind == Kind::Config).collect();
            let is_named = |file: &mut String| {
                let quoted = ['"', '\''].map(|quote| format!("{}{quote}", path::basename(file)));
                configs.iter().any(|(.., config)| quoted.iter().any(|name| config.text.contains(name)))
            };
            let named: Vec<String> = self.unread.extract_if(.., is_named).collect();
            if named.is_empty() {
                return;
            }
            for file in named {
                self.read(&file, Kind::Config);
            }
        }
    }
}
