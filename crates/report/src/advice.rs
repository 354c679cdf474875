//! The few things that would most help the next run: more time, a value, a flag.

use indexmap::IndexMap;
use statewalk_core::sequences::{Strategy, Walk};
use statewalk_core::{Record, StopReason};

use crate::presentation::ScreenTerms;
use crate::routes::Routes;
use crate::words::{count, keep_first};

/// How a skipped operation's reason says that something could not be made.
const LACKS_VALUES: &[&str] = &["be made", "--generators"];
const MAX_ADVICE: usize = 4;
const MAX_EXAMPLES: usize = 4;
/// A guess: a run finds less and less, so that a little more time would show little more.
const TIME_FACTOR: f64 = 3.0;

pub(crate) struct Advice {
    pub title: &'static str,
    /// Flags stand between backticks. The app's own text belongs in `examples`.
    pub text: String,
    pub examples: Vec<String>,
    pub more: Option<String>,
}

impl Advice {
    fn new(title: &'static str, text: impl Into<String>) -> Self {
        Self { title, text: text.into(), examples: Vec::new(), more: None }
    }

    /// `None` without examples, since they are the reason for the advice.
    fn about(mut self, noun: &str, examples: impl IntoIterator<Item = String>) -> Option<Self> {
        self.examples.extend(examples);
        self.more = keep_first(&mut self.examples, MAX_EXAMPLES, noun);
        (!self.examples.is_empty()).then_some(self)
    }
}

/// The most useful comes first.
pub(crate) fn for_screens(record: &Record, routes: &Routes, terms: &ScreenTerms) -> Vec<Advice> {
    let controls = count(routes.never_tried, "control");
    let has_finished = record.stop_reason.is_some_and(StopReason::is_final);
    let checked = record.checked.as_ref().filter(|it| it.against.is_none());
    if checked.is_some_and(|it| it.is_cut_short) {
        let text = "The check ended before it had been through its baseline. Run it again.";
        return vec![Advice::new("Let it finish", text)];
    }
    let is_a_check = record.is_only_a_check();
    let mut all = Vec::new();
    if record.untried().next().is_some() && !has_finished {
        let left = match routes.never_tried {
            0 => "some controls were not tried on every screen that has them".into(),
            _ => format!("{controls} had not been tried"),
        };
        all.push(more_budget(record, &left));
    } else if is_a_check && routes.never_tried > 0 && checked.is_some_and(|it| it.unchecked == 0) {
        let text = format!(
            "A check takes only the steps of its baseline, which leave out {controls}. Explore the app for longer, and give that run to `statewalk accept`."
        );
        all.push(Advice::new("Record a larger baseline", text));
    }
    if !is_a_check {
        all.extend(values_for_forms(record));
        all.extend((terms.advice)(record).into_iter().map(|(title, why)| Advice::new(title, why)));
    }
    all.truncate(MAX_ADVICE);
    all
}

/// The most useful comes first.
pub(crate) fn for_classes(record: &Record) -> Vec<Advice> {
    let mut all = Vec::new();
    if !record.walks.is_empty() && !record.stop_reason.is_some_and(StopReason::is_final) {
        all.push(more_budget(record, "there were sequences left to run"));
    }
    let skipped = record.walks.iter().flat_map(Walk::all_skipped);
    let skipped = Vec::from_iter(skipped.chain(record.passed_over.iter().cloned()));
    let skipped_for = |words: &'static [&str]| {
        let these = skipped.iter().filter(|it| words.iter().any(|word| it.why.contains(word)));
        these.map(|it| it.what.clone())
    };
    let text = "It had no arguments or no object for these. `--generators` names a class of yours whose static methods make some.";
    all.extend(Advice::new("Give it values", text).about("operation", skipped_for(LACKS_VALUES)));
    let text = "These would write files, start programs or use the network. If that is harmless, give `--allow-side-effects`.";
    all.extend(
        Advice::new("Allow side effects", text).about("operation", skipped_for(&["refused"])),
    );
    let is_bounded = |walk: &&Walk| {
        let is_open = !walk.is_closed && walk.states > 0 && walk.plan.strategy != Strategy::Inspect;
        is_open && walk.stop_reason == StopReason::Exhausted
    };
    all.extend(record.walks.iter().find(is_bounded).map(|walk| {
        let (calls, deeper) = (count(walk.plan.depth, "call"), walk.plan.depth + 1);
        let text = format!(
            "There may be states that take more than {calls} to reach. Give `--depth {deeper}`."
        );
        Advice::new("Let it try longer sequences", text)
    }));
    all
}

fn more_budget(record: &Record, left: &str) -> Advice {
    let minutes = (TIME_FACTOR * record.seconds / 60.0).ceil().max(1.0);
    let (title, remedy) = match record.stop_reason {
        Some(StopReason::Time) => ("Give it more time", format!("Give `--time {minutes}m`")),
        Some(StopReason::Actions) => {
            let actions = TIME_FACTOR * record.actions as f64;
            ("Give it more actions", format!("Give `--actions {actions}`"))
        }
        _ => ("Let it finish", "Run it again".into()),
    };
    // A comparison keeps the two builds' data alike, which only holds within one run.
    let resume = match record.info.old_build() {
        None => ", or go on from here by giving this run's folder to `statewalk resume`",
        Some(_) => "",
    };
    Advice::new(title, format!("When the run ended, {left}. {remedy}{resume}."))
}

/// The forms that were sent, but that never led on and never made the app keep anything.
fn values_for_forms(record: &Record) -> Option<Advice> {
    let graph = &record.graph;
    let mut forms = IndexMap::new();
    for state in &graph.states {
        for (&id, edge) in state.edges.tried().filter(|(_, edge)| edge.category.is_some()) {
            let Some(form) = graph[id].submission() else { continue };
            let (filling, has_worked) = forms.entry(form).or_insert((None, false));
            *filling = filling.or(graph[id].label.starts_with("fill in ").then_some(&graph[id]));
            *has_worked |= graph.has_written(id)
                || edge.lost
                || edge.left_for.is_some()
                || edge.arrivals.iter().any(|to| graph[to.state].route != state.route);
        }
    }
    let stuck = forms.into_values().filter_map(|(filling, worked)| filling.filter(|_| !worked));
    let text = "These forms were sent, but were not seen to save anything or to lead on. If one takes only certain values, give them by the fields' labels, under `[values]` in `statewalk.toml`.";
    Advice::new("Give it values for forms", text)
        .about("form", stuck.map(|form| format!("{}: {}", form.route, form.label)))
}
