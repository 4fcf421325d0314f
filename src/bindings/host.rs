//! The `Checker` trait, over one JavaScript function.

use napi::bindgen_prelude::Function;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::base::error::{Error, Result};
use crate::base::path::FilePath;
use crate::typescript::checker::{Checker, FixRequest, ImportsOf, Notice, ProjectListing, RawDiagnostic, Suggestions};

/// Borrowed for one request: a stored reference would keep the engine alive for ever.
pub struct Host<'js>(pub Function<'js, String, String>);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply<T> {
    Value(T),
    Error(String),
}

impl Host<'_> {
    fn call<T: DeserializeOwned>(&self, method: &str, arguments: Value) -> Result<T> {
        let text =
            self.0.call(json!([method, arguments]).to_string()).map_err(|cause| Error::Checker(cause.to_string()))?;
        match serde_json::from_str(&text)
            .map_err(|cause| Error::Checker(format!("its answer to `{method}` cannot be read: {cause}")))?
        {
            Reply::Value(value) => Ok(value),
            Reply::Error(message) => Err(Error::Checker(message)),
        }
    }
}

impl Checker for Host<'_> {
    fn rebase(&self, notice: &Notice) -> Result<()> {
        self.call("rebase", json!([notice]))
    }

    fn overlay(&self, notice: &Notice, key: &str) -> Result<()> {
        self.call("overlay", json!([notice, key]))
    }

    fn projects(&self) -> Result<Vec<ProjectListing>> {
        self.call("projects", json!([]))
    }

    fn resolve(&self, project: &str, imports: &[ImportsOf]) -> Result<Vec<Vec<Vec<FilePath>>>> {
        self.call("resolve", json!([project, imports]))
    }

    fn check(&self, project: &str, files: &[FilePath], globals: bool) -> Result<Vec<RawDiagnostic>> {
        self.call("check", json!([project, files, globals]))
    }

    fn declarations(&self, project: &str, file: &str) -> Result<Option<String>> {
        self.call("declarations", json!([project, file]))
    }

    fn fixes(&self, project: &str, request: &FixRequest) -> Result<Suggestions> {
        self.call("fixes", json!([project, request]))
    }
}
