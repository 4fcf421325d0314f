//! One package.json, and the files to which an import of its package could lead.

use std::collections::BTreeSet;

use serde_json::Value;

use super::pattern::star_of;
use crate::base::path::{self, FilePath};
use crate::typescript::manifest::MANIFEST;
use crate::typescript::scripts::{self, ScriptCommand};
use crate::vfs::{Entry, Snapshot};

/// The conditions of `exports` that a compiler matches without being told to.
const CONDITIONS: &[&str] = &["types", "import", "require", "node", "default"];

pub struct Package {
    pub dir: String,
    /// `Null` where there is none, or it is no JSON.
    pub manifest: Value,
}

/// What an import of `key` can lead to. Both can have a `*`.
pub struct Export {
    pub key: String,
    pub target: String,
}

impl Package {
    pub fn read(snapshot: &Snapshot, dir: &str) -> Self {
        let text = snapshot.read(&path::join(dir, MANIFEST));
        let manifest = text.and_then(|it| serde_json::from_str(&it.text).ok()).unwrap_or_default();
        Self { dir: dir.to_owned(), manifest }
    }

    pub fn name(&self) -> Option<&str> {
        self.manifest["name"].as_str()
    }

    pub fn dependencies(&self) -> impl Iterator<Item = &String> {
        self.ranges().map(|(name, _)| name)
    }

    /// Those that it takes from a folder, and not from a registry.
    pub fn local_dependencies(&self) -> impl Iterator<Item = &String> {
        let is_local = |range: &str| range.starts_with("workspace:") || range.starts_with("file:");
        self.ranges().filter(move |(_, range)| range.as_str().is_some_and(is_local)).map(|(name, _)| name)
    }

    fn ranges(&self) -> impl Iterator<Item = (&String, &Value)> {
        let fields = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
        fields.into_iter().filter_map(|field| self.manifest[field].as_object()).flatten()
    }

    /// The commands of the scripts whose names are wanted.
    pub fn commands(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<ScriptCommand> {
        self.scripts(is_wanted).flatten().collect()
    }

    pub fn build_commands(&self) -> Vec<ScriptCommand> {
        self.commands(builds)
    }

    fn scripts(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Vec<ScriptCommand>> {
        let names = self.manifest["scripts"].as_object().into_iter().flat_map(|scripts| scripts.keys());
        names.filter(move |name| is_wanted(name)).map(|name| scripts::commands(&self.manifest, name))
    }

    /// The configs that the wanted scripts hand to a compiler.
    pub fn configs_run_by(&self, snapshot: &Snapshot, is_wanted: impl Fn(&str) -> bool) -> Vec<FilePath> {
        let mut configs = Vec::new();
        for script in self.scripts(is_wanted) {
            let mut dir = self.dir.clone();
            for command in script {
                match (&*command.program, &command.arguments[..]) {
                    ("cd", [to]) => dir = path::resolve(&dir, to),
                    _ => configs.extend(Self::configs_of(snapshot, &dir, &command)),
                }
            }
        }
        configs
    }

    /// The configs that a command in `dir` hands to a compiler; none for any other command.
    fn configs_of(snapshot: &Snapshot, dir: &str, command: &ScriptCommand) -> Vec<FilePath> {
        if !matches!(&*command.program, "tsc" | "tsgo" | "tsc6" | "tspc" | "vue-tsc") {
            return Vec::new();
        }
        let words = || command.arguments.iter().flat_map(|word| word.split('='));
        let mut named: Vec<&str> = if command.has(&["-b", "--build"]) {
            words().filter(|word| !word.starts_with('-')).collect()
        } else {
            words().skip_while(|word| !matches!(*word, "-p" | "--project")).skip(1).take(1).collect()
        };
        if named.is_empty() {
            named.push(".");
        }
        named.into_iter().filter_map(|name| config_at(snapshot, &path::resolve(dir, name))).collect()
    }

    /// Those of `exports`, under these conditions besides the usual ones.
    pub fn exports(&self, conditions: &BTreeSet<String>) -> Vec<Export> {
        let mut found = Vec::new();
        gather(&self.manifest["exports"], ".", conditions, &mut found);
        found
    }

    /// Those that a compiler uses where it finds no `exports`, or is told to pass over them.
    pub fn legacy_exports(&self) -> Vec<Export> {
        let main = ["types", "typings", "main"].into_iter().filter_map(|field| self.manifest[field].as_str());
        let mut found: Vec<Export> = main.map(|target| Export { key: ".".into(), target: target.into() }).collect();
        let by_version = self.manifest["typesVersions"].as_object().into_iter().flat_map(|all| all.values());
        for (key, targets) in by_version.filter_map(Value::as_object).flatten() {
            gather(targets, &format!("./{key}"), &BTreeSet::new(), &mut found);
        }
        found
    }

    /// The paths that `subpath`, which is `.` or starts with `./`, could lead to.
    pub fn targets_of(&self, subpath: &str, conditions: &BTreeSet<String>) -> Vec<String> {
        let mut targets = matching(self.exports(conditions), subpath);
        targets.extend(matching(self.legacy_exports(), subpath));
        if subpath != "." {
            targets.push(subpath.to_owned());
        } else {
            // `typesVersions` also maps the main file, by that file's own name.
            let mains = targets.iter().map(|it| it.trim_start_matches("./")).chain(["index"]);
            let mapped: Vec<_> = mains.flat_map(|it| matching(self.legacy_exports(), &format!("./{it}"))).collect();
            targets.extend(mapped);
            if self.legacy_exports().is_empty() {
                targets.push("index".to_owned());
            }
        }
        targets.iter().map(|target| path::resolve(&self.dir, target)).collect()
    }

    /// The specifiers that `#name` could stand for.
    pub fn imports_of(&self, specifier: &str, conditions: &BTreeSet<String>) -> Vec<String> {
        let mut found = Vec::new();
        gather(&self.manifest["imports"], "#", conditions, &mut found);
        matching(found, specifier)
    }
}

pub fn builds(script: &str) -> bool {
    script.starts_with("build") || script.starts_with("compile")
}

/// The config that a path names, as a file or as its folder.
pub fn config_at(snapshot: &Snapshot, named: &str) -> Option<FilePath> {
    let is_folder = snapshot.locate(named).1 == Entry::Dir;
    let config = if is_folder { path::join(named, "tsconfig.json") } else { named.to_owned() };
    (snapshot.locate(&config).1 == Entry::File).then(|| config.into())
}

fn matching(exports: Vec<Export>, name: &str) -> Vec<String> {
    exports.iter().filter_map(|it| Some(it.target.replace('*', star_of(&it.key, name)?))).collect()
}

fn gather(value: &Value, key: &str, conditions: &BTreeSet<String>, found: &mut Vec<Export>) {
    match value {
        Value::String(target) => found.push(Export { key: key.to_owned(), target: target.clone() }),
        Value::Array(choices) => choices.iter().for_each(|choice| gather(choice, key, conditions, found)),
        Value::Object(fields) => {
            for (name, inner) in fields {
                if name.starts_with(['.', '#']) {
                    gather(inner, name, conditions, found);
                } else if CONDITIONS.contains(&&**name) || name.starts_with("types@") || conditions.contains(name) {
                    gather(inner, key, conditions, found);
                }
            }
        }
        _ => {}
    }
}
