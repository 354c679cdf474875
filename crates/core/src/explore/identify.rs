//! Decides which view and state a screen is. At the level `auto` it also splits states that prove
//! too coarse, and caps the states of a route that keeps making new ones.

use std::io;

use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::MIN_PRIOR;
use crate::graph::Bookmark;
use crate::run::Journal;
use crate::screen::{Features, Fingerprints, Level, Screen, Structure, mask};
use crate::{
    Action, ActionId, ActionKind, Candidate, Event, Fingerprint, Graph, Observation, Record,
    StateId, View, ViewId,
};

/// Past this many states on one route, only a screen with an unseen control makes another.
const SOFT_CAP: usize = 50;
/// Past this many, none does, and unseen controls are listed but not tried.
const HARD_CAP: usize = 200;
/// How many controls of one signature a growing list may add. Trying each could grow it for ever.
const MAX_ADDED_ROWS: usize = 10;

/// How the app came to show a screen.
#[derive(Clone, Copy)]
pub(super) enum Via {
    Reset,
    /// By the address at which this view was seen.
    Address(ViewId),
    Act(ViewId, ActionId),
}

#[derive(Default)]
pub(super) struct Identifier {
    level: Level,
    actions: FxHashMap<Fingerprint, ActionId>,
    views: FxHashMap<(Fingerprints, Fingerprint), ViewId>,
    states: FxHashMap<Fingerprint, StateId>,
    routes: FxHashMap<String, Vec<StateId>>,
    /// By route and style signature.
    added_rows: FxHashMap<Fingerprint, usize>,
}

impl Identifier {
    /// Rebuilds the indexes, so that a resumed run gives each screen the state that it had.
    pub fn of(graph: &Graph, level: Level) -> Self {
        let mut known = Self { level, ..Self::default() };
        for (index, action) in graph.actions.iter().enumerate() {
            let key = Fingerprint::of(&action.route).and_text(&action.key);
            known.actions.insert(key, ActionId::at(index));
        }
        for state in graph.state_ids() {
            known.routes.entry(mask::route(&graph[state].route)).or_default().push(state);
        }
        let mut offered = FxHashSet::default();
        for (index, view) in graph.views.iter().enumerate() {
            let (id, family) = (ViewId::at(index), graph.family(view.state));
            known.views.insert((view.fingerprints, fingerprint_of(&view.candidates)), id);
            known.states.insert(view.fingerprints.at(level), family);
            let is_familiar = level == Level::Auto && graph[family].views.first() != Some(&id);
            for action in view.candidates.iter().filter(|action| offered.insert(**action)) {
                let kind = Fingerprint::of(&graph[*action].route).and(graph[*action].signature.0);
                *known.added_rows.entry(kind).or_default() += usize::from(is_familiar);
            }
        }
        known
    }

    /// Returns the screen's view, whose candidates line up with the observation's. `previous` is
    /// the structure of the last screen that the same target showed, and is updated.
    pub fn identify(
        &mut self,
        journal: &mut Journal,
        seen: &Observation,
        via: Via,
        previous: &mut Option<Structure>,
    ) -> io::Result<ViewId> {
        let structure = Structure::of(&seen.screen);
        let features = Features::of(&seen.screen);
        let fingerprints = fingerprints_of(journal.graph(), &seen.screen, &structure, &features);
        let route = mask::route(&seen.screen.route);
        let known_actions = self.actions.len();
        let only_rows_differ =
            previous.as_ref().is_some_and(|was| was.differs_only_by_rows(&structure));
        *previous = Some(structure);
        let variant = (self.level == Level::Auto)
            .then(|| variant_of(journal.graph(), &fingerprints, via, only_rows_differ))
            .flatten();
        let is_familiar = only_rows_differ
            || variant.is_some()
            || self.states.contains_key(&fingerprints.identity);
        let candidates = self.intern_actions(journal, &seen.candidates, &route, is_familiar)?;
        let listed = fingerprint_of(&candidates);
        if let Some(view) = self.views.get(&(fingerprints, listed)) {
            self.save_features(journal, *view, &features)?;
            return Ok(*view);
        }

        let mut known = self.states.get(&fingerprints.at(self.level)).copied();
        if known.is_none() && self.level == Level::Auto {
            known = variant;
            let mut new_actions = journal.graph().actions[known_actions..].iter();
            let has_unseen_control = new_actions.any(|action| action.kind.is_control());
            let cap = if has_unseen_control { HARD_CAP } else { SOFT_CAP };
            if known.is_none() && self.states_on(&route) >= cap {
                known = most_alike(journal.graph(), &self.routes[&route], &candidates);
                if !journal.record().capped_routes.contains(&route) {
                    journal.emit(Event::RouteCapped(route))?;
                }
            }
        }
        let family = match known {
            Some(state) => journal.graph().family(state),
            None => self.add_state(journal, &seen.screen)?,
        };
        self.states.insert(fingerprints.at(self.level), family);
        let state = journal.record().splits.classify(&features, family);
        let view = ViewId::at(journal.graph().views.len());
        journal.emit(Event::ViewFound(View { state, fingerprints, candidates }))?;
        self.views.insert((fingerprints, listed), view);
        self.save_features(journal, view, &features)?;
        Ok(view)
    }

