//! What several formats need to know of a run that walked classes.

use statewalk_core::Record;
use statewalk_core::sequences::{Depth, Walk};

pub(crate) fn is_package(record: &Record) -> bool {
    record.info.subject.ends_with('*')
}

/// The class's name without its package.
pub(crate) fn short_name(walk: &Walk) -> &str {
    walk.name.rsplit_once('.').map_or(&walk.name, |(_, name)| name)
}

pub(crate) fn total<'a>(depths: impl IntoIterator<Item = &'a Depth>) -> Depth {
    depths.into_iter().fold(Depth::default(), |sum, depth| Depth {
        run: sum.run + depth.run,
        threw: sum.threw + depth.threw,
        known: sum.known + depth.known,
    })
}
