//! The kinds of fault that a web app can have, and what makes two sightings the same one.

use statewalk_core::screen::mask;
use statewalk_core::{Fault, Severity};
use statewalk_knowledge::forms::MADE_UP_SITE;

use crate::site::Origin;

/// The kinds that leave the exit code alone, unless the user asks otherwise.
pub const WARNING_KINDS: [&str; 3] = ["console_error", "missing_script", "request_failed"];

/// Between the app's own words and the script that is missing.
const BEFORE_THE_EXCUSE: &str = " (after ";
const LONGEST_MESSAGE: usize = 1000;
const DEEPEST_STACK: usize = 20;
/// Enough to tell apart the errors that one helper throws. Later words tend to be data.
const TELLING_WORDS: usize = 3;

/// A place in the app's code. Lines and columns count from 1.
pub(crate) struct Frame {
    pub function: String,
    pub url: String,
    pub line: u64,
    pub column: u64,
}

/// An exception, a rejection or a `console.error`.
pub(crate) struct Thrown {
    pub kind: &'static str,
    pub message: String,
    pub frames: Vec<Frame>,
}

impl Thrown {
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
    /// It was for a whole page or frame.
    pub is_document: bool,
    /// The app's script made it, and waits for the answer.
    pub is_call: bool,
}

/// One for each place in the code and wording.
pub(crate) fn in_script(thrown: &Thrown, missing_script: Option<&str>, origin: &Origin) -> Fault {
    let Thrown { kind, message, frames } = thrown;
    let message = origin.strip_from(message);
    let place = frames.first().map(|top| {
        format!("{}:{}:{}", mask::route(&origin.shorten(&top.url)), top.line, top.column)
    });
    let wording = mask::words(&without_quotations(message.lines().next().unwrap_or_default()));
    let most_words = if place.is_some() { TELLING_WORDS } else { usize::MAX };
    let words: Vec<&str> = wording.split(' ').take(most_words).collect();
    let cause = format!("{} {}", place.unwrap_or_default(), words.join(" "));
    let fault = Fault { stack: stack(frames, origin), ..fault(kind, &message, cause) };
    match missing_script {
        Some(script) if *kind != "console_error" => excused_by(script, fault),
        _ => fault,
    }
}

/// A page that loads without a script of another site fails for lack of it, which is the
/// network's doing and not the app's.
fn excused_by(script: &str, thrown: Fault) -> Fault {
    let lacks = [
        "is not defined",
        "is not a function",
        "is not a constructor",
        "properties of undefined",
        "is undefined",
    ];
    if !lacks.iter().any(|words| thrown.message.contains(words)) {
        return thrown;
    }
    let message = format!("{}{BEFORE_THE_EXCUSE}{script} could not be loaded)", thrown.message);
    Fault { stack: thrown.stack, ..fault("missing_script", &message, thrown.cause) }
}

/// The message without what statewalk has added to it.
pub(crate) fn as_thrown(fault: &Fault) -> &str {
    let parts = fault.message.rsplit_once(BEFORE_THE_EXCUSE);
    parts.filter(|_| fault.kind == "missing_script").map_or(&fault.message, |(own, _)| own)
}

/// `None` for a status that is no fault.
pub(crate) fn of_status(request: &BadRequest, status: u64, origin: &Origin) -> Option<Fault> {
    let is_own = origin.holds(request.url);
    let kind = match status {
        // The browser asks for this by itself.
        _ if request.url.ends_with("/favicon.ico") => return None,
        500.. if is_own || request.is_call => "server_error",
        404 | 410 if is_own && request.is_document => "broken_link",
        400.. => "request_failed",
        _ => return None,
    };
    of_request(kind, request, &format!("answered {status}"), origin)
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
    let cause = format!("{} {} {what}", request.method, mask::route(&address));
    Some(fault(kind, &format!("{} {address} {what}", request.method), cause))
}

/// A spinning script is caught at a different line each time, so the hang is known by its
/// outermost function, or failing that by the action that led to it.
pub(crate) fn hang(message: &str, frames: &[Frame], after: &str, origin: &Origin) -> Fault {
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

fn fault(kind: &str, message: &str, cause: String) -> Fault {
    Fault {
        kind: kind.into(),
        severity: if WARNING_KINDS.contains(&kind) { Severity::Warning } else { Severity::Failure },
        message: message.chars().take(LONGEST_MESSAGE).collect(),
        stack: Vec::new(),
        cause: cause.chars().take(LONGEST_MESSAGE).collect(),
    }
}

fn stack(frames: &[Frame], origin: &Origin) -> Vec<String> {
    let lines = frames.iter().take(DEEPEST_STACK).map(|Frame { function, url, line, column }| {
        let file = if url.is_empty() { "<evaluated>".into() } else { origin.shorten(url) };
        let function = if function.is_empty() { "<anonymous>" } else { function };
        format!("{function} ({file}:{line}:{column})")
    });
    lines.collect()
}

/// Quoted text is usually data, which differs between sightings of one bug.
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
            let request = BadRequest { url, method: "GET", is_document: false, is_call: true };
            of_request("request_failed", &request, "failed", &Origin::of(app)).is_some()
        };
        assert!(!fails("https://walker.example.com/a", "http://localhost/"));
        assert!(fails("https://walker.example.com/a", "https://walker.example.com/"));
        assert!(fails("https://walker.example.com.test/a", "http://localhost/"));
        assert!(fails("https://example.com/api/orders", "http://localhost/"));
    }
}
