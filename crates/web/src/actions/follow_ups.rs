//! Which actions would finish what a step has begun. The planner takes one, and asks again.
//!
//! A job is a chain of these: open a dialog, fill it in, mend what it refuses, confirm, and save.

use rustc_hash::FxHashSet;
use statewalk_heuristics::forms::Flavour;
use statewalk_heuristics::words::Topic;

use super::intent::{Intent, route_of_link, writes};
use super::mending::Answer;
use super::surfaces::Surfaces;
use super::{Action, Gesture};
use crate::snapshot::{Form, PageModel};

/// The page's own buttons may be covered by a dialog, so a few are offered, the nearest first.
const MAX_COMMITS: usize = 3;
/// The first fields of a dialog may be out of reach, as decoys for password managers are.
const MAX_FIELDS: usize = 4;

/// A step that has led to a page.
pub(crate) struct Transition<'a> {
    pub before: &'a PageModel,
    pub chosen: &'a Action,
    pub after: &'a PageModel,
    pub effects: Effects,
}

#[derive(Clone, Copy)]
pub(crate) struct Effects {
    /// A page was loaded, or a script has changed the route.
    pub has_moved: bool,
    pub has_reacted: bool,
    /// The server has accepted a write.
    pub has_written: bool,
    /// It has answered one with an error status.
    pub was_rejected: bool,
}

/// Indices into `actions`, which are those of the page after the step. The best comes first.
pub(crate) fn follow_ups(step: &Transition, answer: &Answer, actions: &[&Action]) -> Vec<usize> {
    let only =
        |test: &dyn Fn(&Action) -> bool| Vec::from_iter(actions.iter().position(|it| test(it)));
    match answer {
        Answer::Accepted => {}
        Answer::Refused => return Vec::new(),
        Answer::Mendable(key) => return only(&|it| it.candidate.key == *key),
        Answer::LacksAChoice(button) => {
            return only(&|it| it.control == *button && it.gesture == Gesture::Click);
        }
    }
    if !step.effects.has_reacted
        || !step.chosen.gesture.is_on_a_control()
        || step.chosen.other_answer.is_some()
    {
        return Vec::new();
    }
    let known: FxHashSet<&str> = step.before.locators.iter().map(|it| it.key.as_str()).collect();
    let is_revealed = |index: &usize| {
        step.after.control(*index).is_certain()
            && !known.contains(&*step.after.locators[*index].key)
    };
    let revealed =
        step.after.indices().filter(|_| !step.effects.has_moved).filter(is_revealed).collect();
    let intent = Intent::of(step.before, step.chosen.control);
    let job = Job { step, page: step.after, actions, revealed, intent };
    let stages = [Job::choose, Job::fill_what_opened, Job::confirm, Job::place, Job::save];
    // A form that would switch the language is not filled in to finish something else.
    let may_follow =
        |index: &usize| job.intent.is_for_last() || !actions[*index].candidate.is_disruptive;
    stages.iter().flat_map(|stage| stage(&job)).filter(may_follow).collect()
}

struct Job<'a> {
    step: &'a Transition<'a>,
    page: &'a PageModel,
    actions: &'a [&'a Action],
    /// The controls that the step has brought onto the page.
    revealed: Vec<usize>,
    intent: Intent,
}

