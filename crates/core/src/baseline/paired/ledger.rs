//! What the comparison has learned: the suspects that wait for a replay, the causes that were
//! confirmed, and what was compared. It takes no steps itself, and sums up at the end.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::differences::{Item, Noise, as_difference};
use super::shown::Shown;
use super::walk::{Move, Stop, Walk};
use crate::baseline::lines::{kind_of, without_numbers, without_target, without_value};
use crate::baseline::patterns::shows_failure;
use crate::baseline::tours::{MAX_CHANGES, is_overmasked, is_thin};
use crate::baseline::{Against, Change, Checked, Difference, Sighting, Tally, Unchecked};
use crate::findings::OPEN;
use crate::{Fingerprint, Marks, PictureOf, Step};

/// A step that has differed by chance this often is not replayed again.
const MAX_DISMISSALS: u32 = 2;
/// So many writes are tried in one build before the other, to see whether the builds share data.
const PROBES: usize = 3;
/// Additions included.
const MAX_CAUSES: usize = 200;
/// For each list in the summary.
const MAX_LISTED: usize = 100;
const MAX_QUOTE: usize = 200;

/// The state that a step is taken in, and its key.
pub(super) type Transition = (Fingerprint, Fingerprint);

/// Why a step was not compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gap {
    Addition,
    Apart,
    Unmatched,
    Aborted,
    Varying,
    Data,
}

impl Gap {
    /// Completes "not checked, since …".
    fn words(self) -> &'static str {
        match self {
            Self::Addition => "only the new build has the step, or the way to it",
            Self::Apart => "an earlier difference had led the builds to different screens",
            Self::Unmatched => "the same element or address was not found in the old build",
            Self::Aborted => "the step was cut off in one build",
            Self::Varying => "the step does not do the same each time in one build",
            Self::Data => "an earlier step had left the builds with different data",
        }
    }
}

/// How alike the data of the two builds still is.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Data {
    #[default]
    Alike,
    /// A write has gone differently, so rows and figures may differ.
    Drifted,
    /// An addition has written, which may have changed anything.
    Diverged,
}

/// A difference that was seen, and is yet to be replayed.
pub(super) struct Suspect {
    pub items: Vec<Item>,
    pub transition: Transition,
    /// Routes that may show it, in the order in which to try them. The last is the walk itself.
    pub routes: Vec<Vec<Move>>,
    /// It was not seen. The old build offers a step that the new one lacks, and that may do nothing.
    pub is_a_guess: bool,
    pub is_before_any_write: bool,
}

/// How often a difference was replayed, and how often it showed.
#[derive(Clone, Copy)]
pub(super) struct Rate {
    pub shown: u32,
    pub tries: u32,
}

/// A difference that replays have confirmed.
pub(super) struct Cause {
    pub difference: Difference,
    /// What a replay must show.
    pub items: Vec<Item>,
    pub moves: Vec<Move>,
    /// Its moves need no more shrinking.
    pub is_minimal: bool,
    /// The page that the last move is made on.
    pub page: Fingerprint,
    pub derails: bool,
    /// The builds showed other records before anything was written.
    pub is_of_records: bool,
    /// An earlier cause that its steps pass through, and that may well have led to it.
    pub follows: Option<usize>,
    /// Other data would explain it, and a write has gone differently.
    pub may_be_drift: bool,
    pub rate: Rate,
    /// Of the old build, and of the new.
    pub pictures: [Option<Vec<u8>>; 2],
    pub marks: [Option<Marks>; 2],
    pub sightings: FxHashSet<Transition>,
}

