//! The solver for any two cores, from their support points alone.
//!
//! GJK finds the distance. If the cores overlap, EPA carries on from its simplex to the
//! penetration.

use super::separation::{DistanceInput, Need, Separation};
use super::simplex::Simplex;
use super::{epa, gjk, refine};
use crate::math::Wide;
use crate::shapes::Core;

/// `None` if the cores are beyond the input's maximum distance.
#[inline(always)]
pub(super) fn gjk_epa<W: Wide>(
    a: &Core<W>,
    b: &Core<W>,
    input: &DistanceInput,
) -> Option<Separation<W>> {
    let mut simplex = Simplex::EMPTY;
    solve(a, b, input, &mut simplex)
}

/// [`gjk_epa`], starting from the features that an earlier call left in `simplex`. They only save
/// time: the simplex of any other pair will do.
pub(super) fn warm_started<W: Wide>(
    a: &Core<W>,
    b: &Core<W>,
    input: &DistanceInput,
    simplex: &mut Simplex<W>,
) -> Option<Separation<W>> {
    simplex.follow(a, b);
    if input.need == Need::Separation && simplex.close_around_origin(a, b, input.tolerance) {
        return Some(penetration(a, b, input, simplex));
    }
    solve(a, b, input, simplex)
}

#[inline(never)]
fn solve<W: Wide>(
    a: &Core<W>,
    b: &Core<W>,
    input: &DistanceInput,
    simplex: &mut Simplex<W>,
) -> Option<Separation<W>> {
    Some(match gjk::search(a, b, input, simplex)? {
        gjk::Outcome::Apart(rough)
            if input.need >= Need::ClosestPoints && (a.is_curved() || b.is_curved()) =>
        {
            refine::refine_normal(a, b, rough, true, input)
        }
        // Newton's method stops without a witness point once it is beyond the maximum.
        gjk::Outcome::Exact(beyond) if beyond.distance > input.max_distance => return None,
        gjk::Outcome::Apart(separation) | gjk::Outcome::Exact(separation) => separation,
        gjk::Outcome::Overlapping if input.need == Need::Separation => {
            penetration(a, b, input, simplex)
        }
        gjk::Outcome::Overlapping => {
            // Their bounds may yet show that cores which touch to within rounding are apart.
            let point =
                if input.need == Need::ClosestPoints { simplex.point_on_b().0 } else { W::ZERO };
            Separation { distance: 0.0, normal: W::ZERO, point }
        }
    })
}

#[inline(never)]
fn penetration<W: Wide>(
    a: &Core<W>,
    b: &Core<W>,
    input: &DistanceInput,
    simplex: &mut Simplex<W>,
) -> Separation<W> {
    match epa::expand(a, b, simplex, input.tolerance) {
        (rough, ending) if ending != epa::Ending::Exact && (a.is_curved() || b.is_curved()) => {
            let found = refine::refine_normal(a, b, rough, ending == epa::Ending::Converged, input);
            // An iteration on a curved core may report a depth for cores that are just apart.
            if a.bounds().overlaps(&b.bounds()) {
                found
            } else {
                Separation { distance: 0.0, ..found }
            }
        }
        (separation, _) => separation,
    }
}
