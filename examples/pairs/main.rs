//! Counts the overlapping pairs of some boxes with each broadphase, and times it.
//!
//! `cargo run --release --example pairs -- FILE` reads one box a line: its minimum corner and then
//! its maximum, so 4 numbers in 2D and 6 in 3D. Without a file it uses a built-in scene.

mod columns;
#[path = "../common/random.rs"]
#[expect(dead_code, reason = "shared with the other examples")]
mod random;
mod reader;
mod rows;
mod totals;

use carom::glam::{DVec2, DVec3, Vec2, Vec3};
use carom::prelude::*;
use reader::Table;
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

const USAGE: &str = "usage: pairs [FILE]
Each line of FILE is a box: minx miny maxx maxy, or minx miny minz maxx maxy maxz.
A header may name the columns in any order, among others.";

/// Brute force takes seconds for this many boxes, and minutes for ten times as many.
const MAX_FOR_BRUTE_FORCE: usize = 50_000;

fn main() -> ExitCode {
    let outcome = match &Vec::from_iter(std::env::args_os().skip(1))[..] {
        [] => compare_table(&built_in_scene()),
        [flag] if flag == "--help" || flag == "-h" => {
            println!("{USAGE}");
            Ok(())
        }
        [path] => load(path.as_ref()).and_then(|table| compare_table(&table)),
        _ => Err(USAGE.into()),
    };
    outcome
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn load(path: &Path) -> Result<Table, Box<dyn Error>> {
    let bytes = std::fs::read(path).map_err(|error| error.to_string());
    let table = bytes.and_then(|bytes| reader::read(&bytes));
    Ok(table.map_err(|reason| format!("{}: {reason}", path.display()))?)
}

fn built_in_scene() -> Table {
    let (mut random, mut numbers) = (random::Random(1), Vec::new());
    for _ in 0..20_000 {
        let min = [(); 3].map(|()| random.between(0.0, 4300.0).round());
        let max = min.map(|low| low + random.between(50.0, 150.0).round());
        numbers.extend(min.into_iter().chain(max).map(f64::from));
    }
    Table { dimension: 3, numbers }
}

fn compare_table(table: &Table) -> Result<(), Box<dyn Error>> {
    match (table.dimension, table.fits_f32()) {
        (2, true) => compare(&table.boxes::<Vec2>()),
        (2, false) => compare(&table.boxes::<DVec2>()),
        (_, true) => compare(&table.boxes::<Vec3>()),
        (_, false) => compare(&table.boxes::<DVec3>()),
    }
}

fn compare<V: Vector>(boxes: &[Aabb<V>]) -> Result<(), Box<dyn Error>> {
    let precision = std::any::type_name::<V::Scalar>();
    println!("{} boxes in {}D, as {precision}. Times include building.", boxes.len(), V::DIM);
    time("find_pairs", || Ok(find_pairs(boxes)?.len()))?;
    time("SweepAndPrune", || count(SweepAndPrune::new(), boxes))?;
    time("Bvh", || count(Bvh::new(), boxes))?;
    time("Grid", || count(Grid::new(), boxes))?;
    if V::DIM == 2 {
        time("Quadtree", || count(Quadtree::new(), boxes))?;
    } else {
        time("Octree", || count(Octree::new(), boxes))?;
    }
    if boxes.len() <= MAX_FOR_BRUTE_FORCE {
        time("BruteForce", || count(BruteForce::new(), boxes))?;
    } else {
        println!("BruteForce is left out above {MAX_FOR_BRUTE_FORCE} boxes.");
    }
    Ok(())
}

fn count<V: Vector>(
    mut kept: impl Broadphase<V, ()>,
    boxes: &[Aabb<V>],
) -> Result<usize, carom::Error> {
    for &bounds in boxes {
        kept.insert(bounds, ())?;
    }
    let mut pairs = 0;
    kept.for_each_pair(|(), ()| pairs += 1);
    Ok(pairs)
}

fn time(
    name: &str,
    work: impl FnOnce() -> Result<usize, carom::Error>,
) -> Result<(), carom::Error> {
    let start = Instant::now();
    let pairs = work()?;
    println!("{name:<14}{pairs:>10} pairs{:>11.3} ms", start.elapsed().as_secs_f64() * 1e3);
    Ok(())
}
