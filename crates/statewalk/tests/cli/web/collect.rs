//! `statewalk model collect`. The pages give each element of interest a width of its own.

use std::fs;

use statewalk_style::{Design, Event, Sample};

use super::app::App;
use super::page;
use super::server::{Reply, Server};
use super::site::{LOGIN, WITH_PASSWORD};
use crate::support::{Ran, Scratch};

fn collect(scratch: &Scratch, arguments: &[&str]) -> Ran {
    scratch.run(&[&["model", "collect", "--out", "designs", "--time", "120s"], arguments].concat())
}

fn design(scratch: &Scratch, name: &str) -> Design {
    Design::from_bytes(&fs::read(scratch.path(&format!("designs/{name}.design"))).unwrap()).unwrap()
}

fn of_width(design: &Design, width: i32) -> Vec<Sample> {
    design.samples.iter().copied().filter(|sample| sample.shape.0[2] == width).collect()
}

fn labels(sample: &Sample) -> String {
    let taken = Event::ALL.into_iter().filter(|event| sample.events & event.bit() != 0);
    Vec::from_iter(taken.map(Event::name).chain(sample.is_default.then_some("default"))).join(" ")
}

fn block(width: i32) -> String {
    format!("<div style='width: {width}px; height: 9px'></div>")
}

#[test]
fn elements_are_labelled_by_their_listeners_and_those_around_them() {
    let scratch = Scratch::new();
    collect(&scratch, &[&page("collect/labels"), "--actions", "0"]).exits(0);
    let design = design(&scratch, "labels");
    let expected: [(i32, &str, &[&str]); 31] = [
        (1280, "html and body", &["", ""]),
        (1200, "the app's root", &[""]),
        (100, "within the roots", &[""]),
        (101, "a link", &["click default"]),
        (102, "within a link", &["click default"]),
        (103, "an anchor that leads nowhere", &[""]),
        (104, "a button", &["click default"]),
        (105, "a disabled button", &[""]),
        (106, "around a listener", &[""]),
        (107, "a listener", &["click"]),
        (108, "a listener within another", &["click mousedown"]),
        (109, "mouseover", &["mouseover"]),
        (110, "mouseout", &["mouseout"]),
        (111, "touchstart", &["touchstart"]),
        (112, "other names for the gestures", &["mouseover mouseout mousedown"]),
        (113, "other events", &[""]),
        (114, "an attribute", &["mouseout"]),
        (115, "a property", &["mousedown"]),
        (116, "a removed listener", &[""]),
        (117, "where jQuery delegates", &[""]),
        (118, "jQuery's target", &["mouseout"]),
        (119, "beside jQuery's target", &[""]),
        (120, "React's props", &["click mouseover"]),
        (121, "Bootstrap's target", &["click"]),
        (122, "a shadow host", &[""]),
        (123, "in a closed shadow root", &["touchstart"]),
        (124, "without a box", &[]),
        (125, "within a listener without a box", &["click"]),
        (126, "not displayed", &[]),
        (127, "within what is not displayed", &[]),
        (129, "in a frame", &["click"]),
    ];
    for (width, what, wanted) in expected {
        assert_eq!(Vec::from_iter(of_width(&design, width).iter().map(labels)), wanted, "{what}");
    }
}

#[test]
fn a_small_app_has_a_root_but_a_widget_with_most_of_the_elements_is_none() {
    let scratch = Scratch::new();
    let listening = |width| {
        format!("<div onclick='void 0' style='width: 300px'>{}</div>", block(width).repeat(30))
    };
    scratch.write("app.html", &listening(100));
    scratch.write("widget.html", &(listening(100) + &block(101).repeat(5)));
    collect(&scratch, &["app.html", "widget.html", "--actions", "0"]).exits(0);
    let labels_in =
        |name| Vec::from_iter(of_width(&design(&scratch, name), 100).iter().map(labels));
    assert_eq!(labels_in("app"), [""; 30]);
    assert_eq!(labels_in("widget"), ["click"; 30]);
}

#[test]
fn new_states_add_their_new_elements_and_nothing_twice() {
    let scratch = Scratch::new();
    collect(&scratch, &[&page("collect/states"), "--name", "menu", "--family", "ours"]).exits(0);
    let design = design(&scratch, "menu");
    assert_eq!((design.name.as_str(), design.family.as_str()), ("menu", "ours"));
    assert_eq!(labels(&of_width(&design, 101)[0]), "mousedown");
    assert_eq!(of_width(&design, 102).len(), 1, "it has only moved");
    assert_eq!(of_width(&design, 103).len(), 1, "the two are identical");
    let is_hovered = design.styles.iter().any(|style| style.0.contains(&"italic".into()));
    assert!(!is_hovered);
}

