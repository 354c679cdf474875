//! The baselines of classes, on a toy stack with one fault at a time.

use statewalk_core::baseline::classes::{self, ClassBaseline, Execution, Executor, Phase};
use statewalk_core::baseline::{self, Baseline, Checked, Masks, Proposal};
use statewalk_core::sequences::*;
use statewalk_core::{Fault, Fingerprint, Step};

const CALLS: [&str; 6] = ["new()", "isEmpty()", "pop()", "push()", "size()", "top()"];

#[derive(Clone, Copy, PartialEq)]
enum Bug {
    None,
    StartsWithOne,
    PushesTwice,
    PushThrows,
    PopKeeps,
    SizeIsOff,
    SizeHangs,
}

struct Stack {
    alphabet: Alphabet,
    bug: Bug,
    hangs: u32,
}

fn stack(bug: Bug) -> Stack {
    let mut alphabet = Alphabet::default();
    for (operation, key) in CALLS.into_iter().enumerate() {
        let kind = if operation == 0 { OperationKind::Creator } else { OperationKind::Method };
        let returns = if key == "push()" { Returns::Nothing } else { Returns::Value };
        alphabet.operations.push(Operation { signature: key.into(), kind, returns });
        alphabet.calls.push(Call { operation, key: key.into(), ..Call::default() });
    }
    Stack { alphabet, bug, hangs: 0 }
}

impl Stack {
    fn call(&self, size: u64, call: CallId) -> (u64, String) {
        match (CALLS[call as usize], self.bug) {
            ("new()", bug) => ((bug == Bug::StartsWithOne).into(), "returns this".into()),
            ("push()", Bug::PushThrows) => (size, "throws Full".into()),
            ("push()", bug) => (size + 1 + u64::from(bug == Bug::PushesTwice), "returns".into()),
            ("pop()" | "top()", _) if size == 0 => (size, "throws Empty".into()),
            ("pop()", bug) => (size - u64::from(bug != Bug::PopKeeps), "returns x".into()),
            ("top()", _) => (size, "returns x".into()),
            ("isEmpty()", _) => (size, format!("returns {}", size == 0)),
            (_, Bug::SizeHangs) => (size, "hangs".into()),
            (_, bug) => (size, format!("returns {}", size + u64::from(bug == Bug::SizeIsOff))),
        }
    }
}

impl Executor for Stack {
    fn execute(&mut self, sequences: &[&[CallId]], _: u32) -> Result<Vec<Execution>, ()> {
        let (mut size, mut before, mut text, mut dirty) = (0, 0, String::new(), 0);
        for call in sequences[0] {
            before = size;
            (size, text) = self.call(size, *call);
            dirty = dirty.max(size);
        }
        let ending = match text.split(' ').next() {
            Some("returns") => Ending::Returned,
            Some("throws") => Ending::Threw,
            _ => Ending::Fatal,
        };
        self.hangs += u32::from(ending == Ending::Fatal);
        let state = Fingerprint(1).and(size).and(dirty);
        Ok(vec![Execution { ending, texts: vec![text], changed: size != before, state }])
    }

    fn run_sources(&mut self, _: &[&str], _: u32) -> Result<Vec<Execution>, ()> {
        Err(())
    }

    fn choose(
        &mut self,
        _: &[String],
        _: &std::collections::BTreeSet<String>,
        _: usize,
    ) -> Result<Vec<String>, ()> {
        Err(())
    }

    fn steps_of(&self, _: &str) -> Vec<statewalk_core::Step> {
        Vec::new()
    }

    fn restart(&mut self, _: Phase) {}
}

/// A baseline only words its routes, and never walks.
impl Subject for Stack {
    type Error = ();

    fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    fn steps(&self, route: &[CallId]) -> Vec<Step> {
        let names = route.iter().map(|call| CALLS[*call as usize]);
        names.map(|name| Step { key: name.into(), label: name.into() }).collect()
    }

    fn probe(&mut self, _: &[Probe]) -> Result<Vec<Answer>, ()> {
        Err(())
    }

    fn examine(&mut self, _: &[Vec<CallId>], _: &[Vec<CallId>]) -> Result<Vec<Examined>, ()> {
        Err(())
    }

    fn observe_by(&mut self, _: &[CallId]) -> Result<(), ()> {
        Err(())
    }

    fn reproduce(&mut self, _: &[Step]) -> Result<Vec<Fault>, ()> {
        Err(())
    }
}

