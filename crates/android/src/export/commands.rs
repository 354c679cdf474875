//! Words actions and sign-in steps as Maestro's commands, and widgets as its selectors.

use statewalk_heuristics::SignInStep;
use statewalk_heuristics::secrets::MARK;

use super::text::{escape_scripts, regex_literal, yaml};
use crate::actions::{Action, controls_in, swipe_points, touch_point};
use crate::app::length_held_by;
use crate::device::{SWIPE_MILLIS, android_key};
use crate::parse::{Dump, Node};
use crate::{Access, Error};

/// Maestro's own command is a bare Back, which leaves the screen if no keyboard is up. The first id
/// is in the frame that Android puts around any keyboard.
pub(super) const HIDE_KEYBOARD: &str = "- runFlow: { when: { visible: { id: \"android:id/inputArea|.*inputmethod.*:id/.*\" } }, commands: [hideKeyboard] }\n";

/// `None` for what Maestro cannot do.
pub(super) fn for_action(dump: &Dump, action: &Action, access: &Access) -> Option<String> {
    let on = |node: usize| {
        selector_for(dump, node).unwrap_or_else(|| {
            let spot = touch_point(dump, node);
            format!("{{ point: \"{},{}\" }}", spot.x, spot.y)
        })
    };
    let typing = |field: usize, text: &str, enter: bool| {
        let held = length_held_by(&dump.nodes[field]);
        let erasing = if held > 0 { format!("- eraseText: {held}\n") } else { String::new() };
        let ending = if enter { "- pressKey: Enter\n" } else { HIDE_KEYBOARD };
        format!("- tapOn: {}\n{erasing}- inputText: {}\n{ending}", on(field), typed(text, access))
    };
    Some(match action {
        Action::Tap(node) => format!("- tapOn: {}\n", on(*node)),
        Action::LongPress(node) => format!("- longPressOn: {}\n", on(*node)),
        Action::Scroll(node, direction) => {
            // By a direction, Maestro swipes to the screen's edge, and would show other rows.
            let (start, end) = swipe_points(dump, *node, *direction);
            let [start, end] = [start, end].map(|spot| format!("\"{},{}\"", spot.x, spot.y));
            format!("- swipe: {{ start: {start}, end: {end}, duration: {SWIPE_MILLIS} }}\n")
        }
        Action::Type { field, text, enter } => typing(*field, text, *enter),
        Action::Fill(texts) => {
            let controls = controls_in(dump);
            let filled = texts.iter().filter_map(|(key, text)| {
                Some(typing(controls.iter().find(|it| it.key == *key)?.node, text, false))
            });
            filled.collect()
        }
        Action::Back => "- back\n".into(),
        Action::Menu => "- pressKey: Remote Menu\n".into(),
        Action::Rotate => "- setOrientation: LANDSCAPE_LEFT\n- setOrientation: PORTRAIT\n".into(),
        Action::Home => "- pressKey: Home\n- launchApp: { stopApp: false }\n".into(),
        Action::Open(link) => format!("- openLink: {}\n", yaml(&escape_scripts(link))),
        Action::Call => return None,
    })
}

/// An app that keeps its data may be signed in already.
pub(super) fn for_signing_in(access: &Access, may_be_signed_in: bool) -> Result<String, Error> {
    let commands = access.steps.iter().map(|step| for_step(step, access));
    let commands = commands.collect::<Result<Vec<_>, _>>()?;
    let first_sought =
        access.steps.iter().enumerate().find_map(|(at, step)| Some((at, selector_of(step)?)));
    Ok(match first_sought.filter(|_| may_be_signed_in) {
        None => commands.concat(),
        Some((at, selector)) => {
            let rest = commands[at..].concat();
            let rest = String::from_iter(rest.lines().map(|line| format!("      {line}\n")));
            let opening = commands[..at].concat();
            format!(
                "{opening}- runFlow:\n    when: {{ visible: {selector} }}\n    commands:\n{rest}"
            )
        }
    })
}

fn for_step(step: &SignInStep, access: &Access) -> Result<String, Error> {
    let selector = selector_of(step).unwrap_or_default();
    Ok(match step {
        SignInStep::Open(link) => format!("- openLink: {}\n", yaml(&escape_scripts(link))),
        SignInStep::Fill { with, .. } => {
            let text = typed(with, access);
            format!("- tapOn: {selector}\n- eraseText\n- inputText: {text}\n{HIDE_KEYBOARD}")
        }
        SignInStep::Click(_) => format!("- tapOn: {selector}\n"),
        SignInStep::Press(key) => format!("- pressKey: {}\n", maestro_key(key)?),
        SignInStep::WaitFor(_) => format!("- assertVisible: {selector}\n"),
    })
}

/// The selector of the widget that the step needs.
fn selector_of(step: &SignInStep) -> Option<String> {
    let (name, before, after) = match step {
        SignInStep::Fill { field: name, .. } | SignInStep::Click(name) => (name, "", "[:* ]*"),
        SignInStep::WaitFor(name) => (name, ".*", ".*"),
        SignInStep::Open(_) | SignInStep::Press(_) => return None,
    };
    Some(match name.strip_prefix('#') {
        Some(id) => format!("{{ id: {} }}", yaml(&regex_literal(id))),
        None => format!("{{ text: {} }}", yaml(&format!("{before}{}{after}", regex_literal(name)))),
    })
}

