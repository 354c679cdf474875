//! The summary of a class's walk and search: all that a run keeps of its millions of sequences.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Category, StopReason, count};

const NOT_ALL_CALLED: &str = "the run ended before each of its methods had been called";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Strategy {
    /// Every sequence. One that ended in an exception is not extended.
    Protocol,
    /// Nor is one that ended in a state which had been reached before.
    #[default]
    Algebra,
    /// Every sequence from each combination of what the boolean observers say.
    States,
    /// The algebra walk, as deep as it takes to tell the categories.
    Inspect,
}

impl FromStr for Strategy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut walks = [Self::Algebra, Self::Protocol, Self::States].into_iter();
        walks
            .find(|walk| walk.to_string() == text)
            .ok_or_else(|| format!("{text:?} is not a strategy: use algebra, protocol or states"))
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Protocol => "protocol",
            Self::Algebra => "algebra",
            Self::States => "states",
            Self::Inspect => "inspect",
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub strategy: Strategy,
    /// The number of method calls after the constructor, or after reaching a combination.
    pub depth: usize,
    /// States are compared by what the observers return, and not by their fields.
    pub by_observers: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Walk {
    pub name: String,
    pub plan: Plan,
    pub stop_reason: StopReason,
    /// From depth 0.
    pub depths: Vec<Depth>,
    /// How many of the depths were walked in full, with nothing sampled or cut off but `skipped`.
    pub whole_depths: usize,
    /// Every state that can be reached was, so that no deeper walk would find another.
    pub is_closed: bool,
    /// For [`Strategy::States`] these count the machine's, and otherwise the object's own.
    pub states: u64,
    pub transitions: u64,
    /// `None` if no state had all its calls tried, and in runs that were stored without them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub levels: Option<Levels>,
    pub operations: Vec<Classified>,
    pub skipped: Vec<Skipped>,
    pub diagram: Diagram,
    /// `None` in runs that were stored without it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub beyond_diagram: Option<BeyondDiagram>,
    /// It is stored as an event of its own.
    #[serde(skip)]
    pub search: Option<Searched>,
}

impl Walk {
    /// The class's name without its package.
    pub fn short_name(&self) -> &str {
        self.name.rsplit_once('.').map_or(&self.name, |(_, name)| name)
    }

    /// Why the exhaustive walk has stopped, and why the search has.
    pub fn reasons(&self) -> impl Iterator<Item = StopReason> {
        [self.stop_reason].into_iter().chain(self.search.iter().map(|search| search.stop_reason))
    }

    pub fn is_searched(&self) -> bool {
        self.search.as_ref().is_some_and(|search| search.stop_reason.is_final())
    }

    pub fn is_finished(&self) -> bool {
        self.stop_reason.is_final() && self.is_searched()
    }

    /// Why finding nothing in the class would prove nothing.
    pub fn obstacle(&self) -> Option<&str> {
        // Depth 0 is the constructors, and depth 1 each method once.
        let is_walked = self.states > 0 && (self.stop_reason.is_final() || self.whole_depths > 1);
        let has_methods = self.operations.iter().any(|it| it.kind == OperationKind::Method);
        match &self.search {
            Some(search) if search.stop_reason.is_final() || !(is_walked && has_methods) => {
                search.obstacle.as_deref()
            }
            _ if is_walked => None,
            _ if self.stop_reason.is_final() && !self.operations.is_empty() => {
                Some("no object of it could be made")
            }
            _ => Some(NOT_ALL_CALLED),
        }
    }

    /// By the walk, and then by the search.
    pub fn all_skipped(&self) -> Vec<Skipped> {
        let searched = self.search.iter().flat_map(|search| &search.skipped);
        self.skipped
            .iter()
            .chain(searched.filter(|it| !self.skipped.contains(it)))
            .cloned()
            .collect()
    }

