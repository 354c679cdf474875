//! Follows a baseline's tours in today's app, and finds the causes of what differs.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::atlas::{Atlas, Place, Transition};
use super::{Seen, compare, derails, take};
use crate::baseline::{Baseline, Change, Checked, Difference, Masks, Standing, Tally};
use crate::explore::{Explorer, Walker};
use crate::journal::{Ended, Journal, conclude};
use crate::screen::Level;
use crate::{Budget, Event, PictureOf, RunError, RunInfo, Sink, StopReason, Target};

/// Each return to a broken tour costs a reset. Past this many, the rest of it stays unchecked.
const MOST_RETURNS: u32 = 40;
/// An app that differs in more ways than this is another app.
const MOST_CHANGES: usize = 30;

/// What a run does once the baseline is checked.
#[derive(Clone, Copy)]
pub enum Afterwards {
    Stop,
    /// For what is left of the budget.
    Explore,
    ExploreFor(Duration),
}

pub fn check<T: Target>(
    target: &mut T,
    (info, level): (RunInfo, Level),
    (baseline, masks): (&Baseline, &Masks),
    afterwards: Afterwards,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<StopReason, RunError<T::Error>> {
    baseline.tours.iter().flatten().for_each(|stop| target.recall(&stop.key));
    let journal = Journal::start(info, sink, budget).map_err(RunError::Sink)?;
    let mut explorer = Explorer::over(Walker::describing(target, journal, level), level);
    let mut checker = Checker::new(baseline, masks);
    let mut known_transitions = None;
    let result = checker.run(&mut explorer.walker).and_then(|()| {
        explorer.walker.emit(Event::Checked(Box::new(checker.account(0))))?;
        known_transitions = Some(explorer.walker.graph().transitions());
        if let Afterwards::ExploreFor(time) = afterwards {
            budget.end_in(time);
        }
        explorer.catch_up();
        match afterwards {
            Afterwards::Stop => explorer.settle_findings().map(|()| StopReason::Exhausted),
            Afterwards::Explore | Afterwards::ExploreFor(_) => explorer.run(&[]),
        }
    });
    conclude(result, |reason| {
        let explored = known_transitions.filter(|_| !matches!(afterwards, Afterwards::Stop));
        let new =
            explored.map_or(0, |known| explorer.walker.graph().transitions().saturating_sub(known));
        // An app that never opened leaves no run.
        if explorer.walker.graph().reset.attempts > 0 {
            let is_cut_short = known_transitions.is_none();
            let checked = Checked { is_cut_short, ..checker.account(new as u64) };
            explorer.walker.emit(Event::Checked(Box::new(checked)))?;
        }
        explorer.walker.finish(reason)
    })
}

/// A difference that has come back once.
struct Cause {
    difference: Difference,
    is_rejected: bool,
    /// The stops that showed it, each with the way by which it was reached.
    sightings: BTreeMap<Place, Vec<Place>>,
    /// The stops by which the app showed it last.
    way: Vec<Place>,
    /// It did not come back at the last try.
    is_flaky: bool,
}

struct Checker<'a> {
    atlas: Atlas<'a>,
    masks: &'a Masks,
    causes: Vec<Cause>,
    /// The transitions that do not lead where they did, with the cause if that is a change.
    blocked: BTreeMap<Transition, Option<usize>>,
    /// How often each transition did as expected. 0 for one that only showed a change.
    checked: BTreeMap<Transition, u64>,
    reached: BTreeSet<&'a str>,
    /// The stops since the last reset.
    way: Vec<Place>,
    returns: u32,
}

impl<'a> Checker<'a> {
    fn new(baseline: &'a Baseline, masks: &'a Masks) -> Self {
        let (causes, blocked, checked, reached, way) = Default::default();
        Self {
            atlas: Atlas::of(baseline),
            masks,
            causes,
            blocked,
            checked,
            reached,
            way,
            returns: 0,
        }
    }

    fn run<T: Target>(&mut self, walker: &mut Walker<T>) -> Result<(), Ended<T::Error>> {
        for (tour, stops) in self.atlas.baseline.tours.iter().enumerate() {
            let (mut next, mut is_exact) = (Some(0), true);
            self.way.clear();
            while let Some(stop) =
                next.filter(|stop| *stop < stops.len() && self.causes.len() < MOST_CHANGES)
            {
                walker.allow_haste(true);
                next = if self.visit(walker, (tour, stop), &mut is_exact)? {
                    Some(stop + 1)
                } else {
                    is_exact = false;
                    self.find_way_back(walker, (tour, stop + 1))?
                };
                if walker.record().coverage.timeline.is_empty() && stop == 0 {
                    walker.measure()?;
                }
            }
        }
        (0..self.causes.len()).try_for_each(|cause| self.shorten(walker, cause))
    }