#[test]
fn markup_tells_of_an_element_and_its_ancestors_but_not_of_listeners_or_the_apps_data() {
    let scratch = Scratch::new();
    scratch.write(
        "page.html",
        "<form><input type=hidden name=parentElement><ul id=list7 role=menu><li id=ada@example.com class=row type=Ada onclick='void 0' ng-click=open data-user=ada title=ada
         style='width: 100px; cursor: move'>ada <i class=icon></i></ul>",
    );
    collect(&scratch, &["page.html", "--actions", "0"]).exits(0);
    let design = design(&scratch, "page");
    let row = &design.markups[of_width(&design, 100)[0].markup.unwrap()];
    let expected = "<li .row [type [data-user [title {width {cursor cursor:move display:list-item ><i >.icon \
        =width:1 =width:4 =width:16 =width:64 =height:1 =height:4 =height:16 =children:1 =siblings:1";
    assert_eq!(row.tokens, expected);
    assert!(design.markups[row.parent.unwrap()].tokens.starts_with("<ul .list- [role=menu ><li"));
}

#[test]
fn a_folder_is_served_from_its_top_and_a_page_that_hangs_costs_only_itself() {
    let scratch = Scratch::new();
    scratch.write("shop/a.html", "<script>for (;;);</script>");
    scratch.write("shop/deep/b c.html", "<link rel=stylesheet href=../look.css><p></p>");
    scratch.write("shop/look.css", "p { width: 100px; height: 9px }");
    scratch.write("shop/node_modules/c.html", &block(101));
    let ran = collect(&scratch, &["shop"]).exits(0);
    assert!(ran.stderr.contains("Left out \"a.html\""));
    let design = design(&scratch, "shop");
    assert_eq!([100, 101].map(|width| of_width(&design, width).len()), [1, 0]);
}

#[test]
fn the_pages_behind_a_login_are_collected() {
    let (app, scratch) = (App::start("members", ""), Scratch::new());
    let command = ["model", "collect", &app.url, "--out", "designs", "--name", "members"];
    let command = [&command[..], &LOGIN].concat();
    scratch.run(&command).fails_saying(2, &["STATEWALK_PASSWORD"]);
    scratch.start_with(&WITH_PASSWORD, &command).finish().exits(0);
    assert_eq!(app.reached().len(), 6);
    let design = scratch.read("designs/members.design");
    assert!(!design.contains("[type=password"), "the form for signing in was sampled");
    assert!(!design.contains(WITH_PASSWORD[0].1));

    let wrong = [("STATEWALK_PASSWORD", "wrong-pass-1")];
    scratch.start_with(&wrong, &command).finish().fails_saying(3, &["sign"]);
}

#[test]
fn no_other_host_is_asked_for_anything() {
    let other = Server::with(|_| Some(Reply::new("200", "")));
    let (same_host, other_host) = (other.url(""), other.other_site());
    let scratch = Scratch::new();
    let scripts = format!(
        "<script src={other_host}/outside></script><script src={same_host}inside></script>"
    );
    scratch.write("page.html", &(scripts + &block(100)));
    collect(&scratch, &["page.html"]).exits(0);
    assert!(other.was_asked_for("/inside") && !other.was_asked_for("/outside"));
}

#[test]
fn a_site_that_fails_costs_none_of_the_others() {
    let server = Server::with(|_| Some(Reply::new("404", "")));
    let scratch = Scratch::new();
    scratch.write("good.html", &block(100));
    collect(&scratch, &[&server.url(""), "good.html"])
        .fails_saying(3, &["nothing was collected", "404"]);
    assert_eq!(of_width(&design(&scratch, "good"), 100).len(), 1);
}

#[test]
fn mistakes_in_the_arguments_are_named() {
    let scratch = Scratch::new();
    scratch.write("empty/notes.txt", "");
    collect(&scratch, &["empty"]).fails_saying(2, &["has no HTML page"]);
    collect(&scratch, &["missing"]).fails_saying(2, &["is not a file or folder"]);
    collect(&scratch, &["a/site", "b/site"]).fails_saying(2, &["two sites would be named site"]);
    collect(&scratch, &["a", "b", "--name", "c"]).fails_saying(2, &["--name is for a single site"]);
    collect(&scratch, &["a", "--name", "../c"]).fails_saying(2, &["cannot name a file"]);
}
