//! Times carom against its peers and prints a Markdown table. `--help` lists the options.

mod all_pairs;
mod cliffs;
mod frames;
mod libraries;
mod pair_queries;
mod rays;
mod regions;
mod world;

use carom_peers::{Bench, Options};
use std::process::ExitCode;

fn main() -> ExitCode {
    let outcome = Options::parse(std::env::args().skip(1)).and_then(|options| {
        let mut bench = Bench::start(options)?;
        all_pairs::run(&mut bench);
        frames::run(&mut bench);
        regions::run(&mut bench);
        pair_queries::run(&mut bench);
        rays::run(&mut bench);
        world::run(&mut bench);
        cliffs::run(&mut bench);
        bench.finish()
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}
