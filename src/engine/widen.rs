//! The reasons to re-check a whole project that lie outside the graph: options, manifests, and the checker's habits.

use serde_json::Value;

use super::compiler::Compiler;
use super::link::Step;
use super::state::{Program, State};
use crate::base::path::{self, FilePath};
use crate::language::Finding;
use crate::typescript::codes::number;
use crate::typescript::graph::Module;

/// Errors that depend on where the checker started: circular types, and exhausted depth.
const ORDER_DEPENDENT: &[u32] =
    &[2303, 2310, 2313, 2321, 2456, 2502, 2506, 2577, 2589, 2590, 2615, 2859, 4109, 4110, 5088, 7022, 7023, 7024];

/// Errors about a file's place in the program, reported at whichever import brought it in first.
const ABOUT_INCLUSION: &[u32] = &[1149, 1261, 6053, 6059, 6305, 6307, 6504];

pub fn by_configuration(
    compiler: &Compiler,
    old: &State,
    new: &State,
    program: &Program,
    step: &Step,
) -> Option<String> {
    let Some(before) = old.program(program.config()) else { return Some("it is new".into()) };
    let differs = |program: &Program| {
        let (is, was) = (&program.project.listing, old.program(program.config()).map(|before| &before.project.listing));
        was.is_none_or(|was| was.options != is.options || was.references != is.references)
    };
    let (was, is) = (&before.project.listing, &program.project.listing);
    if differs(program) {
        return Some("its compiler options or references changed".into());
    }
    if !is.resolves_all && (step.changes.is_structural() || compiler.reloads(step.changes)) {
        return Some("files came or went, and this compiler does not tell where every import leads".into());
    }
    if program.project.uses_references()
        && (new.programs.iter().any(differs) || new.programs.len() != old.programs.len())
    {
        return Some("the options of a project that it may reference changed".into());
    }
    if was.libs.iter().collect::<std::collections::BTreeSet<_>>() != is.libs.iter().collect() {
        return Some("its `lib` files changed".into());
    }
    // A file can stay in the program through an import while it stops being listed, or changes project.
    let (roots_before, roots): (rustc_hash::FxHashSet<_>, rustc_hash::FxHashSet<_>) =
        (was.roots.iter().collect(), is.roots.iter().collect());
    let reassigned = roots
        .symmetric_difference(&roots_before)
        .copied()
        .chain(program.project.borrowed.symmetric_difference(&before.project.borrowed));
    if let Some(file) =
        reassigned.filter(|file| before.graph.get(file).is_some() && program.graph.get(file).is_some()).min()
    {
        return Some(format!("{file} is now listed otherwise"));
    }
    let manifest = step
        .changes
        .paths()
        .filter(|file| path::basename(file) == "package.json")
        .find(|file| manifest_matters(compiler, before, file, step));
    manifest.map(|file| format!("{file} changed"))
}

/// What a manifest does to resolution shows in the graph. This is the rest.
fn manifest_matters(compiler: &Compiler, program: &Program, file: &FilePath, step: &Step) -> bool {
    let folder = path::dirname(file);
    if !program.graph.modules().any(|module| path::below(folder, &module.real).is_some()) {
        return false;
    }
    let before = step.changes.edited.get(file).cloned().or_else(|| step.changes.deleted.get(file).cloned().flatten());
    let [before, after] =
        [before, compiler.vfs.peek_text(file)].map(|text| text.map(|text| serde_json::from_str::<Value>(&text.text)));
    let (Some(Ok(before)), Some(Ok(after))) = (before, after) else { return true };
    // Name and version identify a package's copies. Declaration files name modules by what their manifests offer and need.
    let printed = [
        "exports",
        "imports",
        "main",
        "types",
        "typings",
        "typesVersions",
        "dependencies",
        "peerDependencies",
        "optionalDependencies",
    ];
    let fields =
        ["type", "name", "version"].iter().chain(printed.iter().filter(|_| program.project.listing.emits_declarations));
    fields.into_iter().any(|field| before.get(field) != after.get(field))
}

