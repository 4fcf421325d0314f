//! Code whose types depend on what the checker has met before. A narrow check meets things in another order than `tsc`,
//! so where it can consult such code, everything is checked.

use super::transition::Transition;
use crate::base::lines::LineIndex;
use crate::base::path::FilePath;
use crate::language::ProjectErrors;
use crate::typescript::codes::{CIRCULAR, number};
use crate::typescript::graph::{Graph, Module, needed_by};
use crate::typescript::program::Program;

struct Sensitive<'g> {
    module: &'g Module,
    units: Vec<u32>,
    what: &'static str,
}

pub fn by_sensitive_code(transition: &Transition, files: &[FilePath]) -> Option<String> {
    let Transition { old, new, .. } = transition;
    // An edit that opens a circle no longer leads to the code that had the error.
    let as_it_was = || {
        let edited: Vec<FilePath> = new.graph.patched().into_iter().cloned().collect();
        first_consulted(&old.graph, &with_circular_types(transition, &old.graph), &edited)
    };
    consulted_in_program(new, with_circular_types(transition, &new.graph), files).or_else(as_it_was)
}

/// The same where the program before is not at hand, so that all of a file with a circular type counts.
pub fn could_matter(program: &Program, earlier: &ProjectErrors, files: &[FilePath]) -> bool {
    let circular = earlier.by_file.iter().filter(|(_, list)| list.iter().any(|it| CIRCULAR.contains(&number(it))));
    let whole = |module| Sensitive { module, units: (0..module.facts.units.len() as u32).collect(), what: "a type" };
    consulted_in_program(program, circular.filter_map(|(file, _)| program.graph.get(file)).map(whole).collect(), files)
        .is_some()
}

fn consulted_in_program<'g>(
    program: &'g Program,
    mut sensitive: Vec<Sensitive<'g>>,
    files: &[FilePath],
) -> Option<String> {
    if program.project.release.keeps_order_of_meeting() {
        sensitive.extend(program.graph.modules().filter_map(with_order_dependent_syntax));
    }
    first_consulted(&program.graph, &sensitive, files)
}

fn first_consulted<'g>(graph: &'g Graph, sensitive: &[Sensitive<'g>], files: &[FilePath]) -> Option<String> {
    let why = |it: &Sensitive| {
        format!(
            "the checked code can consult {} in {}, which depends on the order of checking",
            it.what, it.module.path
        )
    };
    let first = sensitive.first().filter(|_| !files.is_empty())?;
    let checked = files.iter().filter_map(|file| graph.get(file));
    let units: Vec<_> =
        checked.flat_map(|module| (0..module.facts.units.len() as u32).map(move |unit| (module, unit))).collect();
    let watched: Vec<&Module> = sensitive.iter().map(|it| it.module).collect();
    let Some(needed) = needed_by(graph, &units, &watched) else { return Some(why(first)) };
    let is_needed = |it: &&Sensitive| {
        needed.get(&*it.module.path).is_some_and(|needed| it.units.iter().any(|unit| needed.contains(unit)))
    };
    sensitive.iter().find(is_needed).map(why)
}

fn with_order_dependent_syntax(module: &Module) -> Option<Sensitive<'_>> {
    let units = module.facts.order_dependent_units.clone();
    (!units.is_empty()).then_some(Sensitive {
        module,
        units,
        what: "the last member of a union, or an import that merges",
    })
}

/// In a circle of inferences, the one that the checker enters by is `any`, and the others are not.
fn with_circular_types<'g>(Transition { old, errors, .. }: &Transition<'g>, graph: &'g Graph) -> Vec<Sensitive<'g>> {
    let mut sensitive = Vec::new();
    for (file, findings) in &errors.by_file {
        let circular: Vec<_> = findings.iter().filter(|finding| CIRCULAR.contains(&number(finding))).collect();
        let (false, Some(before), Some(module)) = (circular.is_empty(), old.graph.get(file), graph.get(file)) else {
            continue;
        };
        let lines = LineIndex::new(&before.facts.source.text);
        let places: Vec<u32> = circular.iter().map(|finding| lines.byte(finding.start) as u32).collect();
        // A component's errors have no place in its units.
        let is_anywhere =
            before.facts.source.hash != module.facts.source.hash || module.facts.component.get().is_some();
        let holders = (0..)
            .zip(&module.facts.units)
            .filter(|(_, unit)| is_anywhere || places.iter().any(|at| unit.statement.contains(at)));
        sensitive.push(Sensitive { module, units: holders.map(|(index, _)| index).collect(), what: "a circular type" });
    }
    sensitive
}
