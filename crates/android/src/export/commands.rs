//! Words actions and sign-in steps as Maestro's commands.

use statewalk_heuristics::SignInStep;

use super::selector::selector_for;
use super::text::{escape_scripts, regex_literal, yaml};
use crate::actions::{Action, controls_in, swipe_points, touch_point};
use crate::app::length_held_by;
use crate::device::SWIPE_MILLIS;
use crate::keys::android_key;
use crate::parse::Dump;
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
        access.steps.iter().enumerate().find_map(|(at, step)| Some((at, sought(step)?)));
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
    let selector = sought(step).unwrap_or_default();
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
fn sought(step: &SignInStep) -> Option<String> {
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
