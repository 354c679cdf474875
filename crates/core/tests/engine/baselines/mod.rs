//! Baselines of toy apps: recorded, reviewed, and checked against changed builds.

mod faults;
mod noise;
mod reviews;
mod text;
mod workers;

use std::time::Duration;

use statewalk_core::baseline::{
    self, AfterCheck, Answer, Baseline, Change, Masks, Proposal, Recorded,
};
use statewalk_core::*;

use crate::toy::*;

fn budget() -> Budget {
    Budget::new(Duration::from_secs(3600), None, Default::default())
}

fn propose<S: Default>(mut app: Toy<S>, old: &Baseline) -> Proposal {
    let (mut tape, masks) = (Tape::default(), Masks::new(&[]).unwrap());
    app.actions = Some(600);
    app.explore_into(&mut tape).unwrap();
    let (run, level) = (fold(&tape.entries), app.level);
    let old = Baseline { target: "toy".into(), ..old.clone() };
    proposal_in(
        baseline::propose(&mut app, (run, level), (&old, &masks), &budget(), &mut Discard).unwrap(),
    )
}

fn proposal_in(recorded: Recorded) -> Proposal {
    let Recorded::Proposal(proposal) = recorded else { panic!("nothing was recorded") };
    *proposal
}

/// By way of the text, as a user's baseline goes.
fn settle(proposal: Proposal, answer: impl Fn(&baseline::Question) -> Answer) -> Baseline {
    let answers: Vec<_> = proposal.questions.iter().map(answer).collect();
    Baseline::from_text(&proposal.settle(&answers).to_text(), None).unwrap()
}

fn accept<S: Default>(app: Toy<S>) -> Baseline {
    settle(propose(app, &Baseline::default()), |_| Answer::Accept)
}

fn check_and<S: Default>(app: &mut Toy<S>, baseline: &Baseline, then: AfterCheck) -> Record {
    let (mut tape, masks) = (Tape::default(), Masks::new(&[]).unwrap());
    let run = (RunInfo::default(), app.level);
    baseline::check(app, run, (baseline, &masks), then, &budget(), &mut tape).unwrap();
    fold(&tape.entries)
}

fn changes<S: Default>(mut app: Toy<S>, baseline: &Baseline) -> Vec<Change> {
    check_and(&mut app, baseline, AfterCheck::Stop).checked.unwrap().changes
}

fn keys(change: &Change) -> Vec<&str> {
    change.steps.iter().map(|step| step.key.as_str()).collect()
}

/// A number below `limit`, from a stream that the seed fixes.
fn draw(seed: &mut u64, limit: usize) -> usize {
    *seed += 1;
    (Fingerprint::of(&seed.to_string()).0 % limit as u64) as usize
}

/// Pages with text, and with buttons that lead to others.
#[derive(Clone)]
struct Site {
    header: &'static str,
    texts: Vec<String>,
    buttons: Vec<Vec<(String, usize)>>,
}

impl Site {
    /// Every page can be reached. Some lead nowhere.
    fn random(seed: u64) -> Self {
        let seed = &mut (seed << 20);
        let pages = 4 + draw(seed, 8);
        let mut targets = vec![Vec::new(); pages];
        (1..pages).for_each(|page| targets[draw(seed, page)].push(page));
        (0..2 * pages).for_each(|_| targets[draw(seed, pages)].push(draw(seed, pages)));
        let named = |targets: Vec<usize>| (0..).map(word).zip(targets).collect();
        let texts = (0..pages).map(|page| format!("About {}", word(page))).collect();
        Self { header: "Shop", texts, buttons: targets.into_iter().map(named).collect() }
    }

    fn app(&self) -> Toy<'_, usize> {
        let show = |at: &usize| {
            let names = self.buttons[*at].iter().map(|(name, _)| name);
            page(&word(*at), names).text(self.header).text(&self.texts[*at])
        };
        toy(show, |at, key| {
            let button = self.buttons[*at].iter().find(|(name, _)| name == key);
            button.map_or(Did::Fine, |(_, next)| set(at, *next))
        })
    }

    fn with(&self, edit: impl FnOnce(&mut Self)) -> Self {
        let mut edited = self.clone();
        edit(&mut edited);
        edited
    }

    /// The fewest steps to each page.
    fn depths(&self) -> Vec<Option<usize>> {
        let mut depths = vec![None; self.texts.len()];
        let mut queue = std::collections::VecDeque::from([(0, 0)]);
        while let Some((page, depth)) = queue.pop_front() {
            if depths[page].is_none() {
                depths[page] = Some(depth);
                queue.extend(self.buttons[page].iter().map(|(_, next)| (*next, depth + 1)));
            }
        }
        depths
    }
}
