//! Pages that stall or break other explorers. Each goal lies behind or beside the hazard.

use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};

use super::goal::{GOAL, confirmed, goals, has_confirmed, reach, start, stop_when};
use super::server::{Reply, Server};
use super::{PAGES, WRAPPED_BROWSER, explore, page};
use crate::support::{Scratch, wait_until};

goals! { "survive":
    a_chain_of_dialogs_is_answered => "dialog_chain",
    printing_does_not_stall_the_walk => "print",
    links_to_other_programs_do_not_stall_the_walk => "mailto",
    downloads_do_not_stall_the_walk => "download",
    a_file_chooser_does_not_stall_the_walk => "file_chooser",
    a_page_that_asks_before_unloading_is_left => "before_unload",
    endless_polling_is_not_waited_for => "polling",
    an_event_stream_is_not_waited_for => "event_stream",
    a_busy_socket_is_not_waited_for => "socket",
    a_control_that_never_stands_still_is_clicked => "animation",
    an_infinite_feed_is_scrolled_and_left => "infinite_scroll",
    an_endless_calendar_does_not_use_up_the_walk => "calendar",
    an_app_with_a_service_worker_works => "service_worker",
    a_strict_content_security_policy_stops_nothing => "strict_csp",
    replaced_builtins_are_never_called => "replaced_builtins",
    a_frame_without_scripts_is_no_hang => "sandboxed_frame",
    fields_may_hide_the_properties_of_their_form => "field_names",
    lone_surrogates_break_nothing => "lone_surrogates",
    a_page_of_100000_elements_is_walked => "huge",
}

#[test]
fn windows_that_close_themselves_are_no_finding_and_the_walk_goes_on() {
    let ran = explore(&Server::start().url("survive/window_close.html"), &[]).exits(1);
    assert_eq!(confirmed(&ran), [GOAL]);
}

/// A confirmed fault was met twice, so the walk has recovered from it.
fn findings_beside(name: &str, fault: &str, flags: &[&str]) -> Vec<String> {
    let scratch = Scratch::new();
    let running = start(&scratch, &[], &Server::start().url(name), flags);
    confirmed(&stop_when(&scratch, running, |record| {
        has_confirmed(record, fault) && has_confirmed(record, "Error: goal")
    }))
}

#[test]
fn a_handler_that_spins_forever_is_recovered_from() {
    let findings = findings_beside("survive/spin.html", "did not respond", &["--hang-after", "5s"]);
    assert_eq!(findings, [GOAL, "hang: The page did not respond for 5s"]);
}

#[test]
fn a_crashed_tab_is_recovered_from() {
    super::not_in_firefox!("its heap cannot be limited");
    let findings =
        findings_beside("survive/crash.html", "crashed", &["--browser", WRAPPED_BROWSER]);
    assert_eq!(findings, ["crash: The page's renderer crashed", GOAL]);
}

#[test]
fn a_killed_browser_is_replaced_and_the_app_is_not_blamed() {
    let scratch = Scratch::new();
    let groups = scratch.path("browser-groups");
    let mut is_killed = false;
    // The kill comes while an action waits for this request, and before the goal can show.
    let server = Server::with(move |request| {
        if request.path() != "/claim" {
            return None;
        }
        if !std::mem::replace(&mut is_killed, true) {
            let groups = std::fs::read_to_string(&groups).unwrap();
            let group = Pid::from_raw(groups.lines().last().unwrap().parse().unwrap()).unwrap();
            kill_process_group(group, Signal::KILL).unwrap();
        }
        Some(Reply::new("200", "yours"))
    });
    let url = server.url("site/single_use.html");
    let running = start(&scratch, &[], &url, &["--browser", WRAPPED_BROWSER]);
    let ran = stop_when(&scratch, running, |record| has_confirmed(record, "Error: goal"));
    assert_eq!(confirmed(&ran), [GOAL]);
    assert!(scratch.read("browser-groups").lines().count() > 1);
}

struct Stopped(Child);

impl Drop for Stopped {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn a_self_signed_certificate_is_accepted_only_on_request() {
    let scratch = Scratch::new();
    let request =
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key -out certificate";
    let made =
        Command::new("openssl").args(request.split(' ')).current_dir(scratch.path("")).output();
    assert!(made.unwrap().status.success());
    let mut node = Command::new("node");
    node.arg(format!("{PAGES}/../cli/web/serve.mjs"));
    node.args([&page("reach/parts/inner"), "0", "key", "certificate"]);
    let _server = Stopped(node.current_dir(scratch.path("")).stdin(Stdio::null()).spawn().unwrap());
    wait_until("the server listens", || scratch.read("listening").ends_with('\n'));

    let url = format!("https://127.0.0.1:{}/", scratch.read("listening").trim());
    scratch.run(&["web", &url]).fails_saying(3, &["--insecure"]);
    reach(&url, &["--insecure"]);
}
