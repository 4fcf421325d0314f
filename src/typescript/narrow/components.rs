//! An edit to a component that no other file can see.
//!
//! Vue infers a component's type from its whole template, in types that have no fingerprint. So its declaration output
//! is compared, as `vue-tsc --build` does. That text names other files' types, and so stands for the same type only
//! while no change from another file reaches the component.

use rustc_hash::FxHashSet;

use super::transition::Transition;
use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::typescript::checker::PrintedBy;
use crate::typescript::graph::Module;
use crate::typescript::syntax::Def;

/// Printing more would cost about as much as checking what they reach.
const MOST_COMPONENTS: usize = 50;

/// The edited components that declare just what they did.
#[tracing::instrument(skip_all)]
pub fn with_same_declarations(Transition { old, new, .. }: &Transition) -> Result<FxHashSet<FilePath>> {
    let is_comparable = |file: &&FilePath| match (old.graph.get(file), new.graph.get(file)) {
        (Some(before), Some(after)) => {
            before.facts.source.hash != after.facts.source.hash
                && before.facts.header == after.facts.header
                && before.facts.is_in_language_of(&after.facts)
                && [before, after].into_iter().all(is_plain_component)
                && new.owns(after)
                && new.graph.importers(file).next().is_some()
        }
        _ => false,
    };
    let edited: Vec<&FilePath> = new.graph.patched().into_iter().filter(is_comparable).collect();
    let mut same = FxHashSet::default();
    if edited.len() > MOST_COMPONENTS || new.project.flag("stripInternal") {
        return Ok(same);
    }
    for file in edited {
        let Some(before) = old.view.declaration_hash(file)? else { continue };
        let Some(after) = new.view.declaration_hash(file)? else { continue };
        // The old checker may have met other files first, so its text can differ in order alone.
        if before == after || old.view.renew_declaration_hash(file, PrintedBy::NewChecker)? == Some(after) {
            same.insert(file.clone());
        }
    }
    Ok(same)
}

/// It has only its exports to show: nothing global, and nothing that merges into another file.
fn is_plain_component(Module { facts, .. }: &Module) -> bool {
    let mut defs = facts.units.iter().flat_map(|unit| &unit.defs);
    facts.component.get().is_some() && facts.parsed && !facts.script && defs.all(|def| matches!(def, Def::Local(..)))
}
