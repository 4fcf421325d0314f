//! Which files the JavaScript test runners take for tests, and which they load for all tests.

use super::files::{is_code, is_declaration, is_javascript, is_typescript};
use crate::base::path::{basename, extension};

/// Whether node:test, Vitest or Jest would run this file by default. `relative` starts at the project's folder.
pub fn is_test(relative: &str) -> bool {
    let Some((stem, _)) = basename(relative).rsplit_once('.') else { return false };
    let named = stem == "test"
        || stem.starts_with("test-")
        || [".test", ".spec", "-test", "_test", ".test-d"].iter().any(|end| stem.ends_with(end));
    let runnable = (is_typescript(relative) && !is_declaration(relative)) || is_javascript(relative);
    runnable && (named || in_test_folder(relative))
}

/// Whether a runner loads this file for all tests: a config, a set-up file, or a mock.
pub fn configures_tests(relative: &str) -> bool {
    let name = basename(relative).to_ascii_lowercase();
    let starts = [
        "vite.config.",
        ".mocharc",
        "ava.config.",
        "playwright.config.",
        "babel.config.",
        ".babelrc",
        ".c8rc",
        ".nycrc",
    ];
    let sets_up = is_code(&name)
        && name.contains("setup")
        && (name.contains("test") || name.contains("global") || in_test_folder(relative));
    // `jest.config.js` and `vitest.shared.ts`, but not a source that is called `jest.ts`.
    let is_of_a_runner = matches!(name.split('.').collect::<Vec<_>>()[..], ["vitest" | "jest", _, _, ..]);
    let configures = is_of_a_runner
        || starts.iter().any(|start| name.starts_with(start))
        || matches!(&*name, "node.config.json" | "bunfig.toml" | ".npmrc" | "turbo.json" | "nx.json");
    (configures || sets_up || relative.split('/').any(|dir| dir == "__mocks__")) && !name.contains(".test.")
}

/// Whether tests use this file, though it need not be one: a helper, a fixture or a snapshot.
pub fn supports_tests(relative: &str) -> bool {
    let in_support_folder = relative.split('/').any(|dir| matches!(dir, "__snapshots__" | "__fixtures__"));
    in_test_folder(relative) || in_support_folder || is_snapshot(relative)
}

pub fn is_snapshot(file: &str) -> bool {
    matches!(extension(file), "snap" | "snapshot")
}

/// Vitest looks for these words in the files of `includeSource`.
pub fn has_in_source_tests(text: &str) -> bool {
    text.contains("import.meta.vitest")
}

pub fn in_test_folder(relative: &str) -> bool {
    relative.split('/').rev().skip(1).any(|dir| matches!(dir, "test" | "tests" | "__tests__"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_test_files() {
        assert!(is_test("src/a.test.tsx") && is_test("test/sum.js") && is_test("src/__tests__/a.ts"));
        assert!(!is_test("src/contest.ts") && !is_test("test/types.d.ts") && !is_test("test/data.json"));
    }
}
