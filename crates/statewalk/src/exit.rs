//! Every way in which the command ends, and its exit code.

use std::io;

use statewalk_core::RunError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Clean = 0,
    Findings = 1,
    BadInput = 2,
    CouldNotRun = 3,
    Interrupted = 130,
}

/// Each holds a message that names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    BadInput(String),
    #[error("{0}")]
    CouldNotRun(String),
    /// The app has answered, so a run is saved all the same.
    #[error("{0}")]
    NotSignedIn(String),
    #[error("interrupted before there was anything to save")]
    Interrupted,
}

impl Error {
    pub fn exit(&self) -> Exit {
        match self {
            Self::BadInput(_) => Exit::BadInput,
            Self::CouldNotRun(_) | Self::NotSignedIn(_) => Exit::CouldNotRun,
            Self::Interrupted => Exit::Interrupted,
        }
    }

    fn of_target(error: &impl ToString, was_halted: bool, is_bad_input: bool) -> Self {
        if was_halted && crate::interrupt::has_happened() {
            Self::Interrupted
        } else if is_bad_input {
            Self::BadInput(error.to_string())
        } else {
            Self::CouldNotRun(error.to_string())
        }
    }

    pub fn saving(cause: impl std::fmt::Display) -> Self {
        Self::CouldNotRun(format!(
            "cannot save the run: {cause}. Check the disk's space and permissions, or choose another --out"
        ))
    }
}

impl From<statewalk_web::Error> for Error {
    fn from(error: statewalk_web::Error) -> Self {
        if matches!(error, statewalk_web::Error::SignInFailed { .. }) {
            return Self::NotSignedIn(error.to_string());
        }
        Self::of_target(&error, matches!(error, statewalk_web::Error::Halted), error.is_bad_input())
    }
}

impl From<statewalk_android::Error> for Error {
    fn from(error: statewalk_android::Error) -> Self {
        let was_halted = matches!(error, statewalk_android::Error::Halted);
        Self::of_target(&error, was_halted, error.is_bad_input())
    }
}

impl From<statewalk_java::Error> for Error {
    fn from(error: statewalk_java::Error) -> Self {
        Self::of_target(
            &error,
            matches!(error, statewalk_java::Error::Halted),
            error.is_bad_input(),
        )
    }
}

impl<E: Into<Error>> From<RunError<E>> for Error {
    fn from(error: RunError<E>) -> Self {
        match error {
            RunError::Target(error) => error.into(),
            RunError::Sink(error) => error.into(),
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::saving(error)
    }
}