#[derive(Default)]
pub(super) struct Ledger {
    pub noise: Noise,
    pub data: Data,
    may_keep_data: bool,
    pub suspects: VecDeque<Suspect>,
    /// The routes to writes that are yet to be tried in one build before the other.
    pub probes: Vec<Vec<Move>>,
    probed: FxHashSet<String>,
    /// Routes that take a step which has run changed code, where that step was first offered.
    pub second_tries: Vec<Vec<Move>>,
    pub causes: Vec<Cause>,
    /// How many of them were changes when they were confirmed.
    pub changes: usize,
    /// The write that has shown the builds to share their data.
    pub shared_by: Option<String>,
    /// The shortest moves to each state, of those that both builds have made from common ground.
    routes: FxHashMap<Fingerprint, Vec<Move>>,
    /// What a step is called, and why it was not compared if it never was.
    transitions: BTreeMap<Transition, (String, Option<Gap>)>,
    dismissals: FxHashMap<Transition, u32>,
    dismissed: Vec<Sighting>,
    /// Their steps could not be taken again.
    undecided: Vec<Suspect>,
    /// Each control that the old build has shown, without its value.
    old_controls: FxHashSet<String>,
    /// How many lines the screens had, and how many of them the masks hid.
    lines: (u64, u64),
}

pub(super) struct Summary {
    pub checked: Checked,
    /// Why the comparison proves nothing.
    pub gaps: Vec<String>,
    pub pictures: Vec<(PictureOf, Vec<u8>)>,
}

impl Ledger {
    pub fn new(may_keep_data: bool) -> Self {
        Self { may_keep_data, ..Self::default() }
    }

    pub fn has_work(&self) -> bool {
        self.takes_suspects()
            && !(self.suspects.is_empty() && self.probes.is_empty() && self.second_tries.is_empty())
    }

    fn takes_suspects(&self) -> bool {
        self.shared_by.is_none() && self.changes < MAX_CHANGES && self.causes.len() < MAX_CAUSES
    }

    /// Whether the item need not be looked into, since it may follow from a change or an addition.
    pub fn puts_down_to_data(&self, item: &Item) -> bool {
        match self.data {
            Data::Alike => false,
            Data::Drifted => self.changes > 0 && item.may_be_data(),
            Data::Diverged => true,
        }
    }

    pub fn knows_the_way_to(&self, shown: &Shown) -> bool {
        self.routes.contains_key(&shown.state)
    }

    pub fn plan_a_second_try(&mut self, state: Fingerprint, made: &Move) {
        let route =
            self.routes.get(&state).map(|route| [&route[..], std::slice::from_ref(made)].concat());
        self.second_tries.extend(route);
    }

    /// Those that no cause accounts for, and that are no noise.
    pub fn unexplained(&self, items: Vec<Item>) -> Vec<Item> {
        self.without(items, |_| true)
    }

    fn without(&self, mut items: Vec<Item>, counts: impl Fn(&Cause) -> bool) -> Vec<Item> {
        items.retain(|item| !self.noise.holds(item));
        let causes = self.causes.iter().filter(|cause| counts(cause));
        let rest = causes.fold(as_difference(&items), |rest, it| rest.without(&it.difference));
        let [missing, extra] = [rest.missing, rest.extra].map(FxHashSet::from_iter);
        items.retain(|Item { old, new, .. }| {
            old.iter().all(|line| missing.contains(line))
                && new.iter().all(|line| extra.contains(line))
        });
        items
    }

    /// Whether the screens differ only in ways that have not led the builds apart.
    pub fn is_common_ground(&self, stop: &Stop) -> bool {
        let rest = self.without(stop.items.clone(), |cause| !cause.derails);
        rest.iter().all(|item| self.data > Data::Alike && item.may_be_data())
    }

    pub fn note_screens(&mut self, stop: &Stop) {
        let lines = stop.old.shown.listing.lines.iter();
        self.old_controls.extend(lines.filter_map(|line| control_in(&line.text)));
        let lines = stop.old.shown.listing.lines.iter().map(|line| &line.text);
        self.noise.note_old_failures(lines.chain(&stop.old.shown.requests));
        self.noise.note_rows(&stop.old.shown, true);
        self.noise.note_rows(&stop.new.shown, false);
        let (all, masked) = stop.new.shown.count_masked();
        self.lines = (self.lines.0 + all, self.lines.1 + masked);
        self.noise.has_lasting_data |= stop.has_left_data();
    }

