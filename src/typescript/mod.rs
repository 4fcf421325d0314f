//! Every rule about TypeScript. A module imports only from the groups above it.

pub mod codes;
pub mod component;
pub mod config;
pub mod families;
pub mod files;
pub mod manifest;
pub mod options;
mod release;
pub mod scripts;
pub mod test_files;

pub mod syntax;
pub mod workspace;

pub mod graph;
mod implied_imports;
pub mod outline;

pub mod checker;
mod compiler;
mod compilers;
pub mod descriptions;
mod read_ahead;
mod residents;
pub mod shown;
mod view;

mod link;
mod notice;
mod program;
mod project;
mod solution;

mod bundle;
mod lanes;
mod narrow;
mod output;

mod build;
mod build_workspace;
mod run;

mod coverage;
mod heap;
mod impact;
mod lookup;
mod packages;
mod portable;
mod reached;
mod repair;
mod same_options;

mod model;
mod monorepo;

pub use compilers::Compilers;
pub use coverage::{digest, manifest_names};
pub use model::TypeScript;
pub use monorepo::Monorepo;
