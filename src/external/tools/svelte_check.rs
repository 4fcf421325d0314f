//! svelte-check, through its command, after SvelteKit has written the types of the routes.

use serde::Deserialize;
use serde_json::Value;

use crate::external::tool::*;

const CONFIGS: [&str; 2] = ["tsconfig.json", "jsconfig.json"];

pub const TOOL: Tool = Tool {
    name: "svelte-check",
    family: Family::Svelte,
    settings: &[
        SettingsFile { name: CONFIGS[0], part: Part::Json },
        SettingsFile { name: CONFIGS[1], part: Part::Json },
    ],
    reads_notebooks: false,
    prepare: Some(("@sveltejs/kit", &["sync"])),
    arguments,
    parse,
    is_syntax_error,
    server: None,
    fails_on_warnings: |_| false,
};

/// TypeScript's have the numbers from 1000 on. Any error of Svelte's own compiler ends its work on the file.
fn is_syntax_error(code: &str) -> bool {
    code.strip_prefix("TS").is_none_or(|number| number.len() == 4 && number.starts_with('1'))
}

fn arguments(call: &Call) -> Vec<String> {
    let config = CONFIGS.into_iter().find(|name| call.settings.contains_key(*name));
    let mut arguments = strings(&["--output", "machine-verbose", "--threshold", "error"]);
    arguments.extend(config.iter().flat_map(|name| strings(&["--tsconfig", name])));
    arguments
}

#[derive(Deserialize)]
struct Diagnostic {
    filename: String,
    #[serde(flatten)]
    range: LspRange,
    message: String,
    #[serde(default)]
    code: Value,
}

/// Each line is a time and a message. The last says `COMPLETED 9 FILES 2 ERRORS`.
fn parse(output: &Output) -> Option<Vec<Report>> {
    let (mut reports, mut counted) = (Vec::new(), None);
    for (_, said) in output.stdout.lines().filter_map(|line| line.split_once(' ')) {
        if said.starts_with("COMPLETED ") {
            counted = said.split(' ').nth(3)?.parse::<usize>().ok();
        } else if said.starts_with(r#"{"type":"ERROR""#) {
            let Diagnostic { filename, range, message, code } = serde_json::from_str(said).ok()?;
            let code = match code {
                Value::Number(number) if number.is_u64() => format!("TS{number}"),
                Value::String(name) => name,
                _ => "error".to_owned(),
            };
            let (file, span) = (Some(filename), Some(range.into()));
            reports.push(Report { file, span, code, message, severity: Severity::Error });
        }
    }
    (counted? == reports.len()).then_some(reports)
}
