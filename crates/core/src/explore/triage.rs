//! Confirms each finding from a fresh start and shrinks it, within a share of the budget.

use rustc_hash::FxHashMap;

use super::history::{Footstep, MOST_SITES, Sighting, without_loops};
use super::replay::play;
use super::walker::Walker;
use crate::budget::Spending;
use crate::journal::Ended;
use crate::route::Search;
use crate::shrink::{Trial, shrink};
use crate::{Event, Finding, Fingerprint, Graph, Record, Severity, StateId, Step, Target, Verdict};

/// How many different walks are replayed before a finding counts as not reproducible.
const MOST_CONFIRMATIONS: u32 = 3;

/// The share of the budget after which no more replays of a kind begin.
#[derive(Clone, Copy)]
struct Allowance {
    shrinking_warnings: f64,
    warnings: f64,
    shrinking: f64,
    confirming: f64,
}

const WHILE_EXPLORING: Allowance =
    Allowance { shrinking_warnings: 0.05, warnings: 0.1, shrinking: 0.2, confirming: 0.25 };
/// An unconfirmed failure does not fail the run, so the first confirmation is worth more.
const UNTIL_ONE_IS_CONFIRMED: Allowance = Allowance { confirming: 0.4, ..WHILE_EXPLORING };
const WITH_NOTHING_ELSE_TO_DO: Allowance =
    Allowance { shrinking_warnings: 1.0, warnings: 1.0, shrinking: 1.0, confirming: 1.0 };

#[derive(Default)]
struct Case {
    /// The shortest walk that showed the fault and has not been replayed.
    lead: Option<Vec<Footstep>>,
    /// The last steps of walks that showed it.
    sites: Vec<Footstep>,
    confirmations: u32,
    replayed: Vec<Vec<Step>>,
}

#[derive(Default)]
pub(super) struct Triage {
    /// One for each of the record's findings.
    cases: Vec<Case>,
    /// The cases that were left unfinished before the run was resumed.
    overdue: Vec<usize>,
    spent: Spending,
    /// The findings that each finished replay showed. One step often shows several.
    shown_by: FxHashMap<Fingerprint, Vec<usize>>,
}

impl Triage {
    pub fn after(record: &Record) -> Self {
        let mut triage = Self::default();
        for (place, finding) in record.findings.iter().enumerate() {
            triage.file(record.sites.sightings(&record.graph, place));
            triage.cases[place].confirmations = match finding.verdict {
                Verdict::NotReplayed => 0,
                Verdict::NotReproduced => MOST_CONFIRMATIONS - 1,
                Verdict::Reproduced | Verdict::Minimal => MOST_CONFIRMATIONS,
            };
            if matches!(finding.verdict, Verdict::NotReplayed | Verdict::Reproduced) {
                triage.overdue.push(place);
            }
        }
        triage
    }

    /// Deals with the sightings since the last call.
    pub fn attend<T: Target>(&mut self, walker: &mut Walker<T>) -> Result<(), Ended<T::Error>> {
        loop {
            let mut due = self.file(walker.take_sightings());
            due.append(&mut self.overdue);
            if due.is_empty() {
                return Ok(());
            }
            due.sort_by_key(|case| walker.record().findings[*case].fault.severity);
            let fails = walker.record().findings_of(Severity::Failure).any(Finding::reproduced);
            let allowance = if fails { WHILE_EXPLORING } else { UNTIL_ONE_IS_CONFIRMED };
            due.into_iter().try_for_each(|case| self.work_on(walker, case, allowance))?;
        }
    }

    /// Finishes what the shares cut short, and tries the shortest ways of the finished map.
    pub fn finish<T: Target>(&mut self, walker: &mut Walker<T>) -> Result<(), Ended<T::Error>> {
        self.file(walker.take_sightings());
        let mut case = 0;
        while case < self.cases.len() {
            self.work_on(walker, case, WITH_NOTHING_ELSE_TO_DO)?;
            self.file(walker.take_sightings());
            case += 1;
        }
        Ok(())
    }

    /// Returns the cases about which the sightings say something new.
    fn file(&mut self, sightings: Vec<Sighting>) -> Vec<usize> {
        let mut due = Vec::new();
        for Sighting { finding, walk } in sightings {
            self.cases.resize_with(self.cases.len().max(finding + 1), Case::default);
            let case = &mut self.cases[finding];
            let new_site = walk.last().filter(|last| {
                let is_known = |site: &Footstep| site.from == last.from && site.step == last.step;
                case.sites.len() < MOST_SITES && !case.sites.iter().any(is_known)
            });
            if new_site.is_some() || case.confirmations < MOST_CONFIRMATIONS {
                due.push(finding);
            }
            case.sites.extend(new_site.cloned());
            if case.lead.as_ref().is_none_or(|lead| walk.len() < lead.len()) {
                case.lead = Some(walk);
            }
        }
        due
    }

