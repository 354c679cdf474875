//! The kinds of fault that a class can have, and those that end its JVM.

use statewalk_core::{Fault, Severity};

use crate::Settings;
use crate::wire::{Death, RawFault};

/// The kinds that leave the exit code alone, unless the user asks otherwise.
pub const WARNING_KINDS: [&str; 4] =
    ["changed_then_threw", "random", "random_start", "unchecked_precondition"];

pub(crate) fn fault(
    RawFault { kind, message, cause, stack }: RawFault,
    settings: &Settings,
) -> Fault {
    let is_warning = WARNING_KINDS.contains(&kind.as_str()) && !settings.fail_on.contains(&kind);
    let severity = if is_warning { Severity::Warning } else { Severity::Failure };
    Fault { kind, severity, message, stack, cause }
}

/// Whether two faults that the same steps show in two builds are one. A cause may name a line or a
/// private method, which a refactoring moves.
pub fn are_alike(one: &Fault, other: &Fault) -> bool {
    let exception = |fault: &Fault| fault.cause.split(' ').next().map(str::to_owned);
    one.kind == other.kind
        && match one.kind.as_str() {
            "contract" => one.cause == other.cause,
            "exception" | "unchecked_precondition" => exception(one) == exception(other),
            _ => true,
        }
}

/// A spinning method is caught at a different line each time, so its signature is the cause.
pub(crate) fn of_death(
    death: Death,
    class: &str,
    signature: &str,
    settings: &Settings,
) -> RawFault {
    let limit = std::time::Duration::from_millis(settings.hang_after_millis);
    let (kind, what) = match (death.cause.as_str(), death.status.as_str()) {
        ("hang", _) | ("", "") => ("hang", format!("did not return within {limit:?}")),
        ("exit", "") => ("exit", "called System.exit".into()),
        ("exit", status) => ("exit", format!("called System.exit, with {status}")),
        (_, status) => ("exit", format!("ended the JVM, with {status}")),
    };
    // The frames above the call of exit are only its wait for the shutdown hooks.
    let call = death.stack.iter().position(|frame| frame.starts_with("java.lang.Runtime.exit"));
    let stack = death.stack[call.unwrap_or(0)..].to_vec();
    let (message, cause) = (format!("{signature} {what}"), format!("{class}.{signature}"));
    RawFault { kind: kind.into(), message, cause, stack }
}
