//! CI systems obey commands that they find in a job's output: to set variables, upload files, fold
//! the log or pass the build. An app's text must not be able to give them.

/// GitHub reads the first after any indentation. The others are Buildkite's groups.
const AT_LINE_START: [&str; 5] = ["::", "--- ", "+++ ", "~~~ ", "^^^ "];
/// GitLab's and Travis's sections, and the attachments of Jenkins and GitLab.
const ANYWHERE: [&str; 5] =
    ["section_start:", "section_end:", "travis_fold:", "travis_time:", "[[ATTACHMENT|"];

/// The text with a backslash in each command, which people can still read.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let indented = line
            .trim_start_matches(|letter: char| letter.is_whitespace() || may_be_ignored(letter));
        escaped.push_str(&line[..line.len() - indented.len()]);
        let start = indented.chars().filter(|letter| !may_be_ignored(*letter)).take(4);
        let start: String = start.map(|letter| if letter == '\t' { ' ' } else { letter }).collect();
        if AT_LINE_START.iter().any(|command| start.starts_with(command)) {
            escaped.push('\\');
        }
        push_with_brackets_escaped(indented, &mut escaped);
    }
    ANYWHERE.iter().fold(escaped, |text, command| {
        let (word, sign) = command.split_at(command.len() - 1);
        text.replace(command, &format!("{word}\\{sign}"))
    })
}

/// `##[` of GitHub and Azure, `##vso[` and `##teamcity[` count anywhere in a line.
fn push_with_brackets_escaped(line: &str, escaped: &mut String) {
    let (mut previous, mut is_after_hashes) = (' ', false);
    for letter in line.chars() {
        if letter == '[' && is_after_hashes {
            escaped.push('\\');
        }
        escaped.push(letter);
        if !may_be_ignored(letter) {
            is_after_hashes = (previous == '#' && letter == '#')
                || (is_after_hashes && (letter.is_alphanumeric() || letter == '_'));
            previous = letter;
        }
    }
}

/// Runners that are written in .NET compare by culture, which passes over invisible characters.
fn may_be_ignored(letter: char) -> bool {
    !letter.is_ascii() && !letter.is_alphanumeric()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_command_is_escaped_once() {
        for expected in [
            "a\n  \\::add-mask::b",
            "\u{a0}\\:\u{200b}:error::a",
            "a ##\\[error]b ###vso\\[task.complete] ##teamcity\\[message]",
            "#\u{200b}#\\[error]",
            "\\--- a\n\\+++\tb\n\\~~~ c\n\\^^^ +++",
            "section_start\\:1:a [[ATTACHMENT\\|/a]]",
        ] {
            assert_eq!(escaped(&expected.replace('\\', "")), expected);
            assert_eq!(escaped(expected), expected);
        }
    }

    #[test]
    fn other_text_stays_as_it_is() {
        let text = "## statewalk: [a]\nList::add a[0] #b[c]\n---\n- a --- b\n  + é\n";
        assert_eq!(escaped(text), text);
    }
}
