//! Moves the app about, and turns what happens into events.

use std::io;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::history::{Footstep, Sighting};
use super::identify::{Approach, Identifier};
use super::replay::{Stage, attempt};
use crate::baseline::Description;
use crate::budget::Spending;
use crate::finding::MOST_FINDINGS;
use crate::journal::{Ended, Journal};
use crate::route::Leg;
use crate::screen::Level;
use crate::{
    ActionId, Budget, Effect, Event, Fault, Fingerprint, Graph, Offer, Order, Outcome, PictureOf,
    PictureSize, Record, RunError, StateId, Step, StopReason, Target, ViewId,
};

const MEASURE_EVERY: Duration = Duration::from_secs(2);

struct Position {
    view: ViewId,
    offers: Vec<Offer>,
    description: Option<Description>,
}

pub(crate) struct Walker<'t, 'j, T> {
    target: &'t mut T,
    journal: Journal<'j>,
    identifier: Identifier,
    /// The app that the first screen belonged to.
    app: Option<String>,
    /// `None` when only a reset can go on.
    position: Option<Position>,
    walk: Vec<Footstep>,
    sightings: Vec<Sighting>,
    pictured: FxHashSet<StateId>,
    measured_at: Duration,
    describes: bool,
}

impl<'t, 'j, T: Target> Walker<'t, 'j, T> {
    pub fn new(target: &'t mut T, journal: Journal<'j>, level: Level) -> Self {
        Self {
            target,
            identifier: Identifier::of(journal.graph(), level),
            journal,
            app: None,
            position: None,
            walk: Vec::new(),
            sightings: Vec::new(),
            pictured: FxHashSet::default(),
            measured_at: Duration::ZERO,
            describes: false,
        }
    }

    /// One that also knows each screen as a baseline does.
    pub fn describing(target: &'t mut T, journal: Journal<'j>, level: Level) -> Self {
        Self { describes: true, ..Self::new(target, journal, level) }
    }

    pub fn description(&self) -> Option<&Description> {
        self.position.as_ref()?.description.as_ref()
    }

    pub fn offers(&self) -> &[Offer] {
        self.position.as_ref().map_or(&[], |position| &position.offers)
    }

    pub fn order(&self) -> Order {
        self.target.order()
    }

    pub fn record(&self) -> &Record {
        self.journal.record()
    }

    pub fn graph(&self) -> &Graph {
        self.journal.graph()
    }

    pub fn budget(&self) -> &Budget {
        self.journal.budget
    }

    pub fn view(&self) -> Option<ViewId> {
        self.position.as_ref().map(|position| position.view)
    }

    pub fn state(&self) -> Option<StateId> {
        self.view().map(|view| self.graph()[view].state)
    }

    pub fn details(&self) -> Option<Fingerprint> {
        self.view().map(|view| self.graph()[view].prints.details)
    }

    pub fn walk_length(&self) -> usize {
        self.walk.len()
    }

    pub fn spending(&self) -> Spending {
        let resets = self.graph().reset.attempts;
        Spending { time: self.budget().elapsed(), actions: self.record().actions, resets }
    }

    pub(super) fn sightings(&self) -> &[Sighting] {
        &self.sightings
    }

    pub(super) fn take_sightings(&mut self) -> Vec<Sighting> {
        std::mem::take(&mut self.sightings)
    }

    pub fn emit(&mut self, event: Event) -> io::Result<()> {
        self.journal.emit(event)
    }

    pub fn reset(&mut self) -> Result<Vec<Fault>, Ended<T::Error>> {
        self.check_budget()?;
        self.position = None;
        // What has gone wrong since the last look belongs to the walk that ends here.
        self.look_around()?;
        self.walk.clear();
        let outcome = self.target.reset().map_err(|error| self.ended_by(error))?;
        self.take_in(outcome, Approach::Reset)?;
        self.journal.emit(Event::Reset(self.view()))?;
        Ok(self.look_around()?)
    }

    /// Returns whether the action was performed.
    pub fn act(&mut self, action: ActionId) -> Result<bool, Ended<T::Error>> {
        let Some(from) = self.view() else { return Ok(false) };
        let Some(offer) = self.graph()[from].offers.iter().position(|id| *id == action) else {
            let effect = Effect::Refused("it was not on the screen".into());
            self.journal.emit(Event::Acted { from, action, effect })?;
            return Ok(false);
        };
        Ok(self.perform(offer)?.is_some())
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
        self.identifier.split_if_ambiguous(&mut self.journal, from, last)?;
        for (_, action) in walk {
            let is_offered = |view: ViewId| self.graph()[view].offers.contains(action);
            if !self.view().is_some_and(is_offered) || !self.act(*action)? {
                break;
            }
        }
        self.linger().map(drop)
    }

    pub fn linger(&mut self) -> Result<Vec<Fault>, Ended<T::Error>> {
        if self.position.take().is_some() {
            self.target.linger().map_err(|error| self.ended_by(error))?;
        }
        Ok(self.look_around()?)
    }

    pub fn allow_haste(&mut self, allowed: bool) {
        self.target.allow_haste(allowed);
    }

    pub fn measure(&mut self) -> io::Result<()> {
        self.measured_at = self.budget().elapsed();
        let Some(mut files) = self.target.coverage() else { return Ok(()) };
        let known = &self.record().coverage;
        files.retain(|file| known.files.get(&file.name) != Some(file));
        if files.is_empty() && !known.timeline.is_empty() {
            return Ok(());
        }
        self.journal.emit(Event::Measured(files))
    }

