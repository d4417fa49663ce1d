//! The closest point of a core to a point, where no normal or depth is needed.
//!
//! These closed forms (Ericson, 2005) try every feature and keep the nearest, since a wrongly
//! predicted branch costs more than that. They give `None` for input that is too degenerate for them.

use super::point_hull::offset_from_hull;
use crate::math::tolerance::{CLEAR_CUT, CLEAR_CUT_SINE_SQUARED};
use crate::math::{Best, MapInline, Wide, clamp, max, min, select, sqrt};
use crate::shapes::{ConvexProxy, Core, Cuboid, Polytope, TruncatedCone};
use core::hint::select_unpredictable;
use glam::DVec2;

/// A 2D hull with more vertices than this is left to GJK, which does not visit them all.
const MAX_POLYGON_VERTICES: usize = 64;

/// The point of the shape that is closest to `point`, which is `point` itself if that is inside. It
/// is also `None` for a point that is on the surface to within rounding.
#[inline(always)]
pub(crate) fn closest_point<W: Wide>(shape: &ConvexProxy<W>, point: W) -> Option<W> {
    if let (Core::Cuboid(cuboid), 0.0) = (&shape.core, shape.radius) {
        // For a point near the surface, the centre is no larger than these.
        let doubt = 3.0 * CLEAR_CUT * (point.abs() + cuboid.half_extents).sum();
        let offset = local_offset(point, cuboid);
        return is_clear(offset, doubt).then(|| point - cuboid.rotation.apply(offset));
    }
    let offset = offset_from_core(point, &shape.core)?;
    let on_core = if let Core::Point(center) = shape.core { center } else { point - offset };
    // A sum, so that a point that is not finite spoils it.
    let doubt = CLEAR_CUT * (point.abs().sum() + shape.core.max_abs() + shape.radius);
    if shape.radius == 0.0 {
        return is_clear(offset, doubt).then_some(on_core);
    }
    // In this form the division need not wait for the root.
    let (length, per_squared) = (offset.length(), shape.radius / offset.length_squared());
    let on_surface = on_core + offset * per_squared * length;
    ((length - shape.radius).abs() > doubt)
        .then(|| select(length < shape.radius, point, on_surface))
}

/// An offset of zero is inside, but any other below the `doubt` may be on the surface.
#[inline(always)]
fn is_clear<W: Wide>(offset: W, doubt: f64) -> bool {
    let distance = offset.abs().sum();
    min(distance, doubt - distance) <= 0.0 * doubt
}

/// The vector to `point` from the closest point of the core; zero inside it.
#[inline(always)]
pub(crate) fn offset_from_core<W: Wide>(point: W, core: &Core<W>) -> Option<W> {
    match core {
        Core::Point(center) => Some(point - *center),
        Core::Segment([start, end]) => Some(from_edge(point - *start, *end - *start)),
        Core::Cuboid(cuboid) => Some(cuboid.rotation.apply(local_offset(point, cuboid))),
        Core::Triangle(vertices) => from_polygon(point, vertices),
        Core::TruncatedCone(cone) if W::IS_3D => offset_from_cone(point, cone),
        _ => from_other_core(point, core),
    }
}

/// The squared length of [`offset_from_core`], which needs no choice of feature.
#[inline(always)]
pub(super) fn squared_distance<W: Wide>(point: W, core: &Core<W>) -> Option<f64> {
    match core {
        Core::Cuboid(cuboid) => Some(local_offset(point, cuboid).length_squared()),
        Core::Triangle(vertices @ [a, b, c]) => {
            let (is_over, offset) = from_face(point, vertices)?;
            let [ab, bc, ca] = [(*a, *b), (*b, *c), (*c, *a)]
                .map_inline(|(from, to)| from_edge(point - from, to - from).length_squared());
            Some([min(min(ab, bc), ca), offset.length_squared()][usize::from(is_over)])
        }
        Core::TruncatedCone(cone) if W::IS_3D => {
            let (offsets, is_outside) = Section::new(point, cone)?.offsets();
            let [side, cap] = offsets.map_inline(DVec2::length_squared);
            Some(min(side, cap) * f64::from(u8::from(is_outside)))
        }
        _ => offset_from_core(point, core).map(W::length_squared),
    }
}

#[inline(never)]
fn from_other_core<W: Wide>(point: W, core: &Core<W>) -> Option<W> {
    match core {
        Core::Parallelogram(vertices) => from_polygon(point, vertices),
        Core::Hull(hull, transform) if is_small_polygon(hull) => {
            let local = transform.rotation.inverse_apply(point - transform.translation);
            let (_, height, [start, end]) = nearest_side(local, hull, transform.scale);
            let offset = from_edge(local - start, end - start) * f64::from(u8::from(height > 0.0));
            Some(transform.rotation.apply(offset))
        }
        Core::Hull(hull, transform) if W::IS_3D && hull.is_well_conditioned() => {
            let local = transform.rotation.inverse_apply(point - transform.translation);
            Some(transform.rotation.apply(offset_from_hull(local, hull, transform.scale)?))
        }
        _ => None,
    }
}

#[inline(always)]
pub(super) fn is_small_polygon<W: Wide>(hull: &Polytope<W>) -> bool {
    W::IS_2D && hull.is_plain_polygon() && hull.points().len() <= MAX_POLYGON_VERTICES
}

/// The edge of a scaled 2D hull whose line `point` is farthest outside of, how far, and its ends.
#[inline(always)]
pub(super) fn nearest_side<W: Wide>(
    point: W,
    hull: &Polytope<W>,
    scale: f64,
) -> (usize, f64, [W; 2]) {
    let (vertices, mut best) = (hull.points(), Best::NONE);
    for (side, (&vertex, normal)) in vertices.iter().zip(hull.normals()).enumerate() {
        best.consider(normal.dot(point - vertex * scale), side);
    }
    let next = select_unpredictable(best.1 + 1 < vertices.len(), best.1 + 1, 0);
    (best.1, best.0, [vertices[best.1] * scale, vertices[next] * scale])
}

