//! What a caller of `verify` can choose, with the defaults.

use std::time::Duration;

use serde::Deserialize;

use super::package::Package;
use super::process::Limits;
use crate::protocol::GateName;

const TYPECHECK_SCRIPTS: &[&str] = &["typecheck", "type-check", "check-types", "check:types"];
const TEST_SCRIPTS: &[&str] = &["test", "test:unit"];

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    /// Absolute and real.
    pub cwd: String,
    typecheck_script: Option<String>,
    test_script: Option<String>,
    skip_typecheck: Option<bool>,
    skip_tests: Option<bool>,
    timeout_ms: Option<u64>,
    output_lines: Option<usize>,
    output_bytes: Option<usize>,
}

impl Options {
    /// The script that a flag names, or else the first of the usual ones that the package has.
    pub fn script(&self, gate: GateName, package: &Package) -> &str {
        let (named, usual) = match gate {
            GateName::Typecheck => (&self.typecheck_script, TYPECHECK_SCRIPTS),
            GateName::Test => (&self.test_script, TEST_SCRIPTS),
        };
        let found = usual.iter().find(|name| package.script(name).is_ok());
        named.as_deref().unwrap_or(found.unwrap_or(&usual[0]))
    }

    /// The script that a candidate has to pass besides the warm check.
    pub fn added_typecheck_script(&self) -> Option<&str> {
        self.typecheck_script.as_deref().filter(|_| self.skip_reason(GateName::Typecheck).is_none())
    }

    /// The reason, if the caller turned this gate off.
    pub fn skip_reason(&self, gate: GateName) -> Option<&'static str> {
        match gate {
            GateName::Typecheck if self.skip_typecheck == Some(true) => Some("type-check skipped by --skip-typecheck"),
            GateName::Test if self.skip_tests == Some(true) => Some("tests skipped by --skip-tests"),
            _ => None,
        }
    }

    pub fn limits(&self) -> Limits {
        Limits {
            time: Duration::from_millis(self.timeout_ms.unwrap_or(600_000)),
            lines: self.output_lines.unwrap_or(80),
            bytes: self.output_bytes.unwrap_or(64 << 10),
        }
    }
}
