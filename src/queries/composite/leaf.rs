//! Queries on two shapes of one part each: convex shapes and half-spaces, in either order.

use crate::math::Wide;
use crate::queries::convex::{self, CastInput, ContactPoints, Separation, TimeOfImpact};
use crate::shapes::ShapeView::{self, Convex, HalfSpace};

#[inline(always)]
pub(crate) fn signed_distance<W: Wide>(
    a: &ShapeView<W>,
    b: &ShapeView<W>,
    margin: f64,
) -> Option<Separation<W>> {
    match (a, b) {
        (Convex(a), Convex(b)) => convex::signed_distance(a, b, margin),
        _ => with_half_space(a, b).filter(|found| found.distance <= margin),
    }
}

#[inline(never)]
fn with_half_space<W: Wide>(a: &ShapeView<W>, b: &ShapeView<W>) -> Option<Separation<W>> {
    match (a, b) {
        (Convex(a), HalfSpace(b)) => Some(convex::plane_separation(a, b)),
        (HalfSpace(a), Convex(b)) => Some(convex::plane_separation(b, a).swapped()),
        (HalfSpace(a), HalfSpace(b)) => Some(convex::planes_separation(a, b)),
        _ => None,
    }
}

/// The manifold around the shapes' separation, `deepest`.
#[inline(never)]
pub(crate) fn manifold<W: Wide>(
    a: &ShapeView<W>,
    b: &ShapeView<W>,
    deepest: &Separation<W>,
    margin: f64,
) -> ContactPoints<W> {
    match (a, b) {
        (Convex(a), Convex(b)) => convex::manifold(a, b, deepest, margin),
        (Convex(a), HalfSpace(b)) => convex::plane_manifold(a, b, deepest, margin),
        (HalfSpace(a), Convex(b)) => {
            convex::plane_manifold(b, a, &deepest.swapped(), margin).swapped()
        }
        _ => ContactPoints::single(*deepest, 0),
    }
}

/// The first impact as `a` moves by `cast`. It may be a graze.
#[inline(never)]
pub(crate) fn sweep<W: Wide>(
    a: &ShapeView<W>,
    cast: &CastInput<W>,
    b: &ShapeView<W>,
) -> Option<TimeOfImpact<W>> {
    match (a, b) {
        (Convex(a), Convex(b)) => convex::sweep(a, cast, b),
        (Convex(a), HalfSpace(b)) => {
            convex::sweep_to_plane(convex::plane_separation(a, b), a.max_abs(), cast)
        }
        (HalfSpace(_), Convex(_)) => Some(sweep(b, &cast.reversed(), a)?.swapped(cast)),
        (HalfSpace(a), HalfSpace(b)) => {
            // An infinite overlap gets no deeper.
            let start =
                Some(convex::planes_separation(a, b)).filter(|at| at.distance.is_finite())?;
            convex::sweep_to_plane(start, a.point.max_abs(), cast)
        }
        _ => None,
    }
}
