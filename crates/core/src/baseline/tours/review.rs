//! The review of tours: [`propose`] compares tours that were recorded again with the accepted ones
//! and asks about each difference once, and [`restore`] undoes the changes that were not accepted.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::compare::{Comparer, derails};
use super::graph::{BaselineGraph, StopId, Transition};
use super::listing::Listing;
use super::missing_action;
use crate::baseline::diff::hunks;
use crate::baseline::lines::{kind_of, without_numbers};
use crate::baseline::{
    Answer, Baseline, Decision, Difference, Masks, Proposal, Question, Stop, Tally, Topic, Tour,
    outcome_mut,
};

/// The new baseline's first tours are the old one's, in order. `indices` gives the new index of each
/// old stop.
pub(super) fn propose(
    old: Baseline,
    mut new: Baseline,
    indices: Vec<Vec<Option<usize>>>,
    masks: &Masks,
) -> Proposal {
    let mut review = Review {
        old: BaselineGraph::of(&old),
        new: BaselineGraph::of(&new),
        masks,
        questions: Vec::new(),
        decisions: FxHashMap::default(),
        tally: Tally::default(),
    };
    (0..old.tours.len()).for_each(|tour| review.compare_tour(tour, &indices[tour]));
    review.ask_about_the_rest();
    let Review { mut questions, decisions, tally, .. } = review;
    for ((state, key), decision) in decisions {
        let outcome = outcome_mut(&mut new.states, &state, &key);
        outcome.into_iter().for_each(|outcome| outcome.decision = decision);
    }
    questions
        .sort_by_key(|question| (matches!(question.topic, Topic::New(_)), question.group.clone()));
    let tally = Tally { asked: questions.len() as u64, ..tally };
    Proposal { old, new, questions, tally, indices, ..Proposal::default() }
}

struct Review<'a> {
    old: BaselineGraph<'a>,
    new: BaselineGraph<'a>,
    masks: &'a Masks,
    questions: Vec<Question>,
    /// The decisions on the new baseline's transitions that need no question of their own.
    decisions: FxHashMap<Transition, Decision>,
    tally: Tally,
}

