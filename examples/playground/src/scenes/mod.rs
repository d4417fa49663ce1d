//! The scenes. Each is a file to read and copy from.

mod broadphases;
mod digging;
mod inside;
mod pair;
mod platformer;
mod spaces;
mod stack;

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
type Start = fn() -> Outcome<Box<dyn Scene>>;

pub trait Scene {
    /// What the keys and the mouse do.
    fn help(&self) -> &str;

    /// Reads the input, moves things on, and draws them.
    fn frame(&mut self) -> Outcome;
}

pub const SCENES: [(&str, Start); 7] = [
    ("Two shapes", pair::start::<spaces::Flat>),
    ("In 3D", pair::start::<spaces::Deep>),
    ("Inside", inside::start),
    ("Broadphases", broadphases::start),
    ("Platformer", platformer::start),
    ("Stack", stack::start),
    ("Digging", digging::start),
];
