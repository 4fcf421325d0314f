//! The wire format, protocol v1. These types are the one source of the JSON Schema and of the TypeScript types.

/// Declares types that cross the wire: camelCase JSON, a schema and a TypeScript declaration.
macro_rules! wire {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema, ts_rs::TS)]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

/// The same for enums of plain words. Each names its own spelling.
macro_rules! words {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema, ts_rs::TS)]
        $item
    )*};
}

pub mod calls;
mod coverage;
pub mod generate;
mod request;
mod response;
mod suppression;
mod unknown_fields;
mod verify;

pub use coverage::*;
pub use request::*;
pub use response::*;
pub use suppression::*;
pub use unknown_fields::*;
pub use verify::*;

pub const PROTOCOL_VERSION: u32 = 1;

/// The wire spelling of a word.
pub fn word(value: impl serde::Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|word| word.as_str().map(str::to_owned)).unwrap_or_default()
}
