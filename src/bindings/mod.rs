//! The only module that names napi. Requests and replies cross as JSON text, and failures as data.
// napi registers no export in a test build.
#![cfg_attr(test, allow(dead_code))]

mod engine;
mod gate;
mod host;
mod log;
mod reply;
mod stateless;
mod watchdog;

/// Its pages stay together, so that a candidate meets fewer page faults after its caller has started a program.
#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
