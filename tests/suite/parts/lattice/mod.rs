//! Solids of unit cells, as a level editor makes them: aligned, flush and touching. Each is given
//! as every shape that can be it, and compared with exact arithmetic on its cells.

mod case;
mod contacts;
mod forms;
mod overlaps;
mod solid;
mod sweeps;
