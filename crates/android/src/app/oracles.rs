//! Finds what is wrong on a screen, though nothing is logged: junk text and lost data.
//!
//! Both judge only the steps since the last reset, so a replay needs nothing but a finding's steps.

use std::iter::successors;
use std::mem::discriminant;

use rustc_hash::FxHashSet;
use statewalk_core::{Fault, Probe, Severity};
use statewalk_heuristics::junk::{Shown, new_junk, token_in};

use super::CurrentScreen;
use crate::actions::Action;
use crate::parse::{Dump, Node};

pub(crate) const JUNK_TEXT: &str = "junk_text";
pub(crate) const LOST_DATA: &str = "lost_data";
/// A shorter text may be on the screen by chance.
const MIN_LENGTH: usize = 4;
/// What must not cost the user their text, each with its words for a message.
const INTERRUPTIONS: [(Action, &str); 2] =
    [(Action::Rotate, "rotating"), (Action::Home, "coming back from the background")];
const AFTER_THE_TEXT: &str = "\" is gone from ";

#[derive(Default)]
pub(super) struct Oracles {
    /// What this walk has typed.
    typed: Vec<String>,
    /// The texts with junk that the app opened with, which no action has made.
    at_first: Vec<String>,
    /// The interruptions that typed text has been put to in any walk, by activity and widget.
    probed: FxHashSet<(String, String, &'static str)>,
}

impl Oracles {
    pub fn begin_walk(&mut self, first: Option<&CurrentScreen>) {
        let texts = first.iter().flat_map(|first| texts(&first.dump)).map(|shown| shown.text);
        self.at_first = texts.filter(|text| token_in(text).is_some()).map(Into::into).collect();
        self.typed.clear();
    }

    pub fn judge(
        &mut self,
        before: &CurrentScreen,
        action: &Action,
        after: &CurrentScreen,
    ) -> Vec<Fault> {
        match action {
            Action::Type { text, .. } => self.typed.push(text.trim().into()),
            Action::Fill(texts) => {
                self.typed.extend(texts.iter().map(|(_, text)| text.trim().into()))
            }
            _ => {}
        }
        let mut faults = self.junk(before, after);
        if let Some(how) = interruption(action) {
            faults.extend(self.lost(before, how, after));
            let tested =
                Vec::from_iter(self.holders(&before.dump).map(|it| id_of(before, it, how)));
            self.probed.extend(tested);
        }
        faults
    }

    /// An interruption that the typed text on this screen has not been put to.
    pub fn probe(&self, current: &CurrentScreen) -> Option<Probe> {
        let is_new = |how| {
            self.holders(&current.dump).any(|it| !self.probed.contains(&id_of(current, it, how)))
        };
        let mut actions = current.candidates.iter().map(|(_, action)| action);
        let candidate = actions.position(|action| interruption(action).is_some_and(is_new))?;
        Some(Probe { candidate, steps: 1 })
    }

    fn junk(&self, before: &CurrentScreen, after: &CurrentScreen) -> Vec<Fault> {
        let activity = &after.screen.route;
        let is_new = |text: &str| {
            self.at_first.iter().all(|old| old != text)
                && texts(&before.dump).all(|old| old.text != text)
        };
        let found = new_junk(texts(&after.dump), &self.typed.join(" "), is_new).into_iter();
        found
            .map(|it| warning(JUNK_TEXT, it.message(activity), format!("{activity} {}", it.token)))
            .collect()
    }

    fn lost(&self, before: &CurrentScreen, how: &str, after: &CurrentScreen) -> Option<Fault> {
        let (activity, nodes) = (&before.screen.route, &after.dump.nodes);
        let remains = |old: &Node| {
            nodes.iter().any(|it| it.class == old.class && it.resource_id == old.resource_id)
        };
        let is_gone = |old: &&Node| {
            // A field that is not in the dump may only have scrolled out of sight.
            (remains(old) || !old.is_field())
                && nodes.iter().all(|it| !it.text.contains(old.text.trim()))
        };
        // An app may rightly lock itself, or close a dialog. A lost row takes its own buttons along.
        let mut controls = before.dump.nodes.iter().filter(|it| it.is_field() || it.is_clickable);
        let is_the_same_screen = *activity == after.screen.route
            && controls.all(|it| remains(it) || around(&before.dump, it).any(Node::is_list));
        let lost = self.holders(&before.dump).find(is_gone).filter(|_| is_the_same_screen)?;
        let message = format!("\"{}{AFTER_THE_TEXT}{activity} after {how}", lost.text.trim());
        Some(warning(LOST_DATA, message, format!("{activity} {how}")))
    }

    /// The widgets that show typed text which the user would miss. A code or a search may rightly be
    /// cleared, and what scrolls may only be out of sight.
    fn holders<'a>(&self, dump: &'a Dump) -> impl Iterator<Item = &'a Node> {
        dump.nodes.iter().filter(move |node| {
            let text = node.text.trim();
            self.typed.iter().any(|typed| typed == text)
                && text.len() >= MIN_LENGTH
                && text.contains(char::is_alphabetic)
                && !node.is_password
                && !format!("{} {} {}", node.class, node.id_name(), node.hint)
                    .to_lowercase()
                    .contains("search")
                && ((node.is_field() && !node.resource_id.is_empty())
                    || around(dump, node).all(|it| !it.is_scrollable))
        })
    }
}

/// The text that a message about lost data names.
pub(crate) fn lost_text_in(message: &str) -> Option<&str> {
    Some(message.strip_prefix('"')?.rsplit_once(AFTER_THE_TEXT)?.0)
}

fn interruption(action: &Action) -> Option<&'static str> {
    let mut all = INTERRUPTIONS.into_iter();
    all.find(|(it, _)| discriminant(it) == discriminant(action)).map(|(_, how)| how)
}

fn id_of(screen: &CurrentScreen, node: &Node, how: &'static str) -> (String, String, &'static str) {
    (screen.screen.route.clone(), format!("{} {}", node.class, node.resource_id), how)
}

fn around<'a>(dump: &'a Dump, node: &'a Node) -> impl Iterator<Item = &'a Node> {
    successors(Some(node), |node| dump.nodes.get(node.parent?)).skip(1)
}

fn texts(dump: &Dump) -> impl Iterator<Item = Shown<'_>> + Clone {
    dump.nodes.iter().map(|node| Shown { text: &node.text, is_quoted: false })
}

fn warning(kind: &str, message: String, cause: String) -> Fault {
    Fault { kind: kind.into(), severity: Severity::Warning, message, stack: Vec::new(), cause }
}
