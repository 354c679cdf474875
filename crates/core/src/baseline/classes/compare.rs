//! Runs a baseline's sequences against today's build, and those that differ once more.

use super::runner::Runner;
use super::tree::{FollowUp, Tree};
use super::{Executor, Phase};
use crate::baseline::{Masks, matches};
use crate::sequences::{CallId, Ending};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Compared {
    Same,
    /// It gave this instead, and differed in a second process too.
    Other(String),
    /// It could not be run, or did not differ twice.
    Unknown,
}

pub(super) struct Comparison {
    /// For each edge of the tree.
    pub edges: Vec<Compared>,
    pub follow_ups: Vec<(FollowUp, Compared)>,
}

/// A sequence, with what it should give.
type Expectation<'a> = (&'a [CallId], &'a [String]);

pub(super) fn compare<E: Executor>(
    executor: &mut E,
    tree: &Tree,
    masks: &Masks,
) -> Result<Comparison, E::Error> {
    let follow_ups = tree.follow_ups();
    let own = (tree.edges.iter())
        .filter_map(|edge| Some((edge.sequence.as_deref()?, &edge.outcome.gives[..])));
    let further = (follow_ups.iter()).map(|follow_up| {
        (&follow_up.sequence[..], &tree.edges[follow_up.observer].outcome.gives[..])
    });
    let expectations: Vec<Expectation> = own.chain(further).collect();
    let mut seen = test(executor, Phase::Check, &expectations, masks)?;

    let differing: Vec<usize> = (0..expectations.len())
        .filter(|index| matches!(seen[*index], Compared::Other(_)))
        .collect();
    let doubted: Vec<Expectation> = differing.iter().map(|index| expectations[*index]).collect();
    let again = test(executor, Phase::Confirmation, &doubted, masks)?;
    for (index, again) in differing.into_iter().zip(again) {
        if !matches!(again, Compared::Other(_)) {
            seen[index] = Compared::Unknown;
        }
    }

    let mut seen = seen.into_iter();
    let edges = (tree.edges.iter())
        .map(|edge| edge.sequence.as_ref().and_then(|_| seen.next()).unwrap_or(Compared::Unknown))
        .collect();
    Ok(Comparison { edges, follow_ups: follow_ups.into_iter().zip(seen).collect() })
}

fn test<E: Executor>(
    executor: &mut E,
    phase: Phase,
    expectations: &[Expectation],
    masks: &Masks,
) -> Result<Vec<Compared>, E::Error> {
    let sequences: Vec<&[CallId]> = expectations.iter().map(|(sequence, _)| *sequence).collect();
    let results = Runner::in_new_process(executor, phase).run(&sequences, 1)?;
    let seen = expectations.iter().zip(results).map(|((_, expected), result)| {
        let result = result.filter(|result| result.ending != Ending::Diverged);
        let Some(text) = result.and_then(|result| result.texts.into_iter().next()) else {
            return Compared::Unknown;
        };
        let fits =
            |line: &String| *line == text || matches(&masks.by_user(line), &masks.by_user(&text));
        if expected.iter().any(fits) {
            Compared::Same
        } else {
            Compared::Other(masks.by_user(&text))
        }
    });
    Ok(seen.collect())
}
