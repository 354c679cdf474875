//! The bodies of the tests for what the [oracles](crate::oracles) find. See playwright/oracles.ts.

use statewalk_core::Finding;
use statewalk_heuristics::forms::MARKER;
use statewalk_heuristics::junk::token_in;

use super::text::{literal, pattern};
use crate::faults::{JUNK_TEXT, LEAK, LOST_DATA, TEXT_AS_MARKUP, TRAP};
use crate::oracles::{selector_in, title_in};

/// The statements of the steps, with those that fail while the fault is there. `None` for another kind.
pub(super) fn body_for(finding: &Finding, steps: &[Vec<String>]) -> Option<Vec<String>> {
    let message = &finding.fault.message;
    let assertion = match finding.fault.kind.as_str() {
        JUNK_TEXT => {
            format!("expect(await shownText(page)).not.toContain({});", literal(token_in(message)?))
        }
        LOST_DATA => {
            let (text, _) = message.strip_prefix('"')?.rsplit_once("\" was shown")?;
            format!("expect(await shownText(page)).toMatch(/{}/i);", any_numbers(text))
        }
        TEXT_AS_MARKUP => {
            let text = literal(MARKER.trim_start_matches("<b>"));
            format!("await expect(page.locator(\"b\", {{ hasText: {text} }})).toHaveCount(0);")
        }
        TRAP => match selector_in(message).map(literal) {
            Some(selector) => {
                let shown = format!("page.locator({selector}).locator(\"visible=true\")");
                format!("await expect({shown}).toHaveCount(0);")
            }
            None => return Some(until_closed(title_in(message)?, steps)),
        },
        LEAK => return Some(around_the_last_laps(finding, steps)),
        _ => return None,
    };
    Some([steps.concat(), vec![assertion]].concat())
}

/// Once one way out works, the steps that try the others cannot be taken.
fn until_closed(title: &str, steps: &[Vec<String>]) -> Vec<String> {
    let check = ["if (await hasClosed()) return;".to_owned()];
    let mut body = vec![format!("const hasClosed = watchDialog(page, /{}/);", any_numbers(title))];
    body.extend(steps.iter().flat_map(|step| check.iter().chain(step)).cloned());
    body.push("expect(await hasClosed(), \"the dialog has closed\").toBe(true);".into());
    body
}

/// Two laps of a leak leave at least two things behind.
fn around_the_last_laps(finding: &Finding, steps: &[Vec<String>]) -> Vec<String> {
    let keys = Vec::from_iter(finding.steps.iter().rev().map(|step| &step.key));
    let repeats = |lap: &usize| keys[..*lap * 2] == keys[*lap..*lap * 3];
    let lap = (2..=keys.len() / 3).find(repeats).unwrap_or(1);
    let (first, last) = steps.split_at(steps.len().saturating_sub(2 * lap));
    let before = vec!["const before = await retained(page);".into()];
    let after = vec!["expect(await retained(page)).toBeLessThan(before + 2);".into()];
    [first.concat(), before, last.concat(), after].concat()
}

/// A pattern for the text with any numbers in it or none, since a run numbers what it types.
fn any_numbers(text: &str) -> String {
    let parts = text.split(|letter: char| letter.is_ascii_digit()).filter(|part| !part.is_empty());
    Vec::from_iter(parts.map(pattern)).join(r"\d*")
}
