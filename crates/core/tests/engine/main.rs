//! The engine, run on toy apps whose answers are known.
#![cfg(test)]

mod baselines;
mod class_baselines;
mod classes;
mod endings;
mod findings;
mod resuming;
mod rewards;
mod states;
mod toy;
mod verdicts;
mod walking;
mod workers;
