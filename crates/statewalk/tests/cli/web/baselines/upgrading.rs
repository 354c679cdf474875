//! A baseline that the first release wrote. See tests/format-1.

use super::super::not_in_firefox;
use super::{ACCEPT, CHECK, FILE, assert_holds, changes, edit};
use crate::support::Scratch;

#[test]
fn a_file_of_the_first_release_keeps_checking_and_the_next_accept_upgrades_it() {
    not_in_firefox!("the file names Chromium as its browser");
    let (scratch, released) = (Scratch::new(), include_str!("../../../format-1/shop.baseline"));
    scratch.write(FILE, released);
    scratch.write("app/index.html", include_str!("../../../format-1/shop.html"));
    let fails_only_while_changed = || {
        edit(&scratch, "is ready", "is lost");
        let found = changes(&scratch.run(&CHECK).exits(1));
        assert_eq!(found.len(), 1, "{found:#?}");
        assert_holds(&found[0], &["is ready", "is lost", "click button \"Pay\""]);
        edit(&scratch, "is lost", "is ready");
        scratch.run(&CHECK).exits(0);
    };

    fails_only_while_changed();
    assert_eq!(scratch.read(FILE), released);
    scratch.run(&ACCEPT).exits(0);
    assert_eq!(scratch.read(FILE).lines().next(), Some("statewalk baseline 2"));
    fails_only_while_changed();
}
