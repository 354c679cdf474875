//! A baseline as a file.

use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use statewalk_core::baseline::{Baseline, Decision, Outcome, State, Stop, Tour};

const AWKWARD: &str = "(end|tour|<<<<<<<|[ a#@+\\\\\n\r\t\u{0}\u{a0}\u{85}\u{feff}é-]){0,4}";

fn baselines() -> impl Strategy<Value = Baseline> {
    let lines = || vec(AWKWARD, 0..5);
    let parts = (btree_map(AWKWARD, (AWKWARD, lines()), 1..4), vec(vec(lines(), 1..4), 0..3));
    (parts, btree_set(AWKWARD, 0..3), AWKWARD).prop_map(|((states, tours), volatile_lines, key)| {
        let first = states.keys().next().unwrap().clone();
        let state = |(name, (label, lines)): (String, (String, Vec<String>))| {
            let (leads_to, decision) = (Some(first.clone()), Decision::Rejected);
            let outcome = Outcome { label, gives: lines.clone(), leads_to, decision };
            (name, State { reach: lines, outcomes: [(key.clone(), outcome)].into() })
        };
        let names = Vec::from_iter(states.keys().cloned());
        let stop = |lines: Vec<String>| {
            let (state, effects) =
                (names[lines.len() % names.len()].clone(), lines[lines.len() / 2..].to_vec());
            Stop { key: key.clone(), state, lines, effects }
        };
        let tour = |stops: Vec<Vec<String>>| {
            let recorded = jiff::Timestamp::from_second(stops.len() as i64).ok();
            Tour { stops: stops.into_iter().map(stop).collect(), visits: Some(3), recorded }
        };
        Baseline {
            target: "toy".into(),
            subject: key.clone(),
            settings: [("url".into(), key.clone().into())].into(),
            states: states.into_iter().map(state).collect(),
            tours: tours.into_iter().map(tour).collect(),
            unchecked: [(key.clone(), [first.clone()].into())].into(),
            has_lasting_data: true,
            volatile_lines,
            ..Baseline::default()
        }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 40, failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_baseline_reads_back_whole_and_no_part_of_it_does(baseline in baselines()) {
        let text = baseline.to_text();
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        prop_assert_eq!(&Baseline::from_text(&text, None).unwrap(), &baseline);
        prop_assert_eq!(&Baseline::from_text(&windows, None).unwrap(), &baseline);
        for (end, _) in text.trim_end().char_indices().skip("statewalk baseline 1".len()) {
            prop_assert!(Baseline::from_text(&text[..end], None).unwrap_err().cause.contains("cut off"));
        }
    }
}
