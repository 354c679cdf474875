//! Replays a suspect on both builds, to tell a change from noise and to find its shortest steps.

use std::slice::from_ref;

use rustc_hash::FxHashSet;

use super::differences::{Item, as_difference};
use super::ledger::{Cause, Data, Rate, Suspect, page_of};
use super::side::Status;
use super::target::{Ending, Order, Paired};
use super::walk::{Move, Stop};
use crate::findings::{Trial, shrink};
use crate::{Fingerprint, PictureSize, Target};

/// A difference that shows in this many replays in a row is a change. A line that comes half of the
/// time in each build then passes for one once in 256 times.
const REPLAYS_IN_A_ROW: u32 = 4;
/// Each replay in which some line does not differ again starts that count anew, up to this many.
const MAX_REPLAYS: u32 = 10;
/// If more lines than this fail to differ again, the step went elsewhere, and they are no noise.
const MAX_VOLATILE: usize = 4;
/// A failure that the old build never shows is a change if the new one does in so many of those.
const SIGHTINGS_OF_A_FAILURE: u32 = 3;
/// A route may show only a part of a suspect. The rest is looked for this often.
const MAX_ROUNDS: usize = 3;
const MAX_TRIALS_OF_SHRINKING: u32 = 40;
const SHARE_FOR_SHRINKING: f64 = 0.2;
/// How often each build goes first before they are said to share data. A line that comes half of
/// the time does so by chance once in 256 times.
const TURNS_OF_A_PROBE: usize = 2;

/// The same moves, taken in both builds.
pub(super) struct Replay {
    pub moves: Vec<Move>,
    pub stops: Vec<Stop>,
    pub pictures: [Option<Vec<u8>>; 2],
}

impl Replay {
    fn before(&self, index: usize) -> Option<&Stop> {
        self.stops.get(index.checked_sub(1)?)
    }

    fn last(&self) -> usize {
        self.stops.len() - 1
    }
}

enum Verdict {
    /// These lines differ in the replay, and did so often enough.
    Confirmed(Vec<Item>, Replay, Rate),
    Noise,
    /// The last step could not be taken again.
    Unrepeatable,
}

