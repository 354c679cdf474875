//! The kinds of fault that a web app can have. Each function makes one [`Fault`], whose `cause` is
//! equal for all occurrences of one bug. To add a kind, add a function here and call it where the
//! evidence turns up: in `browser` for scripts and responses, or in `driver` for the screen.

mod screens;
mod third_party;

use serde::Deserialize;
use statewalk_core::screen::mask;
use statewalk_core::{Fault, Severity};
use statewalk_heuristics::forms::MADE_UP_SITE;
use url::{Host, Url};

use crate::origin::{Origin, is_loopback};
pub(crate) use screens::{ScreenChange, ScreenSummary};
pub(crate) use third_party::{MissingScripts, is_own_script, names_a_service};

/// The kinds that leave the exit code alone, unless the user asks otherwise.
pub const WARNING_KINDS: [&str; 10] = [
    "api_error",
    "console_error",
    JUNK_TEXT,
    LEAK,
    LOST_DATA,
    "missing_script",
    "request_failed",
    "signed_out",
    TEXT_AS_MARKUP,
    TRAP,
];

// The kinds that `oracles` finds.
pub(crate) const JUNK_TEXT: &str = "junk_text";
pub(crate) const LEAK: &str = "leak";
pub(crate) const LOST_DATA: &str = "lost_data";
pub(crate) const TEXT_AS_MARKUP: &str = "text_as_markup";
pub(crate) const TRAP: &str = "trap";

/// Between the app's own words and the script that is missing.
const BEFORE_THE_EXCUSE: &str = " (after ";
const MAX_MESSAGE: usize = 1000;
const MAX_STACK_DEPTH: usize = 20;
/// Enough to tell apart the errors that one helper throws. Later words tend to be data.
const SIGNIFICANT_WORDS: usize = 3;

/// How engines and runtimes word a programming error, which no input can justify.
const PROGRAMMING_ERRORS: [&str; 24] = [
    "Cannot read propert",
    "Cannot set propert",
    "can't access property",
    "Cannot destructure",
    "Cannot convert undefined",
    "is not a function",
    "is not defined",
    "is not iterable",
    "is not a constructor",
    " is undefined",
    "before initialization",
    "Assignment to constant",
    "Maximum call stack",
    "too much recursion",
    "Minified React error",
    "dynamically imported module",
    "ChunkLoadError",
    "NullPointerException",
    "NullReferenceException",
    "object has no attribute",
    "undefined method",
    "nil pointer dereference",
    "Cannot return null for non-nullable",
    "Call to a member function",
];
/// What servers put in the place of a crash's own message.
const MASKED_CRASHES: [&str; 4] =
    ["internal server error", "internal error", "internal_error", "unexpected error"];

/// A place in the app's code. Lines and columns count from 1.
pub(crate) struct StackFrame {
    pub function: String,
    pub url: String,
    pub line: u64,
    pub column: u64,
}

/// An exception, a rejection or a `console.error`.
pub(crate) struct Thrown {
    pub kind: &'static str,
    pub message: String,
    pub frames: Vec<StackFrame>,
}

impl Thrown {
    /// Whether it is what `fetch` or a library throws for a request that was cut off.
    pub fn is_about_the_network(&self) -> bool {
        let message = self.message.to_lowercase().replace(' ', "");
        ["networkerror", "failedtofetch", "abort", "loadfailed", "no-response"]
            .iter()
            .any(|words| message.contains(words))
    }

    /// The browser has nobody to ask for it, and the user's own clipboard must not get into a run.
    pub fn is_refusal_of_the_clipboard(&self) -> bool {
        let refusals = ["permission denied", "is not allowed", "Document is not focused"];
        self.message.contains("Clipboard")
            && refusals.iter().any(|words| self.message.contains(words))
    }
}

/// A request that ended badly.
pub(crate) struct BadRequest<'a> {
    pub method: &'a str,
    pub url: &'a str,
    pub purpose: RequestPurpose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RequestPurpose {
    /// A whole page or frame.
    Document,
    /// The same, on going back or reloading.
    Return,
    /// The app's script made it, and waits for the answer.
    Call,
    OwnScript,
    /// A picture, a font or a style sheet.
    Asset,
    Other,
}

impl BadRequest<'_> {
    /// Equal for requests that differ only in the last part of their path.
    pub fn family(&self, origin: &Origin) -> String {
        let route = mask::route(&origin.shorten(self.url));
        format!("{} {}/*", self.method, route.rsplit_once('/').map_or("", |(folder, _)| folder))
    }
}

