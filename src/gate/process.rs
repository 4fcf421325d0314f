//! Runs one script so that it always ends: by itself, at its time limit, when it waits in watch mode, or on a cancel.

use std::io::{self, PipeReader, Read};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use super::invocation::Invocation;
use super::output::Output;
use super::process_tree::{POLL, ProcessTree};
use crate::base::error::{Error, Result};

/// Set when the caller gives up.
#[derive(Default)]
pub struct Cancel(AtomicBool);

impl Cancel {
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn check(&self) -> Result<()> {
        if self.0.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// A process that escaped in spite of all may hold the pipe for ever.
const LONGEST_DRAIN: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Hash)]
pub struct Limits {
    pub time: Duration,
    pub lines: usize,
    pub bytes: usize,
}

pub struct Run {
    pub command: String,
    pub exit_code: Option<i32>,
    /// Why it was ended, where it did not end by itself.
    pub cut_short: Option<String>,
    pub duration: Duration,
    pub output: Output,
    pub tail: String,
}

enum Ending {
    /// Without a code where a signal ended it.
    Exited(Option<i32>),
    NotStarted,
    WaitingInWatchMode,
    Stopped,
}

pub fn run(invocation: Invocation, limits: Limits, cancel: &Cancel) -> Result<Run> {
    cancel.check()?;
    let started = Instant::now();
    let command = invocation.shown.clone();
    let must_stop = || started.elapsed() >= limits.time || cancel.check().is_err();
    let (ending, output) = supervise(invocation, limits.bytes, &must_stop)
        .unwrap_or_else(|cause| (Ending::NotStarted, cannot_start(&command, &cause, limits)));
    cancel.check()?;
    let (exit_code, cut_short) = match ending {
        Ending::Exited(code) => (code, None),
        Ending::NotStarted => (None, None),
        Ending::WaitingInWatchMode => (None, Some("would not end, because the script is in watch mode".to_owned())),
        Ending::Stopped => (None, Some(format!("timed out after {} ms (raise --timeout)", limits.time.as_millis()))),
    };
    Ok(Run { command, exit_code, cut_short, duration: started.elapsed(), tail: output.tail(limits.lines), output })
}

fn cannot_start(command: &str, cause: &io::Error, limits: Limits) -> Output {
    let advice = "Install this project's package manager, and put it on the PATH.";
    let mut output = Output::new(limits.bytes);
    output.push(format!("cannot run `{command}`: {cause}. {advice}").as_bytes());
    output
}

/// Blocks until the script and all that it started have ended.
fn supervise(invocation: Invocation, most_bytes: usize, must_stop: &dyn Fn() -> bool) -> io::Result<(Ending, Output)> {
    let (reader, writer) = io::pipe()?;
    let mut command = invocation.command;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut tree = ProcessTree::spawn(command)?;
    let capture = Capture::start(reader, most_bytes);
    let ending = loop {
        if must_stop() {
            break Ending::Stopped;
        }
        std::thread::sleep(POLL);
        if let Some(status) = tree.poll()? {
            break Ending::Exited(status.code());
        }
        if invocation.watches && lock(&capture.output).is_waiting() {
            break Ending::WaitingInWatchMode;
        }
    };
    tree.end();
    Ok((ending, capture.finish()))
}

/// A thread that reads a pipe into an `Output`.
struct Capture {
    output: Arc<Mutex<Output>>,
    drained: mpsc::Receiver<()>,
}

impl Capture {
    fn start(mut pipe: PipeReader, most_bytes: usize) -> Self {
        let output = Arc::new(Mutex::new(Output::new(most_bytes)));
        let (say_drained, drained) = mpsc::channel();
        let shared = output.clone();
        std::thread::spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            while let Ok(length @ 1..) = pipe.read(&mut buffer) {
                lock(&shared).push(&buffer[..length]);
            }
            let _ = say_drained.send(());
        });
        Self { output, drained }
    }

    fn finish(self) -> Output {
        let _ = self.drained.recv_timeout(LONGEST_DRAIN);
        lock(&self.output).clone()
    }
}

fn lock(output: &Mutex<Output>) -> MutexGuard<'_, Output> {
    output.lock().unwrap_or_else(PoisonError::into_inner)
}
