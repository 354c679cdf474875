//! What a check says after each answer in a review.

use super::*;
use statewalk_core::baseline::Question;

fn shows(question: &Question, line: &str) -> bool {
    question.difference.extra.iter().any(|extra| extra == line)
}

#[test]
fn a_rejected_outcome_fails_until_it_is_fixed_and_a_skipped_one_is_asked_again() {
    let site = Site::random(1).with(|site| site.buttons[0].push(("odd".into(), 1)));
    let fixed = site.with(|site| site.buttons[0].last_mut().unwrap().1 = 2);
    let review = |answer| {
        let proposal = propose(site.app(), &Baseline::default());
        settle(proposal, |asked| if asked.steps == ["odd"] { answer } else { Answer::Accept })
    };
    let rejected = review(Answer::Reject);
    let found = changes(site.app(), &rejected);
    assert!(found.len() == 1 && found[0].is_rejected && keys(&found[0]) == ["odd"], "{found:?}");
    assert_eq!(changes(fixed.app(), &rejected), []);
    let skipped = review(Answer::Skip);
    assert_eq!([changes(site.app(), &skipped), changes(fixed.app(), &skipped)], [[], []]);
    assert_eq!(propose(site.app(), &skipped).questions.len(), 1);
}

#[test]
fn a_change_fails_until_it_is_accepted_or_undone_whatever_is_answered_for_another() {
    let edits: [fn(&mut Site); 4] = [
        |site| site.header = "Store",
        |site| _ = site.buttons[0].pop(),
        |site| site.buttons[0].push(("new".into(), 1)),
        |site| site.buttons[0].last_mut().unwrap().1 ^= 1,
    ];
    for seed in 0..15 {
        let site = Site::random(seed).with(|site| site.buttons[0].push(("also".into(), 1)));
        let old = accept(site.app());
        let oops = |site: &mut Site| site.texts[0] = "Oops".into();
        for (number, edit) in edits.into_iter().enumerate() {
            let both = site.with(edit).with(oops);
            let all = settle(propose(both.app(), &old), |_| Answer::Accept);
            assert_eq!(changes(both.app(), &all), [], "{seed} {number}");

            let none = settle(propose(both.app(), &old), |_| Answer::Skip);
            assert!(!changes(site.with(edit).app(), &none).is_empty(), "{seed} {number}");
            assert_eq!(changes(site.app(), &none), [], "{seed} {number}");

            // Two changes that first show on one screen are one question.
            let both = site.with(edit).with(|site| site.texts[2] = "Oops".into());
            let mixed = settle(propose(both.app(), &old), |asked| {
                if shows(asked, "text Oops") { Answer::Reject } else { Answer::Accept }
            });
            let found = changes(both.app(), &mixed);
            // Behind a step that has gone, it is asked about as a new outcome for each way to it.
            let is_it = |change: &Change| change.actual.contains(&"text Oops".into());
            assert!(!found.is_empty() && found.iter().all(is_it), "{seed} {number}: {found:?}");
            assert_eq!(changes(site.with(edit).app(), &mixed), [], "{seed} {number}");
        }
    }
}
