//! A checker's language server. The reply to `workspace/diagnostic` is the sign that a check is complete.
#![allow(clippy::disallowed_methods)]

use std::fs::{self, File};
use std::io::BufReader;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};

use lsp_server::{Message, Notification, Request, RequestId, Response};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::Deserialize;
use serde_json::{Value, json};

use super::mirror::Change;
use super::process::{cannot_start, last_words};
use super::tool::{LspRange, Report, ServerSetup, Severity};
use crate::base::error::{Error, Result};
use crate::base::path;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
/// The type of a `window/showMessage`, and the severities of a diagnostic.
const ERROR: u8 = 1;
const WARNING: u8 = 2;

pub struct Server {
    name: &'static str,
    child: Child,
    input: ChildStdin,
    /// A thread reads them, so that the server is never kept from reading by a full pipe.
    messages: Receiver<Message>,
    configuration: Value,
    root: String,
    log: String,
    requests: i32,
}

#[derive(Deserialize)]
struct Items<T> {
    items: Vec<T>,
}

#[derive(Deserialize)]
struct FileReport {
    uri: String,
    items: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct Diagnostic {
    range: LspRange,
    severity: u8,
    #[serde(default)]
    code: String,
    message: String,
}

impl Server {
    /// `command` starts the tool in `root`. What the server prints on the side goes to the file `log`.
    pub fn start(name: &'static str, mut command: Command, setup: &ServerSetup, root: &str, log: &str) -> Result<Self> {
        let stderr = File::create(log).map_err(|cause| Error::io("write", log, cause))?;
        command.args(setup.arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr);
        let mut child = command.spawn().map_err(|cause| cannot_start(&command, cause))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both were asked for");
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            let mut output = BufReader::new(output);
            while let Ok(Some(message)) = Message::read(&mut output)
                && sender.send(message).is_ok()
            {}
        });
        let configuration = serde_json::from_str(setup.configuration).expect("the table holds JSON");
        let (root, log) = (root.to_owned(), log.to_owned());
        let mut server = Self { name, child, input, messages, configuration, root, log, requests: 0 };
        let capabilities = json!({
            "workspace": { "configuration": true, "didChangeWatchedFiles": { "dynamicRegistration": true } },
            "textDocument": { "diagnostic": {}, "publishDiagnostics": { "relatedInformation": true } },
        });
        let folders = json!([{ "uri": uri_of(&server.root), "name": "project" }]);
        server.request("initialize", json!({ "capabilities": capabilities, "workspaceFolders": folders }))?;
        server.send(Notification::new("initialized".into(), json!({})).into())?;
        Ok(server)
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    pub fn announce(&mut self, changes: &[(String, Change)]) -> Result<()> {
        let events = changes.iter().map(|(at, change)| json!({ "uri": uri_of(at), "type": *change as u8 }));
        let params = json!({ "changes": events.collect::<Vec<_>>() });
        self.send(Notification::new("workspace/didChangeWatchedFiles".into(), params).into())
    }

    #[tracing::instrument(name = "server", skip_all)]
    pub fn check(&mut self) -> Result<Vec<Report>> {
        // A server waits with its reply until it has news. A result that it never gave is always news.
        let made_up = json!([{ "uri": uri_of(&path::join(&self.root, "no such file.py")), "value": "0" }]);
        let reply = self.request("workspace/diagnostic", json!({ "previousResultIds": made_up }))?;
        let files = Items::<FileReport>::deserialize(reply);
        let files = files.map_err(|cause| self.failure(&format!("gave a reply that cannot be read ({cause})")))?;
        let mut reports = Vec::new();
        for FileReport { uri, items } in files.items {
            for Diagnostic { range, severity, code, message } in items {
                let severity = match severity {
                    ERROR => Severity::Error,
                    WARNING => Severity::Warning,
                    _ => continue,
                };
                // Later paragraphs are hints, and list the folders that were searched.
                let message = message.split("\n\n").next().unwrap_or_default().to_owned();
                reports.push(Report { file: Some(path_of(&uri)), span: Some(range.into()), code, message, severity });
            }
        }
        Ok(reports)
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.requests += 1;
        let id = RequestId::from(self.requests);
        self.send(Request::new(id.clone(), method.into(), params).into())?;
        loop {
            match self.messages.recv().map_err(|_| self.failure("ended"))? {
                Message::Response(response) if response.id == id => {
                    return response.response_result.map_err(|it| self.failure(&format!("refused ({})", it.message)));
                }
                Message::Request(request) => self.answer(request)?,
                // It would go on under default settings, and so pass what its command does not.
                Message::Notification(it) if it.method == "window/showMessage" && it.params["type"] == ERROR => {
                    return Err(self.failure(&format!("says {}", it.params["message"])));
                }
                _ => {}
            }
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Result<()> {
        let result = match params["items"].as_array() {
            Some(items) if method == "workspace/configuration" => json!(vec![&self.configuration; items.len()]),
            _ => Value::Null,
        };
        self.send(Response::new_ok(id, result).into())
    }

    fn send(&mut self, message: Message) -> Result<()> {
        message.write(&mut self.input).map_err(|_| self.failure("ended"))
    }

    fn failure(&self, what: &str) -> Error {
        let log = fs::read_to_string(&self.log).unwrap_or_default();
        Error::Checker(format!("the server of {} {what}: {}", self.name, last_words(&log)))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // It has nothing to save, and may be gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn uri_of(file: &str) -> String {
    format!("file:///{}", utf8_percent_encode(file.trim_start_matches('/'), ESCAPED))
}

fn path_of(uri: &str) -> String {
    let prefix = if cfg!(windows) { "file:///" } else { "file://" };
    percent_decode_str(uri.trim_start_matches(prefix)).decode_utf8_lossy().into_owned()
}
