//! Runs one script so that it always ends, and takes its whole process tree with it.
//!
//! The child is polled from a blocking thread: `tokio::process` can depend on SIGCHLD, whose handler Node replaces.

use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};
use tokio::sync::watch;

use super::output::Output;
use super::package::Package;
use super::script;
use crate::base::error::{Error, Result};

/// Becomes true when the caller gives up.
pub type Cancel = watch::Receiver<bool>;

const POLL: Duration = Duration::from_millis(4);
/// Every process of a gate inherits a variable with this prefix, by which one that left the group is still found.
const MARK: &str = "VEREDICTO_GATE_";

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    pub lines: usize,
    pub bytes: usize,
}

pub struct Invocation {
    pub command: Command,
    shown: String,
    watches: bool,
}

pub struct Run {
    pub command: String,
    pub exit_code: Option<i32>,
    /// Why it was ended, where it did not end by itself.
    pub ended: Option<String>,
    pub duration: Duration,
    pub output: Output,
    pub tail: String,
}

impl Invocation {
    pub fn of(package: &Package, name: &str, extra: &[String]) -> Result<Self> {
        if name.starts_with('-') {
            return Err(Error::InvalidRequest(format!(
                "the script name {name:?} would be read as a flag of {}: rename the script",
                package.manager
            )));
        }
        let mut command = Command::new(executable(package.manager));
        command.args(["run", name]).args((package.manager == "npm" && !extra.is_empty()).then_some("--")).args(extra);
        // What an enclosing `npm run` or `node --test` has set would point the script at another package or run.
        let inherited = [
            "npm_package_",
            "npm_lifecycle_",
            "npm_config_local_prefix",
            "npm_config_workspace",
            "INIT_CWD",
            "NODE_TEST_CONTEXT",
        ];
        for (variable, _) in std::env::vars_os()
            .filter(|(name, _)| inherited.iter().any(|start| name.to_string_lossy().starts_with(start)))
        {
            command.env_remove(variable);
        }
        command.current_dir(&package.dir).env("PWD", &package.dir).env("CI", "true");
        let shown = format!(
            "{} run {}",
            package.manager,
            if name.chars().all(|it| it.is_alphanumeric() || ":-_.".contains(it)) {
                name.into()
            } else {
                shell_words::quote(name)
            }
        );
        Ok(Self { command, shown, watches: script::commands(package, name).iter().any(script::ScriptCommand::watches) })
    }
}

/// On Windows a package manager is a batch file, which is found only by its full name.
fn executable(name: &str) -> String {
    let on_path = |file: &String| {
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|dir| dir.join(file).is_file())
    };
    Some(format!("{name}.cmd")).filter(|batch| cfg!(windows) && on_path(batch)).unwrap_or_else(|| name.to_owned())
}

/// Runs a line of shell if this process dies without dropping it. Its one argument is `$1`.
pub struct Will(Option<Child>);

impl Will {
    pub fn new(line: &'static str, argument: &str) -> Self {
        #[cfg(unix)]
        let child = {
            use std::os::unix::process::CommandExt;
            let mut command = Command::new("/bin/sh");
            command.args(["-c", &format!("read _; {line}"), "sh", argument]).process_group(0);
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
        };
        #[cfg(not(unix))]
        let child = Option::zip(None, Some((line, argument))).map(|(child, _)| child);
        Self(child)
    }
}

