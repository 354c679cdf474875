//! What gets tried, and in which order.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use statewalk_core::{ActionKind, Candidate, Category, Fingerprint, StopReason};

use crate::toy::*;

fn tables() -> impl Strategy<Value = Vec<Vec<usize>>> {
    let row = |size| prop::collection::vec(0..size, 0..4);
    (1..10usize).prop_flat_map(move |size| prop::collection::vec(row(size), size))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn it_agrees_with_brute_force(table in tables(), bug in (0..4usize, 0..2usize), seed: u64) {
        let mut reached = vec![(0, 0)];
        for next in 0..table.len() {
            let Some(&(from, depth)) = reached.get(next) else { break };
            for to in &table[from] {
                if reached.iter().all(|(known, _)| known != to) {
                    reached.push((*to, depth + 1));
                }
            }
        }
        let record = machine(&table, move |at, button| ((at, button) == bug).then_some(0)).run(seed);
        let transitions: usize = reached.iter().map(|(state, _)| table[*state].len()).sum();
        prop_assert_eq!(record.graph.states.len(), reached.len());
        prop_assert_eq!(record.graph.transitions(), transitions);
        match reached.iter().find(|(state, _)| *state == bug.0 && bug.1 < table[*state].len()) {
            Some((_, depth)) => prop_assert_eq!(steps(&record).len(), depth + 1),
            None => prop_assert!(record.findings.is_empty()),
        }
    }

    #[test]
    fn it_ends_whatever_the_app_does(table in tables(), seed: u64) {
        let mut dice = Fingerprint(seed);
        let show = |(at, text): &(usize, usize)| {
            page(&word(at / 2), (0..table[*at].len()).map(word)).text(word(*text))
        };
        toy(show, |(at, text), _| {
            dice = dice.and(0);
            let roll = dice.0 as usize >> 8;
            match dice.0 % 32 {
                0 => Did::Hangs,
                1 => Did::Leaves,
                2 | 3 => Did::Refuses,
                4 => Did::Throws(word(roll % 3)),
                5 => Did::ThrowsLater(2),
                6..12 => set(text, roll % 3),
                _ => set(at, table[*at].get(roll % 3).copied().unwrap_or(*at)),
            }
        }).run(seed);
    }
}

#[test]
fn a_known_machine_is_mapped_exactly() {
    let record =
        machine(&[vec![1, 2], vec![0, 1, 3], vec![], vec![3], vec![0]], |_, _| None).run(0);
    assert_eq!(titles(&record), [word(0), word(1), word(2), word(3)]);
    assert_eq!((record.graph.transitions(), untried(&record)), (6, vec![]));
}

#[test]
fn all_work_behind_three_flaky_doors_is_done() {
    for seed in 0..20 {
        let mut dice = Fingerprint(seed);
        let mut opened = [false; 3];
        let show = |at: &usize| match at {
            3 => page("Vault", (0..6).map(word)),
            _ => page(&word(*at), ["Door"]),
        };
        // A door opens the first time, and later throws one back to the start half of the time.
        let record = toy(show, |at, key| {
            dice = dice.and(0);
            let opens =
                key == "Door" && (!std::mem::replace(&mut opened[*at], true) || dice.0 & 1 == 0);
            set(at, if opens { *at + 1 } else { 0 })
        })
        .run(seed);
        assert_eq!((record.graph.states.len(), untried(&record)), (4, vec![]), "seed {seed}");
    }
}

#[test]
fn a_door_that_shuts_for_good_is_walked_around_or_given_up() {
    for detour in [true, false] {
        let mut passes = 0;
        let show = |at: &usize| match at {
            0 => page("Hall", ["Door", "Detour"]).candidates(|candidate| candidate.prior = 100.0),
            1 => page("Yard", ["Gate"]).candidates(|candidate| candidate.prior = 100.0),
            _ => page("Vault", (0..80).map(word)),
        };
        let record = toy(show, |at, key| {
            passes += usize::from(key == "Door");
            match key {
                "Door" if passes < 50 => set(at, 2),
                "Detour" => set(at, 1),
                "Gate" if detour => set(at, 2),
                _ => set(at, 0),
            }
        })
        .run(0);
        let mut reasons: Vec<_> = untried(&record).into_iter().map(|(_, why)| why).collect();
        reasons.dedup();
        assert_eq!(
            reasons,
            Vec::from_iter((!detour).then_some("its state could not be reached again"))
        );
        let said = record.judge().reasons.join(" ");
        assert_eq!(said.contains("nothing was left to try"), detour, "{said}");
        assert_eq!(said.contains("controls were never tried"), !detour, "{said}");
    }
}

