//! What the host does next, as pure functions: the host gathers the facts and carries out the answer.
//!
//! It knows no language, starts no process and reads no file.

/// Declares a message between the host and this module: camelCase JSON, and a TypeScript declaration.
macro_rules! message {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, ts_rs::TS)]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

pub mod failure;
mod gaps;
pub mod generators;
pub mod hook;
pub mod ledger;
pub mod task;