    pub fn picture(&mut self, of: &PictureOf) -> io::Result<()> {
        self.journal.attach(of, self.target.picture(PictureSize::Full))
    }

    pub fn finish(mut self, reason: StopReason) -> io::Result<()> {
        if !self.record().coverage.timeline.is_empty() {
            self.measure()?;
        }
        self.journal.emit(Event::Stopped(reason))
    }

    /// Returns the faults that it caused, or `None` if it was refused.
    pub fn perform(&mut self, offer: usize) -> Result<Option<Vec<Fault>>, Ended<T::Error>> {
        self.check_budget()?;
        let Some(Position { view: from, offers, .. }) = &self.position else { return Ok(None) };
        let (from, action) = (*from, self.graph()[*from].offers[offer]);
        let step = Step { key: offers[offer].key.clone(), label: offers[offer].label.clone() };
        let outcome = attempt(self.target, offers, offer).map_err(|error| self.ended_by(error))?;
        let is_aborted = matches!(outcome, Outcome::Aborted);
        let effect = self.take_in(outcome, Approach::Act(from, action))?;
        if is_aborted {
            return Ok(None);
        }
        tracing::debug!(step = step.label, from = self.graph()[from].state.0, ?effect);
        let performed = !matches!(effect, Effect::Refused(_));
        self.journal.emit(Event::Acted { from, action, effect })?;
        if !performed {
            return Ok(None);
        }
        self.walk.push(Footstep { from, step });
        self.identifier.split_if_ambiguous(&mut self.journal, from, action)?;
        if self.budget().elapsed() >= self.measured_at + MEASURE_EVERY {
            self.measure()?;
        }
        Ok(Some(self.look_around()?))
    }

    fn take_in(&mut self, outcome: Outcome, approach: Approach) -> io::Result<Effect> {
        let seen = match outcome {
            Outcome::Arrived(seen) => seen,
            Outcome::Refused(reason) => return Ok(Effect::Refused(reason)),
            Outcome::Left(place) => return Ok(self.without_position(Effect::Left(place))),
            Outcome::Lost | Outcome::Aborted => return Ok(self.without_position(Effect::Lost)),
        };
        if *self.app.get_or_insert_with(|| seen.screen.app.clone()) != seen.screen.app {
            return Ok(self.without_position(Effect::Left(seen.screen.app)));
        }
        if let (Approach::Act(from, _), [_, ..]) = (approach, &seen.variants[..]) {
            self.identifier.widen(&mut self.journal, from, &seen.variants)?;
        }
        let view = self.identifier.identify(&mut self.journal, &seen, approach)?;
        let description = self
            .describes
            .then(|| self.target.describe().unwrap_or_else(|| Description::of(&seen)));
        self.position = Some(Position { view, offers: seen.offers, description });
        Ok(Effect::Arrived { view, reacted: seen.reacted })
    }

    fn without_position(&mut self, effect: Effect) -> Effect {
        self.position = None;
        effect
    }

    /// Notes the faults since the last move, and pictures the state if it is new.
    fn look_around(&mut self) -> io::Result<Vec<Fault>> {
        let mut faults = self.target.take_faults();
        let mut ids = FxHashSet::default();
        faults.retain(|fault| ids.insert(fault.id()));
        faults.iter().try_for_each(|fault| self.note(fault))?;
        if let Some(state) = self.state().filter(|state| self.pictured.insert(*state))
            && !self.journal.has_picture(&PictureOf::State(state))
        {
            let picture = self.target.picture(PictureSize::Thumbnail);
            self.journal.attach(&PictureOf::State(state), picture)?;
        }
        Ok(faults)
    }

    fn note(&mut self, fault: &Fault) -> io::Result<()> {
        let (id, findings) = (fault.id(), &self.record().findings);
        let known = findings.iter().position(|finding| finding.id == id);
        let finding = known.unwrap_or(findings.len());
        if known.is_some() {
            self.journal.emit(Event::FaultSeenAgain(id))?;
        } else if finding < MOST_FINDINGS {
            let state = self.walk.last().map(|last| self.graph()[last.from].state);
            let steps = self.walk.iter().map(|past| past.step.clone()).collect();
            self.journal.emit(Event::FaultFound { fault: fault.clone(), state, steps })?;
            self.picture(&PictureOf::Finding(id))?;
        } else {
            return Ok(());
        }
        self.sightings.push(Sighting { finding, walk: self.walk.clone() });
        Ok(())
    }

    fn check_budget(&self) -> Result<(), Ended<T::Error>> {
        self.budget().spent(self.journal.performed()).map_or(Ok(()), |why| Err(Ended::Stopped(why)))
    }

    /// Running out of time is an error only if the app never opened.
    fn ended_by(&self, error: T::Error) -> Ended<T::Error> {
        if self.graph().reset.attempts == 0 && self.budget().halt() == Some(StopReason::Time) {
            return Ended::Failed(RunError::Target(error));
        }
        Ended::by(error, self.budget())
    }
}

impl<T: Target> Stage for Walker<'_, '_, T> {
    type Error = Ended<T::Error>;

    fn open(&mut self) -> Result<Vec<Fault>, Self::Error> {
        self.reset()
    }

    fn offers(&self) -> &[Offer] {
        Walker::offers(self)
    }

    fn take(&mut self, offer: usize) -> Result<Option<Vec<Fault>>, Self::Error> {
        self.perform(offer)
    }

    fn wait(&mut self) -> Result<Vec<Fault>, Self::Error> {
        self.linger()
    }
}
