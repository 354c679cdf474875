//! The way into the app for exported tests, with each secret read from the environment.

use std::env;

use super::text::literal;
use crate::site::Origin;
use crate::{Access, Secrets, Settings};

pub(super) struct Vault<'a> {
    pub access: &'a Access,
    pub secrets: &'a Secrets,
    pub origin: &'a Origin,
}

impl Vault<'_> {
    /// An expression for a text that is typed or sent.
    pub fn text(&self, text: &str) -> String {
        if self.access.login.as_ref().is_some_and(|account| account.password == text) {
            return secret("STATEWALK_PASSWORD");
        }
        let steps = self.access.steps.iter().filter_map(|step| match step {
            crate::SignInStep::Fill { field, with } => Some((field, with)),
            _ => None,
        });
        let field = steps.chain(&self.access.values).find(|(_, with)| *with == text);
        self.in_parts(text)
            .unwrap_or_else(|| named_secret("FIELD", field.map_or("", |(name, _)| name)))
    }

    /// An expression for a URL, which follows the app to another origin.
    pub fn address(&self, url: &str) -> String {
        self.in_parts(&self.origin.strip_from(url)).unwrap_or_else(|| secret("START_URL"))
    }

    /// With each `${NAME}` put back. `None` if a secret is left that has no name.
    fn in_parts(&self, text: &str) -> Option<String> {
        let password = self.access.login.as_ref().map(|account| &account.password);
        let mut given = self.access.from_environment.iter().chain(password);
        let Some((value, (before, after))) =
            given.find_map(|value| Some((value, text.split_once(value)?)))
        else {
            return (!self.secrets.scrub(&mut text.into())).then(|| literal(text));
        };
        let name = if password == Some(value) {
            "STATEWALK_PASSWORD".into()
        } else {
            env::vars_os().filter(|(_, own)| own == value.as_str()).min()?.0
        };
        let parts = [self.in_parts(before)?, secret(name.to_str()?), self.in_parts(after)?];
        Some(Vec::from_iter(parts.into_iter().filter(|part| part != "\"\"")).join(" + "))
    }

    /// Whatever is given to get in counts as a secret, however plain it looks.
    fn credential(&self, kind: &str, name: &str, value: &str) -> String {
        let is_named = self.access.from_environment.iter().any(|own| value.contains(own));
        self.in_parts(value).filter(|_| is_named).unwrap_or_else(|| named_secret(kind, name))
    }

    /// The entries of an object.
    pub fn headers(&self) -> String {
        let entry = |(name, value): &(String, String)| {
            format!(
                " {}: {},",
                literal(&name.to_lowercase()),
                self.credential("HEADER", name, value)
            )
        };
        self.access.headers.iter().map(entry).collect()
    }

    /// The lines among Playwright's options.
    pub fn options(&self, settings: &Settings, has_challenged: bool) -> Vec<String> {
        let mut lines = Vec::new();
        let basic = self.access.basic.as_ref().map(|account| (account, "STATEWALK_BASIC_PASSWORD"));
        let login = self.access.login.as_ref().filter(|_| has_challenged);
        if let Some((account, variable)) =
            basic.or(login.map(|account| (account, "STATEWALK_PASSWORD")))
        {
            let user = self.in_parts(&account.user).unwrap_or_else(|| secret("BASIC_USER"));
            let password = if account.password.is_empty() { literal("") } else { secret(variable) };
            lines.push(format!(
                "httpCredentials: ({{ baseURL }}, use) => use({{ username: {user}, password: {password}, origin: new URL(baseURL!).origin }}),"
            ));
        }
        if settings.storage_state.is_some() {
            lines.push(format!("storageState: ({{}}, use) => use({}),", secret("STORAGE_STATE")));
        }
        lines.extend(settings.insecure.then(|| "ignoreHTTPSErrors: true,".into()));
        lines
    }

    /// The statements that come before the app is opened.
    pub fn preparations(&self) -> Vec<String> {
        let reset = self.access.reset_command.iter();
        let mut lines: Vec<String> = reset
            .map(|_| format!("execSync({}, {{ timeout: 60_000 }});", secret("RESET_COMMAND")))
            .collect();
        for (name, value) in &self.access.cookies {
            let (name, value) = (literal(name), self.credential("COOKIE", name, value));
            lines.push(format!("await page.context().addCookies([{{ name: {name}, value: {value}, url: origin }}]);"));
        }
        for (name, value) in &self.access.session_storage {
            let (name, value) = (literal(name), self.credential("SESSION", name, value));
            lines.push(format!(
                "await page.addInitScript(([own, key, value]) => location.origin === own && (sessionStorage[key] ??= value), [origin, {name}, {value}]);"
            ));
        }
        lines
    }
}

fn secret(variable: &str) -> String {
    format!("secret({})", literal(variable))
}

fn named_secret(kind: &str, name: &str) -> String {
    let words =
        name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    secret(&Vec::from_iter([kind].into_iter().chain(words)).join("_").to_uppercase())
}
