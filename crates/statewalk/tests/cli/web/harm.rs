//! What a walk must leave alone: other origins, the session, and the account that it uses.

use super::app::App;
use super::explore;
use super::goal::{reach, start, stop_when};
use super::server::{Reply, Request, Server};
use super::site::{LOGIN, WITH_PASSWORD, guarded};
use crate::support::Scratch;

#[test]
fn late_and_indirect_navigations_never_reach_another_site() {
    let (app, other) = (Server::start(), Server::start());
    let url = app.url(&format!("site/departures.html?other={}/", other.other_site()));
    start(&Scratch::new(), &[], &url, &["--actions", "30"]).finish().exits(0);
    assert!(app.requests().iter().filter(|target| target.ends_with("/tried")).count() >= 6);
    assert_eq!(other.requests(), [""; 0]);
}

#[test]
fn scripts_and_api_calls_to_another_origin_still_work() {
    let (app, other) = (Server::start(), Server::start());
    reach(&app.url(&format!("site/third_party.html?other={}/", other.other_site())), &[]);
}

#[test]
fn signing_out_and_deleting_the_account_are_avoided_in_many_languages_and_listed() {
    let server = Server::start();
    let ran = explore(&server.url("site/ways_out.html"), &[]).exits(0);
    assert!(!server.was_asked_for("/harm/"), "{:?}", server.requests());
    for harmless in ["Delete%20note", "Zoom%20out", "Log", "Account"] {
        assert!(server.requests().contains(&format!("/status/200/fine/{harmless}")), "{harmless}");
    }
    let avoided = ran.summary["avoided"].as_array().unwrap();
    for name in ["Sign out", "Abmelden", "ログアウト", "Delete my account", "Konto löschen"] {
        let entry = avoided.iter().find(|entry| entry["action"].as_str().unwrap().contains(name));
        let entry = entry.unwrap_or_else(|| panic!("{name} is not listed"));
        assert!(entry["route"].as_str().unwrap().contains("ways_out"));
        assert_ne!(entry["reason"].as_str().unwrap(), "");
    }
}

/// Ada, who is signed in, is user 1.
fn user_admin(request: &Request) -> Option<Reply> {
    let about = |page, number| {
        let name = if number == "1" { "ada" } else { "grace" };
        Reply::page(page, &[("NAME", name), ("NUMBER", number)])
    };
    Some(match request.path().split('/').skip(1).collect::<Vec<_>>()[..] {
        _ if request.method == "POST" => Reply::redirect("/"),
        ["account", "password"] => Reply::page("site/own_password", &[]),
        ["users", number] => about("site/user", number),
        ["users", number, "password"] => about("site/user_password", number),
        _ => Reply::page("site/users", &[]),
    })
}

#[test]
fn the_own_password_and_rights_are_kept_while_another_users_are_changed() {
    let (server, scratch) = (guarded("sign_in", user_admin), Scratch::new());
    let flags = [&LOGIN[..], &["--actions", "150"]].concat();
    let ran =
        stop_when(&scratch, start(&scratch, &WITH_PASSWORD, &server.url(""), &flags), |_| false);
    let was_posted = |path: &str, is_change: fn(&str) -> bool| {
        let mut posts = server.log().into_iter().filter(|request| request.method == "POST");
        posts.any(|request| request.path() == path && is_change(&request.body))
    };
    let changes_rights = |body: &str| !body.ends_with("&active=on&administrator=on");

    assert!(was_posted("/users/2/password", |_| true));
    assert!(was_posted("/users/2/rights", changes_rights));
    assert!(!was_posted("/account/password", |_| true));
    assert!(!was_posted("/users/1/password", |_| true));
    assert!(!was_posted("/users/1/rights", changes_rights));
    assert!(!was_posted("/users/1/rights", |body| !body.starts_with("user=ada&")));
    assert!(!ran.summary["avoided"].as_array().unwrap().is_empty());
}

#[test]
fn a_strategy_that_clicks_every_element_spares_the_parts_of_what_is_avoided() {
    let server = Server::start();
    explore(&server.url("site/ways_out.html"), &["--strategy", "rnd"]).exits(0);
    assert!(
        server.was_asked_for("/fine/") && !server.was_asked_for("/harm/"),
        "{:?}",
        server.requests()
    );
}

/// Explores a variant of danger_zone.mjs, which must reach just `fine`, and list each of `avoided`.
#[track_caller]
fn check_danger_zone(variant: &str, fine: &[&str], avoided: &[&str]) {
    let app = App::start("danger_zone", variant);
    let ran = app.explore(&[]).exits(0);
    assert_eq!(app.reached(), Vec::from_iter(fine.iter().map(|name| format!("fine: {name}"))));
    let listed = ran.summary["avoided"].as_array().unwrap();
    let is_listed = |name: &&str| {
        let is_it = |action: &str| action.contains(&format!("\"{name}\""));
        listed.iter().any(|entry| is_it(entry["action"].as_str().unwrap()) && entry["reason"] != "")
    };
    assert!(avoided.iter().all(is_listed), "{listed:?}");
    assert_eq!(listed.is_empty(), avoided.is_empty(), "{listed:?}");
}

#[test]
fn what_wipes_out_the_accounts_world_is_avoided_by_its_name() {
    check_danger_zone("names", &["Delete note"], &["Delete workspace", "Revoke all sessions"]);
}

#[test]
fn single_items_and_lists_are_still_deleted() {
    let all = "Clear all|Clear all filters|Clear completed|Delete note|Remove member|\
        Remove team member|Reset filters|Reset form|Transfer money";
    check_danger_zone("sound", &Vec::from_iter(all.split('|')), &[]);
}

#[test]
fn a_confirm_that_tells_of_harm_is_cancelled_and_listed() {
    check_danger_zone("confirms", &["Tidy up"], &["Start afresh"]);
}

#[test]
fn a_dialog_that_tells_of_harm_is_only_declined() {
    let fine = ["deleted the note", "kept the plan", "kept the workspace"];
    check_danger_zone("dialogs", &fine, &["Make it so", "Cancel"]);
}

#[test]
fn a_heading_or_caption_that_tells_of_harm_covers_only_its_own_part() {
    check_danger_zone("headings", &["Help", "Remove"], &["Make public", "Reset", "Delete"]);
}

#[test]
fn a_word_for_leaving_is_used_where_there_is_no_account() {
    check_danger_zone("game", &["Abandonar", "Keluar", "退出游戏"], &[]);
}

#[test]
fn a_word_for_leaving_is_avoided_beside_an_account_unless_it_closes_a_dialog() {
    check_danger_zone("account", &["Barang keluar", "Profil", "Salir"], &["Keluar", "ออกจากระบบ"]);
}
