//! Maps that are too large to search for each step.

use super::*;

/// Odd, so that each page of the tree has two below it or none.
const PAGES: usize = 2401;

fn tree_page<'a>(at: usize, more: impl IntoIterator<Item = &'a str>) -> Page {
    let branches = ["Left", "Right"].into_iter().filter(|_| 2 * at + 2 < PAGES);
    let mut shown = page("Page", branches.chain(more));
    shown.0.route = format!("/{}", word(at));
    shown
}

fn below(at: usize, key: &str) -> usize {
    match key {
        "Left" => 2 * at + 1,
        "Right" => 2 * at + 2,
        _ => at,
    }
}

#[test]
fn every_action_and_pair_is_tried_and_a_finding_is_shrunk() {
    let show = |(at, ticked): &(usize, bool)| {
        tree_page(*at, ["Tick", "Save"].into_iter().filter(|_| at % 100 == 99)).value(ticked)
    };
    let record = fold(&entries_by(workers_together(8, None, |_| {
        toy(show, |(at, ticked), key| {
            let is_broken = key == "Save" && *ticked && *at == 2099;
            (*at, *ticked) = (below(*at, key), key == "Tick" && !*ticked);
            throws_if(is_broken)
        })
    })));
    assert_eq!((record.graph.states.len(), untried(&record)), (PAGES, vec![]));
    assert_eq!(steps(&record)[11..], ["Tick", "Save"]);
}

#[test]
fn work_behind_a_door_that_shuts_late_is_reached_by_a_detour() {
    let leaves = AtomicUsize::new(0);
    // The hall and the yard come before the tree.
    let show = |at: &usize| match at {
        0 => page("Hall", ["Door", "Detour"]),
        1 => page("Yard", ["Gate"]),
        _ => tree_page(at - 2, []),
    };
    let record = fold(&entries_by(workers_together(8, None, |_| {
        toy(show, |at, key| match key {
            "Door" if leaves.load(Ordering::Relaxed) > 1050 => Did::Nothing,
            "Door" | "Gate" => set(at, 2),
            "Detour" => set(at, 1),
            OPEN => Did::Fine,
            _ => {
                let next = below(*at - 2, key);
                leaves.fetch_add(usize::from(next >= PAGES / 2), Ordering::Relaxed);
                set(at, next + 2)
            }
        })
    })));
    assert_eq!((record.graph.states.len(), untried(&record)), (PAGES + 2, vec![]));
}
