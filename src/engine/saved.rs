//! A baseline that is saved in one checkout and used in another: the stored form, with nothing in it that names a place.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::baseline::Baseline;
use super::stored;
use super::workspace::Workspace;
use crate::base::error::{Error, Result};
use crate::base::hash::mix;

/// A later release must still read every earlier format. The baseline inside has a format of its own.
const FORMAT: u32 = 1;
const KIND: &str = "veredicto baseline";

#[derive(Serialize, Deserialize)]
struct Heading {
    kind: String,
    format: u32,
}

#[derive(Serialize, Deserialize)]
struct SavedBaseline {
    kind: String,
    format: u32,
    /// `Model::name`.
    project: String,
    /// `Model::installed_contents`; `None` where packages were installed between taking the baseline and saving it.
    installed: Option<u64>,
    baseline: Value,
}

pub fn write(workspace: &Workspace) -> String {
    let (model, place) = (&workspace.disk.model, workspace.place());
    let surroundings = workspace.baseline.surroundings.as_ref();
    let is_as_installed = surroundings.is_some_and(|then| then.installation == model.installation());
    let saved = SavedBaseline {
        kind: KIND.to_owned(),
        format: FORMAT,
        project: model.name(),
        installed: is_as_installed.then(|| model.installed_contents(&place)),
        baseline: reworded(stored::to_json(&workspace.baseline), &|text| place.portable(text).into_owned()),
    };
    serde_json::to_string(&saved).expect("a baseline is plain data")
}

/// `file` is where `text` was read from.
pub fn read(workspace: &Workspace, file: &str, text: &str) -> Result<Baseline> {
    let refusal = |cause: String| Error::InvalidBaseline(format!("the baseline {file} {cause}"));
    let (model, place) = (&workspace.disk.model, workspace.place());
    let saved = parse(text).map_err(refusal)?;
    let mut baseline = stored::from_json(reworded(saved.baseline, &|text| place.local(text)))
        .map_err(|cause| refusal(format!("cannot be used: {cause}")))?;

    let advice = "pass the --project that it was saved for, or save it again";
    if saved.project != model.name() {
        return Err(refusal(format!(
            "is of another project, {:?}, and not of {:?}: {advice}",
            saved.project,
            model.name()
        )));
    }
    let mut sources = baseline.projects.values().flat_map(|project| &project.roots);
    if !sources.any(|source| workspace.disk.snapshot.peek_text(source).is_some()) {
        return Err(refusal(format!("is of another project, since none of its sources is here: {advice}")));
    }

    // Timestamps, which tell two installations apart within one checkout, mean nothing in another.
    let is_installed_alike = saved.installed == Some(model.installed_contents(&place));
    if let Some(surroundings) = &mut baseline.surroundings {
        surroundings.installation = if is_installed_alike { model.installation() } else { mix(saved.installed) };
    }
    Ok(baseline)
}

/// A failure ends the sentence "the baseline ...".
fn parse(text: &str) -> Result<SavedBaseline, String> {
    let damaged = |cause: serde_json::Error| format!("is damaged, or is no saved baseline ({cause}): save it again");
    let Heading { kind, format } = serde_json::from_str(text).map_err(damaged)?;
    if kind != KIND {
        return Err("was not written by --save-baseline".to_owned());
    }
    if !(1..=FORMAT).contains(&format) {
        return Err(format!("has format {format}, and this release reads up to {FORMAT}: upgrade veredicto"));
    }
    serde_json::from_str(text).map_err(damaged)
}

/// Rewords every name and message of a stored baseline. The files' own texts stay as they are.
fn reworded(mut baseline: Value, reword: &dyn Fn(&str) -> String) -> Value {
    for (field, value) in baseline.as_object_mut().into_iter().flatten() {
        match value {
            Value::Object(texts) if field == "texts" => reword_keys(texts, reword),
            _ => reword_all(value, reword),
        }
    }
    baseline
}

fn reword_keys(fields: &mut Map<String, Value>, reword: &dyn Fn(&str) -> String) {
    *fields = std::mem::take(fields).into_iter().map(|(key, value)| (reword(&key), value)).collect();
}

fn reword_all(value: &mut Value, reword: &dyn Fn(&str) -> String) {
    match value {
        Value::String(text) => *text = reword(text),
        Value::Array(items) => items.iter_mut().for_each(|item| reword_all(item, reword)),
        Value::Object(fields) => {
            reword_keys(fields, reword);
            fields.values_mut().for_each(|field| reword_all(field, reword));
        }
        _ => {}
    }
}
