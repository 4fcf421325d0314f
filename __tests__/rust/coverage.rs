//! Every changed file is checked, irrelevant or a gap, whether a candidate changes it or the disk does.

use serde_json::json;
use veredicto::protocol::{CandidateResult, CoverageLevel, Verdict, word};

use crate::fixture::Fixture;
use crate::memory::FORBIDDEN;

const MANIFEST: &str = r#"{ "dependencies": { "a": "1", "b": "1" } }"#;

fn project() -> Fixture {
    Fixture::new(&[
        ("a.ts", "export const a = WRONG;"),
        ("b.ts", "export const b = 1;"),
        ("../package.json", MANIFEST),
        ("../.gitignore", "ignored\n"),
        ("../gen/sizes.ts", "export const size = 1;"),
    ])
}

fn gaps(result: &CandidateResult) -> Vec<String> {
    assert_eq!(result.coverage == CoverageLevel::Full, result.gaps.is_empty());
    result.gaps.iter().map(|gap| format!("{} {}", gap.file, word(gap.reason))).collect()
}

#[test]
fn a_change_has_the_same_gap_in_a_candidate_and_on_the_disk() {
    let cases = [
        ("/p/scr/c.ts", "export {};", Some("no_project")),
        ("/p/gen/sizes.ts", "export const size = 2;", Some("no_project")),
        ("/p/src/Card.vue", "<template />", Some("unsupported_language")),
        ("/p/package.json", r#"{ "dependencies": { "a": "2", "b": "1" } }"#, Some("dependencies_changed")),
        ("/p/yarn.lock", "a@2", Some("dependencies_changed")),
        ("/p/package.json", r#"{ "description": "x", "dependencies": { "b": "1", "a": "1" } }"#, None),
        ("/p/README.md", "# Shop", None),
        ("/p/src/c.ts", "export {};", None),
    ];
    for (file, text, reason) in cases {
        let expected: Vec<String> = reason.iter().map(|reason| format!("{file} {reason}")).collect();
        let mut project = project();
        assert_eq!(gaps(&project.judge(json!({ "files": { file: text } }))), expected);
        project.disk.put(file, text);
        let result = project.judge(json!({ "files": {} }));
        assert_eq!((gaps(&result), result.verdict), (expected, Verdict::Pass));
    }
}

#[test]
fn a_change_that_is_undone_deleted_ignored_or_imported_is_no_gap() {
    let mut project = project();
    project.disk.put("/p/ignored/x.ts", "export {};");
    project.disk.put("/p/gen/sizes.ts", "export const size = 2;");
    for files in [
        json!({ "../gen/sizes.ts": "export const size = 1;" }),
        json!({ "../gen/sizes.ts": null }),
        json!({ "b.ts": r#"export { size } from "../gen/sizes";"# }),
    ] {
        assert_eq!(gaps(&project.judge(json!({ "files": files }))), [""; 0], "{files}");
    }
}

#[test]
fn the_errors_of_a_file_that_cannot_be_read_are_hidden_and_not_fixed() {
    let mut project = project();
    project.disk.put("/p/src/a.ts", FORBIDDEN);
    let result = project.judge(json!({ "files": {} }));
    assert_eq!(gaps(&result), ["/p/src/a.ts unreadable"]);
    assert_eq!((result.summary.fixed_errors, result.summary.hidden_errors), (0, 1));
    project.disk.put("/p/src/a.ts", "export const a = WRONG;");
    let result = project.judge(json!({ "files": {} }));
    assert_eq!((gaps(&result).len(), result.summary.total_errors), (0, 1));
}

#[test]
fn a_repeated_candidate_sees_what_has_changed_in_a_file_that_only_it_imports() {
    let mut project = project();
    let candidate = json!({ "files": { "b.ts": r#"export { size } from "../gen/later";"# } });
    assert_eq!(project.judge(candidate.clone()).verdict, Verdict::Fail);
    project.disk.put("/p/gen/later.ts", "export const size = 1;");
    assert_eq!(project.judge(candidate.clone()).verdict, Verdict::Pass);
    project.disk.put("/p/gen/later.ts", "export const size = WRONG;");
    assert_eq!(project.judge(candidate).verdict, Verdict::Fail);
}
