//! Queries on two shapes, through each library's type for any shape.

use carom::glam::{Quat, Vec2, Vec3};
use carom::prelude::*;
use carom_peers::Bench;
use carom_peers::scenes::Random;
use std::hint::black_box;

/// Too many for a branch predictor to learn, and few enough to stay in cache.
const PAIRS: usize = 8192;
/// Different hulls, which the pairs share.
const HULLS: usize = 256;
/// parry's iterations decide a few near misses differently.
const COUNT_TOLERANCE: f64 = 0.002;

#[derive(Clone, Copy)]
enum Kind {
    Ball,
    Box,
    Capsule,
    Hull,
}

/// One module for each dimension, since parry has a crate for each.
macro_rules! dimension {
    ($module:ident, $label:literal, $parry:ident, $vector:ty, $hull_points:literal, $cuboid:expr, $turn:expr) => {
        mod $module {
            use super::*;
            use $parry::math::{Pose as ParryPose, Vector as ParryVector};
            use $parry::query::{self, ShapeCastOptions};
            use $parry::shape::SharedShape;

            type V = $vector;

            fn convert(vector: V) -> ParryVector {
                ParryVector::from_array(vector.to_array())
            }

            type Hull = (ConvexHull<V>, SharedShape);

            /// Its points are on an ellipsoid, so each is a corner.
            fn hull(random: &mut Random) -> Hull {
                let half: V = random.vector(0.25, 0.75);
                let points =
                    [(); $hull_points].map(|()| random.vector::<V>(-1.0, 1.0).normalize() * half);
                let theirs = SharedShape::convex_hull(&points.map(convert)).unwrap();
                (ConvexHull::from_points(&points).unwrap(), theirs)
            }

            /// The same shape for both libraries. Hulls are posed, as moving ones would be.
            fn shape(
                kind: Kind,
                center: V,
                hulls: &[Hull],
                random: &mut Random,
            ) -> (Shape<V>, (ParryPose, SharedShape)) {
                let half: V = random.vector(0.25, 0.75);
                let (obb, pose): (Obb<V>, ParryPose) = $turn(center, half, random);
                let (ours, theirs) = match kind {
                    Kind::Ball => (Ball::new(center, half.x).into(), SharedShape::ball(half.x)),
                    Kind::Box => (obb.into(), $cuboid(half)),
                    Kind::Capsule => {
                        let [a, b] =
                            [-half.y, half.y].map(|y| obb.pose().transform_point(V::Y * y));
                        (
                            Capsule::new(a, b, half.x / 2.0).into(),
                            SharedShape::capsule_y(half.y, half.x / 2.0),
                        )
                    }
                    Kind::Hull => {
                        let (ours, theirs) = hulls[random.below(HULLS)].clone();
                        (Posed::new(ours, obb.pose()).into(), theirs)
                    }
                };
                (ours, (pose, theirs))
            }

            struct Pairs {
                ours: Vec<(Shape<V>, Shape<V>, V)>,
                theirs: Vec<((ParryPose, SharedShape), (ParryPose, SharedShape), ParryVector)>,
            }

            /// Random poses and motions, of which every other one, in random order, is a `hit`.
            fn pairs(
                [a, b]: [Kind; 2],
                spread: f32,
                mut random: Random,
                hit: fn(&Shape<V>, &Shape<V>, V) -> bool,
            ) -> Pairs {
                let mut pairs = Pairs { ours: Vec::new(), theirs: Vec::new() };
                let hulls: Vec<Hull> = (0..HULLS).map(|_| hull(&mut random)).collect();
                for _ in 0..PAIRS {
                    let wanted = random.below(2) == 0;
                    loop {
                        let center: V = random.vector(-10.0, 10.0);
                        let offset: V = random.vector(-spread, spread);
                        let motion = random.vector::<V>(-1.5, 1.5) - offset;
                        let a = shape(a, center + offset, &hulls, &mut random);
                        let b = shape(b, center, &hulls, &mut random);
                        if hit(&a.0, &b.0, motion) == wanted {
                            pairs.ours.push((a.0, b.0, motion));
                            pairs.theirs.push((a.1, b.1, convert(motion)));
                            break;
                        }
                    }
                }
                pairs
            }

            /// Counts the hits, and keeps each whole result from being optimised away.
            fn count<P, T>(pairs: &[P], query: impl Fn(&P) -> Option<T>) -> u64 {
                pairs.iter().map(|pair| u64::from(black_box(&query(pair)).is_some())).sum()
            }

            pub fn run(bench: &mut Bench) {
                for (name, kinds, target) in [
                    ("ball-box", [Kind::Ball, Kind::Box], 3.0),
                    ("capsule-box", [Kind::Capsule, Kind::Box], 3.0),
                    ("box-box", [Kind::Box, Kind::Box], 3.0),
                    ("hull-hull", [Kind::Hull, Kind::Hull], 2.0),
                ] {
                    let Some(race) = bench.race(format!("queries/{}/contact/{name}", $label))
                    else {
                        continue;
                    };
                    let Pairs { ours, theirs } =
                        pairs(kinds, 1.25, race.random(), |a, b, _| intersects(a, b));
                    (race.target(target).items(PAIRS).tolerance(COUNT_TOLERANCE))
                        .carom("contact", || count(&ours, |(a, b, _)| contact(a, b)))
                        .peer("parry", || {
                            count(&theirs, |(a, b, _)| {
                                query::contact(&a.0, &*a.1, &b.0, &*b.1, 0.0).unwrap()
                            })
                        })
                        .run();
                }
                if let Some(race) = bench.race(format!("queries/{}/intersects/box-box", $label)) {
                    let Pairs { ours, theirs } =
                        pairs([Kind::Box; 2], 1.25, race.random(), |a, b, _| intersects(a, b));
                    (race.target(3.0).items(PAIRS).tolerance(COUNT_TOLERANCE))
                        .carom("intersects", || {
                            count(&ours, |(a, b, _)| intersects(a, b).then_some(()))
                        })
                        .peer("parry", || {
                            count(&theirs, |(a, b, _)| {
                                query::intersection_test(&a.0, &*a.1, &b.0, &*b.1)
                                    .unwrap()
                                    .intersecting
                                    .then_some(())
                            })
                        })
                        .run();
                }
                if let Some(race) = bench.race(format!("queries/{}/sweep/capsule-box", $label)) {
                    // The libraries mean different things by a sweep that starts overlapping.
                    let hit = |a: &Shape<V>, b: &Shape<V>, motion| sweep(a, motion, b).is_some();
                    let Pairs { mut ours, mut theirs } =
                        pairs([Kind::Capsule, Kind::Box], 3.0, race.random(), hit);
                    let mut apart = ours.iter().map(|(a, b, _)| !intersects(a, b));
                    theirs.retain(|_| apart.next() == Some(true));
                    ours.retain(|(a, b, _)| !intersects(a, b));
                    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
                    (race.target(3.0).items(ours.len()).tolerance(COUNT_TOLERANCE))
                        .carom("sweep", || count(&ours, |(a, b, motion)| sweep(a, *motion, b)))
                        .peer("parry", || {
                            count(&theirs, |(a, b, motion)| {
                                query::cast_shapes(
                                    &a.0,
                                    *motion,
                                    &*a.1,
                                    &b.0,
                                    ParryVector::ZERO,
                                    &*b.1,
                                    options,
                                )
                                .unwrap()
                            })
                        })
                        .run();
                }
            }
        }
    };
}

dimension!(
    flat,
    "2d",
    parry2d,
    Vec2,
    8,
    |half: V| SharedShape::cuboid(half.x, half.y),
    |center, half, random: &mut Random| {
        let angle = random.between(-3.2, 3.2);
        (Obb::from_angle(center, half, angle), ParryPose::new(convert(center), angle))
    }
);

dimension!(
    solid,
    "3d",
    parry3d,
    Vec3,
    24,
    |half: V| SharedShape::cuboid(half.x, half.y, half.z),
    |center, half, random: &mut Random| {
        let quat = Quat::from_array([(); 4].map(|()| random.between(-1.0, 1.0))).normalize();
        let theirs = parry3d::math::Rotation::from_array(quat.to_array());
        (Obb::from_quat(center, half, quat), ParryPose::from_parts(convert(center), theirs))
    }
);

pub fn run(bench: &mut Bench) {
    flat::run(bench);
    solid::run(bench);
}