/// An error in the body of a successful response. See hooks/errors.js.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ErrorInBody {
    pub url: String,
    status: u64,
    message: String,
    code: String,
    /// The field of a GraphQL query that failed.
    field: String,
    /// It is GraphQL or JSON-RPC, where it is certain to be the server's own error and not data.
    is_protocol: bool,
}

pub(crate) fn is_programming_error(message: &str) -> bool {
    PROGRAMMING_ERRORS.iter().any(|words| message.contains(words))
}

/// Whether the URL is on the app's host, on any port, or on another host of its domain. All names
/// for loopback are one host.
pub(crate) fn is_same_site(url: &str, app: &Origin) -> bool {
    let site = |url: &str| match Url::parse(url).ok()?.host()? {
        host if is_loopback(&host) => Some(String::new()),
        Host::Domain(name) => Some(Vec::from_iter(name.rsplit('.').take(2)).join(".")),
        address => Some(address.to_string()),
    };
    app.holds(url) || site(url).is_some_and(|own| Some(own) == site(&app.0))
}

/// `None` if the server has only refused the request, as it should for bad input.
pub(crate) fn in_body(error: &ErrorInBody, origin: &Origin) -> Option<Fault> {
    let ErrorInBody { url, status, message, code, field, is_protocol } = error;
    let is_crash = is_programming_error(message)
        || MASKED_CRASHES.iter().any(|words| message.to_lowercase().starts_with(words));
    // Many servers give this code to every error that the app has not given one, refusals too.
    let is_unexplained = ["", "-32603", "-32000", "500"].contains(&code.as_str())
        || ["INTERNAL", "GRAPHQL_", "SERVER", "DOWNSTREAM", "UNEXPECTED", "DATAFETCHING"]
            .iter()
            .any(|start| code.to_uppercase().starts_with(start));
    let kind = match (is_protocol, is_crash) {
        (true, true) if is_unexplained => "error_response",
        (true, false) if is_unexplained => "api_error",
        (false, true) => "api_error",
        _ => return None,
    };
    let address = origin.shorten(url);
    let cause =
        format!("{} {field} {}", mask::route(&address), wording(message, SIGNIFICANT_WORDS));
    Some(fault(kind, &format!("{address} answered {status} with the error: {message}"), cause))
}

/// A family key that is equal for everything logged from one stack, whatever it says.
pub(crate) fn calls_in(thrown: &Thrown, origin: &Origin) -> String {
    Vec::from_iter(thrown.frames.iter().map(|frame| location_of(frame, origin))).join(" ")
}

fn location_of(frame: &StackFrame, origin: &Origin) -> String {
    format!("{}:{}:{}", mask::route(&origin.shorten(&frame.url)), frame.line, frame.column)
}

fn wording(message: &str, max_words: usize) -> String {
    let words = mask::words(&without_quotations(message.lines().next().unwrap_or_default()));
    Vec::from_iter(words.split(' ').take(max_words)).join(" ")
}

/// The cause is the location in the code and the first words of the message.
pub(crate) fn in_script(thrown: &Thrown, origin: &Origin) -> Fault {
    let Thrown { kind, message, frames } = thrown;
    let message = origin.strip_from(message);
    let location = frames.first().map(|top| location_of(top, origin));
    let words = wording(&message, if location.is_some() { SIGNIFICANT_WORDS } else { usize::MAX });
    let cause = format!("{} {words}", location.unwrap_or_default());
    Fault { stack: stack(frames, origin), ..fault(kind, &message, cause) }
}

/// A page that loads without a script of another site fails for lack of it, which the network has
/// caused and not the app.
pub(crate) fn excused_by(script: &str, thrown: Fault) -> Fault {
    let message = format!("{}{BEFORE_THE_EXCUSE}{script} could not be loaded)", thrown.message);
    Fault { stack: thrown.stack, ..fault("missing_script", &message, thrown.cause) }
}

/// The message without what statewalk has added to it.
pub(crate) fn as_thrown(fault: &Fault) -> &str {
    let parts = fault.message.rsplit_once(BEFORE_THE_EXCUSE);
    parts.filter(|_| fault.kind == "missing_script").map_or(&fault.message, |(own, _)| own)
}

