//! What the hands have done, as Playwright's statements.

use serde_json::Value;

use super::access::Vault;
use super::text::literal;
use crate::SignInStep;
use crate::hands::{Deed, Note};
use crate::input::{Chord, Point};
use crate::offers::{Direction, Gesture};

/// `None` if Playwright cannot do one of them.
pub(super) fn statements(notes: &[Note], vault: &Vault) -> Option<Vec<String>> {
    let each: Option<Vec<Vec<String>>> = notes.iter().map(|note| calls(note, vault)).collect();
    Some(each?.concat().iter().map(|call| format!("await {call};")).collect())
}

/// What must be at hand before a step that raises these dialogs and file choosers.
pub(super) fn preparations(answers: &[Value], files: &Value, vault: &Vault) -> Vec<String> {
    let mut lines = Vec::new();
    if answers.iter().any(|answer| *answer != true) {
        let code = |answer: &Value| {
            answer.as_str().map_or(answer.to_string(), |text| vault.text(text, None))
        };
        lines.push(format!(
            "answers.push({});",
            Vec::from_iter(answers.iter().map(code)).join(", ")
        ));
    }
    for file in files.as_array().into_iter().flatten() {
        let [name, kind, content] =
            [0, 1, 2].map(|place| literal(file[place].as_str().unwrap_or_default()));
        lines.push(format!("files.push({{ name: {name}, mimeType: {kind}, base64: {content} }});"));
    }
    lines
}

fn calls(note: &Note, vault: &Vault) -> Option<Vec<String>> {
    let place = note.place.as_ref()?;
    let (target, is_page) = (place.calls.code(vault.secrets)?, place.calls.is_page());
    let pointing = |method: &str, option: Option<&str>| {
        let options: Vec<String> = (option.map(str::to_owned).into_iter())
            .chain(place.position.map(|at| format!("position: {}", point(at))))
            .chain(place.is_forced.then(|| "force: true".into()))
            .collect();
        let options = if options.is_empty() {
            String::new()
        } else {
            format!("{{ {} }}", options.join(", "))
        };
        format!("{target}.{method}({options})")
    };
    let moving = |helper: &str| {
        let from: String = place.position.iter().map(|at| format!(", {}", point(*at))).collect();
        format!("{helper}({target}, {}{from})", point(note.travel))
    };
    let entered = |text: &str| vault.text(text, note.field.as_ref());
    let typing = |text: &str| format!("page.keyboard.type({})", entered(text));
    let gesture = match &note.deed {
        Deed::Open(url) => return Some(vec![format!("page.goto({})", vault.address(url))]),
        Deed::SignInStep(index) => {
            let Some(SignInStep::WaitFor(sign)) = vault.access.steps.get(*index) else {
                return Some(Vec::new());
            };
            return Some(vec![format!("waitFor(page, {})", vault.text(sign, None))]);
        }
        Deed::PointAway => return Some(vec!["page.mouse.move(0, 0)".into()]),
        Deed::Blur => return Some(vec!["blur(page)".into()]),
        // The field has made way for another, which has the focus.
        Deed::Keys(text) | Deed::Gesture(Gesture::Set(text)) if is_page => {
            return Some(vec![typing(text)]);
        }
        Deed::Keys(text) => return Some(vec![format!("{target}.selectText()"), typing(text)]),
        Deed::Choose(option) => {
            let option = option.as_ref().map_or_else(
                |index| format!("index: {index}"),
                |label| format!("label: {}", entered(label)),
            );
            return (!is_page).then(|| vec![format!("{target}.selectOption({{ {option} }})")]);
        }
        Deed::ScrollTo(top) => {
            let scroll = format!("{target}.evaluate((element) => element.scrollTo(0, {top:.0}))");
            return (!is_page).then(|| vec![scroll]);
        }
        Deed::Gesture(gesture) => gesture,
    };
    Some(match gesture {
        Gesture::Back => vec!["page.goBack()".into()],
        Gesture::Reload => vec!["page.reload()".into()],
        Gesture::ClosePopup => vec!["page.close()".into()],
        Gesture::Type { .. } => vec!["settle()".into(), r#"page.keyboard.press("Enter")"#.into()],
        Gesture::Press(chord) if is_page => {
            vec!["blur(page)".into(), format!("page.keyboard.press({})", key(chord))]
        }
        _ if is_page => return None,
        Gesture::Press(chord) => vec![format!("{target}.press({})", key(chord))],
        Gesture::Set(text) => vec![format!("{target}.fill({})", entered(text))],
        Gesture::Click | Gesture::ClickAt(_) => vec![pointing("click", None)],
        Gesture::DoubleClick => vec![pointing("dblclick", None)],
        Gesture::RightClick => vec![pointing("click", Some(r#"button: "right""#))],
        Gesture::SelectText => vec![pointing("click", Some("clickCount: 3"))],
        Gesture::Hover | Gesture::Reveal => vec![pointing("hover", None)],
        Gesture::Brush => vec![pointing("hover", None), "page.mouse.move(0, 0)".into()],
        Gesture::Wheel(direction) => {
            let sign = if *direction == Direction::Up { "-" } else { "" };
            vec![pointing("hover", None), format!("page.mouse.wheel(0, {sign}360)")]
        }
        Gesture::Tap | Gesture::Swipe(_) => vec![moving("touch")],
        Gesture::Drag(_) | Gesture::Draw | Gesture::DragOnto(_) => vec![moving("drag")],
        // The hands note these by their parts.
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
