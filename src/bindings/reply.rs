//! Results and failures as JSON text.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Serialize;
use serde_json::json;

use crate::base::error::{Error, Result};

/// `{ "value": ... }` or `{ "error": { "code", "message" } }`.
pub fn reply(result: Result<impl Serialize>) -> String {
    match result {
        Ok(value) => format!(r#"{{"value":{}}}"#, serde_json::to_string(&value).expect("replies are plain data")),
        Err(error) => json!({ "error": { "code": error.code(), "message": error.to_string() } }).to_string(),
    }
}

/// Turns a panic into an error.
pub fn survive<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause =
            panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
        Err(Error::Checker(format!("veredicto has a bug, please report it: {}", cause.unwrap_or("unknown panic"))))
    })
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
