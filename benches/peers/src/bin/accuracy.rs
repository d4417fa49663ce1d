//! The accuracy study: carom's and parry's `f32` signed depth, against an `f64` oracle.
//!
//! `cargo run --release --bin accuracy [PAIRS_PER_CELL]` prints the tables of `docs/accuracy.md`,
//! and fails if carom gets a pair wrong.

#![allow(dead_code, unused_imports, reason = "the tests use the rest of the shared modules")]

#[path = "../../../../tests/queries/oracle/mod.rs"]
mod oracle;
#[path = "../../../../tests/queries/scene/mod.rs"]
mod scene;
#[path = "../../../../tests/queries/study.rs"]
mod study;

use carom::glam::{DQuat, DVec3};
use scene::{Placement, Recipe};
use std::panic::catch_unwind;
use std::process::ExitCode;
use study::{REGIMES, Trial, pairs_in};

/// One module for each dimension, since parry has a crate for each.
macro_rules! dimension {
    ($module:ident, $parry:ident, $dim:literal, $rotation:expr, $own_shape:expr) => {
        mod $module {
            use super::*;
            use $parry::math::{Pose, Rotation, Vector};
            use $parry::query::details::contact_support_map_support_map;
            use $parry::shape::{Cuboid, SharedShape, SupportMap};

            /// What parry has no shape for goes to its general solver, as its users' shapes do.
            enum Body {
                Own(SharedShape),
                Ellipsoid([Vector; 3]),
                FlatHull(Vec<Vector>),
            }

            impl SupportMap for Body {
                fn local_support_point(&self, direction: Vector) -> Vector {
                    match self {
                        Self::Own(shape) => {
                            shape.as_support_map().unwrap().local_support_point(direction)
                        }
                        Self::Ellipsoid(axes) => {
                            let local = std::array::from_fn(|axis| {
                                axes[axis].dot(direction.normalize_or(Vector::X))
                            });
                            let local = Vector::from_array(local).normalize();
                            (0..$dim).map(|axis| axes[axis] * local[axis]).sum()
                        }
                        Self::FlatHull(points) => {
                            $parry::utils::point_cloud_support_point(direction, points)
                        }
                    }
                }
            }

            fn vector(wide: DVec3) -> Vector {
                Vector::from_array(std::array::from_fn(|axis| wide[axis] as f32))
            }

            /// Every shape is built around its own origin and then posed, which suits parry best.
            fn body(recipe: &Recipe) -> (Pose, Body) {
                let (center, turn) = center_and_turn(recipe);
                let local = |point: &DVec3| vector(point - center);
                let body = match recipe {
                    Recipe::Obb { half_extents, .. } => {
                        Body::Own(SharedShape::new(Cuboid::new(vector(*half_extents))))
                    }
                    Recipe::Capsule([a, b], radius) => {
                        Body::Own(SharedShape::capsule(local(a), local(b), *radius as f32))
                    }
                    Recipe::Ellipsoid { axes, .. } => Body::Ellipsoid(axes.map(vector)),
                    Recipe::ConvexHull(points) => {
                        let points: Vec<_> = points.iter().map(local).collect();
                        let hull =
                            catch_unwind(|| SharedShape::convex_hull(&points)).ok().flatten();
                        hull.map_or(Body::FlatHull(points), Body::Own)
                    }
                    _ => Body::Own($own_shape(recipe)),
                };
                (Pose::from_parts(vector(center), $rotation(turn)), body)
            }

            pub fn depth(trial: &Trial) -> Option<f32> {
                let [(pose_a, a), (pose_b, b)] = trial.pair.each_ref().map(body);
                let contact = match (&a, &b) {
                    (Body::Own(a), Body::Own(b)) => {
                        $parry::query::contact(&pose_a, &**a, &pose_b, &**b, trial.margin).ok()?
                    }
                    _ => contact_support_map_support_map(
                        &pose_a.inv_mul(&pose_b),
                        &a,
                        &b,
                        trial.margin,
                    ),
                };
                contact.map(|contact| -contact.dist)
            }
        }
    };
}

