//! Warnings for fields that nothing reads. A misspelt `edits` would otherwise pass as a candidate that changes nothing.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde_json::Value;

use super::request::{Candidate, CheckRequest, Edit};
use super::response::Warning;
use crate::base::text::clip;

/// Every result of a request repeats the request's warnings, so they must be few and short.
const MOST_WARNINGS: usize = 10;
const LONGEST_NAME: usize = 60;

static REQUEST_FIELDS: LazyLock<Vec<String>> = LazyLock::new(fields_of::<CheckRequest>);
static CANDIDATE_FIELDS: LazyLock<Vec<String>> = LazyLock::new(fields_of::<Candidate>);
static EDIT_FIELDS: LazyLock<Vec<String>> = LazyLock::new(fields_of::<Edit>);

fn fields_of<T: JsonSchema>() -> Vec<String> {
    names_in(&schemars::schema_for!(T).as_value()["properties"])
}

fn names_in(value: &Value) -> Vec<String> {
    match value {
        Value::Object(fields) => fields.keys().cloned().collect(),
        _ => Vec::new(),
    }
}

pub fn request_warnings(request: &Value) -> Vec<Warning> {
    unknown_fields("the request", &names_in(request), &REQUEST_FIELDS)
}

/// For `{ "candidates": [...] }` where it is only a list, and carries no options.
pub fn list_warnings(list: &Value) -> Vec<Warning> {
    unknown_fields("the list of candidates", &names_in(list), &["candidates".to_owned()])
}

/// The names are those of a parsed candidate, in which each alias has become the field that it stands for.
pub fn candidate_warnings(fields: &[String], edit_fields: &[String]) -> Vec<Warning> {
    let mut warnings = unknown_fields("the candidate", fields, &CANDIDATE_FIELDS);
    warnings.extend(unknown_fields("an edit", edit_fields, &EDIT_FIELDS));
    warnings
}

pub fn unknown_fields(owner: &str, given: &[String], known: &[String]) -> Vec<Warning> {
    let unknown: BTreeSet<&String> = given.iter().filter(|name| !known.contains(name)).collect();
    let mut warnings = Vec::new();
    for name in unknown.iter().take(MOST_WARNINGS) {
        let name = clip(name, LONGEST_NAME);
        let mut message = format!("the unknown field {name:?} of {owner} was ignored");
        if let Some(nearest) = nearest(&name, known) {
            message += &format!(": the nearest known one is {nearest:?}");
        }
        warnings.push(Warning::new("unknown_field", message));
    }
    if unknown.len() > MOST_WARNINGS {
        let rest = unknown.len() - MOST_WARNINGS;
        warnings.push(Warning::new("unknown_field", format!("{rest} more unknown fields of {owner} were ignored")));
    }
    warnings
}

/// A known name that stands whole in this one comes first (`fixes` in `withFixes`). Otherwise edit distance finds a
/// slip (`ptach`), and shared letter pairs find a part of a name (`timeout`).
fn nearest<'k>(name: &str, known: &'k [String]) -> Option<&'k String> {
    let plain = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    let name = plain(name);
    let likeness = |other: &str| {
        let other = plain(other);
        strsim::normalized_damerau_levenshtein(&name, &other) + strsim::sorensen_dice(&name, &other)
    };
    let is_within = |other: &str| name.contains(&plain(other));
    known
        .iter()
        .max_by(|one, other| is_within(one).cmp(&is_within(other)).then(likeness(one).total_cmp(&likeness(other))))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_nearest_field_is_found_through_slips_and_other_spellings() {
        for (typed, meant) in [("edit", "edits"), ("ptach", "patch"), ("ID", "id"), ("file", "files")] {
            assert_eq!(nearest(typed, &CANDIDATE_FIELDS).unwrap(), meant);
        }
        for (typed, meant) in
            [("require_coverage", "requireCoverage"), ("withFixes", "fixes"), ("timeout", "timeoutMs")]
        {
            assert_eq!(nearest(typed, &REQUEST_FIELDS).unwrap(), meant);
        }
    }

    #[test]
    fn parsing_keeps_unknown_fields_and_resolves_aliases() {
        let edit = json!({ "file_path": "a", "old_string": "x", "new_string": "y", "replaceall": true });
        let parsed = json!(Candidate::parse("candidate", json!({ "id": "a", "edits": [edit] })).unwrap());
        let warnings = candidate_warnings(&names_in(&parsed), &names_in(&parsed["edits"][0]));
        let said = r#"the unknown field "replaceall" of an edit was ignored: the nearest known one is "replaceAll""#;
        assert_eq!(warnings, [Warning::new("unknown_field", said)]);
    }

    #[test]
    fn warnings_are_bounded() {
        let names: Vec<String> = (0..1000).map(|index| index.to_string().repeat(100)).collect();
        let warnings = candidate_warnings(&names, &[]);
        assert_eq!(warnings.len(), MOST_WARNINGS + 1);
        assert!(warnings.iter().all(|warning| warning.message.len() < 200));
    }
}
