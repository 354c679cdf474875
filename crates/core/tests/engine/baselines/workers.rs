//! Checks whose tours are shared out.

use statewalk_core::baseline::Checked;
use statewalk_core::screen::Level;

use super::*;
use crate::workers::{entries_by, workers_together};

fn check_by<'a>(
    count: u16,
    app: impl Fn(usize) -> Toy<'a, usize> + Sync,
    baseline: &Baseline,
    then: AfterCheck,
) -> Record {
    let (mut tape, masks) = (Tape::default(), Masks::new(&[]).unwrap());
    let run = (RunInfo::default(), Level::Auto);
    workers_together(count, None, app).check(run, (baseline, &masks), then, &mut tape).unwrap();
    fold(&tape.entries)
}

/// Its pages lead nowhere, so that each needs a tour of its own.
fn fan() -> Site {
    let texts = (0..9).map(|page| format!("About {}", word(page))).collect();
    let mut buttons = vec![Vec::new(); 9];
    buttons[0] = (1..9).map(|page| (word(page), page)).collect();
    Site { header: "Shop", texts, buttons }
}

#[test]
fn workers_take_no_more_steps_than_one_alone() {
    let site = fan();
    let baseline = accept(site.app());
    let alone = check_and(&mut site.app(), &baseline, AfterCheck::Stop);
    let together = check_by(4, |_| site.app(), &baseline, AfterCheck::Stop);
    assert_eq!(baseline.tours.len(), 8);
    assert_eq!(
        (together.actions, together.graph.reset.attempts),
        (alone.actions, alone.graph.reset.attempts)
    );
    assert_eq!(together.checked, alone.checked);
}

#[test]
fn a_cause_that_every_worker_meets_is_one_change_though_targets_fail() {
    let baseline = accept(fan().app());
    let build = fan().with(|site| (site.header, site.texts[5]) = ("Store", "Oops".into()));
    let sorted = |checked: Option<Checked>| {
        let Checked { changes, unchecked, is_cut_short, .. } = checked.unwrap();
        let mut ways: Vec<_> = changes.into_iter().map(|it| (it.id, it.steps.len())).collect();
        ways.sort();
        (ways, unchecked, is_cut_short)
    };
    let alone = sorted(check_and(&mut build.app(), &baseline, AfterCheck::Stop).checked);
    assert_eq!(alone.0.len(), 2);
    for moves in 0..25 {
        let app = |worker| {
            let mut made = 0;
            build.app().pressing_first(move || {
                made += 1;
                (worker > 1 && made > moves).then_some(Did::BreaksTheTooling)
            })
        };
        assert_eq!(sorted(check_by(4, app, &baseline, AfterCheck::Stop).checked), alone, "{moves}");
    }
}

#[test]
fn all_workers_explore_after_the_check() {
    let baseline = accept(fan().app());
    let build = fan().with(|site| site.buttons[3].push(("back".into(), 0)));
    let record = check_by(4, |_| build.app(), &baseline, AfterCheck::Explore);
    assert_eq!((record.stop_reason, record.graph.transitions()), (Some(StopReason::Exhausted), 9));
    assert_eq!(record.checked.unwrap().changes.len(), 1);
}

#[test]
fn a_run_of_several_workers_is_recorded_whole_by_several() {
    for seed in 0..10 {
        let (site, masks) = (Site::random(seed), Masks::new(&[]).unwrap());
        let run = fold(&entries_by(workers_together(4, None, |_| site.app())));
        let recorded = workers_together(3, None, |_| site.app()).propose(
            (run, Level::Auto),
            (&Baseline::default(), &masks),
            &mut Discard,
        );
        let Proposal { transitions, unstable, new, .. } = proposal_in(recorded.unwrap());
        assert_eq!(changes(site.app(), &new), [], "{seed}");
        assert_eq!((transitions, unstable), (site.buttons.concat().len() as u64, 0), "{seed}");
    }
}
