//! Every rule about TypeScript.

pub mod checker;
pub mod codes;
pub mod families;
pub mod files;
pub mod graph;
pub mod options;
pub mod outline;
pub mod repair;
pub mod syntax;
pub mod test_files;
