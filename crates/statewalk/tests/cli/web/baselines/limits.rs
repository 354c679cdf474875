//! Nothing drops out of a baseline, or into it, unseen.

use super::{ACCEPT, CHECK, FILE, SHOP, accepted, assert_holds, changes, edit, explored};

#[test]
fn masks_that_hide_nearly_everything_make_a_check_inconclusive() {
    let scratch = accepted(SHOP);
    for mask in [["--mask", ".+"], ["--mask-selector", "body"]] {
        let said = scratch.run(&[&CHECK[..], &mask].concat()).exits(3).stdout;
        assert_holds(&said, &["The masks hide nearly all"]);
    }
}

#[test]
fn a_long_screen_and_a_long_line_are_compared_to_their_ends() {
    // A page of so many elements is read only in part.
    let scratch = accepted(
        "<!doctype html><button>Only</button><p><script>document.write('word '.repeat(3000))</script> amen</p>
<script>for (let row = 0; row < 5100; row++) document.write(`<p>Line <b>${row}</b></p>`)</script>",
    );
    edit(&scratch, "${row}", "${row == 5000 ? 'lost' : row}");
    edit(&scratch, "amen", "the end");
    assert_holds(&changes(&scratch.run(&CHECK).exits(1)).concat(), &["Line lost", "with the hash"]);
}

#[test]
fn one_word_in_the_rows_that_many_buttons_redraw_is_one_change() {
    let scratch = accepted(
        r#"<!doctype html><h1>Trees</h1><nav></nav><ul></ul><script>
const show = (tree) => (document.querySelector("ul").innerHTML = ["Young", "Old"].map((age) => `<li>${age} ${tree} is in stock`).join(""));
for (const tree of ["oak", "elm", "ash", "fir", "yew"])
  document.querySelector("nav").insertAdjacentHTML("beforeend", `<button onclick="show('${tree}')">${tree}</button>`);
</script>"#,
    );
    edit(&scratch, "in stock", "sold");
    assert_eq!(changes(&scratch.run(&CHECK).exits(1)).len(), 1);
}

#[test]
fn accept_shows_each_change_and_takes_none_that_the_check_did_not_show() {
    let scratch = accepted(SHOP);
    edit(&scratch, "Ask at the till", "Ring the bell");
    scratch.run(&CHECK).exits(1);
    edit(&scratch, "Thank you", "Card declined");
    let said = scratch.run(&ACCEPT).exits(0).stdout;
    assert_holds(&said, &["+ text Ring the bell", "Not accepted", "+ text Card declined"]);
    let found = changes(&scratch.run(&CHECK).exits(1));
    assert!(found.len() == 1 && found[0].contains("Card declined"), "{found:?}");
}

#[test]
fn a_step_that_is_left_out_is_in_the_file_and_the_report_with_its_reason() {
    let plain =
        r#"<div style="height: 40px" onmousemove="this.textContent = 'Found'"></div><main>"#;
    let scratch = explored(&SHOP.replace("<main>", plain));
    scratch.run(&ACCEPT).exits(0);
    assert_holds(&scratch.read(FILE), &["\nunchecked ", "\n  step "]);
    let left_out = &scratch.run(&CHECK).exits(0).summary["baseline"]["left_out"];
    let reason = left_out.as_object().unwrap().keys().next().unwrap();
    assert_holds(
        &scratch.read("statewalk-run/report.html"),
        &[&format!("not checked, since {reason}")],
    );
}

#[test]
fn a_calendar_that_the_page_draws_is_no_change_on_another_day() {
    let scratch = accepted(
        r#"<!doctype html><p id="sign"></p><button onclick="sign.append(' indeed')">Read</button><script>
sign.textContent = Date.now() < 1e12 ? "The old century" : "The new century";
</script>"#,
    );
    // As if it had been recorded in the old one.
    let text = scratch.read(FILE);
    let start = text.split("\"start\":\"").nth(1).unwrap().split('"').next().unwrap();
    scratch.write(
        FILE,
        &text.replace(start, "1999-03-04T05:06:07Z").replace("new century", "old century"),
    );
    scratch.run(&CHECK).exits(0);
    edit(&scratch, "indeed", "no more");
    assert_eq!(changes(&scratch.run(&CHECK).exits(1)).len(), 1);
}
