//! Plain values that every layer uses: errors, paths, text and hashes.

pub mod error;
pub mod path;
pub mod text;
