//! How a pool spreads one wide check over its workers. One worker plans; the others only run the jobs that it ships.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::language::{Answer, Job};
use crate::protocol::CandidateResult;
use crate::vfs::Overlay;

#[derive(Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Sharing {
    #[default]
    Alone,
    /// Alone, while every other worker is busy.
    Crowded,
    /// Stop before a wide check, and split it into so many shipments.
    Offer(usize),
    /// Run one of those.
    Part(Shipment),
    /// Finish the offered check with what the shipments found.
    Join(Vec<Answers>),
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Result(Box<CandidateResult>),
    Wide(Vec<Shipment>),
    Part(Answers),
}

/// A share of a plan. Only the engine looks inside.
#[derive(Serialize, Deserialize, TS)]
#[ts(type = "{ readonly disk: string }")]
pub struct Shipment {
    /// The fingerprint of the disk that it was planned on.
    pub disk: String,
    pub overlay: Overlay,
    pub jobs: Vec<Job>,
}

/// What one process has checked, for another to take over. Only the engine looks inside.
#[derive(Default, Serialize, Deserialize, TS)]
#[ts(type = "{ readonly about: string }")]
pub struct Answers {
    /// Names the snapshot. Answers about any other are ignored.
    pub about: String,
    pub projects: Vec<Answer>,
    /// What the checker looked for while it checked a share of a start.
    pub look_ups: BTreeSet<String>,
}

pub fn answers_about(about: &str, all: Vec<Answers>) -> Vec<Answer> {
    all.into_iter().filter(|answers| answers.about == about).flat_map(|answers| answers.projects).collect()
}
