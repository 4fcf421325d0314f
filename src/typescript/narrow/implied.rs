//! What code uses without naming it: a JSX factory or runtime, and the helpers of `tslib`.
//!
//! The checker looks for most of these once, and reports a failure at the first code that needs them. So an edit can move
//! the error to code that it does not concern, and under a directive there is no error to show that.

use super::transition::Transition;
use crate::base::path::FilePath;
use crate::language::Finding;
use crate::typescript::codes::number;
use crate::typescript::graph::{Graph, Settings};
use crate::typescript::implied_imports::{HELPER_LIBRARY, JSX_RUNTIMES};
use crate::typescript::program::Program;
use crate::typescript::syntax::{Facts, Name, Target, directive_spans};

const NO_FRAGMENT_FACTORY: u32 = 2879;

/// An import can fail in many ways, and each message names the module.
pub fn is_reported_once(finding: &Finding) -> bool {
    let mut modules = JSX_RUNTIMES.iter().chain([&HELPER_LIBRARY]);
    number(finding) == NO_FRAGMENT_FACTORY || modules.any(|module| finding.message.contains(module))
}

/// The names that each element of this file may use.
pub fn jsx_factories<'f>(facts: &'f Facts, settings: &'f Settings) -> impl Iterator<Item = Name> {
    let by_pragma = facts.aliases_to(Target::Local(Name::JSX)).filter_map(|alias| alias.root.local());
    by_pragma.chain(settings.jsx_factories.iter().copied())
}

/// Whether a directive can hide the first failure, or a local the factory. Only all of the file shows either.
pub fn needs_whole_file(program: &Program, facts: &Facts) -> bool {
    facts.has_silenced_markup
        || (program.project.imports_helpers() && directive_spans(&facts.source.text).next().is_some())
        || jsx_factories(facts, &program.graph.settings).any(|name| facts.names_hidden_from_elements.contains(&name))
}

/// A helper that `tslib` lacks is reported once for the whole program.
pub fn by_silenced_helpers(Transition { old, new, .. }: &Transition) -> Option<String> {
    fn silenced<'g>(graph: &'g Graph, file: &FilePath) -> impl Iterator<Item = &'g str> {
        let text = graph.get(file).map_or("", |module| &*module.facts.source.text);
        directive_spans(text).map(|span| &text[span])
    }
    if !new.project.imports_helpers() {
        return None;
    }
    let differs = |file: &&FilePath| !silenced(&old.graph, file).eq(silenced(&new.graph, file));
    let file = new.graph.patched().into_iter().find(differs)?;
    Some(format!("{file} changed under a directive, which can hide the one error about a helper that `tslib` lacks"))
}
