//! What was tested on each route and what was left, and the links that nobody followed.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use statewalk_core::screen::mask;
use statewalk_core::{ActionId, Record, StateId};
use statewalk_heuristics::words::{Topic, topics_in};

use crate::controls::why_avoided;

/// A longer name is a sentence or a record's title, whatever verbs it holds.
const MAX_WORDS_IN_A_COMMAND: usize = 5;

/// A control is counted by its label, and once on each route however many states offer it.
pub(crate) struct Routes<'a> {
    /// In the order of discovery.
    pub visited: Vec<Route<'a>>,
    /// For each state, the index of its route.
    pub of_state: Vec<usize>,
    pub unopened: Vec<Link<'a>>,
    /// These count each label once in the whole app.
    pub tried: usize,
    pub never_tried: usize,
}

#[derive(Default)]
pub(crate) struct Route<'a> {
    /// With `*` for a record's id.
    pub path: String,
    /// Empty only if the level has merged the route's screens with those of another.
    pub states: Vec<StateId>,
    pub visits: u64,
    pub tried: usize,
    pub avoided: usize,
    pub untried: Vec<UntriedControl<'a>>,
}

pub(crate) struct UntriedControl<'a> {
    pub label: &'a str,
    pub reason: &'a str,
    /// The first state that offered it.
    pub state: StateId,
    pub importance: Importance,
}

/// How much it matters that a control was left untried. The most comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Importance {
    MayWrite,
    NeverTried,
    /// Mostly the navigation, which every route has.
    TriedElsewhere,
}

/// A link to a route that the run never saw.
pub(crate) struct Link<'a> {
    pub path: &'a str,
    pub label: &'a str,
    pub reason: &'a str,
    pub state: StateId,
}

impl<'a> Routes<'a> {
    pub fn of(record: &'a Record) -> Self {
        let graph = &record.graph;
        let mut routes = IndexMap::<String, Route>::new();
        let mut known = HashMap::new();
        let mut index_of = |path: &'a str| {
            *known.entry(path).or_insert_with(|| {
                let entry = routes.entry(mask::route(path));
                let index = entry.index();
                entry.or_insert_with_key(|path| Route { path: path.clone(), ..Route::default() });
                index
            })
        };
        let of_state = Vec::from_iter(graph.states.iter().map(|state| index_of(&state.route)));
        let of_action = Vec::from_iter(graph.actions.iter().map(|action| index_of(&action.route)));
        for (state, route) in graph.state_ids().zip(&of_state) {
            routes[*route].states.push(state);
            routes[*route].visits += u64::from(graph[state].visits);
        }

        let control = |action: ActionId| (of_action[action.index()], &*graph[action].label);
        let used = Vec::from_iter(record.controls().into_iter().map(|used| used.action));
        let mut counted = HashSet::<_>::from_iter(used.iter().copied().map(control));
        counted.iter().for_each(|(route, _)| routes[*route].tried += 1);
        let tried = HashSet::<&str>::from_iter(counted.iter().map(|(_, label)| *label));
        let writers = used.iter().filter(|action| graph.has_written(**action));
        let mut writes = HashMap::<_, _>::from_iter(writers.map(|it| (control(*it).1, true)));
        let mut never_tried = HashSet::new();
        for left in record.untried().filter(|left| counted.insert(control(left.action))) {
            let (action, (route, label)) = (&graph[left.action], control(left.action));
            if why_avoided(action).is_some() {
                routes[route].avoided += 1;
                continue;
            }
            let may_write = action.submission().is_some()
                || (action.linked_route().is_none()
                    && *writes.entry(label).or_insert_with(|| is_named_for_writing(label)));
            let importance = match (may_write, tried.contains(label)) {
                (true, _) => Importance::MayWrite,
                (false, false) => Importance::NeverTried,
                (false, true) => Importance::TriedElsewhere,
            };
            never_tried.extend((!tried.contains(label)).then_some(label));
            let (reason, state) = (left.reason, left.state);
            routes[route].untried.push(UntriedControl { label, reason, state, importance });
        }

        let unopened = unopened(record, &used, |path| routes.contains_key(path));
        let visited = routes.into_values().collect();
        Self { visited, of_state, unopened, tried: tried.len(), never_tried: never_tried.len() }
    }
}

impl Route<'_> {
    pub fn offered(&self) -> usize {
        self.tried + self.avoided + self.untried.len()
    }

    pub fn count_untried(&self, importance: Importance) -> usize {
        self.untried.iter().filter(|control| control.importance == importance).count()
    }
}

/// A link that was followed counts as opened even if it led elsewhere, as by a redirect.
fn unopened<'a>(
    record: &'a Record,
    used: &[ActionId],
    is_visited: impl Fn(&str) -> bool,
) -> Vec<Link<'a>> {
    let graph = &record.graph;
    let mut known = HashSet::<_>::from_iter(used.iter().filter_map(|it| graph[*it].linked_route()));
    let links = record.untried().filter_map(|left| {
        let action = &graph[left.action];
        let path = action.linked_route().filter(|path| known.insert(*path) && !is_visited(path))?;
        Some(Link { path, label: &action.label, reason: left.reason, state: left.state })
    });
    links.collect()
}

/// Such as `click button "Save"`. Pointing at that button, or typing into "Save as", writes nothing.
fn is_named_for_writing(label: &str) -> bool {
    let is_pressed = label.starts_with("click ") || label.starts_with("tap ");
    label.rsplit('"').nth(1).is_some_and(|name| {
        is_pressed
            && name.split(' ').count() <= MAX_WORDS_IN_A_COMMAND
            && topics_in(name).has_any(&[Topic::Commit, Topic::Delete])
    })
}
