//! The map's section, and the data that its script draws from (typed in assets/types.d.ts).

use std::collections::BTreeMap;

use askama::Template;
use indexmap::IndexSet;
use serde::Serialize;
use statewalk_core::{ActionId, Category, Edge, Record, Severity, StateId};

use super::findings;
use super::pictures::Thumbnails;
use super::shell::Section;
use crate::presentation::ScreenTerms;

#[derive(Template)]
#[template(path = "map.html")]
struct Map {
    /// `None` when there is no state to draw.
    json: Option<String>,
    routes_word: &'static str,
}

#[derive(Serialize)]
struct MapData<'a> {
    portrait: bool,
    dotted: bool,
    texts: Vec<&'a str>,
    starts: Vec<StateId>,
    states: Vec<StateData<'a>>,
    findings: Vec<FindingData<'a>>,
}

/// An index into [`MapData::texts`], since states offer the same labels over and over.
type Text = usize;

#[derive(Serialize)]
struct StateData<'a> {
    title: &'a str,
    route: &'a str,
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

pub(super) fn section(record: &Record, thumbnails: &Thumbnails, terms: &ScreenTerms) -> Section {
    let states = record.graph.states.len();
    let json = (states > 0).then(|| embeddable(&map_data(record, thumbnails, terms)));
    Section::new("map", "Map", Some(states), &Map { json, routes_word: terms.routes })
}

/// Without a `<`, no text can close the script element or open a comment in it.
fn embeddable(data: &MapData) -> String {
    // Only a map whose keys are not strings could fail.
    serde_json::to_string(data).unwrap_or_default().replace('<', "\\u003c")
}

fn map_data<'a>(record: &'a Record, thumbnails: &Thumbnails, terms: &ScreenTerms) -> MapData<'a> {
    let graph = &record.graph;
    let mut texts = IndexSet::new();
    let mut intern = |text: &'a str| texts.insert_full(text).0;
    let labels: Vec<_> = graph.actions.iter().map(|action| intern(&action.label)).collect();
    let label = |action: ActionId| labels[action.index()];

    let mut untried = vec![BTreeMap::<Text, Vec<Text>>::new(); graph.states.len()];
    for item in record.untried() {
        let reason = intern(item.reason);
        untried[item.state.index()].entry(reason).or_default().push(label(item.action));
    }

    let states = (graph.state_ids().zip(graph.shortest_paths()).zip(untried))
        .map(|((id, via), untried)| StateData {
            title: &graph[id].title,
            route: &graph[id].route,
            picture: thumbnails.index(id),
            via: via.map(|(from, action)| (from, label(action))),
            tried: (graph[id].edges.iter())
                .filter_map(|(&action, edge)| tried(label(action), edge, &mut intern))
                .collect(),
            untried: untried.into_iter().collect(),
        })
        .collect();
    MapData {
        portrait: terms.is_portrait,
        dotted: terms.has_dotted_routes,
        texts: texts.into_iter().collect(),
        starts: graph.reset.arrivals.iter().map(|start| start.state).collect(),
        states,
        findings: findings_on_states(record),
    }
}

fn tried<'a>(label: Text, edge: &'a Edge, intern: impl FnOnce(&'a str) -> Text) -> Option<Tried> {
    Some(Tried {
        label,
        category: edge.category?,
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