    /// Returns whether the tour can go on from here. It `is_exact` while all has been as recorded.
    fn visit<T: Target>(
        &mut self,
        walker: &mut Walker<T>,
        place: Place,
        is_exact: &mut bool,
    ) -> Result<bool, Ended<T::Error>> {
        let (stop, transition) = (self.atlas.stop(place), self.atlas.transition(place));
        let standing = self
            .atlas
            .baseline
            .outcome(&transition.0, &transition.1)
            .map_or(Standing::Accepted, |outcome| outcome.standing);
        let mut seen = take(walker, &stop.key)?.1;
        self.way.push(place);
        let mut news = self.unexplained(place, &seen);
        // Off the recorded way, only what no way could excuse is a change.
        let counts = |checker: &Self, news: &Difference| {
            !news.is_empty()
                && (*is_exact
                    || (seen_anything(news) && !checker.atlas.evident_part(place, news).is_empty()))
        };
        if standing == Standing::Accepted && counts(self, &news) {
            seen = self.replay(walker, &self.way.clone())?;
            let again = self.unexplained(place, &seen);
            if counts(self, &again) && again.overlaps(&news) {
                self.add_cause(again, false);
            }
            news = self.unexplained(place, &seen);
        }
        let difference = self.difference(place, &seen);
        if standing == Standing::Rejected
            && news.is_empty()
            && seen.is_some()
            && !self.blocked.contains_key(&transition)
        {
            let effect = Difference::between(self.atlas.lines_before(place), &stop.lines);
            if !self.causes.iter().any(|cause| {
                cause.is_rejected
                    && (cause.difference == effect
                        || cause.way.last().map(|last| self.atlas.transition(*last)).as_ref()
                            == Some(&transition))
            }) {
                self.add_cause(effect, true);
            }
        }

        let mut last_cause = None;
        for (index, cause) in
            self.causes.iter_mut().enumerate().filter(|(_, cause)| !cause.is_rejected)
        {
            if difference.overlaps(&cause.difference) {
                cause.sightings.entry(place).or_insert_with(|| self.way.clone());
                last_cause = Some(index);
            }
        }
        *self.checked.entry(transition.clone()).or_default() += u64::from(difference.is_empty());
        let is_off =
            seen.is_none() || derails(&difference, self.atlas.lines_before(place), &stop.lines);
        if is_off {
            let cause = last_cause.or(self.latest_cause_on_the_way());
            self.blocked.entry(transition).or_insert(cause);
        } else {
            self.reached.insert(&stop.state);
        }
        // What the app holds unseen may differ after a difference, unless that was there from the start.
        *is_exact &= difference.is_empty() || self.is_there_from_the_start(&difference);
        Ok(!is_off && news.is_empty())
    }

    fn is_there_from_the_start(&self, difference: &Difference) -> bool {
        let at_start =
            self.causes.iter().filter(|cause| cause.sightings.keys().any(|(_, stop)| *stop == 0));
        at_start.fold(difference.clone(), |rest, cause| rest.without(&cause.difference)).is_empty()
    }

    fn latest_cause_on_the_way(&self) -> Option<usize> {
        self.way.iter().rev().find_map(|place| {
            self.causes.iter().rposition(|cause| cause.sightings.contains_key(place))
        })
    }

    fn add_cause(&mut self, difference: Difference, is_rejected: bool) {
        let sightings =
            BTreeMap::from_iter(self.way.last().map(|place| (*place, self.way.clone())));
        self.causes.push(Cause {
            difference,
            is_rejected,
            sightings,
            way: self.way.clone(),
            is_flaky: false,
        });
    }

    fn difference(&self, place: Place, seen: &Seen) -> Difference {
        match seen {
            Some(lines) => compare(
                &self.atlas.stop(place).lines,
                lines,
                &self.atlas.baseline.fleeting,
                self.masks,
            ),
            None => Difference {
                missing: vec![format!("{ACTION} {}", self.atlas.step(place).label)],
                extra: Vec::new(),
            },
        }
    }

    fn unexplained(&self, place: Place, seen: &Seen) -> Difference {
        // A control that has gone or was renamed was missed on the screen before.
        if seen.is_none() && self.latest_cause_on_the_way().is_some() {
            return Difference::default();
        }
        let changes = self.causes.iter().filter(|cause| !cause.is_rejected);
        changes.fold(self.difference(place, seen), |rest, cause| rest.without(&cause.difference))
    }

    /// Takes the stops from a fresh start, as a user would. `None` if one cannot be taken.
    fn replay<T: Target>(
        &self,
        walker: &mut Walker<T>,
        way: &[Place],
    ) -> Result<Seen, Ended<T::Error>> {
        walker.allow_haste(false);
        let mut seen = None;
        for place in way {
            seen = take(walker, &self.atlas.stop(*place).key)?.1;
            if seen.is_none() {
                break;
            }
        }
        Ok(seen)
    }

    /// Goes round what is blocked, to the next stop of the tour that is unchecked and can be reached.
    fn find_way_back<T: Target>(
        &mut self,
        walker: &mut Walker<T>,
        (tour, first): Place,
    ) -> Result<Option<usize>, Ended<T::Error>> {
        for stop in first..self.atlas.baseline.tours[tour].len() {
            let transition = self.atlas.transition((tour, stop));
            if self.checked.contains_key(&transition) || self.returns >= MOST_RETURNS {
                continue;
            }
            let is_open = |place: Place| !self.blocked.contains_key(&self.atlas.transition(place));
            let Some(way) = self.atlas.exact_ways(is_open)((tour, stop)) else { continue };
            self.returns += 1;
            let seen = self.replay(walker, &way)?;
            self.way = way;
            if seen.is_some() && self.unexplained((tour, stop - 1), &seen).is_empty() {
                return Ok(Some(stop));
            }
        }
        Ok(None)
    }

