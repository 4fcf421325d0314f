//! `veredicto apply`: writes one candidate to the disk, whole or not at all. No other module writes sources.
#![allow(clippy::disallowed_methods)]

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use ts_rs::TS;

use crate::base::error::{Error, Result};
use crate::base::mode::with_executable;
use crate::base::path::FilePath;
use crate::base::source::Source;
use crate::patch::{self, Applied, Roots};
use crate::protocol::{ApplyResult, Candidate, DEFAULT_MAX_FILE_BYTES};
use crate::vfs::{Disk, Snapshot};

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ApplyRequest {
    candidate: Candidate,
    #[ts(inline)]
    roots: Roots,
    #[ts(optional)]
    max_file_bytes: Option<usize>,
}

pub fn apply(ApplyRequest { candidate, roots, max_file_bytes }: ApplyRequest) -> Result<ApplyResult> {
    let disk = Snapshot::of(Disk);
    let applied = patch::apply(&candidate, &disk, &roots, max_file_bytes.unwrap_or(DEFAULT_MAX_FILE_BYTES))?;
    if let Some(file) = applied.unreadable.iter().chain(&applied.only_named).next() {
        let cause = format!("the patch changes {file} without giving its text, so it cannot be written whole");
        return Err(Error::PatchFailed(format!("{cause}: use `git apply`")));
    }
    let (mut writes, mut deletions) = (Vec::new(), Vec::new());
    for (file, text) in &applied.overlay {
        let on_disk = disk.peek_text(file).as_ref().map(Source::to_bytes);
        let executable = applied.executable.get(file).copied();
        match text.as_ref().map(Source::to_bytes) {
            bytes if bytes == on_disk && executable.is_none() => {}
            Some(bytes) => {
                writes.push(NewText { file, bytes, permissions: permissions_for(file, &applied), executable })
            }
            None => deletions.push(file),
        }
    }
    let mut transaction = Transaction::default();
    match transaction.run(&writes, &deletions) {
        Ok(()) => transaction.commit(),
        Err(error) => return Err(transaction.roll_back(error)),
    }
    for file in &deletions {
        remove_emptied_folders(Path::new(&***file), Path::new(&roots.workspace));
    }
    Ok(ApplyResult {
        id: candidate.id,
        written: writes.iter().map(|write| write.file.to_string()).collect(),
        deleted: deletions.iter().map(|file| file.to_string()).collect(),
        warnings: applied.warnings.clone(),
    })
}

struct NewText<'a> {
    file: &'a FilePath,
    bytes: Vec<u8>,
    permissions: Option<fs::Permissions>,
    /// Where the patch says so.
    executable: Option<bool>,
}

/// A script stays executable, also under a new name.
fn permissions_for(file: &FilePath, applied: &Applied) -> Option<fs::Permissions> {
    let old_name =
        applied.renames.iter().chain(&applied.copies).find(|(_, to)| to == file).map_or(file, |(from, _)| from);
    fs::symlink_metadata(&**old_name).ok().filter(fs::Metadata::is_file).map(|found| found.permissions())
}

/// As git does. A folder that still holds something refuses to go.
fn remove_emptied_folders(file: &Path, top: &Path) {
    for folder in file.ancestors().skip(1).take_while(|folder| *folder != top) {
        if fs::remove_dir(folder).is_err() {
            return;
        }
    }
}

/// A step that can be taken back.
enum Done {
    MadeFolder(PathBuf),
    MadeFile(PathBuf),
    SetAside { file: PathBuf, aside: PathBuf },
    PutInPlace { draft: PathBuf, file: PathBuf },
}

#[derive(Default)]
struct Transaction {
    done: Vec<Done>,
}

impl Transaction {
    /// Every new text is on the disk before any replaces an old one, so a full disk is met early.
    /// Deletions come first, since a folder may take the name of a deleted file.
    fn run(&mut self, writes: &[NewText], deletions: &[&FilePath]) -> Result<()> {
        for file in deletions {
            self.set_aside(Path::new(&***file)).map_err(|cause| Error::io("delete", &***file, cause))?;
        }
        let mut drafts = Vec::new();
        for write in writes {
            drafts.push(self.draft(write).map_err(|cause| Error::io("write", &**write.file, cause))?);
        }
        for (NewText { file, .. }, draft) in writes.iter().zip(drafts) {
            self.put_in_place(draft, Path::new(&***file)).map_err(|cause| Error::io("write", &***file, cause))?;
        }
        Ok(())
    }

    fn name_beside(&self, file: &Path) -> PathBuf {
        file.with_file_name(format!(".veredicto-{}-{}", std::process::id(), self.done.len()))
    }

    fn set_aside(&mut self, file: &Path) -> io::Result<()> {
        let aside = self.name_beside(file);
        fs::rename(file, &aside)?;
        self.done.push(Done::SetAside { file: file.to_owned(), aside });
        Ok(())
    }

    fn draft(&mut self, NewText { file, bytes, permissions, executable }: &NewText) -> io::Result<PathBuf> {
        let file = Path::new(&***file);
        let missing: Vec<&Path> = file.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir(folder)?;
            self.done.push(Done::MadeFolder(folder.to_owned()));
        }
        let draft = self.name_beside(file);
        let mut handle = fs::File::create_new(&draft)?;
        self.done.push(Done::MadeFile(draft.clone()));
        if permissions.is_some() || executable.is_some() {
            let permissions = permissions.clone().unwrap_or(handle.metadata()?.permissions());
            handle.set_permissions(with_executable(permissions, *executable))?;
        }
        handle.write_all(bytes)?;
        Ok(draft)
    }

    fn put_in_place(&mut self, draft: PathBuf, file: &Path) -> io::Result<()> {
        if fs::symlink_metadata(file).is_ok() {
            self.set_aside(file)?;
        }
        fs::rename(&draft, file)?;
        self.done.push(Done::PutInPlace { draft, file: file.to_owned() });
        Ok(())
    }

    fn commit(self) {
        for done in self.done {
            if let Done::SetAside { aside, .. } = done
                && let Err(error) = fs::remove_file(&aside)
            {
                tracing::debug!(%error, ?aside, "an old text could not be removed");
            }
        }
    }

    /// Gives `cause` back, with what could not be undone.
    fn roll_back(self, cause: Error) -> Error {
        let mut stuck = Vec::new();
        for done in self.done.into_iter().rev() {
            let (undone, place) = match done {
                Done::MadeFolder(folder) => (fs::remove_dir(&folder), folder),
                Done::MadeFile(file) => (fs::remove_file(&file), file),
                Done::SetAside { file, aside } => (fs::rename(&aside, file), aside),
                Done::PutInPlace { draft, file } => (fs::rename(&file, draft), file),
            };
            stuck.extend(undone.err().map(|error| format!("{}: {error}", place.display())));
        }
        if stuck.is_empty() {
            Error::Io(format!("{cause}. Nothing was changed"))
        } else {
            Error::Io(format!("{cause}. These could not be put back: {}", stuck.join("; ")))
        }
    }
}