/// The edge of a polygon that is nearest to `point`, and the squared distance to it.
#[inline(always)]
pub(super) fn nearest_edge<W: Wide, const N: usize>(point: W, vertices: &[W; N]) -> (usize, f64) {
    let mut best = Best::NONE;
    for index in 0..N {
        let (spoke, edge) = (point - vertices[index], vertices[(index + 1) % N] - vertices[index]);
        let (along, squared) = (spoke.dot(edge), edge.length_squared());
        let beyond = max(max(-along, along - squared), 0.0);
        let aside = if W::IS_2D {
            edge.perp().dot(spoke) * edge.perp().dot(spoke)
        } else {
            edge.cross(spoke).length_squared()
        };
        best.consider(-(aside + beyond * beyond) / squared, index);
    }
    (best.1, -best.0)
}

#[inline(always)]
fn local_offset<W: Wide>(point: W, cuboid: &Cuboid<W>) -> W {
    let local = cuboid.local_point(point);
    local - local.max(-cuboid.half_extents).min(cuboid.half_extents)
}

/// `spoke` runs from the start of `edge` to the point.
#[inline(always)]
fn from_edge<W: Wide>(spoke: W, edge: W) -> W {
    spoke - edge * clamp(spoke.dot(edge) / edge.length_squared(), 0.0, 1.0)
}

#[inline(always)]
fn from_polygon<W: Wide, const N: usize>(point: W, vertices: &[W; N]) -> Option<W> {
    let (is_over, from_face) = from_face(point, vertices)?;
    let (mut offsets, mut nearest) = ([from_face; 5], Best::NONE);
    for index in 0..N {
        offsets[index] =
            from_edge(point - vertices[index], vertices[(index + 1) % N] - vertices[index]);
        nearest.consider(-offsets[index].length_squared(), index);
    }
    Some(offsets[select_unpredictable(is_over, N, nearest.1)])
}

/// Whether the point is over a triangle or parallelogram, and the vector to it from that plane.
#[inline(always)]
fn from_face<W: Wide, const N: usize>(point: W, vertices: &[W; N]) -> Option<(bool, W)> {
    let (spoke, first, last) =
        (point - vertices[0], vertices[1] - vertices[0], vertices[N - 1] - vertices[0]);
    // The weights of the two edges, times the squared area.
    let (of_first, of_last, squared, offset) = if W::IS_2D {
        let area = first.perp().dot(last);
        (spoke.perp().dot(last) * area, first.perp().dot(spoke) * area, area * area, W::ZERO)
    } else {
        let normal = first.cross(last);
        let (sideways, squared) = (spoke.cross(normal), normal.length_squared());
        (-last.dot(sideways), first.dot(sideways), squared, normal * (spoke.dot(normal) / squared))
    };
    let farthest = if N == 3 { of_first + of_last } else { max(of_first, of_last) };
    let is_sliver =
        squared <= CLEAR_CUT_SINE_SQUARED * first.length_squared() * last.length_squared();
    (!is_sliver).then_some((min(min(of_first, of_last), squared - farthest) >= 0.0, offset))
}

/// A point in the section through a cone's axis, with x away from the axis and y along it.
struct Section<W> {
    axis: W,
    radial: W,
    at: DVec2,
    radii: [f64; 2],
    /// The way up the side, and that over its squared length.
    side: [DVec2; 2],
}

impl<W: Wide> Section<W> {
    /// It works from the cone's ends, so that its roots and divisions need not wait for each other.
    #[inline(always)]
    fn new(point: W, &TruncatedCone { ends, radii, .. }: &TruncatedCone<W>) -> Option<Self> {
        let (spoke, way, taper) = (point - ends[0], ends[1] - ends[0], radii[1] - radii[0]);
        let squared = Some(way.length_squared()).filter(|&squared| squared > 0.0)?;
        let (height, per_square, across) = (sqrt(squared), 1.0 / squared, way.cross(spoke));
        let (side, per_height) = (DVec2::new(taper, height), height * per_square);
        Some(Self {
            axis: way * per_height,
            radial: across.cross(way) * per_square,
            at: DVec2::new(across.length(), spoke.dot(way)) * per_height,
            radii,
            side: [side, side * (1.0 / (taper * taper + squared))],
        })
    }

    /// The vectors from the side and from the cap that it may be beyond, and whether the point is outside.
    #[inline(always)]
    fn offsets(&self) -> ([DVec2; 2], bool) {
        let (DVec2 { x, y }, [side, per_side]) = (self.at, self.side);
        let from_rim = DVec2::new(x - self.radii[0], y);
        let from_side = from_rim - side * clamp(from_rim.dot(per_side), 0.0, 1.0);
        let end = usize::from(y > 0.0);
        let from_cap = DVec2::new(max(x - self.radii[end], 0.0), y - side.y * end as f64);
        ([from_side, from_cap], max(max(-y, y - side.y), from_rim.perp_dot(side)) >= 0.0)
    }
}

/// `None` for a flat cone.
#[inline(always)]
pub(super) fn offset_from_cone<W: Wide>(point: W, cone: &TruncatedCone<W>) -> Option<W> {
    let section = Section::new(point, cone)?;
    let ([side, cap], is_outside) = section.offsets();
    let offset = select(cap.length_squared() < side.length_squared(), cap, side)
        * f64::from(u8::from(is_outside));
    Some(
        section.radial * (offset.x / max(section.at.x, f64::MIN_POSITIVE))
            + section.axis * offset.y,
    )
}
