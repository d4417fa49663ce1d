//! Shapes of many parts, against brute force over their parts and against the convex shapes that
//! some of them equal.

mod blocks;
mod brute_force;
mod building;
mod compounds;
mod containment;
mod creases;
mod editing;
mod even_odd;
mod floors;
mod flush;
mod grids;
mod lattice;
mod ledges;
mod polygons;
mod rays;
mod saws;
pub mod scenes;
mod seam_rays;
mod sunk;
mod tilted_creases;