    fn work_on<T: Target>(
        &mut self,
        walker: &mut Walker<T>,
        case: usize,
        allowance: Allowance,
    ) -> Result<(), Ended<T::Error>> {
        let (confirming, shrinking) = match walker.record().findings[case].fault.severity {
            Severity::Failure => (allowance.confirming, allowance.shrinking),
            Severity::Warning => (allowance.warnings, allowance.shrinking_warnings),
        };
        if !walker.record().findings[case].reproduced() {
            self.confirm(walker, case, confirming)?;
        } else if self.can_afford(walker, shrinking) {
            self.try_a_shorter_way(walker, case)?;
        }
        let finding = &walker.record().findings[case];
        if finding.verdict == Verdict::Reproduced {
            let finished = shrink(finding.steps.clone(), |candidate| {
                let shown = self.shown_by.get(&fingerprint(candidate));
                if shown.is_some_and(|findings| !findings.contains(&case)) {
                    return Ok(Trial::Passes);
                }
                if !self.can_afford(walker, shrinking) {
                    return Ok::<_, Ended<T::Error>>(Trial::Unaffordable);
                }
                Ok(self.replay(walker, case, candidate)?.map_or(Trial::Passes, Trial::Fails))
            })?;
            if finished {
                judge(walker, case, Verdict::Minimal, None)?;
            }
        }
        Ok(())
    }

    /// The map's own route comes first, since it is usually far shorter than the walk was.
    fn confirm<T: Target>(
        &mut self,
        walker: &mut Walker<T>,
        case: usize,
        share: f64,
    ) -> Result<(), Ended<T::Error>> {
        let has_tries = self.cases[case].confirmations < MOST_CONFIRMATIONS;
        if !has_tries || !self.can_afford(walker, share) {
            return Ok(());
        }
        let Some(walk) = self.cases[case].lead.take() else { return Ok(()) };
        self.cases[case].confirmations += 1;
        let whole: Vec<Step> = walk.iter().map(|past| past.step.clone()).collect();
        let direct = shortest_way(walker.graph(), walk.last().into_iter());
        let mut candidates = Vec::from_iter(direct.filter(|steps| steps.len() < whole.len()));
        let shortened = without_loops(walker.graph(), &walk, |past| past.from);
        candidates.extend([shortened.into_iter().map(|past| past.step.clone()).collect(), whole]);
        candidates.dedup();
        for candidate in candidates {
            if self.replay(walker, case, &candidate)?.is_some() {
                self.cases[case].confirmations = MOST_CONFIRMATIONS;
                return Ok(());
            }
        }
        Ok(judge(walker, case, Verdict::NotReproduced, None)?)
    }

    fn try_a_shorter_way<T: Target>(
        &mut self,
        walker: &mut Walker<T>,
        case: usize,
    ) -> Result<(), Ended<T::Error>> {
        let best = walker.record().findings[case].steps.len();
        let Case { sites, replayed, .. } = &self.cases[case];
        let way = shortest_way(walker.graph(), sites.iter());
        if let Some(way) = way.filter(|way| way.len() < best && !replayed.contains(way)) {
            self.cases[case].replayed.push(way.clone());
            self.replay(walker, case, &way)?;
        }
        Ok(())
    }

    /// Returns the steps by which the fault came back, which are now the finding's.
    fn replay<T: Target>(
        &mut self,
        walker: &mut Walker<T>,
        case: usize,
        steps: &[Step],
    ) -> Result<Option<Vec<Step>>, Ended<T::Error>> {
        let id = walker.record().findings[case].id.clone();
        let (before, known) = (walker.spending(), walker.record().findings.len());
        let earlier = walker.sightings().len();
        // Only a replay at a user's pace confirms a finding. Shrinking it may hurry.
        let is_hasty = walker.record().findings[case].reproduced();
        walker.allow_haste(is_hasty);
        let replayed = play(walker, steps, &id)?;
        walker.allow_haste(true);
        let sightings = walker.sightings()[earlier..].to_vec();
        if replayed.fault.is_some() {
            judge(walker, case, Verdict::Reproduced, Some(replayed.performed.clone()))?;
            walker.picture(&crate::PictureOf::Finding(id))?;
        } else {
            let shown = sightings.iter().map(|sighting| sighting.finding).collect();
            self.shown_by.insert(fingerprint(steps), shown);
        }
        // A replay for one finding is as good a replay for any other that it brings back.
        for Sighting { finding, walk } in sightings.into_iter().filter(|seen| seen.finding < known)
        {
            let steps: Vec<Step> = walk.into_iter().map(|past| past.step).collect();
            let other = &walker.record().findings[finding];
            let is_better =
                if other.reproduced() { steps.len() < other.steps.len() } else { !is_hasty };
            if is_better && replayed.performed.starts_with(&steps) {
                judge(walker, finding, Verdict::Reproduced, Some(steps))?;
            }
        }
        self.spent.add_between(before, walker.spending());
        Ok(replayed.fault.map(|_| replayed.performed))
    }

    fn can_afford<T: Target>(&self, walker: &Walker<T>, share: f64) -> bool {
        walker.budget().share(self.spent) < share
    }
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
fn shortest_way<'a>(
    graph: &Graph,
    sites: impl Iterator<Item = &'a Footstep> + Clone,
) -> Option<Vec<Step>> {
    let mut search = Search::from(graph, None);
    let site_in = |state: StateId| sites.clone().find(|site| graph[site.from].state == state);
    let site = search.by_ref().find_map(|(state, _)| site_in(state))?;
    let actions = search.route_to(graph[site.from].state).into_iter().filter_map(|leg| leg.action);
    let steps =
        actions.map(|id| Step { key: graph[id].key.clone(), label: graph[id].label.clone() });
    Some(steps.chain([site.step.clone()]).collect())
}
