//! Checks all three outputs on runs that walked classes.

use serde_json::json;
use statewalk_core::sequences::{
    Arrow, Classified, Depth, Diagram, DiagramNode, Levels, OperationKind, Plan, Skipped, Walk,
};
use statewalk_core::{Category, Event, Reproduction, RunInfo, Severity, StopReason};

use crate::html::assert_in_order;
use crate::run::{Run, fault};
use crate::summary::summary;

const NEW: &str = "var c = new Counter();";

fn texts(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.into()).collect()
}

fn arrow(from: Option<usize>, to: usize, labels: &[&str]) -> Arrow {
    Arrow { from, to, labels: texts(labels) }
}

fn node(count: usize) -> DiagramNode {
    let route = [vec![NEW], vec!["c.inc();"; count]].concat();
    DiagramNode { text: format!("count={count}"), route: texts(&route) }
}

fn counter(name: &str) -> Walk {
    let method = |signature: &str, category, proof: &[&str], same_as: &[&str]| Classified {
        signature: signature.into(),
        kind: OperationKind::Method,
        category,
        proof: texts(proof),
        same_as: texts(same_as),
    };
    let depths = [(1, 0, 0), (4, 1, 2), (4, 0, 3)];
    Walk {
        search: None,
        beyond_diagram: None,
        name: name.into(),
        plan: Plan { depth: 2, ..Plan::default() },
        stop_reason: StopReason::Exhausted,
        depths: depths.map(|(run, threw, known)| Depth { run, threw, known }).into(),
        whole_depths: 3,
        is_closed: false,
        states: 3,
        transitions: 5,
        levels: None,
        operations: vec![
            method("inc()", Some(Category::Constructor), &[NEW, "c.inc();"], &[]),
            method("dec()", Some(Category::Transformer), &[NEW, "c.inc();", "c.dec();"], &[NEW]),
            method("load(File)", None, &[], &[]),
        ],
        skipped: vec![Skipped { what: "load(File)".into(), why: "no File can be made".into() }],
        diagram: Diagram {
            nodes: (0..3).map(node).collect(),
            arrows: vec![
                arrow(None, 0, &["Counter()"]),
                arrow(Some(0), 1, &["inc()"]),
                arrow(Some(1), 0, &["dec()", "reset()"]),
                arrow(Some(1), 2, &["inc()"]),
                arrow(Some(2), 0, &["reset()"]),
                arrow(Some(2), 2, &["inc()"]),
            ],
        },
    }
}

fn run_of(subject: &str, walks: impl IntoIterator<Item = Walk>) -> Run {
    let mut run = Run::default();
    run.presentation = Some(statewalk_report::Presentation::Classes);
    let info = RunInfo { target: "java".into(), subject: subject.into(), ..RunInfo::default() };
    run.emit(Event::Started(info));
    walks.into_iter().for_each(|walk| run.emit(Event::Walked(Box::new(walk))));
    run.emit(Event::Stopped(StopReason::Exhausted));
    run
}

fn package() -> Run {
    let mut short = counter("com.acme.Dial");
    short.depths.pop();
    let mut run = run_of("com.acme.*", [counter("com.acme.Counter"), short]);
    run.emit(Event::PassedOver(Skipped { what: "com.acme.Shape".into(), why: "abstract".into() }));
    run
}

#[test]
fn the_summary_of_a_class_has_its_sequences_and_categories() {
    let summary = summary(&run_of("com.acme.Counter", [counter("com.acme.Counter")]));
    let categories = json!({ "inc()": "constructor", "dec()": "transformer" });
    assert_eq!(summary["categories"], categories);
    let class = json!({
        "name": "com.acme.Counter", "stop_reason": "exhausted", "states": 3,
        "sequences_by_depth": [1, 4, 4], "categories": categories, "search": null, "obstacle": null,
        "skipped": [{ "what": "load(File)", "why": "no File can be made" }],
    });
    assert_eq!(summary["classes"], json!([class]));
}

#[test]
fn a_class_has_its_states_by_each_way_of_comparing_that_its_walk_knows() {
    let levels = Levels { predicates: 1, observers: 2, fields: Some(3) };
    let run = run_of("Counter", [Walk { levels: Some(levels), ..counter("Counter") }]);
    let expected = json!({ "predicates": 1, "observers": 2, "fields": 3 });
    assert_eq!(summary(&run)["classes"][0]["states_by_level"], expected);
    assert_in_order(&run.html(), &["nearest 3 states", "predicates", "<b>fields</b>", "this run"]);

    let mut walk = Walk { levels: Some(Levels { fields: None, ..levels }), ..counter("Counter") };
    walk.plan.by_observers = true;
    let html = run_of("Counter", [walk]).html();
    assert!(html.contains("<b>observers</b>") && !html.contains("What the fields hold"));
}

#[test]
fn the_summary_of_a_package_adds_up_and_names_the_classes() {
    let summary = summary(&package());
    assert_eq!(summary["sequences_by_depth"], json!([2, 8, 4]));
    assert_eq!([&summary["states"], &summary["transitions"]], [6, 10]);
    assert_eq!(summary["categories"]["Dial.inc()"], "constructor");
    assert_eq!(summary["passed_over"], json!([{ "what": "com.acme.Shape", "why": "abstract" }]));
}

