//! Which normals a faceted shape really has.
//!
//! A facet on its own has normals all around its edges. In a shape, most of those point into a
//! neighbour. That is decided by geometry and not by shared indices, so it holds for repeated
//! vertices, T-junctions and any winding.

use crate::math::{Aabb, Wide, max};
use crate::queries::convex;
use crate::shapes::{Body, Core, Facet, Faceted};

/// A normal may lean into a neighbour by this sine: more than the solvers' error on curved shapes.
const LEAN: f64 = 1.0 / 16384.0;
/// How far outside a solid a normal must lead, as a share of the facet's size.
const STEP: f64 = 1.0 / (1 << 20) as f64;

/// Whether some facet of `shape` passes `test`, is within `crack` of `point`, and then is accepted.
fn any_through<W: Wide>(
    shape: &Faceted<W>,
    point: W,
    crack: f64,
    mut test: impl FnMut(&Facet<W>) -> bool,
    mut accept: impl FnMut(&Facet<W>) -> bool,
) -> bool {
    let around = Body { core: Core::Point(point), radius: crack };
    shape.any_in(&Aabb::from_center(point, W::splat(crack)), |facet| {
        test(facet) && convex::touches(&around, &facet.body()) && accept(facet)
    })
}

/// Whether `normal`, at `point` on `facet`, points away from all of the shape there.
pub(super) fn is_exposed<W: Wide>(
    shape: &Faceted<W>,
    facet: &Facet<W>,
    point: W,
    normal: W,
) -> bool {
    let (size, crack) = (facet.bounds().size().max_element(), shape.crack(facet));
    let rises = |other: &Facet<W>| {
        !other.is_same(facet)
            && other.corners().iter().any(|&corner| {
                let spoke = corner - point;
                spoke.dot(normal) > 2.0 * crack + LEAN * spoke.magnitude()
            })
    };
    let outside = point + normal * max(size * STEP, 4.0 * shape.rounding_of(facet));
    !any_through(shape, point, crack, rises, |_| true) && !shape.encloses(outside)
}

/// Walks uphill along `direction` from `facet`, and gives the last facet and its highest corner.
pub(super) fn summit<W: Wide>(
    shape: &Faceted<W>,
    mut facet: Facet<W>,
    direction: W,
) -> (Facet<W>, W) {
    /// Steps from corner to corner, at most.
    const MOST_STEPS: usize = 1024;
    let mut top = facet.body().core.support(direction);
    for _ in 0..MOST_STEPS {
        let (crack, mut best) = (shape.crack(&facet), 0.0);
        let rises = |other: &Facet<W>| other.rise(top, direction) > crack;
        any_through(shape, top, crack, rises, |other| {
            if other.rise(top, direction) > best {
                (facet, best) = (*other, other.rise(top, direction));
            }
            false
        });
        if best == 0.0 {
            break;
        }
        top = facet.body().core.support(direction);
    }
    (facet, top)
}
