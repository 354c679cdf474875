//! Which processes are the app's.

use rustc_hash::FxHashSet;

use super::Line;

/// A manifest can give a process any name, and Flutter logs under nothing but an id. So both are
/// learned from the line that Android logs as it starts a process.
pub(crate) struct Processes {
    pub(super) package: String,
    names: FxHashSet<String>,
    ids: FxHashSet<u32>,
}

impl Processes {
    pub fn of(package: &str) -> Self {
        Self { package: package.into(), names: FxHashSet::default(), ids: FxHashSet::default() }
    }

    pub fn learn(&mut self, log: &str) {
        let lines = log.lines().filter_map(Line::parse).filter(|it| it.tag == "ActivityManager");
        for start in lines.filter_map(|line| Start::parse(line.message)) {
            // A WebView's renderer is started for a service in the app's name, as an isolated user.
            let is_for_the_app = start.package == Some(&self.package) && !start.is_isolated;
            if is_for_the_app || self.has_name(start.name) {
                self.names.insert(start.name.into());
                self.ids.insert(start.id);
            } else {
                // Ids are used again.
                self.ids.remove(&start.id);
            }
        }
    }

    pub fn has_any(&self) -> bool {
        !self.names.is_empty()
    }

    /// `com.acme`, `com.acme:sync` or one that was learned, but not `com.acme.other`.
    pub fn has_name(&self, process: &str) -> bool {
        process.split(':').next() == Some(&self.package) || self.names.contains(process)
    }

    pub(super) fn has_id(&self, id: u32) -> bool {
        self.ids.contains(&id)
    }
}

struct Start<'a> {
    id: u32,
    name: &'a str,
    /// That of the component which it is started for.
    package: Option<&'a str>,
    is_isolated: bool,
}

impl<'a> Start<'a> {
    /// From `Start proc 4321:NAME/u0a142 for service {com.acme/com.acme.Sync}`, or on Android 5.0
    /// `Start proc NAME for service com.acme/.Sync: pid=4321 uid=10142`.
    fn parse(message: &'a str) -> Option<Self> {
        let (process, purpose) = message.strip_prefix("Start proc ")?.split_once(" for ")?;
        let (process, user) = process.split_once('/').unwrap_or((process, ""));
        let (id, name) = match purpose.split_once(" pid=") {
            Some((_, rest)) => (rest.split(' ').next()?, process),
            None => process.split_once(':')?,
        };
        let package = purpose.split_once('/').and_then(|(head, _)| head.rsplit([' ', '{']).next());
        Some(Self { id: id.parse().ok()?, name, package, is_isolated: user.contains('i') })
    }
}
