//! `statewalk review`, in a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::sync::{Arc, Mutex};
use std::thread;

use rustix::process::Signal;
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use super::{CHECK, FILE, SHOP, accepted, assert_holds, changes, edit, explored};
use crate::support::{Running, Scratch, wait_until};

const REVIEW: [&str; 4] = ["review", "statewalk-run", "--baseline", FILE];
const PROMPT: &str = "? for help: ";

struct Review<'a> {
    running: Running<'a>,
    keyboard: File,
    screen: Arc<Mutex<Vec<u8>>>,
    /// How much of the screen has been answered.
    read: usize,
}

impl<'a> Review<'a> {
    fn start(scratch: &'a Scratch) -> Self {
        let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        rustix::io::fcntl_setfd(&master, rustix::io::FdFlags::CLOEXEC).unwrap();
        grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
        let name = ptsname(&master, Vec::new()).unwrap();
        let name = std::ffi::OsStr::from_bytes(name.as_bytes());
        let terminal = File::options().read(true).write(true).open(name).unwrap();
        let running = scratch.start_in(terminal, &REVIEW);
        let (keyboard, screen) = (File::from(master), Arc::<Mutex<Vec<u8>>>::default());
        let (mut output, shown) = (keyboard.try_clone().unwrap(), screen.clone());
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut bytes) {
                shown.lock().unwrap().extend(&bytes[..length]);
            }
        });
        Self { running, keyboard, screen, read: 0 }
    }

    /// What was printed up to the next prompt. `None` if the review has closed instead.
    fn question(&mut self) -> Option<String> {
        let mut news = String::new();
        wait_until("review asks or ends", || {
            news = String::from_utf8_lossy(&self.screen.lock().unwrap()[self.read..]).into();
            let has_closed = news.contains("app.baseline is") || self.running.has_ended();
            news.ends_with(PROMPT) || has_closed
        });
        println!("{news}");
        self.read += news.len();
        news.ends_with(PROMPT).then_some(news)
    }

    /// Answers each question by its text, and returns them all.
    fn answer(mut self, mut reply: impl FnMut(&str) -> &'static str) -> Vec<String> {
        let mut questions = Vec::new();
        while let Some(question) = self.question() {
            writeln!(self.keyboard, "{}", reply(&question)).unwrap();
            questions.push(question);
        }
        self.running.finish().exits(0);
        questions
    }
}

#[test]
fn without_a_terminal_review_names_accept() {
    Scratch::new().run(&REVIEW).fails_saying(2, &["not a terminal", "statewalk accept"]);
}

#[test]
fn a_rejected_outcome_fails_until_it_is_fixed() {
    let scratch = explored(&SHOP.replace("Thank you", "Error \\x1b[2J"));
    let is_bad = |question: &str| question.contains("+ text Error");
    let questions = Review::start(&scratch).answer(|text| if is_bad(text) { "r" } else { "a" });
    let bad = questions.iter().find(|question| is_bad(question)).unwrap();
    assert_holds(bad, &["2. click button \"Pay\"", "\x1b[31m      - text Two apples\x1b[0m"]);
    assert!(!bad.contains("\x1b[2J"));

    let ran = scratch.run(&CHECK).exits(1);
    assert_eq!(changes(&ran).len(), 1);
    assert_holds(&ran.stdout, &["rejected in a review", "text Error"]);
    edit(&scratch, "Error \\x1b[2J", "Thank you");
    scratch.run(&CHECK).exits(0);
}

#[test]
fn quitting_saves_the_answers_so_far_and_the_next_review_asks_only_the_rest() {
    let scratch = explored(SHOP);
    let mut replies = ["what", "a", "s", "q"].into_iter();
    let questions = Review::start(&scratch).answer(|_| replies.next().unwrap());
    assert_holds(&questions[0], &["[1/10]"]);
    assert_holds(&questions[1], &["Ctrl-C saves nothing"]);
    assert_holds(&scratch.read(FILE), &["unreviewed"]);

    let questions = Review::start(&scratch).answer(|_| "A");
    assert_holds(&questions[0], &["[1/9]"]);
    assert_eq!(questions.len(), 4, "one for each screen");
    assert!(!scratch.read(FILE).contains("unreviewed"));
}

#[test]
fn a_change_fails_on_when_it_is_rejected_and_ctrl_c_saves_no_answer() {
    let scratch = accepted(SHOP);
    let before = scratch.read(FILE);
    edit(&scratch, "Thank you", "Card declined");
    edit(&scratch, "Ask at the till", "Ring the bell");
    let mut review = Review::start(&scratch);
    review.question().unwrap();
    writeln!(review.keyboard, "a").unwrap();
    review.question().unwrap();
    review.running.signal(Signal::INT);
    review.running.finish().exits(130);
    assert_eq!(scratch.read(FILE), before);

    Review::start(&scratch).answer(|text| if text.contains("declined") { "r" } else { "a" });
    let found = changes(&scratch.run(&CHECK).exits(1));
    assert_eq!(found.len(), 1);
    assert_holds(&found[0], &["Card declined"]);
}
