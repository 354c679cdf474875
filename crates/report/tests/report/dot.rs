//! Checks the map that Graphviz reads.

use statewalk_report::dot;

use crate::run::Run;
use crate::samples;

#[test]
fn the_map_has_every_state_and_every_move_between_two() {
    let expected = r#"digraph statewalk {
  rankdir=LR;
  node [shape=box, style=rounded];
  start [shape=point];
  s0 [label="0 Welcome\n/"];
  s1 [label="1 Basket\n/cart"];
  s2 [label="2 Payment\n/cart", color=red, penwidth=2];
  start -> s0;
  s0 -> s1 [label="click link \"Cart\""];
  s1 -> s0 [label="click link \"Home\""];
  s1 -> s2 [label="click button \"Check out\""];
}
"#;
    assert_eq!(samples::shop().written(dot), expected);
}

#[test]
fn text_from_the_app_cannot_leave_its_label() {
    let mut run = Run::of("app");
    run.state("\"]; x -> y\n\\N &lt;", "ends in \\", &[]);
    assert!(run.written(dot).contains(r#"s0 [label="0 \"]; x -> y \\N &amp;lt;\nends in \\"];"#));
}

#[test]
fn actions_between_the_same_two_states_share_an_arrow() {
    let mut run = Run::of("app");
    let actions = ["a", "b", "c", "d", "e"].map(|label| run.action("/", label));
    let (from, to) = (run.state("From", "/", &actions), run.state("To", "/", &[]));
    actions.into_iter().for_each(|action| run.go(from, action, to));
    assert!(run.written(dot).contains(r#"s0 -> s1 [label="a\nb\nc\nand 2 more"];"#));
}