fn propose(bug: Bug, old: &Baseline, depth: usize) -> Proposal {
    let masks = Masks::new(&[]).unwrap();
    let saved = ClassBaseline::of(old, "", "", &masks);
    let draft = classes::propose(&mut stack(bug), &saved, depth, &[].into()).unwrap();
    let (new, questions, tally) = Default::default();
    let mut proposal = Proposal { old: old.clone(), new, questions, tally, ..Proposal::default() };
    draft.add_to(&mut proposal, u64::MAX);
    proposal
}

fn answer_all(proposal: Proposal, answer: baseline::Answer) -> Baseline {
    let answers = vec![answer; proposal.questions.len()];
    proposal.settle(&answers)
}

fn accepted() -> Baseline {
    answer_all(propose(Bug::None, &Baseline::default(), 4), baseline::Answer::Accept)
}

fn check(stack: &mut Stack, baseline: &Baseline) -> Checked {
    classes::check(stack, &ClassBaseline::of(baseline, "", "", &Masks::new(&[]).unwrap())).unwrap()
}

/// Each as its steps, and how many states lie behind it.
fn changes(bug: Bug, baseline: &Baseline) -> Vec<(String, usize)> {
    let changes = check(&mut stack(bug), baseline).changes.into_iter();
    let steps = |steps: Vec<Step>| steps.into_iter().map(|step| step.label).collect();
    changes.map(|change| (steps(change.steps), change.behind.len())).collect()
}

#[test]
fn dirty_slots_make_no_states() {
    let names: Vec<String> = accepted().states.into_keys().skip(1).collect();
    let pushes: Vec<_> = (0..=4).map(|size| format!("new(){}", "; push()".repeat(size))).collect();
    assert_eq!(names, pushes);
}

#[test]
fn each_fault_is_one_change_with_its_shortest_steps() {
    let baseline = accepted();
    assert_eq!(changes(Bug::None, &baseline), []);
    for (bug, steps, behind) in [
        (Bug::StartsWithOne, "new()isEmpty()", 5),
        (Bug::PushThrows, "new()push()", 4),
        (Bug::PushesTwice, "new()push()size()", 4),
        (Bug::PopKeeps, "new()push()pop()size()", 0),
        (Bug::SizeIsOff, "new()size()", 0),
        (Bug::SizeHangs, "new()size()", 0),
    ] {
        assert_eq!(changes(bug, &baseline), [(steps.into(), behind)]);
    }
}

#[test]
fn a_method_that_keeps_hanging_is_given_up() {
    let mut stack = stack(Bug::SizeHangs);
    check(&mut stack, &accepted());
    assert_eq!(stack.hangs, 4);
}

#[test]
fn an_accepted_change_passes_and_a_refused_one_fails_until_it_is_undone() {
    for bug in [Bug::StartsWithOne, Bug::PushThrows, Bug::PushesTwice, Bug::PopKeeps] {
        let taken = answer_all(propose(bug, &accepted(), 4), baseline::Answer::Accept);
        assert_eq!(changes(bug, &taken), []);
        let refused = answer_all(propose(bug, &accepted(), 4), baseline::Answer::Skip);
        assert_eq!(changes(bug, &refused).len(), 1);
        assert_eq!(changes(Bug::None, &refused), []);
    }
}

#[test]
fn a_rejected_outcome_fails_until_it_differs_and_an_unreviewed_one_never() {
    for (answer, failures) in [(baseline::Answer::Reject, 1), (baseline::Answer::Skip, 0)] {
        let proposal = propose(Bug::SizeIsOff, &Baseline::default(), 3);
        let answers: Vec<_> =
            (proposal.questions.iter())
                .map(|asked| {
                    if asked.group.starts_with("size") { answer } else { baseline::Answer::Accept }
                })
                .collect();
        let baseline = proposal.settle(&answers);
        assert_eq!(changes(Bug::SizeIsOff, &baseline).len(), failures);
        assert_eq!(changes(Bug::None, &baseline), []);
        assert_eq!(propose(Bug::None, &baseline, 3).tally.asked, 4);
    }
}

#[test]
fn a_shallower_run_keeps_the_deeper_states() {
    let proposal = propose(Bug::None, &accepted(), 1);
    assert_eq!((proposal.tally.asked, proposal.new), (0, accepted()));
}
