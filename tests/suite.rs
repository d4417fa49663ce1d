//! Every test from the outside. They are one program, so that carom's generic code is compiled once.

mod broadphase;
mod derived;
mod inputs;
mod parts;
mod queries;
mod spatial;
mod support;
mod world;