impl Review<'_> {
    fn compare_tour(&mut self, tour: usize, indices: &[Option<usize>]) {
        let old = &self.old.baseline.tours[tour];
        for (stop, was) in old.stops.iter().enumerate() {
            let id = (tour, stop);
            let decision = self.old.decision(id);
            let Some(new_id) = indices[stop].map(|stop| (tour, stop)) else {
                // A missing control already showed as a change on an earlier screen, unless it was
                // in a row of data.
                let is_explained = self.new.baseline.has_lasting_data
                    || self.questions.iter().any(|asked| asked.is_about(tour));
                if !is_explained && decision == Decision::Accepted {
                    self.note_change(id, missing_action(&self.old.step(id).label));
                }
                return;
            };
            let is = self.new.stop(new_id);
            let is_newly_traced =
                self.new.baseline.has_lasting_data != self.old.baseline.has_lasting_data;
            let comparer =
                Comparer { volatile: &self.new.volatile, masks: self.masks, is_newly_traced };
            let difference = comparer.between(old, was, comparer.stored(is), &is.effects);
            let is_detour = || self.old.is_another_state(id, &Listing::from_stored(&is.lines));
            let has_derailed = (!difference.is_empty() && is_detour())
                || derails(&difference, self.old.lines_before(id), &was.lines);
            match decision {
                Decision::Accepted => {
                    let is_first =
                        self.decisions.insert(self.new.transition(new_id), decision).is_none();
                    self.tally.confirmed += u64::from(is_first && difference.is_empty());
                    self.tally.predicted += u64::from(!is_first && difference.is_empty());
                    self.note_change(id, difference);
                }
                Decision::Rejected if difference.is_empty() => {
                    _ = self.decisions.insert(self.new.transition(new_id), decision)
                }
                // It gets a new question, and the later stops may depend on the answer.
                _ if !difference.is_empty() => return,
                _ => {}
            }
            if has_derailed {
                return;
            }
        }
    }

    fn note_change(&mut self, id: StopId, mut difference: Difference) {
        for question in &mut self.questions {
            if let (Topic::ChangedTours(tours), true) =
                (&mut question.topic, difference.overlaps(&question.difference))
            {
                tours.extend((!tours.contains(&id.0)).then_some(id.0));
                difference = difference.without(&question.difference);
            }
        }
        if !difference.is_empty() {
            let steps = steps_to(&self.old, self.old.exact_routes(|_| true)(id), id);
            let topic = Topic::ChangedTours(vec![id.0]);
            self.questions.push(Question { group: "changes".into(), steps, difference, topic });
        }
    }

    /// An action that has the same effect in several states is one question.
    fn ask_about_the_rest(&mut self) {
        let effect_at = |graph: &BaselineGraph, id: StopId| {
            let mut effect = Difference::between(graph.lines_before(id), &graph.stop(id).lines);
            effect.extra.extend(graph.stop(id).effects.iter().cloned());
            effect
        };
        // A line that was asked about as a change does not make an outcome new as well.
        let changes = self.questions.iter().map(|asked| &asked.difference);
        let sides = changes.flat_map(|change| [&change.missing, &change.extra]);
        let changed: BTreeSet<String> = sides.flatten().cloned().collect();
        let similarity_key = |key: &str, effect: &Difference| {
            let sides = [&effect.missing, &effect.extra].map(|lines| {
                let others = lines.iter().filter(|line| !changed.contains(*line));
                others.map(|line| without_numbers(line)).collect::<BTreeSet<_>>()
            });
            (key.to_owned(), sides)
        };
        let mut answered = FxHashMap::default();
        let mut note_answer = |graph: &BaselineGraph, id: StopId, decision: Decision| {
            answered.insert(similarity_key(&graph.stop(id).key, &effect_at(graph, id)), decision);
        };
        // The stops past a break in an old tour have their answers too.
        for id in self.old.stop_ids().filter(|id| self.old.decision(*id) != Decision::Unreviewed) {
            note_answer(&self.old, id, self.old.decision(id));
        }
        for id in self.new.stop_ids() {
            if let Some(decision) = self.decisions.get(&self.new.transition(id)) {
                note_answer(&self.new, id, *decision);
            }
        }
        let route_to = self.new.exact_routes(|_| true);
        let (mut asked, mut met) = (FxHashMap::default(), BTreeSet::new());
        for id in self.new.stop_ids() {
            let transition = self.new.transition(id);
            if self.decisions.contains_key(&transition) {
                continue;
            }
            self.tally.predicted += 1;
            let difference = effect_at(&self.new, id);
            let like = similarity_key(&transition.1, &difference);
            if !met.insert(transition.clone()) {
                continue;
            } else if let Some(decision) = answered.get(&like) {
                self.decisions.insert(transition, *decision);
                continue;
            }
            let question = *asked.entry(like).or_insert_with(|| {
                self.tally.predicted -= 1;
                let (group, steps) =
                    (format!("new in {}", transition.0), steps_to(&self.new, route_to(id), id));
                let topic = Topic::New(Vec::new());
                self.questions.push(Question { group, steps, difference, topic });
                self.questions.len() - 1
            });
            if let Topic::New(outcomes) = &mut self.questions[question].topic {
                outcomes.push(transition);
            }
        }
    }
}

impl Question {
    fn is_about(&self, tour: usize) -> bool {
        matches!(&self.topic, Topic::ChangedTours(tours) if tours.contains(&tour))
    }
}

/// The route must pass the very screens that were recorded, so that the question's text is what its
/// steps show.
fn steps_to(graph: &BaselineGraph, route: Option<Vec<StopId>>, id: StopId) -> Vec<String> {
    route.into_iter().flatten().chain([id]).skip(1).map(|id| graph.step(id).label).collect()
}

