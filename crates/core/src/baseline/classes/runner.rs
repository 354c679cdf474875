//! Runs many sequences in batches, and gives up on operations that keep hanging or ending the process.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Execution, Executor, Phase};
use crate::baseline::patterns::generalize;
use crate::baseline::{Masks, WILDCARD, untyped};
use crate::sequences::{CallId, Ending};

const BATCH: usize = 2000;
/// After this many fatal endings, an operation is not called again.
const MAX_FATAL_ENDINGS: u32 = 2;

pub(super) struct Runner<'w, E> {
    pub executor: &'w mut E,
    fatal: FxHashSet<Vec<CallId>>,
    /// Counted by operation. Its calls with extreme arguments are counted apart from its others.
    fatal_endings: FxHashMap<(usize, bool), u32>,
}

impl<'w, E: Executor> Runner<'w, E> {
    pub fn in_new_process(executor: &'w mut E, phase: Phase) -> Self {
        executor.restart(phase);
        Self { executor, fatal: FxHashSet::default(), fatal_endings: FxHashMap::default() }
    }

    /// `None` for a sequence that was given up, or that an extreme argument made too costly.
    pub fn run(
        &mut self,
        sequences: &[&[CallId]],
        runs: u32,
    ) -> Result<Vec<Option<Execution>>, E::Error> {
        let (mut results, mut next) = (vec![None; sequences.len()], 0);
        loop {
            let indices = (next..sequences.len()).filter(|index| self.allows(sequences[*index]));
            let indices: Vec<usize> = indices.take(BATCH).collect();
            let batch: Vec<&[CallId]> = indices.iter().map(|index| sequences[*index]).collect();
            if batch.is_empty() {
                return Ok(results);
            }
            for (index, execution) in indices.into_iter().zip(self.executor.execute(&batch, runs)?)
            {
                let is_excused =
                    execution.ending == Ending::Fatal && self.record_fatal(sequences[index]);
                results[index] = (!is_excused).then_some(execution);
                next = index + 1;
            }
        }
    }

    fn allows(&self, sequence: &[CallId]) -> bool {
        let is_out = |call: &CallId| {
            self.fatal_endings.get(&self.group_of(*call)).is_some_and(|it| *it >= MAX_FATAL_ENDINGS)
        };
        self.fatal.is_empty()
            || !(self.suspect_in(sequence).is_some_and(is_out)
                || sequence.last().is_some_and(is_out)
                || (1..=sequence.len()).any(|length| self.fatal.contains(&sequence[..length])))
    }

    /// Returns whether an extreme argument is to blame.
    fn record_fatal(&mut self, sequence: &[CallId]) -> bool {
        self.fatal.insert(sequence.to_vec());
        let Some(suspect) = self.suspect_in(sequence) else { return false };
        let group @ (_, is_extreme) = self.group_of(*suspect);
        *self.fatal_endings.entry(group).or_default() += 1;
        is_extreme
    }

    fn suspect_in<'s>(&self, sequence: &'s [CallId]) -> Option<&'s CallId> {
        sequence.iter().rfind(|call| self.group_of(**call).1).or(sequence.last())
    }

    fn group_of(&self, call: CallId) -> (usize, bool) {
        let call = self.executor.alphabet().call(call);
        (call.operation, call.is_extreme)
    }
}

impl Execution {
    pub(super) fn not_run() -> Self {
        let (texts, changed, state) = Default::default();
        Self { ending: Ending::Diverged, texts, changed, state }
    }

    /// Whether the call returned or threw.
    pub(super) fn is_outcome(&self) -> bool {
        matches!(self.ending, Ending::Returned | Ending::Threw)
    }
}

/// A pattern that matches all the texts, or `None` if they do not even agree on returning or throwing.
pub(super) fn pattern_of(texts: &[String], masks: &Masks) -> Option<String> {
    let (first, others) = texts.split_first()?;
    let others: Vec<&String> = others.iter().filter(|other| *other != first).collect();
    // The two processes' clocks are a year apart, so a text that is the same in both holds no date.
    if others.is_empty() {
        return Some(masks.by_user(first));
    }
    let letters = |text: &str| {
        let mut letters = text.as_bytes().to_vec();
        letters.sort_unstable();
        letters
    };
    // If the order of items varies, those that matched this time did so by chance.
    let is_shuffled = others.iter().any(|other| letters(other) == letters(first));
    let pattern = match is_shuffled {
        true => format!("returns {WILDCARD}"),
        false => others.iter().fold(first.clone(), |all, other| untyped(&generalize(&all, other))),
    };
    let always_returns = texts.iter().all(|text| text.starts_with("returns "));
    always_returns.then(|| untyped(&masks.for_recording(&pattern)))
}
