//! The configs under which another state of the files is checked as strictly as this solution, and is otherwise its own.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use jsonc_parser::common::Ranged;
use serde_json::{Map, Value};

use super::config::insertion_of_option;
use super::options::strictness_options;
use super::solution::Solution;
use crate::base::path::FilePath;
use crate::base::source::Source;
use crate::vfs::{Overlay, Snapshot};

/// `projects` are those of `other`, each with its options. The result is to be laid over `other`.
pub fn configs_for(
    solution: &Solution,
    other: &Snapshot,
    projects: &BTreeMap<FilePath, Map<String, Value>>,
) -> Overlay {
    let flag = |options: &Map<String, Value>, name: &str| options.get(name).and_then(Value::as_bool);
    let (mut shared, mut differing) = (Vec::new(), BTreeSet::new());
    for project in solution.programs.iter().map(|program| &program.project) {
        let (config, ours) = (&project.config.path, &project.listing.options);
        if let Some(theirs) = projects.get(config) {
            differing.extend(strictness_options().filter(|name| flag(ours, name) != flag(theirs, name)));
            shared.push((config, ours));
        }
    }
    let mut configs = Overlay::new();
    if differing.is_empty() {
        return configs;
    }
    // Every project states all of them, since one may extend another. `null` takes back an inherited value.
    for (config, ours) in shared {
        let Some(source) = other.peek_text(config) else { continue };
        let mut text = source.text.to_string();
        for name in &differing {
            set_option(&mut text, name, &Value::from(flag(ours, name)).to_string());
        }
        configs.insert(other.peek(config).0.into(), Some(Source::from(text)));
    }
    configs
}

/// A value is replaced where it stands, since the native compilers do not let a later `null` undo it.
fn set_option(text: &mut String, name: &str, value: &str) {
    let written = places_of_value(text, name).unwrap_or_default();
    if written.is_empty()
        && let Some((at, inserted)) = insertion_of_option(text, &format!(r#""{name}":{value}"#))
    {
        text.insert_str(at, &inserted);
    }
    for place in written.into_iter().rev() {
        text.replace_range(place, value);
    }
}

fn places_of_value(text: &str, name: &str) -> Option<Vec<Range<usize>>> {
    let top = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).ok()?.value?;
    let options = top.as_object()?.get_object("compilerOptions")?.properties.iter();
    Some(
        options
            .filter(|option| option.name.as_str() == name)
            .map(|option| option.value.start()..option.value.end())
            .collect(),
    )
}
