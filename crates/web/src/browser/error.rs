//! Why a command to the browser got no result. The driver decides which of these are the app's
//! fault.

use crate::Error;

pub(crate) type BrowserResult<T = ()> = Result<T, BrowserError>;

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum BrowserError {
    #[error("it did not respond")]
    Unresponsive,
    #[error("the server did not answer")]
    NoReply,
    #[error("its tab crashed")]
    Crashed,
    #[error("its tab was closed")]
    Closed,
    #[error("it exited")]
    BrowserGone,
    #[error("the run is over")]
    Halted,
    #[error("{0}")]
    SignIn(String),
    /// Only while a browser starts.
    #[error("{0}")]
    TooOld(String),
    /// Mostly because a navigation took away what the command was about.
    #[error("{0}")]
    Protocol(String),
}

impl From<BrowserError> for Error {
    fn from(error: BrowserError) -> Self {
        match error {
            BrowserError::Halted => Self::Halted,
            BrowserError::SignIn(reason) => Self::SignInFailed { reason },
            other => Self::Browser(other.to_string()),
        }
    }
}

/// Why a gesture was not made.
pub(crate) enum ActionError {
    Refused(String),
    /// The page has replaced the element since it was read.
    Replaced,
    Browser(BrowserError),
}

pub(crate) type ActionResult<T = ()> = Result<T, ActionError>;

impl From<BrowserError> for ActionError {
    fn from(error: BrowserError) -> Self {
        Self::Browser(error)
    }
}
