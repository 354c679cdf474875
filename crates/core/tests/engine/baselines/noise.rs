//! What varies by itself raises no alarm, and hides nothing else.

use std::cell::Cell;

use super::*;

fn noisy<'a>(site: &'a Site, noise: &'a str, stream: &'a Cell<u64>) -> Toy<'a, usize> {
    let random = move |limit| draw(&mut stream.replace(stream.get() + 1), limit);
    let show = move |at: &usize| {
        let names = site.buttons[*at].iter().map(|(name, _)| name.as_str());
        let toss = (noise == "coin" && *at < 2).then_some("toss");
        let page = page(&word(*at), toss.into_iter().chain(names)).text(&site.texts[*at]);
        match noise {
            "clock" => page.text(format!("Up for {} s", stream.replace(stream.get() + 1) / 7)),
            "id" => page.text(format!("Order {:x} is placed", random(1 << 24))),
            "toast" if random(3) == 0 => page.text("Saved"),
            "shuffle" => {
                let mut fruit = vec!["apple", "pear", "plum", "fig", "lime", "date", "kiwi"];
                (1..=7).rev().fold(page, |page, left| page.text(fruit.remove(random(left))))
            }
            _ => page,
        }
    };
    toy(show, move |at, key| match site.buttons[*at].iter().find(|(name, _)| name == key) {
        Some((_, next)) => set(at, *next),
        None if key == "toss" => set(at, 1 + random(2)),
        None => Did::Fine,
    })
}

#[test]
fn noise_raises_no_alarm_and_leaves_the_rest_checked() {
    for noise in ["clock", "id", "toast", "shuffle", "coin"] {
        for seed in (0..8).chain([9, 18, 63, 66, 69]) {
            let (site, stream) = (Site::random(seed), Cell::new(seed << 24));
            let baseline = accept(noisy(&site, noise, &stream));
            let kept: usize = baseline.states.values().map(|state| state.outcomes.len()).sum();
            assert!(kept > site.buttons.concat().len(), "{noise} {seed}: {}", baseline.to_text());
            for _ in 0..4 {
                assert_eq!(changes(noisy(&site, noise, &stream), &baseline), [], "{noise} {seed}");
            }
            let build = site.with(|site| site.texts[3] = "Oops".into());
            let found = changes(noisy(&build, noise, &stream), &baseline);
            let actual: Vec<_> = found.iter().flat_map(|change| &change.actual).collect();
            assert_eq!(actual, ["text Oops"], "{noise} {seed}: {found:?}");
        }
    }
}
