//! The files as a compiler is shown them. Nearly all are shown as they are. The native compilers need two rewritings,
//! which change no meaning, and a session can override options. The offsets are mapped back.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value};

use super::config;
use super::files::is_code;
use super::release::Release;
use super::syntax::places_to_break_lines;
use crate::base::lines::{LineIndex, Utf16Offset};
use crate::base::path::FilePath;
use crate::base::source::Source;
use crate::base::text::utf16_len;
use crate::language::{Document, Shown, SpanMap};
use crate::vfs::Snapshot;

/// The errors of a line cost its length each, where the compiler quotes it with every one.
const LONGEST_LINE: usize = 4096;

pub struct Rewriter {
    release: Release,
    /// The tsconfigs that have references.
    pub referring_configs: RefCell<FxHashSet<FilePath>>,
    /// The tsconfig of every project.
    pub configs: RefCell<FxHashSet<FilePath>>,
    /// The compiler options that count in place of each project's own.
    pub overrides: RefCell<Map<String, Value>>,
    /// The latest document of each file with a long line.
    folded: RefCell<FxHashMap<String, Document>>,
}

#[derive(Clone)]
pub struct ShownFiles {
    pub snapshot: Snapshot,
    /// `None` for a reader that needs no rewriting.
    pub rewriter: Option<Rc<Rewriter>>,
}

impl ShownFiles {
    pub fn read(&self, file: &str) -> Option<Document> {
        let original = self.snapshot.read(file)?;
        Some(match &self.rewriter {
            Some(rewriter) => rewriter.document(file, original),
            None => Document::plain(original),
        })
    }

    pub fn is_as_on_disk(&self, file: &str, least_bytes: usize) -> bool {
        let is_plain = |it: Document| it.shown.is_none() && it.original.is_its_bytes();
        self.snapshot.read(file).is_some_and(|source| source.text.len() >= least_bytes)
            && self.read(file).is_some_and(is_plain)
            && self.snapshot.is_unwritten_since_read(file)
    }
}

impl Rewriter {
    pub fn new(release: Release) -> Self {
        let (referring_configs, configs, overrides, folded) = Default::default();
        Self { release, referring_configs, configs, overrides, folded }
    }

    pub fn document(&self, file: &str, original: Source) -> Document {
        if self.configs.borrow().contains(file) {
            return self.with_options(file, original);
        }
        let has_long_line = || original.text.split('\n').any(|line| line.len() > LONGEST_LINE);
        if self.release.quotes_lines() && is_code(file) && has_long_line() {
            return self.folded(file, original);
        }
        Document::plain(original)
    }

    fn with_options(&self, file: &str, original: Source) -> Document {
        let mut options = self.overrides.borrow().clone();
        if self.release.is_native() && self.referring_configs.borrow().contains(file) {
            // The API reads a referenced project's sources unless this option is set, and `tsc -b` reads its output.
            options.insert(config::REDIRECT_OPTION.to_owned(), self.release.has_full_api().into());
        }
        if options.is_empty() {
            return Document::plain(original);
        }
        let members: Vec<_> = options.iter().map(|(name, value)| format!("{}:{value}", Value::from(&**name))).collect();
        match config::insertion_of_option(&original.text, &members.join(",")) {
            Some((at, text)) => with_insertions(original, &[at], &text),
            None => Document::plain(original),
        }
    }

    fn folded(&self, file: &str, original: Source) -> Document {
        let mut folded = self.folded.borrow_mut();
        if let Some(known) = folded.get(file).filter(|known| known.original.hash == original.hash) {
            return known.clone();
        }
        let breaks = places_to_break_lines(file, &original.text, LONGEST_LINE);
        let document = with_insertions(original, &breaks, "\n");
        folded.insert(file.to_owned(), document.clone());
        document
    }
}

/// `places` are bytes, in order.
fn with_insertions(original: Source, places: &[usize], inserted: &str) -> Document {
    let lines = LineIndex::new(&original.text);
    let (mut text, mut map) = (String::new(), SpanMap::default());
    let (mut copied_to, mut added) = (0, 0);
    for (index, &place) in places.iter().chain([&original.text.len()]).enumerate() {
        if index > 0 {
            text.push_str(inserted);
            added += utf16_len(inserted);
        }
        let start = lines.utf16(copied_to);
        map.push(start..lines.utf16(place), Utf16Offset(start.0 + added));
        text.push_str(&original.text[copied_to..place]);
        copied_to = place;
    }
    Document { original, shown: Some(Shown { text: Source::new(&text), map }) }
}
