//! Replays each finding from a fresh start, tests its doubt and shrinks it, within a share of the budget.

use super::camp::Shared;
use super::cases::{Allowance, Case, MAX_CONFIRMATIONS, WITH_NOTHING_ELSE_TO_DO};
use super::history::{Footstep, Sighting, enabling_steps, steps_of, without_loops};
use super::walker::Walker;
use crate::findings::{Trial, shrink};
use crate::replay::{BRIEF_PATIENCE, LONG_PATIENCE, Replayed, play};
use crate::run::Ended;
use crate::{
    Doubt, Event, Fingerprint, Graph, Reproduction, SeenFault, Severity, StateId, Step, Target,
};

/// A guess at the steps that matter risks a reset, so it must be this much shorter than a known way.
const WORTH_A_GUESS: usize = 5;
/// How often a fault must come with fast-forwarding, and stay away without, to be blamed on it. A
/// fault that comes by chance then passes for that once in 64 times at most.
const TRIALS_OF_FAST_FORWARD: u32 = 3;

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
    walker.wait_for_late_faults(BRIEF_PATIENCE)?;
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
    let finding = &walker.record().findings[case];
    let (confirming, shrinking) = match finding.fault.severity {
        // A check is as long as its baseline, and these cannot change its verdict.
        severity
            if walker.seat.cases.is_for_the_verdict_only
                && (severity == Severity::Warning || walker.record().is_known(finding)) =>
        {
            (0.0, 0.0)
        }
        Severity::Failure => (allowance.confirming, allowance.shrinking),
        Severity::Warning => (allowance.warnings, allowance.shrinking_warnings),
    };
    if !walker.record().findings[case].reproduced() {
        confirm(walker, case, confirming)?;
    } else if can_afford(walker, shrinking) {
        try_a_shorter_way(walker, case)?;
    }
    if walker.record().findings[case].reproduction == Reproduction::Reproduced {
        minimize(walker, case, shrinking)?;
    }
    walker.seat.cases.release(case);
    Ok(true)
}

fn confirm<T: Target>(
    walker: &mut Walker<T>,
    case: usize,
    share: f64,
) -> Result<(), Ended<T::Error>> {
    while walker.seat.cases[case].confirmations < MAX_CONFIRMATIONS
        && can_afford(walker, share)
        && let Some(lead) = walker.seat.cases[case].leads.pop()
    {
        walker.seat.cases[case].confirmations += 1;
        follow_lead(walker, case, &lead)?;
    }
    Ok(())
}

/// Short ways come first: the steps that put the last one on the screen, and the map's own route.
fn follow_lead<T: Target>(
    walker: &mut Walker<T>,
    case: usize,
    lead: &Sighting,
) -> Result<(), Ended<T::Error>> {
    let walk = lead.cause();
    let direct = shortest_way(walker.graph(), &walk[walk.len().saturating_sub(1)..]);
    let mut candidates = Vec::from_iter(direct.filter(|steps| steps.len() < walk.len()));
    let shortened = steps_of(without_loops(walker.graph(), walk, |past| past.from));
    // A late fault may need the later steps too, as when one removes what a timer is about to use.
    candidates.extend([shortened, steps_of(walk), steps_of(&lead.walk)]);
    let guess = enabling_steps(walker.graph(), walk);
    if guess.len() + WORTH_A_GUESS <= candidates[0].len() {
        candidates.insert(0, guess);
    }
    candidates.dedup();
    let (earlier_sightings, mut was_repeated) = (walker.sightings.len(), false);
    for candidate in &candidates {
        let Replayed { performed, fault: None } = replay(walker, case, candidate)? else {
            return Ok(());
        };
        was_repeated |=
            walk.last().is_none_or(|cause| performed.iter().any(|step| step.key == cause.step.key));
    }
    // A replay against a server that is still away has tested nothing.
    let is_outage = |seen: &Sighting| seen.finding == case && seen.doubt == Some(Doubt::Outage);
    was_repeated &= !walker.sightings[earlier_sightings..].iter().any(is_outage);
    let is_the_apps = match walker.record().findings[case].doubt {
        // The replays have opened the app, so its server is back.
        Some(Doubt::Shutdown) => true,
        Some(Doubt::FastForward) => {
            !was_repeated || !needs_fast_forward(walker, case, &steps_of(&lead.walk))?
        }
        _ => false,
    };
    let finding = &walker.record().findings[case];
    let (id, earlier) = (finding.id.clone(), finding.reproduction);
    if finding.reproduced() {
        return Ok(());
    } else if is_the_apps {
        walker.emit(Event::DoubtLifted(id))?;
    }
    let was_ever_repeated = was_repeated || earlier == Reproduction::NotReproduced;
    let reproduction =
        if was_ever_repeated { Reproduction::NotReproduced } else { Reproduction::Unrepeatable };
    Ok(judge(walker, case, reproduction, None)?)
}

