//! Conservative advancement (Mirtich, 1996).
//!
//! Each step moves the shape up to the plane that separates it from the other. That is Newton's
//! method on a convex function, the distance, so it closes in from the near side and cannot tunnel.

use super::dispatch::warm_signed_distance;
use super::newton::{Goal, RimSolver};
use super::separation::{DistanceInput, Need, Separation};
use super::simplex::Simplex;
use super::{segment, segment_box};
use crate::math::tolerance::{NEAR_CONTACT, TOUCHING};
use crate::math::{Wide, clamp, min};
use crate::shapes::{ConvexProxy, Core};

/// A glancing touch on a curved surface gains two bits a step; all else takes a few steps.
const MAX_STEPS: usize = 64;

/// Moves `a` along a unit direction, from where its separation from `b` is `start`, until they
/// touch. Returns the distance travelled and the separation there. It stops early at a step below
/// `accuracy`.
pub(super) fn conservative_advancement<W: Wide>(
    a: &ConvexProxy<W>,
    direction: W,
    max_distance: f64,
    b: &ConvexProxy<W>,
    start: Separation<W>,
    accuracy: f64,
    simplex: &mut Simplex<W>,
) -> Option<(f64, Separation<W>)> {
    let magnitude = a.max_abs() + b.max_abs();
    let (tolerance, radii) = (2.0 * TOUCHING * magnitude, a.radius + b.radius);
    // Newton's method finds where a round shape meets a rim in one go.
    let rims = RimSolver::new(&a.core, &b.core, tolerance).filter(|_| {
        radii > NEAR_CONTACT * magnitude
            && !matches!((&a.core, &b.core), (Core::Point(_), _) | (_, Core::Point(_)))
    });
    let (mut travelled, mut now) = (0.0, start);
    for _ in 0..MAX_STEPS {
        if now.distance <= tolerance {
            break;
        }
        let approach = -now.normal.dot(direction);
        if approach <= 0.0 || now.distance - tolerance > approach * (max_distance - travelled) {
            return None;
        }
        if let Some(rims) = &rims
            && let Some(found) = rims.solve(
                &[],
                now.normal,
                Goal::Impact { direction, radii, max_travel: max_distance },
            )
        {
            let (found, approach) =
                (found.with_radii(a.radius, b.radius), -found.normal.dot(direction));
            let is_reached =
                approach > 0.0 && found.distance - tolerance <= approach * max_distance;
            let travelled = clamp(found.distance / approach, travelled, max_distance);
            return is_reached.then_some((travelled, Separation { distance: 0.0, ..found }));
        }
        let step = now.distance / approach;
        travelled = min(travelled + step, max_distance);
        if step <= accuracy {
            break;
        }
        let (offset, margin) = (direction * travelled, max_distance - travelled + tolerance);
        let input = DistanceInput {
            max_distance: margin + radii,
            radii,
            need: Need::Separation,
            tolerance,
        };
        // A character against a box or a triangle, which is most sweeps, goes straight to its closed form.
        let next = if let (Core::Segment(ends), Core::Cuboid(cuboid)) = (&a.core, &b.core) {
            segment_box::signed_distance([ends[0] + offset, ends[1] + offset], cuboid, &input)?
                .with_radii(a.radius, b.radius)
        } else if const { W::IS_3D }
            && let (Core::Segment(ends), Core::Triangle(triangle)) = (&a.core, &b.core)
            && let Some(cores) =
                segment::to_triangle(&[ends[0] + offset, ends[1] + offset], triangle, &input)
        {
            cores.with_radii(a.radius, b.radius)
        } else {
            warm_signed_distance(&a.translated(offset), b, margin, simplex)?
        };
        // A step ends on the last separating plane, so only rounding can put the shape behind it.
        let overshot = next.normal.dot(now.normal) < -0.5;
        if overshot || next.distance <= tolerance {
            // Where sharp shapes touch, many normals fit. The last plane's is one that faces the
            // motion.
            let sharp = overshot || radii <= NEAR_CONTACT * magnitude;
            now = Separation {
                distance: 0.0,
                normal: if sharp { now.normal } else { next.normal },
                ..next
            };
            break;
        }
        now = next;
    }
    Some((travelled, now))
}
