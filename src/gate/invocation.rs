//! The command that has a package manager run one script.

use std::env;
use std::process::Command;

use super::package::Package;
use crate::base::error::{Error, Result};
use crate::typescript::scripts::ScriptCommand;

/// What an enclosing `npm run` or `node --test` has set would point the script at another package or run.
const DROPPED_VARIABLE_PREFIXES: &[&str] = &[
    "npm_package_",
    "npm_lifecycle_",
    "npm_config_local_prefix",
    "npm_config_workspace",
    "INIT_CWD",
    "NODE_TEST_CONTEXT",
];

pub struct Invocation {
    pub command: Command,
    pub script: String,
    /// As a person would type it.
    pub shown: String,
    /// The script has a program in watch mode.
    pub watches: bool,
}

impl Invocation {
    pub fn of(package: &Package, name: &str) -> Result<Self> {
        let manager = package.manager;
        if name.starts_with('-') {
            return Err(Error::InvalidRequest(format!(
                "the script name {name:?} would be read as a flag of {manager}: rename the script"
            )));
        }
        let mut command = Command::new(executable(manager));
        command.args(["run", name]);
        for (variable, _) in env::vars_os() {
            if DROPPED_VARIABLE_PREFIXES.iter().any(|prefix| variable.to_string_lossy().starts_with(prefix)) {
                command.env_remove(variable);
            }
        }
        command.current_dir(&package.dir).env("PWD", &package.dir).env("CI", "true");
        Ok(Self {
            command,
            script: name.to_owned(),
            shown: format!("{manager} run {}", quoted_if_needed(name)),
            watches: package.commands(name).iter().any(ScriptCommand::watches),
        })
    }
}

fn quoted_if_needed(name: &str) -> String {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || ":-_.".contains(letter));
    if is_plain { name.to_owned() } else { shell_words::quote(name).into_owned() }
}

/// On Windows a package manager is a batch file, which is found only by its full name.
fn executable(manager: &str) -> String {
    let batch_file = format!("{manager}.cmd");
    let search_path = env::var_os("PATH").unwrap_or_default();
    if cfg!(windows) && env::split_paths(&search_path).any(|dir| dir.join(&batch_file).is_file()) {
        batch_file
    } else {
        manager.to_owned()
    }
}