    /// Stores the view's features, unless it has some.
    fn save_features(
        &self,
        journal: &mut Journal,
        view: ViewId,
        features: &Features,
    ) -> io::Result<()> {
        let (graph, splits) = (journal.graph(), &journal.record().splits);
        if self.level != Level::Auto || splits.features.get(view).is_some() {
            return Ok(());
        }
        let state = graph[view].state;
        let kept =
            splits.features.compact(features, graph[graph.family(state)].views.first().copied());
        // The splits that were made while it had no features have not been applied to it.
        let due = splits.classify(features, state);
        if due != state {
            journal.emit(Event::ViewsMoved(vec![(view, due)]))?;
        }
        journal.emit(Event::ViewFeatures(view, kept))
    }

    /// Adds the view that `view` would have been, had these candidates been known then.
    pub fn widen(
        &mut self,
        journal: &mut Journal,
        view: ViewId,
        more: &[Candidate],
    ) -> io::Result<()> {
        let View { state, fingerprints, mut candidates } = journal.graph()[view].clone();
        let route = mask::route(&journal.graph()[state].route);
        candidates.extend(self.intern_actions(journal, more, &route, false)?);
        let wider = ViewId::at(journal.graph().views.len());
        if *self.views.entry((fingerprints, fingerprint_of(&candidates))).or_insert(wider) == wider
        {
            journal.emit(Event::ViewFound(View { state, fingerprints, candidates }))?;
            if let Some(features) = journal.record().splits.features.get(view).cloned() {
                journal.emit(Event::ViewFeatures(wider, features))?;
            }
        }
        Ok(())
    }

    /// Splits the state of `from` if `action` has led from it to different places, and something
    /// on the screen foretold which.
    pub fn split_if_ambiguous(
        &mut self,
        journal: &mut Journal,
        from: ViewId,
        action: ActionId,
    ) -> io::Result<()> {
        let state = journal.graph()[from].state;
        while self.level == Level::Auto
            && journal.graph()[action].kind != ActionKind::Return
            && let Some(test) = journal.record().splits.find_test(journal.graph(), state, action)
        {
            let graph = journal.graph();
            let on_route = self.routes.entry(mask::route(&graph[state].route)).or_default();
            if on_route.len() >= SOFT_CAP {
                break;
            }
            on_route.push(StateId::at(graph.states.len()));
            let moved = journal.record().splits.leaving(graph, state, test);
            journal.emit(Event::Split { state, test, moved })?;
        }
        Ok(())
    }