dimension!(
    flat,
    parry2d,
    2,
    |turn: DQuat| Rotation::new(turn.to_scaled_axis().z as f32),
    |recipe| unreachable!("{recipe:?} is not in the study")
);
dimension!(
    solid,
    parry3d,
    3,
    |turn: DQuat| Rotation::from_array(turn.as_quat().to_array()),
    |recipe: &Recipe| match *recipe {
        Recipe::Cylinder([a, b], r) => SharedShape::cylinder(a.distance(b) as f32 / 2.0, r as f32),
        Recipe::Cone([a, b], r) => SharedShape::cone(a.distance(b) as f32 / 2.0, r as f32),
        _ => unreachable!("{recipe:?} is not in the study"),
    }
);

/// The centre, which is an `f32` point, and the turn of parry's form of a shape.
fn center_and_turn(recipe: &Recipe) -> (DVec3, DQuat) {
    let (center, turn) = match recipe {
        Recipe::Obb { center, turn, .. } => (*center, turn.quat()),
        Recipe::Ellipsoid { center, .. } => (*center, DQuat::IDENTITY),
        Recipe::Capsule([a, b], _) => (a.midpoint(*b), DQuat::IDENTITY),
        Recipe::ConvexHull(points) => {
            (points.iter().sum::<DVec3>() / points.len() as f64, DQuat::IDENTITY)
        }
        Recipe::Cylinder([a, b], _) | Recipe::Cone([a, b], _) => {
            (a.midpoint(*b), DQuat::from_rotation_arc(DVec3::Y, (b - a).normalize()))
        }
        _ => unreachable!("{recipe:?} is not in the study"),
    };
    (center.as_vec3().as_dvec3(), turn)
}

/// One library's results.
#[derive(Default, Clone, Copy)]
struct Tally {
    pairs: u64,
    wrong: u64,
    /// Of the wrong ones, those with no answer, a NaN or a panic.
    unanswered: u64,
    /// Of the errors that can be measured, the largest, as a share of what is allowed.
    worst: f64,
}

impl Tally {
    fn add(&mut self, error: f64) {
        self.pairs += 1;
        self.wrong += u64::from(error > 1.0);
        if error.is_finite() { self.worst = self.worst.max(error) } else { self.unanswered += 1 }
    }
}

/// Measures one cell, adds it to `totals`, and returns how many carom and parry got wrong.
fn cell(
    dim: usize,
    kinds: [&str; 2],
    regime: Placement,
    pairs: u64,
    totals: &mut [Tally; 2],
) -> [u64; 2] {
    let before = *totals;
    for seed in 0..pairs {
        let trial = Trial::new(dim, kinds, regime, seed);
        let ours = trial.carom();
        if trial.error(ours) > 1.0 {
            eprintln!("carom gives {ours:?} for {trial:?}");
        }
        let theirs =
            catch_unwind(|| if dim == 2 { flat::depth(&trial) } else { solid::depth(&trial) });
        totals[0].add(trial.error(ours));
        totals[1].add(trial.error(theirs.ok().flatten()));
    }
    [0, 1].map(|library| totals[library].wrong - before[library].wrong)
}

fn main() -> ExitCode {
    let Ok(pairs) = std::env::args().nth(1).map_or(Ok(20_000), |text| text.parse()) else {
        eprintln!("usage: accuracy [PAIRS_PER_CELL]");
        return ExitCode::FAILURE;
    };
    // parry's panics are counted as wrong answers, and need not be printed too.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("parry")) {
            report(panic);
        }
    }));

    let mut totals = [Tally::default(); 2];
    for dim in [3, 2] {
        let columns: Vec<_> =
            pairs_in(dim).map(|kinds| kinds.join("-").replace("obb", "box")).collect();
        println!(
            "| {dim}D | {} |\n| --- |{}",
            columns.join(" | "),
            " ---: |".repeat(columns.len())
        );
        for (name, regime) in REGIMES {
            let cells = pairs_in(dim).map(|kinds| cell(dim, kinds, regime, pairs, &mut totals));
            let cells: String =
                cells.map(|[ours, theirs]| format!(" **{ours}** / {theirs} |")).collect();
            println!("| {name} |{cells}");
        }
        println!();
    }
    println!(
        "| | Pairs | Wrong | Of those, no answer | Worst error ÷ allowed |\n| --- |{}",
        " ---: |".repeat(4)
    );
    for (name, Tally { pairs, wrong, unanswered, worst }) in
        ["carom", "parry"].into_iter().zip(totals)
    {
        println!("| {name} | {pairs} | {wrong} | {unanswered} | {worst:.2} |");
    }
    if totals[0].wrong == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
