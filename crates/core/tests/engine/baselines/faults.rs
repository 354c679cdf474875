//! One cause is one change, and no cause is none.

use super::*;

#[test]
fn an_unchanged_app_is_covered_in_few_steps_and_accepting_it_again_changes_nothing() {
    for seed in 0..40 {
        let site = Site::random(seed);
        let baseline = accept(site.app());
        let transitions = 1 + site.buttons.concat().len();
        let checked = check_and(&mut site.app(), &baseline, AfterCheck::Stop).checked.unwrap();
        assert_eq!((checked.changes, checked.unchecked), (vec![], 0), "{seed}");
        assert_eq!(checked.tally.confirmed, transitions as u64, "{seed}");
        assert!(baseline.stops().count() <= 4 * transitions, "{seed}");
        let again = propose(site.app(), &baseline);
        assert!(again.questions.is_empty(), "{seed}");
        assert_eq!(again.settle(&[]), baseline, "{seed}");
    }
}

#[test]
fn one_fault_is_one_change_with_the_shortest_steps_and_the_states_behind_it() {
    for seed in 0..40 {
        let site = Site::random(seed);
        let (baseline, pages) = (accept(site.app()), site.texts.len());
        let mut order = (0..pages).map(|page| (page + seed as usize) % pages);
        let page = order.find(|page| !site.buttons[*page].is_empty()).unwrap();
        let (depth, next) = (site.depths()[page].unwrap(), site.buttons[page][0].1);
        let faults = [
            ("text", site.with(|site| site.texts[page] = "Oops".into()), depth),
            ("header", site.with(|site| site.header = "Store"), 0),
            ("added", site.with(|site| site.buttons[page].push(("new".into(), 0))), depth),
            ("removed", site.with(|site| _ = site.buttons[page].remove(0)), depth),
            ("renamed", site.with(|site| site.buttons[page][0].0 = "other".into()), depth),
            ("detour", site.with(|site| site.buttons[page][0].1 = (next + 1) % pages), depth + 1),
        ];
        for (fault, build, steps) in faults {
            let found = changes(build.app(), &baseline);
            let [change] = &found[..] else { panic!("{seed} {fault}: {found:?}") };
            assert_eq!(change.steps.len(), steps, "{seed} {fault}: {change:?}");
            let hidden = build.depths().iter().filter(|depth| depth.is_none()).count();
            // Today's app may have a way to a state that the baseline does not know.
            let is_open_anew =
                ["renamed", "detour"].contains(&fault) && change.behind.len() > hidden;
            assert!(is_open_anew || change.behind.len() == hidden, "{seed} {fault}: {change:?}");
        }
    }
}

#[test]
fn two_faults_are_both_found() {
    for seed in 0..40 {
        let site = Site::random(seed);
        let build = site.with(|site| {
            site.buttons[0][0].1 = 0;
            let last = site.depths().iter().rposition(Option::is_some).unwrap();
            site.texts[last] = "Oops".into();
        });
        let found = changes(build.app(), &accept(site.app()));
        assert_eq!(found.len(), 2, "{seed}: {found:?}");
    }
}

fn to_do_list(fault: &'static str) -> Toy<'static, usize> {
    let show = move |items: &usize| {
        let shown = items + usize::from(fault == "counter" && *items > 0);
        let rows = (0..*items).map(|item| format!("delete {item}"));
        page("Tasks", ["add", "clear"]).rows(rows).text(format!("{shown} left"))
    };
    toy(show, move |items, key| match key.split(' ').next().unwrap() {
        verb if verb == fault => Did::Nothing,
        "add" => set(items, (*items + 1).min(4)),
        "delete" => set(items, *items - 1),
        _ => set(items, 0),
    })
}

#[test]
fn a_fault_in_a_list_is_one_change() {
    let baseline = accept(to_do_list(""));
    assert_eq!(changes(to_do_list(""), &baseline), []);
    for (fault, steps) in [("counter", 1), ("add", 1), ("delete", 2), ("clear", 2)] {
        let found = changes(to_do_list(fault), &baseline);
        let lengths: Vec<_> = found.iter().map(|change| keys(change).len()).collect();
        assert_eq!(lengths, [steps], "{fault}: {found:?}");
    }
}

#[test]
fn a_list_in_another_order_is_one_change_whatever_it_holds() {
    let app = |is_reversed: bool| {
        let show = move |names: &Vec<String>| {
            let mut names = names.clone();
            if is_reversed {
                names.reverse();
            }
            let buttons = ["Ada", "Bo", "Cy", "Di"].into_iter().map(String::from);
            names.iter().fold(page(&word(names.len()), buttons), |page, name| page.text(name))
        };
        toy(show, |names, key| {
            let name = format!("{key} at table {}", word(names.len()));
            names.extend((key != OPEN && names.len() < 3).then_some(name));
            Did::Fine
        })
    };
    let found = changes(app(true), &accept(app(false)));
    assert_eq!(found.len(), 1, "{found:?}");
}

#[test]
fn one_action_that_goes_wrong_with_different_data_is_one_change() {
    let app = |is_broken: bool| {
        let show = move |(guest, is_greeted): &(String, bool)| {
            let word = if is_broken { "Bye" } else { "Hello" };
            let greeting = if *is_greeted { format!("{word} {guest}") } else { String::new() };
            page("Door", ["Ada", "Bo", "Cy", "greet", &format!("leave as {guest}")]).text(greeting)
        };
        toy(show, move |(guest, is_greeted), key| match key {
            "greet" => set(is_greeted, true),
            "Ada" | "Bo" | "Cy" => {
                *is_greeted = false;
                set(guest, key.into())
            }
            _ => Did::Nothing,
        })
    };
    let found = changes(app(true), &accept(app(false)));
    let [change] = &found[..] else { panic!("{found:?}") };
    assert!(keys(change).ends_with(&["greet"]) && change.sightings >= 4, "{change:?}");
}

#[test]
fn a_rewording_does_not_hide_a_wrong_figure_later_in_its_tour() {
    let app = |greeting: &'static str, total: u32| {
        let show = move |at: &usize| {
            let texts = ["Hello".into(), greeting.into(), format!("Total {total}")];
            page(&word(*at), ["next"]).text(&texts[*at])
        };
        toy(show, |at, key| set(at, (*at + usize::from(key == "next")).min(2)))
    };
    assert_eq!(changes(app("Basket", 13), &accept(app("Cart", 12))).len(), 2);
}

#[test]
fn exploring_after_a_check_goes_for_what_is_new() {
    let site = Site::random(3);
    let baseline = accept(site.app());
    let build = site.with(|site| site.buttons[1].push(("new".into(), 0)));
    let (mut checked, mut explored) = (build.app(), build.app());
    check_and(&mut checked, &baseline, AfterCheck::Stop);
    let record = check_and(&mut explored, &baseline, AfterCheck::Explore);
    let place = explored.walk.iter().position(|key| key == "new").unwrap();
    assert!(place <= checked.walk.len() + 1 + site.depths()[1].unwrap());
    assert_eq!(record.checked.unwrap().tally.asked, 2);
}
