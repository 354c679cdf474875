//! React Native's JavaScript errors. A release build crashes with them, and a debug build logs them.

use statewalk_core::Fault;
use statewalk_core::screen::mask;

use super::{EXCEPTION, LOGGED_ERROR, Line, Processes, fault};

/// The JavaScript engine throws these itself, so they mean a mistake in the code.
const ENGINE_ERRORS: [&str; 2] = ["TypeError", "ReferenceError"];

/// From the text of a `JavascriptException`, whose Java stack is the same for every bug: the
/// message, perhaps React's components, `, stack:`, and frames such as `total@1:888433`.
pub(super) fn crash(text: &str) -> Fault {
    let (head, frames) = text.split_once(", stack:").unwrap_or((text, ""));
    let message = without_engine(head.lines().next().unwrap_or_default());
    let error = message.split_once(": ").map_or(message, |(_class, error)| error);
    let stack = Vec::from_iter(frames.lines().filter(|line| line.contains('@')).map(str::to_owned));
    // Positions are offsets into one bundle, so any edit moves them.
    let function = stack.iter().find_map(|frame| function_in(frame));
    // The message counts, since frames have no file, and `invariant` or `onPress` is many bugs'.
    let cause = format!("{} {}", mask::words(error), function.unwrap_or_default());
    fault("crash", message, stack, &cause)
}

/// `console.error` is logged in the same way, but puts an `Error` in brackets.
pub(super) fn logged_error_at(lines: &[Line], app: &Processes) -> Option<Fault> {
    let first = lines.first().filter(|it| it.tag == "ReactNativeJS" && app.has_id(it.process))?;
    // Some versions log an error in rendering as one of React's warnings.
    let message = without_engine(first.message.trim_start_matches("Warning: "));
    let (name, _) = message.split_once(": ")?;
    if !name.ends_with("Error") || name.trim_start_matches(['{', ' ']).contains(' ') {
        return None;
    }
    let mut own = lines.iter().filter(|line| line.process == first.process);
    if own.any(|line| line.tag == "AndroidRuntime" && line.message.contains(message)) {
        return None;
    }
    // `fetch` rejects with a TypeError.
    let is_bug = ENGINE_ERRORS.contains(&name) && !message.contains("Network request");
    let kind = if is_bug { EXCEPTION } else { LOGGED_ERROR };
    Some(fault(kind, message, Vec::new(), &mask::words(message)))
}

fn without_engine(message: &str) -> &str {
    message.split(", js engine: ").next().unwrap_or_default()
}

/// If it has a name of its own. Babel calls each method `value`, and built-ins are at `-1`.
fn function_in(frame: &str) -> Option<&str> {
    let name = frame.split(['@', ' ']).next()?;
    let is_nameless = ["anonymous", "value", "<unknown>"].contains(&name) || frame.ends_with("@-1");
    (name.len() > mask::MAX_MINIFIED_NAME && !is_nameless).then_some(name)
}
