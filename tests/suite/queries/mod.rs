//! The shapes and queries, from the outside: known answers, and properties of every pair of kinds.

mod oracle;
mod runner;
mod scene;
mod subject;

mod accuracy;
mod allocation;
mod caches;
mod cases;
mod contacts;
mod conventions;
mod floors;
mod manifolds;
mod oracle_checks;
mod points;
mod rays;
mod resting;
mod study;
mod sweeps;
mod worked;
