//! What callers send, and the checks that tell a malformed request from a bad candidate.

use std::collections::{BTreeMap, HashSet};

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::base::error::{Error, Result};

pub const DEFAULT_MAX_FILE_BYTES: usize = 10 << 20;

wire! {
    /// One proposed change. `files`, `patch` and `edits` apply in that order, and at least one is present.
    #[derive(Default)]
    #[ts(optional_fields)]
    pub struct Candidate {
        /// Non-empty, and unique in its request.
        pub id: String,
        /// Path to whole text, or to `null` for a deletion. `{}` judges the disk as it is.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional, type = "Record<string, string | null>")]
        pub files: Option<BTreeMap<String, Option<String>>>,
        /// A unified diff, a `*** Begin Patch` block, or SEARCH/REPLACE blocks.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub patch: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub edits: Option<Vec<Edit>>,
        /// The folder that relative paths start from. Default: the folder of the tsconfig.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub root: Option<String>,
        /// The id of an earlier candidate of the request or stream. This one applies on top of it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub parent: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schemars(skip)]
        #[ts(skip)]
        pub lineage: Option<Lineage>,
        // Kept through parsing, so that the result can warn of them.
        #[serde(flatten)]
        #[schemars(skip)]
        #[ts(skip)]
        pub unknown: BTreeMap<String, Value>,
    }

    /// Replaces `oldText` with `newText`, or writes `content` as the whole file.
    #[derive(Default)]
    #[ts(optional_fields)]
    pub struct Edit {
        #[serde(alias = "file_path")]
        pub file: String,
        /// Must occur exactly once, unless `replaceAll` is set.
        #[serde(default, alias = "old_string", skip_serializing_if = "Option::is_none")]
        pub old_text: Option<String>,
        #[serde(default, alias = "new_string", skip_serializing_if = "Option::is_none")]
        pub new_text: Option<String>,
        #[serde(default, alias = "replace_all", skip_serializing_if = "Option::is_none")]
        pub replace_all: Option<bool>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub content: Option<String>,
        // Kept through parsing, so that the result can warn of them.
        #[serde(flatten)]
        #[schemars(skip)]
        #[ts(skip)]
        pub unknown: BTreeMap<String, Value>,
    }

    /// The body of `POST /v1/check`.
    #[ts(optional_fields)]
    pub struct CheckRequest {
        pub candidates: Vec<Candidate>,
        /// Offer re-checked fixes for the new errors.
        pub fixes: Option<bool>,
        /// Apply high-confidence fixes until none is left, and return the files.
        pub repair: Option<bool>,
        /// Report changed exports, the declarations that the change reaches, and their tests.
        pub impact: Option<bool>,
        /// Say why each file was re-checked.
        pub explain: Option<bool>,
        /// Re-check every file.
        pub full: Option<bool>,
        /// Return the texts that each candidate produces.
        pub with_files: Option<bool>,
        /// Stop each check at its first new error.
        pub fail_fast: Option<bool>,
        /// `false` judges one candidate at a time.
        pub parallel: Option<bool>,
        /// The most workers that this request may use.
        pub workers: Option<std::num::NonZeroU32>,
        /// Fail a candidate that adds a suppression.
        pub forbid_suppressions: Option<bool>,
        /// Fail a candidate that has a gap.
        pub require_coverage: Option<bool>,
        /// Take the disk as the new baseline first.
        pub refresh: Option<bool>,
        /// Judge this request against a git commit.
        pub base: Option<String>,
        /// Check that commit under the working tree's strictness options, such as `strict`.
        pub same_options: Option<bool>,
        /// Judge this request against the baseline that was saved in this file.
        pub baseline: Option<String>,
        /// Save the request's baseline in this file. `candidates` may then be empty.
        pub save_baseline: Option<String>,
        /// The time allowed for one candidate.
        pub timeout_ms: Option<std::num::NonZeroU32>,
    }
}

/// What the host adds to a candidate that has a `parent`.
///
/// Ids are unique only in their request, so the host gives each candidate a key that no other has.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lineage {
    pub key: String,
    pub parent_key: String,
    /// From the first ancestor down to the parent. The host leaves a long list out until a session asks for it.
    pub ancestors: Vec<Ancestor>,
}

#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Ancestor {
    pub key: String,
    pub candidate: Candidate,
}

