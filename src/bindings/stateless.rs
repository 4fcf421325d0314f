//! The requests that need no session.

use napi_derive::napi;

use super::reply::reply;
use crate::base::error::Error;
use crate::stateless;

#[napi(catch_unwind)]
pub fn compute(request: String) -> String {
    let call = serde_json::from_str(&request).map_err(|cause| Error::InvalidRequest(cause.to_string()));
    reply(call.and_then(stateless::answer))
}
