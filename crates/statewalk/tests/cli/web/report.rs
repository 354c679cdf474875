//! What the report shows of findings and changes, from the real command through the store to the page.

use std::os::unix::fs::symlink;

use super::app::App;
use super::{MODULES, WRAPPED_BROWSER, explore_in};
use crate::report::Report;
use crate::support::{Scratch, in_firefox};

const SESSION: &str = "k7Qp2LmX9vTb4NcR";

#[test]
fn a_finding_shows_its_steps_and_what_they_caused_and_its_command_works_as_pasted() {
    let (app, scratch) = (App::start("checkout", "faulty"), Scratch::new());
    scratch.write("my config.toml", &format!("cookie = \"sid={SESSION}\""));
    let run = "it's a run";
    let flags = ["--config", "my config.toml", "--out", run, "--seed", "1", "--hang-after", "30s"];
    scratch.run(&[&["web", &app.url], &flags[..]].concat()).exits(1);
    assert!(!scratch.read(&format!("{run}/report.html")).contains(SESSION));
    let report = Report::of(&scratch, run);

    let thrown = report.card("TypeError");
    let [link, button, failure] = &thrown.marks[..] else { panic!("{thrown:?}") };
    assert_eq!((link.len(), &button[..], failure.len()), (1, &[[120, 40]][..], 0));
    let expected = [
        "request GET /basket → 200",
        "console paying <b>now</b>",
        "request POST /api/pay?step=1 → 500",
        "console Uncaught TypeError",
        "address http",
        "TypeError",
    ];
    assert!(
        thrown.log.len() == expected.len()
            && thrown.log.iter().zip(expected).all(|(line, start)| line.starts_with(start)),
        "{:?}",
        thrown.log
    );
    assert!(thrown.log[2].contains(r#"{"problem":"The till is jammed","cookie":"sid=[secret]"}"#));
    // Only Chromium gives the scripts' text.
    assert!(in_firefox() || thrown.failing_line == ["5  said.textContent = receipt.thanks;\n"]);

    let [ticket, command, _test] = &thrown.copied[..] else { panic!("{thrown:?}") };
    let browser = if in_firefox() { "- Browser: `Firefox 1" } else { "- Browser: `Chromium 1" };
    let address = format!("- Address: `{}basket`", app.url);
    for part in [
        "1. `click link \"Basket\"`\n2. `click button \"Pay\"`",
        &address,
        "- Session: `signed in`",
        "- Date: `2",
        browser,
        "\n    TypeError",
    ] {
        assert!(ticket.contains(part), "{part}: {ticket}");
    }
    assert!(thrown.text.contains("--cookie again unless the config has it"));
    assert!(scratch.paste(command).exits(1).stdout.contains("It came back"));

    let missing = report.card("/terms");
    assert!(
        missing.text.contains("The screen when it happened")
            && missing.log[0].contains("No such leaflet"),
        "{missing:?}"
    );
}

#[test]
fn the_test_of_a_finding_needs_no_other_file_and_fails_until_the_bug_is_fixed() {
    let (app, scratch) = (App::start("checkout", "awkward"), Scratch::new());
    explore_in(&scratch, &app.url, &[]).exits(1);
    let report = Report::of(&scratch, "statewalk-run");
    let html = scratch.read("statewalk-run/report.html");
    assert!(!html.contains("9c35f8627be1") && html.contains("Cannot GET /terms?code=[secret]"));
    assert!(!html.contains("h7Kq2LmX") && (in_firefox() || html.contains("API_SECRET")));
    for (index, card) in report.cards.iter().enumerate() {
        scratch.write(&format!("bug{index}.spec.ts"), &card.copied[2]);
    }
    symlink(MODULES, scratch.path("node_modules")).unwrap();
    let config = format!(
        "export default {{ use: {{ launchOptions: {{ executablePath: {WRAPPED_BROWSER:?} }} }} }};"
    );
    scratch.write("playwright.config.mjs", &config);
    let types = "node_modules/.bin/tsc --strict --noEmit --skipLibCheck --types node bug*.ts";
    scratch.paste(types).exits(0);
    let playwright =
        "env -u STATEWALK_TEST_BROWSER node_modules/.bin/playwright test --reporter=list";
    let failing = scratch.paste(playwright).exits(1).stdout;
    assert!(failing.contains("\n  3 failed") && !failing.contains("timeout"), "{failing}");
    app.change_to("sound");
    assert!(scratch.paste(playwright).exits(0).stdout.contains("\n  3 passed"));
}

#[test]
fn a_short_run_says_which_routes_it_left_and_what_would_help() {
    let (app, scratch) = (App::start("checkout", "sound"), Scratch::new());
    scratch
        .run(&["web", &app.url, "--actions", "1", "--seed", "1", "--hang-after", "30s"])
        .exits(0);
    let Report { routes, text, .. } = Report::of(&scratch, "statewalk-run");
    let [home, visited, _, unopened] = &routes[..] else { panic!("{routes:?}") };
    assert!(home.starts_with("Plants") && home.contains("1 of 2"), "{home}");
    let left = if visited.starts_with("Basket") { "/terms" } else { "/basket" };
    assert!(unopened.starts_with(left), "{routes:?}");
    assert!(text.contains("links to 1 more that it never opened") && text.contains("--actions 3"));
}

#[test]
fn a_change_shows_before_and_now_and_can_be_accepted_by_itself() {
    let (app, scratch) = (App::start("checkout", "sound"), Scratch::new());
    explore_in(&scratch, &app.url, &[]).exits(0);
    scratch.run(&["accept", "statewalk-run", "--baseline", "shop.baseline"]).exits(0);
    app.change_to("renamed");
    let check = || scratch.run(&["check", "shop.baseline", "--markdown", "out.md"]);
    check().exits(1);
    let report = Report::of(&scratch, "statewalk-run");
    assert!(report.text.contains("(shop.baseline)") && !report.text.contains("reached again"));
    let postage = report.card("Basket");
    assert_eq!(postage.drawn, ["Postage is free"]);
    assert!(matches!(&postage.marks[..], [now] if now.len() == 1), "{postage:?}");
    let markdown = scratch.read("out.md");
    assert!(report.decisions.iter().chain(&postage.copied).all(|it| markdown.contains(it)));

    let unknown = ["accept", "statewalk-run", "--baseline", "shop.baseline", "--only", "nope"];
    scratch.run(&unknown).fails_saying(2, &["no change or finding with the id \"nope\""]);
    scratch.paste(&postage.copied[0]).exits(0);
    let left = check().exits(1).summary["changes"].take();
    assert!(
        left.as_array().unwrap().len() == 1 && left[0]["actual"] == "text No refunds",
        "{left}"
    );
    scratch.paste(&report.decisions[0]).exits(0);
    check().exits(0);
}

#[test]
fn the_command_that_accepts_all_changes_accepts_no_new_failure() {
    let (app, scratch) = (App::start("checkout", "sound"), Scratch::new());
    explore_in(&scratch, &app.url, &[]).exits(0);
    scratch.run(&["accept", "statewalk-run", "--baseline", "shop.baseline"]).exits(0);
    app.change_to("worse");
    scratch.run(&["check", "shop.baseline"]).exits(1);
    scratch.paste(&Report::of(&scratch, "statewalk-run").decisions[0]).exits(0);
    assert!(scratch.run(&["check", "shop.baseline"]).exits(1).stdout.contains("TypeError"));
}

#[test]
fn a_known_finding_that_a_check_has_not_met_does_not_look_fixed() {
    let (app, scratch) = (App::start("checkout", "faulty"), Scratch::new());
    explore_in(&scratch, &app.url, &[]).exits(1);
    scratch.run(&["accept", "statewalk-run", "--baseline", "shop.baseline"]).exits(0);
    let ran = scratch.run(&["check", "shop.baseline", "--markdown", "out.md"]).exits(0);
    assert!(ran.stdout.contains("which may still be there"));
    assert!(scratch.read("out.md").contains("may still be there"));
    let text = Report::of(&scratch, "statewalk-run").text;
    assert!(!text.contains("Nothing needs fixing"));
    assert!(
        text.rsplit_once("did not meet").is_some_and(|(_, rest)| rest.contains("/terms")),
        "{text}"
    );
}
