//! A spec file, with a test for each finding or for each journey of an area.

use rustc_hash::FxHashMap;
use statewalk_core::baseline::{Journey, WILDCARD};
use statewalk_core::{Fault, Finding};

use super::oracles;
use super::recorder::TestStep;
use super::text::{literal, one_line, pattern};
use crate::Settings;
use crate::faults::as_thrown;
use crate::snapshot::count;

const MAX_TITLE: usize = 110;
/// Later words of a message tend to be data.
const SIGNIFICANT_WORDS: usize = 10;

#[derive(Default)]
pub(super) struct Spec {
    tests: Vec<String>,
    titles: FxHashMap<String, u32>,
}

impl Spec {
    pub fn len(&self) -> usize {
        self.tests.len()
    }

    /// `test_steps` are those of the journey that could be taken. It gets no test if they assert nothing.
    pub fn add_journey(&mut self, journey: &Journey, test_steps: &[TestStep]) {
        let asserts = |test_step: &TestStep| !test_step.assertions.is_empty();
        // Steps after the last assertion would check nothing.
        let Some(last) = test_steps.iter().rposition(asserts) else { return };
        let effect = |index: &usize| {
            test_steps[*index].assertions.iter().find_map(|assertion| assertion.words.as_deref())
        };
        let first = journey.subject.min(last);
        let subject = (first..=last).find(|index| effect(index).is_some()).unwrap_or(first);
        let title = journey.name(subject, &test_steps[subject].label, effect(&subject));
        // Opening the app is the fixture's work, so it has assertions and no step.
        let opening = test_steps[0].assertions.iter().map(|assertion| assertion.code.clone());
        let body = opening.chain(test_steps[1..=last].iter().flat_map(compact_step)).collect();
        self.add("test", &one_line(&title, 2 * MAX_TITLE), "", body);
    }

