//! The `"veredicto"` field of a repository's top package.json.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::pattern::Pattern;
use crate::base::error::{Error, Result};
use crate::base::path;
use crate::base::source::Source;
use crate::typescript::manifest::MANIFEST;

pub const FIELD: &str = "veredicto";
const KNOWN: [&str; 3] = ["projects", "ignore", "checkers"];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settings {
    /// Configs, or their folders. They take the place of those that would be found.
    pub projects: Option<Vec<String>>,
    /// No config here is a project, and no source here is a gap.
    pub ignore: Vec<String>,
    pub checkers: Vec<Assignment>,
}

/// A checker by its name, and the folder that it is chosen for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Assignment {
    pub checker: String,
    pub folder: String,
}

impl Settings {
    /// `manifest` is the text of the package.json in `top`.
    pub fn read(top: &str, manifest: Option<&Source>) -> Result<Self> {
        let json: Value = manifest.and_then(|it| serde_json::from_str(&it.text).ok()).unwrap_or_default();
        Self::parse(top, &json[FIELD])
            .map_err(|cause| Error::InvalidSettings(format!("\"{FIELD}\" in {} {cause}", path::join(top, MANIFEST))))
    }

    fn parse(top: &str, json: &Value) -> Result<Self, String> {
        let fields = match json {
            Value::Null => return Ok(Self::default()),
            Value::Object(fields) => fields,
            _ => return Err(r#"must be an object, such as {"ignore": ["examples"]}"#.into()),
        };
        if let Some(unknown) = fields.keys().find(|name| !KNOWN.contains(&name.as_str())) {
            return Err(format!("has no setting {unknown:?}: use {}", KNOWN.join(", ")));
        }
        let list = |name: &str| fields.get(name).map(|value| paths(top, name, value)).transpose();
        Ok(Self {
            projects: list("projects")?,
            ignore: list("ignore")?.unwrap_or_default(),
            checkers: assignments(top, &json["checkers"])?,
        })
    }
}

/// Names alone are for the top folder.
fn assignments(top: &str, value: &Value) -> Result<Vec<Assignment>, String> {
    let by_folder = match value {
        Value::Null => Vec::new(),
        Value::Object(folders) => folders.iter().map(|(folder, names)| (path::resolve(top, folder), names)).collect(),
        names => vec![(top.to_owned(), names)],
    };
    let mut all = Vec::new();
    for (folder, names) in by_folder {
        for name in names.as_array().map_or(std::slice::from_ref(names), |list| list) {
            let name =
                name.as_str().ok_or(r#"needs "checkers" to be names, or names by folder, such as {"api": "ty"}"#)?;
            all.push(Assignment { checker: name.to_owned(), folder: folder.clone() });
        }
    }
    Ok(all)
}

fn paths(top: &str, name: &str, value: &Value) -> Result<Vec<String>, String> {
    let list: Vec<String> = serde_json::from_value(value.clone())
        .map_err(|_| format!(r#"needs "{name}" to be a list of paths or globs, such as ["apps/*"]"#))?;
    match list.iter().find(|written| written.is_empty() || !Pattern::of_glob(top, written).is_valid()) {
        Some(bad) => Err(format!("has {bad:?} in \"{name}\", which is no path or glob")),
        None => Ok(list),
    }
}
