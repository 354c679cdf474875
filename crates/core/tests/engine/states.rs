//! Telling states apart.

use std::cell::Cell;

use statewalk_core::screen::{Comparison, Level, Screen, Widget, compare};
use statewalk_core::{Entry, Event, Fingerprint, Graph, StopReason};

use crate::toy::*;

const LEVELS: [Level; 5] =
    [Level::App, Level::Route, Level::Layout, Level::Controls, Level::Content];

/// A screen that first differs from `variant(0)` at this level.
fn variant(level: usize) -> Page {
    let mut page = page("Home", ["Next"]).text("Hello");
    let Screen { app, route, widgets, .. } = &mut page.0;
    match level {
        1 => app.push('x'),
        2 => route.push('x'),
        3 => widgets.push(child_of(3)),
        4 => widgets[3].events = 2,
        5 => widgets[3].text.push('!'),
        _ => {}
    }
    page
}

#[test]
fn each_literal_level_sees_the_differences_up_to_its_own() {
    for (highest, level) in (1..).zip(LEVELS) {
        for differing in 0..=5 {
            let (expected, states) = match differing {
                1 => (Comparison::Terminated, 1),
                2.. if differing <= highest => (Comparison::New(LEVELS[differing - 1]), 2),
                _ => (Comparison::Same, 1),
            };
            assert_eq!(compare(&variant(0).0, &variant(differing).0, level), expected);
            let press =
                |at: &mut usize, key: &str| set(at, if key == OPEN { 0 } else { differing });
            let mut app = toy(|at| variant(*at), press);
            app.level = level;
            assert_eq!(app.run(0).graph.states.len(), states, "{differing} at level {level}");
        }
    }
}

#[test]
fn other_headings_controls_and_step_numbers_make_a_state() {
    for (one, other) in [
        (page("Inbox", ["Open"]), page("Archive", ["Open"])),
        (page("Inbox", ["Open"]), page("Inbox", ["Delete"])),
        (page("Step 1 of 3", ["Next"]), page("Step 2 of 3", ["Next"])),
    ] {
        assert_eq!(compare(&one.0, &other.0, Level::Auto), Comparison::New(Level::Auto));
    }
}

#[test]
fn clocks_ids_and_counters_make_no_state() {
    let clock = Cell::new(0);
    let show = |count: &u32| {
        let now = clock.replace(clock.get() + 1);
        let heading = format!("Order {:x} at 10:{:02}", Fingerprint(now).and(0).0, now % 60);
        let cart = Widget { name: format!("Cart ({count})"), events: 1, ..child_of(0) };
        page(&heading, ["Add", "Refresh"]).with(cart).text(format!("{count} items"))
    };
    let record = toy(show, |count, key| set(count, *count + u32::from(key == "Add"))).run(0);
    assert_eq!((record.graph.states.len(), untried(&record)), (1, vec![]));
}

#[test]
fn a_list_that_can_grow_for_ever_is_soon_exhausted() {
    let show = |(rows, ticks): &(usize, usize)| {
        page("List", ["Add"])
            .rows((0..*rows).map(|row| format!("Tick {}", word(row))))
            .value(ticks % 2)
    };
    let record = toy(show, |(rows, ticks), key| match key {
        "Add" => set(rows, *rows + 1),
        _ => set(ticks, *ticks + 1),
    })
    .run(0);
    assert!(record.graph.actions.len() > 11, "there was no eleventh row");
    assert_eq!(record.graph.states.len(), 6);
    assert!(record.actions < 500, "{}", record.actions);
}

#[test]
fn scrolling_makes_no_state_of_a_feed_but_one_of_each_part_of_a_menu() {
    for (is_feed, states) in [(true, 1), (false, 4)] {
        let show = |top: &usize| {
            let mut page = page("List", ["Scroll"]).rows((*top..top + 3).map(word));
            page.0.widgets[3].is_feed = is_feed;
            page
        };
        let record = toy(show, |top, key| match key {
            OPEN => set(top, 0),
            "Scroll" => set(top, (*top + 2).min(6)),
            _ => Did::Fine,
        })
        .run(0);
        assert_eq!(record.graph.states.len(), states);
    }
}

