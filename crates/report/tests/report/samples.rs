//! The runs that the tests report on.

use statewalk_core::Severity::{Failure, Warning};
use statewalk_core::{Effect, Event, Fault, PictureOf, Reproduction, StateId, StopReason};

use crate::run::{Run, fault};

pub const HOSTILE: &str = "</script><!--<script><img src=x onerror=alert(1)>\"'&amp;\\\u{2028}";

/// Home, cart and checkout in a row, with a bug at the end.
pub fn shop() -> Run {
    let mut run = Run::of("examples/shop");
    let to_cart = run.action("/", "click link \"Cart\"");
    let like = run.action("/", "click button \"Like\"");
    let home_from_home = run.action("/", "click link \"Home\"");
    let home_from_cart = run.action("/cart", "click link \"Home\"");
    let check_out = run.action("/cart", "click button \"Check out\"");
    let coupon = run.action("/cart", "click button \"Coupon\"");
    let pay = run.action("/cart", "click button \"Pay\"");
    let home = run.state("Welcome", "/", &[to_cart, like, home_from_home]);
    let cart = run.state("Basket", "/cart", &[home_from_cart, check_out, coupon]);
    let checkout = run.state("Payment", "/cart", &[pay, coupon]);
    for state in [home, cart, checkout] {
        run.picture(PictureOf::State(state));
    }

    run.open(home);
    run.measure("shop.js", 200, 1000);
    run.go(home, like, home);
    run.go(home, home_from_home, home);
    run.go(home, to_cart, cart);
    run.go(cart, home_from_cart, home);
    run.go(cart, check_out, checkout);
    run.act(checkout, pay, Effect::Lost);
    run.measure("shop.js", 750, 1000);

    let steps = ["click link \"Cart\"", "click button \"Check out\"", "click button \"Pay\""];
    run.find(
        fault(Failure, "exception", "no total"),
        Some(checkout),
        &steps,
        Reproduction::Minimal,
    );
    run.find(fault(Warning, "console_error", "old API"), None, &[], Reproduction::Reproduced);
    run.emit(Event::Stopped(StopReason::Time));
    run
}

/// The shop, whose basket has also had a link and a button that nobody used.
pub fn shop_with_leftovers() -> Run {
    let mut run = shop();
    let help = run.action("/cart", "click link \"Help\"");
    run.record.graph.actions[help.0 as usize].destination = Some("/help".into());
    let delete = run.action("/cart", "click button \"Delete\"");
    run.state("Basket", "/cart", &[help, delete]);
    run
}

/// 52 routes in two areas, with one title and a heading each.
pub fn site() -> Run {
    let mut run = Run::of("site");
    for (letter, area) in ('a'..='z').flat_map(|it| [(it, "Admin"), (it, "Shop")]) {
        let state = run.state("Acme", &format!("/{}/{letter}", area.to_lowercase()), &[]);
        let thanks = (letter == 'z' && area == "Shop").then(|| "Thank you".into());
        let headings = ["Acme".into(), format!("{area} {letter}")].into_iter().chain(thanks);
        run.record.graph.states[state.0 as usize].headings.extend(headings);
    }
    run
}

/// Has [`HOSTILE`] wherever an app can put text.
pub fn hostile() -> Run {
    let mut run = Run::of(HOSTILE);
    let [onward, outward, refused] = [(); 3].map(|()| run.action(HOSTILE, HOSTILE));
    let untried = run.action(HOSTILE, &HOSTILE.repeat(2));
    let first = run.state(HOSTILE, HOSTILE, &[onward, outward, refused, untried]);
    let second = run.state(HOSTILE, HOSTILE, &[]);
    run.open(first);
    run.measure(HOSTILE, 1, 2);
    run.go(first, onward, second);
    run.act(first, outward, Effect::Left(HOSTILE.into()));
    run.act(first, refused, Effect::Refused(HOSTILE.into()));
    run.emit(Event::RouteCapped(HOSTILE.into()));
    for (severity, cause) in [(Failure, "one"), (Warning, "another")] {
        let stack = vec![HOSTILE.into()];
        let fault = Fault { stack, cause: cause.into(), ..fault(severity, HOSTILE, HOSTILE) };
        run.find(fault, Some(first), &[HOSTILE], Reproduction::Minimal);
    }
    run
}

/// 2,000 pictured states with 100 actions each, and 15,000 transitions.
pub fn large() -> Run {
    const STATES: u32 = 2000;
    let mut run = Run::of("https://large.example");
    let actions: Vec<_> = (0..2000)
        .map(|n| run.action(&format!("/page/{}", n / 100), &format!("click button \"Tool {n}\"")))
        .collect();
    let offers = |state: u32| &actions[state as usize % 20 * 100..][..100];
    for n in 0..STATES {
        let state = run.state(&format!("Page {n}"), &format!("/page/{}", n % 20), offers(n));
        run.picture(PictureOf::State(state));
    }
    run.open(StateId(0));

    let mut used = [0; STATES as usize];
    let mut link = |run: &mut Run, from: u32, to: u32| {
        run.go(StateId(from), offers(from)[used[from as usize]], StateId(to));
        used[from as usize] += 1;
    };
    let scatter = |n: u32| n.wrapping_mul(2_654_435_761) >> 12;
    for n in 1..STATES {
        let parent = match n {
            ..=60 => 0,
            61..=500 => 1 + scatter(n) % 8,
            501..=700 => n - 1,
            _ => scatter(n) % n,
        };
        link(&mut run, parent, n);
    }
    // Links that lead back to the first 60 states leave the tree as it is.
    for n in STATES - 1..15_000 {
        link(&mut run, n % STATES, scatter(n) % 60);
    }
    run
}

/// Deeper than a recursive layout could go.
pub fn chain() -> Run {
    let mut run = Run::of("wizard");
    let next = run.action("/", "click button \"Next\"");
    let mut last = run.state("Step 0", "/", &[next]);
    run.open(last);
    for n in 1..10_000 {
        let state = run.state(&format!("Step {n}"), "/", &[next]);
        run.go(last, next, state);
        last = state;
    }
    run
}
