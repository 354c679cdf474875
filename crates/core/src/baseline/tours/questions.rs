//! Compares tours that were recorded again with the accepted ones, and asks about each thing once.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::atlas::{Atlas, Place, Transition};
use super::compare::{Comparer, derails};
use super::listing::Listing;
use super::missing_action;
use crate::baseline::lines::without_numbers;
use crate::baseline::{Baseline, Difference, Masks, Proposal, Question, Standing, Tally, Topic};

/// The first of the new baseline's tours are the old one's, in their order, with their stops at `places`.
pub(super) fn raise(
    old: Baseline,
    mut new: Baseline,
    places: Vec<Vec<Option<usize>>>,
    masks: &Masks,
) -> Proposal {
    let mut asking = Asking {
        old: Atlas::of(&old),
        new: Atlas::of(&new),
        masks,
        questions: Vec::new(),
        standings: FxHashMap::default(),
        tally: Tally::default(),
    };
    (0..old.tours.len()).for_each(|tour| asking.compare_tour(tour, &places[tour]));
    asking.ask_about_the_rest();
    let Asking { mut questions, standings, tally, .. } = asking;
    for ((state, key), standing) in standings {
        let outcome = new.states.get_mut(&state).and_then(|state| state.outcomes.get_mut(&key));
        outcome.into_iter().for_each(|outcome| outcome.standing = standing);
    }
    questions
        .sort_by_key(|question| (matches!(question.topic, Topic::New(_)), question.group.clone()));
    let tally = Tally { asked: questions.len() as u64, ..tally };
    Proposal { old, new, questions, tally, places, ..Proposal::default() }
}

struct Asking<'a> {
    old: Atlas<'a>,
    new: Atlas<'a>,
    masks: &'a Masks,
    questions: Vec<Question>,
    /// Of the new baseline's transitions that need no question of their own.
    standings: FxHashMap<Transition, Standing>,
    tally: Tally,
}

impl Asking<'_> {
    fn compare_tour(&mut self, tour: usize, places: &[Option<usize>]) {
        let old = &self.old.baseline.tours[tour];
        for (stop, was) in old.stops.iter().enumerate() {
            let place = (tour, stop);
            let standing = self.old.standing(place);
            let Some(new_place) = places[stop].map(|stop| (tour, stop)) else {
                // A control that has gone was missed on a screen before, unless it was among the data.
                let is_explained = self.new.baseline.has_lasting_data
                    || self.questions.iter().any(|asked| asked.is_about(tour));
                if !is_explained && standing == Standing::Accepted {
                    self.note_change(place, missing_action(&self.old.step(place).label));
                }
                return;
            };
            let is = self.new.stop(new_place);
            let is_newly_traced =
                self.new.baseline.has_lasting_data != self.old.baseline.has_lasting_data;
            let comparer =
                Comparer { volatile: &self.new.volatile, masks: self.masks, is_newly_traced };
            let difference = comparer.difference_of_stops(old, was, is);
            let is_detour = || self.old.is_another_state(place, &Listing::from_stored(&is.lines));
            let has_derailed = (!difference.is_empty() && is_detour())
                || derails(&difference, self.old.lines_before(place), &was.lines);
            match standing {
                Standing::Accepted => {
                    let is_first =
                        self.standings.insert(self.new.transition(new_place), standing).is_none();
                    self.tally.confirmed += u64::from(is_first && difference.is_empty());
                    self.tally.predicted += u64::from(!is_first && difference.is_empty());
                    self.note_change(place, difference);
                }
                Standing::Rejected if difference.is_empty() => {
                    _ = self.standings.insert(self.new.transition(new_place), standing)
                }
                // It is asked about anew, and what follows may rest on it.
                _ if !difference.is_empty() => return,
                _ => {}
            }
            if has_derailed {
                return;
            }
        }
    }

    fn note_change(&mut self, place: Place, mut difference: Difference) {
        for question in &mut self.questions {
            if let (Topic::ChangedTours(tours), true) =
                (&mut question.topic, difference.overlaps(&question.difference))
            {
                tours.extend((!tours.contains(&place.0)).then_some(place.0));
                difference = difference.without(&question.difference);
            }
        }
        if !difference.is_empty() {
            let steps = steps_to(&self.old, self.old.exact_ways(|_| true)(place), place);
            self.questions.push(Question {
                group: "changes".into(),
                steps,
                difference,
                topic: Topic::ChangedTours(vec![place.0]),
            });
        }
    }

    /// An action that has the same effect in several states is one question.
    fn ask_about_the_rest(&mut self) {
        let effect_at = |atlas: &Atlas, place: Place| {
            let mut effect =
                Difference::between(atlas.lines_before(place), &atlas.stop(place).lines);
            effect.extra.extend(atlas.stop(place).effects.iter().cloned());
            effect
        };
        // A line that was asked about as a change does not make an outcome new as well.
        let sides = self
            .questions
            .iter()
            .flat_map(|asked| [&asked.difference.missing, &asked.difference.extra]);
        let changed: BTreeSet<String> = sides.flatten().cloned().collect();
        let likeness = |key: &str, effect: &Difference| {
            let sides = [&effect.missing, &effect.extra].map(|lines| {
                let others = lines.iter().filter(|line| !changed.contains(*line));
                others.map(|line| without_numbers(line)).collect::<BTreeSet<_>>()
            });
            (key.to_owned(), sides)
        };
        let mut answered = FxHashMap::default();
        // What lies past a break in an old tour has its answer too.
        for place in
            self.old.places().filter(|place| self.old.standing(*place) != Standing::Unreviewed)
        {
            answered.insert(
                likeness(&self.old.stop(place).key, &effect_at(&self.old, place)),
                self.old.standing(place),
            );
        }
        for place in self.new.places() {
            if let Some(standing) = self.standings.get(&self.new.transition(place)) {
                answered.insert(
                    likeness(&self.new.stop(place).key, &effect_at(&self.new, place)),
                    *standing,
                );
            }
        }
        let way_to = self.new.exact_ways(|_| true);
        let (mut asked, mut met) = (FxHashMap::default(), BTreeSet::new());
        for place in self.new.places() {
            let transition = self.new.transition(place);
            if self.standings.contains_key(&transition) {
                continue;
            }
            self.tally.predicted += 1;
            let difference = effect_at(&self.new, place);
            let like = likeness(&transition.1, &difference);
            if !met.insert(transition.clone()) {
                continue;
            } else if let Some(standing) = answered.get(&like) {
                self.standings.insert(transition, *standing);
                continue;
            }
            let question = *asked.entry(like).or_insert_with(|| {
                self.tally.predicted -= 1;
                let (group, steps) =
                    (format!("new in {}", transition.0), steps_to(&self.new, way_to(place), place));
                self.questions.push(Question {
                    group,
                    steps,
                    difference,
                    topic: Topic::New(Vec::new()),
                });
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

/// The way is by the very screens that were recorded, so that the text is what these steps show.
fn steps_to(atlas: &Atlas, way: Option<Vec<Place>>, place: Place) -> Vec<String> {
    way.into_iter().flatten().chain([place]).skip(1).map(|place| atlas.step(place).label).collect()
}
