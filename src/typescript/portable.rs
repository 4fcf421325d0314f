//! A solution's fingerprint for the cache, where no process that saw both states can vouch for anything.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::files::in_node_modules;
use super::graph::Module;
use super::manifest::MANIFEST;
use super::packages;
use super::program::Program;
use super::solution::Solution;
use crate::base::hash::mix;
use crate::base::path::{self, FilePath};
use crate::base::place::Place;

pub fn fingerprint(solution: &Solution, place: &Place) -> u64 {
    let programs: Vec<u64> = solution.programs.iter().map(|program| of_program(program, place)).collect();
    // A declaration file can name a type through any package that is installed, imported or not.
    let prints = solution.programs.iter().any(|program| program.project.checks_declarations());
    let installed = prints.then(|| packages::installed_contents(solution, place));
    let version = &solution.compiler.release.version;
    // The compiler leaves an option that it refuses out of a project's own.
    let overrides = serde_json::Value::from(solution.compiler.rewriter.overrides.borrow().clone()).to_string();
    mix((version, overrides, in_node_modules(&solution.root), programs, manifests(solution, place), installed))
}

fn of_paths(files: &[FilePath], place: &Place) -> u64 {
    mix(files.iter().map(|file| place.portable(file)).collect::<Vec<_>>())
}

fn of_program(program: &Program, place: &Place) -> u64 {
    let listing = &program.project.listing;
    let text_hash = |file: &str| program.snapshot.peek_text(file).map(|text| text.hash);
    let options: BTreeMap<_, _> =
        listing.options.iter().map(|(name, value)| (name, mix(place.portable(&value.to_string())))).collect();
    let libs: Vec<_> = listing.libs.iter().map(|lib| (place.portable(lib), text_hash(lib))).collect();
    let modules: Vec<u64> = program.graph.modules().map(|module| of_module(module, place)).collect();
    let config = (place.portable(program.config()), text_hash(program.config()));
    mix((config, options, of_paths(&listing.roots, place), libs, modules))
}

fn of_module(Module { path, real, facts, targets, .. }: &Module, place: &Place) -> u64 {
    let targets: Vec<u64> = targets.iter().map(|files| of_paths(files, place)).collect();
    mix((place.portable(path), (real != path).then(|| place.portable(real)), facts.original().hash, targets))
}

/// Those above any module. They decide its format.
fn manifests(solution: &Solution, place: &Place) -> BTreeMap<String, u64> {
    let (mut folders, mut manifests) = (FxHashSet::default(), BTreeMap::new());
    for module in solution.programs.iter().flat_map(|program| program.graph.modules()) {
        for folder in path::ancestors(&module.path).skip(1).take_while(|folder| folders.insert(*folder)) {
            let file = path::join(folder, MANIFEST);
            if let Some(text) = solution.snapshot.read(&file) {
                manifests.insert(place.portable(&file).into_owned(), text.hash);
            }
        }
    }
    manifests
}
