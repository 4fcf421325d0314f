//! Which scripts test a candidate: the package's own, or in a workspace those of the packages that the change reaches.

use std::collections::BTreeSet;

use serde_json::Value;

use super::options::Options;
use super::package::{Package, manifest_in};
use crate::base::path::{self, FilePath};
use crate::protocol::GateName;
use crate::typescript::files::{is_declaration, is_javascript, is_typescript};
use crate::typescript::scripts;
use crate::typescript::test_files::is_test;
use crate::vfs::{Entry, Snapshot};

const BUILD_SCRIPT: &str = "build";
const OUTPUT_FOLDERS: &[&str] = &["dist", "build", "out"];
const DEPENDENCY_FIELDS: &[&str] = &["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Step {
    /// The package's folder, in the user's tree.
    pub dir: String,
    pub script: String,
}

#[derive(Debug, Default)]
pub struct Plan {
    /// They run first, each after those of the packages that it needs.
    pub builds: Vec<Step>,
    pub tests: Vec<Step>,
    /// The reached packages that are imported through output which no script builds.
    pub stale: Vec<String>,
    /// The reached packages whose tests, if they have any, no step runs.
    pub untested: Vec<String>,
}

pub struct Planner<'a> {
    pub options: &'a Options,
    pub package: &'a Package,
    /// The workspace's top folder.
    pub top: &'a str,
    pub before: &'a Snapshot,
    pub after: &'a Snapshot,
    pub changed: &'a BTreeSet<FilePath>,
}

impl Planner<'_> {
    /// `reached` is `None` outside a workspace.
    pub fn plan(&self, reached: Option<&[String]>) -> Plan {
        let cwd = &*self.options.cwd;
        let Some(reached) = reached else {
            return Plan { tests: self.test_step(cwd).into_iter().collect(), ..Plan::default() };
        };
        let mut plan = Plan::default();
        let members = self.dependencies_first(reached);
        for dir in &members {
            self.plan_build(dir, &mut plan);
            match self.test_step(dir) {
                Some(step) => plan.tests.push(step),
                None => plan.untested.push((*dir).to_owned()),
            }
        }
        if cwd != self.top && !members.contains(&cwd) {
            plan.tests.extend(self.test_step(cwd));
        }
        if let Some(step) = self.test_step(self.top) {
            let manifest = self.manifest(self.top);
            let only_fans_out = scripts::only_fans_out(&manifest, &step.script);
            if !only_fans_out {
                plan.untested.clear(); // Its runner may well find their tests.
            }
            if !only_fans_out || plan.tests.is_empty() {
                plan.tests.push(step);
            }
        }
        plan
    }

    /// The baseline decides, so that a candidate cannot choose its script by adding or removing one.
    fn test_step(&self, dir: &str) -> Option<Step> {
        [self.before, self.after].into_iter().find_map(|files| {
            let package = self.package.with_manifest(dir, manifest_in(files, dir)?);
            let name = self.options.script(GateName::Test, &package);
            package.script(name).ok().map(|_| Step { dir: dir.to_owned(), script: name.to_owned() })
        })
    }

    fn manifest(&self, dir: &str) -> Value {
        manifest_in(self.before, dir).or_else(|| manifest_in(self.after, dir)).unwrap_or_default()
    }

    /// The reached packages but for the top. In a circle, the first by name goes first.
    fn dependencies_first<'r>(&self, reached: &'r [String]) -> Vec<&'r str> {
        let dirs: BTreeSet<&str> = reached.iter().map(String::as_str).filter(|dir| *dir != self.top).collect();
        let mut waiting: Vec<_> =
            dirs.into_iter().map(|dir| (dir, manifest_in(self.after, dir).unwrap_or_default())).collect();
        let mut ordered = Vec::new();
        while !waiting.is_empty() {
            let names: BTreeSet<&str> = waiting.iter().filter_map(|(_, manifest)| manifest["name"].as_str()).collect();
            let is_ready = |manifest: &Value| {
                let lists = DEPENDENCY_FIELDS.iter().filter_map(|field| manifest[field].as_object());
                !lists.flat_map(|list| list.keys()).any(|name| names.contains(&**name))
            };
            let next = waiting.iter().position(|(_, manifest)| is_ready(manifest)).unwrap_or(0);
            ordered.push(waiting.remove(next).0);
        }
        ordered
    }

    fn plan_build(&self, dir: &str, plan: &mut Plan) {
        let Some(manifest) = manifest_in(self.after, dir) else { return };
        let mut entries = Vec::new();
        for field in ["main", "module", "exports", "bin"] {
            collect_entries(&manifest[field], dir, &mut entries);
        }
        if entries.is_empty() {
            return; // It is imported through its sources, or not at all.
        }
        if manifest["scripts"][BUILD_SCRIPT].is_string() {
            plan.builds.push(Step { dir: dir.to_owned(), script: BUILD_SCRIPT.to_owned() });
        } else if entries.iter().any(|entry| self.is_output(dir, entry)) {
            plan.stale.push(dir.to_owned());
        }
    }

    /// Whether something that the gate does not know makes this entry point from other files.
    fn is_output(&self, dir: &str, entry: &str) -> bool {
        let is_compiled = |file: &str| {
            path::below(dir, file).is_some_and(|own| is_typescript(own) && !is_declaration(own) && !is_test(own))
        };
        let is_missing = !entry.contains('*') && is_javascript(entry) && self.after.peek(entry).1 != Entry::File;
        is_in_output_folder(dir, entry) || is_missing || self.changed.iter().any(|file| is_compiled(file))
    }
}

fn is_in_output_folder(dir: &str, file: &str) -> bool {
    path::below(dir, file).is_some_and(|own| own.split('/').any(|name| OUTPUT_FOLDERS.contains(&name)))
}

/// The JavaScript files that a field of a package.json names, under any condition.
fn collect_entries(field: &Value, dir: &str, found: &mut Vec<String>) {
    match field {
        Value::String(name) => {
            let file = path::resolve(dir, name);
            let may_be_script = path::extension(&file).is_empty() && is_in_output_folder(dir, &file);
            if is_javascript(&file) || may_be_script {
                found.push(file);
            }
        }
        Value::Array(items) => items.iter().for_each(|item| collect_entries(item, dir, found)),
        Value::Object(items) => items.values().for_each(|item| collect_entries(item, dir, found)),
        _ => {}
    }
}
