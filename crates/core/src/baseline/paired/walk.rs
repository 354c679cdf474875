//! The steps since the app was last opened: whether the builds are on common ground, and what each
//! step has made differ.

use super::differences::{Item, as_difference, between, fresh, of_requests};
use super::ledger::{Gap, Ledger};
use super::side::{Seen, Status};
use crate::Step;
use crate::baseline::Difference;
use crate::baseline::lines::kind_of;
use crate::baseline::tours::derails;

/// A step, as each build takes it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Move {
    pub step: Step,
    /// `None` if the old build does not offer it.
    pub old_key: Option<String>,
}

/// What the two builds have shown after one move.
#[derive(Clone, Default)]
pub(super) struct Stop {
    pub old: Seen,
    pub new: Seen,
    /// All that differs on the screens, noise included.
    pub items: Vec<Item>,
}

impl Stop {
    pub fn of(old: Seen, new: Seen) -> Self {
        Self { items: between(&old.shown, &new.shown), old, new }
    }

    pub fn has(&self, status: Status) -> bool {
        self.old.status == status || self.new.status == status
    }

    pub fn is_performed_in_both(&self) -> bool {
        self.old.status == Status::Performed && self.new.status == Status::Performed
    }

    pub fn has_left_data(&self) -> bool {
        self.old.shown.has_left_data || self.new.shown.has_left_data
    }

    /// What the move has made differ, without the noise. `before` is `None` for opening the app.
    pub fn effect(&self, step: &Step, before: Option<&Self>, ledger: &Ledger) -> Vec<Item> {
        let mut items = fresh(self.items.clone(), before.map_or(&[], |before| &before.items));
        items.extend(of_requests(&self.old.shown, &self.new.shown));
        items.retain(|item| !ledger.noise.holds(item));
        if self.is_performed_in_both() {
            return items;
        }
        // All that the other build has done follows from the one fact that this one could not.
        let is_old = self.old.status == Status::Performed;
        let matters = self.has(Status::Performed) && !items.is_empty();
        Vec::from_iter(matters.then(|| Item::only_in(is_old, &format!("action {}", step.label))))
    }

    /// Whether the move has led the builds to different screens, given its [effect](Self::effect).
    pub fn derails(&self, effect: &[Item], before: Option<&Self>) -> bool {
        let words = Vec::from_iter(effect.iter().filter(|item| !item.is_of_figures()).cloned());
        let difference = as_difference(&words);
        let Difference { mut missing, mut extra } = difference.clone();
        let is_elsewhere = |line: &String| ["route", "outcome", "action"].contains(&kind_of(line));
        if missing.iter().chain(&extra).any(is_elsewhere) {
            return true;
        }
        let Some(before) = before.filter(|_| !words.is_empty()) else { return false };
        // A text that is only reworded is still the step's work.
        if difference.is_a_rewording() {
            [&mut missing, &mut extra]
                .into_iter()
                .for_each(|lines| lines.retain(|it| kind_of(it) != "text"));
        }
        let [before, expected] = [before, self].map(|stop| stop.old.shown.listing.texts());
        derails(&Difference { missing, extra }, &before, &expected)
    }
}

#[derive(Default)]
pub(super) struct Walk {
    /// The first opens the app.
    pub moves: Vec<Move>,
    pub latest: Option<Stop>,
    /// Why the builds are on different screens, if they are.
    pub apart: Option<Gap>,
    pub steps_apart: usize,
    /// How the latest screen that has an address is opened, and how many moves had led to it.
    pub address: Option<(Move, usize)>,
}

impl Walk {
    /// Whether the move shows a difference that nothing explains yet.
    pub fn is_news(&self, step: &Step, stop: &Stop, ledger: &Ledger) -> bool {
        self.apart.is_none()
            && stop.is_performed_in_both()
            && !ledger.unexplained(stop.effect(step, self.latest.as_ref(), ledger)).is_empty()
    }

    /// Compares a move if it was made from common ground, and looks for that ground again if not.
    pub fn add(&mut self, made: Move, is_of_a_control: bool, stop: Stop, ledger: &mut Ledger) {
        if !stop.has(Status::Performed) && !stop.has(Status::Aborted) {
            return;
        }
        let before = self.latest.take();
        let effect = stop.effect(&made.step, before.as_ref(), ledger);
        let gap = self.apart.or(match stop.old.status {
            _ if stop.has(Status::Aborted) => Some(Gap::Aborted),
            // An address that the builds have not shown together, or a plain element.
            Status::Missing if before.is_none() || !is_of_a_control => Some(Gap::Unmatched),
            Status::Missing => Some(Gap::Addition),
            _ => None,
        });
        let is_idle = effect.is_empty() && before.is_some() && !stop.has(Status::Aborted);
        let has_derailed = stop.derails(&effect, before.as_ref());
        self.moves.push(made);
        ledger.note_screens(&stop);
        match gap {
            None => ledger.note_comparison(self, before.as_ref(), &stop, effect),
            // A click on a plain element that does nothing leaves nothing to compare.
            Some(_) if self.apart.is_none() && is_idle => {}
            Some(gap) => ledger.note_gap(&self.moves, before.as_ref(), &stop, gap),
        }
        self.apart = match gap {
            None => has_derailed.then_some(Gap::Apart),
            Some(_) if self.apart.is_none() && is_idle => None,
            Some(gap) => {
                (stop.has(Status::Aborted) || !ledger.is_common_ground(&stop)).then_some(gap)
            }
        };
        self.steps_apart = if self.apart.is_some() { self.steps_apart + 1 } else { 0 };
        self.latest = Some(stop);
    }
}
