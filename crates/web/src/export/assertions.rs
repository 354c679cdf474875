//! Chooses, of all that a step has changed, the few things that its test asserts.

use rustc_hash::FxHashSet;
use serde::Deserialize;
use statewalk_core::baseline::{JourneyStep, Purpose};

/// What an assertion is about. All but the URL come from page/effects.js.
#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub(super) enum Effect {
    Url,
    Appeared,
    /// A figure on a new page, which the last page had too.
    Figure,
    Gone,
    Order,
    Field,
}

#[derive(Clone, PartialEq)]
pub(super) struct Assertion {
    pub effect: Effect,
    pub code: String,
    /// What it asserts, if that would do for the name of a test.
    pub words: Option<String>,
}

/// Remembers what the suite asserts, so that it does so once.
#[derive(Default)]
pub(super) struct AssertionFilter {
    /// Each statement, with its state if it is a figure: the same price in a list and in a basket
    /// was worked out twice.
    asserted: FxHashSet<(Option<String>, String)>,
}

impl AssertionFilter {
    /// Those of each effect are given with the most telling first.
    pub fn choose(&mut self, all: &[Assertion], step: &JourneyStep) -> Vec<Assertion> {
        let has = |effect| all.iter().any(|assertion| assertion.effect == effect);
        // Once a new page shows, it goes without saying that the old one is gone.
        let gone = usize::from(!(has(Effect::Url) && has(Effect::Appeared)));
        let [appeared, figures, gone, fields] = match step.purpose {
            Purpose::LeadIn => return Vec::new(),
            Purpose::Action if has(Effect::Url) => [1, 0, gone, 0],
            Purpose::Action => [2, 0, gone, 1],
            Purpose::Screen => [4, 1, gone, 2],
            Purpose::Transition => [3, 1, 2, 3],
        };
        let limits = [
            (Effect::Url, 1),
            (Effect::Appeared, appeared),
            (Effect::Figure, figures),
            (Effect::Gone, gone),
            (Effect::Order, 1),
            (Effect::Field, fields),
        ];
        let key = |Assertion { effect, code, words }: &Assertion| {
            let is_a_figure = words.as_ref().is_some_and(|it| it.contains(char::is_numeric));
            let is_local = is_a_figure && *effect == Effect::Appeared;
            (is_local.then(|| step.stop.state.clone()), code.clone())
        };
        // The chief effect is asserted even if it was before, since this step may fail to have it.
        let chief = [Effect::Appeared, Effect::Gone, Effect::Order, Effect::Url, Effect::Field];
        let chief = chief.iter().find_map(|effect| all.iter().find(|it| it.effect == *effect));
        let is_wanted = |assertion: &&Assertion| {
            step.purpose == Purpose::Transition
                || Some(*assertion) == chief
                || !self.asserted.contains(&key(assertion))
        };
        let chosen = limits.into_iter().flat_map(|(effect, limit)| {
            first_and_last(all.iter().filter(|it| it.effect == effect).filter(is_wanted), limit)
        });
        let chosen = Vec::from_iter(chosen.cloned());
        for assertion in &chosen {
            self.asserted.extend([key(assertion), (None, assertion.code.clone())]);
        }
        chosen
    }
}

/// Of more than two, one is the last: that is the likeliest to come late, and to be the step's own result.
fn first_and_last<T>(items: impl Iterator<Item = T>, limit: usize) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    if limit > 2 && items.len() > limit {
        items.drain(limit - 1..items.len() - 1);
    }
    items.truncate(limit);
    items
}
