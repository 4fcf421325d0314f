//! What a script's text shows about the programs that it runs. It is only read: no text is ever put into a shell.

use serde_json::Value;

use crate::base::path;
use crate::base::text::is_word;

/// Scripts may call each other in a circle.
const DEEPEST_NESTING: usize = 5;

/// One program of a script, without the variables and launchers before it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ScriptCommand {
    pub program: String,
    pub arguments: Vec<String>,
    /// How many `npm run` lie between the script and this command. Each swallows one `--`.
    pub npm_runs: usize,
}

impl ScriptCommand {
    fn from_words(words: &[&str]) -> Option<Self> {
        let (program, arguments) = words.split_first()?;
        Some(Self {
            program: path::basename(program).split('.').next().unwrap_or_default().to_owned(),
            arguments: arguments.iter().map(|word| (*word).to_owned()).collect(),
            npm_runs: 0,
        })
    }

    /// Whether it has any of these flags, with a value or without.
    pub fn has(&self, flags: &[&str]) -> bool {
        self.arguments.iter().any(|word| flags.contains(&word.split('=').next().unwrap_or_default()))
    }

    /// Whether it waits for changes when it is done, whatever `CI` says.
    pub fn watches(&self) -> bool {
        let is_watch_flag =
            |word: &String| matches!(&**word, "--watch" | "--watchAll" | "--watch=true" | "--watchAll=true");
        // To other programs `-w` means something else, such as Jest's number of workers.
        let knows_short_form = matches!(&*self.program, "tsc" | "vue-tsc" | "tsgo" | "vitest" | "mocha");
        self.arguments.iter().any(is_watch_flag) || (knows_short_form && self.has(&["-w", "watch"]))
    }
}

/// The commands of a script, with the package's other scripts that it runs spelt out.
pub fn commands(manifest: &Value, name: &str) -> Vec<ScriptCommand> {
    expand(manifest, name, 0)
}

fn expand(manifest: &Value, name: &str, depth: usize) -> Vec<ScriptCommand> {
    if depth >= DEEPEST_NESTING {
        return Vec::new();
    }
    let mut commands = Vec::new();
    for words in words_of(manifest, name).split(|word| matches!(&**word, "&&" | "||" | ";" | "|" | "&")) {
        let words: Vec<&str> = words.iter().map(String::as_str).skip_while(|word| is_launcher(word)).collect();
        match words[..] {
            [manager @ ("npm" | "pnpm" | "yarn" | "bun"), "run", inner]
            | [manager @ ("npm" | "pnpm" | "yarn"), inner]
                if manifest["scripts"][inner].is_string() =>
            {
                for mut command in expand(manifest, inner, depth + 1) {
                    if manager == "npm" {
                        command.npm_runs += 1;
                    }
                    commands.push(command);
                }
            }
            _ => commands.extend(ScriptCommand::from_words(without_wrapper(&words))),
        }
    }
    commands
}

/// Empty for a script that is missing, or whose quotes do not close.
fn words_of(manifest: &Value, name: &str) -> Vec<String> {
    let Some(text) = manifest["scripts"][name].as_str() else { return Vec::new() };
    shell_words::split(&text.replace("&&", " && ").replace(';', " ; ")).unwrap_or_default()
}

fn is_launcher(word: &str) -> bool {
    let is_assignment = word.split_once('=').is_some_and(|(name, _)| name.chars().all(is_word));
    is_assignment
        || matches!(word, "npx" | "bunx" | "cross-env" | "env" | "c8" | "nyc" | "--no-install" | "--yes" | "-y")
}

/// Drops the package manager, or the `node`, that only starts an installed program.
fn without_wrapper<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    match words {
        ["pnpm" | "yarn", "exec", rest @ ..] => rest,
        ["pnpm" | "yarn", "vitest" | "jest" | "tsc", ..] => &words[1..],
        // `node --experimental-vm-modules node_modules/jest/bin/jest.js`
        ["node", ..] => match words.iter().position(|word| word.contains("node_modules/") && !word.starts_with('-')) {
            Some(installed) => &words[installed..],
            None => words,
        },
        _ => words,
    }
}
