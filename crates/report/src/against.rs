//! What a comparison with an old build has shown besides its changes, as lists that every format words alike.

use statewalk_core::Record;
use statewalk_core::baseline::{ChangedCode, Checked, Sighting};

use crate::words::{count, number};

/// A titled list of lines, which hold the app's text.
pub struct List {
    pub title: &'static str,
    pub lines: Vec<String>,
    /// A reviewer should read it, so that it is shown in short formats too.
    pub is_important: bool,
}

/// Those that are not empty.
pub fn comparison_lists(record: &Record) -> Vec<List> {
    let Some(against) = record.against() else { return Vec::new() };
    let code = |has_run: bool| {
        let all = against.changed_code.iter().flatten();
        all.filter(|code| code.has_run == has_run).map(place_of).collect()
    };
    let sightings = |all: &[Sighting]| all.iter().map(with_last_step).collect();
    let lists = [
        ("Only in the new build", sightings(&against.additions), true),
        ("Fixed: only the old build fails so", sightings(&against.fixed), true),
        ("Changed code that was never reached", code(false), true),
        ("Changed code that ran", code(true), false),
        ("Other differences, which fail no run by themselves", sightings(&against.noise), false),
    ];
    let lists = lists.map(|(title, lines, is_important)| List { title, lines, is_important });
    lists.into_iter().filter(|list| !list.lines.is_empty()).collect()
}

/// How much was compared, and how much of the changed code ran.
pub fn comparison_extent(record: &Record) -> Option<String> {
    let (checked, against) = (record.checked.as_ref()?, record.against()?);
    let alike = count((checked.tally.confirmed + checked.tally.predicted) as usize, "outcome");
    let code = against.changed_code.as_ref().map(|all| match all.len() {
        0 => " No changed function was found in the code that was loaded.".into(),
        changed => {
            let ran = all.iter().filter(|code| code.has_run).count();
            format!(" The run reached {ran} of {}.", count(changed, "changed function"))
        }
    });
    Some(format!("The builds agree in {alike}.{}", code.unwrap_or_default()))
}

/// The same for a baseline.
pub(crate) fn check_extent(Checked { tally, unchecked, .. }: &Checked) -> String {
    let [alike, asked, unchecked] =
        [tally.confirmed + tally.predicted, tally.asked, *unchecked].map(number);
    format!("Results of steps: {alike} as before, {asked} new or changed, {unchecked} not checked.")
}

fn with_last_step(Sighting { what, steps }: &Sighting) -> String {
    steps.last().map_or_else(|| what.clone(), |last| format!("{what}, after {}", last.label))
}

fn place_of(ChangedCode { name, file, line, .. }: &ChangedCode) -> String {
    let name = if name.is_empty() { "(anonymous)" } else { name };
    if *line == 0 { format!("{name} ({file})") } else { format!("{name} ({file}:{line})") }
}