/// A late global error has no file, and only a check of the whole program finds or clears it.
pub fn by_missing_library(before: &Program, program: &Program, files: &[FilePath]) -> Option<String> {
    let lacks = program.project.lacks();
    let versions =
        files.iter().chain(program.graph.patched()).flat_map(|file| [before.graph.get(file), program.graph.get(file)]);
    let needy = versions.flatten().find(|module| module.facts.needs.intersects(lacks))?;
    Some(format!("{} uses syntax whose global types the project's `lib` may lack", needy.path))
}

/// A private member counts as read if the checker met an `x["member"]` before it finished the member's own file.
/// That takes a cycle of imports, or a global class.
pub fn by_private_reads(before: &Program, program: &Program, files: &[FilePath]) -> Option<String> {
    if !program.project.flag("noUnusedLocals") {
        return None;
    }
    [&before.graph, &program.graph].into_iter().find_map(|graph| {
        let reads_early = |reader: &Module, owner: &Module| {
            reader.facts.quoted_keys.iter().any(|key| owner.facts.private_members.contains(key))
                && reader.path != owner.path
                && (owner.facts.script || graph.leads_to(owner, reader))
        };
        let checked = files.iter().chain(program.graph.patched()).filter_map(|file| graph.get(file));
        let found = checked
            .filter(|one| !one.facts.quoted_keys.is_empty() || !one.facts.private_members.is_empty())
            .find(|one| graph.modules().any(|other| reads_early(one, other) || reads_early(other, one)))?;
        Some(format!("{} shares a private member with a file in its cycle, so the order of checking decides whether that is unused", found.path))
    })
}

/// An import, even one far away, can change which file of a cycle the checker meets first.
pub fn by_file_order(before: &Program, program: &Program) -> Option<String> {
    let (old, new) = (&before.graph, &program.graph);
    let kept = |file: &&FilePath| old.get(file).is_some() && new.get(file).is_some();
    if std::sync::Arc::ptr_eq(&old.order, &new.order) || old.order.iter().filter(kept).eq(new.order.iter().filter(kept))
    {
        return None;
    }
    let is_circular = |module: &&Module| {
        let mut findings = before.by_file.get(&module.path).into_iter().flat_map(|list| list.iter());
        findings.any(|it| ORDER_DEPENDENT.contains(&number(it))) && new.leads_to(module, module)
    };
    if let Some(found) = new.modules().find(is_circular) {
        return Some(format!(
            "files come in another order, which can move an error about a circular type from {}",
            found.path
        ));
    }
    let readers = new.modules().filter(|module| !module.facts.quoted_keys.is_empty());
    by_private_reads(before, program, &readers.map(|module| module.path.clone()).collect::<Vec<_>>())
}

pub fn by_inclusion_errors<'f>(mut findings: impl Iterator<Item = &'f Finding>) -> Option<String> {
    let found = findings.find(|finding| ABOUT_INCLUSION.contains(&number(finding)))?;
    Some(format!("imports changed, and TS{} is reported at the first import of a file", number(found)))
}

/// Whether a narrow check of `files` found other order-dependent errors than the full one before it.
pub fn by_order<'f>(before: &Program, files: &[FilePath], found: impl Iterator<Item = &'f Finding>) -> Option<String> {
    fn risky<'f>(findings: impl Iterator<Item = &'f Finding>) -> Vec<(&'f str, u32, u64)> {
        let mut risky: Vec<_> = findings
            .filter(|it| ORDER_DEPENDENT.contains(&number(it)))
            .map(|it| (it.place(), number(it), it.wording()))
            .collect();
        risky.sort_unstable();
        risky.dedup();
        risky
    }
    let old = files.iter().filter_map(|file| before.by_file.get(file)).flat_map(|list| list.iter());
    (risky(old) != risky(found)).then(|| {
        "an error about a circular or too deep type came or went, and its place depends on the order of checking".into()
    })
}
