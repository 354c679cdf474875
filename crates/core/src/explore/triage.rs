//! Confirms each finding from a fresh start and shrinks it, within a share of the budget.

use super::camp::Shared;
use super::cases::{Allowance, Case, MOST_CONFIRMATIONS, WITH_NOTHING_ELSE_TO_DO};
use super::history::{Footstep, Sighting, enabling_steps, without_loops};
use super::replay::play;
use super::walker::Walker;
use crate::journal::Ended;
use crate::shrink::{Trial, shrink};
use crate::{Event, Fingerprint, Graph, Severity, StateId, Step, Target, Verdict};

/// A guess at the steps that matter risks a reset, so it must be this much shorter than a known way.
const WORTH_A_GUESS: usize = 5;

/// Deals with the sightings since the last call, and helps with those of other workers.
pub(super) fn attend<T: Target>(walker: &mut Walker<T>) -> Result<(), Ended<T::Error>> {
    loop {
        let share_spent = walker.budget().share(walker.spending(), 1);
        let Shared { journal, cases, .. } = &mut *walker.seat;
        let due = cases.next_due(journal.record(), &mut walker.sightings, share_spent);
        let Some((case, allowance)) = due else { return Ok(()) };
        work_on(walker, case, allowance)?;
    }
}

/// Waits for late faults, finishes what the shares cut short, and tries the shortest ways of the
/// finished map.
pub(super) fn finish<T: Target>(walker: &mut Walker<T>) -> Result<(), Ended<T::Error>> {
    walker.linger()?;
    let round = walker.seat.crew.round;
    walker.seat.cases.begin_settling(round, std::mem::take(&mut walker.sightings));
    while let Some(case) = walker.seat.cases.next_unsettled(std::mem::take(&mut walker.sightings)) {
        let was_free = work_on(walker, case, WITH_NOTHING_ELSE_TO_DO)?;
        // Its holder may not be allowed to finish it, so that it needs another round.
        walker.seat.crew.is_eventful |= !was_free;
    }
    Ok(())
}

/// Returns false, and does nothing, if another worker is at the case.
fn work_on<T: Target>(
    walker: &mut Walker<T>,
    case: usize,
    allowance: Allowance,
) -> Result<bool, Ended<T::Error>> {
    let worker = walker.seat.worker;
    if !walker.seat.cases.claim(case, worker) {
        return Ok(false);
    }
    let (confirming, shrinking) = match walker.record().findings[case].fault.severity {
        Severity::Failure => (allowance.confirming, allowance.shrinking),
        Severity::Warning => (allowance.warnings, allowance.shrinking_warnings),
    };
    if !walker.record().findings[case].reproduced() {
        confirm(walker, case, confirming)?;
    } else if can_afford(walker, shrinking) {
        try_a_shorter_way(walker, case)?;
    }
    if walker.record().findings[case].verdict == Verdict::Reproduced {
        minimize(walker, case, shrinking)?;
    }
    walker.seat.cases.release(case);
    Ok(true)
}

/// Short ways come first: the steps that put the last one on the screen, and the map's own route.
fn confirm<T: Target>(
    walker: &mut Walker<T>,
    case: usize,
    share: f64,
) -> Result<(), Ended<T::Error>> {
    let has_tries = walker.seat.cases[case].confirmations < MOST_CONFIRMATIONS;
    if !has_tries || !can_afford(walker, share) {
        return Ok(());
    }
    let Some(walk) = walker.seat.cases[case].lead.take() else { return Ok(()) };
    walker.seat.cases[case].confirmations += 1;
    let whole: Vec<Step> = walk.iter().map(|past| past.step.clone()).collect();
    let direct = shortest_way(walker.graph(), &walk[walk.len().saturating_sub(1)..]);
    let mut candidates = Vec::from_iter(direct.filter(|steps| steps.len() < whole.len()));
    let shortened = without_loops(walker.graph(), &walk, |past| past.from);
    candidates.extend([shortened.into_iter().map(|past| past.step.clone()).collect(), whole]);
    let guess = enabling_steps(walker.graph(), &walk);
    if guess.len() + WORTH_A_GUESS <= candidates[0].len() {
        candidates.insert(0, guess);
    }
    candidates.dedup();
    for candidate in candidates {
        if replay(walker, case, &candidate)?.is_some() {
            walker.seat.cases[case].confirmations = MOST_CONFIRMATIONS;
            return Ok(());
        }
    }
    Ok(judge(walker, case, Verdict::NotReproduced, None)?)
}