impl Drop for Will {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

pub async fn run(invocation: Invocation, limits: Limits, cancel: &Cancel) -> Result<Run> {
    let mut cancel = cancel.clone();
    if *cancel.borrow() {
        return Err(Error::Cancelled);
    }
    let (started, stop, shown) = (Instant::now(), Arc::new(AtomicBool::new(false)), invocation.shown.clone());
    let mut task = tokio::task::spawn_blocking({
        let stop = stop.clone();
        move || supervise(invocation, limits.bytes, &stop)
    });
    let (finished, timed_out) = tokio::select! {
        finished = &mut task => (Some(finished), false),
        () = tokio::time::sleep(limits.time) => (None, true),
        Ok(_) = cancel.wait_for(|cancelled| *cancelled) => (None, false),
    };
    stop.store(true, Ordering::Relaxed);
    let finished = match finished {
        Some(finished) => finished,
        None => task.await,
    };
    if *cancel.borrow() {
        return Err(Error::Cancelled);
    }
    let (exit_code, waiting, output) =
        finished.map_err(|cause| Error::Io(cause.to_string()))?.unwrap_or_else(|cause| {
            let mut output = Output::new(limits.bytes);
            output.push(
                format!(
                    "cannot run `{shown}`: {cause}. Install this project's package manager, and put it on the PATH."
                )
                .as_bytes(),
            );
            (None, false, output)
        });
    let ended = if timed_out {
        Some(format!("timed out after {} ms (raise --timeout)", limits.time.as_millis()))
    } else {
        waiting.then(|| "would not end, because the script is in watch mode".to_owned())
    };
    let exit_code = exit_code.filter(|_| ended.is_none());
    Ok(Run { command: shown, exit_code, ended, duration: started.elapsed(), tail: output.tail(limits.lines), output })
}

/// The exit code, whether it was found waiting in watch mode, and the output.
fn supervise(
    invocation: Invocation,
    most_bytes: usize,
    stop: &AtomicBool,
) -> std::io::Result<(Option<i32>, bool, Output)> {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let mark = format!("{MARK}{}_{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
    let (mut reader, writer) = std::io::pipe()?;
    let mut command = invocation.command;
    command.env(&mark, "1").stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut child = spawn_tree(command)?;
    let _will = Will::new(r#"kill -s KILL -- "-$1""#, &child.id().to_string());

    let (output, (done, drained)) = (Arc::new(Mutex::new(Output::new(most_bytes))), mpsc::channel::<()>());
    let seen = output.clone();
    std::thread::spawn(move || {
        let (mut buffer, _done) = (vec![0; 64 << 10], done);
        while let Ok(length @ 1..) = reader.read(&mut buffer) {
            seen.lock().unwrap_or_else(PoisonError::into_inner).push(&buffer[..length]);
        }
    });
    let so_far = || output.lock().unwrap_or_else(PoisonError::into_inner);
    let (mut status, mut waiting) = (None, false);
    while status.is_none() && !waiting && !stop.load(Ordering::Relaxed) {
        std::thread::sleep(POLL);
        status = child.try_wait()?;
        waiting = status.is_none() && invocation.watches && so_far().is_waiting();
    }
    end_tree(&mut *child, &mark, status.is_none());
    // A process that escaped in spite of all may hold the pipe for ever.
    let _ = drained.recv_timeout(Duration::from_millis(500));
    let output = so_far().clone();
    Ok((status.and_then(|status| status.code()), waiting, output))
}

// Dropping the command closes our ends of its pipe.
fn spawn_tree(command: Command) -> std::io::Result<Box<dyn ChildWrapper>> {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    command.spawn()
}

/// A script that is still `running` gets a second to clean up. What outlives the script gets none.
fn end_tree(child: &mut dyn ChildWrapper, mark: &str, running: bool) {
    // Found first: once a parent is gone, nothing tells whose its children were.
    let strays = strays(child.id(), mark);
    #[cfg(unix)]
    if running && child.signal(libc::SIGTERM).is_ok() {
        let deadline = Instant::now() + Duration::from_secs(1);
        while Instant::now() < deadline && matches!(child.try_wait(), Ok(None)) {
            std::thread::sleep(POLL);
        }
    }
    let _ = child.start_kill();
    let late = if running || !strays.is_empty() { self::strays(child.id(), mark) } else { Vec::new() };
    #[cfg(unix)]
    for process in strays.into_iter().chain(late) {
        // SAFETY: `kill` has no preconditions.
        unsafe { libc::kill(process as i32, libc::SIGKILL) };
    }
    #[cfg(not(unix))]
    drop(late);
    let _ = child.wait();
}

/// The script's descendants, also those in a session of their own. Only Linux tells.
fn strays(leader: u32, mark: &str) -> Vec<u32> {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten().filter(|_| cfg!(target_os = "linux"));
    let (mut found, mut parents, assignment) = (Vec::new(), Vec::new(), format!("{mark}=1"));
    for process in
        entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok()).filter(|id| *id != leader)
    {
        let environment = std::fs::read(format!("/proc/{process}/environ")).unwrap_or_default();
        if environment.split(|byte| *byte == 0).any(|variable| variable == assignment.as_bytes()) {
            found.push(process);
        } else if let Ok(stat) = std::fs::read_to_string(format!("/proc/{process}/stat")) {
            parents.extend(
                stat.rsplit(") ")
                    .next()
                    .and_then(|fields| fields.split(' ').nth(1)?.parse::<u32>().ok())
                    .map(|parent| (process, parent)),
            );
        }
    }
    while let Some(at) = parents.iter().position(|(_, parent)| *parent == leader || found.contains(parent)) {
        found.push(parents.swap_remove(at).0);
    }
    found
}
