//! Decides which state a screen belongs to, splits states that prove too coarse, and caps routes.

use std::io;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::journal::Journal;
use crate::screen::{Level, Prints, Signature, mask};
use crate::{Action, ActionId, Event, Fingerprint, Graph, Observation, StateId, View, ViewId};

/// Past this many states on one route, only a screen with an unseen control makes another.
const SOFT_CAP: usize = 50;
/// Past this many, none does, and unseen controls are listed but not tried.
const HARD_CAP: usize = 200;
/// How many controls of one look a growing list may add. Trying each could grow it for ever.
const MOST_ADDED_ROWS: usize = 10;
/// The most states that splitting makes of one.
const LARGEST_FAMILY: usize = 12;
/// Work that is worth nothing would never be travelled to.
const LEAST_PRIOR: f32 = 1e-6;

/// How the app came to show a screen.
#[derive(Clone, Copy)]
pub(super) enum Approach {
    Reset,
    Act(ViewId, ActionId),
}

/// The states that one state was split into.
struct Family {
    /// Which of [`Prints::details`] tells its members apart.
    rung: usize,
    members: FxHashMap<Fingerprint, StateId>,
}

#[derive(Default)]
pub(super) struct Identifier {
    level: Level,
    actions: FxHashMap<Fingerprint, ActionId>,
    views: FxHashMap<(Prints, Fingerprint), ViewId>,
    states: FxHashMap<Fingerprint, StateId>,
    families: FxHashMap<StateId, Family>,
    routes: FxHashMap<String, Vec<StateId>>,
    /// By route and look.
    added_rows: FxHashMap<Fingerprint, usize>,
    previous: Option<Signature>,
}

impl Identifier {
    pub fn new(level: Level) -> Self {
        Self { level, ..Self::default() }
    }

    /// The view's offers line up with the observation's.
    pub fn identify(
        &mut self,
        journal: &mut Journal,
        seen: &Observation,
        approach: Approach,
    ) -> io::Result<ViewId> {
        let signature = Signature::of(&seen.screen);
        let prints = Prints::of(&seen.screen, &signature);
        let previous = self.previous.replace(signature.clone());
        let route = mask::route(&seen.screen.route);
        let known_actions = self.actions.len();
        let only_rows_differ = previous.is_some_and(|was| was.differs_only_by_rows(&signature));
        let is_familiar = only_rows_differ || self.states.contains_key(&prints.identity);
        let offers = self.name_offers(journal, seen, &route, is_familiar)?;
        let menu = offers.iter().fold(Fingerprint::default(), |menu, id| menu.and(id.0.into()));
        if let Some(view) = self.views.get(&(prints, menu)) {
            return Ok(*view);
        }

        let mut known = self.states.get(&prints.at(self.level)).copied();
        if known.is_none() && self.level == Level::Auto {
            known = variant_of(journal.graph(), &prints, approach, only_rows_differ);
            let cap = if self.actions.len() > known_actions { HARD_CAP } else { SOFT_CAP };
            if known.is_none() && self.states_on(&route) >= cap {
                known = most_alike(journal.graph(), &self.routes[&route], &offers);
                if !journal.record().capped_routes.contains(&route) {
                    journal.emit(Event::RouteCapped(route))?;
                }
            }
        }
        let family = match known {
            Some(state) => journal.graph().family(state),
            None => self.add_state(journal, &seen.screen.title, &seen.screen.route, None)?,
        };
        self.states.insert(prints.at(self.level), family);
        let state = self.member(journal, family, &prints)?.unwrap_or(family);
        let view = ViewId::at(journal.graph().views.len());
        journal.emit(Event::ViewFound(View { state, prints, offers }))?;
        self.views.insert((prints, menu), view);
        Ok(view)
    }

    /// Splits the state of `from` if `action` has led from it to different places, and something
    /// on the screen foretold which.
    pub fn split_if_ambiguous(
        &mut self,
        journal: &mut Journal,
        from: ViewId,
        action: ActionId,
    ) -> io::Result<()> {
        let graph = journal.graph();
        let family = graph.family(graph[from].state);
        let has_room = self.states_on(&mask::route(&graph[family].route)) < SOFT_CAP;
        let coarsest = self.families.get(&family).map_or(0, |family| family.rung + 1);
        let rung = (coarsest..3).find(|rung| foretells(graph, from, action, *rung));
        let Some(rung) = rung.filter(|_| has_room && self.level == Level::Auto) else {
            return Ok(());
        };

        let states = graph.state_ids().filter(|state| graph.family(*state) == family);
        let first_views = states.filter_map(|state| Some((graph[state].views.first()?, state)));
        let members = first_views.map(|(view, state)| (graph[*view].prints.details[rung], state));
        let members: FxHashMap<_, _> = members.collect();
        let mut views: Vec<_> =
            members.values().flat_map(|state| graph[*state].views.clone()).collect();
        views.sort_by_key(|view| (*view != from, *view));
        self.families.insert(family, Family { rung, members });

        let mut moved = Vec::new();
        for view in views {
            let View { state, prints, .. } = journal.graph()[view];
            let member = self.member(journal, family, &prints)?;
            moved.extend(member.filter(|member| *member != state).map(|member| (view, member)));
        }
        if moved.is_empty() { Ok(()) } else { journal.emit(Event::ViewsMoved(moved)) }
    }

