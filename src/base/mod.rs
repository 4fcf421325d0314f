//! Plain values that every layer uses: errors, paths, text and hashes.

pub mod cleanup;
pub mod error;
pub mod hash;
pub mod lines;
pub mod machine;
pub mod mode;
pub mod path;
pub mod place;
pub mod source;
pub mod text;