/// For a status that is no success, or for a page where a script was asked for.
pub(crate) fn of_status(request: &BadRequest, status: u64, origin: &Origin) -> Option<Fault> {
    let is_own = origin.holds(request.url);
    let kind = match status {
        // The browser asks for this by itself.
        _ if request.url.ends_with("/favicon.ico") => return None,
        500.. if is_own || request.purpose == RequestPurpose::Call => "server_error",
        404 | 410 if is_own && request.purpose == RequestPurpose::Document => "broken_link",
        // The session or a rate limit is to blame, and not the build.
        401 | 429 => "request_failed",
        _ if request.purpose == RequestPurpose::OwnScript => "script_failed",
        _ => "request_failed",
    };
    let what = if status < 400 { " with a page in place of a script" } else { "" };
    of_request(kind, request, &format!("answered {status}{what}"), origin)
}

/// `None` for an address that was made up for a form, where nothing can be expected.
pub(crate) fn of_request(
    kind: &str,
    request: &BadRequest,
    what: &str,
    origin: &Origin,
) -> Option<Fault> {
    if request.url.starts_with(MADE_UP_SITE) && !origin.holds(request.url) {
        return None;
    }
    let address = origin.shorten(request.url);
    let mut route = mask::route(&address);
    // A test instance often lacks a whole folder of pictures, or cannot reach their host.
    if kind == "request_failed" && request.purpose == RequestPurpose::Asset {
        let folder = route.match_indices('/').nth(if route.starts_with('/') { 1 } else { 2 });
        route.truncate(folder.map_or(route.len(), |(end, _)| end + 1));
    }
    let cause = format!("{} {route} {what}", request.method);
    Some(fault(kind, &format!("{} {address} {what}", request.method), cause))
}

/// A spinning script is caught at a different line each time, so the hang is known by its
/// outermost function, or failing that by the action that led to it.
pub(crate) fn hang(message: &str, frames: &[StackFrame], after: &str, origin: &Origin) -> Fault {
    let named = frames.last().filter(|frame| !frame.function.is_empty());
    let cause = named.map(|frame| format!("{} {}", origin.shorten(&frame.url), frame.function));
    Fault { stack: stack(frames, origin), ..fault("hang", message, cause.unwrap_or(after.into())) }
}

pub(crate) fn invariant(source: &str, thrown: Option<&str>) -> Fault {
    let message = match thrown.and_then(|thrown| thrown.lines().next()) {
        Some(error) => format!("{source} threw {error}"),
        None => format!("{source} is false"),
    };
    fault("invariant", &message, source.into())
}

pub(crate) fn crash(after: &str) -> Fault {
    fault("crash", "The page's renderer crashed", after.into())
}

pub(crate) fn fault(kind: &str, message: &str, cause: String) -> Fault {
    Fault {
        kind: kind.into(),
        severity: if WARNING_KINDS.contains(&kind) { Severity::Warning } else { Severity::Failure },
        message: message.chars().take(MAX_MESSAGE).collect(),
        stack: Vec::new(),
        cause: cause.chars().take(MAX_MESSAGE).collect(),
    }
}

fn stack(frames: &[StackFrame], origin: &Origin) -> Vec<String> {
    let lines =
        frames.iter().take(MAX_STACK_DEPTH).map(|StackFrame { function, url, line, column }| {
            let file = if url.is_empty() { "<evaluated>".into() } else { origin.shorten(url) };
            let function = if function.is_empty() { "<anonymous>" } else { function };
            format!("{function} ({file}:{line}:{column})")
        });
    lines.collect()
}

/// Quoted text is usually data, which differs between occurrences of one bug.
fn without_quotations(message: &str) -> String {
    let (mut open, mut previous) = (None, ' ');
    let unquoted = message.chars().filter(|letter| {
        // After a letter it is an apostrophe.
        let opens = "\"'`".contains(*letter) && !previous.is_alphabetic();
        previous = *letter;
        let was_open = open.is_some();
        open =
            if was_open { open.filter(|quote| quote != letter) } else { opens.then_some(*letter) };
        !was_open && !opens
    });
    unquoted.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_that_was_made_up_for_a_form_may_fail_unless_it_is_the_apps() {
        let fails = |url: &str, app: &str| {
            let request = BadRequest { url, method: "GET", purpose: RequestPurpose::Call };
            of_request("request_failed", &request, "failed", &Origin::of(app)).is_some()
        };
        assert!(!fails("https://walker.example.com/a", "http://localhost/"));
        assert!(fails("https://walker.example.com/a", "https://walker.example.com/"));
        assert!(fails("https://walker.example.com.test/a", "http://localhost/"));
        assert!(fails("https://example.com/api/orders", "http://localhost/"));
    }
}
