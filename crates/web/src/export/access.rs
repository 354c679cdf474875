//! How exported tests get into the app, with each secret read from the environment.

use std::ops::Range;

use statewalk_heuristics::forms::{Field, Values};

use super::text::literal;
use crate::origin::Origin;
use crate::{Access, Purpose, Secrets, Settings, SignInStep, Template, WebApp};

const PASSWORD: &str = "STATEWALK_PASSWORD";

#[derive(Clone, Copy)]
pub(super) struct Credentials<'a> {
    pub access: &'a Access,
    pub secrets: &'a Secrets,
    pub origin: &'a Origin,
    /// The index of the config's step for signing in that is under way.
    pub step: Option<usize>,
}

impl<'a> Credentials<'a> {
    pub fn of(app: &'a WebApp) -> Self {
        let (secrets, origin) = (&app.runner.secrets, &app.runner.rules.scope.origin);
        Self { access: &app.settings().access, secrets, origin, step: None }
    }

    /// An expression for a text that is typed or sent, into `field` if that is known.
    pub fn text(&self, text: &str, field: Option<&Field>) -> String {
        let Some((name, purpose)) = self.source_of(text, field) else {
            return self.in_parts(text).unwrap_or_else(|| secret("FIELD"));
        };
        let is_password = field.is_some_and(|field| field.kind == "password");
        let expression = match self.access.templates.iter().find(|each| each.purpose == purpose) {
            Some(template) => self.as_written(template, 0..text.len()),
            None if self.password() == Some(text) => Some(secret(PASSWORD)),
            None => self.plain(text).filter(|_| !is_password || text.is_empty()),
        };
        expression.unwrap_or_else(|| named_secret("FIELD", name))
    }

    /// The step or the entry of `[values]` that gave the text, and its name for the field.
    fn source_of(&self, text: &str, field: Option<&Field>) -> Option<(&str, Purpose)> {
        if let Some(index) = self.step
            && let Some(SignInStep::Fill { field, with }) = self.access.steps.get(index)
        {
            return (with == text).then_some((field, Purpose::Step(index)));
        }
        let is_for_field = |name: &String| {
            let alone = Values::new([(name.clone(), String::new())].into());
            field.is_some_and(|field| alone.is_given(field))
        };
        let equal = self.access.values.iter().filter(|(_, value)| *value == text);
        let (name, _) = equal.min_by_key(|(name, _)| !is_for_field(name))?;
        (is_for_field(name) || self.password() != Some(text))
            .then(|| (name.as_str(), Purpose::Value(name.clone())))
    }

    /// An expression for a URL, which follows the app to another origin.
    pub fn address(&self, url: &str) -> String {
        self.in_parts(&self.origin.strip_from(url)).unwrap_or_else(|| secret("START_URL"))
    }

    fn password(&self) -> Option<&str> {
        self.access.login.as_ref().map(|account| account.password.as_str())
    }

    fn plain(&self, text: &str) -> Option<String> {
        (!self.secrets.scrub(&mut text.into())).then(|| literal(text))
    }

    /// A part of the template, with the names that the user wrote there.
    /// `None` if that part has none, or a secret is left beside them.
    fn as_written(&self, template: &Template, part: Range<usize>) -> Option<String> {
        let (mut pieces, mut done) = (Vec::new(), part.start);
        for (name, range) in &template.variables {
            let (start, end) = (range.start.max(part.start), range.end.min(part.end));
            if start >= end {
                continue;
            }
            let cut_off = [&template.text[range.start..start], &template.text[end..range.end]];
            let variable = match cut_off.concat() {
                rest if rest.is_empty() => secret(name),
                rest if rest.trim().is_empty() => format!("{}.trim()", secret(name)),
                _ => return None,
            };
            pieces.extend([self.plain(&template.text[done..start])?, variable]);
            done = end;
        }
        pieces.push(self.plain(&template.text[done..part.end])?);
        (pieces.len() > 1).then(|| sum(pieces))
    }

    /// For a text that the user did not write, whose variables can be known only by their values.
    /// `None` if a secret is left that has no name.
    fn in_parts(&self, text: &str) -> Option<String> {
        let password = self.password().map(|password| (PASSWORD, password));
        let given =
            password.into_iter().chain(self.access.templates.iter().flat_map(Template::values));
        let found = given.filter_map(|(name, value)| Some((name, text.split_once(value)?)));
        // The longest, since it may hold the others.
        match found.min_by_key(|(_, (before, after))| before.len() + after.len()) {
            Some((name, (before, after))) => {
                Some(sum(vec![self.in_parts(before)?, secret(name), self.in_parts(after)?]))
            }
            None => self.plain(text),
        }
    }

