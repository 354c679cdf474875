//! What is printed of each class that was walked.

use statewalk_core::sequences::{Skipped, Strategy, Walk};
use statewalk_core::{Category, Record};

use crate::terminal::say;

const MAX_DEPTHS_SHOWN: usize = 12;
const MAX_SKIPS_SHOWN: usize = 5;

pub fn print(record: &Record) {
    for walk in &record.walks {
        say(&format!("\n{}", walk.name));
        // A whole package's would bury the findings.
        if record.walks.len() == 1 || walk.plan.strategy == Strategy::Inspect {
            print_categories(walk);
        }
        let mut counts: Vec<String> =
            walk.depths.iter().take(MAX_DEPTHS_SHOWN).map(|depth| depth.run.to_string()).collect();
        if walk.depths.len() > MAX_DEPTHS_SHOWN {
            counts.push(format!("… to depth {}", walk.depths.len() - 1));
        }
        if walk.states > 0 {
            say(&format!("  Sequences by depth: {}", counts.join(", ")));
        }
        say(&format!("  {}", walk.extent()));
        print_skipped("  Skipped", &walk.all_skipped());
    }
    print_skipped("Passed over", &record.passed_over);
    if let (walked, all @ 2..) = record.share_walked() {
        say(&format!("\nWalked {walked} of {all} classes ({}%).", 100 * walked / all));
    }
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

fn print_skipped(verb: &str, all: &[Skipped]) {
    for Skipped { what, why } in all.iter().take(MAX_SKIPS_SHOWN) {
        say(&format!("{verb} {what}: {why}."));
    }
    if all.len() > MAX_SKIPS_SHOWN {
        say(&format!("{verb} {} more, which the report lists.", all.len() - MAX_SKIPS_SHOWN));
    }
}