#[test]
fn a_seed_decides_the_walk() {
    let table: Vec<_> = (0..9).map(|at| (1..5).map(|by| (at + by * by) % 9).collect()).collect();
    let walk = |seed| {
        let mut app = machine(&table, |at, button| (at + button == 7).then_some(at));
        app.run(seed);
        app.walk
    };
    assert_eq!(walk(1), walk(1));
    assert_ne!(walk(1), walk(2));
}

#[test]
fn an_odd_style_is_tried_early_and_tries_count_across_states() {
    let show = |at: &usize| {
        let lookalikes = (0..30).map(|index| format!("Plain {}", word(at * 30 + index)));
        page(&word(*at), lookalikes.chain([["Odd", "Strange"][*at].into()]))
    };
    for seed in 0..10 {
        let mut app = toy(show, |at, key| set(at, usize::from(*at == 1 || key == "Odd")));
        app.run(seed);
        assert!(app.walk[..3].contains(&"Odd".into()), "{:?}", app.walk);
        let mut app = toy(show, |at, key| set(at, usize::from(*at == 1 || key.starts_with('P'))));
        app.run(seed);
        let first_plain = app.walk.iter().position(|key| key.starts_with('P')).unwrap();
        assert_eq!(app.walk[first_plain + 1], "Strange");
    }
}

#[test]
fn near_work_is_done_before_any_reset() {
    let show = |at: &usize| page(&word(*at), (0..5).map(|button| word(at * 5 + button)));
    for seed in 0..10 {
        // The first button leads one way into the second state, which has no way out.
        let mut app = toy(show, |at, key| set(at, usize::from(*at == 1 || key == word(0))));
        app.run(seed);
        let first_walk = app.walk[1..].split(|key| key == OPEN).next().unwrap();
        assert!((5..10).all(|button| first_walk.contains(&word(button))), "{:?}", app.walk);
    }
}

#[test]
fn work_with_no_promise_at_all_is_still_done() {
    let show = |at: &usize| {
        page(&word(*at), ["Left", "Right"]).candidates(|candidate| candidate.prior = 0.0)
    };
    let record = toy(show, |at, key| set(at, usize::from(key != OPEN))).run(0);
    assert_eq!(untried(&record), []);
}

