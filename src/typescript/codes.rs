//! TypeScript's error numbers.

use crate::language::Finding;

pub fn code_of(number: u32) -> String {
    format!("TS{number}")
}

/// The 2322 of `TS2322`; 0 for another checker's code.
pub fn number(finding: &Finding) -> u32 {
    finding.code.strip_prefix("TS").and_then(|digits| digits.parse().ok()).unwrap_or(0)
}
