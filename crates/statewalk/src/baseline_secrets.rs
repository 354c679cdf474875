//! Hides the keys in a baseline. One from an earlier release holds what the drivers now scrub, and
//! would otherwise differ from an app that has not changed.

use statewalk_core::baseline::{Baseline, WILDCARD};
use statewalk_heuristics::Secrets;
use statewalk_heuristics::secrets::{MARK, keys_in_lines, tokens_in_url};

/// Recording has masked the most random parts of a key, as in `<*>.<*>.<*>` for a JWT. With this in
/// each wildcard's place it has its shape again, whichever part that was.
const SAMPLE: &str = "eyJ0a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6";

/// The subject stays whole, so that such a baseline still opens its app.
pub fn hide(baseline: &mut Baseline) {
    // What a class returns is compared as it is.
    if baseline.target == "java" {
        return;
    }
    // Android's driver scrubs each text before they are put together, and so may find fewer keys.
    let is_exact = baseline.target == "web";
    let mut secrets = Secrets::default();
    let tokens = tokens_in_url(&baseline.subject).into_iter().flat_map(|token| token.secrets);
    secrets.add(&Vec::from_iter(tokens));
    let scrubbed = |mut text: String| {
        secrets.scrub(&mut text);
        text
    };
    let hide_in = |lines: &mut [String], keys: &[String]| {
        for line in lines {
            let mark = if is_exact && !line.contains(WILDCARD) { MARK } else { WILDCARD };
            let hidden = line.split(MARK).map(|piece| {
                let piece = keys.iter().fold(filled(piece), |piece, key| piece.replace(key, MARK));
                scrubbed(piece).replace(MARK, mark).replace(SAMPLE, WILDCARD)
            });
            *line = Vec::from_iter(hidden).join(MARK);
        }
    };

    let mut all_keys = Vec::new();
    for stop in baseline.tours.iter_mut().flat_map(|tour| &mut tour.stops) {
        let keys = keys_in_lines(&Vec::from_iter(stop.lines.iter().map(|line| filled(line))));
        hide_in(&mut stop.lines, &keys);
        secrets.scrub(&mut stop.key);
        secrets.scrub(&mut stop.state);
        all_keys.extend(keys);
    }
    all_keys.sort();
    all_keys.dedup();
    for (name, mut state) in std::mem::take(&mut baseline.states) {
        hide_in(&mut state.reach, &all_keys);
        for (key, mut outcome) in std::mem::take(&mut state.outcomes) {
            hide_in(std::slice::from_mut(&mut outcome.label), &all_keys);
            outcome.leads_to = outcome.leads_to.map(scrubbed);
            state.outcomes.insert(scrubbed(key), outcome);
        }
        baseline.states.insert(scrubbed(name), state);
    }
    let mut volatile_lines = Vec::from_iter(std::mem::take(&mut baseline.volatile_lines));
    hide_in(&mut volatile_lines, &all_keys);
    baseline.volatile_lines.extend(volatile_lines);
    for mut finding in std::mem::take(&mut baseline.findings) {
        secrets.scrub(&mut finding.message);
        finding.after.iter_mut().for_each(|key| _ = secrets.scrub(key));
        baseline.findings.insert(finding);
    }
}

fn filled(line: &str) -> String {
    line.replace(WILDCARD, SAMPLE)
}