    /// Says plainly what was covered exhaustively, and how far a walk that was cut short got.
    pub fn extent(&self) -> String {
        let walked = (self.states > 0 || self.search.is_none()).then(|| self.exhaustive_extent());
        let searched = self.search.iter().map(Searched::extent);
        let obstacle = self.obstacle().map(|why| format!("It was not really tested, since {why}."));
        Vec::from_iter(walked.into_iter().chain(searched).chain(obstacle)).join(" ")
    }

    fn exhaustive_extent(&self) -> String {
        let strategy = self.plan.strategy;
        let calls =
            |depth: usize| format!("up to {depth} call{}", if depth == 1 { "" } else { "s" });
        let mut said = vec![match (self.whole_depths.checked_sub(1), strategy) {
            (None, _) => "No depth was finished.".into(),
            (Some(depth), Strategy::Protocol) => {
                format!("Every sequence of {} was run.", calls(depth))
            }
            (Some(depth), Strategy::States) => {
                format!("Every sequence of {} was run from each combination found.", calls(depth))
            }
            (Some(_), _) if self.is_closed => {
                "Every call was tried in every state that can be reached.".into()
            }
            (Some(depth), _) => format!(
                "Every sequence of {} was run, but for those that go on from a known state.",
                calls(depth)
            ),
        }];
        if self.whole_depths > 0 && !self.skipped.is_empty() {
            said.push("That leaves out what was skipped.".into());
        }
        if self.plan.by_observers {
            said.push("States count as one if the observers return the same.".into());
        }
        // The walk from each combination starts over at depth 0 when it finds another.
        let last = match strategy {
            Strategy::States if self.stop_reason != StopReason::Exhausted => {
                Some(self.whole_depths)
            }
            _ => self.depths.len().checked_sub(1),
        };
        match (self.stop_reason, last) {
            (StopReason::Exhausted, Some(last)) if last >= self.whole_depths => {
                said.push(format!("A sample went on to depth {last}."))
            }
            (StopReason::Exhausted, _) => {}
            (StopReason::Limit, Some(last)) => {
                said.push(format!("It stopped within depth {last}, at its limit on memory."))
            }
            (reason, last) => said.push(format!(
                "It stopped within depth {} because {}.",
                last.unwrap_or(0),
                reason.explanation()
            )),
        }
        said.join(" ")
    }
}

/// The summary of a class's guided search, over all the times that it was resumed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Searched {
    /// It is exhausted once nothing new has come for long.
    pub stop_reason: StopReason,
    pub sequences: u64,
    pub calls: u64,
    /// Of the class, its superclasses, and those of their nested classes that were loaded.
    pub branches: u64,
    pub covered: u64,
    /// Why the class has not really been tested.
    pub obstacle: Option<String>,
    pub skipped: Vec<Skipped>,
    /// The source of the simplest sequence for each thing that was reached.
    pub corpus: BTreeSet<String>,
}

impl Searched {
    pub(crate) fn new() -> Self {
        let (sequences, calls, branches, covered, skipped, corpus) = Default::default();
        let (stop_reason, obstacle) = (StopReason::Interrupted, Some(NOT_ALL_CALLED.into()));
        Self { stop_reason, sequences, calls, branches, covered, obstacle, skipped, corpus }
    }

    pub fn extent(&self) -> String {
        let ending = match self.stop_reason {
            StopReason::Exhausted => "nothing new came",
            StopReason::Limit => "it had cost too many JVMs",
            reason => reason.explanation(),
        };
        let taken = match self.branches {
            0 => String::new(),
            all => format!(", and took {} of {all} branches", self.covered),
        };
        format!("The search ran {} until {ending}{taken}.", count(self.sequences, "sequence"))
    }
}

/// How many states each way of comparing makes of the nearest ones in which every call was tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Levels {
    /// By what the boolean observers without arguments return.
    pub predicates: u64,
    pub observers: u64,
    /// `None` if the walk compared by observers, and so never read them.
    pub fields: Option<u64>,
}