/// With a `${NAME}` for each secret, which Maestro too takes from outside.
fn typed(text: &str, access: &Access) -> String {
    let (mut done, mut rest, secrets) = (String::new(), text, access.named_secrets());
    loop {
        let found =
            secrets.iter().filter_map(|(name, value)| Some((rest.find(value)?, name, value)));
        let first = found.min_by_key(|(at, _, value)| (*at, std::cmp::Reverse(value.len())));
        let Some((at, name, value)) = first else { return yaml(&(done + &escape_scripts(rest))) };
        done += &format!("{}${{{name}}}", escape_scripts(&rest[..at]));
        rest = &rest[at + value.len()..];
    }
}

fn maestro_key(key: &str) -> Result<&'static str, Error> {
    Ok(match &*android_key(key)? {
        "BACK" => "Back",
        "DEL" => "Backspace",
        "DPAD_CENTER" => "Remote Dpad Center",
        "DPAD_DOWN" => "Remote Dpad Down",
        "DPAD_LEFT" => "Remote Dpad Left",
        "DPAD_RIGHT" => "Remote Dpad Right",
        "DPAD_UP" => "Remote Dpad Up",
        "ENTER" | "NUMPAD_ENTER" => "Enter",
        "ESCAPE" => "Escape",
        "HOME" => "Home",
        "MENU" => "Remote Menu",
        "POWER" => "Power",
        "TAB" => "Tab",
        "VOLUME_DOWN" => "Volume Down",
        "VOLUME_UP" => "Volume Up",
        _ => return Err(Error::KeyBeyondMaestro(key.into())),
    })
}

/// What the navigation bar's buttons are called in English.
const SYSTEM_BUTTONS: [&str; 5] = ["back", "home", "overview", "recent apps", "recents"];

/// The best selector, in YAML's flow style: words or an id that only this widget has, or failing
/// that, one with an index. `None` if it has neither.
fn selector_for(dump: &Dump, index: usize) -> Option<String> {
    let node = &dump.nodes[index];
    let by_id = (!node.resource_id.is_empty()).then(|| {
        let keys = format!("id: {}", yaml(&regex_literal(&node.resource_id)));
        ranked(dump, index, &keys, |other| other.resource_id == node.resource_id)
    });
    let by_words = words_for(dump, index).map(|(holder, words)| {
        let lower = words.to_lowercase();
        let says_it = |other: &Node| {
            [&other.text, &other.description, &other.hint]
                .iter()
                .any(|own| own.to_lowercase() == lower)
        };
        // Maestro searches the system's windows too, whose widgets have ids of their own.
        let own_id = &dump.nodes[holder].resource_id;
        let id = match own_id.as_str() {
            // In Maestro's multiline mode, `^$` does not match an empty id.
            "" => SYSTEM_BUTTONS.contains(&&*lower).then(|| r"\A\z".to_owned()),
            own => Some(regex_literal(own)),
        };
        let and_id = id.as_ref().map(|id| format!(", id: {}", yaml(id))).unwrap_or_default();
        let keys = format!("text: {}{and_id}", yaml(&regex_literal(words)));
        ranked(dump, holder, &keys, |other| {
            says_it(other) && (id.is_none() || other.resource_id == *own_id)
        })
    });
    // What a field says changes as it is typed in.
    let in_order = if node.is_field() { [by_id, by_words] } else { [by_words, by_id] };
    in_order.into_iter().flatten().min_by_key(|(is_shared, _)| *is_shared).map(|(_, yaml)| yaml)
}

/// Its own words, or those of the first widget inside it on which a touch would reach it.
fn words_for(dump: &Dump, index: usize) -> Option<(usize, &str)> {
    let passes_touches_on = |inner: &usize| {
        dump.path_to_root(*inner).find(|at| *at == index || dump.nodes[*at].is_clickable)
            == Some(index)
    };
    let end = if dump.nodes[index].is_list() { index + 1 } else { dump.nodes.len() };
    (index..end).filter(passes_touches_on).find_map(|holder| {
        let Node { hint, description, text, .. } = &dump.nodes[holder];
        let words = [hint, description, text].into_iter().find(|words| is_public(words))?;
        Some((holder, words.as_str()))
    })
}

pub(super) fn is_public(words: &str) -> bool {
    !words.trim().is_empty() && !words.contains(MARK)
}

/// Whether others match too, and the selector. Maestro counts matches from the top left.
fn ranked(
    dump: &Dump,
    index: usize,
    keys: &str,
    matches: impl Fn(&Node) -> bool,
) -> (bool, String) {
    let place = |node: &Node| (node.bounds.top, node.bounds.left);
    let all = Vec::from_iter(dump.nodes.iter().filter(|node| matches(node)).map(place));
    let before = all.iter().filter(|other| **other < place(&dump.nodes[index])).count();
    let counted = if all.len() > 1 { format!(", index: {before}") } else { String::new() };
    (all.len() > 1, format!("{{ {keys}{counted} }}"))
}
