//! A point against a mesh.

use crate::math::tolerance::{NEAR_CONTACT, NUDGE_SINE, TOUCHING};
use crate::math::{Aabb, MapInline, Wide, min};
use crate::queries::convex::{self, Separation};
use crate::queries::with_parts::WithParts;
use crate::shapes::{Composite, ConvexProxy, Core, Facet, MeshView, Part, PartSearch, STOP};

/// The facet that `point` is on.
pub(super) fn facet_at<W: Wide>(shape: &MeshView<W>, point: W) -> Option<Facet<W>> {
    let (proxy, region, mut found) =
        (ConvexProxy::sharp(Core::Point(point)), Aabb::new(point, point), None);
    shape.any_in(&region, |facet| {
        let is_on = region.overlaps(&facet.bounds()) && convex::touches(&proxy, &facet.proxy());
        found = is_on.then_some(*facet);
        is_on
    });
    found
}

/// Whether `point` is in or on the shape.
pub(super) fn holds<W: Wide>(shape: &MeshView<W>, point: W) -> bool {
    shape.encloses(point) || facet_at(shape, point).is_some()
}

/// What a solid's facet is at some place. One facet may differ from place to place, where shells touch
/// or loops cross.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Boundary<W> {
    /// It has this unit outward normal.
    Exposed(W),
    /// The solid is on both sides.
    Seam,
    /// It is collapsed, or the solid is on neither side.
    Bare,
}

/// What `facet` is just beside `point`, which is on it.
#[inline(never)]
pub(super) fn boundary_at<W: Wide>(solid: &MeshView<W>, facet: &Facet<W>, point: W) -> Boundary<W> {
    let Some(front) = facet.normal() else { return Boundary::Bare };
    let rounding = solid.rounding_of(facet);
    let spot = nudged(point, facet.center(), rounding);
    let spot = spot - front * front.dot(spot - facet.vertices()[0]);
    match [-rounding, rounding].map_inline(|step| solid.encloses(spot + front * step)) {
        [true, true] => Boundary::Seam,
        [true, false] => Boundary::Exposed(front + W::ZERO),
        [false, true] => Boundary::Exposed(W::ZERO - front),
        [false, false] => solid.outward(facet).map_or(Boundary::Bare, Boundary::Exposed),
    }
}

/// `point`, moved a little towards `center`: by much more than `rounding`, if there is room.
pub(crate) fn nudged<W: Wide>(point: W, center: W, rounding: f64) -> W {
    let way = center - point;
    point + way * min(rounding / (way.max_abs() * NUDGE_SINE), 1.0)
}

type FacetTest<'t, W> = dyn Fn(&Facet<W>) -> bool + 't;

/// The nearest facet within `max_distance` that passes `test`; the earliest part's on a tie.
#[inline(never)]
fn nearest_facet<W: Wide>(
    shape: &MeshView<W>,
    point: W,
    mut max_distance: f64,
    test: Option<&FacetTest<W>>,
) -> Option<Facet<W>> {
    let (proxy, mut nearest) = (ConvexProxy::sharp(Core::Point(point)), None::<Facet<W>>);
    shape.search(
        &PartSearch::Nearest(Aabb { min: point, max: point }),
        max_distance,
        &mut |facet| {
            // What is within the rounding of a facet touches it, and so is nearer than any that it does not.
            let rounding = 4.0 * TOUCHING * facet.magnitudes().sum();
            if is_beyond(facet.vertices(), point, max_distance + rounding) {
                return max_distance;
            }
            let quick = simplex(facet).and_then(
                #[inline(always)]
                |simplex| convex::ball_distance(&proxy, &simplex),
            );
            let distance = quick.unwrap_or_else(|| convex::distance(&proxy, &facet.proxy()));
            let is_earlier = |other: &Facet<W>| (facet.part, facet.side) < (other.part, other.side);
            if (distance < max_distance
                || distance == max_distance && nearest.as_ref().is_none_or(is_earlier))
                && test.is_none_or(|test| test(facet))
            {
                (max_distance, nearest) = (distance, Some(*facet));
            }
            max_distance
        },
    );
    nearest
}

/// Whether every vertex is clearly more than `distance` from `point`, along the way to their middle.
#[inline(always)]
fn is_beyond<W: Wide>(vertices: &[W], point: W, distance: f64) -> bool {
    let &[a, b, c] = vertices else { return false };
    let [a, b, c] = [a - point, b - point, c - point];
    let way = a + b + c;
    let least = min(min(a.dot(way), b.dot(way)), c.dot(way));
    least * least.abs() > distance * distance * (1.0 + NEAR_CONTACT) * way.length_squared()
}

