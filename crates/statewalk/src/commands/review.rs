//! The prompts of `statewalk review`, one for each new or changed outcome.

use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use statewalk_core::baseline::{Answer, Question, Topic};

use crate::exit::Error;
use crate::interrupt;
use crate::output::results::{print_difference, print_labels};
use crate::output::terminal::{Colour, first_line, prompt, say, say_in};

pub const MAX_LINES_SHOWN: usize = 20;
const HELP: &str = "  a  accept: this is right. An accepted finding is known, and fails no run
  r  reject: this is wrong, and fails each check until it is fixed
  s  skip: ask again at the next review
  A, R, S  the same for this and the rest of its group
  d  show all of the difference
  q  quit, and save the answers so far. Ctrl-C saves nothing";

/// The answers to the first questions: to all, unless the person quits.
pub fn ask(questions: &[Question]) -> Result<Vec<Answer>, Error> {
    let mut answers = Vec::new();
    if questions.is_empty() {
        return Ok(answers);
    }
    let lines = typed_lines();
    while let Some(question) = questions.get(answers.len()) {
        let rest = questions[answers.len()..].iter();
        let in_group = rest.take_while(|other| other.group == question.group).count();
        let (number, all) = (answers.len() + 1, questions.len());
        say(&format!("\n[{number}/{all}] {}", first_line(&question.group)));
        show(question, MAX_LINES_SHOWN);
        let for_group =
            if in_group > 1 { format!(", A/R/S for these {in_group}") } else { String::new() };
        let (answer, times) = loop {
            prompt(&format!("[a]ccept, [r]eject, [s]kip{for_group}, [q]uit, ? for help: "));
            match next_line(&lines)?.as_deref().map_or("quit", str::trim) {
                "a" | "accept" => break (Answer::Accept, 1),
                "r" | "reject" => break (Answer::Reject, 1),
                "s" | "skip" => break (Answer::Skip, 1),
                "A" => break (Answer::Accept, in_group),
                "R" => break (Answer::Reject, in_group),
                "S" => break (Answer::Skip, in_group),
                "d" => show(question, usize::MAX),
                "q" | "Q" | "quit" => return Ok(answers),
                _ => say(HELP),
            }
        };
        answers.extend(vec![answer; times]);
    }
    Ok(answers)
}

pub fn show(question: &Question, most: usize) {
    print_labels(&question.steps, most);
    let difference = &question.difference;
    if let Topic::Finding(_) | Topic::NewFinding(_) | Topic::Regression(_) = question.topic {
        say("    fails with:");
        let lines = difference.extra.iter().flat_map(|text| text.lines()).take(most);
        return lines.for_each(|line| say_in(Colour::Red, &format!("      {line}")));
    }
    say(match question.topic {
        Topic::New(_) if difference.is_empty() => "    changes nothing that shows",
        Topic::New(_) if difference.missing.is_empty() => "    gives (+):",
        Topic::New(_) => "    takes away (-) and gives (+):",
        _ => "    was (-), and is now (+):",
    });
    print_difference(&difference.missing, &difference.extra, most);
}

/// Read on a thread of their own, since Ctrl-C does not end a read.
fn typed_lines() -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        let mut typed = io::BufRead::split(io::stdin().lock(), b'\n').map_while(Result::ok);
        typed.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
    });
    lines
}

/// `None` at the end of the input.
fn next_line(lines: &Receiver<String>) -> Result<Option<String>, Error> {
    while !interrupt::has_happened() {
        match lines.recv_timeout(Duration::from_millis(50)) {
            Err(RecvTimeoutError::Timeout) => {}
            line => return Ok(line.ok()),
        }
    }
    Err(Error::Interrupted)
}
