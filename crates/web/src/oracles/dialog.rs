//! A trap: a dialog that is still there, unchanged, after each way out of it was tried.

use statewalk_core::screen::mask;
use statewalk_core::{Fault, Fingerprint};
use statewalk_heuristics::forms::replace_made_up;

use super::{Observed, mentions};
use crate::actions::{Action, Gesture};
use crate::faults::{TRAP, fault};
use crate::snapshot::{Control, OpenDialog, PageModel};

/// Whole names, since "Close issue" and "Cancel order" do something else. In other languages a
/// dialog is judged as one that has no such control.
const CLOSING: [&str; 22] = [
    "close",
    "close dialog",
    "cancel",
    "dismiss",
    "no thanks",
    "not now",
    "x",
    "×",
    "✕",
    "✖",
    "schließen",
    "abbrechen",
    "fermer",
    "annuler",
    "cerrar",
    "cancelar",
    "закрыть",
    "отмена",
    "閉じる",
    "キャンセル",
    "关闭",
    "取消",
];
const MESSAGE: (&str, &str) = ("The dialog \"", "\" cannot be closed");

#[derive(Default)]
pub(super) struct StuckDialog {
    /// The keys of the steps that have left the open dialog as it was.
    tried: Vec<String>,
    wanted: Option<String>,
}

impl StuckDialog {
    pub fn judge(&mut self, seen: &Observed, is_at_work: bool) -> Option<Fault> {
        let (chosen, page) = (seen.step.chosen, seen.step.after);
        let dialog = Dialog::on(page);
        let before = Dialog::on(seen.step.before).map(|it| it.content());
        self.wanted = None;
        // A timer or an answer may yet close it.
        if dialog.as_ref().map(Dialog::content) != before
            || seen.step.effects.has_moved
            || is_at_work
        {
            self.tried.clear();
        } else if dialog.is_some() && !self.tried.contains(&chosen.candidate.key) {
            self.tried.push(chosen.candidate.key.clone());
        }
        let dialog = dialog.filter(|_| !is_at_work)?;
        let is_left = |action: &&&Action| !self.tried.contains(&action.candidate.key);
        let (clicks, are_for_closing) = dialog.ways_out(seen.actions)?;
        // Nothing is spent on a dialog until it has failed to close, and only harmless steps are.
        let left = clicks.iter().filter(is_left).count();
        if left > 0 && (!are_for_closing || left == clicks.len()) {
            return None;
        }
        let escapes = dialog.escapes(seen.actions);
        self.wanted =
            clicks.iter().chain(&escapes).find(is_left).map(|it| it.candidate.key.clone());
        let title = dialog.title().filter(|_| self.wanted.is_none())?;
        let cause = format!("dialog {}", mask::words(&replace_made_up(title, |_| "")));
        Some(fault(TRAP, &format!("{}{title}{}", MESSAGE.0, MESSAGE.1), cause))
    }

    /// The key of the next way out to try.
    pub fn wanted(&self) -> Option<&str> {
        self.wanted.as_deref()
    }
}

/// The dialog's title, if the message is about one.
pub(crate) fn title_in(message: &str) -> Option<&str> {
    message.strip_prefix(MESSAGE.0)?.strip_suffix(MESSAGE.1)
}

struct Dialog<'a> {
    page: &'a PageModel,
    open: &'a OpenDialog,
}

impl<'a> Dialog<'a> {
    fn on(page: &'a PageModel) -> Option<Self> {
        Some(Self { page, open: page.dom.dialogs.last()? })
    }

    fn holds(&self, widget: usize) -> bool {
        self.page.dom.ancestors(widget).any(|at| at == self.open.widget)
    }

    /// Its own widget, and those in it.
    fn widgets(&self) -> impl Iterator<Item = usize> + Clone {
        let all = self.open.widget..self.page.dom.widgets.len();
        all.take_while(|at| *at == self.open.widget || self.holds(*at))
    }

    fn content(&self) -> Fingerprint {
        let dom = &self.page.dom;
        let start = Fingerprint::default().and(dom.dialogs.len() as u64);
        self.widgets().fold(start, |all, at| all.and_text(&dom.widgets[at].text))
    }

    /// Its heading, or else its first words.
    fn title(&self) -> Option<&'a str> {
        let widgets = self.widgets().map(|at| &self.page.dom.widgets[at]);
        let mut worded = widgets.filter(|widget| widget.text.contains(char::is_alphabetic));
        Some(&worded.clone().find(|widget| widget.is_heading()).or(worded.next())?.text)
    }

    /// The clicks that should close it, and whether they are on controls that say so. `None` if it
    /// may rightly stay, or may close in a way that is not tried.
    fn ways_out<'b>(&self, actions: &[&'b Action]) -> Option<(Vec<&'b Action>, bool)> {
        let control = |action: &Action| self.page.control(action.control);
        let is_inside = |control: &Control| control.is_certain() && self.holds(control.widget);
        let mut clicks = actions.to_vec();
        clicks.retain(|it| {
            it.gesture == Gesture::Click && it.other_answer.is_none() && is_inside(control(it))
        });
        if clicks.iter().any(|it| is_for_closing(control(it))) {
            clicks.retain(|it| is_for_closing(control(it)));
            return Some((clicks, true));
        }
        let dom = &self.page.dom;
        let needs_input = dom.controls.iter().any(|it| it.field.is_some() && is_inside(it));
        let is_a_backdrop = |it: &Control| {
            let is_around = it.widget == self.open.widget
                || dom.ancestors(self.open.widget).any(|at| at == it.widget);
            it.listens_for_the_pointer() && !is_inside(it) && (is_around || it.name.is_empty())
        };
        let is_untried = |it: &Control| {
            is_inside(it) && clicks.iter().all(|click| control(click).widget != it.widget)
        };
        let may_close_otherwise = !self.open.is_modal
            || dom.controls.iter().any(is_untried)
            || self.open.closes_on_escape
            || needs_input
            || dom.is_listening
            || dom.controls.iter().any(is_a_backdrop);
        (!may_close_otherwise).then_some((clicks, false))
    }

    /// Escape is offered wherever something may listen for it.
    fn escapes<'b>(&self, actions: &[&'b Action]) -> Vec<&'b Action> {
        let reaches_it = |action: &Action| {
            let control = self.page.control(action.control);
            control.is_page() || control.widget == self.open.widget || self.holds(control.widget)
        };
        let is_escape = |it: &Action| matches!(&it.gesture, Gesture::Press(key) if key == "Escape");
        actions.iter().copied().filter(|it| is_escape(it) && reaches_it(it)).collect()
    }
}

fn is_for_closing(control: &Control) -> bool {
    let marks = || format!("{} {}", control.classes, control.clues.as_deref().unwrap_or_default());
    CLOSING.contains(&control.name.to_lowercase().as_str())
        || (control.name.is_empty() && mentions(&marks(), &["close"]))
}
