//! What a script's text shows about the programs that it runs. It is only read: no text is ever put into a shell.

use std::collections::BTreeSet;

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
}

impl ScriptCommand {
    fn from_words(words: &[&str]) -> Option<Self> {
        let (program, arguments) = words.split_first()?;
        Some(Self {
            program: path::basename(program).split('.').next().unwrap_or_default().to_owned(),
            arguments: arguments.iter().map(|word| (*word).to_owned()).collect(),
        })
    }

    /// Whether it has any of these flags, with a value or without.
    pub fn has(&self, flags: &[&str]) -> bool {
        self.arguments.iter().any(|word| flags.contains(&word.split('=').next().unwrap_or_default()))
    }

    /// Whether it is a runner that `verify` can watch.
    pub fn is_test_runner(&self) -> bool {
        match &*self.program {
            "node" | "tsx" => self.has(&["--test"]),
            program => matches!(program, "vitest" | "jest" | "mocha" | "_mocha"),
        }
    }

    /// Whether it only starts a script in each package of a workspace.
    pub fn fans_out(&self) -> bool {
        match &*self.program {
            "turbo" | "nx" | "lerna" | "lage" | "moon" | "rush" | "wsrun" => true,
            "pnpm" => self.has(&["-r", "--recursive", "recursive", "-F", "--filter", "--parallel"]),
            "npm" => self.has(&["--workspaces", "-ws", "--ws", "-w", "--workspace"]),
            "yarn" => self.has(&["workspaces", "workspace"]),
            "bun" => self.has(&["-F", "--filter", "--workspaces"]),
            _ => false,
        }
    }

    /// The words that may name a file which decides what it does: a config, a preload, or the program that it starts.
    pub fn files_that_steer(&self) -> impl Iterator<Item = &str> {
        const FLAGS: &[&str] = &["-c", "--config", "-r", "--require", "--import", "--loader", "--file", "--env-file"];
        let words = &self.arguments;
        let joined = words.iter().filter_map(|word| word.split_once('='));
        let apart = words.windows(2).map(|pair| (&*pair[0], &*pair[1]));
        let values = joined.chain(apart).filter(|(flag, _)| FLAGS.contains(flag)).map(|(_, value)| value);
        let interprets = matches!(&*self.program, "node" | "tsx" | "ts-node" | "sh" | "bash") && !self.is_test_runner();
        let started = words.iter().find(|word| interprets && !word.starts_with('-'));
        values.chain(started.map(String::as_str))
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

/// Whether all that a script does is to start scripts in the packages of a workspace.
pub fn only_fans_out(manifest: &Value, name: &str) -> bool {
    let commands = commands(manifest, name);
    !commands.is_empty() && commands.iter().all(ScriptCommand::fans_out)
}

/// The names of the scripts that may run when this one does, whether or not they exist: itself, those that a package
/// manager runs around it, and those that its words name, as in `run-s test:*`.
pub fn involved(manifest: &Value, name: &str) -> BTreeSet<String> {
    let known: Vec<&String> = manifest["scripts"].as_object().iter().flat_map(|scripts| scripts.keys()).collect();
    let (mut found, mut pending) = (BTreeSet::new(), vec![name.to_owned()]);
    while let Some(name) = pending.pop() {
        for name in [format!("pre{name}"), format!("post{name}"), name] {
            if !found.insert(name.clone()) {
                continue;
            }
            for word in words_of(manifest, &name) {
                let is_named = |script: &str| match word.split_once('*') {
                    Some((start, _)) => !start.is_empty() && script.starts_with(start),
                    None => script == word,
                };
                pending.extend(known.iter().filter(|script| is_named(script)).map(|script| (*script).clone()));
            }
        }
    }
    found
}

fn expand(manifest: &Value, name: &str, depth: usize) -> Vec<ScriptCommand> {
    if depth >= DEEPEST_NESTING {
        return Vec::new();
    }
    let mut commands = Vec::new();
    for words in words_of(manifest, name).split(|word| matches!(&**word, "&&" | "||" | ";" | "|" | "&")) {
        let words: Vec<&str> = words.iter().map(String::as_str).skip_while(|word| is_launcher(word)).collect();
        match words[..] {
            ["npm" | "pnpm" | "yarn" | "bun", "run", inner] | ["npm" | "pnpm" | "yarn", inner]
                if manifest["scripts"][inner].is_string() =>
            {
                commands.extend(expand(manifest, inner, depth + 1));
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
        ["pnpm" | "yarn", "vitest" | "jest" | "mocha" | "tsc" | "turbo" | "nx" | "lerna", ..] => &words[1..],
        // `node --experimental-vm-modules node_modules/jest/bin/jest.js`
        ["node", ..] => match words.iter().position(|word| word.contains("node_modules/") && !word.starts_with('-')) {
            Some(installed) => &words[installed..],
            None => words,
        },
        _ => words,
    }
}
