//! A box that is built of tiles, triangles or edges must act as the plain box does, at its corners
//! and inside it too.

use crate::in_every_space;
use crate::long_runs::{rounds, seeded};
use crate::parts::scenes::*;
use crate::support::random::Random;
use carom::prelude::*;

in_every_space!(overlaps_agree, points_and_rays_agree, sweeps_agree);

const SIZE: [i32; 3] = [5, 4, 3];

/// Gives `check` a block, the box that it equals, and a place near them: on the lattice or not.
fn for_each_case<V: Space>(
    seed: u64,
    mut check: impl FnMut(&str, &Shape<V>, &Aabb<V>, V, bool, &mut Random),
) {
    let random = &mut seeded(seed);
    let (blocks, plain) =
        (V::blocks(random, SIZE), Aabb::new(V::ZERO, vector(|axis| f64::from(SIZE[axis]))));
    for round in 0..rounds(900) {
        let ((name, block), aligned) = (&blocks[round % blocks.len()], random.below(2) == 0);
        let place = plain.center() + if aligned { lattice(random, 3) } else { random.point(3.5) };
        check(name, block, &plain, place, aligned, random);
    }
}

fn overlaps_agree<V: Space>() {
    for_each_case::<V>(1, |name, block, plain, place, aligned, random| {
        let body = moved(&convex(random, aligned), place);
        let about = &|| format!("{name}: {body:?}");
        assert_eq!(intersects(&body, block), intersects(&body, plain), "{}", about());
        assert_eq!(contains(block, &body), contains(plain, &body), "{}", about());
        assert_near(distance(&body, block), distance(&body, plain), 1e-5, about);
        let [found, expected] = [block, &Shape::from(*plain)].map(|shape| contact(&body, shape));
        assert_eq!(found.is_some(), expected.is_some(), "{}", about());
        let Some((found, expected)) = found.zip(expected) else { return };
        let about = &|| format!("{found:?} for {expected:?}: {}", about());
        assert_near(
            distance(&Ball::new(found.point_a, V::Scalar::ZERO), &body),
            V::Scalar::ZERO,
            1e-4,
            about,
        );
        assert_near(
            distance(&Ball::new(found.point_b, V::Scalar::ZERO), plain),
            V::Scalar::ZERO,
            1e-4,
            about,
        );
        if expected.depth.to_f64() < 0.1 {
            assert_near(found.depth, expected.depth, 1e-4, about);
        }
        // However deep it is, a few steps lead out.
        let mut freed = body.clone();
        for _ in 0..4 {
            let Some(step) = contact(&freed, block) else { return };
            freed = moved(&freed, step.normal * (step.depth + scalar::<V>(1e-3)));
        }
        assert!(!intersects(&freed, plain), "{}", about());
    });
}

fn points_and_rays_agree<V: Space>() {
    for_each_case::<V>(2, |name, block, plain, point, aligned, random| {
        let way =
            if aligned { vector(|_| random.below(3) as f64 - 1.0) } else { random.direction() };
        let about = &|| format!("{name}: {point} along {way}");
        assert_eq!(contains_point(block, point), contains_point(plain, point), "{}", about());
        assert_near(
            closest_point(block, point).distance(closest_point(plain, point)),
            V::Scalar::ZERO,
            1e-5,
            about,
        );
        let surface = closest_surface(block, point);
        assert_near(surface.distance, closest_surface(plain, point).distance, 1e-5, about);
        assert_near(
            distance(&Ball::new(surface.point + surface.normal, V::Scalar::ZERO), plain),
            V::Scalar::ONE,
            1e-5,
            about,
        );
        for ray in [
            Ray::new(point, way),
            Ray::new(point, way).finding_exits(),
            Ray::new(point, way).with_max_distance(scalar::<V>(0.6)),
        ] {
            let (found, expected) = (cast_ray(&ray, block), cast_ray(&ray, plain));
            let about = &|| format!("{found:?} for {expected:?}: {}", about());
            assert_eq!(found.is_some(), expected.is_some(), "{}", about());
            let mut first = None;
            ray_hits(&ray, block, |hit| first = first.or(Some(hit.distance)));
            assert_eq!(first, found.map(|hit| hit.distance), "{}", about());
            let Some((found, expected)) = found.zip(expected) else { continue };
            assert_near(found.distance, expected.distance, 1e-5, about);
            if !aligned {
                assert_near(found.normal.distance(expected.normal), V::Scalar::ZERO, 1e-5, about);
            }
        }
    });
}

fn sweeps_agree<V: Space>() {
    for_each_case::<V>(3, |name, block, plain, place, aligned, random| {
        let place = place + (place - plain.center()) * scalar::<V>(random.below(2) as f64);
        let body = moved(&convex(random, aligned), place);
        let motion = if aligned {
            vector(|_| 4.0 * (random.below(3) as f64 - 1.0))
        } else {
            random.point(6.0)
        };
        if contact(&body, plain)
            .is_some_and(|start| start.depth.to_f64() > if aligned { 0.0 } else { 0.05 })
        {
            return;
        }
        let (found, expected) = (sweep(&body, motion, block), sweep(&body, motion, plain));
        let about = &|| format!("{found:?} for {expected:?}: {name}: {body:?} by {motion}");
        assert_eq!(found.is_some(), expected.is_some(), "{}", about());
        let Some((found, expected)) = found.zip(expected) else { return };
        assert_near(found.fraction, expected.fraction, 1e-4, about);
        assert!(found.normal.dot(motion) < V::Scalar::ZERO, "{}", about());
        if !aligned {
            assert_near(found.normal.distance(expected.normal), V::Scalar::ZERO, 0.01, about);
        }
    });
}
