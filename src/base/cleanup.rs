//! Cleans up after this process where it cannot do so itself, as when it is killed.

use std::process::Child;

/// A shell that waits on a pipe from this process, and cleans up when the pipe closes. Dropping it calls that off.
pub struct CleanupOnDeath {
    shell: Option<Child>,
}

impl CleanupOnDeath {
    pub fn kill_process_group(leader: u32) -> Self {
        Self { shell: waiting_shell(r#"kill -s KILL -- "-$1""#, &leader.to_string()) }
    }

    /// It first gives the scripts that write there a second to die.
    pub fn remove_folder(folder: &str) -> Self {
        Self { shell: waiting_shell(r#"sleep 1; rm -rf -- "$1""#, folder) }
    }
}

impl Drop for CleanupOnDeath {
    fn drop(&mut self) {
        if let Some(shell) = &mut self.shell {
            let _ = shell.kill();
            let _ = shell.wait();
        }
    }
}

/// `argument` reaches `line` as `$1`, so the shell never reads it as code.
#[cfg(unix)]
fn waiting_shell(line: &'static str, argument: &str) -> Option<Child> {
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    let mut command = Command::new("/bin/sh");
    command.args(["-c", &format!("read _; {line}"), "sh", argument]).process_group(0);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
}

#[cfg(not(unix))]
fn waiting_shell(_line: &'static str, _argument: &str) -> Option<Child> {
    None
}
