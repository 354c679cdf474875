//! The faults that a tab has seen since they were last taken, without duplicates.

use rustc_hash::FxHashMap;
use statewalk_core::{Doubt, Fault, Severity};

/// Per kind, so that the noise of one cannot push out another. A page that throws in a loop must
/// not fill the memory.
const MAX_FAULTS_OF_A_KIND: usize = 1000;
/// This many warnings of one family in one step are taken to have one cause. A guess.
const MIN_FAMILY: usize = 4;

/// A fault as the browser saw it, before the driver has excused, mapped and scrubbed it.
pub(crate) struct RawFault {
    pub fault: Fault,
    /// The number of the action whose request or timer caused it. See `Page::action_number`.
    pub action: u64,
    pub doubt: Option<Doubt>,
    /// What a warning shares with others that may have its cause, such as the folder of a URL.
    pub family: Option<String>,
    /// Set for an error in a document that lacks scripts of other sites.
    pub missing_scripts: Option<MissingScripts>,
    /// Set for an error that was caught, and is a fault only if it took the screen down: whether
    /// it got as far as the app's framework.
    pub reached_framework: Option<bool>,
}

pub(crate) struct MissingScripts {
    pub urls: Vec<String>,
    /// The script or page that threw.
    pub thrower: String,
}

impl RawFault {
    pub fn new(fault: Fault, action: u64, doubt: Option<Doubt>) -> Self {
        Self { fault, action, doubt, family: None, missing_scripts: None, reached_framework: None }
    }
}

#[derive(Default)]
pub(super) struct FaultLog {
    /// Each with the ids by which the browser may revoke its rejections. `None` if it cannot.
    kept: Vec<(RawFault, Option<Vec<u64>>)>,
    indices: FxHashMap<String, usize>,
    counts: FxHashMap<String, usize>,
}

impl FaultLog {
    pub fn add(&mut self, raw: RawFault, exception_id: Option<u64>) {
        let id = raw.fault.id();
        if let Some(&index) = self.indices.get(&id) {
            let (first, ids) = &mut self.kept[index];
            first.doubt = raw.doubt.and(first.doubt);
            first.reached_framework = first.reached_framework.max(raw.reached_framework);
            match (ids.as_mut(), exception_id) {
                (Some(ids), Some(id)) if ids.len() < MAX_FAULTS_OF_A_KIND => ids.push(id),
                _ => *ids = None,
            }
            return;
        }
        let count = self.counts.entry(raw.fault.kind.clone()).or_default();
        if *count < MAX_FAULTS_OF_A_KIND {
            *count += 1;
            self.indices.insert(id, self.kept.len());
            self.kept.push((raw, exception_id.map(|id| vec![id])));
        }
    }

    pub fn has_any(&self, kind: &str) -> bool {
        self.counts.contains_key(kind)
    }

    /// A rejection has found its handler late.
    pub fn revoke(&mut self, exception_id: u64) {
        let revocable = self.kept.iter_mut().filter_map(|(_, ids)| ids.as_mut());
        revocable.for_each(|ids| ids.retain(|id| *id != exception_id));
    }

    pub fn take(&mut self) -> Vec<RawFault> {
        let mut kept = std::mem::take(self).kept;
        kept.retain(|(_, ids)| ids.as_ref().is_none_or(|ids| !ids.is_empty()));
        let mut raw_faults = Vec::from_iter(kept.into_iter().map(|(raw, _)| raw));
        let mut sizes: FxHashMap<String, usize> = FxHashMap::default();
        for family in raw_faults.iter().filter_map(|raw| raw.family.clone()) {
            *sizes.entry(family).or_default() += 1;
        }
        for RawFault { fault, family, .. } in &mut raw_faults {
            let large = family.take().filter(|family| sizes[family] >= MIN_FAMILY);
            if let (Some(family), Severity::Warning) = (large, fault.severity) {
                fault.cause = family;
            }
        }
        raw_faults
    }
}
