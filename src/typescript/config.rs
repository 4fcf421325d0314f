//! What is read from a tsconfig before any compiler is: where it is, and which projects it references.

use std::collections::BTreeSet;

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use serde_json::Value;

use crate::base::error::{Error, Result};
use crate::base::path::{self, FilePath};
use crate::vfs::{Entry, Snapshot};

pub const REDIRECT_OPTION: &str = "disableSourceOfProjectReferenceRedirect";

/// The real path of the tsconfig that `project` names: a file, or a folder that has one.
pub fn find_config(snapshot: &Snapshot, project: &str) -> Result<FilePath> {
    let is_folder = snapshot.peek(project).1 == Entry::Dir;
    let named = if is_folder { path::join(project, "tsconfig.json") } else { project.to_owned() };
    // Paths in a tsconfig start at its name, also where that is a link.
    let config = path::join(&snapshot.peek(path::dirname(&named)).0, path::basename(&named));
    match snapshot.peek(&config).1 {
        Entry::File => Ok(config.into()),
        Entry::Unreadable(cause) => Err(Error::io("read", named, cause)),
        _ => Err(Error::MissingConfig(named)),
    }
}

/// One tsconfig among those that a root references.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Config {
    pub path: FilePath,
    pub references: Vec<FilePath>,
    /// It lists no file, and only references others.
    pub is_solution: bool,
}

impl Config {
    /// One that references nothing.
    pub fn plain(path: &FilePath) -> Self {
        Self { path: path.clone(), references: Vec::new(), is_solution: false }
    }
}

/// The projects in the order in which `tsc -b` builds them: each after those that it references.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct BuildOrder {
    /// A config that does not exist is left out. The compiler reports it where it is referenced.
    pub configs: Vec<Config>,
    /// The configs that lead to a cycle of references, if there is one.
    pub cycle: Option<Vec<FilePath>>,
}

/// A reference can say `"circular": true`, which allows the cycles below it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cycles {
    Refused,
    Allowed,
}

impl BuildOrder {
    pub fn read(snapshot: &Snapshot, root: &FilePath) -> Self {
        Self::of_all(snapshot, [root])
    }

    pub fn of_all<'r>(snapshot: &Snapshot, roots: impl IntoIterator<Item = &'r FilePath>) -> Self {
        let mut order = Self::default();
        for root in roots {
            order.visit(snapshot, root, &mut Vec::new(), Cycles::Refused);
        }
        order
    }

    pub fn config(&self, path: &str) -> Option<&Config> {
        self.configs.iter().find(|config| &*config.path == path)
    }

    /// The projects whose output this one reads because it references them, directly or not.
    pub fn read_by(&self, path: &str) -> BTreeSet<&FilePath> {
        let mut pending: Vec<&Config> = self.config(path).filter(|config| !config.is_solution).into_iter().collect();
        let mut read = BTreeSet::new();
        while let Some(config) = pending.pop() {
            let referenced = config.references.iter().filter_map(|other| self.config(other));
            pending.extend(referenced.filter(|other| read.insert(&other.path)));
        }
        read
    }

    fn visit(&mut self, snapshot: &Snapshot, config: &FilePath, open: &mut Vec<FilePath>, cycles: Cycles) {
        if open.contains(config) {
            if cycles == Cycles::Refused {
                self.cycle.get_or_insert_with(|| open.clone());
            }
            return;
        }
        if self.configs.iter().any(|known| known.path == *config) {
            return;
        }
        let Some(source) = snapshot.read(config) else { return };
        // The compiler reports a config that does not parse. `references` is never inherited through `extends`.
        let json: Value = jsonc_parser::parse_to_serde_value(&source.text, &Default::default()).unwrap_or_default();
        let mut references = Vec::new();
        open.push(config.clone());
        for reference in json["references"].as_array().into_iter().flatten() {
            let Some(written) = reference["path"].as_str() else { continue };
            let named = path::resolve(path::dirname(config), written);
            let referenced: FilePath =
                if named.ends_with(".json") { named } else { path::join(&named, "tsconfig.json") }.into();
            self.visit(
                snapshot,
                &referenced,
                open,
                if reference["circular"] == true { Cycles::Allowed } else { cycles },
            );
            references.push(referenced);
        }
        open.pop();
        self.configs.push(Config { path: config.clone(), references, is_solution: lists_nothing(&json) });
    }

    /// Whether a project with sources of its own references this one, and so reads its output.
    pub fn is_depended_on(&self, config: &FilePath) -> bool {
        let reads_it = |other: &Config| !other.is_solution || self.is_below_sources(&other.path);
        self.configs.iter().any(|other| other.references.contains(config) && reads_it(other))
    }

    fn is_below_sources(&self, config: &FilePath) -> bool {
        self.configs.iter().any(|other| !other.is_solution && other.references.contains(config))
    }
}

fn lists_nothing(json: &Value) -> bool {
    let is_empty = |field: &str| json[field].as_array().is_some_and(Vec::is_empty);
    let is_absent = |field: &str| json[field].is_null() && json["extends"].is_null();
    (is_empty("files") && (is_empty("include") || is_absent("include"))) || (is_empty("include") && is_absent("files"))
}

/// The byte at which to insert what text, so that `option` is the last of the `compilerOptions` and counts.
pub fn insertion_of_option(text: &str, option: &str) -> Option<(usize, String)> {
    let Node::Object(top) = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).ok()?.value?
    else {
        return None;
    };
    let (object, member) = match top.get_object("compilerOptions") {
        Some(options) => (options, option.to_owned()),
        None => (&top, format!(r#""compilerOptions":{{{option}}}"#)),
    };
    Some(match object.properties.last() {
        Some(last) => (last.end(), format!(",{member}")),
        None => (object.start() + 1, member),
    })
}
