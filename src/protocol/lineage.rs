//! What the host adds to a candidate that has a `parent`. Callers never send it.

use serde::{Deserialize, Serialize};

use super::request::Candidate;

/// Ids are unique only in their request, so the host gives each candidate a key that no other has.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lineage {
    pub key: String,
    pub parent_key: String,
    /// From the first ancestor down to the parent. The host leaves a long list out until a session asks for it.
    pub ancestors: Vec<Ancestor>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ancestor {
    pub key: String,
    pub candidate: Candidate,
}
