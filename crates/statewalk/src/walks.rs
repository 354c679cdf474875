//! What is printed of each class that was walked.

use statewalk_core::walk::{Skipped, Walk};
use statewalk_core::{Category, Record};

use crate::terminal::say;

const MOST_DEPTHS_SHOWN: usize = 12;

pub fn print(record: &Record) {
    for walk in &record.walks {
        say(&format!("\n{}", walk.name));
        print_categories(walk);
        let mut counts: Vec<String> =
            walk.depths.iter().take(MOST_DEPTHS_SHOWN).map(|depth| depth.run.to_string()).collect();
        if walk.depths.len() > MOST_DEPTHS_SHOWN {
            counts.push(format!("… to depth {}", walk.depths.len() - 1));
        }
        say(&format!("  Sequences by depth: {}", counts.join(", ")));
        say(&format!("  {}", walk.extent()));
        walk.skipped.iter().for_each(|skipped| print_skipped("  Skipped", skipped));
    }
    record.passed_over.iter().for_each(|class| print_skipped("\nPassed over", class));
}

fn print_categories(walk: &Walk) {
    for operation in &walk.operations {
        let category = match operation.category {
            Some(Category::Constructor) => "constructor",
            Some(Category::Transformer) => "transformer",
            Some(Category::Observer) => "observer",
            None => "unknown",
        };
        say(&format!("    {category:<12} {}", operation.signature));
    }
}

fn print_skipped(verb: &str, Skipped { what, why }: &Skipped) {
    say(&format!("{verb} {what}: {why}."));
}
