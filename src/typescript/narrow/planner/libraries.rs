//! The globals that the compiler itself declares or looks for.

use rustc_hash::FxHashSet;

use crate::base::path;
use crate::typescript::program::Program;
use crate::typescript::syntax::{Circles, Name, read_all_facts};

/// Whether code can mean something by this name without declaring or importing it. True also where that cannot be told.
pub fn is_global(program: &Program, name: Name) -> bool {
    program.graph.modules().any(|module| !module.facts.parsed || module.facts.merges.contains(&name))
        || is_known_to_compiler(program, name)
}

/// True also where that cannot be told.
pub fn is_known_to_compiler(program: &Program, name: Name) -> bool {
    if name == Name::of("JSX") || program.graph.settings.jsx_factories.contains(&name) {
        return true;
    }
    let Some(library) = program.project.listing.libs.first() else { return true };
    let declared = program.view.compiler().library_globals.get_or_init(|| declared_in(program, path::dirname(library)));
    declared.is_empty() || declared.contains(&name)
}

/// Those that the project's `lib` leaves out count too: `using` looks for a `Disposable`, whoever declares it.
fn declared_in(program: &Program, folder: &str) -> FxHashSet<Name> {
    let names = program.snapshot.peek_children(folder).files;
    let files: Vec<String> = names
        .iter()
        .filter(|name| name.starts_with("lib.") && name.ends_with(".d.ts"))
        .map(|name| path::join(folder, name))
        .collect();
    let Some(texts) = files.iter().map(|file| program.snapshot.peek_text(file)).collect::<Option<Vec<_>>>() else {
        return FxHashSet::default();
    };
    let facts = read_all_facts(&files.iter().map(String::as_str).zip(&texts).collect::<Vec<_>>(), Circles::Reported);
    if facts.iter().any(|facts| !facts.parsed) {
        return FxHashSet::default();
    }
    facts.into_iter().flat_map(|facts| facts.merges).collect()
}