fn try_a_shorter_way<T: Target>(
    walker: &mut Walker<T>,
    case: usize,
) -> Result<(), Ended<T::Error>> {
    let best = walker.record().findings[case].steps.len();
    let Case { sites, replayed, .. } = &walker.seat.cases[case];
    let way = shortest_way(walker.graph(), sites);
    if let Some(way) = way.filter(|way| way.len() < best && !replayed.contains(way)) {
        walker.seat.cases[case].replayed.push(way.clone());
        replay(walker, case, &way)?;
    }
    Ok(())
}

fn minimize<T: Target>(
    walker: &mut Walker<T>,
    case: usize,
    share: f64,
) -> Result<(), Ended<T::Error>> {
    let finished = shrink(walker.record().findings[case].steps.clone(), |candidate| {
        let shown = walker.seat.cases.shown_by.get(&fingerprint(candidate));
        if shown.is_some_and(|findings| !findings.contains(&case)) {
            return Ok(Trial::Passes);
        }
        if !can_afford(walker, share) {
            return Ok::<_, Ended<T::Error>>(Trial::Unaffordable);
        }
        Ok(replay(walker, case, candidate)?.map_or(Trial::Passes, Trial::Fails))
    })?;
    if finished {
        judge(walker, case, Verdict::Minimal, None)?;
    }
    Ok(())
}

/// Returns the steps by which the fault came back, which are now the finding's.
fn replay<T: Target>(
    walker: &mut Walker<T>,
    case: usize,
    steps: &[Step],
) -> Result<Option<Vec<Step>>, Ended<T::Error>> {
    let id = walker.record().findings[case].id.clone();
    let (before, known) = (walker.spending(), walker.record().findings.len());
    let earlier = walker.sightings.len();
    // Only a replay at a user's pace confirms a finding. Shrinking it may hurry.
    let is_hasty = walker.record().findings[case].reproduced();
    walker.allow_haste(is_hasty);
    let mut replayed = play(walker, steps, &id)?;
    for _ in 0..MOST_CONFIRMATIONS {
        if walker.was_aborted && replayed.fault.is_none() {
            replayed = play(walker, steps, &id)?;
        }
    }
    walker.allow_haste(true);
    let sightings = walker.sightings[earlier..].to_vec();
    if replayed.fault.is_some() {
        judge(walker, case, Verdict::Reproduced, Some(replayed.performed.clone()))?;
        walker.picture(&crate::PictureOf::Finding(id))?;
    } else {
        let shown = sightings.iter().map(|sighting| sighting.finding).collect();
        walker.seat.cases.shown_by.insert(fingerprint(steps), shown);
    }
    // A replay for one finding is as good a replay for any other that it brings back.
    for Sighting { finding, walk } in sightings.into_iter().filter(|seen| seen.finding < known) {
        let steps: Vec<Step> = walk.into_iter().map(|past| past.step).collect();
        let other = &walker.record().findings[finding];
        let is_better =
            if other.reproduced() { steps.len() < other.steps.len() } else { !is_hasty };
        // Another worker that is at it would overwrite the verdict with its own.
        let is_free =
            walker.seat.cases.holder_of(finding).is_none_or(|at| at == walker.seat.worker);
        if is_better && is_free && replayed.performed.starts_with(&steps) {
            judge(walker, finding, Verdict::Reproduced, Some(steps))?;
        }
    }
    let after = walker.spending();
    walker.seat.cases.spent.add_between(before, after);
    Ok(replayed.fault.map(|_| replayed.performed))
}

fn can_afford<T: Target>(walker: &Walker<T>, share: f64) -> bool {
    walker.budget().share(walker.seat.cases.spent, walker.seat.crew.size) < share
}

fn judge<T: Target>(
    walker: &mut Walker<T>,
    case: usize,
    verdict: Verdict,
    steps: Option<Vec<Step>>,
) -> std::io::Result<()> {
    let finding = &walker.record().findings[case];
    let steps = steps.unwrap_or_else(|| finding.steps.clone());
    walker.emit(Event::FaultJudged { id: finding.id.clone(), verdict, steps })
}

fn fingerprint(steps: &[Step]) -> Fingerprint {
    steps.iter().fold(Fingerprint::default(), |whole, step| whole.and_text(&step.key))
}

/// The map's best route to any of the sites, and that site's step.
fn shortest_way(graph: &Graph, sites: &[Footstep]) -> Option<Vec<Step>> {
    let states: Vec<StateId> = sites.iter().map(|site| graph[site.from].state).collect();
    let route = graph.route_from_start(&states)?;
    let goal = route.last()?.arrives;
    let site = sites.iter().find(|site| graph[site.from].state == goal)?;
    let actions = route.into_iter().filter_map(|leg| leg.action);
    let steps =
        actions.map(|id| Step { key: graph[id].key.clone(), label: graph[id].label.clone() });
    Some(steps.chain([site.step.clone()]).collect())
}
