//! A process with all that it starts, so that they can be ended together.

use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use std::{fs, io};

use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::base::cleanup::CleanupOnDeath;

/// The leader is polled, because waiting for it with a time limit needs SIGCHLD, whose handler Node replaces.
pub const POLL: Duration = Duration::from_millis(4);

pub struct ProcessTree {
    leader: Box<dyn ChildWrapper>,
    /// `NAME=1`. Every process of the tree inherits it, so one that has left the process group is still found.
    marker: String,
    exit: Option<ExitStatus>,
    _cleanup: CleanupOnDeath,
}

impl ProcessTree {
    /// It takes the command, because dropping that closes our ends of its pipes.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let variable = format!("VEREDICTO_GATE_{}_{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        command.env(&variable, "1");
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let leader = command.spawn()?;
        let cleanup = CleanupOnDeath::kill_process_group(leader.id());
        Ok(Self { leader, marker: format!("{variable}=1"), exit: None, _cleanup: cleanup })
    }

    /// How the leader ended, if it has.
    pub fn poll(&mut self) -> io::Result<Option<ExitStatus>> {
        self.exit = self.leader.try_wait()?;
        Ok(self.exit)
    }

    /// A leader that still runs gets a second to clean up. What outlives the leader gets none.
    pub fn end(mut self) {
        // Found first: once a parent is gone, nothing tells whose its children were.
        let mut descendants = self.descendants();
        let was_running = self.exit.is_none();
        if was_running {
            self.ask_to_end();
        }
        let _ = self.leader.start_kill();
        if was_running || !descendants.is_empty() {
            descendants.extend(self.descendants()); // They may have started more since.
        }
        for process in descendants {
            kill(process);
        }
        let _ = self.leader.wait();
    }

    #[cfg(unix)]
    fn ask_to_end(&mut self) {
        if self.leader.signal(libc::SIGTERM).is_err() {
            return;
        }
        let asked = std::time::Instant::now();
        while asked.elapsed() < Duration::from_secs(1) && matches!(self.leader.try_wait(), Ok(None)) {
            std::thread::sleep(POLL);
        }
    }

    #[cfg(not(unix))]
    fn ask_to_end(&mut self) {}

    /// Those that carry the marker, and those below them or below the leader. Only Linux tells.
    fn descendants(&self) -> Vec<u32> {
        let leader = self.leader.id();
        let mut found = Vec::new();
        let mut parent_links = Vec::new();
        for process in all_processes().into_iter().filter(|process| *process != leader) {
            if has_variable(process, &self.marker) {
                found.push(process);
            } else if let Some(parent) = parent_of(process) {
                parent_links.push((process, parent));
            }
        }
        while let Some(at) = parent_links.iter().position(|(_, parent)| *parent == leader || found.contains(parent)) {
            let (child, _) = parent_links.swap_remove(at);
            found.push(child);
        }
        found
    }
}

fn all_processes() -> Vec<u32> {
    if !cfg!(target_os = "linux") {
        return Vec::new();
    }
    let Ok(entries) = fs::read_dir("/proc") else { return Vec::new() };
    entries.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

fn has_variable(process: u32, assignment: &str) -> bool {
    // It cannot be read for a process that has ended, or that is another user's.
    let Ok(environment) = fs::read(format!("/proc/{process}/environ")) else { return false };
    environment.split(|byte| *byte == 0).any(|variable| variable == assignment.as_bytes())
}

fn parent_of(process: u32) -> Option<u32> {
    // `pid (name) state parent ...`, where the name may hold anything.
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    let (_, after_name) = stat.rsplit_once(") ")?;
    after_name.split(' ').nth(1)?.parse().ok()
}

#[cfg(unix)]
fn kill(process: u32) {
    // SAFETY: `kill` has no preconditions.
    unsafe { libc::kill(process as i32, libc::SIGKILL) };
}

/// The job object has ended it.
#[cfg(not(unix))]
fn kill(_process: u32) {}