/// Whether these steps, which have just passed at a user's pace, fail each time with fast-forwarding
/// and never without.
fn needs_fast_forward<T: Target>(
    walker: &mut Walker<T>,
    case: usize,
    steps: &[Step],
) -> Result<bool, Ended<T::Error>> {
    let id = walker.record().findings[case].id.clone();
    for trial in 0..TRIALS_OF_FAST_FORWARD {
        let before = walker.spending();
        let hurried = play(walker, steps, |seen| seen.fault.id() == id, LONG_PATIENCE)?;
        let after = walker.spending();
        walker.seat.cases.spent.add_between(before, after);
        if hurried.fault.is_none() || (trial > 0 && replay(walker, case, steps)?.fault.is_some()) {
            return Ok(false);
        }
    }
    // More walks to the same fault would only repeat this test.
    walker.seat.cases[case].confirmations = MAX_CONFIRMATIONS;
    Ok(true)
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
        let Replayed { performed, fault } = replay(walker, case, candidate)?;
        Ok(fault.map_or(Trial::Passes, |_| Trial::Fails(performed)))
    })?;
    if finished {
        judge(walker, case, Reproduction::Minimal, None)?;
    }
    Ok(())
}

/// If the fault comes back, the steps by which it did are now the finding's.
fn replay<T: Target>(
    walker: &mut Walker<T>,
    case: usize,
    steps: &[Step],
) -> Result<Replayed, Ended<T::Error>> {
    let finding = &walker.record().findings[case];
    let (id, doubt, is_shrinking) = (finding.id.clone(), finding.doubt, finding.reproduced());
    let (before, known) = (walker.spending(), walker.record().findings.len());
    let earlier = walker.sightings.len();
    let patience = if walker.seat.cases[case].is_late { LONG_PATIENCE } else { BRIEF_PATIENCE };
    let is_sought = |seen: &SeenFault| seen.fault.id() == id && proves(seen.doubt, doubt);
    walker.allow_fast_forward(doubt != Some(Doubt::FastForward));
    let mut replayed = play(walker, steps, is_sought, patience)?;
    for _ in 0..MAX_CONFIRMATIONS {
        if walker.was_aborted && replayed.fault.is_none() {
            replayed = play(walker, steps, is_sought, patience)?;
        }
    }
    walker.allow_fast_forward(true);
    let (sightings, came_back) = (walker.sightings[earlier..].to_vec(), replayed.fault.is_some());
    if came_back || !is_shrinking {
        walker.emit(Event::FaultReplayed { id: id.clone(), came_back })?;
    }
    if came_back {
        walker.seat.cases[case].confirmations = MAX_CONFIRMATIONS;
        judge(walker, case, Reproduction::Reproduced, Some(replayed.performed.clone()))?;
        walker.picture(&crate::PictureOf::Finding(id))?;
    } else {
        let shown = sightings.iter().map(|sighting| sighting.finding).collect();
        walker.seat.cases.shown_by.insert(fingerprint(steps), shown);
    }
    // A replay for one finding is as good a replay for any other that it brings back.
    for seen in sightings.into_iter().filter(|seen| seen.finding < known) {
        let (steps, other) = (steps_of(&seen.walk), &walker.record().findings[seen.finding]);
        let is_better = match other.reproduced() {
            true => steps.len() < other.steps.len(),
            false => proves(seen.doubt, other.doubt),
        };
        // Another worker that is at it would overwrite the result with its own.
        let is_free =
            walker.seat.cases.holder_of(seen.finding).is_none_or(|at| at == walker.seat.worker);
        if is_better && is_free && replayed.performed.starts_with(&steps) {
            judge(walker, seen.finding, Reproduction::Reproduced, Some(steps))?;
        }
    }
    let after = walker.spending();
    walker.seat.cases.spent.add_between(before, after);
    Ok(replayed)
}

/// Whether a replay's sighting shows that a finding comes back.
fn proves(doubt_of_sighting: Option<Doubt>, doubt_of_finding: Option<Doubt>) -> bool {
    doubt_of_finding.is_none() || !doubt_of_sighting.is_some_and(Doubt::taints_a_replay)
}

fn can_afford<T: Target>(walker: &Walker<T>, share: f64) -> bool {
    walker.budget().share(walker.seat.cases.spent, walker.seat.crew.size) < share
}

fn judge<T: Target>(
    walker: &mut Walker<T>,
    case: usize,
    reproduction: Reproduction,
    steps: Option<Vec<Step>>,
) -> std::io::Result<()> {
    let finding = &walker.record().findings[case];
    let steps = steps.unwrap_or_else(|| finding.steps.clone());
    walker.emit(Event::FaultJudged { id: finding.id.clone(), reproduction, steps })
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
    let steps = actions.map(|id| graph[id].step());
    Some(steps.chain([site.step.clone()]).collect())
}
