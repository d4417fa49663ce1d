//! Internal edges: which normals a mesh really has.
//!
//! A facet on its own has normals all around its edges. In a mesh most of those point into a
//! neighbour, and would cause ghost collisions. A feature is *active* for a normal that points away
//! from all its neighbours, as with the active edges of Jolt (Rouwé, 2022). That is decided by
//! geometry and not by shared indices, so it holds for repeated vertices, T-junctions and any
//! winding.

use crate::math::tolerance::{ACTIVE_EDGE_SINE, EDGE_NORMAL_SINE, OUTSIDE_PROBE};
use crate::math::{Aabb, Wide, clamp, max};
use crate::queries::convex;
use crate::shapes::{ConvexProxy, Core, Facet, MeshView};

/// Whether some facet of `shape` passes `test`, is within `weld_tolerance` of `point`, and then
/// is accepted.
fn any_through<W: Wide>(
    shape: &MeshView<W>,
    point: W,
    weld_tolerance: f64,
    mut test: impl FnMut(&Facet<W>) -> bool,
    mut accept: impl FnMut(&Facet<W>) -> bool,
) -> bool {
    let around = ConvexProxy { core: Core::Point(point), radius: weld_tolerance };
    shape.any_in(&Aabb::from_center(point, W::splat(weld_tolerance)), |facet| {
        test(facet) && convex::touches(&around, &facet.proxy()) && accept(facet)
    })
}

/// The vertex, edge or face of `facet` that `normal` belongs to, as a point exactly on it near
/// `point` and the normal made to fit it. Solvers for curved shapes leave both a little off.
fn snap<W: Wide>(facet: &Facet<W>, point: W, normal: W, size: f64) -> (W, W) {
    if let Some(front) =
        facet.normal().filter(|front| normal.scaled_rejection(*front).max_abs() <= ACTIVE_EDGE_SINE)
    {
        return (point - front * front.dot(point - facet.vertices()[0]), normal);
    }
    let top = facet.proxy().core.support(normal);
    let on_edge = |(from, to): (W, W)| {
        let way = to - from;
        (from + way * clamp((point - from).dot(way) / way.length_squared(), 0.0, 1.0), way)
    };
    let away = |(on, _): &(W, W)| (*on - point).length_squared();
    let is_level = |&(from, to): &(W, W)| {
        from != to
            && [from, to]
                .iter()
                .all(|&end| (top - end).dot(normal) <= EDGE_NORMAL_SINE * from.distance(to))
    };
    match facet.edges().filter(is_level).map(on_edge).min_by(|a, b| away(a).total_cmp(&away(b))) {
        Some((on, way)) if top.distance(point) > size * ACTIVE_EDGE_SINE => {
            (on, normal.scaled_rejection(way).normalized().unwrap_or(normal))
        }
        _ => (top, normal),
    }
}

/// Whether `normal`, at `point` on `facet`, points away from all of the shape there.
pub(super) fn is_active_feature<W: Wide>(
    shape: &MeshView<W>,
    facet: &Facet<W>,
    point: W,
    normal: W,
) -> bool {
    let (size, weld_tolerance) = (facet.bounds().size().max_element(), shape.weld_tolerance(facet));
    let (point, normal) = snap(facet, point, normal, size);
    let rises = |other: &Facet<W>| {
        !other.is_same(facet)
            && other.vertices().iter().any(|&vertex| {
                let spoke = vertex - point;
                spoke.dot(normal) > 2.0 * weld_tolerance + ACTIVE_EDGE_SINE * spoke.max_abs()
            })
    };
    let outside = point + normal * max(size * OUTSIDE_PROBE, 4.0 * shape.rounding_of(facet));
    !any_through(shape, point, weld_tolerance, rises, |_| true) && !shape.encloses(outside)
}

/// Walks uphill along `direction` from `facet`, and gives the last facet and its highest vertex.
pub(super) fn hill_climb_support<W: Wide>(
    shape: &MeshView<W>,
    mut facet: Facet<W>,
    direction: W,
) -> (Facet<W>, W) {
    /// Steps from vertex to vertex, at most.
    const MAX_STEPS: usize = 1024;
    let mut top = facet.proxy().core.support(direction);
    for _ in 0..MAX_STEPS {
        let (weld_tolerance, mut best) = (shape.weld_tolerance(&facet), 0.0);
        let rises = |other: &Facet<W>| other.rise(top, direction) > weld_tolerance;
        any_through(shape, top, weld_tolerance, rises, |other| {
            if other.rise(top, direction) > best {
                (facet, best) = (*other, other.rise(top, direction));
            }
            false
        });
        if best == 0.0 {
            break;
        }
        top = facet.proxy().core.support(direction);
    }
    (facet, top)
}
