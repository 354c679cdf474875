//! An action that has raised a dialog gets variants in which that is answered otherwise: a confirm or
//! prompt is cancelled, and a file chooser gets a file of the wrong type.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use statewalk_core::Candidate;

use super::Action;
use super::priors::{AWKWARD_VALUES, Prior};
use crate::browser::OtherAnswer;
use crate::snapshot::ordinal;

// Keys are stored, so these must not change.
const DECLINING: &str = ", declining ";
const WITH_A_TEXT_FILE: &str = ", with a text file";

/// By the key of the plain action.
#[derive(Default)]
pub(crate) struct DialogVariants(FxHashMap<String, BTreeSet<OtherAnswer>>);

impl DialogVariants {
    /// Learns how else an action's dialogs could have been answered, and returns the variants that are new.
    pub fn learn(&mut self, performed: &Action, mut answers: Vec<OtherAnswer>) -> Vec<Candidate> {
        if answers.is_empty() || performed.other_answer.is_some() {
            return Vec::new();
        }
        let known = self.0.entry(performed.candidate.key.clone()).or_default();
        answers.retain(|answer| known.insert(*answer));
        answers.into_iter().map(|answer| variant(performed, answer).candidate).collect()
    }

    /// Learns from the key of a step that an earlier run took.
    pub fn learn_variant(&mut self, key: &str) {
        if let (plain, Some(answer)) = split_key(key) {
            self.0.entry(plain.into()).or_default().insert(answer);
        }
    }

    pub fn add_variants(&self, actions: &mut Vec<Action>) {
        let variants = Vec::from_iter(actions.iter().flat_map(|plain| {
            let keys = [Some(&plain.candidate.key), plain.stable_key.as_ref()];
            let answers = keys.into_iter().filter_map(|key| self.0.get(key?)).flatten();
            BTreeSet::from_iter(answers).into_iter().map(|answer| variant(plain, *answer))
        }));
        actions.extend(variants);
    }
}

/// The key of the plain action, and what a variant's key adds to it.
pub(crate) fn split_key(key: &str) -> (&str, Option<OtherAnswer>) {
    if let Some(plain) = key.strip_suffix(WITH_A_TEXT_FILE) {
        (plain, Some(OtherAnswer::TextFile))
    } else if let Some((plain, nth)) = key.rsplit_once(DECLINING)
        && let Ok(nth) = nth.parse()
    {
        (plain, Some(OtherAnswer::Cancel(nth)))
    } else {
        (key, None)
    }
}

fn variant(plain: &Action, answer: OtherAnswer) -> Action {
    let mut action = Action { other_answer: Some(answer), ..plain.clone() };
    let candidate = &mut action.candidate;
    let suffix = match answer {
        OtherAnswer::Cancel(nth) => {
            let which = if nth == 1 { "the".into() } else { format!("the {}", ordinal(nth)) };
            candidate.label += &format!(" and cancel {which} dialog");
            candidate.signature = candidate.signature.and(nth.into());
            format!("{DECLINING}{nth}")
        }
        OtherAnswer::TextFile => {
            let Prior(kind, prior) = AWKWARD_VALUES;
            candidate.label += ", choosing a text file";
            candidate.signature = candidate.signature.and_text(WITH_A_TEXT_FILE);
            (candidate.kind, candidate.prior) = (kind, candidate.prior.min(prior));
            candidate.destination = None;
            WITH_A_TEXT_FILE.into()
        }
    };
    candidate.key += &suffix;
    action.stable_key = action.stable_key.map(|key| key + &suffix);
    action
}
