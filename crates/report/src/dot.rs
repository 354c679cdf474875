//! Writes the map for Graphviz.

use std::collections::{BTreeMap, BTreeSet};

use statewalk_core::sequences::Walk;
use statewalk_core::{Graph, Record, Severity, StateId};

use crate::presentation::Presentation;

const MAX_LINE: usize = 80;
const LABELS_ON_AN_ARROW: usize = 3;

/// The text of map.dot: one node for each state, and one arrow for each pair that actions join.
pub fn dot(record: &Record, presentation: Presentation) -> String {
    let mut lines = vec!["rankdir=LR;".to_owned(), "node [shape=box, style=rounded];".to_owned()];
    if presentation.is_classes() {
        lines
            .extend(record.walks.iter().enumerate().flat_map(|(index, walk)| cluster(index, walk)));
    } else {
        lines.extend(map(record));
    }
    format!("digraph statewalk {{\n  {}\n}}\n", lines.join("\n  "))
}

fn cluster(index: usize, walk: &Walk) -> Vec<String> {
    let name = |node: Option<usize>| match node {
        Some(node) => format!("c{index}s{node}"),
        None => format!("c{index}start"),
    };
    let shown = walk.diagram.nodes.len() as u64;
    let partial = (shown < walk.states).then(|| format!("{shown} of {} states", walk.states));
    let mut lines = vec![
        format!("subgraph cluster_{index} {{"),
        format!("  label={};", quoted([&*walk.name].into_iter().chain(partial.as_deref()))),
        format!("  {} [shape=point];", name(None)),
    ];
    for (number, node) in walk.diagram.nodes.iter().enumerate() {
        lines.push(format!("  {} [label={}];", name(Some(number)), quoted([&*node.text])));
    }
    for arrow in &walk.diagram.arrows {
        let (from, to) = (name(arrow.from), name(Some(arrow.to)));
        lines.push(format!("  {from} -> {to} [label={}];", first_of(&arrow.labels)));
    }
    lines.push("}".into());
    lines
}

fn map(record: &Record) -> Vec<String> {
    let graph = &record.graph;
    let failing: BTreeSet<_> =
        record.findings_of(Severity::Failure).filter_map(|finding| finding.state).collect();
    let mut lines = vec!["start [shape=point];".to_owned()];
    for id in graph.state_ids() {
        let name = format!("{} {}", id.0, graph[id].title);
        let mark = if failing.contains(&id) { ", color=red, penwidth=2" } else { "" };
        lines.push(format!("s{} [label={}{mark}];", id.0, quoted([&*name, &graph[id].route])));
    }
    lines.extend(graph.reset.arrivals.iter().map(|start| format!("start -> s{};", start.state.0)));
    lines.extend(graph.state_ids().flat_map(|id| arrows_from(graph, id)));
    lines
}

/// Leaves out the actions that stay in the state, which would bury the rest.
fn arrows_from(graph: &Graph, from: StateId) -> impl Iterator<Item = String> {
    let mut labels_by_goal = BTreeMap::<_, Vec<&str>>::new();
    for (&action, edge) in graph[from].edges.tried() {
        for arrival in edge.arrivals.iter().filter(|arrival| arrival.state != from) {
            labels_by_goal.entry(arrival.state).or_default().push(&graph[action].label);
        }
    }
    labels_by_goal
        .into_iter()
        .map(move |(to, labels)| format!("s{} -> s{} [label={}];", from.0, to.0, first_of(&labels)))
}

fn first_of(labels: &[impl AsRef<str>]) -> String {
    let hidden = labels.len().saturating_sub(LABELS_ON_AN_ARROW);
    let more = (hidden > 0).then(|| format!("and {hidden} more"));
    quoted(labels.iter().map(AsRef::as_ref).take(LABELS_ON_AN_ARROW).chain(more.as_deref()))
}

fn quoted<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let lines: Vec<_> = lines.into_iter().map(escaped).collect();
    format!("\"{}\"", lines.join("\\n"))
}

fn escaped(line: &str) -> String {
    let mut text = String::new();
    for (index, character) in line.chars().enumerate() {
        match character {
            _ if index == MAX_LINE => return text + "…",
            '"' | '\\' => text.extend(['\\', character]),
            // Graphviz decodes entities even in plain labels.
            '&' => text.push_str("&amp;"),
            _ if character.is_control() => text.push(' '),
            _ => text.push(character),
        }
    }
    text
}
