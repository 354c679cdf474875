//! Tests of the readers, on made-up input and on recordings of real devices.

mod apk;
mod dump;
mod focus;
mod logcat;
mod picture;
mod recorded;
mod screen;

use super::Dump;

fn dump_of(nodes: &str) -> Dump {
    Dump::parse(format!("<hierarchy rotation='0'>{nodes}</hierarchy>").as_bytes()).unwrap()
}
