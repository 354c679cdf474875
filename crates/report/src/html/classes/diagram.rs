//! Draws a class's states in layers, by the number of calls that reach them.

use std::collections::{HashMap, VecDeque};

use askama::Template;
use statewalk_core::sequences::{Arrow, Strategy, Walk};

use super::failure_paths::{Chart, Kind, Node};
use super::layers::{Frame, Layers};
use super::statements::{brief, listing};
use crate::html::levels::{self, Levels};
use crate::html::words::number;

/// With more, only the arrows that first reach a state are labelled.
const MAX_ARROWS_LABELLED: usize = 16;
/// The most lines, and the most characters in each.
const FULL_LABEL: (usize, usize) = (4, 40);
const SHORT_LABEL: (usize, usize) = (1, 28);
const LINES_IN_A_STATE: usize = 4;
const MAX_LINE: usize = 28;
/// The width beside the panel in a desktop window, with some shrinking.
const ROOM: f64 = 1150.0;
/// Of the 12 px monospace font in classes.css.
const CHARACTER_WIDTH: f64 = 7.25;
const LINE_HEIGHT: f64 = 15.0;

#[derive(Template)]
#[template(path = "classes/diagram.html")]
pub(super) struct Drawing<'a> {
    size: (f64, f64),
    start: Frame,
    states: Vec<State<'a>>,
    labelled: Vec<Line>,
    faint: Vec<String>,
    nearest_states: usize,
    all_states: u64,
    has_failures: bool,
    levels: Option<Levels>,
    is_machine: bool,
}

struct State<'a> {
    node: &'a Node<'a>,
    /// Why it may have changes that no arrow shows.
    gaps: Vec<String>,
    text: Text,
    exits: Vec<Exit<'a>>,
}

/// An arrow as it is shown while its state is pointed at.
struct Exit<'a> {
    line: Line,
    calls: Vec<String>,
    goal: &'a str,
}

struct Line {
    path: String,
    /// The CSS class.
    class: &'static str,
    label: Text,
}

#[derive(Clone)]
struct Text {
    frame: Frame,
    lines: Vec<String>,
}

/// The part of the layered layout that one labelled arrow takes.
struct Chain {
    links: Vec<usize>,
    cell: usize,
    lines: Vec<String>,
}

impl<'a> Drawing<'a> {
    pub fn of(walk: &Walk, chart: &'a Chart<'a>) -> Self {
        let Chart { nodes, arrows, failing, .. } = chart;
        let is_sparse = arrows.len() <= MAX_ARROWS_LABELLED;
        let (ranks, firsts) = first_reached(nodes.len(), arrows, is_sparse);
        let texts: Vec<_> = nodes.iter().map(|node| wrapped(node.text)).collect();

        // A state's cell has the state's number. Odd layers hold the labels.
        let mut layers = Layers::default();
        for (lines, rank) in texts.iter().zip(&ranks) {
            layers.add(2 * rank, size(lines, 11.0, 8.0));
        }
        let start = layers.add(0, (12.0, 12.0));
        let limits = if is_sparse { FULL_LABEL } else { SHORT_LABEL };
        let classes = Vec::from_iter(firsts.iter().enumerate().map(|(arrow, is_first)| {
            match (failing.contains(&arrow), is_first) {
                (true, _) => "failing",
                (false, true) => "first",
                (false, false) => "",
            }
        }));
        let chains: Vec<_> = (arrows.iter().zip(&classes))
            .map(|(arrow, class)| {
                let from = arrow.from.map_or((start, 0), |from| (from, 2 * ranks[from]));
                let to = (arrow.to, 2 * ranks[arrow.to]);
                (is_sparse || !class.is_empty())
                    .then(|| chain(&mut layers, from, to, label(arrow, limits)))
            })
            .collect();
        let layers = layers.arranged(ROOM);

        let states = nodes.iter().zip(texts).enumerate().map(|(cell, (node, lines))| State {
            node,
            gaps: gaps(walk, node),
            text: Text { frame: layers.frame(cell), lines },
            exits: Vec::new(),
        });
        let mut states: Vec<_> = states.collect();
        let (mut labelled, mut faint) = (Vec::new(), Vec::new());
        for ((arrow, chain), class) in arrows.iter().zip(chains).zip(classes) {
            let (path, label) = if let Some(Chain { links, cell, lines }) = chain {
                let path: String = links.into_iter().map(|link| layers.route(link)).collect();
                let label = Text { frame: layers.frame(cell), lines };
                labelled.push(Line { path: path.clone(), class, label: label.clone() });
                (path, label)
            } else {
                let path = layers.shortcut(arrow.from.unwrap_or(start), arrow.to);
                faint.push(path.clone());
                (path, tab(arrow, layers.frame(arrow.to)))
            };
            if let Some(from) = arrow.from {
                let (line, goal) = (Line { path, class, label }, nodes[arrow.to].text);
                let calls = arrow.labels.iter().map(|call| brief(call)).collect();
                states[from].exits.push(Exit { line, calls, goal });
            }
        }
        Self {
            size: layers.size(),
            start: layers.frame(start),
            states,
            labelled,
            faint,
            nearest_states: walk.diagram.nodes.len(),
            all_states: walk.states,
            has_failures: !failing.is_empty(),
            levels: levels::of_class(walk),
            is_machine: walk.plan.strategy == Strategy::States,
        }
    }

    fn is_partial(&self) -> bool {
        (self.nearest_states as u64) < self.all_states
    }

    fn has_gaps(&self) -> bool {
        self.states.iter().any(|state| !state.gaps.is_empty())
    }
}

