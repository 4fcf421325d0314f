//! Runs git in one repository.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::base::error::{Error, Result};
use crate::base::path;

pub struct Repository {
    /// Where its files are, or would be.
    pub folder: String,
    /// Git's own folder, for a submodule that is no longer checked out.
    stored_at: Option<String>,
}

impl Repository {
    pub fn checked_out(folder: &str) -> Self {
        Self { folder: folder.to_owned(), stored_at: None }
    }

    pub fn is_checked_out(&self) -> bool {
        self.stored_at.is_none()
    }

    /// The submodule that `commit` has at `name`, from the copy that git keeps when a submodule is removed or moved.
    pub fn stored_submodule(&self, commit: &str, name: &str) -> Result<Self> {
        let blob = format!("{commit}:.gitmodules");
        let settings = self.text(&["config", "-z", "--blob", &blob, "--list"])?;
        let ending = format!(".path\n{name}");
        let module = settings.split('\0').find_map(|setting| setting.strip_prefix("submodule.")?.strip_suffix(&ending));
        // A commit's `.gitmodules` must not lead out of git's folder.
        let module = module.filter(|module| module.split(['/', '\\']).all(|part| part != ".."));
        let module = module.ok_or_else(|| Error::Git("`.gitmodules` does not name it".into()))?;
        let stored_at = self.text(&["rev-parse", "--git-path", &format!("modules/{module}")])?;
        let stored_at = path::resolve(self.working_folder(), stored_at.trim_end_matches('\n'));
        if !Path::new(&stored_at).is_dir() {
            return Err(Error::Git("it is no longer checked out, and git has kept no copy of it".into()));
        }
        Ok(Self { folder: path::join(&self.folder, name), stored_at: Some(stored_at) })
    }

    pub fn find_commit(&self, reference: &str) -> Option<String> {
        let commit = format!("{reference}^{{commit}}");
        let id = self.text(&["rev-parse", "--verify", "--quiet", "--end-of-options", &commit]).ok()?;
        Some(id.trim().to_owned())
    }

    pub fn merge_base(&self, one: &str, other: &str) -> Option<String> {
        Some(self.text(&["merge-base", one, other]).ok()?.trim().to_owned())
    }

    pub fn is_set(&self, setting: &str, value: &str) -> bool {
        self.text(&["config", "--type=bool", setting]).is_ok_and(|found| found.trim() == value)
    }

    pub fn text(&self, arguments: &[&str]) -> Result<String> {
        let output = run(self.command(arguments), &[])?;
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.current_dir(self.working_folder()).env("GIT_OPTIONAL_LOCKS", "0");
        // Inside a git hook these name the repository relative to another folder, or a half-made index.
        command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        if !self.is_checked_out() {
            // Its settings still name the folder that is gone, and git would try to enter it.
            command.args(["--git-dir=.", "--work-tree=."]);
        }
        command.args(["-c", "core.fsmonitor=false"]).args(arguments);
        command
    }

    fn working_folder(&self) -> &str {
        self.stored_at.as_ref().unwrap_or(&self.folder)
    }
}

/// The output of a command that succeeds.
pub fn run(mut command: Command, input: &[u8]) -> Result<Output> {
    let failed = |cause: std::io::Error| Error::Git(format!("cannot run git, which --base needs: {cause}"));
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(failed)?;
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        // Git answers while it reads, so writing from this thread could block both.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    });
    let output = output.map_err(failed)?;
    if !output.status.success() {
        return Err(Error::Git(String::from_utf8_lossy(&output.stderr).trim().to_owned()));
    }
    Ok(output)
}
