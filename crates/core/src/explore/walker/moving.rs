//! Moves the app about, and turns what happens into events.

use std::io;
use std::time::Duration;

use super::{Position, Walker};
use crate::explore::camp::Shared;
use crate::explore::history::Footstep;
use crate::explore::identify::Approach;
use crate::graph::Leg;
use crate::graph::Move;
use crate::replay::{BRIEF_PATIENCE, Stage, attempt};
use crate::run::Ended;
use crate::target::Description;
use crate::{
    ActionId, Candidate, Effect, Event, Outcome, RunError, SeenFault, Step, StopReason, Target,
    ViewId,
};

/// An outcome, with its screen as a baseline knows it if that is wanted.
type Described = (Outcome, Option<Description>);

impl<T: Target> Walker<'_, '_, T> {
    pub fn reset(&mut self) -> Result<Vec<SeenFault>, Ended<T::Error>> {
        self.get_ready()?;
        self.position = None;
        // What has gone wrong since the last look belongs to the walk that ends here.
        self.look_around()?;
        self.walk.clear();
        self.was_aborted = false;
        let describes = self.seat.camp.describes;
        let opened = self.ask(|target| target.reset().map(|it| described(target, it, describes)));
        self.take_in(opened.map_err(|error| self.ended_by(error))?, Approach::Reset)?;
        self.spent.resets += 1;
        self.emit_own(Event::Reset(self.view()))?;
        self.note_pending_work(None)?;
        Ok(self.look_around()?)
    }

    /// Returns whether the action was performed.
    pub fn act(&mut self, action: ActionId) -> Result<bool, Ended<T::Error>> {
        let Some(from) = self.view() else { return Ok(false) };
        let Some(candidate) = self.graph()[from].candidates.iter().position(|id| *id == action)
        else {
            let effect = Effect::Refused("it was not on the screen".into());
            self.emit_own(Event::Acted { from, action, effect })?;
            return Ok(false);
        };
        Ok(self.perform(candidate)?.is_some())
    }

    /// Returns the view at the route's end, or `None` as soon as the app goes elsewhere.
    pub fn follow(&mut self, route: &[Leg]) -> Result<Option<ViewId>, Ended<T::Error>> {
        for leg in route {
            match leg.action {
                Some(action) => _ = self.act(action)?,
                None => _ = self.reset()?,
            }
            if self.state() != Some(leg.arrives) {
                return Ok(None);
            }
        }
        Ok(self.view())
    }

    /// Takes these steps again while each is on offer, and waits for what they break.
    pub fn retrace(&mut self, walk: &[(ViewId, ActionId)]) -> Result<(), Ended<T::Error>> {
        let Some(&(from, last)) = walk.last() else { return Ok(()) };
        self.split_if_ambiguous(from, last)?;
        for (_, action) in walk {
            let is_offered = |view: ViewId| self.graph()[view].candidates.contains(action);
            if !self.view().is_some_and(is_offered) || !self.act(*action)? {
                break;
            }
        }
        self.wait_for_late_faults(BRIEF_PATIENCE).map(drop)
    }

    pub fn wait_for_late_faults(
        &mut self,
        patience: Duration,
    ) -> Result<Vec<SeenFault>, Ended<T::Error>> {
        if self.position.take().is_some() {
            self.ask(|target| target.wait_for_late_faults(patience))
                .map_err(|error| self.ended_by(error))?;
        }
        let earlier = self.sightings.len();
        let faults = self.look_around()?;
        self.sightings[earlier..].iter_mut().for_each(|sighting| sighting.is_late = true);
        Ok(faults)
    }

    /// The offers of the latest observation stay, and are refused if they have gone meanwhile.
    pub fn linger_and_go_on(&mut self, patience: Duration) -> Result<(), Ended<T::Error>> {
        let position = self.position.clone();
        self.wait_for_late_faults(patience)?;
        self.position = position;
        Ok(())
    }

    /// Takes the screen after a pause for what the latest move has led to.
    pub fn observe_again(&mut self, pause: Duration) -> Result<(), Ended<T::Error>> {
        let moves = &self.graph().moves;
        let approach = match moves.back_from(moves.latest_of(self.seat.worker)).next() {
            Some(Move::Act(from, action, _)) => Approach::Act(*from, *action),
            _ => Approach::Reset,
        };
        let seen = self
            .ask(|target| Ok(target.observe_again(pause)?.map(|it| described(target, it, true))));
        if let Some(seen) = seen.map_err(|error| self.ended_by(error))? {
            self.take_in(seen, approach)?;
        }
        Ok(())
    }

    pub fn allow_fast_forward(&mut self, allowed: bool) {
        self.ask(|target| target.allow_fast_forward(allowed));
    }

    pub fn set_clock(&mut self, time: Option<jiff::Timestamp>) {
        self.target.set_clock(time);
    }

    pub fn trace_typed_text(&mut self, is_wanted: bool) {
        self.target.trace_typed_text(is_wanted);
    }

