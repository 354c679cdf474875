//! The StyleX paper's four strategies, and the settings of the model.

use statewalk_style::Design;

use super::server::Server;
use super::{explore, explore_in};
use crate::support::Scratch;

/// The ids of the elements that were clicked or typed into, in order.
fn used(flags: &[&str]) -> Vec<String> {
    let server = Server::start();
    explore(&server.url("strategies/toolbar.html"), flags).exits(0);
    let requests = server.requests();
    let events = requests.iter().filter_map(|target| target.strip_prefix("/status/200/"));
    events.map(|event| event.trim_start_matches("click-").to_owned()).collect()
}

fn tools(used: &[String]) -> Vec<&str> {
    let is_tool = |id: &&str| ["cut", "copy", "paste", "view"].contains(id);
    used.iter().map(String::as_str).filter(is_tool).collect()
}

#[test]
fn def_clicks_links_and_buttons_in_the_order_of_the_document() {
    assert_eq!(used(&["--strategy", "def"]), ["button", "link", "submit"]);
}

#[test]
fn rnd_clicks_every_element_in_the_order_of_its_seed_and_fills_nothing_in() {
    let [one, other] = ["1", "2"].map(|seed| used(&["--strategy", "rnd", "--seed", seed]));
    assert_ne!(one, other);
    for id in ["h1", "prose", "cut", "copy", "paste", "view", "button", "link", "submit", "field"] {
        assert!(one.iter().any(|own| own == id), "{id} is not in {one:?}");
    }
    assert!(!one.iter().any(|id| id.starts_with("input-")), "{one:?}");
}

#[test]
fn stylex_clicks_what_looks_clickable_and_puts_off_a_look_that_it_has_tried() {
    let used = used(&["--strategy", "stylex-click"]);
    assert_eq!(tools(&used), ["cut", "paste", "view", "copy"]);
    assert!(!used.iter().any(|id| id == "prose" || id == "h1"), "{used:?}");
}

#[test]
fn looks_within_the_distance_count_as_one() {
    let used = used(&["--strategy", "stylex-click", "--look-distance", "1"]);
    assert_eq!(tools(&used), ["cut", "view", "copy", "paste"]);
}

#[test]
fn the_papers_strategies_take_any_change_of_the_dom_for_a_state_unless_a_level_is_given() {
    let url = Server::start().url("strategies/counter.html");
    let states = |flags: &[&str]| explore(&url, flags).exits(0).summary["states"].clone();
    assert_eq!(states(&["--strategy", "def"]), 4);
    assert_eq!(states(&["--strategy", "def", "--level", "auto"]), 1);
}

#[test]
fn a_strategy_of_the_config_serves_only_its_own_kind_of_target() {
    let (scratch, url) = (Scratch::new(), Server::start().url("strategies/counter.html"));
    for (strategy, states) in [("def", 4), ("protocol", 1)] {
        scratch.write("statewalk.toml", &format!("strategy = '{strategy}'"));
        assert_eq!(explore_in(&scratch, &url, &[]).exits(0).summary["states"], states);
    }
    scratch.write("statewalk.toml", "strategy = 'best'");
    scratch.run(&["web", &url]).fails_saying(2, &["\"best\"", "stylex-click", "protocol"]);
}

/// The element that is clicked first, on a page whose only listener is the window's.
fn first_guess(scratch: &Scratch, flags: &[&str]) -> String {
    let server = Server::start();
    let flags = [flags, &["--workers", "1"]].concat();
    explore_in(scratch, &server.url("strategies/delegated.html"), &flags);
    let clicked = |target: &String| Some(target.strip_prefix("/status/200/")?.to_owned());
    server.requests().iter().filter_map(clicked).find(|id| id != "html").unwrap()
}

#[test]
fn where_only_the_page_listens_the_markup_says_what_to_try_first() {
    assert_eq!(first_guess(&Scratch::new(), &[]), "close");
}

#[test]
fn the_trees_of_a_model_without_markup_say_what_to_try_first() {
    let scratch = Scratch::new();
    let italic = "<p><i onclick='void 0'>Open</i> <span>or not</span></p>";
    scratch.write("shop.html", &italic.repeat(20));
    scratch.run(&["model", "collect", "shop.html", "--out", ".", "--actions", "0"]).exits(0);
    let mut design = Design::from_bytes(scratch.read("shop.design").as_bytes()).unwrap();
    design.markups.clear();
    design.samples.iter_mut().for_each(|sample| sample.markup = None);
    scratch.write("shop.design", str::from_utf8(&design.to_bytes()).unwrap());
    scratch.run(&["model", "train", "shop.design", "--out", "shop.model"]).exits(0);
    assert_eq!(first_guess(&scratch, &["--model", "shop.model"]), "italic");
}

#[test]
fn a_model_that_is_missing_or_corrupt_is_refused() {
    let scratch = Scratch::new();
    scratch.write("index.html", "<button>Go</button>");
    scratch.write("corrupt.model", "not a model");
    for file in ["corrupt.model", "missing.model"] {
        scratch
            .run(&["web", ".", "--model", file])
            .fails_saying(2, &["cannot use the model", file]);
    }
}

#[test]
fn a_baseline_keeps_the_steps_of_its_strategy_and_refuses_another() {
    let scratch = Scratch::new();
    scratch.write("app/index.html", "<div onclick=\"this.textContent = 'Done'\">Plain</div>");
    explore_in(&scratch, "app", &["--strategy", "rnd"]).exits(0);
    let said =
        scratch.run(&["accept", "statewalk-run", "--baseline", "app.baseline"]).exits(0).stdout;
    assert!(
        said.contains("(100%)") && scratch.read("app.baseline").contains("text Done"),
        "{said}"
    );
    let other = ["web", "app", "--baseline", "app.baseline", "--strategy", "def"];
    scratch.run(&other).fails_saying(2, &["recorded with the strategy rnd"]);
}