#[test]
fn a_wizard_whose_steps_differ_only_in_plain_text_is_split() {
    let show = |at: &usize| match at {
        4 => page("Done", ["Again", "Finish"]),
        _ => page("Wizard", ["Next", "Help"]).text(word(*at)),
    };
    for seed in 0..10 {
        let record = toy(show, |at, key| match key {
            "Next" => set(at, *at + 1),
            "Help" => throws_if(*at == 2),
            _ => set(at, 0),
        })
        .run(seed);
        assert_eq!(titles(&record), ["Done", "Wizard", "Wizard", "Wizard", "Wizard"]);
        assert_eq!((steps(&record), untried(&record)), (vec!["Next", "Next", "Help"], vec![]));
    }
}

#[test]
fn a_box_that_changes_where_save_leads_splits_its_form() {
    let show = |(saved, ticked): &(bool, bool)| match saved {
        false => page("Form", ["Tick", "Save"]).value(ticked),
        true => page(if *ticked { "Gift" } else { "Plain" }, ["Back"]),
    };
    for seed in 0..10 {
        let record = toy(show, |form, key| match key {
            "Tick" => set(form, (false, !form.1)),
            "Save" => set(&mut form.0, true),
            _ => set(form, (false, false)),
        })
        .run(seed);
        assert_eq!(titles(&record), ["Form", "Form", "Gift", "Plain"], "seed {seed}");
        assert_eq!(record.graph.transitions(), 6);
    }
}

#[test]
fn a_count_that_only_matters_at_zero_splits_its_state_in_two() {
    let show = |(in_basket, items): &(bool, usize)| match (in_basket, items) {
        (false, _) => page("Shop", ["Add", "Basket"]).text(format!("{items} in the basket")),
        (true, 0) => page("Empty", ["Back"]),
        (true, _) => page("Full", ["Back"]),
    };
    for seed in 0..10 {
        let record = toy(show, |shop, key| match key {
            "Add" => set(shop, (false, shop.1 + 1)),
            "Basket" | "Back" => set(shop, (!shop.0, shop.1)),
            _ => set(shop, (false, 0)),
        })
        .run(seed);
        assert_eq!(titles(&record), ["Empty", "Full", "Shop", "Shop"], "seed {seed}");
    }
}

#[test]
fn a_route_that_keeps_making_states_is_capped() {
    for (new_controls, cap) in [(0, 50), (1, 200)] {
        let show = |at: &usize| page(&word(*at), [word(at * new_controls)]);
        let mut app = toy(show, |at, key| set(at, *at + usize::from(key != OPEN)));
        let record = app.run_until(StopReason::Limit);
        assert_eq!((record.graph.states.len(), record.capped_routes), (cap, vec!["/".into()]));
    }
}

#[test]
fn after_splits_the_edges_are_those_of_a_map_that_was_drawn_so_from_the_start() {
    let show =
        |(at, ticked): &(usize, bool)| page(&word(*at), ["Tick", "Go", "Home"]).value(ticked);
    for seed in 0..10 {
        let mut app = toy(show, |(at, ticked), key| match key {
            "Tick" => set(ticked, !*ticked),
            "Go" => set(at, (*at + 1 + usize::from(*ticked)) % 5),
            _ => set(at, 0),
        });
        let mut tape = Tape::default();
        app.seed = seed;
        app.explore_into(&mut tape).unwrap();
        let split = fold(&tape.entries).graph;
        assert!(split.states.len() > 5);
        let states = split.states.iter().map(|state| Event::StateFound {
            title: state.title.clone(),
            route: state.route.clone(),
            split_from: state.split_from,
            headings: state.headings.clone(),
        });
        let moves = tape.entries.into_iter().map(|entry| entry.event);
        let events = (states.chain(split.actions.iter().cloned().map(Event::ActionFound)))
            .chain(split.views.iter().cloned().map(Event::ViewFound))
            .chain(moves.filter(|event| matches!(event, Event::Reset(_) | Event::Acted { .. })));
        let whole = fold(&Vec::from_iter(events.map(|event| Entry { millis: 0, event }))).graph;
        let edges = |graph: &Graph| format!("{:?} {:?}", graph.reset, graph.states);
        assert_eq!(edges(&split), edges(&whole));
    }
}
