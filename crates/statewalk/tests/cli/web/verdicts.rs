//! Passed, failed or inconclusive, each beside a twin that gets another verdict.

use super::app::App;
use super::explore_in;
use crate::support::{Ran, Scratch};

#[track_caller]
fn explore(name: &str, variant: &str) -> Ran {
    App::start(name, variant).explore(&[])
}

/// Its findings as `kind <- steps`, since each browser has its own words for an error.
#[track_caller]
fn failures(ran: Ran) -> Vec<String> {
    let ran = ran.exits(1);
    assert_eq!(ran.summary["verdict"], "failed");
    let brief = |line: &String| {
        format!("{} <- {}", line.split(':').next().unwrap(), line.rsplit(" <- ").next().unwrap())
    };
    ran.findings().iter().map(brief).collect()
}

#[track_caller]
fn passes(ran: Ran) -> Ran {
    let ran = ran.exits(0);
    assert_eq!(ran.summary["verdict"], "passed");
    assert_eq!(ran.findings(), [""; 0]);
    ran
}

#[track_caller]
fn is_inconclusive(ran: Ran, reason: &str) {
    let ran = ran.exits(3);
    assert_eq!(ran.summary["verdict"], "inconclusive");
    assert!(ran.summary["reasons"].to_string().contains(reason) && ran.stdout.contains(reason));
}

