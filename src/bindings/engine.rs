//! A `Session` for JavaScript. `src/host/engine.ts` is the other side.

use std::rc::Rc;

use napi::Env;
use napi::bindgen_prelude::{Buffer, Function};
use napi_derive::napi;
use serde_json::{Map, Value};

use super::host::{Files, Host};
use super::log;
use super::reply::{reply, survive};
use crate::base::error::{Error, Result};
use crate::checkers::{Mixed, Target};
use crate::engine::{Answers, Begin, EngineCall, Judge, Outcome, Session, Starting, inventory, task};
use crate::language::Language;
use crate::protocol::{Candidate, JudgeOptions, Warning, typed};
use crate::typescript::checker::Toolbox;
use crate::typescript::workspace;
use crate::typescript::{Compilers, Monorepo, TypeScript};
use crate::vfs::{Disk, Snapshot};
use crate::{external, gate};

const DEFAULT_MAX_MEMORY_MIB: usize = 2048;

#[derive(Default)]
enum Stage {
    #[default]
    Closed,
    Starting(Box<Starting>),
    Open(Box<Session>),
}

#[napi]
pub struct Engine {
    host: Rc<Host>,
    stage: Stage,
    /// Warnings about the session, which every result carries.
    notes: Vec<Warning>,
    /// The names of the session's external checkers.
    external: Vec<String>,
}

fn closed() -> Error {
    Error::InvalidRequest("the session is closed".into())
}

#[napi]
impl Engine {
    #[napi(constructor, catch_unwind)]
    pub fn new(files: &Files) -> Self {
        log::start();
        Self { host: files.0.clone(), stage: Stage::Closed, notes: Vec::new(), external: Vec::new() }
    }

    /// Frees the session's memory without waiting for the garbage collector.
    #[napi(catch_unwind)]
    pub fn close(&mut self) {
        self.stage = Stage::Closed;
    }

    /// The stored form, as UTF-8. It holds every source text, and most are never read again, so it stays out of a reply.
    #[napi(catch_unwind)]
    pub fn export_baseline(&mut self) -> napi::Result<Buffer> {
        let session = self.session().map_err(|error| napi::Error::from_reason(error.to_string()))?;
        Ok(session.export_baseline().into_bytes().into())
    }

    #[napi(catch_unwind)]
    pub fn call(&mut self, env: Env, checker: Function<String, String>, request: String) -> String {
        let call = serde_json::from_str(&request).map_err(|cause| Error::InvalidRequest(cause.to_string()));
        let answer = self.host.clone().during(env, &checker, || survive(|| self.answer(call?)));
        answer.unwrap_or_else(|error| {
            if let (Stage::Open(session), Error::Checker(_)) = (&self.stage, &error) {
                session.forget_checker();
            }
            reply(Err::<(), _>(error))
        })
    }
}

fn value(value: impl serde::Serialize) -> String {
    reply(Ok(value))
}

impl Engine {
    fn session(&mut self) -> Result<&mut Session> {
        match &mut self.stage {
            Stage::Open(session) => Ok(session),
            _ => Err(closed()),
        }
    }

    fn answer(&mut self, call: EngineCall) -> Result<String> {
        Ok(match call {
            EngineCall::Begin(begin) => value(self.begin(begin)?),
            EngineCall::Finish(answers) => {
                let Stage::Starting(starting) = std::mem::take(&mut self.stage) else { return Err(closed()) };
                self.stage = Stage::Open(Box::new(starting.finish(answers)?));
                value(())
            }
            EngineCall::FileCount(()) => match &self.stage {
                Stage::Starting(starting) => value(starting.file_count()),
                _ => value(self.session()?.file_count()),
            },
            EngineCall::Sync(sync) => {
                if sync.checker_was_lost {
                    self.session()?.forget_checker();
                }
                reply(self.session()?.sync())
            }
            EngineCall::Judge(request) => value(self.judge(*request)?),
            EngineCall::JudgeDuringSweep(request) => value(self.judge_during_sweep(*request)?),
            EngineCall::Refresh(()) => reply(self.session().map(Session::refresh)),
            EngineCall::UseCommit(commit) => reply(self.session()?.use_commit(&commit)),
            EngineCall::UseSaved(saved) => reply(self.session()?.use_saved(&saved)),
            EngineCall::Save(()) => reply(self.session()?.save_baseline()),
            EngineCall::SelectBaseline(id) => value(self.session()?.select_baseline(&id)),
            EngineCall::ImportBaseline(stored) => reply(self.session()?.import_baseline(&stored)),
            EngineCall::Diagnostics(()) => value(self.session()?.baseline_diagnostics()),
            EngineCall::Answers(()) => value(self.session()?.answers()),
            EngineCall::Info(()) => value(self.session()?.baseline_info()),
            EngineCall::Roots(()) => match &self.stage {
                Stage::Starting(starting) => value(starting.roots()),
                _ => value(self.session()?.roots()),
            },
            EngineCall::ReachedPackages(candidate) => value(self.session()?.reached_packages(&candidate)),
            EngineCall::Projects(()) => value(self.session()?.projects()),
            EngineCall::Foreign(files) => value(self.session()?.foreign(files)),
            EngineCall::Inventory(()) => reply(inventory(self.session()?)),
            EngineCall::DiskState(()) => value(self.session()?.disk_state()),
            EngineCall::StartTask(start) => reply(task::start(self.session()?, &start)),
            EngineCall::FollowTask(request) => reply(task::follow(self.session()?, &request)),
            EngineCall::Blame(request) => reply(task::blame(self.session()?, *request)),
            EngineCall::Reach(of) => reply(self.session()?.reach(&of.candidate, gate::code_files(&of.cwd))),
        })
    }

