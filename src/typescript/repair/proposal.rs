//! Gathers the fixes for one error, and says of each how plainly it follows from the code.

use std::collections::{BTreeMap, BTreeSet};

use super::derive::{derive, unknown_name};
use super::imports::Importer;
use super::package_names::may_be_in_a_package;
use crate::base::error::Result;
use crate::base::hash::mix;
use crate::base::lines::Utf16Offset;
use crate::base::path::{self, FilePath};
use crate::language::{Edits, Finding, FixSource, Nature, Proposal, Proposals, TextChange};
use crate::typescript::checker::{CheckerCall, FixRequest, RawFix, Suggestions};
use crate::typescript::codes::number;
use crate::typescript::files::{is_dependency, package_of};
use crate::typescript::graph::Module;
use crate::typescript::shown::ShownFiles;
use crate::typescript::solution::Solution;

/// Fixes that only do what the code plainly meant, in order of preference. The names are TypeScript's.
const PLAIN: &[&str] = &[
    "import",
    "addMissingAwait",
    "addMissingAwaitToInitializer",
    "fixAwaitInSyncFunction",
    "spelling",
    "forgottenThisPropertyAccess",
    "fixConvertConstToLet",
    "addMissingNewOperator",
    "convertToTypeOnlyImport",
    "convertToTypeOnlyExport",
    "fixReturnTypeInAsyncFunction",
    "extendsInterfaceBecomesImplements",
    "classSuperMustPrecedeThisAccess",
];

/// Fixes that make up code.
const STUBS: &[&str] =
    &["fixMissingFunctionDeclaration", "fixMissingProperties", "fixMissingAttributes", "fixMissingCases"];

/// Fixes that silence the checker.
const SUPPRESSING: &[&str] = &["disableJsDiagnostics", "addConvertToUnknownForNonOverlappingTypes"];

pub fn propose(solution: &Solution, error: &Finding, source: FixSource, workspace: &str) -> Result<Proposals> {
    let Some((program, module)) = solution.module_at(error.place()) else { return Ok(Proposals::default()) };
    let Some(error) = &in_checked_code(module, error) else { return Ok(Proposals::default()) };
    let Suggestions { fixes, failure } = match source {
        FixSource::Derived => {
            let graph = solution.source_graph();
            let Some(module) = graph.get(&module.path) else { return Ok(Proposals::default()) };
            let importer = Importer { graph, module, follows_node: program.project.follows_node() };
            Suggestions { fixes: derive(error, &importer), failure: None }
        }
        FixSource::PackageImports
            if !unknown_name(error).is_some_and(|name| may_be_in_a_package(&program.graph, name)) =>
        {
            return Ok(Proposals::default());
        }
        FixSource::Checker | FixSource::PackageImports => {
            let (config, file) = (program.config().clone(), module.path.clone());
            let request = FixRequest {
                config,
                snapshot: solution.id,
                file,
                code: number(error),
                start: error.start,
                length: error.length,
            };
            // Like an editor, it reads the sources of referenced projects, so that it never suggests importing from `dist`.
            // A package of a workspace it finds by name, and so through its output.
            let snapshot = if solution.workspace.is_some() { &program.snapshot } else { &solution.snapshot };
            let files = ShownFiles { snapshot: snapshot.clone(), rewriter: None };
            program.view.compiler().ask_showing(&files, &CheckerCall::Fixes(request))?
        }
    };
    let wanted = if source == FixSource::PackageImports { best_imports(fixes) } else { fixes };
    let honest = wanted.into_iter().filter(|fix| !fix.changes.is_empty() && !suppresses(fix));
    Ok(Proposals { list: honest.filter_map(|fix| proposal(solution, fix, workspace)).collect(), failure })
}

/// The error where the compiler sees it, which for a component is in the generated code.
fn in_checked_code(module: &Module, error: &Finding) -> Option<Finding> {
    let Some(component) = module.facts.component.get() else { return Some(error.clone()) };
    let is_here = |note: &&Finding| note.file == error.file;
    Some(Finding {
        start: component.to_generated(error.start..Utf16Offset(error.start.0 + error.length))?,
        related: error.related.iter().filter(is_here).filter_map(|note| in_checked_code(module, note)).collect(),
        ..error.clone()
    })
}

/// `None` for a change to code that Vue has made up.
fn in_own_text(solution: &Solution, change: TextChange) -> Option<TextChange> {
    let module = solution.module_at(&solution.snapshot.peek(&change.file).0);
    let Some(component) = module.and_then(|(_, module)| module.facts.component.get()) else { return Some(change) };
    let start = component.to_original(change.start..Utf16Offset(change.start.0 + change.length))?;
    Some(TextChange { start, ..change })
}

/// One from each package. The checker lists a public entry before the inner files that have the name too.
fn best_imports(mut fixes: Vec<RawFix>) -> Vec<RawFix> {
    let mut packages = BTreeSet::new();
    fixes.retain(|fix| {
        let specifier = fix.description.rsplit('"').nth(1).unwrap_or_default();
        fix.name == "import" && packages.insert(package_of(specifier).to_owned())
    });
    fixes
}

fn suppresses(fix: &RawFix) -> bool {
    // `name!: string`, which shares its fix's name with honest ways to initialise a property.
    fix.description.contains("definite assignment assertion")
        || SUPPRESSING.contains(&&*fix.name)
        || fix.changes.iter().any(|change| change.new_text.contains("@ts-"))
}

/// `None` for a fix that overlaps itself, or edits a file that is not the user's.
fn proposal(solution: &Solution, fix: RawFix, workspace: &str) -> Option<Proposal> {
    let nature = nature_of(&fix);
    let mut by_file: BTreeMap<FilePath, Vec<TextChange>> = BTreeMap::new();
    for change in fix.changes {
        let change = in_own_text(solution, change)?;
        by_file.entry(solution.snapshot.peek(&change.file).0.into()).or_default().push(change);
    }
    let mut edits = Edits::default();
    for (file, changes) in by_file {
        if path::below(workspace, &file).is_none() || is_dependency(solution.home(), &file) {
            return None;
        }
        edits.add(file.clone(), solution.snapshot.peek_text(&file), changes)?;
    }
    let choice = choice_of(&fix.name, &edits);
    Some(Proposal {
        declares_name: fix.name == "import",
        name: fix.name,
        description: fix.description,
        nature,
        choice,
        edits,
    })
}

fn nature_of(fix: &RawFix) -> Nature {
    if STUBS.contains(&&*fix.name) || fix.changes.iter().any(|change| change.new_text.contains("not implemented")) {
        return Nature::Stub;
    }
    PLAIN.iter().position(|name| *name == fix.name).map_or(Nature::Redesign, |rank| Nature::Plain { rank })
}

/// Two spellings of one import are one choice, and so are `import type { A }` and `import { type A }`.
fn choice_of(name: &str, edits: &Edits) -> u64 {
    if name.starts_with("convertToTypeOnly") {
        return mix(name);
    }
    let is_formatting = |letter: char| letter.is_whitespace() || "'\";".contains(letter);
    mix(edits.result.values().flatten().map(|source| source.text.replace(is_formatting, "")).collect::<Vec<_>>())
}