    fn name_offers(
        &mut self,
        journal: &mut Journal,
        seen: &Observation,
        route: &str,
        is_familiar: bool,
    ) -> io::Result<Vec<ActionId>> {
        let is_full = self.level == Level::Auto && self.states_on(route) >= HARD_CAP;
        let on_route = Fingerprint::of(route);
        let mut ids = Vec::with_capacity(seen.offers.len());
        for offer in &seen.offers {
            let next = ActionId::at(self.actions.len());
            let id = *self.actions.entry(on_route.and_text(&offer.key)).or_insert(next);
            if id == next {
                // On a familiar screen, a new control can only be one more of a kind.
                let added_rows = self.added_rows.entry(on_route.and(offer.look.0)).or_default();
                *added_rows += usize::from(is_familiar && self.level == Level::Auto);
                let capped = match (is_full, is_familiar && *added_rows > MOST_ADDED_ROWS) {
                    (true, _) => Some("its route kept making states".to_owned()),
                    (_, true) => Some("its list kept growing".to_owned()),
                    _ => None,
                };
                journal.emit(Event::ActionFound(Action {
                    key: offer.key.clone(),
                    label: offer.label.clone(),
                    route: route.to_owned(),
                    look: offer.look,
                    prior: offer.prior.max(LEAST_PRIOR),
                    withheld: offer.withheld.clone().or(capped),
                }))?;
            }
            ids.push(id);
        }
        Ok(ids)
    }

    /// The member of a split family that a view belongs to. `None` if it is not split, or is full.
    fn member(
        &mut self,
        journal: &mut Journal,
        id: StateId,
        prints: &Prints,
    ) -> io::Result<Option<StateId>> {
        let Some(family) = self.families.get_mut(&id) else { return Ok(None) };
        let detail = prints.details[family.rung];
        if family.members.contains_key(&detail) || family.members.len() >= LARGEST_FAMILY {
            return Ok(family.members.get(&detail).copied());
        }
        family.members.insert(detail, StateId::at(journal.graph().states.len()));
        let (title, route) = (journal.graph()[id].title.clone(), journal.graph()[id].route.clone());
        self.add_state(journal, &title, &route, Some(id)).map(Some)
    }

    fn add_state(
        &mut self,
        journal: &mut Journal,
        title: &str,
        route: &str,
        split_from: Option<StateId>,
    ) -> io::Result<StateId> {
        let id = StateId::at(journal.graph().states.len());
        journal.emit(Event::StateFound { title: title.into(), route: route.into(), split_from })?;
        self.routes.entry(mask::route(route)).or_default().push(id);
        Ok(id)
    }

    fn states_on(&self, route: &str) -> usize {
        self.routes.get(route).map_or(0, Vec::len)
    }
}

/// The known state of which an unknown screen only shows other data, judging by the way there.
fn variant_of(
    graph: &Graph,
    prints: &Prints,
    approach: Approach,
    only_rows_differ: bool,
) -> Option<StateId> {
    let expected = match approach {
        Approach::Act(from, _) if only_rows_differ => return Some(graph[from].state),
        Approach::Act(from, action) => {
            graph[graph[from].state].edges.get(&action)?.usual_arrival()?
        }
        Approach::Reset => graph.reset.usual_arrival()?,
    };
    let known = &graph[*graph[expected].views.first()?].prints;
    // Nothing was done before a reset's screen, so other words in the same places are random.
    let same_places = matches!(approach, Approach::Reset) && known.levels[3] == prints.levels[3];
    (same_places || known.outline == prints.outline).then_some(expected)
}

fn most_alike(graph: &Graph, states: &[StateId], offers: &[ActionId]) -> Option<StateId> {
    let offered: FxHashSet<_> = offers.iter().collect();
    states.iter().copied().min_by_key(|state| {
        let first_view = graph[*state].views.first();
        let theirs = first_view.map_or(&[][..], |view| &graph[*view].offers);
        let shared = theirs.iter().filter(|action| offered.contains(action)).count();
        theirs.len() + offers.len() - 2 * shared
    })
}

/// Whether the action has led to different families, and this detail always told to which.
fn foretells(graph: &Graph, from: ViewId, action: ActionId, rung: usize) -> bool {
    let Some(edge) = graph[graph[from].state].edges.get(&action) else { return false };
    let mut foretold = FxHashMap::default();
    let consistent = edge.arrivals.iter().all(|arrival| {
        let place = graph.family(arrival.state);
        let mut details = arrival.sources.iter().map(|view| graph[*view].prints.details[rung]);
        details.all(|detail| *foretold.entry(detail).or_insert(place) == place)
    });
    consistent && foretold.values().collect::<FxHashSet<_>>().len() > 1
}