    fn begin(&mut self, Begin { target, max_memory, share, cache, compiler_options }: Begin) -> Result<Answers> {
        let target: Target = typed("target", target)?;
        let (disk, overrides) = (Snapshot::of(Disk), compiler_options.unwrap_or_default());
        self.external = target.external.iter().map(|it| it.checker.clone()).collect();
        if !overrides.is_empty() {
            self.notes.extend(external::cannot(&self.external, "take --compiler-options"));
        }
        let mut languages = Vec::new();
        if target.has_tsconfigs {
            languages.push(self.typescript(&target.projects, &disk, max_memory, overrides)?);
        }
        languages.extend(target.external_languages(&disk)?.into_iter().map(|it| Box::new(it) as Box<dyn Language>));
        let starting = Starting::load(Mixed::of(languages), disk, target.projects.home(), cache.as_ref())?;
        let mut starting = starting.opened_in(target.projects.package);
        let answers = share.map(|share| starting.check_share(share)).transpose()?.unwrap_or_default();
        self.stage = Stage::Starting(Box::new(starting));
        Ok(answers)
    }

    fn typescript(
        &mut self,
        target: &workspace::Target,
        disk: &Snapshot,
        max_memory: Option<usize>,
        overrides: Map<String, Value>,
    ) -> Result<Box<dyn Language>> {
        if target.is_workspace {
            let most_bytes = max_memory.unwrap_or(DEFAULT_MAX_MEMORY_MIB).saturating_mul(1 << 20);
            let compilers = Compilers::new(Box::new(self.host.clone()), most_bytes, overrides);
            return Ok(Box::new(Monorepo::new(compilers, target, disk)?));
        }
        let compiler = self.host.locate(&target.main_config)?;
        let language = TypeScript::new(self.host.checker(&compiler), &compiler.version, target.main_config.clone());
        self.notes.extend(compiler.notes);
        Ok(Box::new(language.overriding(overrides)))
    }

    fn judge(&mut self, Judge { candidate, options, sharing }: Judge) -> Result<Option<Outcome>> {
        self.outcome_of(&candidate, &options, |session| Some(session.judge(&candidate, &options, sharing)))
    }

    fn judge_during_sweep(&mut self, Judge { candidate, options, .. }: Judge) -> Result<Option<Outcome>> {
        // Their runs are too long to be made in vain.
        if !self.external.is_empty() {
            return Ok(None);
        }
        self.outcome_of(&candidate, &options, |session| {
            session.judge_during_sweep(&candidate, &options).map(|result| Outcome::Result(Box::new(result)))
        })
    }

    /// What `judge` gives, with this engine's warnings. A panic fails its own candidate, and not the request.
    fn outcome_of(
        &mut self,
        candidate: &Candidate,
        options: &JudgeOptions,
        judge: impl FnOnce(&mut Session) -> Option<Outcome>,
    ) -> Result<Option<Outcome>> {
        let session = self.session()?;
        let mut outcome = survive(|| Ok(judge(session))).unwrap_or_else(|error| {
            session.forget_checker();
            Some(Outcome::Result(Box::new(session.failure(&candidate.id, error))))
        });
        if let Some(Outcome::Result(result)) = &mut outcome {
            result.warnings.extend(self.notes.iter().cloned());
            result.warnings.extend(external::unmet_options(&self.external, options));
        }
        Ok(outcome)
    }
}