    /// Returns the faults that it caused, or `None` if it was refused.
    pub fn perform(&mut self, candidate: usize) -> Result<Option<Vec<SeenFault>>, Ended<T::Error>> {
        self.get_ready()?;
        let Some(Position { view: from, candidates, .. }) = &self.position else { return Ok(None) };
        let (from, action) = (*from, self.graph()[*from].candidates[candidate]);
        let step = Step {
            key: candidates[candidate].key.clone(),
            label: candidates[candidate].label.clone(),
        };
        let (target, describes) = (&mut *self.target, self.seat.camp.describes);
        let result = self.seat.away_acting(|| {
            attempt(target, candidates, candidate)
                .map(|outcome| described(target, outcome, describes))
        });
        let outcome = result.map_err(|error| {
            // What it broke before it was cut short is noted at the end.
            self.walk.push(Footstep { from, step: step.clone() });
            self.ended_by(error)
        })?;
        self.was_aborted = matches!(outcome, (Outcome::Aborted, _));
        let effect = self.take_in(outcome, Approach::Act(from, action))?;
        if self.was_aborted {
            // What it broke all the same is noted before the next reset.
            self.walk.push(Footstep { from, step });
            return Ok(None);
        }
        let (worker, state) = (self.seat.worker, self.graph()[from].state);
        tracing::debug!(step = step.label, from = state.0, ?effect, worker);
        let performed = !matches!(effect, Effect::Refused(_));
        self.emit_own(Event::Acted { from, action, effect })?;
        if !performed {
            return Ok(None);
        }
        self.spent.actions += 1;
        if !self.record().has_left_data && self.target.has_left_data() {
            self.emit(Event::DataLeft)?;
        }
        self.note_pending_work(Some(action))?;
        self.walk.push(Footstep { from, step });
        self.split_if_ambiguous(from, action)?;
        self.measure_now_and_then()?;
        Ok(Some(self.look_around()?))
    }

    /// Comes before each move. By now this worker has its claim, and what it leaves is for others.
    fn get_ready(&mut self) -> Result<(), Ended<T::Error>> {
        self.seat.await_budget()?;
        self.seat.lessons[self.lessons_heard..]
            .iter()
            .for_each(|key| self.target.learn_variant(key));
        self.lessons_heard = self.seat.lessons.len();
        self.seat.call_for_help();
        Ok(())
    }

    fn split_if_ambiguous(&mut self, from: ViewId, action: ActionId) -> io::Result<()> {
        let Shared { journal, identifier, .. } = &mut *self.seat;
        identifier.split_if_ambiguous(journal, from, action)
    }

    fn take_in(&mut self, described: Described, approach: Approach) -> io::Result<Effect> {
        let (outcome, description) = described;
        let seen = match outcome {
            Outcome::Arrived(seen) => seen,
            Outcome::Refused(reason) => return Ok(Effect::Refused(reason)),
            Outcome::Left(place) => return Ok(self.without_position(Effect::Left(place))),
            Outcome::Lost | Outcome::Aborted => return Ok(self.without_position(Effect::Lost)),
        };
        if *self.app.get_or_insert_with(|| seen.screen.app.clone()) != seen.screen.app {
            return Ok(self.without_position(Effect::Left(seen.screen.app)));
        }
        let knew_every_lesson = self.knows_every_lesson();
        let Shared { journal, identifier, lessons, .. } = &mut *self.seat;
        if let (Approach::Act(from, _), [_, ..]) = (approach, &seen.variants[..]) {
            identifier.widen(journal, from, &seen.variants)?;
            lessons.extend(seen.variants.iter().map(|variant| variant.key.clone()));
        }
        if knew_every_lesson {
            self.lessons_heard = lessons.len();
        }
        let view = identifier.identify(journal, &seen, approach, &mut self.last_screen)?;
        self.position = Some(Position { view, candidates: seen.candidates, description });
        Ok(Effect::Arrived { view, reacted: seen.reacted })
    }

    fn without_position(&mut self, effect: Effect) -> Effect {
        self.position = None;
        effect
    }

    /// Running out of time is an error only if the app never opened.
    fn ended_by(&self, error: T::Error) -> Ended<T::Error> {
        if self.graph().reset.attempts == 0 && self.budget().halt() == Some(StopReason::Time) {
            return RunError::Target(error).into();
        }
        Ended::by(error, self.budget())
    }
}

fn described<T: Target>(target: &mut T, outcome: Outcome, is_wanted: bool) -> Described {
    let description = match &outcome {
        Outcome::Arrived(seen) if is_wanted => {
            Some(target.describe().unwrap_or_else(|| Description::of(seen)))
        }
        _ => None,
    };
    (outcome, description)
}

impl<T: Target> Stage for Walker<'_, '_, T> {
    type Error = Ended<T::Error>;

    fn open(&mut self) -> Result<Vec<SeenFault>, Self::Error> {
        self.reset()
    }

    fn candidates(&self) -> &[Candidate] {
        Walker::candidates(self)
    }

    fn take(&mut self, candidate: usize) -> Result<Option<Vec<SeenFault>>, Self::Error> {
        self.perform(candidate)
    }

    fn wait(&mut self, patience: Duration) -> Result<Vec<SeenFault>, Self::Error> {
        self.wait_for_late_faults(patience)
    }
}
