//! Flutter's errors, which are logged under `flutter` and end no process.

use statewalk_core::Fault;
use statewalk_core::screen::mask;

use super::{CAUGHT_EXCEPTION, EXCEPTION, LOGGED_ERROR, Line, Processes, fault};

/// The engine's words for an error that no future handled.
const UNHANDLED: &str = "] Unhandled Exception:";
/// A debug build's heading for the first error that the framework catches.
const CAUGHT: &str = "EXCEPTION CAUGHT BY ";
/// For each later one, of which a release build says nothing more.
const ANOTHER: &str = "Another exception was thrown: ";
/// How the messages of Dart's own `Error`s begin, which stand for mistakes in the code.
const PROGRAMMING_ERRORS: [&str; 11] = [
    "Bad state: ",
    "Concurrent modification ",
    "Invalid argument",
    "LateInitializationError",
    "NoSuchMethodError",
    "Null check operator ",
    "RangeError",
    "Stack Overflow",
    "UnimplementedError",
    "Unsupported operation: ",
    "type '",
];
/// A `NoSuchMethodError` has up to this many lines after its first. The others have none.
const MAX_DETAILS: usize = 3;
/// How a stack begins in a build without symbols, whose frames are addresses.
const NAMELESS_STACK: &str = "*** *** ***";
/// Of a report, no more than this is read.
const MAX_LINES: usize = 200;

/// Each error comes with the index of its first line. A stack belongs to the report that precedes it, so the
/// lines are read in order.
pub(super) fn errors_in(lines: &[Line], app: &Processes) -> Vec<(usize, Fault)> {
    let own =
        lines.iter().enumerate().filter(|(_, it)| it.tag == "flutter" && app.has_id(it.process));
    let mut errors = Vec::new();
    // The engine logs errors, and `print` logs information. An error that has no stack must not
    // take that of the next one printed.
    for run in Vec::from_iter(own).chunk_by(|(_, one), (_, next)| one.level == next.level) {
        let messages = Vec::from_iter(run.iter().map(|(_, line)| line.message));
        let mut at = 0;
        while at < messages.len() {
            let (error, length) = error_at(&messages[at..], &app.package).unzip();
            errors.extend(error.map(|error| (run[at].0, error)));
            at += length.unwrap_or(1);
        }
    }
    errors
}

/// The error that starts at the first line, and the number of lines that it takes up.
fn error_at(lines: &[&str], package: &str) -> Option<(Fault, usize)> {
    let (first, rest) = lines.split_first()?;
    if first.starts_with(ANOTHER) {
        return Some((fault(LOGGED_ERROR, first, Vec::new(), &mask::words(first)), 1));
    }
    let is_own = |line: &&&str| {
        !(line.contains(UNHANDLED)
            || line.contains(CAUGHT)
            || line.starts_with(ANOTHER)
            || line.starts_with("═══"))
    };
    let rest = &rest[..rest.iter().take(MAX_LINES).take_while(is_own).count()];
    let preamble = rest
        .iter()
        .position(|line| Frame::parse(line).is_some() || line.starts_with(NAMELESS_STACK));
    let (kind, message) = if let Some((_, message)) = first.split_once(UNHANDLED) {
        (EXCEPTION, [message.trim()].iter().chain(rest).copied().find(|line| !line.is_empty())?)
    } else if let Some((_, catcher)) = first.split_once(CAUGHT) {
        // After "The following … was thrown while …:", which may be wrapped.
        let message = *rest.iter().skip_while(|line| !line.ends_with(':')).nth(1)?;
        let is_harmless = catcher.starts_with("IMAGE") || message.contains(" overflowed by ");
        (if is_harmless { LOGGED_ERROR } else { CAUGHT_EXCEPTION }, message)
    } else if PROGRAMMING_ERRORS.iter().any(|start| first.starts_with(start)) {
        // A release build prints what the framework catches as a bare message and a stack. So may
        // an app that has handled an error, which is why only Dart's own errors count.
        let details = if first.starts_with("NoSuchMethodError") { MAX_DETAILS } else { 0 };
        preamble.filter(|length| *length <= details)?;
        (CAUGHT_EXCEPTION, *first)
    } else {
        preamble.filter(|length| *length == 0 && is_a_message(first))?;
        (LOGGED_ERROR, *first)
    };
    let start = preamble.unwrap_or(0);
    let stack = Vec::from_iter(rest[start..].iter().take_while(|line| !is_a_message(line)));
    let frames = Vec::from_iter(stack.iter().filter_map(|line| Frame::parse(line)));
    Some((error(kind, message, &frames, package), 1 + start + stack.len()))
}

/// Stacks have lines such as `<asynchronous suspension>` and `...     Normal element mounting`.
fn is_a_message(line: &str) -> bool {
    !line.is_empty() && !line.starts_with(['#', '<']) && !line.starts_with("...")
}

fn error(kind: &str, message: &str, frames: &[Frame], package: &str) -> Fault {
    // Nothing says which Dart package is the app's. It is often named as the Android package is,
    // and libraries keep their code in `src`.
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let blamed = frames.iter().enumerate().min_by_key(|(_, frame)| {
        let name = frame.place.trim_start_matches("package:").split('/').next().unwrap_or_default();
        let is_namesake = package.split('.').any(|part| plain(part) == plain(name));
        // Of the SDK's frames, the first: the last are the same for every error.
        if frame.is_of_the_sdk() {
            (true, true, true)
        } else {
            (false, !is_namesake, frame.place.contains("/src/"))
        }
    });
    let (depth, blamed) = blamed.unzip();
    // The rest of a message may quote input, so it counts only where the function tells little.
    let what = match blamed {
        Some(frame) if !frame.is_of_the_sdk() && !frame.function.ends_with("closure>") => {
            message.split([':', '(']).next().unwrap_or_default()
        }
        _ => message,
    };
    let cause = format!("{} {}", mask::words(what), blamed.map_or("", |frame| frame.function));
    // A baseline knows a finding by its first frame too, and `List.first` or `Provider.of` is that
    // of many.
    let (inner, outer) = frames.split_at(depth.unwrap_or(0));
    let mut stack = Vec::from_iter(outer.iter().map(Frame::to_line));
    if let Some(thrower) = inner.first() {
        stack.insert(1, format!("thrown in {}", thrower.to_line()));
    }
    fault(kind, message, stack, &cause)
}

struct Frame<'a> {
    function: &'a str,
    place: &'a str,
}

impl<'a> Frame<'a> {
    /// From `#0      Cart.total (package:shop/cart.dart:42:7)`.
    fn parse(line: &'a str) -> Option<Self> {
        let (number, rest) = line.strip_prefix('#')?.split_once(' ')?;
        let (function, place) = rest.trim_start().strip_suffix(')')?.rsplit_once(" (")?;
        number.parse::<u32>().is_ok().then_some(Self { function, place })
    }

    fn to_line(&self) -> String {
        format!("{} ({})", self.function, self.place)
    }

    fn is_of_the_sdk(&self) -> bool {
        self.place.starts_with("dart:") || self.place.starts_with("package:flutter/")
    }
}
