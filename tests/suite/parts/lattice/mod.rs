//! Solids of unit cells, as a level editor makes them: aligned, flush and touching. Each is given
//! as every shape that can be it, and compared with exact arithmetic on its cells.

#[expect(dead_code, reason = "contacts and sweeps have no lattice tests yet")]
mod case;
mod forms;
mod overlaps;
mod solid;
