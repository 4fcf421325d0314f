//! A session over files in memory, and the edits that tests make to them.

use serde_json::json;
use veredicto::engine::{Outcome, Session, Sharing, Starting};
use veredicto::protocol::{Candidate, CandidateResult, JudgeOptions};
use veredicto::typescript::TypeScript;
use veredicto::vfs::Snapshot;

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
        let checker = Scripted::default();
        let language = TypeScript::new(Box::new(checker.clone()), "7.1.2", CONFIG.into());
        let starting = Starting::load(Box::new(language), Snapshot::of(disk.clone()), "/p", None).unwrap();
        let session = starting.finish(Vec::new()).unwrap();
        checker.checked.take();
        Self { disk, checker, session }
    }

    /// Judges a candidate, after catching up with the disk.
    pub fn judge(&mut self, mut candidate: serde_json::Value) -> CandidateResult {
        candidate["id"] = json!("candidate");
        candidate["root"] = json!("src");
        let candidate = Candidate::parse("candidate", candidate).unwrap();
        let options = JudgeOptions { explain: true, ..JudgeOptions::default() };
        self.session.sync().unwrap();
        let Outcome::Result(result) = self.session.judge(&candidate, &options, Sharing::Alone) else {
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
