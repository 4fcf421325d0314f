//! The files whose errors depend on something that no name leads to: the disk around them, and manifests.

use rustc_hash::FxHashSet;

use super::marks::{Cause, Marks, Spot};
use super::transition::Transition;
use crate::base::path::{self, FilePath};
use crate::language::Stage;
use crate::typescript::codes::{UNKNOWN_NAME_WITH_HINT, number};
use crate::typescript::graph::Module;
use crate::typescript::manifest::{MANIFEST, RESOLUTION_FIELDS, fields_differ};
use crate::typescript::program::Linking;

pub fn mark(transition: &Transition, marks: &mut Marks) {
    mark_errors_that_can_be_reworded(transition, marks);
    if !transition.difference.is_structural() {
        return;
    }
    // `/// <reference path="./m.ts" />` is an error once that file is gone, whether or not it declared anything.
    for module in transition.new.graph.modules().filter(|module| module.facts.has_references) {
        let is_concerned = transition.new.owns(module) || transition.difference.reloads;
        if is_concerned && !transition.new.skips(&module.path) {
            marks.add(module, Spot::WholeFile, || Cause::References);
        }
    }
    for manifest in transition.difference.changes.paths().filter(|file| path::basename(file) == MANIFEST) {
        mark_imports_through(transition, manifest, marks);
    }
}

/// The checker looks at the disk to word a failed import, and at every export to name a type in a declaration file.
/// Of two globals that are spelt equally alike, it suggests the one whose file comes first.
fn mark_errors_that_can_be_reworded(transition: &Transition, marks: &mut Marks) {
    let Transition { old, new, difference, errors, .. } = transition;
    let aliases = |module: &Module| {
        module.facts.aliases.iter().map(|alias| (alias.to, alias.signature)).collect::<FxHashSet<_>>()
    };
    let aliases_differ = |file: &FilePath| old.graph.get(file).map(aliases) != new.graph.get(file).map(aliases);
    if errors.by_file.is_empty()
        || (new.linking == Linking::Patched && !new.graph.patched().into_iter().any(aliases_differ))
    {
        return;
    }
    let has_other_order = old.graph.order != new.graph.order;
    for (file, findings) in &errors.by_file {
        let Some(module) = new.graph.get(file) else { continue };
        let cannot_be_declared = findings.iter().any(|finding| finding.stage == Stage::Declaration);
        let has_unsteady_hint = has_other_order && findings.iter().any(|it| number(it) == UNKNOWN_NAME_WITH_HINT);
        if cannot_be_declared
            || has_unsteady_hint
            || (difference.is_structural() && may_reword_failed_import(transition, module))
        {
            marks.add(module, Spot::Basics, || Cause::HasErrors);
        }
    }
}

/// The checker tries a relative path with other extensions. For any other name, it knows only what resolving it met.
fn may_reword_failed_import(Transition { new, difference, .. }: &Transition, module: &Module) -> bool {
    let was_met = difference.reloads || difference.fills_failed_look_up || !difference.changes.deleted.is_empty();
    let is_path = |index: usize| module.facts.specifiers.get(index).is_some_and(|text| text.starts_with(['.', '/']));
    let has_failed = |files: &[FilePath]| files.iter().all(|file| new.graph.get(file).is_none());
    module.targets.iter().enumerate().any(|(index, files)| has_failed(files) && (was_met || is_path(index)))
}

/// An import can reach the same file by another rule, with other errors: `"#k.ts"` by `"#k.ts"`, or by `"#*"`.
fn mark_imports_through(Transition { old, new, .. }: &Transition, manifest: &FilePath, marks: &mut Marks) {
    if !fields_differ([&old.snapshot, &new.snapshot], manifest, RESOLUTION_FIELDS) {
        return;
    }
    let is_in_package = |file: &FilePath| {
        let real = new.graph.get(file).map_or(file, |module| &module.real);
        path::below(path::dirname(manifest), real).is_some_and(|inside| !inside.contains("node_modules/"))
    };
    for module in new.graph.modules() {
        let mut imports = module.facts.specifiers.iter().zip(module.targets.iter());
        if imports.any(|(specifier, targets)| !specifier.starts_with('.') && targets.iter().any(is_in_package)) {
            marks.add(module, Spot::WholeFile, || Cause::Retargeted);
        }
    }
}
