//! Staying signed in, and saying so when that fails.
