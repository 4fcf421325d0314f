//! A `Session` for JavaScript. `src/host/engine.ts` is the other side.

use std::rc::Rc;

use crate::gate;
use napi::bindgen_prelude::{Buffer, Function};
use napi_derive::napi;
use serde::Deserialize;

use super::host::Host;
use super::{Files, reply, survive};
use crate::base::error::{Error, Result};
use crate::engine::{Answers, Outcome, Session, Sharing};
use crate::protocol::{Candidate, JudgeOptions, Warning};
use crate::vfs::Vfs;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    Begin {
        config: String,
        version: String,
        share: Option<(usize, usize)>,
        notes: Vec<Warning>,
    },
    Finish(Vec<Answers>),
    Sync {
        restart: bool,
    },
    Judge {
        candidate: Candidate,
        options: JudgeOptions,
        #[serde(default)]
        sharing: Sharing,
    },
    Refresh(()),
    RebaseOn(String),
    SelectBaseline(String),
    ImportBaseline(String),
    Diagnostics(()),
    Answers(()),
    Info(()),
    FileCount(()),
    Roots(()),
    Foreign(Vec<String>),
    Reach {
        candidate: Candidate,
        cwd: String,
    },
}

#[napi]
pub struct Engine {
    vfs: Rc<Vfs>,
    session: Option<Session>,
    /// Warnings about the session, which every result carries.
    notes: Vec<Warning>,
}

#[napi]
impl Engine {
    #[napi(constructor, catch_unwind)]
    pub fn new(files: &Files) -> Self {
        Self { vfs: files.0.clone(), session: None, notes: Vec::new() }
    }

    /// Frees the session's memory without waiting for the garbage collector.
    #[napi(catch_unwind)]
    pub fn close(&mut self) {
        self.session = None;
    }

    /// The stored form, as UTF-8. It holds every source text, and most are never read again, so it stays out of a reply.
    #[napi(catch_unwind)]
    pub fn export_baseline(&self) -> napi::Result<Buffer> {
        let session = self.session.as_ref().ok_or_else(|| napi::Error::from_reason("the session is closed"))?;
        Ok(session.export_baseline().into_bytes().into())
    }

    #[napi(catch_unwind)]
    pub fn call(&mut self, checker: Function<String, String>, request: String) -> String {
        let request = serde_json::from_str(&request).map_err(|cause| Error::InvalidRequest(cause.to_string()));
        survive(|| self.answer(&Host(checker), request?)).unwrap_or_else(|error| {
            self.session.iter().filter(|_| matches!(error, Error::Checker(_))).for_each(Session::break_down);
            reply(Err::<(), _>(error))
        })
    }
}

impl Engine {
    fn answer(&mut self, host: &Host, request: Request) -> Result<String> {
        if let Request::Begin { config, version, share, notes } = request {
            let (session, answers) = Session::begin(self.vfs.clone(), host, config.into(), version, share)?;
            (self.session, self.notes) = (Some(session), notes);
            return Ok(reply(Ok(answers)));
        }
        let session = self.session.as_mut().ok_or_else(|| Error::InvalidRequest("the session is closed".into()))?;
        Ok(match request {
            Request::Begin { .. } => unreachable!("answered above"),
            Request::Finish(answers) => session.finish(host, answers).map(|()| reply(Ok(())))?,
            Request::Sync { restart } => {
                if restart {
                    session.break_down();
                }
                session.sync(host).map(|()| reply(Ok(())))?
            }
            Request::Judge { candidate, options, sharing } => {
                let judged = survive(|| {
                    if session.is_broken() {
                        session.sync(host)?;
                    }
                    Ok(session.judge(host, &candidate, &options, sharing))
                });
                let mut outcome = judged.unwrap_or_else(|error| {
                    session.break_down();
                    Outcome::Result(Box::new(session.failure(&candidate.id, error)))
                });
                if let Outcome::Result(result) = &mut outcome {
                    result.warnings.extend(self.notes.iter().cloned());
                }
                reply(Ok(outcome))
            }
            Request::Refresh(()) => {
                session.refresh();
                reply(Ok(()))
            }
            Request::RebaseOn(reference) => session.rebase_on(host, &reference).map(|()| reply(Ok(())))?,
            Request::SelectBaseline(id) => reply(Ok(session.select_baseline(&id))),
            Request::ImportBaseline(stored) => reply(session.import_baseline(&stored)),
            Request::Diagnostics(()) => reply(Ok(session.baseline_diagnostics())),
            Request::Answers(()) => reply(Ok(session.answers())),
            Request::Info(()) => reply(Ok(session.baseline_info())),
            Request::FileCount(()) => reply(Ok(session.file_count())),
            Request::Foreign(files) => reply(Ok(session.foreign(files))),
            Request::Roots(()) => reply(Ok(session.roots())),
            Request::Reach { candidate, cwd } => {
                let reach = session.reach(host, &candidate, gate::code_files(&cwd))?;
                reply(Ok(reach.map(|(reached, unreached)| gate::Reach { reached, unreached })))
            }
        })
    }
}