    /// Tries the shortest ways that could show the change, down to the one that did.
    fn shorten<T: Target>(
        &mut self,
        walker: &mut Walker<T>,
        index: usize,
    ) -> Result<(), Ended<T::Error>> {
        let cause = &self.causes[index];
        let exact_way = self.atlas.exact_ways(|_| true);
        let ending_at =
            |way: Option<Vec<Place>>, place: &Place| way.map(|way| [way, vec![*place]].concat());
        let evident = cause.sightings.keys().filter(|place| {
            !cause.is_rejected && !self.atlas.evident_part(**place, &cause.difference).is_empty()
        });
        let by_states = evident.filter_map(|place| {
            ending_at(self.atlas.way_to_state(self.atlas.state_before(*place)), place)
        });
        let by_screens =
            cause.sightings.keys().filter_map(|place| ending_at(exact_way(*place), place));
        let mut ways: Vec<(Vec<Place>, bool)> = Vec::new();
        ways.extend(by_screens.min_by_key(Vec::len).map(|way| (way, true)));
        ways.extend(by_states.min_by_key(Vec::len).map(|way| (way, false)));
        ways.retain(|(way, _)| way.len() < cause.way.len());
        ways.push((cause.way.clone(), true));
        ways.sort_by_key(|(way, _)| way.len());
        drop(exact_way);

        for (way, is_exact) in ways {
            let (seen, cause) = (self.replay(walker, &way)?, &self.causes[index]);
            let Some(&place) = way.last() else { continue };
            let difference = self.difference(place, &seen);
            let sought = if is_exact {
                cause.difference.clone()
            } else {
                self.atlas.evident_part(place, &cause.difference)
            };
            let is_shown = if cause.is_rejected {
                self.unexplained(place, &seen).is_empty()
            } else {
                sought.without(&difference).is_empty() || (is_exact && sought.overlaps(&difference))
            };
            if is_shown {
                let cause = &mut self.causes[index];
                // The numbers are those that these steps show.
                if is_exact && !cause.is_rejected {
                    cause.difference = difference.without(&difference.without(&cause.difference));
                }
                cause.way = way;
                let id = self.change(index).id;
                return Ok(walker.picture(&PictureOf::Change(id))?);
            }
        }
        self.causes[index].is_flaky = true;
        Ok(())
    }

    fn change(&self, index: usize) -> Change {
        let cause = &self.causes[index];
        let steps = cause.way.iter().skip(1).map(|place| self.atlas.step(*place)).collect();
        let transitions: BTreeSet<Transition> =
            cause.sightings.keys().map(|place| self.atlas.transition(*place)).collect();
        let mut difference = cause.difference.clone();
        if cause.is_rejected {
            let gone = std::mem::take(&mut difference.missing);
            difference.extra.extend(gone.into_iter().map(|line| format!("no more {line}")));
        }
        Change {
            is_rejected: cause.is_rejected,
            sightings: transitions.len() as u64,
            behind: self.behind(index),
            ..Change::new(steps, difference)
        }
    }

    /// The states that were not reached, and that the tours reach only after this cause blocks them.
    fn behind(&self, cause: usize) -> Vec<String> {
        let blocker =
            |place: Place| self.blocked.get(&self.atlas.transition(place)).copied().flatten();
        let is_behind = |name: &&String| {
            let mut way = self.atlas.way_to_state(name).into_iter().flatten();
            !self.reached.contains(name.as_str()) && way.find_map(blocker) == Some(cause)
        };
        self.atlas.baseline.states.keys().filter(is_behind).cloned().collect()
    }

    /// `new` is how many transitions exploring has added.
    fn account(&self, new: u64) -> Checked {
        let lasting = (0..self.causes.len()).filter(|index| !self.causes[*index].is_flaky);
        let changes: Vec<Change> = lasting.map(|index| self.change(index)).collect();
        let all: BTreeSet<Transition> =
            self.atlas.places().map(|place| self.atlas.transition(place)).collect();
        let confirmed = self.checked.values().filter(|times| **times > 0).count() as u64;
        let asked = new + changes.iter().filter(|change| !change.is_rejected).count() as u64;
        Checked {
            changes,
            tally: Tally {
                confirmed,
                predicted: self.checked.values().sum::<u64>() - confirmed,
                asked,
            },
            unchecked: (all.len() - self.checked.len()) as u64,
            is_cut_short: false,
            findings: self.atlas.baseline.findings.iter().cloned().collect(),
        }
    }
}

/// The kind of the line that stands for a step which could not be taken.
const ACTION: &str = "action";

fn seen_anything(difference: &Difference) -> bool {
    !difference.missing.iter().any(|line| line.starts_with(ACTION))
}
