//! The configs under which another state of the files has this solution's compiler options, and still its own inputs.

use jsonc_parser::ast::{Object, Value as Node};
use jsonc_parser::common::Ranged;

use super::files::is_code;
use super::manifest::MANIFEST;
use super::solution::Solution;
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::vfs::Overlay;

/// The fields of a tsconfig that say what is checked. All others say how.
const INPUT_FIELDS: &[&str] = &["files", "include", "exclude", "references"];

/// `other` is what turns the solution's snapshot into that state. The result is to be laid over it.
pub fn configs_for(solution: &Solution, other: &Overlay) -> Overlay {
    let mut configs = Overlay::new();
    for (file, theirs) in other.iter().filter(|(file, _)| is_config(solution, file)) {
        let Some(ours) = solution.snapshot.peek_text(file) else { continue };
        let merged = theirs.as_ref().and_then(|theirs| with_inputs_of(&ours.text, &theirs.text));
        configs.insert(file.clone(), Some(merged.map_or(ours, Source::from)));
    }
    configs
}

/// A tsconfig, or a file that one extends: the compiler reads it, and not as a module or a manifest.
fn is_config(solution: &Solution, file: &FilePath) -> bool {
    !is_code(file)
        && path::basename(file) != MANIFEST
        && solution.snapshot.was_read(file)
        && solution.module_at(file).is_none()
}

/// `ours` with the inputs of `theirs`. `None` where they have the same, or either does not parse.
fn with_inputs_of(ours: &str, theirs: &str) -> Option<String> {
    let (our_top, their_top) = (top_of(ours)?, top_of(theirs)?);
    let their_inputs = inputs(theirs, &their_top);
    if inputs(ours, &our_top) == their_inputs {
        return None;
    }
    // A tsconfig may have a comma after its last field.
    let mut text: String = their_inputs.iter().map(|field| format!("{field},")).collect();
    text.insert_str(0, &ours[..=our_top.start()]);
    let mut copied = our_top.start() + 1;
    for (index, field) in our_top.properties.iter().enumerate() {
        if INPUT_FIELDS.contains(&field.name.as_str()) {
            text.push_str(&ours[copied..field.start()]);
            copied = our_top.properties.get(index + 1).map_or(our_top.end() - 1, Ranged::start);
        }
    }
    Some(text + &ours[copied..])
}

fn top_of(text: &str) -> Option<Object<'_>> {
    match jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).ok()?.value? {
        Node::Object(top) => Some(top),
        _ => None,
    }
}

/// Each as it is written, with its name.
fn inputs<'t>(text: &'t str, top: &Object) -> Vec<&'t str> {
    let fields = top.properties.iter().filter(|field| INPUT_FIELDS.contains(&field.name.as_str()));
    fields.map(|field| &text[field.start()..field.end()]).collect()
}
