//! TypeScript's error numbers.

use crate::language::Finding;

pub fn code_of(number: u32) -> String {
    format!("TS{number}")
}

/// The 2322 of `TS2322`; 0 for another checker's code.
pub fn number(finding: &Finding) -> u32 {
    finding.code.strip_prefix("TS").and_then(|digits| digits.parse().ok()).unwrap_or(0)
}

/// Circular types: `const a = b; const b = a;`
pub const CIRCULAR: &[u32] = &[2303, 2310, 2313, 2456, 2502, 2506, 2577, 2615, 2716, 4109, 4110, 7022, 7023, 7024];
/// "Used before its declaration". It can be the only sign of a circle of inferences that the checker gets through.
pub const USED_EARLY: &[u32] = &[2448, 2449, 2450, 2729];
/// The checker gave up at some depth, which counts what it has not worked out before.
const TOO_DEEP: &[u32] = &[2321, 2589, 2590, 2859, 5088];

/// A helper that `tslib` lacks is reported once, in the first file that needs it.
const ONCE_FOR_A_PROGRAM: &[u32] = &[2343, 2354, 2807];

/// About a file's place in the program, and reported at whichever import brought it in first.
pub const ABOUT_INCLUSION: &[u32] = &[1149, 1261, 6053, 6059, 6305, 6307, 6504];

/// An option is unknown, or has a value of the wrong kind. The message has its name in quotes.
pub const BAD_OPTION: &[u32] = &[5023, 5024, 5025, 6046, 6064];

/// "Cannot find name 'shap'. Did you mean 'shape'?"
pub const UNKNOWN_NAME_WITH_HINT: u32 = 2552;

/// "Declared but never used".
pub const UNUSED: &[u32] = &[6133, 6138, 6192, 6196, 6198, 6199, 6205];

/// Whether the place of this error depends on where the checker started.
pub fn depends_on_order(finding: &Finding) -> bool {
    [CIRCULAR, TOO_DEEP, ONCE_FOR_A_PROGRAM].iter().any(|numbers| numbers.contains(&number(finding)))
}
