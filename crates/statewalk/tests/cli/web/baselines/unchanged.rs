//! What must never be a change: the port, the time, chance, and markup that nobody sees.

use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use super::super::explore_in;
use super::super::server::{Reply, Server};
use super::{ACCEPT, CHECK, FILE, SHOP, accepted, assert_holds, changes, edit, explored};
use crate::support::Scratch;

const MONTH: Duration = Duration::from_secs(31 * 24 * 60 * 60);

#[test]
fn an_unchanged_app_is_clean_also_refactored_moved_and_with_other_line_endings() {
    let scratch = explored(SHOP);
    let said = scratch.run(&ACCEPT).exits(0).stdout;
    assert_holds(&said, &["Kept 10 outcomes", "(100%)", "asked", "app.baseline is new"]);
    let text = scratch.read(FILE);
    assert_holds(&text, &["\nsubject app\n", "\nsetting pins "]);
    assert!(!text.contains(scratch.path("").to_str().unwrap()) && !text.contains("viewport"));
    let said = scratch.run(&CHECK).exits(0).stdout;
    assert_holds(&said, &["10 confirmed", "0 asked", "0 changes against the baseline."]);

    edit(&scratch, "<main></main>", "<div class=\"page\"><div><main></main></div></div>");
    edit(&scratch, "<p>${text}</p>", "<div><p class=\"lead\"><span>${text}</span></p></div>");
    edit(&scratch, "class=\"go\"", "class=\"button primary\"");
    let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    scratch.write("moved/app.baseline", &from_windows);
    std::fs::rename(scratch.path("app"), scratch.path("moved/app")).unwrap();
    scratch.run(&["check", "moved/app.baseline"]).exits(0);
    assert_eq!(scratch.read("moved/app.baseline"), from_windows);
}

#[test]
fn clocks_ids_and_dates_are_masked_on_any_port_and_day_while_the_text_around_counts() {
    const PAGE: &str = r#"<!doctype html><title>Till</title>
<p id="clock"></p><p id="order"></p><p id="today"></p><p>Printed on SERVED by Ada</p>
<button onclick="order.textContent = `Receipt ${crypto.randomUUID()} is ready`">Print</button>
<script>
const tick = () => (clock.textContent = `It is ${new Date().toLocaleTimeString()} here`);
tick();
setInterval(tick, 1000);
order.textContent = `Order ${Math.random().toString(36).slice(2)} is open`;
today.textContent = `Today is ${new Date().toDateString()}`;
</script>"#;
    let serve = |ahead: Duration, page: Arc<Mutex<String>>| {
        Server::with(move |_| {
            let now = humantime::format_rfc3339(SystemTime::now() + ahead).to_string();
            Some(Reply::new("200", &page.lock().unwrap().replace("SERVED", &now[..10])))
        })
    };
    let (scratch, page) = (Scratch::new(), Arc::new(Mutex::new(PAGE.to_owned())));
    let url = serve(Duration::ZERO, page.clone()).url("");
    scratch.run(&["web", &url, "--actions", "12", "--hang-after", "30s"]).exits(0);
    scratch.run(&ACCEPT).exits(0);
    assert_holds(&scratch.read(FILE), &["> is open", "Printed on <date> by Ada", "is ready"]);

    // As if it had been recorded long ago: the baseline's clock is far from the present.
    let text = scratch.read(FILE);
    let start = text.split("\"start\":\"").nth(1).unwrap().split('"').next().unwrap();
    let aged = text.replace(start, "2021-03-04T05:06:07Z");
    scratch.write(FILE, &aged);
    scratch.run(&ACCEPT).exits(0);
    assert_eq!(scratch.read(FILE), aged);

    let later = ["check", FILE, "--url", &serve(MONTH, page.clone()).url("")];
    scratch.run(&later).exits(0);
    *page.lock().unwrap() = PAGE.replace("is ready", "is lost");
    let found = changes(&scratch.run(&later).exits(1));
    assert_eq!(found.len(), 1);
    assert_holds(&found[0], &["is ready", "is lost", "<- click button \"Print\""]);

    scratch.run(&ACCEPT).exits(0);
    assert_holds(&scratch.read(FILE), &["is lost", &format!("\nsubject {url}\n")]);
}

#[test]
fn cookies_that_scripts_set_expire_by_the_pinned_clock() {
    let scratch = accepted(include_str!("../../../pages/export/cookies.html"));
    let text = scratch.read(FILE);
    assert_holds(&text, &["text Kept: jar\n"]);
    let start = text.split("\"start\":\"").nth(1).unwrap().split('"').next().unwrap();
    scratch.write(FILE, &text.replace(start, "2021-03-04T05:06:07Z"));
    scratch.run(&CHECK).exits(0);
}

#[test]
fn masks_are_stored_and_the_config_can_add_more_later() {
    let scratch = Scratch::new();
    let footer = "<p>Build 17 of the shop</p><p id=\"tip\">Eat pears</p><main>";
    scratch.write("app/index.html", &SHOP.replace("<main>", footer));
    explore_in(&scratch, "app", &["--mask", "Build \\d+"]);
    scratch.run(&[&ACCEPT[..], &["--mask-selector", "#tip"]].concat()).exits(0);
    edit(&scratch, "Build 17", "Build 18");
    edit(&scratch, "Eat pears", "Try our plums");
    scratch.run(&CHECK).exits(0);

    edit(&scratch, "Corner shop", "Big store");
    edit(&scratch, "Two apples", "Six apples");
    scratch.write("statewalk.toml", "mask = 'Two|Six'\nmask-selector = 'header'");
    scratch.run(&CHECK).exits(0);
}

#[test]
fn secrets_stay_out_of_the_file_and_are_asked_for_again() {
    let scratch = Scratch::new();
    let page = SHOP.replace("<main>", "<p id=\"who\"></p><main>");
    scratch.write("app/index.html", &format!("{page}<script>who.append(document.cookie)</script>"));
    let cookie = ["--cookie", "token=cookie3301x"];
    explore_in(&scratch, "app", &cookie);
    scratch.run(&[&ACCEPT[..], &cookie].concat()).exits(0);
    let text = scratch.read(FILE);
    assert!(text.contains("token=[secret]") && !text.contains("3301"), "{text}");
    scratch.run(&CHECK).fails_saying(2, &["the baseline was made with", "--cookie"]);
    scratch.run(&["check", FILE, "--cookie", "token=another7702x"]).exits(0);
}

#[test]
fn accepting_a_new_run_of_the_same_app_leaves_the_file_as_it_is() {
    let scratch = accepted(SHOP);
    let before = scratch.read(FILE);
    explore_in(&scratch, "app", &["--seed", "2"]);
    assert_holds(&scratch.run(&ACCEPT).exits(0).stdout, &["0 asked", "is unchanged"]);
    assert_eq!(scratch.read(FILE), before);
}
