//! The config's steps for signing in.

use std::fmt;

use crate::secrets::suspects_in;

/// One step of a scripted sign-in. Fields and controls are named by their text or by a selector.
#[derive(Clone, PartialEq, Eq)]
pub enum SignInStep {
    Open(String),
    Fill { field: String, with: String },
    Click(String),
    Press(String),
    WaitFor(String),
}

impl SignInStep {
    /// The parts of what it types that must not be shown.
    pub fn secrets(&self) -> Vec<String> {
        let Self::Fill { field, with } = self else { return Vec::new() };
        let password = field.to_lowercase().contains("pass").then(|| with.clone());
        password.into_iter().chain(suspects_in(field, with)).collect()
    }
}

/// As in the config, without the text that is typed.
impl fmt::Display for SignInStep {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (key, value) = match self {
            Self::Open(path) => ("open", path),
            Self::Fill { field, .. } => ("fill", field),
            Self::Click(control) => ("click", control),
            Self::Press(key) => ("press", key),
            Self::WaitFor(sign) => ("wait-for", sign),
        };
        write!(formatter, "{key} = {value:?}")
    }
}

impl fmt::Debug for SignInStep {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
