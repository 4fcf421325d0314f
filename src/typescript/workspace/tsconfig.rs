//! A tsconfig with all that it extends, as far as that tells which files its project could read and write.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::package::Package;
use super::pattern::{Pattern, star_of};
use super::tree::Tree;
use crate::base::path::{self, FilePath};
use crate::typescript::files::{is_javascript, may_import, package_of};
use crate::vfs::{Entry, Snapshot};

const CONFIG_DIR: &str = "${configDir}";
const LISTS: [&str; 3] = ["files", "include", "exclude"];

/// A value, with the folder of the config that wrote it.
struct Written {
    value: Value,
    dir: String,
}

pub struct Tsconfig {
    pub path: FilePath,
    /// The real paths of itself and of all that it extends.
    pub chain: BTreeSet<FilePath>,
    /// False where a compiler may read something that it extends, and this could not.
    pub is_understood: bool,
    /// Its `compilerOptions`, and its lists of files.
    fields: BTreeMap<String, Written>,
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
}

impl Tsconfig {
    pub fn read(snapshot: &Snapshot, config: &FilePath) -> Self {
        let (chain, fields, include, exclude) = Default::default();
        let mut read = Self { path: config.clone(), chain, is_understood: true, fields, include, exclude };
        read.merge(snapshot, config, &mut Vec::new());
        let patterns = |paths: Vec<String>| paths.iter().map(|it| Pattern::of_tsconfig(it)).collect();
        read.include = patterns(if read.lists_files() { read.paths("include") } else { vec![read.home().to_owned()] });
        read.exclude = patterns(if read.has("exclude") { read.paths("exclude") } else { read.output_folders() });
        read
    }

    /// `open` holds the configs that lead here, since a circle of them must end.
    fn merge(&mut self, snapshot: &Snapshot, file: &str, open: &mut Vec<String>) {
        let Some(source) = snapshot.read(file).filter(|_| !open.iter().any(|it| it == file)) else { return };
        self.chain.insert(snapshot.peek(file).0.into());
        let json: Value = jsonc_parser::parse_to_serde_value(&source.text, &Default::default()).unwrap_or_else(|_| {
            self.is_understood = false;
            Value::Null
        });
        let dir = path::dirname(file);
        open.push(file.to_owned());
        for base in strings(&json["extends"]) {
            match find_base(snapshot, dir, base) {
                Some(base) => self.merge(snapshot, &base, open),
                None => self.is_understood &= is_absent(snapshot, dir, base),
            }
        }
        open.pop();
        let options = json["compilerOptions"].as_object().into_iter().flatten().map(|(name, it)| (&**name, it));
        for (name, value) in options.chain(LISTS.iter().filter_map(|name| Some((*name, json.get(name)?)))) {
            self.fields.insert(name.to_owned(), Written { value: value.clone(), dir: dir.to_owned() });
        }
    }

    pub fn home(&self) -> &str {
        path::dirname(&self.path)
    }

    pub fn has(&self, name: &str) -> bool {
        self.fields.get(name).is_some_and(|it| !it.value.is_null())
    }

    pub fn flag(&self, name: &str) -> bool {
        self.fields.get(name).is_some_and(|it| it.value == true)
    }

    /// A string, or a list of them.
    pub fn words(&self, name: &str) -> Vec<&str> {
        self.fields.get(name).map(|it| strings(&it.value)).unwrap_or_default()
    }

    /// The same, as absolute paths.
    pub fn paths(&self, name: &str) -> Vec<String> {
        self.words(name).into_iter().map(|written| self.absolute(&self.fields[name].dir, written)).collect()
    }

    fn absolute(&self, dir: &str, written: &str) -> String {
        match written.strip_prefix(CONFIG_DIR) {
            Some(rest) => path::resolve(self.home(), &format!(".{rest}")),
            None => path::resolve(dir, written),
        }
    }

    /// Whether it says which files are its own, and does not take all of its folder.
    pub fn lists_files(&self) -> bool {
        self.has("files") || self.has("include")
    }

    pub fn output_folders(&self) -> Vec<String> {
        [self.paths("declarationDir"), self.paths("outDir")].concat()
    }

