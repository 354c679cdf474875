//! The walks of a class, on toys whose state is a number.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use proptest::prelude::{ProptestConfig, Strategy as _, prop, proptest};
use proptest::test_runner::RngSeed;
use statewalk_core::Category::{Constructor, Observer, Transformer};
use statewalk_core::sequences::Strategy::{Algebra, Inspect, Protocol, States};
use statewalk_core::sequences::*;
use statewalk_core::{Budget, Category, Entry, Fault, Fingerprint, Record, RunInfo};
use statewalk_core::{Reproduction, Severity, Step, StopReason};

use crate::toy::{Tape, fold};
use Cell::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cell {
    To(u64),
    Says(u64),
    /// Goes to a state, and returns a value.
    Both(u64, u64),
    Throws,
    Breaks,
    Hangs,
    Diverges,
}

struct Class {
    alphabet: Alphabet,
    table: Box<dyn Fn(u64, usize) -> Cell>,
    observers: Option<Vec<CallId>>,
    batches: usize,
    calls: u64,
}

/// A call's label tells its kind, and those alike up to a `:` are one operation.
fn class(labels: &str, table: impl Fn(u64, usize) -> Cell + 'static) -> Class {
    let mut alphabet = Alphabet::default();
    for label in labels.split_whitespace() {
        let signature = label.split(':').next().unwrap().to_owned();
        let (kind, returns) = match label.get(..2) {
            Some("ne") => (OperationKind::Creator, Returns::Nothing),
            Some("ON") => (OperationKind::Constant, Returns::Nothing),
            Some("is") => (OperationKind::Method, Returns::Truth),
            Some("ge") => (OperationKind::Method, Returns::Value),
            _ => (OperationKind::Method, Returns::Nothing),
        };
        if alphabet.operations.last().is_none_or(|last| last.signature != signature) {
            alphabet.operations.push(Operation { signature, kind, returns });
        }
        let (operation, is_awkward) = (alphabet.operations.len() - 1, label.ends_with("null"));
        alphabet.calls.push(Call { operation, label: label.into(), is_awkward, ..Call::default() });
    }
    Class { alphabet, table: Box::new(table), observers: None, batches: 0, calls: 0 }
}

impl Class {
    fn play(&self, from: u64, call: CallId) -> (Ending, u64, u64) {
        match (self.table)(from, call as usize) {
            To(to) => (Ending::Returned, to, 0),
            Says(value) => (Ending::Returned, from, value),
            Both(to, value) => (Ending::Returned, to, value),
            Throws | Breaks => (Ending::Threw, from, 0),
            Hangs => (Ending::Fatal, from, 0),
            Diverges => (Ending::Diverged, from, 0),
        }
    }

    fn after(&self, route: &[CallId]) -> u64 {
        route.iter().fold(0, |state, call| self.play(state, *call).1)
    }

    fn print(&self, state: u64) -> Fingerprint {
        let Some(observers) = &self.observers else { return Fingerprint(0).and(state) };
        observers.iter().fold(Fingerprint(0), |all, call| all.and(self.play(state, *call).2))
    }

    fn fault(&self, from: u64, call: CallId) -> Option<Fault> {
        let (kind, message, cause) = Default::default();
        let fault = Fault { kind, severity: Severity::Failure, message, stack: vec![], cause };
        matches!((self.table)(from, call as usize), Breaks | Hangs).then_some(fault)
    }

    fn run(&mut self, plan: Plan, actions: Option<u64>) -> (Walk, Record) {
        let budget = Budget::new(Duration::from_secs(600), actions, Arc::default());
        let (mut tape, mut record) = (Tape::default(), Record::default());
        let mut class_run = ClassRun::start(RunInfo::default(), &budget, &mut tape).unwrap();
        let reason = class_run.walk(self, plan, &budget).unwrap();
        class_run.finish(reason).unwrap();
        assert!(tape.entries.iter().all(|entry| record.apply(entry)));
        (record.walks.remove(0), record)
    }

    /// Walks on from these entries, if there are any, and returns them with the further ones.
    fn resume_from(&mut self, earlier: &[Entry], plan: Plan, actions: Option<u64>) -> Vec<Entry> {
        let budget = Budget::new(Duration::from_secs(600), actions, Arc::default());
        let mut tape = Tape::default();
        let mut class_run = ClassRun::resume(fold(earlier), &budget, &mut tape).unwrap();
        let reason = class_run.walk(self, plan, &budget).unwrap();
        class_run.finish(reason).unwrap();
        [earlier, &tape.entries].concat()
    }