    /// Takes the walk's last move, which has this effect.
    pub fn note_comparison(
        &mut self,
        walk: &Walk,
        before: Option<&Stop>,
        stop: &Stop,
        effect: Vec<Item>,
    ) {
        let Some((transition, label)) = transition_of(&walk.moves, before) else { return };
        let routes = self.routes_to(walk, before);
        let difference = as_difference(&effect);
        for cause in self.causes.iter_mut().filter(|cause| difference.overlaps(&cause.difference)) {
            cause.sightings.insert(transition);
        }
        if !stop.derails(&effect, before) && !self.has_a_route_as_short(stop, &routes[0]) {
            self.routes.insert(stop.new.shown.state, routes[0].clone());
        }
        let mut items = self.unexplained(effect);
        // Each server may sort its records by the ids that it has made up, or the moments at which it made them.
        if self.may_keep_data
            && items.iter().any(Item::has_moved)
            && stop.old.shown.lists_ids_or_dates()
            && !stop.old.shown.has_a_list_reversed_in(&stop.new.shown)
        {
            self.noise.note_shuffled(&stop.old.shown);
            let what = "rows with ids or dates are in another order".into();
            self.dismissed.push(Sighting { what, steps: steps_of(&routes[0]) });
            items = self.unexplained(items);
        }
        let differed = !items.is_empty();
        items.retain(|item| !self.puts_down_to_data(item));
        let gap = match self.dismissals.get(&transition) >= Some(&MAX_DISMISSALS) {
            _ if !differed => None,
            _ if items.is_empty() => Some(Gap::Data),
            is_varying => is_varying.then_some(Gap::Varying),
        };
        self.note_transition(transition, label, gap);
        self.plan_a_probe(&routes, before, stop);
        if differed && gap.is_none() && self.takes_suspects() {
            let is_before_any_write = !self.noise.has_lasting_data;
            self.suspects.push_back(Suspect {
                items,
                transition,
                routes,
                is_a_guess: false,
                is_before_any_write,
            });
        }
    }

    /// Takes the last of the moves, which could not be compared.
    pub fn note_gap(&mut self, moves: &[Move], before: Option<&Stop>, stop: &Stop, gap: Gap) {
        if stop.old.shown.has_left_data != stop.new.shown.has_left_data {
            self.data =
                self.data.max(if gap == Gap::Addition { Data::Diverged } else { Data::Drifted });
        }
        if let Some((transition, label)) = transition_of(moves, before) {
            self.note_transition(transition, label, Some(gap));
        }
    }

    /// For a step that the old build offers at the end of the walk, and the new one does not.
    pub fn suspect_lost_step(&mut self, walk: &Walk, step: Step) {
        let (Some(stop), true) = (&walk.latest, self.data == Data::Alike) else { return };
        let items = vec![Item::only_in(true, &format!("action {}", step.label))];
        let transition = (stop.new.shown.state, Fingerprint::of(&step.key));
        let mut route = self.routes.get(&transition.0).unwrap_or(&walk.moves).clone();
        route.push(Move { old_key: Some(step.key.clone()), step });
        let routes = vec![route];
        self.suspects.push_back(Suspect {
            items,
            transition,
            routes,
            is_a_guess: true,
            is_before_any_write: false,
        });
    }

    fn note_transition(&mut self, transition: Transition, label: String, gap: Option<Gap>) {
        let (_, known) = self.transitions.entry(transition).or_insert((label, gap));
        if gap.is_none() || gap == Some(Gap::Varying) {
            *known = gap.or(known.filter(|known| *known == Gap::Varying));
        }
    }