impl Job<'_> {
    /// A dialog or a new row has fields.
    fn fill_what_opened(&self) -> Vec<usize> {
        if self.step.effects.has_written || !self.is_a_press() || self.intent.is_for_last() {
            return Vec::new();
        }
        let has_opened =
            |form: &&Form| form.fields.iter().any(|it| self.revealed.binary_search(it).is_ok());
        let forms = self.page.forms.iter().filter(has_opened).filter(|it| writes(self.page, it));
        let filling = forms.filter_map(|form| self.filling(form)).next();
        // An editor's fields often belong to no form, and only its button says that it saves.
        let is_an_editor = self.revealed.iter().any(|index| self.commits(*index));
        let is_text = |it: &&usize| self.page.field(**it).is_some_and(|it| it.kind != "password");
        let fields = self.revealed.iter().filter(|_| is_an_editor).filter(is_text);
        filling
            .into_iter()
            .chain(fields.filter_map(|it| self.typing(*it)).take(MAX_FIELDS))
            .collect()
    }

    /// A question has come up, or a menu that holds another way to save.
    fn confirm(&self) -> Vec<usize> {
        let is_asked =
            self.intent.is_for_last() || matches!(self.intent, Intent::Commit | Intent::Create);
        let confirms = |index: &&usize| match Intent::of(self.page, **index) {
            Intent::Retreat => false,
            Intent::Commit => is_asked || self.page.control(**index).posts,
            same if same == self.intent && same.is_for_last() => self.page.is_in_a_dialog(**index),
            _ => is_asked && self.page.is_about(**index, Topic::Yes),
        };
        let buttons = self.revealed.iter().filter(|_| self.is_a_press()).filter(confirms);
        buttons.filter_map(|index| self.clicking(*index)).take(1).collect()
    }

    /// A chooser has opened, with things to pick or to add.
    fn choose(&self) -> Vec<usize> {
        if !matches!(self.intent, Intent::Create | Intent::Choose) || self.step.effects.has_written
        {
            return Vec::new();
        }
        let is_a_choice = |index: &&usize| {
            let is_an_item = self.page.role(**index) == "option"
                || (self.intent == Intent::Choose && self.page.is_in_a_row(**index));
            let leaves =
                route_of_link(self.page, **index).is_some() && !self.page.is_in_a_dialog(**index);
            is_an_item && !leaves && Intent::of(self.page, **index) == Intent::Other
        };
        let choices = self.revealed.iter().filter(is_a_choice);
        choices.filter_map(|index| self.clicking(*index)).take(1).collect()
    }

    /// A tool was picked, as the surface's cursor shows.
    fn place(&self) -> Vec<usize> {
        let Transition { before, chosen, .. } = *self.step;
        let has_changed = |surface: &usize| {
            let earlier = before.index_of(Some(&self.page.locators[*surface].key));
            earlier.is_some_and(|it| {
                before.control(it).signature != self.page.control(*surface).signature
            })
        };
        let surface = Surfaces::of(self.page).first().filter(|_| chosen.gesture == Gesture::Click);
        Vec::from_iter(
            surface.filter(has_changed).and_then(|it| self.first_on(it, |it| *it == Gesture::Draw)),
        )
    }

    /// Something was edited, and nothing has been sent.
    fn save(&self) -> Vec<usize> {
        let Transition { before, chosen, effects, .. } = *self.step;
        if effects.has_moved || effects.has_written || !self.has_edited() {
            return Vec::new();
        }
        let own = self.page.index_of(Some(&before.locators[chosen.control].key));
        let near =
            own.map_or(before.control(chosen.control).widget, |it| self.page.control(it).widget);
        let own_form = own.and_then(|own| self.page.form_of(own));
        if own_form.is_some_and(|form| {
            form.is_evident && !form.submits.is_empty() && !writes(self.page, form)
        }) {
            return Vec::new();
        }
        let others = self.page.indices().filter(|it| self.commits(*it));
        let forms =
            self.page.forms.iter().filter(|form| self.has_picked() && writes(self.page, form));
        let others = others.chain(forms.map(|form| form.submits[0])).filter(|it| Some(*it) != own);
        let mut buttons = Vec::from_iter(others);
        // An icon's name is only a guess from its markup.
        let control = |button: &usize| self.page.control(*button);
        let has_a_name = buttons.iter().any(|it| !control(it).name.is_empty());
        buttons.retain(|it| !(has_a_name && control(it).name.is_empty()));
        buttons.sort_by_key(|it| control(it).widget.abs_diff(near));
        let first = own_form.filter(|it| it.is_evident).and_then(|form| form.submits.first());
        let buttons = first.copied().filter(|it| Some(*it) != own).into_iter().chain(buttons);
        buttons.filter_map(|button| self.sending(button)).take(MAX_COMMITS).collect()
    }

    fn has_edited(&self) -> bool {
        let Transition { before, chosen, .. } = *self.step;
        match chosen.gesture {
            Gesture::Type { enter, .. } => !enter,
            Gesture::Click => {
                self.has_picked()
                    || before.control(chosen.control).field.is_some()
                    || matches!(self.intent, Intent::Create | Intent::Commit | Intent::Delete)
            }
            Gesture::Fill { .. } | Gesture::Set(_) | Gesture::Select { .. } => true,
            Gesture::Drag(_) | Gesture::DragOnto(_) | Gesture::Draw => true,
            _ => false,
        }
    }

    /// Whether it has clicked an option, or an item that has closed its dialog.
    fn has_picked(&self) -> bool {
        let Transition { before, chosen, .. } = *self.step;
        let has_closed = before.is_in_a_dialog(chosen.control) && !self.page.has_a_dialog();
        self.intent == Intent::Other && (has_closed || before.role(chosen.control) == "option")
    }

    fn is_a_press(&self) -> bool {
        matches!(
            self.step.chosen.gesture,
            Gesture::Click | Gesture::DoubleClick | Gesture::Fill { .. }
        )
    }

    fn commits(&self, index: usize) -> bool {
        let control = self.page.control(index);
        let is_final = match Intent::of(self.page, index) {
            Intent::Create => self.page.is_in_a_dialog(index) && !control.name.is_empty(),
            other => other == Intent::Commit,
        };
        control.is_certain() && is_final && route_of_link(self.page, index).is_none()
    }

    /// Clicks the button, after filling in its form if that has gaps.
    fn sending(&self, button: usize) -> Option<usize> {
        let form =
            self.page.forms.iter().find(|it| it.is_evident && it.submits.first() == Some(&button));
        let has_gaps = |form: &&Form| {
            form.fields.iter().filter_map(|it| self.page.field(*it)).any(|it| it.is_a_gap())
        };
        let has_filled = matches!(self.step.chosen.gesture, Gesture::Fill { .. });
        if form.is_some_and(|form| has_filled && self.is_own(form)) {
            return None;
        }
        form.filter(has_gaps).and_then(|form| self.filling(form)).or_else(|| self.clicking(button))
    }

    /// Whether the step was on this form.
    fn is_own(&self, form: &Form) -> bool {
        let key = &self.step.before.locators[self.step.chosen.control].key;
        form.fields.iter().any(|field| self.page.locators[*field].key == *key)
    }

    /// By the values that were last accepted, if the valid ones were not.
    fn filling(&self, form: &Form) -> Option<usize> {
        let rank = |action: &Action| match &action.gesture {
            _ if !form.fields.contains(&action.control) || action.other_answer.is_some() => None,
            Gesture::Fill { remedies, .. } if !remedies.is_empty() => Some(2),
            Gesture::Fill { flavour: Flavour::Brief, submit: 0, .. } => Some(1),
            Gesture::Fill { flavour: Flavour::Valid, submit: 0, .. } => Some(0),
            _ => None,
        };
        let ranked = self.actions.iter().enumerate().filter_map(|(at, it)| Some((rank(it)?, at)));
        ranked.max().map(|(_, index)| index).or_else(|| self.typing(form.fields[0]))
    }

    fn typing(&self, field: usize) -> Option<usize> {
        self.first_on(field, |gesture| matches!(gesture, Gesture::Type { enter: false, .. }))
    }

    fn clicking(&self, control: usize) -> Option<usize> {
        self.first_on(control, |gesture| *gesture == Gesture::Click)
    }

    fn first_on(&self, control: usize, is_wanted: impl Fn(&Gesture) -> bool) -> Option<usize> {
        self.actions.iter().position(|it| it.control == control && is_wanted(&it.gesture))
    }
}
