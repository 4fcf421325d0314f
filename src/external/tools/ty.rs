//! ty. Its server checks the project, and its command the notebooks, which the server leaves out.

use serde::Deserialize;

use crate::external::tool::*;

pub const TOOL: Tool = Tool {
    name: "ty",
    family: Family::Python,
    settings: &[
        SettingsFile { name: "ty.toml", part: Part::Toml(&[]) },
        SettingsFile { name: "pyproject.toml", part: Part::Toml(&["tool", "ty"]) },
    ],
    reads_notebooks: true,
    prepare: None,
    arguments: |call| [&strings(&["check", "--output-format", "gitlab", "--force-exclude", "--"]), call.only].concat(),
    parse,
    is_syntax_error: |code| code == "invalid-syntax",
    server: Some(ServerSetup { arguments: &["server"], configuration: r#"{ "diagnosticMode": "workspace" }"# }),
    fails_on_warnings: |settings| settings.values().any(|part| part["terminal"]["error-on-warning"] == true),
};

#[derive(Deserialize)]
struct Entry {
    check_name: String,
    description: String,
    severity: String,
    location: Location,
}

#[derive(Deserialize)]
struct Location {
    path: String,
}

/// The command is asked about notebooks and probes, and gives no place in a notebook's own text.
fn parse(output: &Output) -> Option<Vec<Report>> {
    let entries: Vec<Entry> = serde_json::from_str(&output.stdout).ok()?;
    let report = |Entry { check_name, description, severity, location }| Report {
        file: Some(location.path).filter(|path| !path.is_empty()),
        span: None,
        message: description.trim_start_matches(&format!("{check_name}: ")).to_owned(),
        code: check_name,
        severity: if severity == "minor" { Severity::Warning } else { Severity::Error },
    };
    let reports: Vec<Report> = entries.into_iter().filter(|entry| entry.severity != "info").map(report).collect();
    // It exits with 2 for a file that it cannot read, which it also reports.
    (output.code == Some(0) || (matches!(output.code, Some(1 | 2)) && !reports.is_empty())).then_some(reports)
}