    /// Whatever is given to get in counts as a secret, however plain it looks.
    fn credential(&self, purpose: Purpose, name: &str, value: &str) -> String {
        let (kind, separator) = match purpose {
            Purpose::Cookies => ("COOKIE", '='),
            Purpose::Header => ("HEADER", ':'),
            _ => ("SESSION", '='),
        };
        let is_cookie = purpose == Purpose::Cookies;
        // Cookies may be given as a header.
        let fits = |own: &Purpose| *own == purpose || (is_cookie && *own == Purpose::Header);
        let mut templates = self.access.templates.iter().filter(|each| fits(&each.purpose));
        let written = templates.find_map(|template| {
            let part = template.range_of(name, separator, value)?;
            self.as_written(template, part.clone()).or_else(|| {
                // One variable holds names and values, as when cookies are copied from a browser.
                let mut variables = template.variables.iter();
                let (whole, _) =
                    variables.find(|(_, own)| own.start < part.start && part.end <= own.end)?;
                is_cookie.then(|| format!("cookieIn({}, {})", secret(whole), literal(name)))
            })
        });
        match written {
            Some(expression) => expression,
            // The environment cannot hold it: an empty variable counts as unset.
            None if value.is_empty() => literal(""),
            None => named_secret(kind, name),
        }
    }

    /// The entries of an object.
    pub fn headers(&self) -> String {
        let entry = |(name, value): &(String, String)| {
            let value = self.credential(Purpose::Header, name, value);
            format!(" {}: {value},", literal(&name.to_lowercase()))
        };
        self.access.headers.iter().map(entry).collect()
    }

    /// The lines among Playwright's options.
    pub fn options(&self, settings: &Settings, has_challenged: bool) -> Vec<String> {
        let mut lines = Vec::new();
        let either = format!("secret(\"STATEWALK_BASIC_PASSWORD\", \"{PASSWORD}\")");
        let basic = self.access.basic.as_ref().map(|account| (account, either));
        let login = self.access.login.as_ref().filter(|_| has_challenged);
        if let Some((account, variable)) =
            basic.or(login.map(|account| (account, secret(PASSWORD))))
        {
            let user = self.plain(&account.user).unwrap_or_else(|| secret("BASIC_USER"));
            let password = if account.password.is_empty() { literal("") } else { variable };
            lines.push(format!(
                "httpCredentials: ({{ baseURL }}, use) => use({{ username: {user}, password: {password}, origin: new URL(baseURL!).origin }}),"
            ));
        }
        if settings.storage_state.is_some() {
            lines.push(format!(
                "storageState: ({{ baseURL }}, use) => use(storedState({}, baseURL!)),",
                secret("STORAGE_STATE")
            ));
        }
        lines.extend(settings.insecure.then(|| "ignoreHTTPSErrors: true,".into()));
        lines
    }

    /// The statements that come before the app is opened.
    pub fn preparations(&self, settings: &Settings) -> Vec<String> {
        let reset = self.access.reset_command.iter();
        let mut lines: Vec<String> = reset
            .map(|_| format!("execSync({}, {{ timeout: 60_000 }});", secret("RESET_COMMAND")))
            .collect();
        for (name, value) in &self.access.cookies {
            // Browsers refuse these names otherwise.
            let range = match name.starts_with("__Secure-") || name.starts_with("__Host-") {
                true => r#"domain: new URL(origin).hostname, path: "/", secure: true"#,
                false => "url: origin",
            };
            let (name, value) = (literal(name), self.credential(Purpose::Cookies, name, value));
            lines.push(format!(
                "await page.context().addCookies([{{ name: {name}, value: {value}, {range} }}]);"
            ));
        }
        for (name, value) in &self.access.session_storage {
            let (name, value) = (literal(name), self.credential(Purpose::SessionItem, name, value));
            lines.push(format!("await keepInSession(page, origin, {name}, {value});"));
        }
        if settings.storage_state.is_some() {
            lines.push(format!("await restoreSession(page, {}, origin);", secret("STORAGE_STATE")));
        }
        lines
    }
}

fn sum(mut expressions: Vec<String>) -> String {
    expressions.retain(|expression| expression != "\"\"");
    expressions.join(" + ")
}

fn secret(variable: &str) -> String {
    format!("secret({})", literal(variable))
}

fn named_secret(kind: &str, name: &str) -> String {
    secret(&Template::variable_name(kind, name))
}
