//! The engine, run on toy apps whose answers are known.
#![cfg(test)]

mod endings;
mod findings;
mod states;
mod toy;
mod walking;
