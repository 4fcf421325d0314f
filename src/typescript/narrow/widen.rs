//! The reasons to re-check a whole project that lie outside the graph: options, manifests, and the checker's habits.

use std::cell::{LazyCell, OnceCell};
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::implied::by_silenced_helpers;
use super::transition::Transition;
use crate::base::path::{self, FilePath};
use crate::language::{Finding, ProjectErrors};
use crate::typescript::codes::{self, number};
use crate::typescript::graph::{Graph, Module};
use crate::typescript::manifest::*;
use crate::typescript::program::Linking;

pub fn by_configuration(transition: &Transition) -> Option<String> {
    if transition.new.linking == Linking::Patched {
        return None;
    }
    let (was, is) = (&transition.old.project, &transition.new.project);
    let libs = |libs: &[FilePath]| libs.iter().cloned().collect::<BTreeSet<_>>();
    if was.listing.options != is.listing.options || was.config.references != is.config.references {
        return Some("its compiler options or references changed".into());
    }
    if !is.release.has_full_api() && transition.difference.is_structural() {
        return Some("files came or went, and this compiler does not tell where every import leads".into());
    }
    if transition.upstream_reconfigured {
        return Some("the options of a project that it may reference changed".into());
    }
    if libs(&was.listing.libs) != libs(&is.listing.libs) {
        return Some("its `lib` files changed".into());
    }
    if let Some(file) = listed_otherwise(transition) {
        return Some(format!("{file} is now listed otherwise"));
    }
    if let Some(file) = with_namesake(&transition.new.graph).or_else(|| with_namesake(&transition.old.graph)) {
        return Some(format!("{file} differs from another file only in case"));
    }
    let mut manifests = transition.difference.changes.paths().filter(|file| path::basename(file) == MANIFEST);
    manifests.find(|file| manifest_matters(transition, file)).map(|file| format!("{file} changed"))
}

/// A file can stay in the program through an import while it stops being listed, or changes project.
fn listed_otherwise<'t>(Transition { old, new, .. }: &Transition<'t>) -> Option<&'t FilePath> {
    let [was, is] = [old, new].map(|program| program.project.listing.roots.iter().collect::<FxHashSet<_>>());
    let reassigned = was.symmetric_difference(&is).copied().chain(new.stand_ins.symmetric_difference(&old.stand_ins));
    reassigned.filter(|file| old.graph.get(file).is_some() && new.graph.get(file).is_some()).min()
}

/// The error about `Button.ts` beside `button.ts` stands at the import that brought one of them in, in whichever file.
fn with_namesake(graph: &Graph) -> Option<&FilePath> {
    let mut names = FxHashSet::default();
    graph.order.iter().find(|file| !names.insert(file.to_lowercase()))
}

/// What a manifest does to resolution shows in the graph. This is the rest.
fn manifest_matters(Transition { old, new, .. }: &Transition, file: &FilePath) -> bool {
    let folder = path::dirname(file);
    if !old.graph.modules().any(|module| path::below(folder, &module.real).is_some()) {
        return false;
    }
    let differ = |fields| fields_differ([&old.snapshot, &new.snapshot], file, fields);
    differ(IDENTITY_FIELDS)
        || (new.project.checks_declarations() && (differ(RESOLUTION_FIELDS) || differ(NEEDED_PACKAGES_FIELDS)))
}

/// The reasons that depend on which files a narrow check would cover.
pub fn by_checked_files(transition: &Transition, files: &[FilePath]) -> Option<String> {
    by_missing_library(transition, files)
        .or_else(|| by_private_reads(transition, files))
        .or_else(|| by_file_order(transition))
        .or_else(|| by_silenced_helpers(transition))
        .or_else(|| by_inclusion_errors(transition.new.linking, transition.errors.all()))
}

/// A late global error has no file, and only a check of the whole program finds or clears it.
fn by_missing_library(Transition { old, new, .. }: &Transition, files: &[FilePath]) -> Option<String> {
    // Only a file that needs something is worth the search through the program.
    let (may_lack, lacks) = (new.project.lacks(), LazyCell::new(|| old.lacks() | new.lacks()));
    let is_needy = |module: &&Module| module.facts.needs.intersects(may_lack) && module.facts.needs.intersects(*lacks);
    let versions = files.iter().chain(new.graph.patched()).flat_map(|file| [old.graph.get(file), new.graph.get(file)]);
    let needy = versions.flatten().find(is_needy)?;
    Some(format!("{} uses syntax whose global types the project's `lib` may lack", needy.path))
}

