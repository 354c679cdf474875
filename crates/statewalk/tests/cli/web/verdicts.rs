//! Passed, failed or inconclusive, each beside a twin that gets another verdict.
