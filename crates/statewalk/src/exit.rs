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
    /// The message names the new build's flags, since both builds are set up by the same code.
    pub(crate) fn of_the_old_build(self) -> Self {
        let reworded =
            |cause| format!("in the old build, whose own flags start with --against: {cause}");
        match self {
            Self::BadInput(cause) => Self::BadInput(reworded(cause)),
            Self::CouldNotRun(cause) => Self::CouldNotRun(reworded(cause)),
            other => other,
        }
    }

    pub fn exit(&self) -> Exit {
        match self {
            Self::BadInput(_) => Exit::BadInput,
            Self::CouldNotRun(_) | Self::NotSignedIn(_) => Exit::CouldNotRun,
            Self::Interrupted => Exit::Interrupted,
        }
    }

    /// A target that was halted by Ctrl-C has not failed.
    pub fn of_target(error: &impl ToString, was_halted: bool, is_bad_input: bool) -> Self {
        if was_halted && crate::interrupt::has_happened() {
            Self::Interrupted
        } else if is_bad_input {
            Self::BadInput(error.to_string())
        } else {
            Self::CouldNotRun(error.to_string())
        }
    }

    /// Fails after Ctrl-C, so that work which was cut short is not written.
    pub fn if_interrupted() -> Result<(), Self> {
        if crate::interrupt::has_happened() { Err(Self::Interrupted) } else { Ok(()) }
    }

    pub fn saving(cause: impl std::fmt::Display) -> Self {
        Self::CouldNotRun(format!(
            "cannot save the run: {cause}. Check the disk's space and permissions, or choose another --out"
        ))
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

impl From<clap::Error> for Error {
    fn from(error: clap::Error) -> Self {
        Self::BadInput(error.to_string())
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::saving(error)
    }
}