impl State<'_> {
    fn class(&self) -> &'static str {
        match self.node.kind {
            Kind::Failure(_) => "state failure",
            _ if self.gaps.is_empty() => "state",
            _ => "state open",
        }
    }

    fn failure(&self) -> Option<&str> {
        if let Kind::Failure(finding) = self.node.kind { Some(&finding.id) } else { None }
    }

    fn name(&self) -> &str {
        if self.node.is_unknown() { "A state that was not recorded" } else { self.node.text }
    }
}

fn gaps(walk: &Walk, node: &Node) -> Vec<String> {
    let omission = match node.kind {
        Kind::Failure(_) => return Vec::new(),
        Kind::Waypoint => return vec!["Only the way to a failure is drawn from here.".into()],
        Kind::State(Some(omission)) => omission,
        Kind::State(None) if walk.is_closed && walk.diagram.nodes.len() as u64 == walk.states => {
            return Vec::new();
        }
        Kind::State(None) => {
            return vec!["Other calls may lead to states that are not drawn.".into()];
        }
    };
    let operations = Vec::from_iter(omission.operations.iter().map(|signature| brief(signature)));
    let elsewhere = (!operations.is_empty()).then(|| {
        format!("Calls that lead to states which are not drawn: {}.", operations.join(", "))
    });
    let unexplored = omission.is_unexplored.then(|| "Not every call was tried here.".into());
    elsewhere.into_iter().chain(unexplored).collect()
}

impl Text {
    /// Each line with its middle.
    fn placed(&self) -> Vec<(f64, f64, &str)> {
        let Frame { x, y, width, height } = self.frame;
        let top = y + (height - LINE_HEIGHT * (self.lines.len() as f64 - 1.0)) / 2.0;
        let lines = self.lines.iter().enumerate();
        lines
            .map(|(row, line)| (x + width / 2.0, top + row as f64 * LINE_HEIGHT, &**line))
            .collect()
    }
}

/// How many arrows from the start each state is, and which arrows reach a state first.
///
/// Taking creators `in_turn` spreads the states over more layers, which untangles their arrows.
fn first_reached(states: usize, arrows: &[Arrow], in_turn: bool) -> (Vec<usize>, Vec<bool>) {
    let (mut ranks, mut firsts) = (vec![None; states], vec![false; arrows.len()]);
    let mut by_source = HashMap::<_, Vec<_>>::new();
    for (index, arrow) in arrows.iter().enumerate() {
        by_source.entry(arrow.from).or_default().push(index);
    }
    let leaving = |from| by_source.get(&from).into_iter().flatten().copied();
    let creators: Vec<_> = leaving(None).collect();
    for creators in creators.chunk_by(|_, _| !in_turn) {
        let mut queue: VecDeque<_> = creators.iter().map(|&arrow| (arrow, 1)).collect();
        while let Some((arrow, rank)) = queue.pop_front() {
            let to = arrows[arrow].to;
            if ranks[to].is_none() {
                (ranks[to], firsts[arrow]) = (Some(rank), true);
                queue.extend(leaving(Some(to)).map(|next| (next, rank + 1)));
            }
        }
    }
    (ranks.into_iter().map(|rank| rank.unwrap_or(1)).collect(), firsts)
}

/// Reserves a cell in each layer that an arrow crosses. Both ends are a cell and its layer.
fn chain(
    layers: &mut Layers,
    from: (usize, usize),
    to: (usize, usize),
    lines: Vec<String>,
) -> Chain {
    let crossed: Vec<_> = match from.1 <= to.1 {
        true => (from.1 + 1..to.1.max(from.1 + 2)).collect(),
        false => (to.1 + 1..from.1).rev().collect(),
    };
    let cell = layers.add(crossed[0], size(&lines, 5.0, 2.0));
    let mut cells = vec![from.0, cell];
    cells.extend(crossed[1..].iter().map(|&layer| layers.add(layer, (0.0, 0.0))));
    cells.push(to.0);
    let links = cells.windows(2).map(|pair| layers.link(pair[0], pair[1])).collect();
    Chain { links, cell, lines }
}

/// A label on the arrow's goal, where no other from the same state can be.
fn tab(arrow: &Arrow, goal: Frame) -> Text {
    let lines = label(arrow, SHORT_LABEL);
    let (width, height) = size(&lines, 5.0, 1.0);
    let x = (goal.x + (goal.width - width) / 2.0).max(0.0);
    Text { frame: Frame { x, y: goal.y + 4.0 - height, width, height }, lines }
}

fn label(arrow: &Arrow, (most_lines, longest): (usize, usize)) -> Vec<String> {
    let mut lines: Vec<_> =
        arrow.labels.iter().take(most_lines).map(|call| cut(&brief(call), longest)).collect();
    let hidden = arrow.labels.len() - lines.len();
    if let Some(last) = lines.last_mut().filter(|_| hidden > 0) {
        *last = format!("{last} +{hidden}");
    }
    lines
}

fn wrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let is_last = lines.len() == LINES_IN_A_STATE;
        match lines.last_mut() {
            Some(line) if is_last || line.chars().count() + word.chars().count() < MAX_LINE => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.into()),
        }
    }
    lines.iter().map(|line| cut(line, MAX_LINE)).collect()
}

/// Keeps the end as well, where calls differ by their arguments.
fn cut(line: &str, longest: usize) -> String {
    match line.chars().count() {
        length if length <= longest => line.into(),
        length => {
            let end = line.chars().skip(length + 1 - longest / 2);
            line.chars().take(longest / 2).chain(['…']).chain(end).collect()
        }
    }
}

fn size(lines: &[String], beside: f64, above: f64) -> (f64, f64) {
    let longest = lines.iter().map(|line| line.chars().count()).fold(2, usize::max);
    let height = lines.len().max(1) as f64 * LINE_HEIGHT;
    ((longest as f64 * CHARACTER_WIDTH + 2.0 * beside).ceil(), height + 2.0 * above)
}