impl<T: Target<Error: Send> + Send> Paired<'_, T> {
    /// Works off the probes, the second tries and the suspects. A suspect stays in the ledger until it is settled.
    pub(super) fn investigate(&mut self) -> Result<(), T::Error> {
        // Overtime is only for a verdict that is still open.
        while self.ledger.has_work()
            && (self.ledger.changes == 0 || self.budget.elapsed() < self.time)
        {
            if let Some(route) = self.ledger.probes.pop() {
                self.probe(&route)?;
            } else if let Some(route) = self.ledger.second_tries.pop() {
                let replay = self.replay(&route, Order::AtOnce, Ending::AtOnce)?;
                self.suspect_last_move(replay);
            } else if let Some(suspect) = self.ledger.suspects.pop_front()
                && let Err(error) = self.settle_suspect(&suspect)
            {
                self.ledger.suspects.push_front(suspect);
                return Err(error);
            }
        }
        Ok(())
    }

    /// For a replay that was not made for a suspect, and whose last move may differ all the same.
    fn suspect_last_move(&mut self, replay: Replay) {
        let (last, mut items) = (replay.last(), self.effect_of(&replay).unwrap_or_default());
        items.retain(|item| !self.ledger.puts_down_to_data(item));
        let state = replay.before(last).map(|before| before.new.shown.state).unwrap_or_default();
        self.ledger.suspects.push_back(Suspect {
            items,
            transition: (state, Fingerprint::of(&replay.moves[last].step.key)),
            routes: vec![replay.moves],
            is_a_guess: false,
            is_before_any_write: false,
        });
    }

    fn settle_suspect(&mut self, suspect: &Suspect) -> Result<(), T::Error> {
        let mut items = suspect.items.clone();
        for _ in 0..MAX_ROUNDS {
            items = self.ledger.unexplained(items);
            // It was seen before the addition wrote, so that does not explain it. No replay can tell now.
            if self.ledger.data == Data::Diverged && !items.is_empty() {
                self.ledger.leave_undecided(suspect, &items);
                return Ok(());
            }
            items.retain(|item| !self.ledger.puts_down_to_data(item));
            if items.is_empty() {
                return Ok(());
            }
            let (shown, mut verdict) = self.try_routes(suspect, &items)?;
            if matches!(verdict, Verdict::Noise) {
                verdict = self.look_for_a_failure(&suspect.routes[0], &shown)?;
            }
            match verdict {
                Verdict::Confirmed(confirmed, replay, rate) => {
                    self.add_cause(suspect, &confirmed, replay, rate)?
                }
                _ if suspect.is_a_guess => {}
                Verdict::Noise => self.ledger.dismiss(suspect, &shown),
                Verdict::Unrepeatable => self.ledger.leave_undecided(suspect, &shown),
            }
            items = unlike(items, &shown);
        }
        Ok(())
    }

    /// Returns the items that the verdict is on.
    fn try_routes(
        &mut self,
        suspect: &Suspect,
        items: &[Item],
    ) -> Result<(Vec<Item>, Verdict), T::Error> {
        let mut latest = None;
        for route in &suspect.routes {
            let replay = self.replay(route, Order::AtOnce, Ending::AtOnce)?;
            let Some(effect) = self.effect_of(&replay) else { continue };
            let shown = like(effect.clone(), items);
            if !shown.is_empty() {
                return Ok((shown.clone(), self.repeat(shown, replay)?));
            }
            // Other words in the same place, after the same step, will not be settled by a longer route.
            let is_replaced = |item: &Item| effect.iter().any(|it| it.has_the_place_of(item));
            if items.iter().all(is_replaced) {
                let again = self.replay(route, Order::AtOnce, Ending::AtOnce)?;
                let again = self.effect_of(&again).unwrap_or_default();
                self.learn_from(&unlike(effect.clone(), &again), &again);
                if items.iter().all(|item| self.ledger.noise.holds(item)) {
                    return Ok((items.into(), Verdict::Noise));
                }
            }
            latest = Some(effect);
        }
        let Some(effect) = latest else { return Ok((items.into(), Verdict::Unrepeatable)) };
        if !suspect.is_a_guess {
            self.learn_from(items, &effect);
        }
        Ok((items.into(), Verdict::Noise))
    }

    /// Takes the moves again and again, and keeps the items that differ alike each time.
    fn repeat(&mut self, mut items: Vec<Item>, first: Replay) -> Result<Verdict, T::Error> {
        let (mut earlier, mut in_a_row) = (first, 1);
        let mut effects = vec![items.clone()];
        for tries in 2..=MAX_REPLAYS {
            let is_last = in_a_row + 1 >= REPLAYS_IN_A_ROW || tries == MAX_REPLAYS;
            let ending = if is_last { Ending::SecondLook } else { Ending::AtOnce };
            let replay = self.replay(&earlier.moves, Order::AtOnce, ending)?;
            let Some(effect) = self.effect_of(&replay) else {
                let was_aborted = replay.stops.iter().any(|stop| stop.has(Status::Aborted));
                if was_aborted && tries < MAX_REPLAYS {
                    continue;
                }
                return Ok(Verdict::Unrepeatable);
            };
            if items.iter().any(Item::has_moved) {
                let (one, other) = (&earlier.stops[earlier.last()], &replay.stops[replay.last()]);
                self.ledger.noise.note_order(&one.old.shown, &other.old.shown);
            }
            effects.push(effect);
            let (effect, writes) =
                (&effects[effects.len() - 1], replay.stops.iter().any(Stop::has_left_data));
            let is_steady = |item: &Item| match item.is_of_figures() {
                true => {
                    effect.iter().any(|it| (&it.old, &it.new) == (&item.old, &item.new))
                        || (writes && is_evenly_off(item, &effects))
                }
                false => effect.iter().any(|it| it.is_like(item)),
            };
            let (steady, varying): (Vec<_>, Vec<_>) = items.into_iter().partition(is_steady);
            self.learn_from(&varying, effect);
            items = steady;
            items.retain(|item| !self.ledger.noise.holds(item));
            in_a_row = if varying.is_empty() { in_a_row + 1 } else { 1 };
            if items.is_empty() {
                break;
            } else if in_a_row >= REPLAYS_IN_A_ROW || tries == MAX_REPLAYS {
                return Ok(Verdict::Confirmed(items, replay, Rate { shown: tries, tries }));
            }
            earlier = replay;
        }
        Ok(Verdict::Noise)
    }

    /// An error message is wrong however seldom it comes, unless the old build has it too.
    fn look_for_a_failure(&mut self, route: &[Move], items: &[Item]) -> Result<Verdict, T::Error> {
        let (mut shown, mut latest) = (0, None);
        for tries in 0..=MAX_REPLAYS {
            let failures = Vec::from_iter(
                items.iter().filter(|it| self.ledger.noise.is_a_new_failure(it)).cloned(),
            );
            if failures.is_empty() || shown + MAX_REPLAYS - tries < SIGHTINGS_OF_A_FAILURE {
                return Ok(Verdict::Noise);
            } else if tries < MAX_REPLAYS {
                let replay = self.replay(route, Order::AtOnce, Ending::Picture)?;
                let seen = like(self.effect_of(&replay).unwrap_or_default(), &failures);
                if !seen.is_empty() {
                    (shown, latest) = (shown + 1, Some((seen, replay)));
                }
            }
        }
        let rate = Rate { shown, tries: MAX_REPLAYS };
        Ok(latest.map_or(Verdict::Noise, |(seen, replay)| Verdict::Confirmed(seen, replay, rate)))
    }

    /// The items have not differed alike in a replay that has this effect.
    fn learn_from(&mut self, items: &[Item], effect: &[Item]) {
        let is_small = items.iter().filter(|item| !item.is_of_figures()).count() <= MAX_VOLATILE;
        let mut forms = FxHashSet::default();
        for item in items.iter().filter(|item| forms.insert(item.form)) {
            let has_varied =
                |it: &Item| it.has_the_place_of(item) || (it.is_of_figures() && it.is_like(item));
            if effect.iter().any(has_varied) {
                self.ledger.noise.note_varying(item);
            } else if is_small || item.is_of_figures() {
                self.ledger.noise.strike(item);
            }
        }
    }

    /// That of the last move. `None` if the replay has not tested it.
    fn effect_of(&self, replay: &Replay) -> Option<Vec<Item>> {
        let stop = &replay.stops[replay.last()];
        let is_void = replay.stops.iter().any(|stop| stop.has(Status::Aborted))
            || stop.old.status == Status::Missing
            || !stop.has(Status::Performed);
        (!is_void).then(|| self.effect_at(replay, replay.last()))
    }

    fn effect_at(&self, replay: &Replay, index: usize) -> Vec<Item> {
        replay.stops[index].effect(&replay.moves[index].step, replay.before(index), &self.ledger)
    }

    fn derails_at(&self, replay: &Replay, index: usize) -> bool {
        replay.stops[index].derails(&self.effect_at(replay, index), replay.before(index))
    }

    /// The cause is in the ledger before it is shrunk, since the time may end meanwhile.
    fn add_cause(
        &mut self,
        suspect: &Suspect,
        items: &[Item],
        replay: Replay,
        rate: Rate,
    ) -> Result<(), T::Error> {
        let index = self.ledger.causes.len();
        let Stop { old, new, .. } = &replay.stops[replay.last()];
        let is_of_data =
            items.iter().all(Item::may_be_data) && old.shown.has_other_records_than(&new.shown);
        let has_written = replay.stops[replay.last()].has_left_data();
        let cause = Cause {
            is_of_records: is_of_data && suspect.is_before_any_write,
            sightings: FxHashSet::from_iter([suspect.transition]),
            may_be_drift: self.ledger.data > Data::Alike && items.iter().all(Item::may_be_data),
            ..self.cause_of(items, replay, rate)
        };
        let is_an_addition = self.ledger.is_an_addition(&cause);
        let is_minimal =
            is_an_addition || cause.is_of_records || cause.may_be_drift || rate.shown < rate.tries;
        self.ledger.changes += usize::from(!is_an_addition && !cause.may_be_drift);
        self.ledger.causes.push(Cause { is_minimal, ..cause });
        // Otherwise the replay that showed it may not have been the latest.
        if rate.shown == rate.tries {
            self.picture_again(index);
        }
        self.shrink(index, SHARE_FOR_SHRINKING)?;
        if !is_an_addition && (has_written || (is_of_data && self.ledger.noise.has_lasting_data)) {
            self.ledger.data = self.ledger.data.max(Data::Drifted);
        }
        Ok(())
    }

    /// Scrolls to the lines that differ, and marks them. The builds must be where the cause's moves have left them.
    fn picture_again(&mut self, index: usize) {
        if self.rules.take_turns {
            return;
        }
        let Cause { difference, pictures, marks, .. } = &mut self.ledger.causes[index];
        let sides = [(&mut self.old, &difference.missing), (&mut self.new, &difference.extra)];
        for (at, (side, lines)) in sides.into_iter().enumerate() {
            marks[at] = side.target.point_out_lines(lines);
            pictures[at] = side.target.picture(PictureSize::Full);
        }
    }

    fn cause_of(&self, items: &[Item], replay: Replay, rate: Rate) -> Cause {
        let last = replay.last();
        // A change that a step makes within a page may leave more behind than it shows.
        let on_the_way = (1..last).filter(|at| {
            self.derails_at(&replay, *at)
                || page_of(replay.before(*at)) == page_of(Some(&replay.stops[*at]))
        });
        let follows =
            on_the_way.map(|at| as_difference(&self.effect_at(&replay, at))).find_map(|seen| {
                let mut causes = self.ledger.causes.iter();
                causes
                    .position(|it| !it.difference.is_a_rewording() && seen.overlaps(&it.difference))
            });
        Cause {
            difference: as_difference(&like(self.effect_at(&replay, last), items)),
            page: page_of(replay.before(last)),
            derails: self.derails_at(&replay, last),
            follows,
            rate,
            may_be_drift: false,
            moves: replay.moves,
            pictures: replay.pictures,
            marks: [None, None],
            items: items.into(),
            is_minimal: false,
            is_of_records: false,
            sightings: FxHashSet::default(),
        }
    }

    /// The opening and the last move stay. It stops once all shrinking has had this share of the time.
    pub(super) fn shrink(&mut self, index: usize, share: f64) -> Result<(), T::Error> {
        let Cause { items, moves, is_minimal, .. } = &self.ledger.causes[index];
        let (items, moves) = (&items.clone(), moves.clone());
        let ([first, between @ .., last], false) = (&moves[..], *is_minimal) else { return Ok(()) };
        // Where both builds stay open, only a replay that shows the cause needs pictures.
        let ending = if self.rules.take_turns { Ending::Picture } else { Ending::AtOnce };
        let (began, mut trials) = (self.budget.elapsed(), 0);
        let result = shrink(between.to_vec(), |between| {
            trials += 1;
            let spent = self.spent_shrinking + (self.budget.elapsed() - began);
            let is_too_long = self.budget.elapsed() >= self.time
                || (!self.budget.counts_actions() && spent > self.time.mul_f64(share));
            if trials > MAX_TRIALS_OF_SHRINKING || is_too_long {
                return Ok(Trial::Unaffordable);
            }
            let moves = [from_ref(first), between, from_ref(last)].concat();
            let replay = self.replay(&moves, Order::AtOnce, ending)?;
            let shown = like(self.effect_of(&replay).unwrap_or_default(), items);
            let is_the_same = !shown.is_empty()
                && replay.stops[replay.last()].is_performed_in_both()
                    != items.iter().all(is_of_an_action)
                && (1..replay.last()).all(|at| !self.derails_at(&replay, at));
            if !is_the_same {
                return Ok(Trial::Passes);
            }
            let was_taken = |at: &usize| replay.stops[*at].has(Status::Performed);
            let taken =
                Vec::from_iter((1..replay.last()).filter(was_taken).map(|at| moves[at].clone()));
            let mut shorter = self.cause_of(items, replay, self.ledger.causes[index].rate);
            shorter.moves = [from_ref(first), &taken[..], from_ref(last)].concat();
            shorter.sightings = std::mem::take(&mut self.ledger.causes[index].sightings);
            shorter.follows = shorter.follows.filter(|earlier| *earlier < index);
            self.ledger.causes[index] = shorter;
            self.picture_again(index);
            Ok(Trial::Fails(taken))
        });
        self.spent_shrinking += self.budget.elapsed() - began;
        self.ledger.causes[index].is_minimal = result?;
        Ok(())
    }

    /// Lets each build make a write before the other. If what differs follows the order and not the
    /// build, the second has seen the first one's data.
    fn probe(&mut self, route: &[Move]) -> Result<(), T::Error> {
        let mut of_the_second: Option<FxHashSet<_>> = None;
        for order in [Order::NewFirst, Order::OldFirst].repeat(TURNS_OF_A_PROBE) {
            let replay = self.replay(route, order, Ending::AtOnce)?;
            let stop = &replay.stops[replay.last()];
            let items = stop.items.iter().cloned().chain(self.effect_at(&replay, replay.last()));
            let is_the_seconds =
                |it: &Item| !it.is_of_figures() && it.old.is_some() == (order == Order::NewFirst);
            let mut forms =
                FxHashSet::from_iter(items.filter(is_the_seconds).map(|item| item.form));
            forms
                .retain(|form| of_the_second.as_ref().is_none_or(|earlier| earlier.contains(form)));
            if forms.is_empty() {
                self.suspect_last_move(replay);
                return Ok(());
            }
            of_the_second = Some(forms);
        }
        self.ledger.shared_by = route.last().map(|write| write.step.label.clone());
        Ok(())
    }
}