    pub fn add_finding(&mut self, finding: &Finding, test_steps: &[TestStep], settings: &Settings) {
        let details = if finding.fault.kind == "hang" { r#"{ tag: "@hang" }, "# } else { "" };
        let function = if test_steps.len() == finding.steps.len() { "test" } else { "test.fixme" };
        self.add(function, &title_of(finding), details, body_of(finding, test_steps, settings));
    }

    fn add(&mut self, function: &str, title: &str, details: &str, body: Vec<String>) {
        let title = match count(&mut self.titles, title) {
            1 => literal(title),
            nth => literal(&format!("{title} ({nth})")),
        };
        let body: String = body.iter().map(|line| format!("  {line}\n")).collect();
        self.tests
            .push(format!("{function}({title}, {details}async ({{ page }}) => {{\n{body}}});\n"));
    }

    pub fn text(&self, header: &str) -> String {
        let tests = self.tests.join("\n");
        // A step on one line has its call after the title.
        let uses = |start: &str| {
            let call = start.strip_prefix("await ").map(|call| format!(", () => {call}"));
            tests.lines().any(|line| line.trim_start().starts_with(start))
                || call.is_some_and(|call| tests.contains(&call))
        };
        let import = |file: &str, names: &[(&str, &str)]| {
            let used = Vec::from_iter(
                names.iter().filter(|(_, start)| uses(start)).map(|(name, _)| *name),
            );
            let line = format!("import {{ {} }} from \"./{file}\";\n", used.join(", "));
            if used.is_empty() { String::new() } else { line }
        };
        let support = [
            ("answers", "answers."),
            ("expect", ""),
            ("files", "files."),
            ("newestWindow", "page = "),
            ("problems", "expect(problems"),
            ("settle", "await settle("),
            ("step", "await step("),
            ("test", ""),
        ];
        let imports = [
            import("app", &[("secret", "")]).repeat(usize::from(tests.contains("secret(\""))),
            import(
                "gestures",
                &[("blur", "await blur("), ("drag", "await drag("), ("touch", "await touch(")],
            ),
            import(
                "oracles",
                &[
                    ("retained", "const before = "),
                    ("shownText", "expect(await shownText("),
                    ("watchDialog", "const hasClosed = "),
                ],
            ),
            import("support", &support),
        ];
        format!("// {header}\n\n{}\n{tests}", imports.concat())
    }
}

pub(super) fn title_of(Finding { id, fault, .. }: &Finding) -> String {
    let first_line = one_line(fault.message.lines().next().unwrap_or_default(), MAX_TITLE);
    format!("no {}: {first_line} [{id}]", fault.kind.replace('_', " "))
}

pub(super) fn body_of(
    finding: &Finding,
    test_steps: &[TestStep],
    settings: &Settings,
) -> Vec<String> {
    let Fault { kind, stack, .. } = &finding.fault;
    let mut body = Vec::from_iter(stack.first().map(|top| format!("// At {}", one_line(top, 200))));
    let steps = Vec::from_iter(test_steps.iter().map(step));
    let of_an_oracle = oracles::body_for(finding, &steps);
    let has_assertion = of_an_oracle.is_some();
    body.extend(of_an_oracle.unwrap_or_else(|| steps.concat()));
    let untaken = &finding.steps[test_steps.len()..];
    body.extend(
        untaken.iter().map(|step| format!("// Still to write: {}", one_line(&step.label, 200))),
    );
    if !has_assertion {
        let assertion = assertion_for(&finding.fault, settings);
        // It may be false for only a while.
        body.extend((kind == "invariant").then(|| assertion.clone()));
        body.extend(["await settle(30_000);".into(), assertion]);
    }
    body
}

fn step(test_step: &TestStep) -> Vec<String> {
    let title = literal(&one_line(&test_step.label, MAX_TITLE));
    let lines = test_step.actions.iter().chain(test_step.assertions.iter().map(|it| &it.code));
    let mut step = vec![format!("await step({title}, async () => {{")];
    step.extend(lines.map(|line| format!("  {line}")));
    step.push("});".into());
    step
}

/// A step that is a single call takes a single line.
fn compact_step(test_step: &TestStep) -> Vec<String> {
    let call = match (&test_step.actions[..], &test_step.assertions[..]) {
        ([action], []) => action.strip_prefix("await ").and_then(|call| call.strip_suffix(';')),
        _ => None,
    };
    let title = literal(&one_line(&test_step.label, MAX_TITLE));
    call.map_or_else(|| step(test_step), |call| vec![format!("await step({title}, () => {call});")])
}

/// The assertion that fails for as long as the fault is there. See `problems` in support.ts.
fn assertion_for(fault: &Fault, settings: &Settings) -> String {
    let problem = match fault.kind.as_str() {
        "hang" => "^(hung|crashed)$".into(),
        // A page that runs out of memory may be slow to die, and this waits for it.
        "crash" => return r#"await expect(page.locator("html")).toBeAttached();"#.into(),
        "invariant" => {
            // The cause of a long one is cut off.
            let whole =
                settings.invariants.iter().filter(|each| each.starts_with(&fault.cause)).min();
            let script = format!(
                "(async () => ({}\n))().then((value) => typeof value === 'function' ? value() : value).then(Boolean)",
                whole.unwrap_or(&fault.cause)
            );
            return format!("expect(await page.evaluate({})).toBe(true);", literal(&script));
        }
        "error_page" => {
            let heading = fault.message.split_once('"').map_or("", |(_, rest)| rest);
            let text = literal(heading.strip_suffix('"').unwrap_or(heading));
            return format!(
                "await expect(page.getByText({text}, {{ exact: true }})).toHaveCount(0);"
            );
        }
        "error_response" | "api_error" => {
            let (address, error) = fault.message.split_once(' ').unwrap_or_default();
            let words = error.split_once(": ").map_or("", |(_, words)| words);
            // The body is JSON, which escapes these.
            let plain = words.split(['"', '\\', '\n']).next().unwrap_or_default();
            let significant = Vec::from_iter(plain.split(' ').take(SIGNIFICANT_WORDS)).join(" ");
            format!("{} said .*{}", loose_pattern(address), loose_pattern(&significant))
        }
        "script_failed" => {
            let address = fault.message.split(' ').nth(1).unwrap_or_default();
            format!("^GET {} (answered|failed|is no script)", loose_pattern(address))
        }
        "server_error" | "broken_link" | "request_failed" => {
            let words: Vec<&str> = fault.message.split(' ').take(4).collect();
            let ending = match words[..] {
                [_, _, "answered", status] if status.starts_with('5') => "answered 5",
                [_, _, "answered", _] => "answered 4",
                _ => "failed",
            };
            format!("^{} {ending}", loose_pattern(&words[..words.len().min(2)].join(" ")))
        }
        kind => {
            let line = as_thrown(fault).lines().next().unwrap_or_default();
            let is_class = |(name, _): &(&str, &str)| !name.contains([' ', '{', '[']);
            let words = line.split_once(": ").filter(is_class).map_or(line, |(_, words)| words);
            // Each tool has its own way to print an object.
            let words = words.split(['{', '[']).next().unwrap_or_default().trim();
            let words = Vec::from_iter(words.split(' ').take(SIGNIFICANT_WORDS)).join(" ");
            // The tests run in Chromium, which words the JavaScript engine's own errors
            // differently.
            let is_in_firefox_words = settings.browser == "firefox" && !line.starts_with("Error: ");
            match kind {
                "caught_exception" if is_in_firefox_words => "^logged \\w+Error".into(),
                _ if is_in_firefox_words && kind != "console_error" => "^uncaught".into(),
                _ if !words.is_empty() && words != "Object" => loose_pattern(&words),
                "console_error" => "^logged".into(),
                _ => "^uncaught".into(),
            }
        }
    };
    format!("expect(problems).not.toContainEqual(expect.stringMatching(/{problem}/));")
}

/// A pattern in which ids, numbers and secrets may differ.
fn loose_pattern(text: &str) -> String {
    let text = text.replace("[secret]", WILDCARD);
    let words = text.split_inclusive(|letter: char| !letter.is_alphanumeric()).map(|word| {
        let bare = word.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        let varies = bare.matches(|letter: char| letter.is_ascii_digit()).count() > 1;
        if varies { format!("{WILDCARD}{}", &word[bare.len()..]) } else { word.into() }
    });
    pattern(&words.collect::<String>())
}
