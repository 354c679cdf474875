//! An app with one account and cookie sessions, in front of whatever a test wants to guard.

use super::server::{Reply, Request, Server};

pub const PASSWORD: &str = "tulip&Quartz 7319";
/// As a form sends it.
const SENT_PASSWORD: &str = "tulip%26Quartz+7319";
/// The header that basic auth makes of the name and the password.
pub const BASIC: &str = "Basic YWRhOnR1bGlwJlF1YXJ0eiA3MzE5";
pub const WITH_PASSWORD: [(&str, &str); 1] = [("STATEWALK_PASSWORD", PASSWORD)];
pub const LOGIN: [&str; 2] = ["--login", "ada"];

pub fn has_credentials(request: &Request) -> bool {
    let has = |field: &str| request.body.split('&').any(|sent| sent == field);
    request.method == "POST" && has("user=ada") && has(&format!("password={SENT_PASSWORD}"))
}

/// Requests that each session may still make.
#[derive(Default)]
pub struct Sessions(Vec<usize>);

impl Sessions {
    pub fn open(&mut self, requests: usize) -> Reply {
        self.0.push(requests);
        let cookie = format!("session=ticket-{}; Path=/; HttpOnly", self.0.len() - 1);
        Reply::redirect("/").header("Set-Cookie", &cookie)
    }

    pub fn admit(&mut self, request: &Request) -> bool {
        let mut cookies = request.header("cookie").split("; ");
        let number =
            cookies.find_map(|cookie| cookie.strip_prefix("session=ticket-")?.parse().ok());
        let left = number.and_then(|number: usize| self.0.get_mut(number));
        left.filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    }
}

/// Sends strangers to the page `door`, and lets `inside` answer those who are signed in.
pub fn guarded(
    door: &str,
    inside: impl FnMut(&Request) -> Option<Reply> + Send + 'static,
) -> Server {
    guarded_for(usize::MAX, door, inside)
}

/// As `guarded`, but each session is dropped after so many requests.
pub fn guarded_for(
    requests: usize,
    door: &str,
    mut inside: impl FnMut(&Request) -> Option<Reply> + Send + 'static,
) -> Server {
    let door = format!("/site/{door}.html");
    let mut sessions = Sessions::default();
    Server::with(move |request| match request.path() {
        "/session" if has_credentials(request) => Some(sessions.open(requests)),
        "/session" => Some(Reply::page("site/sign_in", &[("Sign in<", "Wrong password<")])),
        path if path == door => None,
        "/site/sign_in.html" | "/empty.html" | "/favicon.ico" | "/delay/200" => None,
        _ if sessions.admit(request) => inside(request),
        _ => Some(Reply::redirect(&door)),
    })
}

/// A front page that links to the goal.
pub fn home(request: &Request) -> Option<Reply> {
    (request.path() == "/").then(|| Reply::page("site/home", &[]))
}
