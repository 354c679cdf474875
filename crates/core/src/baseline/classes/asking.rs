//! Puts many sequences to a witness, and stops asking for what keeps hanging or ending it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Execution, Executor, Surroundings};
use crate::baseline::patterns::{generalize, untyped};
use crate::baseline::{Masks, WILDCARD};
use crate::sequences::{CallId, Ending};

const BATCH: usize = 2000;
/// After this many fatal endings, an operation is not asked for again.
const STRIKES: u32 = 2;

pub(super) struct Asker<'w, W> {
    pub witness: &'w mut W,
    fatal: FxHashSet<Vec<CallId>>,
    /// By operation, with its extreme calls apart from the others.
    strikes: FxHashMap<(usize, bool), u32>,
}

impl<'w, W: Executor> Asker<'w, W> {
    pub fn afresh(witness: &'w mut W, surroundings: Surroundings) -> Self {
        witness.start_afresh(surroundings);
        Self { witness, fatal: FxHashSet::default(), strikes: FxHashMap::default() }
    }

    /// `None` for a sequence that was given up, or that an extreme argument made too costly.
    pub fn ask(
        &mut self,
        sequences: &[&[CallId]],
        runs: u32,
    ) -> Result<Vec<Option<Execution>>, W::Error> {
        let (mut heard, mut next) = (vec![None; sequences.len()], 0);
        loop {
            let places = (next..sequences.len()).filter(|place| self.allows(sequences[*place]));
            let places: Vec<usize> = places.take(BATCH).collect();
            let batch: Vec<&[CallId]> = places.iter().map(|place| sequences[*place]).collect();
            if batch.is_empty() {
                return Ok(heard);
            }
            for (place, testimony) in places.into_iter().zip(self.witness.execute(&batch, runs)?) {
                let is_excused = testimony.ending == Ending::Fatal && self.strike(sequences[place]);
                heard[place] = (!is_excused).then_some(testimony);
                next = place + 1;
            }
        }
    }

    fn allows(&self, sequence: &[CallId]) -> bool {
        let is_out = |call: &CallId| {
            self.strikes.get(&self.account_of(*call)).is_some_and(|strikes| *strikes >= STRIKES)
        };
        self.fatal.is_empty()
            || !(self.suspect_in(sequence).is_some_and(is_out)
                || sequence.last().is_some_and(is_out)
                || (1..=sequence.len()).any(|length| self.fatal.contains(&sequence[..length])))
    }

    /// Returns whether an extreme argument is to blame.
    fn strike(&mut self, sequence: &[CallId]) -> bool {
        self.fatal.insert(sequence.to_vec());
        let Some(suspect) = self.suspect_in(sequence) else { return false };
        let account @ (_, is_extreme) = self.account_of(*suspect);
        *self.strikes.entry(account).or_default() += 1;
        is_extreme
    }

    fn suspect_in<'s>(&self, sequence: &'s [CallId]) -> Option<&'s CallId> {
        sequence.iter().rfind(|call| self.account_of(**call).1).or(sequence.last())
    }

    fn account_of(&self, call: CallId) -> (usize, bool) {
        let call = &self.witness.alphabet().calls[call as usize];
        (call.operation, call.is_extreme)
    }
}

impl Execution {
    pub(super) fn unheard() -> Self {
        let (texts, changed, state) = Default::default();
        Self { ending: Ending::Diverged, texts, changed, state }
    }

    /// Whether the call came to an end, one way or the other.
    pub(super) fn is_outcome(&self) -> bool {
        matches!(self.ending, Ending::Returned | Ending::Threw)
    }
}

/// What fits all the texts, or `None` if they do not even agree on returning or throwing.
pub(super) fn pattern_of(texts: &[String], masks: &Masks) -> Option<String> {
    let (first, others) = texts.split_first()?;
    let others: Vec<&String> = others.iter().filter(|other| *other != first).collect();
    // The clocks of the two processes are a year apart, so what is steady is no time.
    if others.is_empty() {
        return Some(masks.by_user(first));
    }
    let letters = |text: &str| {
        let mut letters = text.as_bytes().to_vec();
        letters.sort_unstable();
        letters
    };
    // Of things in a changing order, none can be trusted to keep its place.
    let is_shuffled = others.iter().any(|other| letters(other) == letters(first));
    let pattern = match is_shuffled {
        true => format!("returns {WILDCARD}"),
        false => others.iter().fold(first.clone(), |all, other| untyped(&generalize(&all, other))),
    };
    texts
        .iter()
        .all(|text| text.starts_with("returns "))
        .then(|| untyped(&masks.for_recording(&pattern)))
}