/// Puts back the old tours whose change was not accepted, so that it goes on failing.
pub(in crate::baseline) fn restore(
    new: &mut Baseline,
    old: &Baseline,
    indices: &[Vec<Option<usize>>],
    answered: &[(Question, Answer)],
) {
    let changes_in = |tour: usize, is_accepted: bool| -> Vec<&Difference> {
        let about = answered.iter().filter(|(question, answer)| {
            (*answer == Answer::Accept) == is_accepted && question.is_about(tour)
        });
        about.map(|(question, _)| &question.difference).collect()
    };
    let restored: Vec<usize> =
        (0..old.tours.len()).filter(|tour| !changes_in(*tour, false).is_empty()).collect();
    let (graph, mut refused_stops) = (BaselineGraph::of(old), Vec::new());
    for &index in &restored {
        let today = std::mem::take(&mut new.tours[index].stops);
        let today =
            Vec::from_iter(indices[index].iter().map_while(|at| today.get((*at)?).cloned()));
        let stops = merged(&graph, index, &today, &changes_in(index, true));
        for stop in 0..stops.len() {
            new.copy_outcome(old, Baseline::state_before(&stops, stop), &stops[stop].key);
        }
        let pairs = today.into_iter().zip(&stops);
        refused_stops.extend(pairs.filter(|(is, was)| is.lines != was.lines).map(|(is, _)| is));
        new.tours[index] = Tour { stops, ..old.tours[index].clone() };
    }

    // Another tour that showed such a change would fail once it is put right.
    let old_stops: BTreeSet<_> = old.stops().map(|stop| (&stop.key, &stop.lines)).collect();
    let old_lines: BTreeSet<_> = old_stops.iter().flat_map(|(_, lines)| *lines).collect();
    let refused =
        restored.iter().flat_map(|tour| changes_in(*tour, false)).flat_map(|change| &change.extra);
    let refused_lines: BTreeSet<_> = refused.filter(|line| !old_lines.contains(line)).collect();
    let is_refused = |stop: &Stop| {
        (refused_stops.contains(stop) && !old_stops.contains(&(&stop.key, &stop.lines)))
            || stop.lines.iter().any(|line| refused_lines.contains(line))
    };
    for (_, tour) in new.tours.iter_mut().enumerate().filter(|(at, _)| !restored.contains(at)) {
        tour.stops.truncate(tour.stops.iter().position(is_refused).unwrap_or(usize::MAX));
    }
}

/// The old tour with the accepted changes applied. It ends where one of them blocks it.
fn merged(
    old: &BaselineGraph,
    index: usize,
    today: &[Stop],
    accepted: &[&Difference],
) -> Vec<Stop> {
    let was = &old.baseline.tours[index].stops;
    let mut tour = was.to_vec();
    for at in 0..tour.len() {
        let (before, merged_before) = match at.checked_sub(1) {
            Some(before) => (&was[before].lines[..], &tour[before].lines[..]),
            None => (&[][..], &[][..]),
        };
        let Some(is) = today.get(at) else {
            let lost = Difference::between(before, merged_before).missing;
            if lost.iter().any(|line| !["text", "heading", "title"].contains(&kind_of(line))) {
                tour.truncate(at);
            } else {
                tour[at..].iter_mut().for_each(|stop| stop.lines = reworded(&stop.lines, accepted));
            }
            break;
        };
        // A step follows its control's new name once that is accepted.
        let name = is.key.split('"').nth(1).unwrap_or_default();
        if accepted.iter().flat_map(|change| &change.extra).any(|line| line.contains(name)) {
            tour[at].key.clone_from(&is.key);
        }
        let updated = |old: &[String], new: &[String]| {
            accepted.iter().fold(old.to_vec(), |lines, change| partly_updated(&lines, new, change))
        };
        tour[at].lines = updated(&was[at].lines, &is.lines);
        tour[at].effects = updated(&was[at].effects, &is.effects);
        let taken = Difference::between(&was[at].lines, &tour[at].lines);
        let is_detour = old.is_another_state((index, at), &Listing::from_stored(&tour[at].lines));
        if (is_detour && !taken.is_empty()) || derails(&taken, before, &was[at].lines) {
            tour.truncate(at + 1);
            break;
        }
    }
    tour
}

/// Applies the accepted rewordings to a screen that cannot be reached today.
fn reworded(lines: &[String], accepted: &[&Difference]) -> Vec<String> {
    let rewordings = accepted.iter().filter(|change| change.missing.len() == change.extra.len());
    let pairs: Vec<_> =
        rewordings.flat_map(|change| change.missing.iter().zip(&change.extra)).collect();
    lines
        .iter()
        .map(|line| pairs.iter().find(|pair| pair.0 == line).map_or(line, |pair| pair.1).clone())
        .collect()
}

/// The `old` lines, with those mismatches taken from `new` that belong to the accepted difference.
fn partly_updated(old: &[String], new: &[String], accepted: &Difference) -> Vec<String> {
    let mut lines = old.to_vec();
    for (was, is) in hunks(old, new).into_iter().rev() {
        let mismatch = Difference { missing: old[was.clone()].to_vec(), extra: new[is].to_vec() };
        let Difference { missing: kept, extra: refused } = mismatch.without(accepted);
        let taken = mismatch.extra.into_iter().filter(|line| !refused.contains(line));
        lines.splice(was, taken.chain(kept));
    }
    lines
}