fn is_of_an_action(item: &Item) -> bool {
    item.old.iter().chain(&item.new).any(|line| line.starts_with("action "))
}

/// Those that are like one of the others.
fn like(mut items: Vec<Item>, others: &[Item]) -> Vec<Item> {
    let kinds = FxHashSet::from_iter(others.iter().map(Item::kind));
    items.retain(|item| kinds.contains(&item.kind()));
    items
}

fn unlike(mut items: Vec<Item>, others: &[Item]) -> Vec<Item> {
    let kinds = FxHashSet::from_iter(others.iter().map(Item::kind));
    items.retain(|item| !kinds.contains(&item.kind()));
    items
}

/// Whether a figure that each write adds to, such as a count or a total, is off by the same each
/// time, or further by the same. Clocks and random numbers vary too, but not so evenly.
fn is_evenly_off(item: &Item, effects: &[Vec<Item>]) -> bool {
    let figures = effects.iter().map(|effect| {
        let (old, new) = *effect.iter().find(|it| it.is_like(item))?.figures().first()?;
        let [old, new] = [old, new].map(|figure| figure.replace(',', "").parse::<f64>().ok());
        Some([old?, new?])
    });
    let Some(figures) = figures.collect::<Option<Vec<_>>>() else { return false };
    // In thousandths, so that rounding does not count.
    let step = |[earlier, later]: &[[f64; 2]; 2]| {
        [0, 1].map(|side| ((later[side] - earlier[side]) * 1000.0).round() as i64)
    };
    FxHashSet::from_iter(figures.array_windows().map(step)).len() == 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::baseline::paired::differences::between;
    use crate::baseline::paired::shown::Shown;

    #[test]
    fn a_figure_counts_only_if_each_write_moves_it_alike() {
        let counts = |figures: [(u32, u32); 4]| {
            let shown = |figure| Shown::outcome(format!("text You have {figure} items"));
            let effects = figures.map(|(old, new)| between(&shown(old), &shown(new)));
            is_evenly_off(&effects[0][0], &effects)
        };
        assert!(counts([(3, 4), (4, 5), (5, 6), (6, 7)]));
        assert!(counts([(10, 11), (20, 22), (30, 33), (40, 44)]));
        assert!(!counts([(4821, 4830), (77, 900), (3000, 5000), (12, 9000)]));
    }
}
