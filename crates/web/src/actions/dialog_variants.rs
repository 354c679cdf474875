//! An action that raised a confirm or a prompt gets a variant in which that dialog is cancelled.

use rustc_hash::FxHashMap;
use statewalk_core::Candidate;

use super::Action;
use crate::snapshot::ordinal;

const MAX_DECLINED: u32 = 3;
const MARK: &str = ", declining ";

/// The most dialogs that each action has raised, by its key.
#[derive(Default)]
pub(crate) struct DialogVariants(FxHashMap<String, u32>);

impl DialogVariants {
    /// Learns how many dialogs an action has just raised, and returns the variants that are new.
    pub fn learn(&mut self, performed: &Action, asked: u32) -> Vec<Candidate> {
        if asked == 0 || performed.declines.is_some() {
            return Vec::new();
        }
        let known = self.0.entry(performed.candidate.key.clone()).or_default();
        let new = *known + 1..=asked.min(MAX_DECLINED);
        *known = asked.min(MAX_DECLINED).max(*known);
        new.map(|nth| declining(performed, nth).candidate).collect()
    }

    /// Learns from the key of a step that an earlier run took.
    pub fn learn_variant(&mut self, key: &str) {
        let Some((plain, nth)) = key.rsplit_once(MARK) else { return };
        let known = self.0.entry(plain.into()).or_default();
        *known = nth.parse().unwrap_or(0).min(MAX_DECLINED).max(*known);
    }

    pub fn add_variants(&self, actions: &mut Vec<Action>) {
        let asked = |plain: &Action| {
            [Some(&plain.candidate.key), plain.stable_key.as_ref()]
                .into_iter()
                .filter_map(|key| self.0.get(key?))
                .max()
        };
        let asking = actions.iter().filter_map(|plain| Some((plain, *asked(plain)?)));
        let variants =
            asking.flat_map(|(plain, asked)| (1..=asked).map(|nth| declining(plain, nth)));
        actions.extend(variants.collect::<Vec<_>>());
    }
}

fn declining(plain: &Action, nth: u32) -> Action {
    let Candidate { key, label, signature, .. } = &plain.candidate;
    let which = if nth == 1 { "the".into() } else { format!("the {}", ordinal(nth)) };
    let candidate = Candidate {
        key: format!("{key}{MARK}{nth}"),
        label: format!("{label} and cancel {which} dialog"),
        signature: signature.and(nth.into()),
        ..plain.candidate.clone()
    };
    let stable_key = plain.stable_key.as_ref().map(|key| format!("{key}{MARK}{nth}"));
    Action { candidate, stable_key, declines: Some(nth), ..plain.clone() }
}
