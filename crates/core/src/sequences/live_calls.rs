//! Which calls are still tried. One that keeps hanging, exiting or exhausting the heap is retired.

use super::{Alphabet, Call, CallId, OperationKind, Skipped};

/// After this many fatal endings of an operation, each further one retires its call.
const MAX_FATAL_BEFORE_RETIRING_A_CALL: u32 = 2;
const MAX_FATAL_BEFORE_RETIRING_AN_OPERATION: u32 = 4;

pub(super) struct LiveCalls {
    is_retired: Vec<bool>,
    fatal_endings: Vec<u32>,
    pub skipped: Vec<Skipped>,
    /// Some calls were given up on the way, and with them any states that they lead to.
    pub has_gaps: bool,
}

impl LiveCalls {
    pub fn new(alphabet: &Alphabet) -> Self {
        Self {
            is_retired: vec![false; alphabet.calls.len()],
            fatal_endings: vec![0; alphabet.operations.len()],
            skipped: alphabet.skipped.clone(),
            has_gaps: false,
        }
    }

    pub fn live(&self, alphabet: &Alphabet, creators: bool) -> Vec<CallId> {
        let creates = |call: CallId| alphabet.operation_of(call).kind != OperationKind::Method;
        let all = 0..alphabet.calls.len() as CallId;
        all.filter(|call| creates(*call) == creators && !self.is_retired[*call as usize]).collect()
    }

    /// A route that holds a retired extreme argument is not followed again.
    pub fn allows(&self, alphabet: &Alphabet, route: &[CallId]) -> bool {
        !route.iter().any(|call| self.is_retired[*call as usize] && alphabet.call(*call).is_extreme)
    }

    pub fn record_fatal(&mut self, alphabet: &Alphabet, route: &[CallId], last: CallId) {
        let calls = route.iter().chain([&last]).map(|call| alphabet.call(*call));
        if let Some(extreme) = calls.rev().find(|call| call.is_extreme) {
            let signature = &alphabet.operations[extreme.operation].signature;
            let what = format!("{signature} with extreme arguments");
            let why = format!("{} took too much time or memory", extreme.label);
            let is_alike = |call: &Call| call.operation == extreme.operation && call.is_extreme;
            return self.retire(alphabet.calls.iter().map(is_alike), what, why);
        }
        let call = alphabet.call(last);
        self.fatal_endings[call.operation] += 1;
        let why = "it kept hanging, exiting or running out of memory, so it was not tried in later states";
        if self.fatal_endings[call.operation] >= MAX_FATAL_BEFORE_RETIRING_AN_OPERATION {
            let affected = alphabet.calls.iter().map(|other| other.operation == call.operation);
            self.retire(affected, alphabet.operation_of(last).signature.clone(), why.into());
        } else if self.fatal_endings[call.operation] >= MAX_FATAL_BEFORE_RETIRING_A_CALL {
            self.retire((0..).map(|other| other == last), call.label.clone(), why.into());
        }
    }

    pub fn record_diverged(&mut self) {
        let why = "they did not go the same way when they were run again";
        self.skip("what follows some sequences".into(), why.into());
    }

    fn retire(&mut self, which: impl Iterator<Item = bool>, what: String, why: String) {
        self.is_retired.iter_mut().zip(which).for_each(|(retired, now)| *retired |= now);
        self.skip(what, why);
    }

    fn skip(&mut self, what: String, why: String) {
        self.has_gaps = true;
        if self.skipped.iter().all(|earlier| earlier.what != what) {
            self.skipped.push(Skipped { what, why });
        }
    }
}
