//! Makes a failing sequence shorter until no step can go.

/// The answer to "does this candidate still fail in the same way?".
pub(crate) enum Trial<S> {
    /// Yes, by these steps, which may be fewer than were asked for.
    Fails(Vec<S>),
    Passes,
    /// The budget allows no more trials.
    Unaffordable,
}

/// Returns whether it finished, so that no single step and no two neighbours can go.
///
/// `trial` sees each shorter failing sequence as it is found, and so can keep the best one.
pub(crate) fn shrink<S: Clone + PartialEq, E>(
    mut steps: Vec<S>,
    mut trial: impl FnMut(&[S]) -> Result<Trial<S>, E>,
) -> Result<bool, E> {
    let mut passed: Vec<Vec<S>> = Vec::new();
    loop {
        let length = steps.len();
        let halves = std::iter::successors(Some(length / 2), |width| Some(width / 2));
        for width in halves.take_while(|width| *width > 2).chain([2, 1]) {
            // Pairs slide by one, since "open, close" can only go together.
            let stride = if width == 2 { 1 } else { width };
            let mut start = 0;
            while start + width <= steps.len() {
                let candidate = [&steps[..start], &steps[start + width..]].concat();
                if passed.contains(&candidate) {
                    start += stride;
                    continue;
                }
                match trial(&candidate)? {
                    Trial::Fails(shorter) => steps = shorter,
                    Trial::Passes => passed.push(candidate),
                    Trial::Unaffordable => return Ok(false),
                }
            }
        }
        if steps.len() == length {
            return Ok(true);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn shrunk(steps: &[u8], fails: impl Fn(&[u8]) -> bool) -> Vec<u8> {
        let mut best = steps.to_vec();
        let finished = shrink::<_, Infallible>(best.clone(), |candidate| {
            if !fails(candidate) {
                return Ok(Trial::Passes);
            }
            best = candidate.to_vec();
            Ok(Trial::Fails(best.clone()))
        });
        assert_eq!(finished, Ok(true));
        best
    }

    #[test]
    fn steps_that_undo_each_other_go_together() {
        let toggled_back = |steps: &[u8]| steps.iter().filter(|step| **step == 0).count() % 2 == 0;
        let fails = |steps: &[u8]| toggled_back(steps) && steps.contains(&1) && steps.contains(&2);
        assert_eq!(shrunk(&[1, 0, 0, 2], fails), [1, 2]);
    }

    #[test]
    fn it_says_when_the_budget_cut_it_short() {
        assert_eq!(shrink::<_, Infallible>(vec![1, 2], |_| Ok(Trial::Unaffordable)), Ok(false));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn exactly_the_needed_steps_remain(steps in prop::collection::vec((0u8..9, any::<bool>()), 0..40)) {
            let needed: Vec<u8> = steps.iter().filter(|step| step.1).map(|step| step.0).collect();
            let all: Vec<u8> = steps.iter().map(|step| step.0).collect();
            let holds_the_needed = |candidate: &[u8]| {
                let mut rest = candidate.iter();
                needed.iter().all(|step| rest.any(|other| other == step))
            };
            prop_assert_eq!(shrunk(&all, holds_the_needed), needed);
        }
    }
}
