//! From flags, keys and the environment to the way into a web app. No error quotes a value, which
//! may be a secret.

use std::path::{self, PathBuf};

use statewalk_web::{
    Access, Account, Purpose, Remote, Settings, ShellCommand, StorageState, Template,
};

use super::options::{AccessFlags, BrowserFlags, Keys};
use crate::config::{joined, or_key};
use crate::exit::Error;
use crate::targets::credentials::{Environment, fill, require_options, variable};
use crate::targets::profile::Options;

const PASSWORD: &str = "STATEWALK_PASSWORD";
const BASIC_PASSWORD: &str = "STATEWALK_BASIC_PASSWORD";

/// Adds what was given to get in, and takes any credentials out of the subject. Fails if the
/// stored settings need more than that.
pub fn with_access(
    mut settings: Settings,
    flags: AccessFlags,
    keys: Keys,
    options: &Options,
) -> Result<Settings, Error> {
    let (subject, in_url) = Account::split_from(&settings.subject)?;
    settings.subject = subject;
    settings.insecure |= flags.insecure || keys.insecure;
    let origins = or_key(flags.allow_origin, keys.allow_origin.0);
    settings.allow_origins = joined(settings.allow_origins, &origins);
    settings.check()?;
    settings.login_user = flags.login.or(keys.login).or(settings.login_user);
    let file = flags.storage_state.or(keys.storage_state).or(settings.storage_state);
    let state = file.as_deref().map(StorageState::read).transpose()?.unwrap_or_default();
    settings.storage_state = file.map(path::absolute).transpose()?;

    let command = |flag: Option<String>, key: Option<String>| {
        let from_key =
            key.map(|line| ShellCommand { line, folder: options.config.folder().into() });
        flag.map(|line| ShellCommand { line, folder: PathBuf::new() }).or(from_key)
    };
    // Beside the key `web`, the command is that app's. A folder that is given instead needs none.
    let is_another_app =
        keys.web.is_some_and(|own| own.contains("://") && !settings.subject.contains("://"));
    let serve_key = keys.serve_command.filter(|_| !is_another_app);
    let mut access = Access {
        login: settings.login_user.clone().map(login_account).transpose()?,
        basic: match (flags.basic_auth, in_url) {
            (None, Some(in_url)) => Some(in_url),
            (flag, _) => flag.or(keys.basic_auth).map(basic_account).transpose()?,
        },
        state,
        serve_command: command(flags.serve_command, serve_key),
        reset_command: command(flags.reset_command, keys.reset_command),
        ..Access::default()
    };

    let mut environment = Environment::default();
    for text in or_key(flags.cookie, keys.cookie.0) {
        access.cookies.extend(parse_cookies(&environment.expand(Purpose::Cookies, &text)?)?);
    }
    for text in or_key(flags.header, keys.header.0) {
        match parse_header(&environment.expand(Purpose::Header, &text)?)? {
            // Browsers write this header themselves.
            (name, value) if name.eq_ignore_ascii_case("cookie") => {
                access.cookies.extend(parse_cookies(&value)?)
            }
            header => access.headers.push(header),
        }
    }
    for text in or_key(flags.session_storage, keys.session_storage.0) {
        access.session_storage.push(parse_item(&environment.expand(Purpose::SessionItem, &text)?)?);
    }
    (access.values, access.steps) =
        (environment.values(keys.values)?, environment.steps(keys.sign_in)?);
    access.templates = environment.into_templates();
    access.templates.extend(Template::of_start_url(&settings.subject));
    settings.access = access;
    let needs = options_given(&settings);
    require_options(options.source(), &settings.needs, &needs)?;
    Ok(Settings { needs, ..settings })
}

/// Of the stored browser only the kind is kept, since its path belongs to one machine.
pub fn with_browser(stored: Settings, flags: BrowserFlags, keys: &Keys) -> Result<Settings, Error> {
    let remote = remote(&flags, keys)?;
    let browser = flags.browser.or(keys.browser.clone()).unwrap_or(stored.kind_of_browser().into());
    Ok(Settings { remote, browser, headed: flags.headed || keys.headed, ..stored })
}

