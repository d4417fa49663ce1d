//! Time of impact of two balls, or of a ball and a capsule: a ray against their sum.

use super::cast::{CastInput, NoHit, TimeOfImpact};
use super::ray_entry::{self, Entry};
use super::separation::Separation;
use crate::math::tolerance::{SLIDING_SINE, THIN_SHAPE, TOUCHING};
use crate::math::{Wide, min};
use crate::shapes::{ConvexProxy, Core, RayInput};

/// It answers for shapes that start clear of each other, and miss or meet squarely.
#[inline(always)]
pub(crate) fn ball_cast<W: Wide>(
    a: &ConvexProxy<W>,
    cast: &CastInput<W>,
    b: &ConvexProxy<W>,
) -> Result<TimeOfImpact<W>, NoHit> {
    let (size_a, size_b) = (a.core.max_abs() + a.radius, b.core.max_abs() + b.radius);
    let (tolerance, radii) = (TOUCHING * (size_a + size_b), a.radius + b.radius);
    let start_error = cast.rounding * min(size_a, size_b) + tolerance;
    let ray = |origin: W, direction: W| RayInput {
        origin,
        direction,
        max_distance: cast.length,
        ignores_back_faces: false,
        finds_exits: false,
    };
    let (entry, is_reversed) = match (&a.core, &b.core) {
        (Core::Point(from), Core::Point(to)) => {
            (ray_entry::ball(&ray(*from, cast.direction), *to, radii, tolerance), false)
        }
        (Core::Point(from), Core::Segment(to)) | (Core::Segment(to), Core::Point(from)) => {
            let is_reversed = matches!(a.core, Core::Segment(_));
            let direction = if is_reversed { -cast.direction } else { cast.direction };
            (ray_entry::capsule(&ray(*from, direction), *to, radii, tolerance), is_reversed)
        }
        _ => return Err(NoHit::TooCloseToCall),
    };
    let (travelled, outward) = match entry {
        Entry::Hit(hit) => (hit.distance, hit.normal),
        Entry::Miss => return Err(NoHit::Miss),
        Entry::Inside | Entry::TooCloseToCall => return Err(NoHit::TooCloseToCall),
    };
    let (normal, point) = match is_reversed {
        true => (W::ZERO - outward, b.core.center() - outward * b.radius),
        false => (outward, a.core.center() + cast.direction * travelled - outward * a.radius),
    };
    let (approach, error) = (-normal.dot(cast.direction), start_error + cast.rounding * travelled);
    if (travelled - cast.length) * approach > start_error + error {
        return Err(NoHit::Miss);
    }
    let is_clear = (travelled * approach > 2.0 * start_error)
        & (travelled <= cast.length)
        & (approach > SLIDING_SINE)
        & (radii * approach * approach > THIN_SHAPE * error);
    let impact = TimeOfImpact::at(travelled, Separation { distance: 0.0, normal, point });
    if is_clear { Ok(impact) } else { Err(NoHit::TooCloseToCall) }
}
