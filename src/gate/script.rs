//! What a script's text shows about the programs that it runs. It is only read: no text is ever put into a shell.

use serde_json::Value;

use super::package::Package;
use crate::base::path;
use crate::base::source::decode;
use crate::base::text::BOM;
use crate::typescript::files::is_code;

/// One program of a script, without the variables and launchers before it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    pub program: String,
    pub arguments: Vec<String>,
    /// How many `npm run` lie between the script and this step. Each swallows one `--`.
    pub through_npm: usize,
}

fn is_launcher(word: &str) -> bool {
    let assignment = word.split_once('=').is_some_and(|(name, _)| name.chars().all(crate::base::text::is_word));
    assignment || matches!(word, "npx" | "bunx" | "cross-env" | "env" | "c8" | "nyc" | "--no-install" | "--yes" | "-y")
}

/// The steps of a script, with the package's other scripts that it runs spelt out.
pub fn steps(package: &Package, name: &str) -> Vec<Step> {
    expand(package, name, 0)
}

fn expand(package: &Package, name: &str, depth: usize) -> Vec<Step> {
    let words = package
        .script(name)
        .ok()
        .filter(|_| depth < 5)
        .and_then(|text| shell_words::split(&text.replace("&&", " && ").replace(';', " ; ")).ok());
    let mut steps = Vec::new();
    for command in words.unwrap_or_default().split(|word| matches!(&**word, "&&" | "||" | ";" | "|" | "&")) {
        let words: Vec<&str> = command.iter().map(String::as_str).skip_while(|word| is_launcher(word)).collect();
        let words = match words[..] {
            [manager @ ("npm" | "pnpm" | "yarn" | "bun"), "run", inner]
            | [manager @ ("npm" | "pnpm" | "yarn"), inner]
                if package.script(inner).is_ok() =>
            {
                let inner = expand(package, inner, depth + 1).into_iter();
                steps.extend(
                    inner.map(|step| Step { through_npm: step.through_npm + usize::from(manager == "npm"), ..step }),
                );
                continue;
            }
            ["pnpm" | "yarn", "exec", ..] => &words[2..],
            ["pnpm" | "yarn", "vitest" | "jest" | "tsc", ..] => &words[1..],
            // `node --experimental-vm-modules node_modules/jest/bin/jest.js`
            ["node", ..] => {
                &words[words
                    .iter()
                    .position(|word| word.contains("node_modules/") && !word.starts_with('-'))
                    .unwrap_or(0)..]
            }
            _ => &words[..],
        };
        if let [program, arguments @ ..] = words {
            let program = path::basename(program).split('.').next().unwrap_or_default().to_owned();
            steps.push(Step {
                program,
                arguments: arguments.iter().map(|word| (*word).to_owned()).collect(),
                through_npm: 0,
            });
        }
    }
    steps
}

impl Step {
    pub fn has(&self, flags: &[&str]) -> bool {
        self.arguments.iter().any(|word| flags.contains(&word.split('=').next().unwrap_or_default()))
    }

    /// Whether it waits for changes when it is done, whatever `CI` says.
    pub fn watches(&self) -> bool {
        let on = |word: &String| matches!(&**word, "--watch" | "--watchAll" | "--watch=true" | "--watchAll=true");
        let short =
            matches!(&*self.program, "tsc" | "vue-tsc" | "tsgo" | "vitest" | "mocha") && self.has(&["-w", "watch"]);
        short || self.arguments.iter().any(on)
    }
}

/// The reason, if every `tsc` of the script is pointed at a solution tsconfig without `-b`, and so checks no file.
pub fn checks_nothing(package: &Package, name: &str) -> Option<String> {
    let solution = |step: &Step| {
        let flag = step.arguments.iter().position(|word| word == "-p" || word == "--project");
        let named =
            path::resolve(&package.dir, flag.and_then(|at| step.arguments.get(at + 1)).map_or(".", String::as_str));
        let file = if std::path::Path::new(&named).is_dir() { path::join(&named, "tsconfig.json") } else { named };
        let text = decode(&std::fs::read(&file).ok()?);
        let config: Value =
            jsonc_parser::parse_to_serde_value(text.trim_start_matches(BOM), &Default::default()).ok()?;
        let empty = |field: &str| config[field].as_array().map(Vec::is_empty);
        let lists_nothing =
            [empty("files"), empty("include")].into_iter().flatten().reduce(|one, other| one && other) == Some(true);
        let names_files = step.arguments.iter().any(|word| is_code(word));
        (lists_nothing && !names_files && !step.has(&["-b", "--build"])).then(|| path::relative(&package.dir, &file))
    };
    let steps = steps(package, name);
    let moves = steps.iter().any(|step| step.program == "cd");
    let compilers = steps.iter().filter(|step| matches!(&*step.program, "tsc" | "vue-tsc" | "tsgo" | "tsc6"));
    let config = compilers.map(solution).collect::<Option<Vec<_>>>()?.pop().filter(|_| !moves)?;
    Some(format!("checked nothing: {config} only lists references, which tsc follows only with -b"))
}
