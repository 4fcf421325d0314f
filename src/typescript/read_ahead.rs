//! Parses each source on another core as the compiler reads it, so that little is left to parse once a project is loaded.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};

use super::files::is_code;
use super::syntax::{Circles, Facts, read_all_facts};
use crate::base::path::FilePath;
use crate::base::source::Source;
use crate::vfs::Snapshot;

/// So few that they are parsed on one thread, which leaves the other cores to the compiler.
const FILES_AT_ONCE: usize = 32;

/// Runs `load`, and gives the facts of as many of the files that it read from the disk as were parsed by its end.
pub fn parsing_during<T>(snapshot: &Snapshot, load: impl FnOnce() -> T) -> (T, Vec<(FilePath, Arc<Facts>)>) {
    let (sender, receiver) = mpsc::channel();
    let is_over = AtomicBool::new(false);
    let on_read = move |file: &str, source: &Source| {
        if is_code(file) {
            // It fails only after a panic of the parser, which is raised below.
            let _ = sender.send((FilePath::from(file), source.clone()));
        }
    };
    std::thread::scope(|scope| {
        let parser = scope.spawn(|| parse_until(&is_over, receiver));
        let loaded = snapshot.reporting_reads(Box::new(on_read), load);
        is_over.store(true, Ordering::Relaxed);
        (loaded, parser.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

fn parse_until(is_over: &AtomicBool, files: Receiver<(FilePath, Source)>) -> Vec<(FilePath, Arc<Facts>)> {
    let mut parsed = Vec::new();
    loop {
        let batch: Vec<_> = files.iter().take(FILES_AT_ONCE).collect();
        if batch.len() < FILES_AT_ONCE || is_over.load(Ordering::Relaxed) {
            return parsed;
        }
        // The options are not known yet, and most projects are strict.
        let facts = read_all_facts(
            &batch.iter().map(|(file, source)| (&**file, source)).collect::<Vec<_>>(),
            Circles::Reported,
        );
        parsed.extend(batch.into_iter().map(|(file, _)| file).zip(facts.into_iter().map(Arc::new)));
    }
}
