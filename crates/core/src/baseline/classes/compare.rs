//! Runs a baseline's sequences against today's build, and those that differ once more.

use super::asking::Asker;
use super::tree::{Sequel, Tree};
use super::{Executor, Surroundings};
use crate::baseline::{Masks, matches};
use crate::sequences::{CallId, Ending};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Seen {
    Same,
    /// It gave this instead, and differed in a second process too.
    Other(String),
    /// It could not be run, or did not differ twice.
    Unknown,
}

pub(super) struct Comparison {
    /// For each edge of the tree.
    pub edges: Vec<Seen>,
    pub sequels: Vec<(Sequel, Seen)>,
}

/// A sequence, with what it should give.
type Claim<'a> = (&'a [CallId], &'a [String]);

pub(super) fn compare<W: Executor>(
    witness: &mut W,
    tree: &Tree,
    masks: &Masks,
) -> Result<Comparison, W::Error> {
    let sequels = tree.sequels();
    let own = (tree.edges.iter())
        .filter_map(|edge| Some((edge.sequence.as_deref()?, &edge.outcome.gives[..])));
    let further = (sequels.iter())
        .map(|sequel| (&sequel.sequence[..], &tree.edges[sequel.observer].outcome.gives[..]));
    let claims: Vec<Claim> = own.chain(further).collect();
    let mut seen = test(witness, Surroundings::Checking, &claims, masks)?;

    let differing: Vec<usize> =
        (0..claims.len()).filter(|place| matches!(seen[*place], Seen::Other(_))).collect();
    let doubted: Vec<Claim> = differing.iter().map(|place| claims[*place]).collect();
    let again = test(witness, Surroundings::Confirming, &doubted, masks)?;
    for (place, again) in differing.into_iter().zip(again) {
        if !matches!(again, Seen::Other(_)) {
            seen[place] = Seen::Unknown;
        }
    }

    let mut seen = seen.into_iter();
    let edges = (tree.edges.iter())
        .map(|edge| edge.sequence.as_ref().and_then(|_| seen.next()).unwrap_or(Seen::Unknown))
        .collect();
    Ok(Comparison { edges, sequels: sequels.into_iter().zip(seen).collect() })
}

fn test<W: Executor>(
    witness: &mut W,
    surroundings: Surroundings,
    claims: &[Claim],
    masks: &Masks,
) -> Result<Vec<Seen>, W::Error> {
    let sequences: Vec<&[CallId]> = claims.iter().map(|(sequence, _)| *sequence).collect();
    let heard = Asker::afresh(witness, surroundings).ask(&sequences, 1)?;
    let seen = claims.iter().zip(heard).map(|((_, expected), said)| {
        let said = said.filter(|said| said.ending != Ending::Diverged);
        let Some(text) = said.and_then(|said| said.texts.into_iter().next()) else {
            return Seen::Unknown;
        };
        let fits =
            |line: &String| *line == text || matches(&masks.by_user(line), &masks.by_user(&text));
        if expected.iter().any(fits) { Seen::Same } else { Seen::Other(masks.by_user(&text)) }
    });
    Ok(seen.collect())
}