    fn walk(&mut self, strategy: Strategy, depth: usize) -> Walk {
        self.run(plan(strategy, depth), None).0
    }
}

impl Subject for Class {
    type Error = ();

    fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    fn probe(&mut self, probes: &[Probe]) -> Result<Vec<Answer>, ()> {
        self.batches += 1;
        let (most, mut answers) = ([usize::MAX, 1, 5][self.batches % 3], Vec::new());
        for probe in probes {
            let from = self.after(&probe.route);
            for call in probe.calls {
                let (ending, to, result) = self.play(from, *call);
                let (state, fault) = (self.print(to), self.fault(from, *call).map(Box::new));
                let changed = state != self.print(from);
                answers.push(Answer { ending, changed, state, result: Fingerprint(result), fault });
                self.calls += probe.route.len() as u64 + 1;
                if answers.len() == most || ending == Ending::Fatal {
                    return Ok(answers);
                }
            }
        }
        Ok(answers)
    }

    fn examine(&mut self, _: &[Vec<CallId>], new: &[Vec<CallId>]) -> Result<Vec<Examined>, ()> {
        let text = |route| self.after(route).to_string();
        Ok(new.iter().map(|route| Examined { text: text(route), violation: None }).collect())
    }

    fn observe_by(&mut self, observers: &[CallId]) -> Result<(), ()> {
        self.observers = Some(observers.to_vec());
        Ok(())
    }

    fn steps(&self, route: &[CallId]) -> Vec<Step> {
        let label = |call: &CallId| self.alphabet.calls[*call as usize].label.clone();
        route.iter().map(|call| Step { key: call.to_string(), label: label(call) }).collect()
    }

    fn reproduce(&mut self, steps: &[Step]) -> Result<Vec<Fault>, ()> {
        let calls: Vec<_> = steps.iter().map(|step| step.key.parse().unwrap()).collect();
        let fault =
            calls.split_last().and_then(|(last, route)| self.fault(self.after(route), *last));
        Ok(Vec::from_iter(fault))
    }
}

fn plan(strategy: Strategy, depth: usize) -> Plan {
    Plan { strategy, depth, by_observers: false }
}

fn runs(walk: &Walk) -> Vec<u64> {
    walk.depths.iter().map(|depth| depth.run).collect()
}

fn categories(walk: &Walk) -> Vec<Category> {
    walk.operations.iter().map(|operation| operation.category.unwrap()).collect()
}

fn step(allowed: bool, to: u64) -> Cell {
    if allowed { To(to) } else { Throws }
}

fn counter() -> Class {
    class("new dec get inc reset", |n, call| {
        [To(0), step(n > 0, n.max(1) - 1), Says(n), step(n < 2, n + 1), To(0)][call]
    })
}

fn stack() -> Class {
    class("new isEmpty isFull pop push", |n, call| {
        let (empty, full) = (Says((n == 0).into()), Says((n == 5).into()));
        [To(0), empty, full, step(n > 0, n.max(1) - 1), step(n < 5, n + 1)][call]
    })
}

#[test]
fn the_counter_and_the_switches_run_the_known_numbers_of_sequences() {
    assert_eq!(runs(&counter().walk(Protocol, 5)), [1, 4, 12, 40, 132, 436]);
    assert_eq!(runs(&counter().walk(Algebra, 5)), [1, 4, 4, 4, 0, 0]);
    let mut switches = class("new armA armB isReady", |n, call| {
        [To(0), To(n | 1), To(n | 2), Says((n == 3).into())][call]
    });
    assert_eq!(runs(&switches.walk(Protocol, 5)), [1, 3, 9, 27, 81, 243]);
    assert_eq!(runs(&switches.walk(Algebra, 5)), [1, 3, 6, 3, 0, 0]);
}

/// Each state's cells for the methods, which begin with `isA`, and what each creator makes.
#[derive(Clone, Debug)]
struct Table(Vec<Vec<Cell>>, Vec<u64>);

impl Table {
    fn moves(&self, from: u64) -> impl Iterator<Item = (usize, u64)> {
        self.0[from as usize].iter().enumerate().filter_map(move |(method, cell)| match cell {
            To(to) => Some((method, *to)),
            Says(_) => Some((method, from)),
            _ => None,
        })
    }

    /// Where the sequences that are extended end, for each depth.
    fn levels(&self, mut level: Vec<u64>, depth: usize, prunes: bool) -> Vec<Vec<u64>> {
        let mut seen = BTreeSet::new();
        let levels = (0..=depth).map(|_| {
            level.retain(|state| seen.insert(*state) || !prunes);
            let next = level.iter().flat_map(|from| self.moves(*from)).map(|(_, to)| to).collect();
            std::mem::replace(&mut level, next)
        });
        levels.collect()
    }

