//! Every failure of the engine: a code for programs, and a cause with a next step for people.

use thiserror::Error;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, Error, PartialEq, Eq)]
pub enum Error {
    #[error("{0}")]
    InvalidRequest(String),
    #[error("{0} does not exist: pass --project with the path of a tsconfig.json")]
    MissingConfig(String),
    #[error("{0} has no inputs: check `include`, `files` and `references`, or pass another --project")]
    NoInputs(String),
    #[error(
        "there is no tsconfig.json in or above {0}, nor a project in its workspace: pass --project with the path of one"
    )]
    NoProjects(String),
    #[error("{0}")]
    InvalidSettings(String),
    #[error("{checker} checks no file in {folder}: see to its settings, or pass another --project")]
    NothingToCheck { checker: &'static str, folder: String },
    #[error("{0}")]
    MissingChecker(String),
    #[error("{0}")]
    InvalidPath(String),
    #[error("{0}")]
    PatchFailed(String),
    #[error("{0}")]
    ParentFailed(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("the compiler failed: {0}")]
    Checker(String),
    #[error("{0}")]
    InvalidBaseline(String),
    #[error("{0}")]
    Git(String),
    #[error("{0}")]
    Io(String),
    #[error("the run was cancelled")]
    Cancelled,
}

impl Error {
    pub fn code(&self) -> &'static str {
        match self {
            Self::InvalidRequest(_) => "invalid_request",
            Self::MissingConfig(_) | Self::NoProjects(_) => "missing_config",
            Self::InvalidSettings(_) => "invalid_settings",
            Self::NoInputs(_) | Self::NothingToCheck { .. } => "no_inputs",
            Self::MissingChecker(_) => "missing_checker",
            Self::InvalidPath(_) => "invalid_path",
            Self::PatchFailed(_) => "patch_failed",
            Self::ParentFailed(_) => "parent_failed",
            Self::TooLarge(_) => "too_large",
            Self::Checker(_) => "checker_crashed",
            Self::InvalidBaseline(_) => "invalid_baseline",
            Self::Git(_) => "git_failed",
            Self::Io(_) => "io_failed",
            Self::Cancelled => "cancelled",
        }
    }

    pub fn io(action: &str, path: impl AsRef<std::path::Path>, cause: impl std::fmt::Display) -> Self {
        Self::Io(format!("cannot {action} {}: {cause}", path.as_ref().display()))
    }
}
