//! `accept`, `review` and `check`, on small pages that each test writes and then changes.

mod bad_files;
mod changes;
mod limits;
mod reviewing;
mod runs;
mod servers;
mod unchanged;
mod upgrading;

use super::explore_in;
use crate::support::{Ran, Scratch};

const FILE: &str = "app.baseline";
const ACCEPT: [&str; 4] = ["accept", "statewalk-run", "--baseline", FILE];
const CHECK: [&str; 2] = ["check", FILE];

/// A header on every screen, and two branches, of which one is two screens deep.
const SHOP: &str = r#"<!doctype html><title>Shop</title>
<header class="top">Corner shop</header><main></main>
<script>
const screens = {
  Home: ["Welcome in", "Basket", "Help"],
  Basket: ["Two apples", "Pay", "Home"],
  Pay: ["Thank you", "Home"],
  Help: ["Ask at the till", "Home"],
};
function show(name) {
  const [text, ...ways] = screens[name];
  const buttons = ways.map((way) => `<button class="go" onclick="show('${way}')">${way}</button>`);
  document.querySelector("main").innerHTML = `<h1>${name} page</h1><p>${text}</p>${buttons.join("")}`;
}
show("Home");
</script>"#;

/// The page is explored and accepted.
#[track_caller]
fn accepted(page: &str) -> Scratch {
    let scratch = explored(page);
    scratch.run(&ACCEPT).exits(0);
    scratch
}

#[track_caller]
fn explored(page: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("app/index.html", page);
    explore_in(&scratch, "app", &[]);
    scratch
}

#[track_caller]
fn edit(scratch: &Scratch, from: &str, to: &str) {
    let page = scratch.read("app/index.html");
    assert!(page.contains(from), "the page has no {from:?}");
    scratch.write("app/index.html", &page.replace(from, to));
}

/// Each as `expected -> actual <- step, step`, sorted.
fn changes(ran: &Ran) -> Vec<String> {
    let line = |change: &serde_json::Value| {
        let [expected, actual] = ["expected", "actual"].map(|side| change[side].as_str().unwrap());
        let steps = change["steps"].as_array().unwrap().iter().map(|step| step.as_str().unwrap());
        format!("{expected} -> {actual} <- {}", steps.collect::<Vec<_>>().join(", "))
    };
    let mut lines: Vec<String> =
        ran.summary["changes"].as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}

#[track_caller]
fn assert_holds(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}
