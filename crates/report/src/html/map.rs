//! The map's section, and the data that its script draws from (typed in assets/types.d.ts).

use std::collections::BTreeMap;

use askama::Template;
use indexmap::IndexSet;
use serde::Serialize;
use statewalk_core::{Category, Edge, Record, Severity, StateId};

use super::findings;
use super::levels::{self, Levels};
use super::pictures::Thumbnails;
use super::shell::{Section, embeddable};
use super::words::of_screens;
use crate::presentation::ScreenTerms;
use crate::routes::Routes;

#[derive(Template)]
#[template(path = "map.html")]
struct Map<'a> {
    /// `None` when there is no state to draw.
    json: Option<String>,
    levels: Option<Levels>,
    terms: &'a ScreenTerms,
}

#[derive(Serialize)]
struct MapData<'a> {
    portrait: bool,
    #[serde(rename = "routeWords")]
    route_words: [String; 2],
    texts: Vec<String>,
    routes: Vec<&'a str>,
    starts: Vec<StateId>,
    states: Vec<StateData<'a>>,
    findings: Vec<FindingData<'a>>,
}

/// An index into [`MapData::texts`], since states offer the same labels over and over.
type Text = usize;

#[derive(Serialize)]
struct StateData<'a> {
    name: &'a str,
    title: &'a str,
    headings: &'a [String],
    route: &'a str,
    /// An index into [`MapData::routes`].
    group: usize,
    picture: Option<usize>,
    /// The last step of its shortest path.
    via: Option<(StateId, Text)>,
    tried: Vec<Tried>,
    /// Labels, grouped by the reason.
    untried: Vec<(Text, Vec<Text>)>,
}

#[derive(Serialize)]
struct Tried {
    label: Text,
    category: Category,
    to: Vec<StateId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    left: Option<Text>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    lost: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    inert: bool,
}

#[derive(Serialize)]
struct FindingData<'a> {
    id: &'a str,
    severity: Severity,
    message: &'a str,
    state: StateId,
}

pub(super) fn section(
    record: &Record,
    routes: &Routes,
    names: &[String],
    thumbnails: &Thumbnails,
    terms: &ScreenTerms,
) -> Section {
    let states = record.graph.states.len();
    let json =
        (states > 0).then(|| embeddable(&map_data(record, routes, names, thumbnails, terms)));
    let levels = levels::of_screens(record, terms);
    Section::new("map", "Map", Some(states), &Map { json, levels, terms })
}

fn map_data<'a>(
    record: &'a Record,
    routes: &'a Routes,
    names: &'a [String],
    thumbnails: &Thumbnails,
    terms: &ScreenTerms,
) -> MapData<'a> {
    let graph = &record.graph;
    let mut texts = IndexSet::new();
    let mut intern = |text: &'a str, is_a_reason| texts.insert_full((text, is_a_reason)).0;

    let mut untried = vec![BTreeMap::<Text, Vec<Text>>::new(); graph.states.len()];
    for item in record.untried() {
        let (reason, label) = (intern(item.reason, true), intern(&graph[item.action].label, false));
        untried[item.state.index()].entry(reason).or_default().push(label);
    }

    let states = (graph.state_ids().zip(graph.shortest_paths()).zip(untried))
        .map(|((id, via), untried)| StateData {
            name: &names[id.index()],
            title: &graph[id].title,
            headings: &graph[id].headings,
            group: routes.of_state[id.index()],
            route: &graph[id].route,
            picture: thumbnails.index(id),
            via: via.map(|(from, action)| (from, intern(&graph[action].label, false))),
            tried: (graph[id].edges.iter())
                .filter_map(|(&action, edge)| {
                    tried(&graph[action].label, edge, |it| intern(it, false))
                })
                .collect(),
            untried: untried.into_iter().collect(),
        })
        .collect();
    MapData {
        portrait: terms.is_portrait,
        route_words: [terms.route.to_lowercase(), terms.routes.into()],
        texts: (texts.into_iter())
            .map(|(text, is_a_reason)| if is_a_reason { of_screens(text) } else { text.into() })
            .collect(),
        routes: routes.visited.iter().map(|route| &*route.path).collect(),
        starts: graph.reset.arrivals.iter().map(|start| start.state).collect(),
        states,
        findings: findings_on_states(record),
    }
}

fn tried<'a>(
    label: &'a str,
    edge: &'a Edge,
    mut intern: impl FnMut(&'a str) -> Text,
) -> Option<Tried> {
    Some(Tried {
        category: edge.category?,
        label: intern(label),
        to: edge.arrivals.iter().map(|arrival| arrival.state).collect(),
        left: edge.left_for.as_deref().map(intern),
        lost: edge.lost,
        inert: !edge.reacted,
    })
}

fn findings_on_states(record: &Record) -> Vec<FindingData<'_>> {
    let placed = record.findings.iter().filter_map(|finding| {
        Some(FindingData {
            id: &finding.id,
            severity: finding.fault.severity,
            message: &finding.fault.message,
            state: findings::state_of(record, finding)?,
        })
    });
    placed.collect()
}
