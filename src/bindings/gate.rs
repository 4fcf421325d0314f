//! `verify` for JavaScript. It runs on a thread of its own: one of libuv's four would be taken for minutes.

use napi::Env;
use napi::bindgen_prelude::Object;
use napi_derive::napi;
use tokio::sync::watch;

use super::reply::{reply, survive};
use crate::base::error::Error;
use crate::gate;

#[napi]
pub struct Gate(watch::Sender<bool>);

#[napi]
impl Gate {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> Self {
        Self(watch::Sender::new(false))
    }

    #[napi(catch_unwind)]
    pub fn run<'env>(&self, env: &'env Env, request: String) -> napi::Result<Object<'env>> {
        let (deferred, promise) = env.create_deferred()?;
        let cancel = self.0.subscribe();
        std::thread::spawn(move || {
            let request = serde_json::from_str(&request).map_err(|cause| Error::InvalidRequest(cause.to_string()));
            let text = reply(survive(|| gate::verify(request?, cancel)));
            deferred.resolve(move |_| Ok(text));
        });
        Ok(promise)
    }

    #[napi(catch_unwind)]
    pub fn cancel(&self) {
        self.0.send_replace(true);
    }
}
