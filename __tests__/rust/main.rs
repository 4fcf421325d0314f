//! The engine from outside, with no compiler and no Node: files are in memory, and the checker follows a script.
#![allow(clippy::disallowed_methods)]

mod coverage;
mod fixture;
mod generated;
mod layers;
mod memory;
mod rechecks;
mod scripted;
mod snapshots;
