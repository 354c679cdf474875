//! The credentials and commands that the user gives to get into an app, and which parts of them are
//! secrets. None of it is stored. Start at [`Access`]. Using them to sign in is `auth`'s job.

mod storage;
#[cfg(test)]
mod tests;
mod tokens;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use statewalk_heuristics::auth::{names_a_session, names_a_token};
use statewalk_heuristics::secrets::{suspects_in, tokens_in_url};
pub use statewalk_heuristics::{Secrets, SignInStep};
use url::Url;

use crate::Error;
pub use storage::{Cookie, Item, OriginStorage, StorageState};
pub(crate) use tokens::Token;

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
    /// The texts above that were written with a `${NAME}`.
    pub templates: Vec<Template>,
}

impl Access {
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

    pub(crate) fn secrets(&self) -> Secrets {
        let mut found = Vec::from_iter(self.templates.iter().flat_map(Template::secrets));
        for account in self.login.iter().chain(&self.basic) {
            found.push(account.password.clone());
        }
        if let Some(basic) = &self.basic {
            found.push(STANDARD.encode(format!("{}:{}", basic.user, basic.password)));
            // Some services take a token in the place of the user's name.
            found.extend(basic.password.is_empty().then(|| basic.user.clone()));
        }
        found.extend(self.steps.iter().flat_map(SignInStep::secrets));
        let pairs = self.headers.iter().chain(&self.cookies).chain(&self.session_storage);
        found.extend(pairs.flat_map(|(name, value)| suspects_in(name, value)));
        found.extend(self.state.secrets());
        let mut secrets = Secrets::default();
        secrets.add(&found);
        secrets
    }

    /// Whether what was given is clearly meant to sign someone in, unlike a cookie for consent or a
    /// header for a proxy. `state` is its [`initial_state`](crate::scope::Scope::initial_state).
    pub(crate) fn includes_a_session(&self, state: &StorageState) -> bool {
        let is_session_header = |(name, _): &(String, String)| {
            let name = name.to_lowercase();
            name.contains("auth") || name.contains("session")
        };
        let is_session_token = |token: &Token| {
            token.is_certain && (names_a_session(&token.name) || !names_a_token(&token.name))
        };
        self.headers.iter().any(is_session_header) || state.tokens().iter().any(is_session_token)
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

/// A text in which the user wrote `${NAME}`, with the range of each variable.
#[derive(Clone)]
pub struct Template {
    pub purpose: Purpose,
    /// With the variables filled in.
    pub text: String,
    /// Each variable's name and range in `text`, in order.
    pub variables: Vec<(String, Range<usize>)>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Purpose {
    Cookies,
    Header,
    SessionItem,
    /// By its key in `[values]`.
    Value(String),
    /// By its index among the steps for signing in.
    Step(usize),
    /// Its variables are its tokens, under names that statewalk has made up.
    StartUrl,
}

impl Template {
    /// `None` if the URL has no token.
    pub fn of_start_url(url: &str) -> Option<Self> {
        let mut variables: Vec<(String, Range<usize>)> = Vec::new();
        for token in tokens_in_url(url) {
            let mut name = Self::variable_name(
                "URL",
                if token.name.is_empty() { "token" } else { &token.name },
            );
            if variables.iter().any(|(taken, _)| *taken == name) {
                name = format!("{name}_{}", variables.len() + 1);
            }
            variables.push((name, token.range));
        }
        (!variables.is_empty()).then(|| Self {
            purpose: Purpose::StartUrl,
            text: url.into(),
            variables,
        })
    }

    /// Such as `COOKIE_SESSION_ID`.
    pub(crate) fn variable_name(kind: &str, name: &str) -> String {
        let words = name
            .split(|letter: char| !letter.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty());
        Vec::from_iter([kind].into_iter().chain(words)).join("_").to_uppercase()
    }

    fn secrets(&self) -> Vec<String> {
        if self.purpose == Purpose::StartUrl {
            tokens_in_url(&self.text).into_iter().flat_map(|token| token.secrets).collect()
        } else {
            self.values().map(|(_, value)| value.to_owned()).collect()
        }
    }

    /// Each variable's name and value.
    pub fn values(&self) -> impl Iterator<Item = (&str, &str)> {
        self.variables.iter().map(|(name, range)| (name.as_str(), &self.text[range.clone()]))
    }

    /// The range of the value, if the text holds this cookie, header or item.
    pub(crate) fn range_of(
        &self,
        name: &str,
        separator: char,
        value: &str,
    ) -> Option<Range<usize>> {
        self.text.match_indices(name).find_map(|(start, _)| {
            let before = self.text[..start].trim_end();
            let after = self.text[start + name.len()..].trim_start().strip_prefix(separator)?;
            let rest =
                [after, after.trim_start()].into_iter().find(|rest| rest.starts_with(value))?;
            let start = self.text.len() - rest.len();
            (before.is_empty() || before.ends_with([';', ':'])).then(|| start..start + value.len())
        })
    }
}
