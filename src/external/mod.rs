//! Checkers that are programs of their own and need real files. Each runs on a mirror of the project.
//! A module imports only from the groups above it.

mod limits;
mod tool;
mod tree;

mod node_modules;
mod python;

mod family;
mod mirror;
mod process;
mod program;
mod scan;
mod server;
mod settings;
mod tools;

mod reports;
mod runner;

mod checker;

mod model;

pub use limits::{cannot, unmet_options};
pub use model::External;
pub use program::{Located, Program, locate, nearest_root};
pub use tools::{names, reads_tsconfig};
