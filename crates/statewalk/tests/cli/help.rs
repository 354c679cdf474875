//! `--help` starts with the few flags that most people need.

use std::iter;

use crate::support::Scratch;

/// With `--verbose` and `--help`.
const MAX_FLAGS_IN_A_GROUP: usize = 10;

/// The help of a command such as `model train`, whatever terminal the tests run in.
pub fn text(command: &str) -> String {
    let arguments = Vec::from_iter(command.split_whitespace().chain(["--help"]));
    let variables = [("COLUMNS", "100"), ("NO_COLOR", "1")];
    let ran = Scratch::new().start_with(&variables, &arguments).finish();
    assert_eq!(ran.code, Some(0), "{command}: {}", ran.stderr);
    ran.stdout
}

/// Every command, in the order of the help. The first is empty, and stands for statewalk itself.
pub fn commands() -> Vec<String> {
    fn with_subcommands(command: &str) -> Vec<String> {
        let lists = sections(command).into_iter().filter(|(heading, _)| heading == "Commands");
        let names = lists.flat_map(|(_, names)| names).filter(|name| name != "help");
        let below = names.flat_map(|name| with_subcommands(format!("{command} {name}").trim()));
        iter::once(command.to_owned()).chain(below).collect()
    }
    with_subcommands("")
}

/// Each heading, with the first word of each of its entries.
fn sections(command: &str) -> Vec<(String, Vec<String>)> {
    let help = text(command);
    let mut sections = Vec::<(String, Vec<String>)>::new();
    for line in help.lines() {
        let indent = line.len() - line.trim_start().len();
        let mut words = line.split_whitespace().filter(|word| !word.ends_with(','));
        match (line.strip_suffix(':'), sections.last_mut()) {
            (Some(heading), _) if indent == 0 => sections.push((heading.into(), Vec::new())),
            (_, Some((_, entries))) if indent == 2 || indent == 6 => {
                entries.extend(words.next().map(String::from))
            }
            _ => {}
        }
    }
    sections
}

#[test]
fn the_common_flags_come_first() {
    let commands = [
        ("web", "--time --against --login --serve-command --browser --headed --out"),
        ("android", "--time --device --clear-data --out"),
        ("java", "--time --classpath --skip --out"),
        ("check", "--url --apk --classpath --time --out"),
        ("resume", "--time --actions --url"),
        ("replay", "--headed --url"),
        ("accept", "--baseline --only --url --mask"),
        ("review", "--baseline --url --mask"),
        ("export", "--to --every-transition --url"),
    ];
    for (command, common) in commands {
        let sections = sections(command);
        assert_eq!([&sections[0].0, &sections[1].0], ["Arguments", "Options"]);
        assert_eq!(sections[1].1.join(" "), format!("{common} --verbose... --help"));
        assert!(sections.len() > 3, "{command}");
    }
}

#[test]
fn no_command_has_a_long_list_of_flags() {
    let commands = commands();
    for command in &commands {
        for (heading, entries) in sections(command) {
            let is_short = heading == "Commands" || entries.len() <= MAX_FLAGS_IN_A_GROUP;
            assert!(is_short, "{command}, {heading}: {entries:?}");
        }
    }
    assert!(commands.len() > 15);
}