#[test]
fn controls_are_classified_and_dead_ones_are_known() {
    let show = |(away, ticked): &(bool, bool)| match away {
        false => page("Home", ["Go", "Tick", "Copy", "Dead"]).value(ticked),
        true => page("Away", ["Back"]),
    };
    let record = toy(show, |(away, ticked), key| match key {
        "Go" | "Back" => set(away, key == "Go"),
        "Tick" => set(ticked, !*ticked),
        "Copy" => Did::Fine,
        _ => Did::Nothing,
    })
    .run(0);
    let controls = record.controls().into_iter();
    let found = controls.map(|it| (&*record.graph[it.action].key, it.category, it.dead));
    let expected = [
        ("Go", Category::Constructor, false),
        ("Tick", Category::Transformer, false),
        ("Copy", Category::Observer, false),
        ("Dead", Category::Observer, true),
        ("Back", Category::Transformer, false),
    ];
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn it_goes_on_after_hangs_exits_and_refusals() {
    let show = |_: &()| page("Home", ["Hang", "Exit", "Covered", "Fine"]);
    let record = toy(show, |_, key| match key {
        "Hang" => Did::Hangs,
        "Exit" => Did::Leaves,
        "Covered" => Did::Refuses,
        _ => Did::Fine,
    })
    .run(0);
    assert_eq!(
        (steps(&record), untried(&record)),
        (vec!["Hang"], vec![("Covered", "it is covered")])
    );
    let edges: Vec<_> = record.graph.states[0].edges.iter().map(|(_, edge)| edge).collect();
    assert!(edges[0].lost && edges[1].left_for.as_deref() == Some("elsewhere"));
}

#[test]
fn an_offer_is_never_performed_where_it_is_withheld() {
    for withheld_at in 0..2 {
        let show = |at: &usize| {
            let why = (*at == withheld_at).then(|| "it signs out".to_owned());
            page(&word(*at), ["Link"]).candidates(|link| link.withheld.clone_from(&why))
        };
        let record = toy(show, |at, key| set(at, usize::from(key != OPEN))).run(0);
        assert_eq!(untried(&record), [("Link", "it signs out")]);
    }
}

#[test]
fn guesses_of_a_look_that_responds_come_before_those_of_one_that_does_not() {
    for seed in 0..10 {
        let names = ["cell", "word"]
            .map(|signature| (0..8).map(move |n| format!("{signature} {}", word(n))));
        let names: Vec<String> = names.into_iter().flatten().collect();
        let show = |marks: &usize| {
            let guess = |candidate: &mut Candidate| {
                (candidate.kind, candidate.prior) = (ActionKind::Guess, 0.01)
            };
            page("Sheet", &names).text(word(*marks)).candidates(guess)
        };
        let mut app =
            toy(show, |marks, key| set(marks, *marks + usize::from(key.starts_with("cell"))));
        (app.seed, app.actions) = (seed, Some(9));
        app.run_until(StopReason::Actions);
        assert!(
            app.walk.iter().filter(|key| key.starts_with("cell")).count() >= 8,
            "{:?}",
            app.walk
        );
    }
}

#[test]
fn a_control_that_dialogs_covered_comes_first_once_they_are_gone() {
    const DIALOGS: usize = 6;
    let show = |closed: &usize| {
        let others = if *closed < DIALOGS { 1 } else { 20 };
        let others = (0..others).map(|index| word(closed * 100 + index));
        page(&word(*closed), others.chain(["Tool".into()])).candidates(|candidate| {
            candidate.prior = if candidate.key == "Tool" { 3.0 } else { 1.0 }
        })
    };
    let mut app = toy(show, |closed, key| match key {
        "Tool" if *closed < DIALOGS => Did::Refuses,
        "Tool" | OPEN => Did::Fine,
        _ => set(closed, DIALOGS.min(*closed + 1)),
    });
    app.run(0);
    assert_eq!(app.walk[1 + DIALOGS], "Tool", "{:?}", app.walk);
}

#[test]
fn a_menu_is_opened_again_for_its_untried_items_without_a_reset() {
    const ITEMS: usize = 8;
    // Each item closes the menu, and leads to a new state with many dull controls.
    let show = |(chosen, is_open): &(usize, bool)| {
        let items = (0..ITEMS).filter(|_| *is_open).map(|item| format!("{} item", word(item)));
        let dull = (0..30).map(|number| format!("{} dull", word(100 + number)));
        page(&word(*chosen), items.chain(dull).chain(["Menu".into()]))
            .candidates(|it| it.prior = if it.key.ends_with("dull") { 0.3 } else { 1.0 })
    };
    let mut app = toy(show, |state, key| {
        match (0..ITEMS).find(|item| key == format!("{} item", word(*item))) {
            Some(item) => set(state, (item + 1, false)),
            None if key == "Menu" => set(state, (state.0, !state.1)),
            None => Did::Nothing,
        }
    });
    app.actions = Some(2 * ITEMS as u64);
    app.run_until(StopReason::Actions);
    let items = app.walk.iter().filter(|key| key.ends_with("item"));
    assert_eq!(std::collections::BTreeSet::from_iter(items).len(), ITEMS, "{:?}", app.walk);
}

#[test]
fn a_late_control_stays_late_though_it_reveals_untried_ones() {
    let show = |(deleted, is_asking): &(usize, bool)| {
        let names = match (deleted, is_asking) {
            (_, true) => vec!["Yes".into(), "Close".into()],
            (0, _) => vec!["Delete".into()],
            _ => (0..5).map(word).chain(["Delete".into()]).collect(),
        };
        page(&word(*deleted), names).candidates(|it| {
            it.prior = match &*it.key {
                "Delete" => 0.15,
                "Yes" => 2.0,
                "Close" => 1.0,
                _ => 0.4,
            }
        })
    };
    let mut app = toy(show, |state, key| match key {
        "Delete" => set(state, (state.0, true)),
        "Yes" => set(state, (state.0 + 1, false)),
        _ => Did::Nothing,
    });
    app.actions = Some(7);
    app.run_until(StopReason::Actions);
    assert_eq!(app.walk.iter().filter(|key| *key == "Delete").count(), 1, "{:?}", app.walk);
}

#[test]
fn keys_of_one_look_take_turns_for_as_long_as_that_shows_something_new() {
    let mut best_score = 0;
    let show = |(score, _): &(usize, i8)| {
        let as_key = |candidate: &mut Candidate| candidate.kind = ActionKind::Shortcut;
        page("Game", ["Arrow left", "Arrow right"]).value(score).candidates(as_key)
    };
    // Each arrow scores until it meets its wall.
    toy(show, |(score, place), key| {
        let next = *place + if key == "Arrow left" { -1 } else { 1 };
        if key == OPEN || next.abs() > 2 {
            return Did::Nothing;
        }
        (*score, *place) = (*score + 1, next);
        best_score = best_score.max(*score);
        Did::Fine
    })
    .run(0);
    assert!(best_score >= 100, "{best_score}");
}
