//! The order of `--help`: the few flags that most people need, and then the rest in groups.

use clap::Command;

use crate::targets::Registry;

type Group = (&'static str, &'static [&'static str]);

/// For each shared command with many flags, those that stay under "Options".
const COMMON: [Group; 6] = [
    ("resume", &["time", "actions", "url"]),
    ("replay", &["headed", "url"]),
    ("accept", &["baseline", "only", "url", "mask"]),
    ("review", &["baseline", "url", "mask"]),
    ("check", &["url", "apk", "classpath", "time", "out"]),
    ("export", &["to", "every-transition", "url"]),
];

/// Flags by topic, whichever targets have them. One that is in no group stays under "Options".
const TOPICS: [Group; 6] = [
    ("The run", &["config", "actions", "seed", "workers", "cover-dependencies"]),
    (
        "Getting into the app",
        &[
            "login",
            "basic-auth",
            "cookie",
            "header",
            "storage-state",
            "session-storage",
            "allow-origin",
            "insecure",
            "serve-command",
            "reset-command",
        ],
    ),
    (
        "What to explore",
        &[
            "include",
            "exclude",
            "include-selector",
            "exclude-selector",
            "exclude-widget",
            "link",
            "depth",
            "generators",
            "object-methods",
            "inspect",
        ],
    ),
    ("What counts as a finding", &["fail-on", "ignore", "invariant", "hang-after"]),
    (
        "Comparing with an old build",
        &[
            "against",
            "against-serve-command",
            "against-reset-command",
            "against-storage-state",
            "against-cookie",
            "against-header",
        ],
    ),
    ("Baselines and CI", &["baseline", "mask", "mask-selector", "junit", "markdown"]),
];

/// It comes after the targets' own groups.
const LAST_TOPIC: Group = (
    "Strategy and states",
    &["strategy", "level", "compare-by", "state-depth", "model", "look-distance"],
);

pub fn with_groups(statewalk: Command, registry: &Registry) -> Command {
    let profiles = || registry.drivers().map(|driver| driver.profile());
    let own_groups = profiles().map(|profile| profile.flag_group);
    let groups = Vec::from_iter(TOPICS.into_iter().chain(own_groups).chain([LAST_TOPIC]));
    statewalk.mut_subcommands(|command| {
        let mut common =
            profiles().map(|profile| (profile.name, profile.common_flags)).chain(COMMON);
        match common.find(|(name, _)| *name == command.get_name()) {
            Some((_, common)) => grouped(command, common, &groups),
            None => command,
        }
    })
}

fn grouped(mut command: Command, common: &[&str], groups: &[Group]) -> Command {
    let rest = groups.iter().flat_map(|(heading, flags)| {
        flags.iter().filter(|flag| !common.contains(flag)).map(|flag| (Some(*heading), flag))
    });
    // clap lists the headings in the order of their first flags, and `mut_arg` moves a flag to the end.
    for (order, (heading, long)) in common.iter().map(|flag| (None, flag)).chain(rest).enumerate() {
        let flag = command.get_arguments().find(|flag| flag.get_long() == Some(long));
        if let Some(id) = flag.map(|flag| flag.get_id().clone()) {
            command = command.mut_arg(id, |flag| flag.help_heading(heading).display_order(order));
        }
    }
    command
}