    fn has_a_route_as_short(&self, stop: &Stop, route: &[Move]) -> bool {
        // A route by clicks says more than one that opens an address.
        let cost = |route: &[Move]| (route[0].step.key != OPEN, route.len());
        self.routes.get(&stop.new.shown.state).is_some_and(|known| cost(known) <= cost(route))
    }

    /// The ways to the walk's last move, which all end with it. They leave out what only the new
    /// build can do, since a difference that needs that is no change.
    fn routes_to(&self, walk: &Walk, before: Option<&Stop>) -> Vec<Vec<Move>> {
        let shared = |moves: &[Move]| {
            Vec::from_iter(moves.iter().filter(|it| it.old_key.is_some()).cloned())
        };
        let mut whole = shared(&walk.moves);
        if walk.moves[0].old_key.is_none() {
            whole.insert(0, Move::opening(OPEN, OPEN));
        }
        let last = &walk.moves[walk.moves.len() - 1..];
        let known = before.and_then(|before| self.routes.get(&before.new.shown.state));
        let known = known.map(|route| [route, last].concat());
        let by_address = walk.address.as_ref().map(|(opening, moves)| {
            [vec![opening.clone()], shared(&walk.moves[*moves..])].concat()
        });
        let is_a_shortcut = |route: &Vec<Move>| route.len() < whole.len() || route[0] != whole[0];
        let mut routes = Vec::from_iter(known.into_iter().chain(by_address).filter(is_a_shortcut));
        routes.push(whole);
        routes.dedup();
        routes
    }

    fn plan_a_probe(&mut self, routes: &[Vec<Move>], before: Option<&Stop>, stop: &Stop) {
        let lines = |stop: &Stop| stop.new.shown.listing.texts();
        let shows_it = before.is_some_and(|before| lines(before) != lines(stop));
        if stop.has_left_data()
            && shows_it
            && self.data == Data::Alike
            && self.probed.len() < PROBES
            && self.probed.insert(routes[0][routes[0].len() - 1].step.key.clone())
        {
            self.probes.push(routes[0].clone());
        }
    }

    /// The lines have differed once, and not when the steps were taken again.
    pub fn dismiss(&mut self, suspect: &Suspect, items: &[Item]) {
        let dismissals = self.dismissals.entry(suspect.transition).or_default();
        *dismissals += u32::from(items.iter().any(|item| !self.noise.holds(item)));
        let seen = sighting(suspect, items);
        if self.dismissed.len() < MAX_LISTED && self.dismissed.iter().all(|it| it.what != seen.what)
        {
            self.dismissed.push(seen);
        }
    }

    pub fn leave_undecided(&mut self, suspect: &Suspect, items: &[Item]) {
        if self.undecided.len() < MAX_LISTED {
            self.undecided.push(Suspect {
                items: items.into(),
                routes: suspect.routes.clone(),
                ..*suspect
            });
        }
    }

    /// The lines of the cause that are controls which the old build has nowhere, and their labels.
    fn additions_in(&self, Cause { difference, .. }: &Cause) -> Vec<String> {
        // A control that takes the place of another has been renamed.
        let replaced = FxHashSet::from_iter(difference.missing.iter().map(|line| kind_of(line)));
        let is_added = |line: &&String| {
            !replaced.contains(kind_of(line))
                && !shows_junk(line)
                && (kind_of(line) == "action"
                    || control_in(line).is_some_and(|it| !self.old_controls.contains(&it)))
        };
        let controls = Vec::from_iter(difference.extra.iter().filter(is_added));
        let is_a_label = |line: &String| {
            let quoted =
                line.strip_prefix("text ").map(|text| serde_json::Value::from(text).to_string());
            quoted.is_some_and(|quoted| controls.iter().any(|control| control.contains(&quoted)))
        };
        let is_part = |line: &&String| controls.contains(line) || is_a_label(line);
        difference.extra.iter().filter(is_part).cloned().collect()
    }

    /// Whether the cause is only that the new build has more controls.
    pub fn is_an_addition(&self, cause: &Cause) -> bool {
        self.additions_in(cause).len() == cause.difference.len()
    }

