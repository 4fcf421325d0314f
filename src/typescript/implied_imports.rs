//! The modules that a file imports without saying so.

/// Under `importHelpers`.
pub const HELPER_LIBRARY: &str = "tslib";
pub const JSX_RUNTIMES: [&str; 2] = ["jsx-runtime", "jsx-dev-runtime"];

/// What an element can import, where `source` is the `jsxImportSource`.
pub fn jsx_runtimes(source: &str) -> [String; 2] {
    JSX_RUNTIMES.map(|entry| format!("{source}/{entry}"))
}
