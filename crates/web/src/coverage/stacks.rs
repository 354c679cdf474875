//! Rewrites the lines of a stack to name the user's own files and functions.

use statewalk_core::screen::mask;
use statewalk_core::{Fault, Fingerprint};

use super::script::Script;
use super::{Identity, Position, Tally};

const MAX_CAUSES: usize = 1000;

impl Tally {
    /// Whether one of the faults is new and passes through a mapped script. The functions of a
    /// script are known only from its coverage, which costs too much to take for every sighting.
    pub fn needs_functions_for(&self, faults: &[Fault]) -> bool {
        let new =
            faults.iter().filter(|fault| !self.causes.contains(&Fingerprint::of(&fault.cause)));
        self.causes.len() < MAX_CAUSES
            && new.flat_map(|fault| &fault.stack).any(|line| self.map_line(line).is_some())
    }

    /// Changes nothing but the stacks, so that an id is the same with or without a map.
    pub fn map_stacks(&mut self, faults: &mut [Fault]) {
        for fault in faults {
            if self.causes.len() < MAX_CAUSES {
                self.causes.insert(Fingerprint::of(&fault.cause));
            }
            for line in &mut fault.stack {
                if let Some(mapped) = self.map_line(line) {
                    *line = mapped;
                }
            }
        }
    }

    /// Reads and writes `function (file:line:column)`.
    fn map_line(&self, line: &str) -> Option<String> {
        let (function, place) = line.strip_suffix(')')?.split_once(" (")?;
        let mut fields = place.rsplitn(3, ':');
        let mut from_zero = || fields.next()?.parse::<u32>().ok()?.checked_sub(1);
        let place = Position { column: from_zero()?, line: from_zero()? };
        let file = fields.next()?;
        // An inline script is known by the route of its page.
        let mut scripts = self.scripts_in(file.into()).chain(self.scripts_in(mask::route(file)));
        scripts.find_map(|script| {
            let offset = script.layout.offset(place)?;
            let (source, Position { line, column }) = script.layout.position(offset)?;
            let file = &script.layout.sources.get(source as usize)?.name;
            // The engine writes `new`, `async` or a class before the name.
            let name = function.rsplit(['.', ' ']).next()?;
            let prefix = function.strip_suffix(name)?;
            let name = script.original_name(offset, name).unwrap_or(name);
            Some(format!(
                "{prefix}{name} ({file}:{}:{})",
                u64::from(line) + 1,
                u64::from(column) + 1
            ))
        })
    }

    fn scripts_in(&self, file: String) -> impl Iterator<Item = &Script> {
        let first = Identity { file: file.clone(), part: Fingerprint::default(), length: 0 };
        let scripts = self.scripts.range(first..);
        scripts.take_while(move |(identity, _)| identity.file == file).map(|(_, script)| script)
    }
}
