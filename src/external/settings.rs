//! A checker's own part of the project's config files.

use serde_json::Value;

use super::tool::{Part, Settings, Tool};
use super::tree::Tree;
use crate::base::path;

/// Each file is named from `root`. The tools look upwards, so the nearest file with a part for the tool counts.
pub fn read(tool: &Tool, root: &str, tree: &Tree) -> Settings {
    let mut settings = Settings::new();
    for entry in tool.settings {
        let part_in = |file: &str| part_of(&entry.part, &tree.text(file)?.text);
        let mut files = path::ancestors(root).map(|dir| path::join(dir, entry.name));
        let mut pending: Vec<_> = files.find_map(|file| Some((part_in(&file)?, file))).into_iter().collect();
        while let Some((part, file)) = pending.pop() {
            let extended: Vec<String> = extended_by(&part).map(|it| path::resolve(path::dirname(&file), it)).collect();
            if settings.insert(path::relative(root, &file), part).is_none() {
                let read = |file: String| Some((part_of(&Part::Json, &tree.text(&file)?.text)?, file));
                pending.extend(extended.into_iter().filter_map(read));
            }
        }
    }
    settings
}

fn extended_by(part: &Value) -> impl Iterator<Item = &str> {
    let named = &part["extends"];
    named.as_array().map_or(std::slice::from_ref(named), |list| list).iter().filter_map(Value::as_str)
}

/// A file that does not parse is taken whole. The tool says what is wrong with it.
fn part_of(part: &Part, text: &str) -> Option<Value> {
    match part {
        Part::Json => {
            Some(jsonc_parser::parse_to_serde_value(text, &Default::default()).unwrap_or_else(|_| text.into()))
        }
        Part::Toml(keys) => match toml::from_str::<Value>(text) {
            Ok(whole) => keys.iter().try_fold(&whole, |table, key| table.get(key)).cloned(),
            Err(_) => Some(text.into()),
        },
        Part::Ini(prefix) => {
            let (mut lines, mut is_in_part) = (Vec::new(), false);
            for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', ';'])) {
                is_in_part = line.strip_prefix('[').map_or(is_in_part, |section| section.starts_with(prefix));
                lines.extend(is_in_part.then_some(line));
            }
            (!lines.is_empty()).then(|| lines.into())
        }
    }
}
