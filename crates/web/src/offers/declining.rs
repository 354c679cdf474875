//! An action that raised a confirm or a prompt is offered again, with that question cancelled.

use rustc_hash::FxHashMap;
use statewalk_core::Candidate;

use super::Move;
use crate::scene::ordinal;

const MAX_DECLINED: u32 = 3;
const MARK: &str = ", declining ";

/// How many questions each action has asked at most, by its key.
#[derive(Default)]
pub(crate) struct Questions(FxHashMap<String, u32>);

impl Questions {
    /// Takes in how many questions a move has just asked, and returns the offers that are new.
    pub fn learn(&mut self, performed: &Move, asked: u32) -> Vec<Candidate> {
        if asked == 0 || performed.declines.is_some() {
            return Vec::new();
        }
        let known = self.0.entry(performed.offer.key.clone()).or_default();
        let new = *known + 1..=asked.min(MAX_DECLINED);
        *known = asked.min(MAX_DECLINED).max(*known);
        new.map(|place| declining(performed, place).offer).collect()
    }

    /// Takes in the key of a step that an earlier run took.
    pub fn learn_variant(&mut self, key: &str) {
        let Some((plain, place)) = key.rsplit_once(MARK) else { return };
        let known = self.0.entry(plain.into()).or_default();
        *known = place.parse().unwrap_or(0).min(MAX_DECLINED).max(*known);
    }

    pub fn add_variants(&self, moves: &mut Vec<Move>) {
        let asked = |plain: &Move| {
            [Some(&plain.offer.key), plain.lasting_key.as_ref()]
                .into_iter()
                .filter_map(|key| self.0.get(key?))
                .max()
        };
        let asking = moves.iter().filter_map(|plain| Some((plain, *asked(plain)?)));
        let variants =
            asking.flat_map(|(plain, asked)| (1..=asked).map(|place| declining(plain, place)));
        moves.extend(variants.collect::<Vec<_>>());
    }
}

fn declining(plain: &Move, place: u32) -> Move {
    let Candidate { key, label, signature, .. } = &plain.offer;
    let which = if place == 1 { "the".into() } else { format!("the {}", ordinal(place)) };
    let offer = Candidate {
        key: format!("{key}{MARK}{place}"),
        label: format!("{label} and cancel {which} dialog"),
        signature: signature.and(place.into()),
        ..plain.offer.clone()
    };
    let lasting_key = plain.lasting_key.as_ref().map(|key| format!("{key}{MARK}{place}"));
    Move { offer, lasting_key, declines: Some(place), ..plain.clone() }
}
