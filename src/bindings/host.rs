//! The `Checker` trait, over one JavaScript function, and the files that the compiler reads while it answers.

use std::cell::RefCell;
use std::rc::Rc;

use napi::Env;
use napi::bindgen_prelude::{Function, FunctionRef};
use napi_derive::napi;
use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::language::Loading;
use crate::typescript::checker::{Checker, CheckerCall, FoundCompiler, Toolbox, ToolboxCall};
use crate::typescript::shown::ShownFiles;
use crate::vfs::Entry;

/// The host's side of the bridge. Both parts are there only while they are needed.
#[derive(Default)]
pub struct Host {
    /// Kept for one request: a stored reference would keep the engine alive for ever.
    callback: RefCell<Option<(Env, FunctionRef<String, String>)>>,
    /// Those of the call that is being answered.
    files: RefCell<Option<ShownFiles>>,
}

impl Host {
    pub fn during<T>(
        &self,
        env: Env,
        callback: &Function<String, String>,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.callback.replace(Some((env, callback.create_ref().map_err(failed)?)));
        let result = work();
        self.callback.take();
        result
    }
}

fn failed(cause: napi::Error) -> Error {
    Error::Checker(cause.reason.clone())
}

impl Host {
    /// A call of the toolbox is for no compiler.
    fn ask(&self, compiler: Option<&str>, call: &impl Serialize) -> Result<String> {
        let callback = self.callback.borrow();
        let (env, function) = callback.as_ref().expect("the host is asked only during a request");
        let request = serde_json::to_string(&(compiler, call)).expect("a call is plain data");
        function.borrow_back(env).and_then(|function| function.call(request)).map_err(failed)
    }
}

struct HostedCompiler {
    host: Rc<Host>,
    id: String,
}

impl Checker for HostedCompiler {
    fn call(&self, files: &ShownFiles, call: &CheckerCall) -> Result<String> {
        self.host.files.replace(Some(files.clone()));
        let reply = self.host.ask(Some(&self.id), call);
        self.host.files.take();
        reply
    }
}

impl Toolbox for Rc<Host> {
    fn locate(&self, config: &str) -> Result<FoundCompiler> {
        let reply = self.ask(None, &ToolboxCall::Locate(config.to_owned()))?;
        serde_json::from_str(&reply).map_err(|cause| Error::Checker(cause.to_string()))
    }

    fn checker(&self, compiler: &FoundCompiler) -> Box<dyn Checker> {
        Box::new(HostedCompiler { host: self.clone(), id: compiler.id.clone() })
    }

    fn announce(&self, loading: Loading) {
        if let Err(error) = self.ask(None, &ToolboxCall::Announce(loading)) {
            tracing::debug!(%error, "the host did not take an announcement");
        }
    }
}

/// The compiler reads while the engine is waiting for it. That is why this is a class of its own, with no method that
/// borrows it mutably.
#[napi]
pub struct Files(pub(super) Rc<Host>);

#[napi(object)]
pub struct Entries {
    pub files: Vec<String>,
    pub directories: Vec<String>,
}

#[napi]
impl Files {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> Self {
        Self(Rc::default())
    }

    fn with<T>(&self, read: impl FnOnce(&ShownFiles) -> T) -> napi::Result<T> {
        let files = self.0.files.borrow();
        files.as_ref().map(read).ok_or_else(|| napi::Error::from_reason("a file was read while no question was open"))
    }

    #[napi(catch_unwind)]
    pub fn read_file(&self, path: String) -> napi::Result<Option<String>> {
        self.with(|files| files.read(&path).map(|document| document.shown_text().text.to_string()))
    }

    /// Whether the disk has, right now, the very bytes of the text that is shown, and at least so many.
    #[napi(catch_unwind)]
    pub fn is_as_on_disk(&self, path: String, least_bytes: u32) -> napi::Result<bool> {
        self.with(|files| files.is_as_on_disk(&path, least_bytes as usize))
    }

    /// Equal for equal texts.
    #[napi(catch_unwind)]
    pub fn version(&self, path: String) -> napi::Result<String> {
        self.with(|files| files.snapshot.read(&path).map_or_else(String::new, |source| format!("{:x}", source.hash)))
    }

    #[napi(catch_unwind)]
    pub fn file_exists(&self, path: String) -> napi::Result<bool> {
        self.with(|files| files.snapshot.locate(&path).1 == Entry::File)
    }

    #[napi(catch_unwind)]
    pub fn directory_exists(&self, path: String) -> napi::Result<bool> {
        self.with(|files| files.snapshot.locate(&path).1 == Entry::Dir)
    }

    #[napi(catch_unwind)]
    pub fn realpath(&self, path: String) -> napi::Result<String> {
        self.with(|files| files.snapshot.locate(&path).0)
    }

    #[napi(catch_unwind)]
    pub fn entries(&self, path: String) -> napi::Result<Entries> {
        let children = self.with(|files| files.snapshot.children(&path))?;
        Ok(Entries { files: children.files, directories: children.folders })
    }
}
