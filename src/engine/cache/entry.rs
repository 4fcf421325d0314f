//! One checked state of a project, as the cache keeps it. Every path in it is portable.
//!
//! A file holds the length and the hash of a `Head`, that as JSON, and then the texts that it lists, end to end.
//! Only the build that wrote a file reads it, so the working types are stored as they are.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::hash::hash;
use crate::base::path::FilePath;
use crate::base::place::Place;
use crate::base::source::Source;
use crate::engine::analysis::Analysis;
use crate::language::{Errors, Finding, ProjectErrors};
use crate::vfs::{self, Snapshot};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Head {
    format: u32,
    /// `Model::portable_fingerprint`.
    pub state: u64,
    /// A hash of where the project was.
    place: u64,
    pub checking: Checking,
    errors: Errors,
    /// What the checker learnt of files that are no sources. A message can depend on any of it.
    seen: Vec<(String, Seen)>,
    pub texts: Vec<KeptText>,
}

/// How the errors were found. The place of a few depends on the order of checking, and so can differ between the two.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Checking {
    /// As the checker's own command finds them, so they serve every start.
    Whole,
    InShares,
}

#[derive(Serialize, Deserialize)]
enum Seen {
    Missing,
    File,
    Text(u64),
}

/// One of the user's own sources and configs.
#[derive(Serialize, Deserialize)]
pub struct KeptText {
    pub file: String,
    pub hash: u64,
    start: u64,
    length: u64,
}

pub struct Entry {
    pub head: Head,
    file: File,
    texts_start: u64,
}

pub fn write(
    out: &mut dyn Write,
    analysis: &Analysis,
    state: u64,
    place: &Place,
    checking: Checking,
) -> io::Result<()> {
    let texts = analysis.model.texts();
    let head = Head {
        format: FORMAT,
        state,
        place: place.hash(),
        checking,
        errors: reworded(&analysis.errors, &|text| place.portable(text).into_owned()),
        seen: seen_by(analysis, place),
        texts: laid_end_to_end(&texts, place),
    };
    let json = serde_json::to_vec(&head)?;
    out.write_all(&(json.len() as u64).to_le_bytes())?;
    out.write_all(&hash(&json).to_le_bytes())?;
    out.write_all(&json)?;
    texts.values().try_for_each(|source| out.write_all(source.text.as_bytes()))
}

fn laid_end_to_end(texts: &BTreeMap<FilePath, Source>, place: &Place) -> Vec<KeptText> {
    let (mut kept, mut start) = (Vec::new(), 0);
    for (file, source) in texts {
        let length = source.text.len() as u64;
        kept.push(KeptText { file: place.portable(file).into_owned(), hash: source.hash, start, length });
        start += length;
    }
    kept
}

fn seen_by(Analysis { snapshot, model, .. }: &Analysis, place: &Place) -> Vec<(String, Seen)> {
    let mut all = Vec::new();
    for file in snapshot.look_ups().into_iter().filter(|file| model.holders(file).is_empty()) {
        let seen = match snapshot.peek(&file) {
            (_, vfs::Entry::Missing) => Seen::Missing,
            (real, vfs::Entry::File) if snapshot.was_read(&real) => {
                snapshot.peek_text(&real).map_or(Seen::Missing, |text| Seen::Text(text.hash))
            }
            (_, vfs::Entry::File) => Seen::File,
            // A folder matters only by what was looked for in it.
            _ => continue,
        };
        all.push((place.portable(&file).into_owned(), seen));
    }
    all
}

fn read_number(file: &mut File) -> io::Result<u64> {
    let mut bytes = [0; 8];
    file.read_exact(&mut bytes)?;
    Ok(u64::from_le_bytes(bytes))
}

/// The next `length` bytes, if they have this hash.
fn read_checked(file: &File, length: u64, wanted: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(length).read_to_end(&mut bytes)?;
    if hash(&bytes) == wanted { Ok(bytes) } else { Err(io::Error::new(ErrorKind::InvalidData, "it is damaged")) }
}

impl Entry {
    pub fn read(mut file: File) -> io::Result<Self> {
        let (length, checksum) = (read_number(&mut file)?, read_number(&mut file)?);
        let head: Head = serde_json::from_slice(&read_checked(&file, length, checksum)?)?;
        if head.format != FORMAT {
            return Err(io::Error::new(ErrorKind::InvalidData, "it has another format"));
        }
        Ok(Self { head, texts_start: file.stream_position()?, file })
    }

    pub fn text(&self, kept: &KeptText) -> io::Result<Source> {
        (&self.file).seek(SeekFrom::Start(self.texts_start + kept.start))?;
        Ok(Source::from_bytes(&read_checked(&self.file, kept.length, kept.hash)?))
    }
}

impl Head {
    pub fn errors(&self, place: &Place) -> Errors {
        reworded(&self.errors, &|text| place.local(text))
    }

    pub fn was_written_at(&self, place: &Place) -> bool {
        self.place == place.hash()
    }

    /// Whether `snapshot` shows all that the checker saw. The look-ups enter its read set, as a check's would have.
    pub fn is_true_of(&self, snapshot: &Snapshot, place: &Place) -> bool {
        self.seen.iter().all(|(file, seen)| match (seen, snapshot.locate(&place.local(file))) {
            (Seen::Missing, (_, vfs::Entry::Missing)) | (Seen::File, (_, vfs::Entry::File)) => true,
            (Seen::Text(hash), (real, _)) => snapshot.peek_text(&real).is_some_and(|text| text.hash == *hash),
            _ => false,
        })
    }
}

type Reword<'a> = &'a dyn Fn(&str) -> String;

fn reworded(errors: &Errors, reword: Reword) -> Errors {
    let of_project = |ProjectErrors { by_file, overall }: &ProjectErrors| ProjectErrors {
        by_file: by_file
            .iter()
            .map(|(file, list)| (reword(file).into(), Arc::new(reworded_list(list, reword))))
            .collect(),
        overall: reworded_list(overall, reword),
    };
    errors.iter().map(|(config, errors)| (reword(config).into(), of_project(errors))).collect()
}

fn reworded_list(findings: &[Finding], reword: Reword) -> Vec<Finding> {
    let one = |finding: &Finding| Finding {
        file: finding.file.as_deref().map(|file| reword(file).into()),
        message: reword(&finding.message),
        related: reworded_list(&finding.related, reword),
        ..finding.clone()
    };
    findings.iter().map(one).collect()
}