/// A private member counts as read if the checker met a `box["secret"]` before it finished the member's own file.
/// That takes a cycle of imports, or a global class.
fn by_private_reads(Transition { old, new, .. }: &Transition, files: &[FilePath]) -> Option<String> {
    if !new.project.flag("noUnusedLocals") {
        return None;
    }
    let concerned = || files.iter().chain(new.graph.patched());
    let found = [&old.graph, &new.graph].into_iter().find_map(|graph| {
        // Few files have a private member that may be unused, and many have a quoted key.
        let owners = OnceCell::new();
        let owners = || owners.get_or_init(|| graph.modules().filter(may_have_unused_member).collect::<Vec<_>>());
        let shares_one = |module: &&Module| {
            let is_reader = !module.facts.quoted_keys.is_empty();
            (is_reader && owners().iter().any(|owner| reads_early(graph, module, owner)))
                || (may_have_unused_member(module) && graph.modules().any(|reader| reads_early(graph, reader, module)))
        };
        concerned().filter_map(|file| graph.get(file)).find(shares_one)
    })?;
    Some(format!(
        "{} shares a private member with a file in its cycle, so the order of checking decides whether that is unused",
        found.path
    ))
}

fn may_have_unused_member(module: &&Module) -> bool {
    !module.facts.private_members.is_empty()
}

fn reads_early(graph: &Graph, reader: &Module, owner: &Module) -> bool {
    reader.facts.quoted_keys.iter().any(|key| owner.facts.private_members.contains(key))
        && reader.path != owner.path
        && (owner.facts.script || (can_see(graph, reader, owner) && can_be_met_before(graph, reader, owner)))
}

/// Through its imports, or through what any file adds to the globals or to another module.
fn can_see(graph: &Graph, reader: &Module, owner: &Module) -> bool {
    graph.dependents(&[owner]).values().any(|it| it.path == reader.path || !it.facts.merges.is_empty())
}

/// The checker meets a file's code in that file's turn, or for the sake of one that imports it.
fn can_be_met_before(graph: &Graph, reader: &Module, owner: &Module) -> bool {
    let dependents = graph.dependents(&[reader]);
    let earlier = graph.order.iter().take_while(|file| **file != owner.path);
    earlier.chain([&owner.path]).any(|file| dependents.contains_key(&**file))
}

/// An import, even one far away, can change which file of a cycle the checker meets first.
fn by_file_order(transition: &Transition) -> Option<String> {
    let (old, new) = (&transition.old.graph, &transition.new.graph);
    let stays = |file: &&FilePath| old.get(file).is_some() && new.get(file).is_some();
    if Arc::ptr_eq(&old.order, &new.order) || old.order.iter().filter(stays).eq(new.order.iter().filter(stays)) {
        return None;
    }
    let is_circular = |module: &&Module| {
        transition.errors.of_file(&module.path).iter().any(codes::depends_on_order) && new.leads_to(module, module)
    };
    if let Some(found) = new.modules().find(is_circular) {
        return Some(format!(
            "files come in another order, which can move an error about a circular type from {}",
            found.path
        ));
    }
    let readers = new.modules().filter(|module| !module.facts.quoted_keys.is_empty());
    by_private_reads(transition, &readers.map(|module| module.path.clone()).collect::<Vec<_>>())
}

pub fn by_inclusion_errors<'f>(linking: Linking, mut findings: impl Iterator<Item = &'f Finding>) -> Option<String> {
    if linking == Linking::Patched {
        return None;
    }
    let found = findings.find(|finding| codes::ABOUT_INCLUSION.contains(&number(finding)))?;
    Some(format!("imports changed, and {} is reported at the first import of a file", found.code))
}

/// Whether a narrow check of `files` found other order-dependent errors than they had.
pub fn by_order<'f>(
    earlier: &'f ProjectErrors,
    files: impl Iterator<Item = &'f FilePath>,
    found: impl Iterator<Item = &'f Finding>,
) -> Option<String> {
    fn risky<'f>(findings: impl Iterator<Item = &'f Finding>) -> BTreeSet<(&'f str, u64)> {
        findings.filter(|it| codes::depends_on_order(it)).map(|it| (it.place(), it.wording())).collect()
    }
    if risky(files.flat_map(|file| earlier.of_file(file))) == risky(found) {
        return None;
    }
    Some("an error came or went whose place depends on the order of checking, such as one about a circular type".into())
}
