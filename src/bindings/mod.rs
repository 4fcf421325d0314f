//! The only module that names napi. Requests and replies cross as JSON text, and failures as data.
// napi registers no export in a test build.
#![cfg_attr(test, allow(dead_code))]

mod engine;
mod gate;
mod host;
mod stateless;
mod watchdog;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use napi_derive::napi;
use serde::Serialize;
use serde_json::json;

use crate::base::error::{Error, Result};
use crate::vfs::{Disk, Entry, Vfs};

/// `{ "value": ... }` or `{ "error": { "code", "message" } }`.
fn reply(result: Result<impl Serialize>) -> String {
    match result {
        Ok(value) => format!(r#"{{"value":{}}}"#, serde_json::to_string(&value).expect("replies are plain data")),
        Err(error) => json!({ "error": { "code": error.code(), "message": error.to_string() } }).to_string(),
    }
}

/// Turns a panic into an error.
fn survive<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause =
            panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
        Err(Error::Checker(format!("veredicto has a bug, please report it: {}", cause.unwrap_or("unknown panic"))))
    })
}

/// The file system that the compiler reads while the engine is waiting for it. That is why it is a class of its own,
/// with no method that borrows it mutably.
#[napi]
pub struct Files(Rc<Vfs>);

#[napi(object)]
pub struct Entries {
    pub files: Vec<String>,
    pub directories: Vec<String>,
}

#[napi]
impl Files {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> Self {
        Self(Rc::new(Vfs::new(Disk)))
    }

    #[napi(catch_unwind)]
    pub fn read_file(&self, path: String) -> Option<String> {
        self.0.read(&path).map(|source| source.text.to_string())
    }

    /// Equal for equal texts.
    #[napi(catch_unwind)]
    pub fn version(&self, path: String) -> String {
        self.0.read(&path).map_or_else(String::new, |source| format!("{:x}", source.hash))
    }

    #[napi(catch_unwind)]
    pub fn file_exists(&self, path: String) -> bool {
        self.0.locate(&path).1 == Entry::File
    }

    #[napi(catch_unwind)]
    pub fn directory_exists(&self, path: String) -> bool {
        self.0.locate(&path).1 == Entry::Dir
    }

    #[napi(catch_unwind)]
    pub fn realpath(&self, path: String) -> String {
        self.0.locate(&path).0
    }

    #[napi(catch_unwind)]
    pub fn entries(&self, path: String) -> Entries {
        let (files, directories) = self.0.entries(&path);
        Entries { files, directories }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_an_error() {
        let error = super::survive::<()>(|| panic!("out of {}", "luck")).unwrap_err();
        assert_eq!(error.code(), "checker_crashed");
        assert!(error.to_string().ends_with("out of luck"));
    }
}