    pub fn summary(&self) -> Summary {
        let (mut against, mut pictures) = (Against::default(), Vec::new());
        let mut changes = BTreeMap::<usize, Change>::new();
        let mut undecided = Vec::new();
        for (index, cause) in self.causes.iter().enumerate() {
            let (additions, steps) = (self.additions_in(cause), steps_of(&cause.moves));
            let controls = additions.iter().filter(|line| kind_of(line) != "text");
            against
                .additions
                .extend(controls.map(|it| Sighting { what: it.clone(), steps: steps.clone() }));
            let mut difference = cause.difference.clone();
            difference.extra.retain(|line| !additions.contains(line));
            let is_the_same = |other: &usize| {
                let last =
                    |cause: &Cause| cause.moves.last().map(|it| without_numbers(&it.step.key));
                let other_cause = &self.causes[*other];
                cause.follows == Some(*other)
                    || (last(other_cause) == last(cause) && other_cause.page == cause.page)
            };
            let sightings = cause.sightings.len() as u64;
            match changes.iter_mut().find(|(other, _)| is_the_same(other)) {
                _ if difference.is_empty() => {}
                _ if cause.may_be_drift => {
                    undecided.push(Sighting { what: quote(&difference), steps })
                }
                Some((_, original)) => {
                    original.sightings += sightings;
                    let what =
                        format!("{}, which counts as part of {}", quote(&difference), original.id);
                    against.noise.push(Sighting { what, steps });
                }
                None => {
                    let Rate { shown, tries } = cause.rate;
                    let change = Change {
                        sightings,
                        tries,
                        shown,
                        marks: cause.marks.clone(),
                        ..Change::new(steps, difference)
                    };
                    let sides = [PictureOf::BeforeChange, PictureOf::Change]
                        .into_iter()
                        .zip(&cause.pictures);
                    pictures.extend(
                        sides.filter_map(|(of, jpeg)| Some((of(change.id.clone()), jpeg.clone()?))),
                    );
                    changes.insert(index, change);
                }
            }
        }
        against.additions.truncate(MAX_LISTED);

        let mut changes = Vec::from_iter(changes.into_values());
        // Later replays may have shown their lines to be noise.
        let unsettled = self.undecided.iter().chain(&self.suspects).filter(|it| !it.is_a_guess);
        undecided.extend(unsettled.filter_map(|suspect| {
            let items = self.unexplained(suspect.items.clone());
            (!items.is_empty()).then(|| sighting(suspect, &items))
        }));
        let obstacle = self.obstacle();
        if obstacle.is_some() {
            against.noise.extend(
                changes.drain(..).map(|change| Sighting {
                    what: quote(&change.difference()),
                    steps: change.steps,
                }),
            );
        }
        let gaps = obstacle.or_else(|| {
            let Sighting { what, .. } = undecided.first().filter(|_| changes.is_empty())?;
            let or_else = if self.may_keep_data { ", or both builds a command that resets their data" } else { "" };
            Some(format!(
                "A difference was seen, and could not be confirmed or ruled out: {what}. Give the run more --time{or_else}."
            ))
        });
        against.noise.extend(undecided.into_iter().chain(self.dismissed.iter().cloned()));
        against.noise.truncate(MAX_LISTED);
        Summary { checked: self.tally(changes, against), gaps: Vec::from_iter(gaps), pictures }
    }

    /// Why no difference can be put down to the builds themselves.
    fn obstacle(&self) -> Option<String> {
        if let Some(step) = &self.shared_by {
            return Some(format!(
                "The two builds share their data: what one saves by {step} shows in the other. Give each a backend of its own, with the same data."
            ));
        }
        let cause =
            self.causes.iter().find(|cause| cause.is_of_records && self.noise.has_lasting_data)?;
        Some(format!(
            "The two builds seem to start from different data, since they list other records before anything is saved: {}. Give both the same data. If they have it, the new build lists the wrong records.",
            quote(&cause.difference)
        ))
    }

