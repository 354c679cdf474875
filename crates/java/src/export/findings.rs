//! A finding as a test that fails until it is fixed.

use statewalk_core::{Finding, Step};

use super::test_class::{Line, Test};
use crate::{Settings, statements};

pub(super) const HEADER: &str =
    "Each test fails until its bug is fixed. Run them with assertions enabled.";

pub(super) fn test_of(finding: &Finding, settings: &Settings) -> Test {
    let fault = &finding.fault;
    let steps: Vec<&str> = finding.steps.iter().map(|step| step.label.as_str()).collect();
    let (last, setup) = steps.split_last().map_or(("", &[][..]), |(last, setup)| (*last, setup));
    let made = steps.first().and_then(|first| first.split(' ').nth(1)).unwrap_or_default();
    let call = last.trim_end_matches(';');
    let thrown = thrown_in(&fault.message, &fault.kind);
    let (promise, lines) = match fault.kind.as_str() {
        "contract" => {
            let message = escaped(&fault.message);
            let line = |step: &Step| match step.label.split_once("assert ") {
                Some((before, rest)) if statements::is_check(step) => {
                    let (law, after) = rest.rsplit_once(';').unwrap_or((rest, ""));
                    Line::needed(format!("{before}assertTrue({law}, \"{message}\");{after}"))
                }
                _ => Line::needed(step.label.clone()),
            };
            ("keepsItsContract".into(), finding.steps.iter().map(line).collect())
        }
        "hang" => {
            let limit = format!("java.time.Duration.ofMillis({})", settings.hang_after_millis);
            let opening =
                format!("assertTimeoutPreemptively({limit}, () -> allowingRefusal(() -> {{");
            ("Returns".into(), block(opening, lines(&steps, "  "), "}));"))
        }
        "exit" | "out_of_memory" => {
            let opening =
                format!("assertJvmSurvives(\"-Xmx{}m\", () -> {{", settings.heap.megabytes);
            let promise = if fault.kind == "exit" { "LeavesTheJvmRunning" } else { "FitsTheHeap" };
            (promise.into(), block(opening, lines(&steps, "  "), "});"))
        }
        "random" | "random_start" => {
            let mut body = lines(if setup.is_empty() { &steps } else { setup }, "  ");
            let state = format!("return {made};");
            // Only the compiler knows whether the call has a result.
            body.push(match setup {
                [] => Line::needed(format!("  {state}")),
                _ => Line {
                    code: format!("  return java.util.Arrays.asList((Object) {call}, {made});"),
                    bare: format!("  {last} {state}"),
                },
            });
            ("IsRepeatable".into(), block("assertRepeatable(() -> {".into(), body, "});"))
        }
        "changed_then_threw" => {
            let check = format!("assertAllOrNothing({made}, () -> {call});");
            ("ChangesNothingIfItThrows".into(), lines(&[setup, &[&check]].concat(), ""))
        }
        _ => {
            let opening = format!("assertNeverThrows({thrown}.class, () -> {{");
            let simple = thrown.rsplit('.').next().unwrap_or_default();
            (format!("DoesNotThrow{simple}"), block(opening, lines(&steps, "  "), "});"))
        }
    };
    let operation = match last_signature(finding) {
        Some(_) if last.starts_with("var ") => "creating",
        Some(signature) => signature.split('(').next().unwrap_or_default(),
        None => "",
    };
    let comment = format!("[{}] {}", finding.id, escaped(&fault.message));
    Test { name: format!("{operation}{promise}"), comment, lines, throws: 0 }
}

/// `None` if the last step checks a law.
pub(super) fn last_signature(finding: &Finding) -> Option<&str> {
    let (_, rest) = finding.steps.last()?.key.split_once(' ')?;
    rest.split_inclusive(')').next()
}

/// The class that the bug's exception belongs to, which is one of the JDK's.
fn thrown_in<'a>(message: &'a str, kind: &str) -> &'a str {
    let class = message.split(" threw ").nth(1).and_then(|rest| rest.split(':').next());
    match (kind, class.unwrap_or("RuntimeException")) {
        ("assertion", _) => "AssertionError",
        // A mended class may well fail for the same index in another way.
        (_, class) if class.ends_with("IndexOutOfBoundsException") => "IndexOutOfBoundsException",
        (_, class) => {
            class.strip_prefix("java.lang.").filter(|it| !it.contains('.')).unwrap_or(class)
        }
    }
}

fn lines(statements: &[&str], indent: &str) -> Vec<Line> {
    statements.iter().map(|statement| Line::needed(format!("{indent}{statement}"))).collect()
}

fn block(opening: String, body: Vec<Line>, closing: &str) -> Vec<Line> {
    [vec![Line::needed(opening)], body, vec![Line::needed(closing.into())]].concat()
}

/// For a string or a comment. Java reads `\u` even in a comment, unless its backslash is doubled.
fn escaped(text: &str) -> String {
    let unit = |unit: u16| match u8::try_from(unit).map(char::from) {
        Ok('\n') => "\\n".into(),
        Ok('\r') => "\\r".into(),
        Ok(letter @ ('"' | '\\')) => format!("\\{letter}"),
        Ok(letter @ ' '..='~') => letter.to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    text.encode_utf16().map(unit).collect()
}
