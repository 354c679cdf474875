//! Names each state as a reader would: by its heading, and not by its number.

use std::collections::{HashMap, HashSet};

use statewalk_core::screen::mask;
use statewalk_core::{Graph, State};

use crate::presentation::ScreenTerms;

/// What stands between a page's own title and its site's, as in `Issues - Acme`.
const SEPARATORS: [&str; 5] = [" - ", " | ", " · ", " – ", " — "];

/// One for each state. They need not differ.
pub(crate) fn of_states(graph: &Graph, terms: &ScreenTerms) -> Vec<String> {
    let routes = Vec::from_iter(graph.states.iter().map(|state| mask::route(&state.route)));
    let everywhere = on_most_routes(&graph.states, &routes);
    let is_telling = |text: &&str| !text.is_empty() && !everywhere.contains(text);
    let mut first_on_route = HashMap::new();
    let names = graph.states.iter().zip(&routes).map(|(state, route)| {
        let first: &State = first_on_route.entry(route).or_insert(state);
        let mut headings = state.headings.iter().map(String::as_str).filter(is_telling);
        if let Some(main) = headings.next() {
            // A dialog or a panel has added a heading to the page that the route began with.
            let is_old = |heading: &str| first.headings.iter().any(|old| old == heading);
            let added = headings.find(|heading| is_old(main) && !is_old(heading));
            return added.map_or(main.into(), |added| format!("{main}: {added}"));
        }
        let title = Vec::from_iter(parts_of(&state.title).filter(is_telling)).join(" - ");
        let route = match terms.has_dotted_routes {
            true => state.route.rsplit('.').next().unwrap_or_default(),
            false => &state.route,
        };
        let route = if route == "/" && !state.title.is_empty() { &state.title } else { route };
        [&*title, route].into_iter().find(|name| !name.is_empty()).unwrap_or("Untitled").into()
    });
    names.collect()
}

/// The headings and parts of titles that name the whole app, and so tell no screens apart.
fn on_most_routes<'a>(states: &'a [State], routes: &[String]) -> HashSet<&'a str> {
    let mut routes_of = HashMap::<&str, HashSet<&str>>::new();
    for (state, route) in states.iter().zip(routes) {
        for text in state.headings.iter().map(String::as_str).chain(parts_of(&state.title)) {
            routes_of.entry(text).or_default().insert(route);
        }
    }
    let half = (HashSet::<&String>::from_iter(routes).len() / 2).max(1);
    routes_of.into_iter().filter(|(_, routes)| routes.len() > half).map(|(text, _)| text).collect()
}

fn parts_of(title: &str) -> impl Iterator<Item = &str> {
    let separator = SEPARATORS.into_iter().find(|separator| title.contains(separator));
    title.split(separator.unwrap_or(SEPARATORS[0]))
}