/// What to compute for a candidate beyond its verdict.
#[derive(Debug, Clone, Default, serde::Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct JudgeOptions {
    pub with_fixes: bool,
    /// Ask TypeScript's own providers, which take seconds to start on a large project, only for imports from packages.
    pub quick_fixes: bool,
    pub with_impact: bool,
    pub repair: bool,
    pub explain: bool,
    pub full: bool,
    pub with_files: bool,
    pub fail_fast: bool,
    pub forbid_suppressions: bool,
    pub require_coverage: bool,
    /// Show the source line of each new error.
    pub frames: bool,
    /// Say where each new error ends.
    pub ends: bool,
    pub max_file_bytes: Option<usize>,
}

fn invalid(cause: impl Into<String>) -> Error {
    Error::InvalidRequest(cause.into())
}

pub fn parse_json(text: &str) -> Result<Value> {
    serde_json::from_str(text).map_err(|cause| invalid(format!("the request is not valid JSON: {cause}")))
}

/// Reads `value` as a `T`; a failure names the field, starting from `name`.
pub fn typed<T: DeserializeOwned>(name: &str, value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|failure| {
        let field = failure.path().to_string();
        let place = if field == "." { name.to_owned() } else { format!("{name}.{field}") };
        invalid(format!("{place}: {}", crate::base::text::clip(&failure.inner().to_string(), 200)))
    })
}

impl Candidate {
    pub fn parse(name: &str, mut value: Value) -> Result<Self> {
        if !value.is_object() {
            return Err(invalid(format!(r#"{name} must be an object such as {{"id": "a", "files": {{}}}}"#)));
        }
        // Only the host may set `lineage`.
        value.as_object_mut().and_then(|fields| fields.shift_remove("lineage"));
        let candidate: Self = typed(name, value)?;
        if candidate.id.is_empty() {
            return Err(invalid(format!("{name}.id is empty: give each candidate a name")));
        }
        if candidate.files.is_none() && candidate.patch.is_none() && candidate.edits.is_none() {
            return Err(invalid(format!("{name} ({:?}) needs `files`, `patch` or `edits`", candidate.id)));
        }
        for (index, edit) in candidate.edits.iter().flatten().enumerate() {
            if !matches!(
                (&edit.old_text, &edit.new_text, &edit.content),
                (Some(_), Some(_), None) | (None, None, Some(_))
            ) {
                return Err(invalid(format!(
                    "{name}.edits[{index}] needs `oldText` and `newText`, or `content` alone"
                )));
            }
        }
        Ok(candidate)
    }
}

/// Reads an array of candidates, or `{ "candidates": [...] }`.
pub fn parse_candidates(mut value: Value) -> Result<Vec<Candidate>> {
    if let Some(inner) = value.get_mut("candidates") {
        value = inner.take();
    }
    let Value::Array(items) = value else {
        return Err(invalid(r#"`candidates` must be an array, such as [{"id": "a", "files": {}}]"#));
    };
    if items.is_empty() {
        return Err(invalid("`candidates` is empty: send at least one candidate"));
    }
    let mut ids = HashSet::new();
    let parse = |(index, item)| {
        let candidate = Candidate::parse(&format!("candidates[{index}]"), item)?;
        if !ids.insert(candidate.id.clone()) {
            return Err(invalid(format!("duplicate candidate id {:?}: each id must be unique", candidate.id)));
        }
        Ok(candidate)
    };
    items.into_iter().enumerate().map(parse).collect()
}

pub fn parse_request(mut value: Value) -> Result<CheckRequest> {
    let has_no_candidates = value["candidates"].is_null() || value["candidates"].as_array().is_some_and(Vec::is_empty);
    if has_no_candidates && value["saveBaseline"].is_string() {
        value["candidates"] = Value::Array(Vec::new());
        return typed("request", value);
    }
    let Some(list) = value.get_mut("candidates") else {
        return Err(invalid(r#"the request must be an object with `candidates`, such as {"candidates": [...]}"#));
    };
    let candidates = parse_candidates(std::mem::replace(list, Value::Array(Vec::new())))?;
    Ok(CheckRequest { candidates, ..typed("request", value)? })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_refusal_names_its_field() {
        let refusal = |value| parse_candidates(value).unwrap_err().to_string();
        assert!(refusal(json!([{ "id": "a", "files": { "x.ts": 1 } }])).starts_with("candidates[0].files.x.ts:"));
        assert!(refusal(json!([{ "id": "a" }])).contains("needs `files`"));
        assert!(refusal(json!([{ "id": "", "files": {} }])).contains("id is empty"));
        assert!(refusal(json!([{ "id": "a", "edits": [{ "file": "a", "oldText": "x" }] }])).contains("edits[0]"));
        let request = json!({ "candidates": [{ "id": "a", "files": {} }], "workers": 0 });
        assert!(parse_request(request).unwrap_err().to_string().starts_with("request.workers:"));
    }
}
