//! A fatal signal: the line that libc logs, and the tombstone that follows it.

use statewalk_core::Fault;

use super::{Line, Processes, fault, report};

const KIND: &str = "native-crash";
/// The kernel keeps this much of the end of a process's name.
const KERNEL_NAME_LENGTH: usize = 15;
/// They are in the APK, but end the process only on behalf of other code.
const CPP_RUNTIMES: [&str; 3] = ["libc++_shared.so", "libgnustl_shared.so", "libc++.so"];

struct Frame<'a> {
    /// The whole path has parts that differ with each install.
    file: &'a str,
    is_of_the_app: bool,
    address: &'a str,
    symbol: Option<&'a str>,
}

pub(super) fn tombstone_at(lines: &[Line], app: &Processes) -> Option<Fault> {
    let (_, process) = subject_of(lines.first()?)?;
    if !app.has_name(process) {
        return None;
    }
    let messages = report(lines, |message| message.starts_with("pid: "));
    let after = |start: &str| messages.iter().find_map(|message| message.strip_prefix(start));
    let signal = after("signal ").and_then(signal_in).unwrap_or("A fatal signal");
    let reason = after("Abort message: ").map(|text| text.trim_matches('\'')).or(after("Cause: "));
    let frames = backtrace(&messages);
    let place = match blamed(&frames) {
        Some(Frame { file, symbol: Some(symbol), .. }) => format!("{signal} in {file} ({symbol})"),
        Some(Frame { file, .. }) => format!("{signal} in {file}"),
        None => signal.into(),
    };
    let message = reason.map_or(place.clone(), |reason| format!("{place}: {reason}"));
    // In a library without symbols, nothing else tells two uncaught exceptions apart.
    let thrown = reason.and_then(|reason| reason.split_once("exception of type "));
    let thrown = thrown.and_then(|(_, rest)| rest.split(": ").next()).unwrap_or_default();
    let stack = frames.iter().map(Frame::to_line).collect();
    Some(fault(KIND, &message, stack, &format!("{place} {thrown}")))
}

/// The app's first frame, or failing that the first outside the C and C++ runtimes.
fn blamed<'a>(frames: &'a [Frame]) -> Option<&'a Frame<'a>> {
    // A library may have the C++ runtime linked into it, and then only this name shows its end.
    let is_throw = |frame: &Frame| matches!(frame.symbol, Some("__cxa_throw" | "__cxa_rethrow"));
    let thrower = frames.iter().rposition(is_throw).map(|throw| throw + 1);
    let suspects = &frames[thrower.filter(|thrower| *thrower < frames.len()).unwrap_or(0)..];
    suspects.iter().min_by_key(|frame| {
        (frame.file == "libc.so" || CPP_RUNTIMES.contains(&frame.file), !frame.is_of_the_app)
    })
}

/// Only where no tombstone tells more: an app's own signal handler can keep it from being written.
pub(super) fn lone_signal_at(lines: &[Line], app: &Processes) -> Option<Fault> {
    let first = lines.first().filter(|line| line.tag == "libc")?;
    let signal = signal_in(first.message.strip_prefix("Fatal signal ")?)?;
    // The last name is the process's or, before Android 8, the thread's.
    let name = first.message.rsplit_once(" (")?.1.strip_suffix(')')?;
    let stem = name.split(':').next()?;
    let is_cut = name.len() == KERNEL_NAME_LENGTH && (stem == name || stem.contains('.'));
    let has_tombstone = || lines.iter().filter_map(subject_of).any(|(id, _)| id == first.process);
    let is_own =
        app.has_id(first.process) || app.has_name(name) || (is_cut && app.package.ends_with(stem));
    (is_own && !has_tombstone())
        .then(|| fault(KIND, &format!("{signal} in native code"), Vec::new(), signal))
}

/// From `pid: 19187, tid: 19220, name: Render  >>> com.acme <<<`.
fn subject_of<'a>(line: &Line<'a>) -> Option<(u32, &'a str)> {
    let rest = line.message.strip_prefix("pid: ").filter(|_| line.tag == "DEBUG")?;
    let (id, rest) = rest.split_once(',')?;
    Some((id.parse().ok()?, rest.rsplit_once(">>> ")?.1.split_once(" <<<")?.0))
}

/// From `11 (SIGSEGV), code 1`.
fn signal_in(text: &str) -> Option<&str> {
    Some(text.split_once('(')?.1.split_once(')')?.0)
}

/// That of the thread which crashed. Others may follow it.
fn backtrace<'a>(messages: &[&'a str]) -> Vec<Frame<'a>> {
    let frames = messages.iter().filter_map(|message| Frame::parse(message)).enumerate();
    frames.take_while(|(index, (number, _))| number >= index).map(|(_, (_, frame))| frame).collect()
}

impl<'a> Frame<'a> {
    /// With its number, from `#01 pc 0004a504  /system/lib/libc.so (abort+12) (BuildId: 316c)`.
    fn parse(message: &'a str) -> Option<(usize, Self)> {
        let (number, rest) = message.trim_start().strip_prefix('#')?.split_once(" pc ")?;
        let (address, rest) = rest.split_once(' ')?;
        let (path, notes) = rest.trim_start().split_once(' ').unwrap_or((rest.trim_start(), ""));
        let notes = notes.split("(BuildId: ").next()?.trim();
        let notes = match notes.strip_prefix("(offset ") {
            Some(rest) => rest.split_once(')')?.1.trim(),
            None => notes,
        };
        let symbol = notes.strip_prefix('(').and_then(|symbol| symbol.strip_suffix(')'));
        let symbol = symbol.map(|symbol| match symbol.rsplit_once('+') {
            Some((name, offset)) if offset.parse::<u64>().is_ok() => name,
            _ => symbol,
        });
        // Code that was made at run time is in a mapping such as `<anonymous:7f3a>`.
        let file = if path.starts_with('/') { path.rsplit(['/', '!']).next()? } else { "memory" };
        let is_of_the_app = path.starts_with("/data/") && !path.starts_with("/data/misc/");
        Some((number.parse().ok()?, Self { file, is_of_the_app, address, symbol }))
    }

    /// With the address within the file, by which `addr2line` finds the source.
    fn to_line(&self) -> String {
        let address = u64::from_str_radix(self.address, 16).unwrap_or(0);
        format!("{} ({}+{address:#x})", self.symbol.unwrap_or("?"), self.file)
    }
}
