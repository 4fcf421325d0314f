//! A baseline as it is stored. These types are apart from the working ones, so that no refactoring changes a format.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::baseline::{Baseline, Surroundings};
use crate::base::error::{Error, Result};
use crate::base::lines::{Position, Utf16Offset};
use crate::base::path::FilePath;
use crate::base::source::Source;
use crate::language::{Finding, ProjectInfo, Stage};
use crate::protocol::{Category, Gap};

/// Format 2 spells a code as its checker does, and adds `surroundings`. A later release must still read every earlier format.
const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
struct StoredBaseline {
    format: u32,
    id: String,
    findings: BTreeMap<FilePath, Vec<StoredFinding>>,
    texts: BTreeMap<FilePath, String>,
    projects: BTreeMap<FilePath, StoredProject>,
    #[serde(default)]
    surroundings: Option<StoredSurroundings>,
}

#[derive(Serialize, Deserialize)]
struct StoredSurroundings {
    digests: BTreeMap<FilePath, Option<u64>>,
    installation: u64,
    gaps: Vec<Gap>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    partial: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredProject {
    options: Map<String, Value>,
    roots: BTreeSet<FilePath>,
}

#[derive(Serialize, Deserialize)]
struct StoredFinding {
    stage: Stage,
    code: StoredCode,
    category: Category,
    file: Option<FilePath>,
    start: u32,
    length: u32,
    position: Option<Position>,
    message: String,
    related: Vec<StoredFinding>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredCode {
    Spelt(String),
    /// Format 1 knew one checker, and left out its prefix.
    Bare(u32),
}

impl From<&Finding> for StoredFinding {
    fn from(finding: &Finding) -> Self {
        Self {
            stage: finding.stage,
            code: StoredCode::Spelt(finding.code.clone()),
            category: finding.category,
            file: finding.file.clone(),
            start: finding.start.0,
            length: finding.length,
            position: finding.position,
            message: finding.message.clone(),
            related: finding.related.iter().map(Self::from).collect(),
        }
    }
}

impl From<StoredFinding> for Finding {
    fn from(stored: StoredFinding) -> Self {
        Self {
            stage: stored.stage,
            code: match stored.code {
                StoredCode::Spelt(code) => code,
                StoredCode::Bare(number) => format!("TS{number}"),
            },
            category: stored.category,
            file: stored.file,
            start: Utf16Offset(stored.start),
            length: stored.length,
            position: stored.position,
            message: stored.message,
            related: stored.related.into_iter().map(Self::from).collect(),
        }
    }
}

pub fn write(baseline: &Baseline) -> String {
    serde_json::to_string(&stored_form(baseline)).expect("a baseline is plain data")
}

pub fn to_json(baseline: &Baseline) -> Value {
    serde_json::to_value(stored_form(baseline)).expect("a baseline is plain data")
}

fn stored_form(baseline: &Baseline) -> StoredBaseline {
    let findings = |list: &[Finding]| list.iter().map(StoredFinding::from).collect();
    let project = |it: &ProjectInfo| StoredProject { options: it.options.clone(), roots: it.roots.clone() };
    StoredBaseline {
        format: FORMAT,
        id: baseline.id.clone(),
        findings: baseline.findings.iter().map(|(file, list)| (file.clone(), findings(list))).collect(),
        texts: baseline.texts.iter().map(|(file, text)| (file.clone(), text.saved())).collect(),
        projects: baseline.projects.iter().map(|(config, it)| (config.clone(), project(it))).collect(),
        surroundings: baseline.surroundings.clone().map(|Surroundings { digests, installation, gaps, is_partial }| {
            StoredSurroundings { digests, installation, gaps, partial: is_partial }
        }),
    }
}

fn unreadable(cause: serde_json::Error) -> Error {
    Error::Io(format!("the stored baseline cannot be read: {cause}"))
}

pub fn read(text: &str) -> Result<Baseline> {
    from_json(serde_json::from_str(text).map_err(unreadable)?)
}

pub fn from_json(json: Value) -> Result<Baseline> {
    let format = u32::deserialize(&json["format"]).map_err(unreadable)?;
    if !(1..=FORMAT).contains(&format) {
        return Err(Error::Io(format!(
            "the stored baseline has format {format}, and this release reads up to {FORMAT}: upgrade veredicto"
        )));
    }
    let stored: StoredBaseline = serde_json::from_value(json).map_err(unreadable)?;
    let findings = |list: Vec<StoredFinding>| Arc::new(list.into_iter().map(Finding::from).collect());
    let project = |it: StoredProject| ProjectInfo { options: it.options, roots: it.roots };
    Ok(Baseline {
        id: stored.id,
        findings: stored.findings.into_iter().map(|(file, list)| (file, findings(list))).collect(),
        texts: stored.texts.into_iter().map(|(file, text)| (file, Source::new(&text))).collect(),
        projects: stored.projects.into_iter().map(|(config, it)| (config, project(it))).collect(),
        surroundings: stored.surroundings.map(|StoredSurroundings { digests, installation, gaps, partial }| {
            Surroundings { is_partial: partial, digests, installation, gaps }
        }),
    })
}