    pub fn emits_declarations(&self) -> bool {
        (self.flag("declaration") || self.flag("composite")) && !self.flag("noEmit")
    }

    pub fn reads_javascript(&self) -> bool {
        self.flag("allowJs") || self.flag("checkJs")
    }

    fn excludes(&self, path: &str) -> bool {
        self.exclude.iter().any(|pattern| pattern.covers(path))
    }

    pub fn could_list_in(&self, dir: &str) -> bool {
        let is_included = self.include.iter().any(|pattern| pattern.could_enter(dir)) && !self.excludes(dir);
        is_included || self.paths("files").iter().any(|file| path::below(dir, file).is_some())
    }

    /// Where its `include` starts. None of them lies in another.
    pub fn included_folders(&self) -> BTreeSet<&str> {
        let bases = || self.include.iter().map(|pattern| &*pattern.base);
        bases().filter(|base| bases().all(|other| path::below(other, base).is_none())).collect()
    }

    pub fn includes(&self, file: &str) -> bool {
        self.include.iter().any(|pattern| self.includes_by(pattern, file))
    }

    fn includes_by(&self, pattern: &Pattern, file: &str) -> bool {
        let is_source = may_import(file) && (!is_javascript(file) || self.reads_javascript());
        is_source && pattern.covers(file) && !self.excludes(file)
    }

    /// The sources of `tree` that it lists.
    pub fn roots(&self, tree: &Tree) -> BTreeSet<FilePath> {
        let mut roots: BTreeSet<FilePath> = self.paths("files").into_iter().map(FilePath::from).collect();
        for pattern in &self.include {
            let near = tree.below(&pattern.base).chain(tree.files.get(&*pattern.base));
            roots.extend(near.filter(|file| self.includes_by(pattern, file)).cloned());
        }
        roots
    }

    /// Where `paths` and `baseUrl` would look for a specifier that is not relative.
    pub fn aliases_of(&self, specifier: &str) -> Vec<String> {
        let base_url = self.paths("baseUrl").pop();
        let mut found = Vec::new();
        if let Some(Written { value: Value::Object(aliases), dir }) = self.fields.get("paths") {
            for (key, targets) in aliases {
                let Some(star) = star_of(key, specifier) else { continue };
                let from = base_url.as_ref().unwrap_or(dir);
                found.extend(strings(targets).into_iter().map(|it| self.absolute(from, &it.replace('*', star))));
            }
        }
        found.extend(base_url.map(|dir| path::resolve(&dir, specifier)));
        found
    }
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
        other => other.as_str().into_iter().collect(),
    }
}

fn is_path(written: &str) -> bool {
    written.starts_with("./") || written.starts_with("../") || path::root_len(written) > 0
}

/// Whether no compiler could find a base that `find_base` has not, as when its package is not installed.
fn is_absent(snapshot: &Snapshot, dir: &str, written: &str) -> bool {
    let name = package_of(written);
    let has_package = |above: &str| {
        snapshot.locate(&path::join(above, &format!("node_modules/{name}"))).1 != Entry::Missing
            || Package::read(snapshot, above).name() == Some(name)
    };
    is_path(written) || (!written.starts_with('#') && !path::ancestors(dir).any(has_package))
}

fn find_base(snapshot: &Snapshot, dir: &str, written: &str) -> Option<String> {
    let find_file = |named: &String| {
        let names = [named.clone(), format!("{named}.json"), path::join(named, "tsconfig.json")];
        names.into_iter().find(|name| name.ends_with(".json") && snapshot.locate(name).1 == Entry::File)
    };
    if is_path(written) {
        return find_file(&path::resolve(dir, written));
    }
    let name = package_of(written);
    let mut places =
        path::ancestors(dir).map(|above| snapshot.locate(&path::join(above, &format!("node_modules/{name}"))));
    let package = Package::read(snapshot, &places.find(|(_, entry)| *entry == Entry::Dir)?.0);
    let mut targets = package.targets_of(&format!(".{}", &written[name.len()..]), &BTreeSet::new());
    targets.push(path::resolve(&package.dir, package.manifest["tsconfig"].as_str().unwrap_or(".")));
    targets.iter().take(if written == name { targets.len() } else { targets.len() - 1 }).find_map(find_file)
}
