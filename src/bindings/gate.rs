//! `verify` for JavaScript. Each request runs on a thread of its own: one of libuv's four would be taken for minutes.

use std::sync::Arc;

use napi::Env;
use napi::bindgen_prelude::Object;
use napi_derive::napi;

use super::reply::{reply, survive};
use crate::base::error::Error;
use crate::gate;

/// What outlives one call of `verify`.
#[napi]
pub struct Warm(Arc<gate::Warm>);

#[napi]
impl Warm {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> Self {
        Self(Arc::default())
    }

    #[napi(catch_unwind)]
    pub fn close(&self) {
        self.0.close();
    }
}

/// One call of `verify`.
#[napi]
pub struct Gate(Arc<gate::Call>);

#[napi]
impl Gate {
    #[napi(constructor, catch_unwind)]
    pub fn new(warm: &Warm) -> Self {
        Self(Arc::new(gate::Call::new(warm.0.clone())))
    }

    #[napi(catch_unwind)]
    pub fn run<'env>(&self, env: &'env Env, request: String) -> napi::Result<Object<'env>> {
        let (deferred, promise) = env.create_deferred()?;
        let call = self.0.clone();
        std::thread::spawn(move || {
            let request = serde_json::from_str(&request).map_err(|cause| Error::InvalidRequest(cause.to_string()));
            let text = reply(survive(|| gate::answer(&call, request?)));
            deferred.resolve(move |_| Ok(text));
        });
        Ok(promise)
    }

    #[napi(catch_unwind)]
    pub fn cancel(&self) {
        self.0.cancel.set();
    }
}
