//! Words the commands that reports print, so that they work as pasted where statewalk ran.

use std::env;
use std::path::Path;

use serde::Deserialize;
use statewalk_core::Record;
use statewalk_heuristics::secrets::MARK;
use statewalk_report::Commands;

use super::terminal::shell_word;
use crate::targets::profile::Profile;

pub fn commands_for(record: &Record, run: &Path, profile: &Profile) -> Commands {
    let info = &record.info;
    let options = Vec::<String>::deserialize(&info.settings["needs"]).unwrap_or_default();
    let needs = options.iter().map(|option| match option.as_str() {
        "--login" => "the password in STATEWALK_PASSWORD".into(),
        "--storage-state" => "the file that --storage-state named".into(),
        key if key.starts_with('[') => format!("the config's {key}"),
        flag => format!("{flag} again unless the config has it"),
    });
    let url =
        info.subject.contains(MARK).then(|| "--url with the whole address, token included".into());
    let tests = record
        .findings
        .iter()
        .filter_map(|it| Some((it.id.clone(), (profile.test_of)(record, it)?)));
    Commands {
        run: word(run),
        baseline: info.baseline().map(|file| word(file.as_ref())),
        flags: info
            .config()
            .map(|file| format!(" --config {}", word(file.as_ref())))
            .unwrap_or_default(),
        needs: [profile.replay_needs.to_owned()].into_iter().chain(needs).chain(url).collect(),
        tests: tests.collect(),
    }
}

/// From the working directory, so that it still holds in another checkout.
fn word(path: &Path) -> String {
    let path = path.strip_prefix(env::current_dir().unwrap_or_default()).unwrap_or(path);
    let text = path.to_string_lossy();
    let text =
        if text.is_empty() || text.starts_with('-') { format!("./{text}") } else { text.into() };
    shell_word(&text, |letter| letter.is_alphanumeric() || "/._-+".contains(letter))
}
