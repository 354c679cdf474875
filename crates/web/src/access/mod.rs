//! What statewalk is given to get into an app. None of it is stored.

mod secrets;
mod storage;
mod template;
#[cfg(test)]
mod tests;
mod tokens;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use url::Url;

pub use statewalk_heuristics::{Secrets, SignInStep};
pub use storage::{Cookie, Item, OriginStorage, StorageState};
pub use template::{Purpose, Template};
pub(crate) use tokens::Token;

use crate::Error;

#[derive(Clone, Default)]
pub struct Access {
    /// For the app's own sign-in form.
    pub login: Option<Account>,
    /// For HTTP authentication.
    pub basic: Option<Account>,
    pub headers: Vec<(String, String)>,
    pub cookies: Vec<(String, String)>,
    pub session_storage: Vec<(String, String)>,
    pub state: StorageState,
    pub steps: Vec<SignInStep>,
    /// What to type, by a field's label or name.
    pub values: BTreeMap<String, String>,
    pub serve_command: Option<ShellCommand>,
    pub reset_command: Option<ShellCommand>,
    /// Those of the texts above that were written with a `${NAME}`.
    pub templates: Vec<Template>,
}

impl Access {
    /// The name and value of each `${NAME}`.
    pub(crate) fn variables(&self) -> impl Iterator<Item = (&str, &str)> {
        self.templates.iter().flat_map(Template::values)
    }

    /// Whether anything was given that may sign in.
    pub fn has_credentials(&self) -> bool {
        self.login.is_some()
            || self.basic.is_some()
            || !self.headers.is_empty()
            || !self.cookies.is_empty()
            || !self.session_storage.is_empty()
            || !self.state.is_empty()
            || !self.steps.is_empty()
            || self.has_token_in_url()
    }

    pub(crate) fn has_token_in_url(&self) -> bool {
        self.templates.iter().any(|template| template.purpose == Purpose::StartUrl)
    }
}

impl fmt::Debug for Access {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Access").field("login", &self.login).finish_non_exhaustive()
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct Account {
    pub user: String,
    pub password: String,
}

impl Account {
    /// Takes `user:password@` out of a subject, so that the rest can be stored and shown.
    pub fn split_from(subject: &str) -> Result<(String, Option<Self>), Error> {
        let Some((before, after)) = subject.rsplit_once('@') else {
            return Ok((subject.into(), None));
        };
        match Url::parse(subject).ok().filter(|url| url.has_authority()) {
            Some(mut url) if !url.username().is_empty() || url.password().is_some() => {
                let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
                let password = decoded(url.password().unwrap_or_default());
                let account = Self { user: decoded(url.username()), password };
                _ = (url.set_password(None), url.set_username(""));
                Ok((url.into(), Some(account)))
            }
            None if before.contains(':') && !PathBuf::from(subject).exists() => Err(Error::BadUrl {
                text: format!("…@{after}"),
                reason: "write http://USER:PASSWORD@HOST/ with the password percent-encoded, or use --basic-auth".into(),
            }),
            _ => Ok((subject.into(), None)),
        }
    }
}

impl fmt::Debug for Account {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Account").finish_non_exhaustive()
    }
}

/// A line for `sh -c`.
#[derive(Clone)]
pub struct ShellCommand {
    pub line: String,
    /// Where it runs. Empty for statewalk's own working directory.
    pub folder: PathBuf,
}
