//! mypy, through its command, with a cache that lasts as long as the mirror.

use serde::Deserialize;
use serde_json::Value;

use crate::external::tool::*;

pub const TOOL: Tool = Tool {
    name: "mypy",
    family: Family::Python,
    settings: &[
        SettingsFile { name: "mypy.ini", part: Part::Ini("mypy") },
        SettingsFile { name: ".mypy.ini", part: Part::Ini("mypy") },
        SettingsFile { name: "pyproject.toml", part: Part::Toml(&["tool", "mypy"]) },
        SettingsFile { name: "setup.cfg", part: Part::Ini("mypy") },
    ],
    reads_notebooks: false,
    prepare: None,
    arguments,
    parse,
    is_syntax_error: |_| false,
    server: None,
    fails_on_warnings: |_| false,
};

/// The settings that say what to check. Without one, the command has to.
const TARGETS: [&str; 3] = ["files", "packages", "modules"];
/// It met an error after which it checks nothing, or could not start.
const STOPPED: i32 = 2;

fn arguments(call: &Call) -> Vec<String> {
    let mut arguments =
        strings(&["--output", "json", "--no-install-types", "--interactive", "--cache-dir", call.cache]);
    arguments.extend(call.python.iter().flat_map(|python| strings(&["--python-executable", python])));
    // Only the first of its files counts.
    if !call.settings.values().next().is_some_and(names_targets) {
        arguments.push(".".to_owned());
    }
    arguments
}

fn names_targets(part: &Value) -> bool {
    let ini_keys = part.as_array().into_iter().flatten().filter_map(|line| line.as_str()?.split(['=', ':']).next());
    let toml_keys = part.as_object().into_iter().flatten().map(|(key, _)| &**key);
    ini_keys.chain(toml_keys).any(|key| TARGETS.contains(&key.trim()))
}

/// Lines count from 1 and columns from 0. Either is -1 where there is none.
#[derive(Deserialize)]
struct Line {
    file: String,
    line: i64,
    column: i64,
    end_line: Option<i64>,
    end_column: Option<i64>,
    message: String,
    code: Option<String>,
    severity: String,
}

fn parse(output: &Output) -> Option<Vec<Report>> {
    let severity = if output.code? == STOPPED { Severity::Fatal } else { Severity::Error };
    let point = |line: i64, column: i64| Point { line: (line - 1).max(0) as usize, character: column.max(0) as usize };
    let mut reports = Vec::new();
    for printed in output.stdout.lines().filter(|line| line.starts_with('{')) {
        let Line { file, line, column, end_line, end_column, message, code, severity: said } =
            serde_json::from_str(printed).ok()?;
        let end = point(end_line.unwrap_or(line), end_column.unwrap_or(column));
        let span = (line > 0).then_some(Span { start: point(line, column), end, columns: Columns::Characters });
        if said == "error" {
            let code = code.unwrap_or_else(|| "error".to_owned());
            reports.push(Report { file: Some(file), span, code, message, severity });
        }
    }
    let has_crashed = output.stderr.contains("INTERNAL ERROR") || output.stderr.contains("Traceback");
    // With this output it exits with 1 for a note too.
    let is_explained =
        output.code == Some(0) || !reports.is_empty() || (output.code == Some(1) && output.stdout.contains('{'));
    (is_explained && !has_crashed).then_some(reports)
}
