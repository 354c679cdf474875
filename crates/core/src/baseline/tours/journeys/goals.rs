//! What a small suite must cover, and which steps of the tours cover it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Purpose;
use super::naming::control_in;
use super::routes::StopId;
use crate::baseline::Stop;
use crate::baseline::lines::{has_words, kind_of, without_numbers, without_target, without_value};

/// A step that adds more texts than this has opened a view, and not given a message. It is a guess.
const MAX_MESSAGES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Goal {
    /// A state, by its name.
    State(String),
    /// A text that appears in place. It is all that shows of a server's validation.
    Message(String),
    /// A line that a state shows once at times, and several times here. Sums and lists that are
    /// right for one row are often wrong for two.
    Rows(String),
    /// A control, by any gesture. Links and forms work with no script whose coverage would tell.
    Control(String),
    /// A kind of request, which stands for the server's code.
    Request(String),
    /// The code that this step has run, and no journey had.
    Code(StopId),
}

impl Goal {
    pub fn purpose(&self) -> Purpose {
        match self {
            Self::State(_) | Self::Message(_) | Self::Rows(_) => Purpose::Screen,
            Self::Control(_) | Self::Request(_) | Self::Code(_) => Purpose::Action,
        }
    }
}

/// The goals of each stop of each tour. A step that shows nothing has none, since no test could
/// tell whether it worked.
pub(super) fn goals_of(tours: &[Vec<Stop>]) -> Vec<Vec<Vec<Goal>>> {
    let single: FxHashSet<(&str, String)> = (tours.iter().flatten())
        .flat_map(|stop| shapes_in(stop, |count| count == 1).map(|shape| (&stop.state[..], shape)))
        .collect();
    let of_step = |before: &Stop, stop: &Stop| {
        let rows = shapes_in(stop, |count| count > 1)
            .filter(|shape| single.contains(&(&stop.state[..], shape.clone())));
        let requests = stop.effects.iter().filter(|effect| kind_of(effect) == "sends");
        let mut goals = vec![Goal::State(stop.state.clone())];
        goals.extend(messages(before, stop).into_iter().map(Goal::Message));
        goals.extend(rows.map(Goal::Rows));
        goals.extend(control_in(&stop.key).map(Goal::Control));
        goals.extend(requests.cloned().map(Goal::Request));
        goals
    };
    let of_tour = |stops: &Vec<Stop>| {
        let of_stop = |index: usize| match index.checked_sub(1).map(|before| &stops[before]) {
            Some(before) if shows_something(before, &stops[index]) => {
                of_step(before, &stops[index])
            }
            _ => Vec::new(),
        };
        (0..stops.len()).map(of_stop).collect()
    };
    tours.iter().map(of_tour).collect()
}

/// That a field holds what was typed into it is the browser's doing.
pub(super) fn shows_something(before: &Stop, stop: &Stop) -> bool {
    let [before, after] = [before, stop]
        .map(|stop| stop.lines.iter().map(|line| without_value(without_target(line))));
    !before.eq(after)
}

/// The lines of a screen without their figures and values, as far as their number is wanted.
fn shapes_in(stop: &Stop, is_wanted: fn(usize) -> bool) -> impl Iterator<Item = String> + use<> {
    let mut counts = FxHashMap::<String, usize>::default();
    for line in &stop.lines {
        *counts.entry(without_numbers(without_value(without_target(line)))).or_default() += 1;
    }
    counts.into_iter().filter(move |(_, count)| is_wanted(*count)).map(|(shape, _)| shape)
}

fn messages(before: &Stop, stop: &Stop) -> Vec<String> {
    let known: FxHashSet<&String> = before.lines.iter().collect();
    let added = stop.lines.iter().filter(|line| kind_of(line) == "text" && !known.contains(line));
    let added = Vec::from_iter(added.filter(|line| has_words(line)));
    let is_in_place = before.lines.first() == stop.lines.first() && added.len() <= MAX_MESSAGES;
    added.into_iter().filter(|_| is_in_place).map(|line| without_numbers(line)).collect()
}