#[test]
fn a_filter_that_leaves_nothing_to_try_is_inconclusive_in_every_output() {
    let (app, scratch) = (App::start("till", "faulty"), Scratch::new());
    let flags = ["--include-selector", "#ap", "--junit", "junit.xml", "--markdown", "summary.md"];
    is_inconclusive(explore_in(&scratch, &app.url, &flags), "#ap");
    for (file, verdict) in [
        ("junit.xml", r#"type="inconclusive""#),
        ("summary.md", "## statewalk: Inconclusive"),
        ("statewalk-run/report.html", ">Inconclusive<"),
    ] {
        let text = scratch.read(file);
        assert!(text.contains(verdict) && text.contains("#ap"), "{file}");
    }
    assert_eq!(failures(app.explore(&["--include-selector", "#app"])).len(), 1);
}

#[test]
fn a_pattern_that_allows_no_page_is_inconclusive() {
    let app = App::start("till", "sound");
    is_inconclusive(app.explore(&["--include", "/stok"]), "/stok");
    passes(app.explore(&["--include", "/stock"]));
    passes(app.explore(&["--exclude", "/stock"]));
}

#[test]
fn time_that_ends_while_the_page_spins_is_inconclusive() {
    let app = App::start("till", "spins");
    let ran = Scratch::new().run(&["web", &app.url, "--time", "15s", "--hang-after", "20s"]);
    is_inconclusive(ran, "the page was not answering");
}

#[test]
fn a_run_whose_budget_ends_has_passed_and_says_what_is_left() {
    let app = App::start("rate_limit", "open");
    let ran = passes(Scratch::new().run(&["web", &app.url, "--actions", "1"]));
    assert!(ran.stdout.contains(
        "Passed: Nothing failed until it had used all its actions, with 16 actions untried"
    ));
}

#[test]
fn a_failure_counts_though_its_step_cannot_be_taken_again() {
    let ran = explore("fails_after_writing", "faulty");
    let finding = ran.summary["findings"][0].clone();
    assert!(ran.stdout.contains("Seen once, and its step could not be taken again."));
    assert_eq!(failures(ran), [r#"server_error <- click button "Ship""#]);
    assert_eq!([&finding["seen"], &finding["came_back"]], [1, 0]);
    assert_eq!(
        failures(explore("fails_after_writing", "timer")),
        [r#"exception <- click button "Ship""#]
    );
    passes(explore("fails_after_writing", "sound"));
}

#[test]
fn a_dropped_connection_is_a_failure() {
    let expected =
        [r#"server_error <- click link "Invoice""#, r#"server_error <- click button "Totals""#];
    assert_eq!(failures(explore("dropped_connection", "faulty")), expected);
    passes(explore("dropped_connection", "sound"));
}

#[test]
fn a_server_that_goes_away_for_good_is_inconclusive_and_one_that_comes_back_is_explored() {
    let app = App::start("dropped_connection", "gone");
    is_inconclusive(Scratch::new().run(&["web", &app.url, "--time", "120s"]), "cannot open");
    // Whether the browser sees the drop, or only tries again and is refused, is a matter of timing.
    let ran = explore("dropped_connection", "restarts");
    assert_ne!(ran.summary["verdict"], "inconclusive", "{}", ran.stdout);
    assert_eq!(ran.summary["untried"], 0);
}

#[test]
fn an_api_that_is_not_running_is_inconclusive() {
    is_inconclusive(explore("separate_api", "stopped"), "Check that it is running");
    passes(explore("separate_api", "running"));
}

#[test]
fn an_error_page_that_the_app_opens_with_is_a_failure() {
    let scratch = Scratch::new();
    scratch.write("index.html", "<h1>Internal Server Error</h1><button>Reload</button>");
    assert_eq!(failures(explore_in(&scratch, "index.html", &[])), ["error_page <- "]);
}

#[test]
fn a_late_failure_of_a_write_belongs_to_its_step() {
    assert_eq!(
        failures(explore("late_failure", "write")),
        [r#"server_error <- click button "Export""#]
    );
}

#[test]
fn a_late_failure_of_a_read_belongs_to_its_step() {
    assert_eq!(
        failures(explore("late_failure", "read")),
        [r#"server_error <- click button "Export""#]
    );
}

#[test]
fn a_late_failure_of_a_timer_belongs_to_its_step() {
    assert_eq!(
        failures(explore("late_failure", "timer")),
        [r#"exception <- click button "Export""#]
    );
}

#[test]
fn a_late_failure_is_found_though_the_budget_ends_the_run() {
    let run = |variant| {
        let app = App::start("late_failure", variant);
        let flags = ["--actions", "30", "--time", "10m", "--seed", "1", "--hang-after", "30s"];
        let ran = Scratch::new().run(&[&["web", &app.url][..], &flags].concat());
        assert_eq!(ran.summary["stop_reason"], "actions");
        ran
    };
    assert_eq!(failures(run("endless,timer")), [r#"exception <- click button "Export""#]);
    assert!(!passes(run("endless,sound")).stdout.contains("were not waited for"));
}

#[test]
fn slow_work_that_ends_well_passes() {
    passes(explore("late_failure", "sound"));
}

#[test]
fn an_error_that_only_fast_forwarding_causes_is_shown_and_excused() {
    let ran = explore("fast_forward", "sound").exits(0);
    assert_eq!(ran.summary["findings"][0]["excused"], true);
    assert!(
        ran.stdout
            .contains("It does not count, since statewalk had fired the page's timers early.")
    );
}

#[test]
fn noise_pushes_out_no_failure_and_is_one_warning_for_each_cause() {
    let ran = explore("noise", "faulty");
    assert_eq!(ran.warnings().len(), 3, "{:?}", ran.warnings());
    let steps = r#"click link "Next", click link "Next", click link "Next", click button "Pay""#;
    assert_eq!(failures(ran), [format!("exception <- {steps}")]);
    passes(explore("noise", "sound"));
}

#[test]
fn a_missing_script_of_another_site_excuses_what_it_causes_and_nothing_else() {
    let warnings = passes(explore("missing_tag", "sound")).warnings();
    assert_eq!(warnings.iter().filter(|line| line.starts_with("missing_script")).count(), 4);
    let mut found = failures(explore("missing_tag", "faulty"));
    found.sort();
    assert_eq!(found, ["exception <- ", r#"exception <- click button "Save""#]);
}

#[test]
fn an_unknown_missing_script_excuses_no_name_that_is_seen_to_be_the_apps() {
    let mut found = failures(explore("missing_library", "faulty"));
    found.sort();
    let expected = ["Basket", "Invoice", "Orders"]
        .map(|name| format!(r#"exception <- click button "{name}""#));
    assert_eq!(found, expected);
    passes(explore("missing_library", "sound"));
}

#[test]
fn an_app_that_cannot_load_its_own_code_has_failed() {
    for variant in ["faulty", "fallback", "plain"] {
        assert_eq!(failures(explore("own_bundle", variant)), ["script_failed <- "]);
    }
    passes(explore("own_bundle", "sound"));
    let (app, password) =
        (App::start("own_bundle", "faulty"), [("STATEWALK_PASSWORD", "plum-Tree-4417")]);
    let ran = Scratch::new().start_with(&password, &["web", &app.url, "--login", "ada"]).finish();
    assert_eq!(failures(ran), ["script_failed <- "]);
}

#[test]
fn an_app_that_never_shows_a_usable_screen_is_inconclusive() {
    is_inconclusive(explore("own_bundle", "blank"), "never showed a screen");
}

#[test]
fn a_crash_that_a_boundary_caught_is_a_failure_and_a_refusal_is_not() {
    for variant in ["faulty", "silent"] {
        assert_eq!(
            failures(explore("react_crash", variant)),
            [r#"caught_exception <- click link "Orders""#]
        );
    }
    passes(explore("react_crash", "sound"));
}

#[test]
fn a_component_that_vue_could_not_draw_is_a_failure() {
    assert_eq!(
        failures(explore("vue_crash", "faulty")),
        [r#"caught_exception <- click button "Chart""#]
    );
    passes(explore("vue_crash", "sound"));
}

#[test]
fn a_slip_that_any_boundary_shows_is_a_failure_though_it_is_never_logged() {
    assert_eq!(
        failures(explore("vue_boundary", "faulty")),
        [r#"caught_exception <- click button "Chart""#]
    );
    passes(explore("vue_boundary", "sound"));
}

#[test]
fn a_crash_that_comes_with_status_200_is_a_failure_and_a_refusal_is_not() {
    assert_eq!(
        failures(explore("errors_with_200", "faulty")),
        [r#"error_response <- click button "Invoices""#]
    );
    assert_eq!(passes(explore("errors_with_200", "sound")).warnings(), [""; 0]);
}

#[test]
fn a_link_to_a_route_that_the_app_lacks_is_a_failure() {
    assert_eq!(
        failures(explore("missing_route", "faulty")),
        [r#"error_page <- click link "Pricing""#]
    );
    passes(explore("missing_route", "sound"));
}

#[test]
fn a_rate_limit_is_obeyed_and_costs_no_page() {
    for variant in ["limited", "open"] {
        let app = App::start("rate_limit", variant);
        passes(app.explore(&["--time", "5m"]));
        assert_eq!(app.reached().len(), 16);
        assert_ne!(app.state()["wasDisobeyed"], true);
    }
}

#[test]
fn a_password_that_is_refused_without_a_word_is_inconclusive_and_locks_no_account() {
    for (variant, password, code) in [
        ("plain", "wrong-Tree-1", 3),
        ("sessions", "wrong-Tree-1", 3),
        ("sessions", "plum-Tree-4417", 0),
    ] {
        let (app, scratch) = (App::start("silent_refusal", variant), Scratch::new());
        let arguments =
            ["web", &app.url, "--login", "ada", "--time", "120s", "--hang-after", "30s"];
        let ran = scratch
            .start_with(&[("STATEWALK_PASSWORD", password)], &arguments)
            .finish()
            .exits(code);
        assert_eq!(ran.summary["verdict"], if code == 0 { "passed" } else { "inconclusive" });
        assert!(app.state()["wrong"].as_u64() < Some(4));
    }
}

#[test]
fn a_session_whose_every_call_is_forbidden_is_inconclusive() {
    let app = App::start("silent_refusal", "api");
    is_inconclusive(app.explore(&["--cookie", "sid=stale7a8b9c0d"]), "not signed in");
    passes(app.explore(&["--cookie", "sid=good7a8b9c0d"]));
}

#[test]
fn a_failure_in_a_worker_a_socket_or_a_download_counts() {
    let mut found = failures(explore("out_of_sight", "faulty"));
    found.sort();
    let expected = [
        r#"rejection <- click button "Sum""#,
        r#"script_failed <- click button "Spell""#,
        r#"server_error <- click button "Rates""#,
        r#"server_error <- click button "Save""#,
        r#"server_error <- click button "Share""#,
        r#"server_error <- click link "Export""#,
    ];
    assert_eq!(found, expected);
    passes(explore("out_of_sight", "sound"));
}

#[test]
fn a_failure_of_a_request_that_outlives_its_page_belongs_to_its_step() {
    let mut found = failures(explore("keepalive", "faulty"));
    found.sort();
    assert_eq!(
        found,
        [r#"server_error <- click link "Rate""#, r#"server_error <- click link "Save""#]
    );
    passes(explore("keepalive", "sound"));
}

#[test]
fn a_failure_in_a_service_worker_counts() {
    super::not_in_firefox!("it tells nothing of service workers");
    let found = failures(explore("service_worker", "faulty"));
    let mut kinds = Vec::from_iter(found.iter().filter_map(|line| line.split(' ').next()));
    kinds.sort_unstable();
    assert_eq!(kinds, ["exception", "server_error"]);
    passes(explore("service_worker", "sound"));
}

#[test]
fn an_app_whose_api_never_answers_is_inconclusive() {
    let app = App::start("silent_api", "faulty");
    is_inconclusive(Scratch::new().run(&["web", &app.url, "--actions", "2"]), "kept loading");
    passes(explore("silent_api", "sound"));
}

#[test]
fn a_tool_that_asks_for_a_password_passes_and_a_page_for_single_sign_on_does_not() {
    let scratch = Scratch::new();
    let form = r#"<form onsubmit="return false"><label>Network <input></label><label>Password <input type="password"></label><button>Make code</button></form>"#;
    scratch.write("app/index.html", &format!("<h1>Wi-Fi code</h1>{form}"));
    passes(explore_in(&scratch, "app", &[]));
    scratch.write("app/login.html", r#"<h1>Welcome back</h1><a href="https://id.example.com/">Continue with Okta</a> <a href="terms.html">Terms</a>"#);
    scratch.write("app/terms.html", "<h1>Terms of service</h1>");
    is_inconclusive(explore_in(&scratch, "app/login.html", &[]), "never got past");
}