    fn runs(&self, starts: Vec<u64>, depth: usize, prunes: bool) -> Vec<u64> {
        let (first, levels) = (starts.len(), self.levels(starts, depth, prunes));
        let later = levels[..depth].iter().map(|level| level.len() * self.0[0].len());
        [first].into_iter().chain(later).map(|count| count as u64).collect()
    }

    fn categories(&self) -> Vec<Category> {
        let (mut creators, mut methods) = (vec![], vec![Observer; self.0[0].len()]);
        let mut seen = BTreeSet::new();
        let mut judge = |to| if seen.insert(to) { Constructor } else { Transformer };
        for start in &self.1 {
            creators.push(judge(*start));
            for from in self.levels(vec![*start], 6, true).concat() {
                for (method, to) in self.moves(from).filter(|(_, to)| *to != from) {
                    methods[method] = methods[method].max(judge(to));
                }
            }
        }
        [creators, methods].concat()
    }
}

fn tables() -> impl proptest::strategy::Strategy<Value = Table> {
    (1..7u64, 1..4usize).prop_flat_map(|(size, methods)| {
        let cell = (0..size, 0..12usize)
            .prop_map(|(to, roll)| *[Breaks, Throws, Throws].get(roll).unwrap_or(&To(to)));
        let row = (0..2u64, prop::collection::vec(cell, methods))
            .prop_map(|(truth, cells)| [vec![Says(truth)], cells].concat());
        (prop::collection::vec(row, size as usize), prop::collection::vec(0..size, 1..4))
            .prop_map(|(rows, starts)| Table(rows, starts))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn the_walks_agree_with_brute_force(table in tables(), depth in 0..5usize) {
        let Table(rows, starts) = table.clone();
        let labels = [&["newA", "newB", "newC"][..starts.len()], &["isA", "b", "c", "d"][..rows[0].len()]];
        let mut toy = class(&labels.concat().join(" "), move |state, call| {
            starts.get(call).map_or_else(|| rows[state as usize][call - starts.len()], |to| To(*to))
        });
        let levels = table.levels(table.1.clone(), 6, true);
        let breaks = |state: &u64| table.0[*state as usize].contains(&Breaks);
        let shortest = levels.iter().position(|level| level.iter().any(breaks));
        for strategy in [Protocol, Algebra, States, Inspect] {
            let (walk, record) = toy.run(plan(strategy, depth), None);
            let reach = if matches!(strategy, Protocol | Algebra) { depth } else { 7 };
            let mut found = levels[..=reach.min(6)].concat();
            assert_eq!(walk.is_closed, levels.get(reach).is_none_or(Vec::is_empty));
            if walk.is_closed {
                assert_eq!(categories(&walk), table.categories());
            }
            if strategy == States {
                let mut said = BTreeSet::new();
                found.retain(|state| said.insert(table.0[*state as usize][0] == Says(1)));
                assert_eq!(runs(&walk), table.runs(found.clone(), depth, false));
            } else if strategy != Inspect {
                assert_eq!(runs(&walk), table.runs(table.1.clone(), depth, strategy == Algebra));
            }
            assert_eq!(walk.states, found.len() as u64);
            let length = record.findings.first().map(|finding| finding.steps.len());
            assert_eq!(length, shortest.filter(|at| *at < reach).map(|at| at + 2));
        }
    }
}

#[test]
fn each_category_of_the_counter_comes_with_its_proof() {
    let walk = counter().walk(Algebra, 3);
    assert_eq!(categories(&walk), [Constructor, Transformer, Observer, Constructor, Transformer]);
    let proofs: Vec<_> = walk.operations.iter().map(|each| each.proof.join(" ")).collect();
    assert_eq!(proofs, ["new", "new inc dec", "new get", "new inc", "new inc reset"]);
    assert_eq!(walk.operations[1].same_as, ["new"]);
}

#[test]
fn a_later_creator_is_a_transformer_only_if_it_makes_nothing_new() {
    for (made, category) in [(2, Transformer), (9, Constructor)] {
        let mut toy = class("new newOf:1 newOf:n inc", move |n, call| {
            [To(0), To(1), To(made), step(n < 2, n + 1)][call]
        });
        assert_eq!(categories(&toy.walk(Algebra, 3)), [Constructor, category, Constructor]);
    }
}

#[test]
fn a_constant_is_a_constructor_even_if_a_method_reaches_it() {
    let mut toy = class("ONE ONLY flip", |n, call| [To(0), To(1), To(1 - n)][call]);
    assert_eq!(categories(&toy.walk(Algebra, 3))[..2], [Constructor, Constructor]);
}

#[test]
fn inspect_finds_what_shows_only_at_depth_100_however_wide_the_walk() {
    for width in [1, 4, 100] {
        let pushes: String = (0..width).map(|value| format!(" push:{value}")).collect();
        // The low byte is the size, and the rest a hash of the contents.
        let mut toy = class(&format!("new drain{pushes}"), |n, call| match (call, n & 255) {
            (0, _) | (1, 100) => To(0),
            (1, _) | (_, 100) => Throws,
            (_, size) => To((n ^ n >> 29 ^ (call as u64) << 8).wrapping_mul(0x9e37_79b9_7f4a_7c15)
                << 8
                | (size + 1)),
        });
        let walk = toy.walk(Inspect, 0);
        assert_eq!(categories(&walk), [Constructor, Transformer, Constructor], "{width}");
        assert_eq!(walk.is_closed, width == 1);
        assert_eq!(walk.extent().contains("sample"), width > 1);
    }
}

#[test]
fn the_machine_of_a_bounded_stack_is_empty_between_and_full() {
    let Diagram { nodes, arrows } = stack().walk(States, 2).diagram;
    let names: Vec<_> = nodes.iter().map(|node| &*node.text).collect();
    assert_eq!(names, ["isEmpty, !isFull", "!isEmpty, !isFull", "!isEmpty, isFull"]);
    let arrows = arrows.iter().filter_map(|Arrow { from, to, labels }| {
        Some(format!("{} {} {to}", (*from)?, labels.join("/")))
    });
    let expected = ["0 push 1", "1 pop 0", "1 pop/push 1", "1 push 2", "2 pop 1"];
    assert_eq!(arrows.collect::<Vec<_>>(), expected);
}

#[test]
fn a_walk_notes_the_way_to_a_failure_and_the_calls_that_leave_its_diagram() {
    // Six numbers follow from each, so that the diagram is full before the failure's state is found.
    let mut toy = class("new a b c d e f use", |n, call| match call {
        0 => To(0),
        7 if n == 66 => Breaks,
        7 => Says(0),
        digit => To(10 * n + digit as u64),
    });
    let (walk, record) = toy.run(plan(Algebra, 3), None);
    let beyond = walk.beyond_diagram.unwrap();
    let path = beyond.paths[&record.findings[0].id].iter().map(|waypoint| waypoint.state);
    assert_eq!(Vec::from_iter(path), [0, 6, 42]);
    let omitted = |node: usize| Vec::from_iter(beyond.omissions[node].operations.clone()).join(" ");
    assert_eq!([0, 3, 6].map(omitted), ["", "f", "a b c d e"]);
    assert!(beyond.omissions.iter().all(|omission| !omission.is_unexplored));

    let shallow = toy.walk(Algebra, 1).beyond_diagram.unwrap().omissions;
    assert!(!shallow[0].is_unexplored && shallow[1].is_unexplored);
}

#[test]
fn a_walk_counts_its_states_by_predicates_observers_and_fields() {
    // Eight states, of which `get` tells four apart, and `isEmpty` two.
    let mut toy = class("new up get isEmpty", |n, call| {
        [To(0), To((n + 1) % 8), Says(n % 4), Says(u64::from(n % 4 == 0))][call]
    });
    for strategy in [Algebra, Protocol, States, Inspect] {
        let levels = Levels { predicates: 2, observers: 4, fields: Some(8) };
        assert_eq!(toy.walk(strategy, 8).levels, Some(levels), "{strategy}");
    }
    let shallow = Levels { predicates: 2, observers: 3, fields: Some(3) };
    assert_eq!(toy.walk(Algebra, 3).levels, Some(shallow));
    assert_eq!(toy.walk(Algebra, 0).levels, None);
    let (walk, _) = toy.run(Plan { by_observers: true, ..plan(Algebra, 8) }, None);
    assert_eq!(walk.levels, Some(Levels { predicates: 2, observers: 4, fields: None }));
}

#[test]
fn comparing_by_observers_ignores_a_hidden_counter() {
    let mut toy = class("new flip get", |n, call| [To(0), To(n ^ 1), Both(n + 2, n & 1)][call]);
    assert_eq!(toy.walk(Algebra, 4).states, 9);
    let (walk, _) = toy.run(Plan { by_observers: true, ..plan(Algebra, 4) }, None);
    assert_eq!((walk.states, categories(&walk)[2]), (2, Observer));
    assert!(walk.extent().contains("observers"));
}

#[test]
fn a_walk_keeps_to_its_actions_and_claims_no_more_than_it_did() {
    for strategy in [Protocol, Algebra, States, Inspect] {
        let (whole, Record { actions: needed, .. }) = stack().run(plan(strategy, 3), None);
        for allowed in 0..=needed {
            let mut toy = stack();
            let (walk, record) = toy.run(plan(strategy, 3), Some(allowed));
            assert!(toy.calls <= allowed && toy.calls == record.actions);
            assert_eq!(walk.stop_reason == StopReason::Actions, allowed < needed);
            let done = walk.whole_depths;
            assert_eq!(walk.depths[..done], whole.depths[..done]);
            let admits = walk.extent().contains(&format!("stopped within depth {done}"));
            assert_eq!(admits, allowed < needed);
            assert!(!walk.is_closed || walk.states == whole.states);
            assert!(walk.diagram.nodes.iter().all(|node| whole.diagram.nodes.contains(node)));
        }
    }
}

#[test]
fn a_fatal_call_is_retired_and_the_walk_goes_on() {
    let mut toy = class("new hang inc", |n, call| [To(0), Hangs, step(n < 4, n + 1)][call]);
    let (walk, record) = toy.run(plan(Algebra, 5), None);
    assert_eq!((runs(&walk), &*walk.skipped[0].what), (vec![1, 2, 2, 1, 1, 1], "hang"));
    assert_eq!(
        (record.findings[0].steps.len(), record.findings[0].reproduction),
        (2, Reproduction::Minimal)
    );
    assert!(!walk.is_closed && walk.extent().contains("skipped"), "{}", walk.extent());
}

#[test]
fn a_route_that_cannot_be_followed_again_leaves_the_walk_open() {
    let walk =
        class("new go", |n, call| [To(0), [To(1), Diverges][n as usize]][call]).walk(Algebra, 3);
    assert!(!walk.is_closed && walk.extent().contains("skipped"), "{}", walk.extent());
}

#[test]
fn a_plain_route_is_preferred_to_an_awkward_one() {
    let mut toy = class("new put:null put:1 use", |n, call| {
        [To(0), To(1), To(1), if n == 1 { Breaks } else { Throws }][call]
    });
    assert_eq!(toy.run(plan(Algebra, 2), None).1.findings[0].steps[1].label, "put:1");
}

#[test]
fn a_class_with_nothing_to_call_or_to_create_ends_its_walk() {
    for (labels, states) in [("", 0), ("get", 0), ("new", 1)] {
        for strategy in [Protocol, Algebra, States, Inspect] {
            for by_observers in [false, true] {
                let plan = Plan { strategy, depth: 3, by_observers };
                let (walk, _) = class(labels, |_, _| To(0)).run(plan, None);
                assert_eq!((walk.stop_reason, walk.states), (StopReason::Exhausted, states));
            }
        }
    }
}

fn breaking_counter() -> Class {
    class("new isZero up down", |count, call| match call {
        0 => To(0),
        1 => Says(u64::from(count == 0)),
        2 if count == 2 => Breaks,
        2 => To(count + 1),
        _ => count.checked_sub(1).map_or(Throws, To),
    })
}

#[test]
fn a_walk_that_is_cut_after_any_event_resumes_to_the_same_account_and_counts() {
    let outcome =
        |record: Record| (record.walks, record.findings, record.actions, record.sequences);
    for strategy in [Algebra, Protocol, States, Inspect] {
        for by_observers in [false, true] {
            let plan = Plan { strategy, depth: 3, by_observers };
            let whole = breaking_counter().resume_from(&[], plan, None);
            for cut in 0..whole.len() {
                let resumed = breaking_counter().resume_from(&whole[..cut], plan, None);
                assert_eq!(outcome(fold(&resumed)), outcome(fold(&whole)), "{plan:?} at {cut}");
            }
        }
    }
}

#[test]
fn further_actions_take_a_walk_further_and_its_account_never_shrinks() {
    let plan = plan(Protocol, 4);
    let first = breaking_counter().resume_from(&[], plan, Some(100));
    let both = breaking_counter().resume_from(&first, plan, Some(50));
    let (before, after) = (fold(&first), fold(&both));
    assert!((before.actions + 45..=before.actions + 50).contains(&after.actions));
    assert_eq!(after.walks[0].depths.iter().map(|depth| depth.run).sum::<u64>(), after.sequences);
    for cut in first.len()..both.len() {
        let run: u64 = fold(&both[..cut]).walks[0].depths.iter().map(|depth| depth.run).sum();
        assert!(run >= before.sequences);
    }
}
