//! The probe: the scripts beside this file, which find the test runners among a script's processes and record them.
//!
//! It is preloaded into Node, so it does not matter how the script is written or what lies between it and the runner.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use serde_json::{Value, json};

use crate::base::error::{Error, Result};
use crate::base::path;

const SCRIPTS: &[(&str, &str)] = &[
    ("preload.cjs", include_str!("preload.cjs")),
    ("record.cjs", include_str!("record.cjs")),
    ("node.cjs", include_str!("node.cjs")),
    ("jest.cjs", include_str!("jest.cjs")),
    ("mocha.cjs", include_str!("mocha.cjs")),
    ("vitest.cjs", include_str!("vitest.cjs")),
    ("vitest-reporter.mjs", include_str!("vitest-reporter.mjs")),
];

/// What the probe changes about a run.
#[derive(Default)]
pub struct Probe {
    /// Bail is off, and a runner whose record explains its failure exits with 0, so that later steps run.
    pub runs_past_failures: bool,
    /// The files that need not run as tests, as the runner spells them.
    pub unreached: Option<Vec<String>>,
}

impl Probe {
    /// Writes the probe into `dir` and has `command` load it. Returns the folder that will hold the records.
    pub fn attach(&self, command: &mut Command, dir: &Path) -> Result<PathBuf> {
        let (records, bin) = (dir.join("runs"), dir.join("bin"));
        let option = format!("--require {}", Value::from(path::from_native(&dir.join("preload.cjs"))));
        let settings = json!({
            "runsPastFailures": self.runs_past_failures,
            "unreached": self.unreached,
            "nodeOption": option,
            "bin": bin.to_string_lossy(),
        });
        let write = || -> io::Result<()> {
            fs::create_dir_all(&records)?;
            fs::write(dir.join("settings.json"), settings.to_string())?;
            SCRIPTS.iter().try_for_each(|(name, text)| fs::write(dir.join(name), text))?;
            write_launcher(&bin, &option)
        };
        write().map_err(|cause| Error::io("write", dir, cause))?;

        let inherited = env::var("NODE_OPTIONS").unwrap_or_default();
        command.env("NODE_OPTIONS", format!("{option} {inherited}").trim_end());
        let search_path = env::var_os("PATH").unwrap_or_default();
        if let Ok(search_path) = env::join_paths([bin].into_iter().chain(env::split_paths(&search_path))) {
            command.env("PATH", search_path);
        }
        Ok(records)
    }
}

/// A `node` for the PATH, which puts the probe back where a script or a task runner has replaced `NODE_OPTIONS`.
#[cfg(unix)]
fn write_launcher(bin: &Path, option: &str) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let search_path = env::var_os("PATH").unwrap_or_default();
    let is_program =
        |file: &PathBuf| fs::metadata(file).is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
    let Some(node) = env::split_paths(&search_path).map(|dir| dir.join("node")).find(is_program) else { return Ok(()) };
    let (node, option) = (node.to_string_lossy(), shell_words::quote(option));
    let text = format!(
        "#!/bin/sh\ncase \"$NODE_OPTIONS\" in *{option}*) ;; *) export NODE_OPTIONS={option}\" $NODE_OPTIONS\" ;; esac\nexec {} \"$@\"\n",
        shell_words::quote(&node)
    );
    fs::create_dir_all(bin)?;
    fs::write(bin.join("node"), text)?;
    fs::set_permissions(bin.join("node"), fs::Permissions::from_mode(0o755))
}

#[cfg(not(unix))]
fn write_launcher(_bin: &Path, _option: &str) -> io::Result<()> {
    Ok(())
}
