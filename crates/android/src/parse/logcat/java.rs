//! An uncaught exception, as `AndroidRuntime` logs it.

use statewalk_core::Fault;
use statewalk_core::screen::mask;

use super::{Line, Processes, fault, react_native, report};

const HEADLINE: &str = "FATAL EXCEPTION";
const MAX_FRAMES_OF_ONE: usize = 20;
/// Many bugs throw these from one method, so the message counts too. Other messages quote input.
const VAGUE_CLASSES: [&str; 2] = [".NullPointerException", ".jni.CppException"];
const PLATFORM: [&str; 12] = [
    "android.",
    "androidx.",
    "com.android.",
    "com.google.android.material.",
    "dalvik.",
    "java.",
    "javax.",
    "jdk.",
    "kotlin.",
    "kotlinx.",
    "libcore.",
    "sun.",
];

struct Throwable<'a> {
    /// Its class and message, which may have several lines.
    text: String,
    frames: Vec<&'a str>,
}

/// The dumper's own crashes name no process.
pub(super) fn crash_at(lines: &[Line], app: &Processes) -> Option<Fault> {
    lines
        .first()
        .filter(|line| line.tag == "AndroidRuntime" && line.message.starts_with(HEADLINE))?;
    let messages = report(lines, |message| message.starts_with(HEADLINE));
    let (process, trace) = messages.split_first()?;
    let process = process.strip_prefix("Process: ")?.split(',').next()?;
    if !app.has_name(process) {
        return None;
    }
    let chain = root_cause_first(trace);
    let text = chain.first().map_or("An exception ended the app", |root| &root.text);
    let class = text.split([':', '\n']).next().unwrap_or_default();
    // R8 may have renamed the class.
    if class.ends_with(".JavascriptException") || text.contains(", stack:\n") {
        return Some(react_native::crash(text));
    }
    let mut frames: Vec<_> = chain.iter().flat_map(|thrown| &thrown.frames).copied().collect();
    // An endless recursion runs out of stack in any of its methods.
    if class.ends_with("StackOverflowError") {
        frames.truncate(MAX_FRAMES_OF_ONE);
        frames.sort_unstable();
    }
    let is_vague = VAGUE_CLASSES.iter().any(|name| class.ends_with(name));
    let what = if is_vague { mask::words(text) } else { class.into() };
    let cause = format!("{what} {}", location_of(first_of_the_app(&frames, &app.package)));
    Some(fault("crash", text, stack(&chain), &cause))
}

/// The method without its line, which any edit above it moves. But R8 merges many methods and
/// lambdas into one, and then only the line tells them apart. It leaves no file's name either.
fn location_of(frame: &str) -> String {
    let (method, source) = frame.split_once('(').unwrap_or((frame, ""));
    match source.trim_end_matches(')').rsplit_once(':') {
        Some((file, line)) if !file.contains('.') => format!("{method}:{line}"),
        _ => method.into(),
    }
}

fn root_cause_first<'a>(trace: &[&'a str]) -> Vec<Throwable<'a>> {
    let mut chain = Vec::<Throwable>::new();
    let mut is_suppressed = false;
    for line in trace {
        let (cause, bare) = (line.strip_prefix("Caused by: "), line.trim_start());
        is_suppressed = cause.is_none() && (is_suppressed || bare.starts_with("Suppressed: "));
        // A message may hold JavaScript's frames, which have a space before the bracket.
        let is_javas = |frame: &&str| frame.contains('(') && !frame.contains(" (");
        let frame = bare.strip_prefix("at ").filter(is_javas);
        match (chain.last_mut().filter(|_| cause.is_none()), frame) {
            _ if is_suppressed || bare.starts_with("... ") => {}
            (Some(last), Some(frame)) => last.frames.push(frame),
            (Some(last), None) if last.frames.is_empty() => last.text.extend(["\n", line]),
            (Some(_), None) => {}
            (None, _) => {
                chain.push(Throwable { text: cause.unwrap_or(line).into(), frames: Vec::new() });
            }
        }
    }
    chain.reverse();
    chain
}

/// Classes need not be in the app's package: a build may add `.debug` to it, or shorten their names.
fn first_of_the_app<'a>(frames: &[&'a str], package: &str) -> &'a str {
    let is_within = |frame: &str, prefix: &str| {
        frame.strip_prefix(prefix).is_some_and(|rest| rest.starts_with('.'))
    };
    let maker = package.match_indices('.').nth(1).map_or(package, |(end, _)| &package[..end]);
    let distance = |frame: &&&str| {
        let is_platform = PLATFORM.iter().any(|prefix| frame.starts_with(prefix));
        let is_own = is_within(frame, package) || (!is_platform && is_within(frame, maker));
        (!is_own, !is_own && is_platform)
    };
    frames.iter().min_by_key(distance).copied().unwrap_or_default()
}

fn stack(chain: &[Throwable]) -> Vec<String> {
    let mut stack = Vec::new();
    for (index, thrown) in chain.iter().enumerate() {
        let wrapper = thrown.text.lines().next().filter(|_| index > 0);
        stack.extend(wrapper.map(|text| format!("wrapped in {text}")));
        stack.extend(thrown.frames.iter().take(MAX_FRAMES_OF_ONE).map(|frame| frame.to_string()));
    }
    stack
}
