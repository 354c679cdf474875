//! The executor's recording, with the page's locators and assertions, as Playwright's statements.

use serde::Deserialize;
use serde_json::Value;
use statewalk_core::baseline::WILDCARD;

use super::access::Credentials;
use super::assertions::{Assertion, Effect};
use super::text::{literal, pattern};
use crate::actions::{
    Call, Direction, Gesture, LONG_PRESS, LocatorChain, NEWS_TIMEOUT, RecordedAction,
    RecordingEntry,
};
use crate::browser::{Chord, Point};
use crate::{Secrets, SignInStep};

/// `None` if Playwright cannot do one of them.
pub(super) fn statements(
    recording: &[RecordingEntry],
    credentials: &Credentials,
) -> Option<Vec<String>> {
    let each: Option<Vec<Vec<String>>> =
        recording.iter().map(|entry| calls(entry, credentials)).collect();
    Some(each?.concat().iter().map(|call| format!("await {call};")).collect())
}

/// What must be at hand before a step that raises these dialogs and file choosers.
pub(super) fn preparations(
    answers: &[Value],
    files: &Value,
    credentials: &Credentials,
) -> Vec<String> {
    let mut lines = Vec::new();
    if answers.iter().any(|answer| *answer != true) {
        let code = |answer: &Value| {
            answer.as_str().map_or(answer.to_string(), |text| credentials.text(text, None))
        };
        lines.push(format!(
            "answers.push({});",
            Vec::from_iter(answers.iter().map(code)).join(", ")
        ));
    }
    for file in files.as_array().into_iter().flatten() {
        let [name, kind, content] =
            [0, 1, 2].map(|index| literal(file[index].as_str().unwrap_or_default()));
        lines.push(format!("files.push({{ name: {name}, mimeType: {kind}, base64: {content} }});"));
    }
    lines
}