/// The sequences of one length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Depth {
    pub run: u64,
    /// Of those run, the ones that are not extended because they threw or failed.
    pub threw: u64,
    /// Of those run, the ones that are not extended because their state was known.
    pub known: u64,
}

impl Depth {
    pub fn total(depths: &[Self]) -> Self {
        let sum = |part: fn(&Self) -> u64| depths.iter().map(part).sum();
        Self { run: sum(|it| it.run), threw: sum(|it| it.threw), known: sum(|it| it.known) }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Classified {
    pub signature: String,
    pub kind: OperationKind,
    /// `None` for a method that never ran, or a creator that never made anything.
    pub category: Option<Category>,
    /// The statements that show it.
    pub proof: Vec<String>,
    /// For a transformer, other statements that reach the same state.
    pub same_as: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OperationKind {
    Constant,
    /// A constructor in the language's sense, or a factory.
    Creator,
    Method,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skipped {
    pub what: String,
    pub why: String,
}

/// The states nearest to the start, as many as can be drawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diagram {
    pub nodes: Vec<DiagramNode>,
    pub arrows: Vec<Arrow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiagramNode {
    pub text: String,
    /// The shortest statements that reach it.
    pub route: Vec<String>,
}

/// All the calls that change one state into another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arrow {
    /// `None` for creators.
    pub from: Option<usize>,
    pub to: usize,
    pub labels: Vec<String>,
}

/// What a reader must know of the states that a [`Diagram`] has no room for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BeyondDiagram {
    /// For each of the diagram's nodes.
    pub omissions: Vec<Omission>,
    /// By a failure's id, the state after each of its steps but the last, as far as the walk knows.
    pub paths: BTreeMap<String, Vec<Waypoint>>,
}

/// Why a node has fewer arrows than its state has changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Omission {
    /// The signatures of the operations that lead to states which are not drawn.
    pub operations: BTreeSet<String>,
    /// The walk ended before it had tried every call here.
    pub is_unexplored: bool,
}

/// A state on the way to a failure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waypoint {
    /// The index of its node, or else a higher number that only this state has.
    pub state: usize,
    /// `None` for a node, and for a state that the walk has not described.
    pub text: Option<String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub calls: u64,
    pub sequences: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Progress {
    furthest: Counts,
    /// How many sequences had run when its summary was stored.
    summarised: u64,
}

/// How far each class has been walked, so that walking one again counts only what is new.
#[derive(Clone, Debug, Default)]
pub(crate) struct WalkProgress {
    /// `None` until the first walk begins.
    class: Option<String>,
    /// Of the walk that is under way.
    current: Counts,
    progress: Progress,
    other_classes: BTreeMap<String, Progress>,
}

impl WalkProgress {
    pub fn begin(&mut self, class: &str) {
        if let Some(earlier) = self.class.replace(class.into()) {
            self.other_classes.insert(earlier, std::mem::take(&mut self.progress));
        }
        self.progress = self.other_classes.remove(class).unwrap_or_default();
        self.current = Counts::default();
    }

    /// Returns the part that no earlier walk of the class had done.
    pub fn add(&mut self, calls: u64, sequences: u64) -> Counts {
        self.current.calls += calls;
        self.current.sequences += sequences;
        let furthest = &mut self.progress.furthest;
        let new = Counts {
            calls: self.current.calls.saturating_sub(furthest.calls),
            sequences: self.current.sequences.saturating_sub(furthest.sequences),
        };
        furthest.calls += new.calls;
        furthest.sequences += new.sequences;
        new
    }

    pub fn note_summary(&mut self) {
        self.progress.summarised = self.current.sequences;
    }

    /// The calls of the walk that is under way, new or not.
    pub fn calls(&self) -> u64 {
        self.current.calls
    }

    pub fn calls_to_repeat(&self) -> u64 {
        self.progress.furthest.calls - self.current.calls
    }

    /// Whether a summary of this walk would say less than the one that is stored.
    pub fn is_behind(&self) -> bool {
        self.current.sequences < self.progress.summarised
    }
}
