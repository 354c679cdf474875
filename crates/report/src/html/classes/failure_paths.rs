//! Adds the way to each failure to a class's diagram, which the walk has cut down to its first states.

use std::collections::{BTreeSet, HashMap};

use statewalk_core::sequences::{Arrow, Omission, Walk, Waypoint};
use statewalk_core::{Finding, Record, Severity};

use crate::html::words::count;
use crate::text::first_line;

/// With more steps past the known states, those in the middle share one arrow.
const MAX_UNKNOWN_STEPS: usize = 6;
const UNKNOWN: &str = "…";

/// All that is drawn of a class.
pub(super) struct Chart<'a> {
    /// The diagram's own come first.
    pub nodes: Vec<Node<'a>>,
    pub arrows: Vec<Arrow>,
    /// The indices of the arrows that lead to a failure.
    pub failing: BTreeSet<usize>,
    /// The nodes that were added, by the numbers of their waypoints.
    added: HashMap<usize, usize>,
    by_ends: HashMap<(Option<usize>, usize), usize>,
}

pub(super) struct Node<'a> {
    pub text: &'a str,
    /// The statements that reach it.
    pub route: Vec<String>,
    pub kind: Kind<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    /// One of the diagram's own. Without an omission, the run does not say what its arrows lack.
    State(Option<&'a Omission>),
    /// It is drawn only for the sake of a failure.
    Waypoint,
    Failure(&'a Finding),
}

impl<'a> Chart<'a> {
    pub fn of(record: &'a Record, walk: &'a Walk) -> Self {
        let beyond = walk.beyond_diagram.as_ref();
        let nodes = walk.diagram.nodes.iter().enumerate().map(|(index, node)| Node {
            text: &node.text,
            route: node.route.clone(),
            kind: Kind::State(beyond.and_then(|beyond| beyond.omissions.get(index))),
        });
        let nodes = Vec::from_iter(nodes);
        let is_within = |arrow: &&Arrow| arrow.from.unwrap_or(0).max(arrow.to) < nodes.len();
        let arrows = Vec::from_iter(walk.diagram.arrows.iter().filter(is_within).cloned());
        let by_ends = arrows.iter().zip(0..).map(|(it, index)| ((it.from, it.to), index)).collect();
        let (failing, added) = Default::default();
        let mut chart = Self { nodes, arrows, failing, added, by_ends };
        for finding in record.findings_of(Severity::Failure).filter(|it| is_of(record, walk, it)) {
            let path = beyond.and_then(|beyond| beyond.paths.get(&finding.id));
            chart.add_failure(walk, finding, path.map_or(&[], Vec::as_slice));
        }
        chart
    }

    fn add_failure(&mut self, walk: &Walk, finding: &'a Finding, path: &'a [Waypoint]) {
        let statements = Vec::from_iter(finding.steps.iter().map(|step| step.label.clone()));
        let Some((last, before)) = statements.split_last() else { return };
        let (mut at, mut done) = (None, 0);
        while done < before.len() {
            let route = &before[..=done];
            let known = match path.get(done) {
                Some(waypoint) => Some(self.node_of(walk, waypoint, route)),
                // The search's failures have no waypoints, and nor have those of earlier releases.
                None => walk.diagram.nodes.iter().position(|node| node.route == route),
            };
            let Some(to) = known else { break };
            self.join(at.replace(to), to, call_in(&before[done]));
            done += 1;
        }
        let skipped = (before.len() - done).saturating_sub(MAX_UNKNOWN_STEPS - 1);
        if skipped > 1 {
            done += skipped;
            let to = self.add(UNKNOWN, &before[..done], Kind::Waypoint);
            self.join(at.replace(to), to, &count(skipped, "more call"));
        }
        for index in done..before.len() {
            let to = self.add(UNKNOWN, &before[..=index], Kind::Waypoint);
            self.join(at.replace(to), to, call_in(&before[index]));
        }
        let failure = self.add(first_line(finding), &statements, Kind::Failure(finding));
        self.join(at, failure, call_in(last));
    }

    fn node_of(&mut self, walk: &Walk, waypoint: &'a Waypoint, route: &[String]) -> usize {
        if waypoint.state < walk.diagram.nodes.len() {
            return waypoint.state;
        }
        self.added.get(&waypoint.state).copied().unwrap_or_else(|| {
            let node = self.add(waypoint.text.as_deref().unwrap_or(UNKNOWN), route, Kind::Waypoint);
            self.added.insert(waypoint.state, node);
            node
        })
    }

    fn add(&mut self, text: &'a str, route: &[String], kind: Kind<'a>) -> usize {
        self.nodes.push(Node { text, route: route.to_vec(), kind });
        self.nodes.len() - 1
    }

    /// The call comes first on its arrow, since a label may have room for only one.
    fn join(&mut self, from: Option<usize>, to: usize, call: &str) {
        let index = *self.by_ends.entry((from, to)).or_insert(self.arrows.len());
        if index == self.arrows.len() {
            self.arrows.push(Arrow { from, to, labels: Vec::new() });
        }
        let labels = &mut self.arrows[index].labels;
        labels.retain(|label| label != call);
        labels.insert(0, call.into());
        self.failing.insert(index);
    }
}

impl Node<'_> {
    pub fn is_unknown(&self) -> bool {
        matches!(self.kind, Kind::Waypoint) && self.text == UNKNOWN
    }
}

/// A step's key begins with the name of the class that was being tested.
fn is_of(record: &Record, walk: &Walk, finding: &Finding) -> bool {
    let class = finding.steps.first().and_then(|step| step.key.split(' ').next());
    record.walks.len() == 1 || class == Some(&walk.name)
}

/// `new A()` in `var a = new A();`, and `b()` in `a.b();`.
fn call_in(statement: &str) -> &str {
    let is_variable = |name: &str| {
        name.starts_with(char::is_lowercase) && name.chars().all(char::is_alphanumeric)
    };
    let call = match statement.strip_prefix("var ") {
        Some(declaration) => declaration.split_once(" = "),
        None => statement.split_once('.').filter(|(name, _)| is_variable(name)),
    };
    call.map_or(statement, |(_, call)| call).trim_end_matches(';')
}