/// Where browsers come from, if they are not started here. Either flag wins over both keys.
fn remote(flags: &BrowserFlags, keys: &Keys) -> Result<Option<Remote>, Error> {
    let filled = |option, text| fill(option, text).map(|(filled, _)| filled);
    Ok(Some(match (&flags.grid, &flags.connect, &keys.grid, &keys.connect) {
        (Some(url), ..) | (None, None, Some(url), None) => Remote::grid(&filled("--grid", url)?)?,
        (None, Some(url), ..) | (None, None, None, Some(url)) => {
            Remote::running(&filled("--connect", url)?)?
        }
        (None, None, None, None) => return Ok(None),
        (None, None, Some(_), Some(_)) => {
            return Err(Error::BadInput(
                "the config has both `grid` and `connect`. Keep one".into(),
            ));
        }
    }))
}

fn options_given(settings: &Settings) -> Vec<String> {
    let access = &settings.access;
    let options = [
        ("--login", access.login.is_some()),
        ("--basic-auth", access.basic.is_some()),
        ("--cookie", !access.cookies.is_empty()),
        ("--header", !access.headers.is_empty()),
        ("--storage-state", settings.storage_state.is_some()),
        ("--session-storage", !access.session_storage.is_empty()),
        ("[[sign-in]]", !access.steps.is_empty()),
        ("[values]", !access.values.is_empty()),
        ("--serve-command", access.serve_command.is_some()),
        ("--reset-command", access.reset_command.is_some()),
    ];
    options.into_iter().filter(|(_, is_given)| *is_given).map(|(name, _)| name.into()).collect()
}

pub fn login_account(user: String) -> Result<Account, Error> {
    account("--login", user, &[PASSWORD])
}

fn basic_account(user: String) -> Result<Account, Error> {
    if user.contains(':') {
        return Err(Error::BadInput(format!(
            "--basic-auth takes only the user's name. Put the password in {BASIC_PASSWORD}"
        )));
    }
    account("--basic-auth", user, &[BASIC_PASSWORD, PASSWORD])
}

fn account(flag: &str, user: String, variables: &[&str]) -> Result<Account, Error> {
    if user.trim().is_empty() {
        return Err(Error::BadInput(format!("{flag} is empty. Give the user's name")));
    }
    let password = variables.iter().find_map(|name| variable(name)).ok_or_else(|| {
        Error::BadInput(format!(
            "{flag} needs a password. Put it in the environment variable {}",
            variables.join(" or ")
        ))
    })?;
    Ok(Account { user, password })
}

type Pair = (String, String);

fn parse_cookies(text: &str) -> Result<Vec<Pair>, Error> {
    let parts = text.split(';').filter(|part| !part.trim().is_empty());
    let cookies: Option<Vec<Pair>> = parts.map(|part| split(part, '=', "[]@/:")).collect();
    cookies.filter(|cookies| !cookies.is_empty()).ok_or_else(|| {
        Error::BadInput(
            "a --cookie is malformed. Write 'name=value; other=value' on one line, without attributes such as HttpOnly".into(),
        )
    })
}

fn parse_header(text: &str) -> Result<Pair, Error> {
    split(text, ':', "").filter(|(_, value)| !value.is_empty()).ok_or_else(|| {
        Error::BadInput(
            "a --header is malformed. Write 'Name: value' on one line, in quotes".into(),
        )
    })
}

fn parse_item(text: &str) -> Result<Pair, Error> {
    let pair = text.split_once('=').filter(|(key, _)| !key.is_empty());
    pair.map(|(key, value)| (key.into(), value.into()))
        .ok_or_else(|| Error::BadInput("a --session-storage is malformed. Write KEY=VALUE".into()))
}

/// The name must be an HTTP token, or have only these `other_marks` besides.
fn split(text: &str, separator: char, other_marks: &str) -> Option<Pair> {
    let (name, value) = text.split_once(separator)?;
    let (name, value) = (name.trim(), value.trim());
    let is_of_name = |letter: char| {
        letter.is_ascii_alphanumeric()
            || "!#$%&'*+-.^_`|~".contains(letter)
            || other_marks.contains(letter)
    };
    (!name.is_empty() && name.chars().all(is_of_name) && !value.contains(char::is_control))
        .then(|| (name.into(), value.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_separator_splits() {
        let pair = |name: &str, value: &str| (name.to_owned(), value.to_owned());
        assert_eq!(parse_cookies(" a=b==; c= ;").unwrap(), [pair("a", "b=="), pair("c", "")]);
        assert_eq!(parse_header("Referer:http://a:1/\n").unwrap(), pair("Referer", "http://a:1/"));
        assert_eq!(parse_item("user:1= a=b").unwrap(), pair("user:1", " a=b"));
    }
}