    fn intern_actions(
        &mut self,
        journal: &mut Journal,
        candidates: &[Candidate],
        route: &str,
        is_familiar: bool,
    ) -> io::Result<Vec<ActionId>> {
        let is_full = self.level == Level::Auto && self.states_on(route) >= HARD_CAP;
        let on_route = Fingerprint::of(route);
        let mut ids = Vec::with_capacity(candidates.len());
        for candidate in candidates {
            let next = ActionId::at(self.actions.len());
            let id = *self.actions.entry(on_route.and_text(&candidate.key)).or_insert(next);
            if id == next {
                // On a familiar screen, a new control can only be one more row of a list.
                let added_rows =
                    self.added_rows.entry(on_route.and(candidate.signature.0)).or_default();
                *added_rows += usize::from(is_familiar && self.level == Level::Auto);
                let capped = match (is_full, is_familiar && *added_rows > MAX_ADDED_ROWS) {
                    (true, _) => Some("its route kept making states".to_owned()),
                    (_, true) => Some("its list kept growing".to_owned()),
                    _ => None,
                };
                journal.emit(Event::ActionFound(Action {
                    key: candidate.key.clone(),
                    label: candidate.label.clone(),
                    route: route.to_owned(),
                    signature: candidate.signature,
                    handler: candidate.handler,
                    prior: candidate.prior.max(MIN_PRIOR),
                    withheld: candidate.withheld.clone().or(capped),
                    kind: candidate.kind,
                    destination: candidate.destination.clone(),
                    is_disruptive: candidate.is_disruptive,
                }))?;
            }
            ids.push(id);
        }
        Ok(ids)
    }

    fn add_state(&mut self, journal: &mut Journal, screen: &Screen) -> io::Result<StateId> {
        let id = StateId::at(journal.graph().states.len());
        let (title, route) = (screen.title.clone(), screen.route.clone());
        journal.emit(Event::StateFound {
            title,
            route,
            split_from: None,
            headings: screen.headings(),
        })?;
        self.routes.entry(mask::route(&screen.route)).or_default().push(id);
        Ok(id)
    }

    fn states_on(&self, route: &str) -> usize {
        self.routes.get(route).map_or(0, Vec::len)
    }
}

fn fingerprints_of(
    graph: &Graph,
    screen: &Screen,
    structure: &Structure,
    features: &Features,
) -> Fingerprints {
    let first = graph.views.first();
    let app = first.map_or(Fingerprint::of(&screen.app), |view| view.fingerprints.levels[0]);
    Fingerprints::of(screen, app, structure, features)
}

/// Whether an address has led where it did before. Lasting data changes what a server's page shows, and
/// the rows of a script's. Any other difference means that the page needs the steps that were left out.
pub(super) fn is_as_expected(record: &Record, screen: &Screen, bookmark: &Bookmark) -> bool {
    let graph = &record.graph;
    let View { state, fingerprints: then, .. } = &graph[bookmark.view];
    let now = || fingerprints_of(graph, screen, &Structure::of(screen), &Features::of(screen));
    match (record.has_left_data, bookmark.address.was_loaded) {
        (true, true) => mask::route(&screen.route) == mask::route(&graph[*state].route),
        (true, false) => now().outline == then.outline,
        (false, _) => {
            matches!(now(), now if (now.identity, now.details) == (then.identity, then.details))
        }
    }
}

fn fingerprint_of(candidates: &[ActionId]) -> Fingerprint {
    candidates.iter().fold(Fingerprint::default(), |listed, id| listed.and(id.0.into()))
}

/// The known state from which an unknown screen differs only in data, judging by the way there.
fn variant_of(
    graph: &Graph,
    fingerprints: &Fingerprints,
    via: Via,
    only_rows_differ: bool,
) -> Option<StateId> {
    let expected = match via {
        Via::Act(from, _) if only_rows_differ => return Some(graph[from].state),
        Via::Act(from, action) => graph[graph[from].state].edges.get(&action)?.usual_arrival()?,
        // No step leads here, so a new state would have no route.
        Via::Address(expected) => return Some(graph[expected].state),
        Via::Reset => graph.reset.usual_arrival()?,
    };
    let known = &graph[*graph[expected].views.first()?].fingerprints;
    // Nothing was done before a reset's screen, so other words in the same places are random.
    let same_places = matches!(via, Via::Reset) && known.levels[3] == fingerprints.levels[3];
    (same_places || known.outline == fingerprints.outline).then_some(expected)
}

fn most_alike(graph: &Graph, states: &[StateId], candidates: &[ActionId]) -> Option<StateId> {
    let offered: FxHashSet<_> = candidates.iter().collect();
    states.iter().copied().min_by_key(|state| {
        let first_view = graph[*state].views.first();
        let theirs = first_view.map_or(&[][..], |view| &graph[*view].candidates);
        let shared = theirs.iter().filter(|action| offered.contains(action)).count();
        theirs.len() + candidates.len() - 2 * shared
    })
}