#[test]
fn the_report_tells_what_was_covered_and_proves_each_category() {
    let html = run_of("Counter", [counter("Counter")]).html();
    let covered = ["Passed", "up to 2 calls", "The plan was to", "chosen values", "no File"];
    let rest =
        ["Reached a new state", "Same state as", "c.dec();", "Not classified", "count=2", "Threw"];
    assert_in_order(&html, &[&covered[..], &rest].concat());
    assert!(!html.contains("is partial") && !html.contains("class=\"faint\""));
}

#[test]
fn a_finding_is_code_and_has_nothing_of_the_web() {
    let mut run = run_of("Counter", [counter("Counter")]);
    run.find(
        fault(Severity::Failure, "hang", "stuck"),
        None,
        &[NEW, "c.inc();"],
        Reproduction::Minimal,
    );
    run.pictures.clear();
    let html = run.html();
    let body = html.split_once("<body>").unwrap().1.split_once("</main>").unwrap().0;
    assert!(body.contains(&format!("<code>{NEW}\nc.inc();</code>")));
    for word in ["Seen ", "Seed", "#state-", " app", "<img"] {
        assert!(!body.contains(word), "{word}");
    }
}

#[test]
fn a_diagram_leads_to_a_failure_past_its_last_state_and_owns_up_to_its_gaps() {
    let mut run = run_of("Counter", [counter("Counter")]);
    let steps = [&[NEW][..], &["c.inc();"; 3], &["c.ring();"]].concat();
    run.find(fault(Severity::Failure, "hang", "stuck"), None, &steps, Reproduction::Minimal);
    let html = run.html();
    assert_eq!(html.matches("<path class=\"failing\"").count(), steps.len());
    assert_in_order(&html, &["may have more calls that change it", ">ring()<", "state failure"]);
    assert!(!html.contains("changed nothing there"));
}

#[test]
fn a_package_has_an_overview_and_then_folds() {
    let phrases = ["href=\"#class-1\">Dial", "<details id=\"class-1\">", "Passed over", "abstract"];
    assert_in_order(&package().html(), &phrases);
    assert_in_order(&run_of("a.*", []).html(), &["Inconclusive", "No class was walked"]);
}

#[test]
fn a_dense_diagram_labels_only_the_arrows_that_reach_a_state_first() {
    let mut walk = counter("Counter");
    walk.states = 1000;
    walk.diagram.nodes = (0..24).map(node).collect();
    walk.diagram.arrows.truncate(1);
    walk.diagram.arrows.extend((0..24 * 24).map(|n| arrow(Some(n / 24), n % 24, &["set()"; 3])));
    let html = run_of("Counter", [walk]).html();
    assert_in_order(&html, &["first 24 of 1,000 states", "set() +2", "c.inc(); // 23 times"]);
    assert_eq!(html.matches("<path class=\"first\"").count(), 24);
    assert_eq!(html.matches("<path class=\"faint\"").count(), 24 * 24 - 23);
}

#[test]
fn a_label_leaves_out_packages_but_keeps_literals() {
    let mut walk = counter("Counter");
    let calls = ["add(new java.util.Stack<java.util.List<T>>())", r#"put("\"new a.B<", '<')"#];
    walk.diagram.arrows[1].labels = texts(&calls);
    let html = run_of("Counter", [walk]).html();
    assert_in_order(&html, &[">add(Stack())</text>", "new a.B&#60;"]);
}

#[test]
fn a_thousand_depths_share_a_few_rows() {
    let mut walk = counter("Counter");
    walk.depths = vec![Depth { run: 4, threw: 1, known: 2 }; 1101];
    let html = run_of("Counter", [walk]).html();
    assert_in_order(&html, &["Depths 10 to 1100", "10–53", "–1100", "All", "4,404", "1,100"]);
    assert!(html.matches("class=\"bar\"").count() < 40);
}

#[test]
fn text_from_the_class_stays_text() {
    let hostile = "\"><img src=x>";
    let mut walk = counter(hostile);
    walk.operations[1].signature = hostile.into();
    walk.operations[1].proof = texts(&[hostile]);
    walk.skipped[0] = Skipped { what: hostile.into(), why: hostile.into() };
    walk.diagram.nodes[0] = DiagramNode { text: hostile.into(), route: texts(&[hostile]) };
    walk.diagram.arrows[1].labels = texts(&[hostile]);
    let mut run = run_of("a.*", [walk]);
    run.find(fault(Severity::Failure, "hang", hostile), None, &[hostile], Reproduction::Minimal);
    assert!(!run.html().contains("<img src=x"));
}

#[test]
fn each_class_is_a_cluster_for_graphviz() {
    let dot = package().written(statewalk_report::dot);
    for line in [
        "subgraph cluster_1 {\n    label=\"com.acme.Dial\";",
        "c0start -> c0s0 [label=\"Counter()\"];",
        "c1s1 -> c1s0 [label=\"dec()\\nreset()\"];",
    ] {
        assert!(dot.contains(line), "{line}");
    }
}
