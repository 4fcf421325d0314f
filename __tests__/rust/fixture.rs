//! A session over files in memory, and the edits that tests make to them.

use std::rc::Rc;

use serde_json::json;
use veredicto::engine::{Outcome, Session, Sharing};
use veredicto::protocol::{Candidate, CandidateResult, JudgeOptions};
use veredicto::vfs::Vfs;

use crate::memory::Memory;
use crate::scripted::{CONFIG, Scripted};

pub struct Fixture {
    pub disk: Memory,
    checker: Scripted,
    session: Session,
}

impl Fixture {
    /// File names start at `/p/src`.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let disk = Memory::default();
        disk.put(CONFIG, "{}");
        for (name, text) in files {
            disk.put(&veredicto::base::path::resolve("/p/src", name), text);
        }
        let vfs = Rc::new(Vfs::new(disk.clone()));
        let checker = Scripted { vfs: vfs.clone(), checked: Default::default() };
        let (mut session, answers) =
            Session::begin(vfs, &checker, CONFIG.into(), "7.1.2".into(), Some((0, 1))).unwrap();
        session.finish(&checker, vec![answers]).unwrap();
        checker.checked.take();
        Self { disk, checker, session }
    }

    /// Judges a candidate, after catching up with the disk.
    pub fn judge(&mut self, mut candidate: serde_json::Value) -> CandidateResult {
        candidate["id"] = json!("candidate");
        candidate["root"] = json!("src");
        let candidate = Candidate::parse("candidate", candidate).unwrap();
        let options = JudgeOptions { explain: true, ..JudgeOptions::default() };
        self.session.sync(&self.checker).unwrap();
        let Outcome::Result(result) = self.session.judge(&self.checker, &candidate, &options, Sharing::Alone) else {
            panic!("a session that works alone gives a result");
        };
        assert_eq!(result.error, None);
        *result
    }

    /// The files that the compiler is asked to check for this candidate.
    pub fn rechecks(&mut self, candidate: serde_json::Value) -> String {
        self.judge(candidate);
        let checked = self.checker.checked.take();
        checked.iter().map(|file| veredicto::base::path::relative("/p/src", file)).collect::<Vec<_>>().join(" ")
    }

    /// The same for one replacement in one file.
    pub fn rechecks_edit(&mut self, file: &str, old: &str, new: &str) -> String {
        self.rechecks(json!({ "edits": [{ "file": file, "oldText": old, "newText": new }] }))
    }
}
