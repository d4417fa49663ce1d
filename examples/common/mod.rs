//! What the examples share: pictures, command lines, OBJ files, and random numbers that are the same on every run.

#![allow(dead_code, unused_imports, reason = "each example uses only part of this")]

mod animation;
mod camera;
mod command_line;
mod font;
pub mod obj;
mod picture;
mod random;

pub use animation::Animation;
pub use camera::Camera;
pub use command_line::{exit_code, file_and_options};
pub use picture::{BLUE, Color, GREEN, GREY, INK, ORANGE, PAPER, PURPLE, Picture, RED};
pub use random::Random;

use std::path::PathBuf;

/// What an example's `main` returns.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Where the picture called `name` goes: in `target/pictures`, which this creates.
pub fn picture_path(name: &str) -> Outcome<PathBuf> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("target").join("pictures");
    std::fs::create_dir_all(&folder)
        .map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
    Ok(folder.join(name))
}
