//! pyright, through its command.

use serde::Deserialize;

use crate::external::tool::*;

/// The code of syntax errors, and of a few others that belong to no rule.
const NO_RULE: &str = "error";

pub const TOOL: Tool = Tool {
    name: "pyright",
    family: Family::Python,
    settings: &[
        SettingsFile { name: "pyrightconfig.json", part: Part::Json },
        SettingsFile { name: "pyproject.toml", part: Part::Toml(&["tool", "pyright"]) },
    ],
    reads_notebooks: false,
    prepare: None,
    arguments: |call| match call.python {
        Some(python) => strings(&["--outputjson", "--pythonpath", python]),
        None => strings(&["--outputjson"]),
    },
    parse,
    is_syntax_error: |code| code == NO_RULE,
    server: None,
    fails_on_warnings: |_| false,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Printed {
    general_diagnostics: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct Diagnostic {
    file: String,
    severity: String,
    message: String,
    range: Option<LspRange>,
    rule: Option<String>,
}

fn parse(output: &Output) -> Option<Vec<Report>> {
    let printed: Printed = serde_json::from_str(&output.stdout).ok()?;
    let errors = printed.general_diagnostics.into_iter().filter(|it| it.severity == "error");
    let report = |Diagnostic { file, message, range, rule, .. }| Report {
        file: Some(file),
        span: range.map(Span::from),
        code: rule.unwrap_or_else(|| NO_RULE.to_owned()),
        message,
        severity: Severity::Error,
    };
    let reports: Vec<Report> = errors.map(report).collect();
    (output.code == Some(i32::from(!reports.is_empty()))).then_some(reports)
}