fn calls(entry: &RecordingEntry, credentials: &Credentials) -> Option<Vec<String>> {
    let element = entry.element.as_ref()?;
    let (target, is_page) = (element.calls.code(credentials.secrets)?, element.calls.is_page());
    let pointing = |method: &str, option: Option<&str>| {
        let options: Vec<String> = (option.map(str::to_owned).into_iter())
            .chain(element.position.map(|at| format!("position: {}", point(at))))
            .chain(element.is_forced.then(|| "force: true".into()))
            .collect();
        let options = if options.is_empty() {
            String::new()
        } else {
            format!("{{ {} }}", options.join(", "))
        };
        format!("{target}.{method}({options})")
    };
    let moving = |helper: &str| {
        let from: String = element.position.iter().map(|at| format!(", {}", point(*at))).collect();
        format!("{helper}({target}, {}{from})", point(entry.travel))
    };
    let entered = |text: &str| credentials.text(text, entry.field.as_ref());
    let typing = |text: &str| format!("page.keyboard.type({})", entered(text));
    let gesture = match &entry.action {
        RecordedAction::Open(url) => {
            return Some(vec![format!("page.goto({})", credentials.address(url))]);
        }
        RecordedAction::SignInStep(index) => {
            let Some(SignInStep::WaitFor(sign)) = credentials.access.steps.get(*index) else {
                return Some(Vec::new());
            };
            return Some(vec![format!("waitFor(page, {})", credentials.text(sign, None))]);
        }
        RecordedAction::PointAway => return Some(vec!["page.mouse.move(0, 0)".into()]),
        RecordedAction::Blur => return Some(vec!["blur(page)".into()]),
        // The field has made way for another, which has the focus.
        RecordedAction::Keys(text) | RecordedAction::Gesture(Gesture::Set(text)) if is_page => {
            return Some(vec![typing(text)]);
        }
        RecordedAction::Keys(text) => {
            return Some(vec![format!("{target}.selectText()"), typing(text)]);
        }
        RecordedAction::Choose(option) => {
            let option = option.as_ref().map_or_else(
                |index| format!("index: {index}"),
                |label| format!("label: {}", entered(label)),
            );
            return (!is_page).then(|| vec![format!("{target}.selectOption({{ {option} }})")]);
        }
        RecordedAction::ScrollTo(top) => {
            let scroll = format!("{target}.evaluate((element) => element.scrollTo(0, {top:.0}))");
            return (!is_page).then(|| vec![scroll]);
        }
        RecordedAction::Gesture(gesture) => gesture,
    };
    Some(match gesture {
        Gesture::Back => vec!["page.goBack()".into()],
        Gesture::Reload => vec!["page.reload()".into()],
        Gesture::ClosePopup => vec!["page.close()".into()],
        Gesture::AwaitRedirect => vec![r#"page.waitForEvent("framenavigated")"#.into()],
        Gesture::AwaitNews => vec![format!("page.waitForTimeout({})", NEWS_TIMEOUT.as_millis())],
        Gesture::Type { .. } => vec!["settle()".into(), r#"page.keyboard.press("Enter")"#.into()],
        Gesture::Press(chord) if is_page => {
            vec!["blur(page)".into(), format!("page.keyboard.press({})", key(chord))]
        }
        _ if is_page => return None,
        Gesture::Press(chord) => vec![format!("{target}.press({})", key(chord))],
        Gesture::Set(text) => vec![format!("{target}.fill({})", entered(text))],
        Gesture::Click | Gesture::ClickAt(_) => vec![pointing("click", None)],
        Gesture::LongPress { by_touch: false } => {
            vec![pointing("click", Some(&format!("delay: {}", LONG_PRESS.as_millis())))]
        }
        Gesture::LongPress { by_touch: true } => return None,
        Gesture::DoubleClick => vec![pointing("dblclick", None)],
        Gesture::RightClick => vec![pointing("click", Some(r#"button: "right""#))],
        Gesture::SelectText => vec![pointing("click", Some("clickCount: 3"))],
        Gesture::Hover | Gesture::Reveal => vec![pointing("hover", None)],
        Gesture::HoverAndLeave => vec![pointing("hover", None), "page.mouse.move(0, 0)".into()],
        Gesture::Wheel(direction) => {
            let sign = if *direction == Direction::Up { "-" } else { "" };
            vec![pointing("hover", None), format!("page.mouse.wheel(0, {sign}360)")]
        }
        Gesture::Tap | Gesture::Swipe(_) => vec![moving("touch")],
        Gesture::Drag(_) | Gesture::Draw | Gesture::DragOnto(_) => vec![moving("drag")],
        // The executor records these by their parts.
        Gesture::Fill { .. }
        | Gesture::Select { .. }
        | Gesture::Shortcut(_)
        | Gesture::ScrollThrough
        | Gesture::ScrollToEnd => return None,
    })
}

fn point(Point { x, y }: Point) -> String {
    format!("{{ x: {x:.0}, y: {y:.0} }}")
}

fn key(text: &str) -> String {
    let chord = Chord::of(text);
    let is_shifted = chord.shift && text.to_ascii_lowercase().contains("shift+");
    let held = [
        (chord.control, "Control+"),
        (chord.alt, "Alt+"),
        (chord.meta, "Meta+"),
        (is_shifted, "Shift+"),
    ];
    let modifiers: String =
        held.iter().filter(|(is_held, _)| *is_held).map(|(_, name)| *name).collect();
    literal(&(modifiers + if chord.key == " " { "Space" } else { &chord.key }))
}

/// See page/effects.js.
#[derive(Deserialize)]
pub(super) struct Claim {
    effect: Effect,
    calls: LocatorChain,
    matcher: String,
    argument: Option<Value>,
}

impl Call {
    fn code(&self) -> String {
        let (method, text) = (&self.method, literal(&self.text));
        match (method.as_str(), self.name.as_deref(), self.r#match.as_str()) {
            ("contentFrame", ..) => ".contentFrame()".into(),
            ("visible", ..) => ".filter({ visible: true })".into(),
            ("filter", ..) => format!(".filter({{ hasText: {text} }})"),
            ("nth", ..) if self.index == 0 => ".first()".into(),
            ("nth", ..) => format!(".nth({})", self.index),
            (_, Some(name), "pattern") => {
                format!(".{method}({text}, {{ name: /^{}$/ }})", pattern(name))
            }
            (_, Some(name), "exact") => {
                format!(".{method}({text}, {{ name: {}, exact: true }})", literal(name))
            }
            (_, Some(name), _) => format!(".{method}({text}, {{ name: {} }})", literal(name)),
            (_, None, "exact") => format!(".{method}({text}, {{ exact: true }})"),
            _ => format!(".{method}({text})"),
        }
    }
}

impl LocatorChain {
    pub fn is_page(&self) -> bool {
        self.0.is_empty()
    }

    /// `None` if it would give a secret away.
    pub fn code(&self, secrets: &Secrets) -> Option<String> {
        let mut words = self.0.iter().flat_map(|call| call.name.iter().chain([&call.text]));
        let calls: String = self.0.iter().map(Call::code).collect();
        (!words.any(|text| secrets.scrub(&mut text.clone()))).then(|| format!("page{calls}"))
    }
}

impl Claim {
    /// `None` if it would give a secret away.
    pub fn assertion(&self, secrets: &Secrets) -> Option<Assertion> {
        let code = |value: &Value| match value {
            Value::String(text) => (!secrets.scrub(&mut text.clone())).then(|| literal(text)),
            other => Some(other.to_string()),
        };
        let argument = match &self.argument {
            Some(Value::Array(items)) => {
                format!("[{}]", items.iter().map(code).collect::<Option<Vec<_>>>()?.join(", "))
            }
            Some(value) => code(value)?,
            None => String::new(),
        };
        let (locator, matcher) = (self.calls.code(secrets)?, &self.matcher);
        let code = format!("await expect({locator}).{matcher}({argument});");
        Some(Assertion { effect: self.effect, code, words: self.words() })
    }

    /// For the name of a test.
    fn words(&self) -> Option<String> {
        let verb = match self.effect {
            Effect::Appeared => "shows",
            Effect::Gone => "hides",
            Effect::Order => return Some("changes the order".into()),
            Effect::Url | Effect::Figure | Effect::Field => return None,
        };
        let call = self.calls.0.iter().rfind(|call| !call.text.is_empty())?;
        let words = call.name.as_ref().unwrap_or(&call.text).replace(WILDCARD, "…");
        Some(format!("{verb} \"{}\"", words.replace("……", "…")))
    }
}