    fn tally(&self, changes: Vec<Change>, against: Against) -> Checked {
        let (mut left_out, mut unchecked, mut added) = (Unchecked::new(), 0, 0);
        for (label, gap) in self.transitions.values() {
            let Some(gap) = gap else { continue };
            unchecked += 1;
            added += usize::from(*gap == Gap::Addition);
            left_out.entry(gap.words().into()).or_default().insert(label.clone());
        }
        let differing = FxHashSet::from_iter(self.causes.iter().flat_map(|cause| &cause.sightings));
        let alike = self
            .transitions
            .iter()
            .filter(|(id, (_, gap))| gap.is_none() && !differing.contains(id));
        let tally =
            Tally { confirmed: alike.count() as u64, predicted: 0, asked: changes.len() as u64 };
        let is_thin =
            is_thin(unchecked - added, self.transitions.len() - added) || !self.takes_suspects();
        Checked {
            is_thin: changes.is_empty() && self.obstacle().is_none() && is_thin,
            is_overmasked: is_overmasked(self.lines),
            changes,
            tally,
            unchecked: unchecked as u64,
            left_out,
            against: Some(against),
            ..Checked::default()
        }
    }
}

impl Move {
    /// `key` and `old_key` are those of steps that open the app.
    pub fn opening(key: &str, old_key: &str) -> Self {
        Self { step: Step { key: key.into(), label: key.into() }, old_key: Some(old_key.into()) }
    }
}

/// The moves as people read them, for whom the app is open already.
pub(super) fn steps_of(moves: &[Move]) -> Vec<Step> {
    moves.iter().map(|it| it.step.clone()).filter(|step| step.key != OPEN).collect()
}

/// That of the last move, and what it is called.
fn transition_of(moves: &[Move], before: Option<&Stop>) -> Option<(Transition, String)> {
    let Step { key, label } = &moves.last()?.step;
    let from = before.map(|before| &before.new.shown);
    let label =
        from.map_or_else(|| label.clone(), |from| format!("{label} at the {}", from.route()));
    Some(((from.map(|from| from.state).unwrap_or_default(), Fingerprint::of(key)), label))
}

/// Its data and the part after a `#` may differ, and it is still the same page.
pub(super) fn page_of(stop: Option<&Stop>) -> Fingerprint {
    let lines = stop.into_iter().flat_map(|stop| &stop.old.shown.listing.lines);
    let names = lines.filter_map(|line| match kind_of(&line.text) {
        "route" => line.text.split('#').next(),
        "title" | "heading" => Some(&line.text),
        _ => None,
    });
    names.fold(Fingerprint::default(), |page, name| page.and_text(&without_numbers(name)))
}

fn control_in(line: &str) -> Option<String> {
    let (kind, rest) = line.split_once(' ')?;
    let is_text = ["route", "title", "heading", "text", "tooltip", "further"].contains(&kind);
    (!is_text && rest.starts_with('"'))
        .then(|| without_numbers(without_value(without_target(line))))
}

fn shows_junk(line: &str) -> bool {
    shows_failure(without_target(line))
}

fn sighting(suspect: &Suspect, items: &[Item]) -> Sighting {
    let steps = suspect.routes.last().map(|route| steps_of(route)).unwrap_or_default();
    Sighting { what: quote(&as_difference(items)), steps }
}

/// The first line of each side.
fn quote(Difference { missing, extra }: &Difference) -> String {
    let sides = [("old", missing), ("new", extra)].into_iter().filter_map(|(side, lines)| {
        let first: String = lines.first()?.chars().take(MAX_QUOTE).collect();
        let more =
            if lines.len() > 1 { format!(" and {} more", lines.len() - 1) } else { String::new() };
        Some(format!("the {side} build has {first}{more}"))
    });
    Vec::from_iter(sides).join(", and ")
}