/// A segment or a triangle, made in line so that a query on it has only its own closed form.
#[inline(always)]
fn simplex<W: Wide>(facet: &Facet<W>) -> Option<ConvexProxy<'static, W>> {
    match *facet.vertices() {
        [a, b] if W::IS_2D => Some(ConvexProxy::sharp(Core::Segment([a, b]))),
        [a, b, c] => Some(ConvexProxy::sharp(Core::Triangle([a, b, c]))),
        _ => None,
    }
}

fn separation<W: Wide>(point: W, facet: &Facet<W>) -> Option<Separation<W>> {
    convex::signed_distance(&ConvexProxy::sharp(Core::Point(point)), &facet.proxy(), f64::INFINITY)
}

/// The closest point of a plain surface of segments or triangles, if `point` is clearly off it.
#[inline(always)]
pub(crate) fn closest_on_simplices<W: Wide>(shape: &Composite<W>, point: W) -> Option<W> {
    let (mut least, mut earliest, mut offset, mut is_sure) =
        (f64::INFINITY, usize::MAX, W::ZERO, true);
    let (mut squared, mut size) = (least, 0.0);
    shape.nearest_simplices(point, least, |corners, part| {
        if !is_beyond(corners.as_ref(), point, least) {
            let core = match W::IS_2D {
                true => Core::Segment([corners[0], corners[1]]),
                false => Core::Triangle([0, 1, 2].map_inline(|i| corners[i])),
            };
            let Some(found) = convex::offset_from_core(point, &core) else {
                is_sure = false;
                return STOP;
            };
            if (found.length_squared(), part) < (squared, earliest) {
                (squared, least, earliest, offset) =
                    (found.length_squared(), found.length(), part, found);
                size = corners[0].max_abs() + corners[1].max_abs();
            }
        }
        least
    })?;
    let doubt = NEAR_CONTACT * (point.max_abs() + size);
    (is_sure && least > doubt && least < f64::INFINITY).then(|| point - offset)
}

/// The mesh's closest point to `point` and its distance, if that is at most `max_distance`. It is zero
/// in or on the mesh.
pub(crate) fn closest_point<W: Wide>(
    shape: &MeshView<W>,
    point: W,
    max_distance: f64,
) -> Option<(f64, W)> {
    if shape.encloses(point) {
        return Some((0.0, point));
    }
    let facet = nearest_facet(shape, point, max_distance, None)?;
    let quick = simplex(&facet).and_then(
        #[inline(always)]
        |proxy| convex::closest_point(&proxy, point),
    );
    match quick {
        Some(closest) => Some((closest.distance(point), closest)),
        None => separation(point, &facet).map(|found| (found.distance, found.point)),
    }
}

/// The separation of `point` from the mesh's surface, which is negative inside. From outside it is
/// `None` beyond `max_distance`.
pub(crate) fn closest_surface<W: Wide>(
    shape: &MeshView<W>,
    point: W,
    max_distance: f64,
) -> Option<WithParts<Separation<W>>> {
    let mut is_inside = shape.encloses(point);
    let reach = if is_inside { f64::INFINITY } else { max_distance };
    let mut facet = nearest_facet(shape, point, reach, None)?;
    let mut found = separation(point, &facet)?;
    if shape.is_solid() && (is_inside || found.distance <= 0.0) {
        let mut boundary = boundary_at(shape, &facet, found.point);
        if boundary == Boundary::Seam {
            let is_exposed = |facet: &Facet<W>| {
                let boundary =
                    separation(point, facet).map(|at| boundary_at(shape, facet, at.point));
                matches!(boundary, Some(Boundary::Exposed(_)))
            };
            facet = nearest_facet(shape, point, f64::INFINITY, Some(&is_exposed)).unwrap_or(facet);
            found = separation(point, &facet)?;
            (boundary, is_inside) = (boundary_at(shape, &facet, found.point), true);
        }
        match boundary {
            Boundary::Exposed(normal) if found.distance <= 0.0 => found.normal = normal,
            _ if is_inside && found.distance > 0.0 => {
                (found.distance, found.normal) = (-found.distance, W::ZERO - found.normal);
            }
            _ => {}
        }
    }
    Some(WithParts { value: found, parts: [0, facet.part].map_inline(Part::new) })
}
