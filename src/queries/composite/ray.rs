//! Rays against meshes.

use super::collider;
use super::point::{Boundary, boundary_at, facet_at, holds};
use crate::math::tolerance::{NEAR_CONTACT, TOUCHING};
use crate::math::{Aabb, MapInline, Wide, max, power_of_two_below};
use crate::queries::convex::{self, RayOutput};
use crate::queries::with_parts::WithParts;
use crate::shapes::{Composite, ConvexProxy, Core, ShapeView};
use crate::shapes::{
    Facet, FacetHit, MeshView, Part, PartSearch, RayGoal, RayInput, WatertightRay,
};
use alloc::vec::Vec;

fn found<W>(distance: f64, normal: W, part: u32) -> WithParts<RayOutput<W>> {
    WithParts { value: RayOutput { distance, normal }, parts: [0, part].map_inline(Part::new) }
}

/// Offers each facet that `ray` meets, with where. `visit` returns the new maximum distance.
pub(super) fn for_each_hit<W: Wide>(
    shape: &MeshView<W>,
    ray: &RayInput<W>,
    visit: &mut dyn FnMut(&Facet<W>, &FacetHit<W>) -> f64,
) {
    let (watertight, mut max_distance) = (WatertightRay::new(ray), ray.max_distance);
    shape.search(&PartSearch::along(ray), max_distance, &mut |facet| {
        max_distance = watertight
            .hit(facet.vertices(), facet.part, max_distance)
            .map_or(max_distance, |at| visit(facet, &at));
        max_distance
    });
}

#[inline]
pub(crate) fn cast_ray<W: Wide>(
    ray: &RayInput<W>,
    shape: &MeshView<W>,
) -> Option<WithParts<RayOutput<W>>> {
    let is_solid = shape.is_solid();
    if is_solid
        && shape.bounds().overlaps(&Aabb { min: ray.origin, max: ray.origin })
        && let Some(hit) = from_inside(ray, shape)
    {
        return hit;
    }
    let mut first = None;
    shape.cast_ray(ray, RayGoal::First, &mut first);
    let first = first.as_ref()?;
    // It starts within rounding of the surface, which counts as inside.
    if is_solid && first.distance == 0.0 {
        return Some(found(0.0, W::ZERO - ray.direction, first.part));
    }
    if is_solid && first.is_on_edge {
        return Some(at_edge(ray, shape, first, -1.0));
    }
    let normal = if is_solid { outward(shape, first, -1.0) } else { first.normal };
    let normal = normal.normalized().unwrap_or(-ray.direction) + W::ZERO;
    Some(found(first.distance, normal, first.part))
}

/// Whether a ray that is not finding exits hits the mesh.
#[inline]
pub(crate) fn ray_intersects<W: Wide>(ray: &RayInput<W>, shape: &MeshView<W>) -> bool {
    let mut any = None;
    shape.cast_ray(ray, RayGoal::Any, &mut any);
    any.is_some() || shape.is_solid() && holds(shape, ray.origin)
}

/// Whether a segment touches the mesh, as its contact and distance would have it.
pub(crate) fn segment_touches<W: Wide>(ends: &[W; 2], shape: &MeshView<W>) -> bool {
    let (way, magnitude) = (ends[1] - ends[0], ends[0].abs().max(ends[1].abs()).max_element());
    // A power of two brings the direction near to length 1, much sooner than a square root does.
    let length = power_of_two_below(way.max_abs());
    if !length.is_normal() {
        return segment_touches_by_facets(ends, shape);
    }
    let (origin, direction) = (ends[0], way / length);
    let ray = RayInput {
        origin,
        direction,
        max_distance: length,
        ignores_back_faces: false,
        finds_exits: false,
    };
    let mut any = None;
    shape.cast_ray(&ray, RayGoal::Certainty { magnitude }, &mut any);
    match any {
        Some(hit) => !hit.is_on_edge || segment_touches_by_facets(ends, shape),
        None => shape.encloses(origin),
    }
}

#[cold]
fn segment_touches_by_facets<W: Wide>(ends: &[W; 2], shape: &MeshView<W>) -> bool {
    let segment = ShapeView::Convex(ConvexProxy::sharp(Core::Segment(*ends)));
    collider::intersects([&segment, &ShapeView::Composite(Composite::Mesh(*shape))])
}

/// The hit on an edge or a vertex of a solid, where the facet that was met may face the wrong way.
/// `sign` is −1 on the way in and 1 on the way out.
#[cold]
fn at_edge<W: Wide>(
    ray: &RayInput<W>,
    solid: &MeshView<W>,
    hit: &FacetHit<W>,
    sign: f64,
) -> WithParts<RayOutput<W>> {
    let (point, way) = (ray.at(hit.distance), ray.direction * sign + W::ZERO);
    let rounding = 16.0 * TOUCHING * (ray.origin.max_abs() + hit.distance);
    let (normal, part) = most_along(solid, point, rounding, way)
        .unwrap_or_else(|| (outward(solid, hit, sign).normalize_or_zero() + W::ZERO, hit.part));
    found(hit.distance, normal, part)
}

/// The normal of a hit, out of the solid. Rounding may bring a ray that skims it on to a facet from the wrong side.
#[inline(always)]
fn outward<W: Wide>(solid: &MeshView<W>, hit: &FacetHit<W>, sign: f64) -> W {
    let is_wrong_side = hit.approach * sign < 0.0 && solid.faces_outward();
    hit.normal * if is_wrong_side { sign } else { -sign }
}

/// Of a solid's facets through `point`, the outward normal that is most along `direction`, and its
/// part.
fn most_along<W: Wide>(
    solid: &MeshView<W>,
    point: W,
    rounding: f64,
    direction: W,
) -> Option<(W, u32)> {
    let around = ConvexProxy { core: Core::Point(point), radius: rounding };
    let key = |(normal, part): (W, u32)| (-normal.dot(direction), part);
    let mut best = None;
    solid.any_in(&Aabb::from_center(point, W::splat(rounding)), |facet| {
        if convex::touches(&around, &facet.proxy())
            && let Boundary::Exposed(normal) = boundary_at(solid, facet, point)
            && best.is_none_or(|best| key((normal, facet.part)) < key(best))
        {
            best = Some((normal, facet.part));
        }
        false
    });
    best.filter(|(normal, _)| normal.dot(direction) > 0.0)
}

/// The result for a ray that starts in or on a solid; `None` for any other.
#[inline(never)]
fn from_inside<W: Wide>(
    ray: &RayInput<W>,
    solid: &MeshView<W>,
) -> Option<Option<WithParts<RayOutput<W>>>> {
    let on = facet_at(solid, ray.origin);
    if on.is_none() && !solid.encloses(ray.origin) {
        return None;
    }
    if !ray.finds_exits {
        let part = on.map_or_else(|| solid.part_around(ray.origin), |facet| facet.part);
        return Some(Some(found(0.0, W::ZERO - ray.direction, part)));
    }
    // The ray may touch the boundary and carry on inside.
    let leaves = |facet: &Facet<W>, distance: f64| {
        let slope = facet.normal().map_or(1.0, |normal| normal.dot(ray.direction).abs());
        let rounding = solid.rounding_of(facet) + distance * (64.0 * f64::EPSILON);
        !holds(solid, ray.at(distance + 4.0 * rounding / max(slope, 1024.0 * NEAR_CONTACT)))
    };
    let at_once = |facet: Facet<W>| FacetHit {
        distance: 0.0,
        normal: -ray.direction,
        approach: 0.0,
        part: facet.part,
        is_on_edge: true,
    };
    let mut exit = on.filter(|facet| leaves(facet, 0.0)).map(at_once);
    for_each_hit(solid, ray, &mut |facet, hit| {
        if exit.is_none_or(|exit| hit.precedes(&exit)) && leaves(facet, hit.distance) {
            exit = Some(*hit);
        }
        exit.map_or(ray.max_distance, |exit| exit.distance)
    });
    Some(exit.map(|exit| match exit.is_on_edge {
        true => at_edge(ray, solid, &exit, 1.0),
        false => found(exit.distance, W::ZERO - exit.normal, exit.part),
    }))
}

/// Adds the hit on each facet along the ray, in any order.
pub(crate) fn all_hits<W: Wide>(
    ray: &RayInput<W>,
    shape: &MeshView<W>,
    hits: &mut Vec<WithParts<RayOutput<W>>>,
) {
    let Some(first) = cast_ray(ray, shape) else { return };
    let (start, first_part) = (first.value.distance, first.parts[1].index);
    let starts_inside = shape.is_solid() && holds(shape, ray.origin);
    hits.push(first);
    for_each_hit(shape, ray, &mut |facet, hit| {
        let boundary = match shape.is_solid() {
            true => boundary_at(shape, facet, ray.at(hit.distance)),
            false => Boundary::Bare,
        };
        let (normal, approach) = match boundary {
            Boundary::Seam => return ray.max_distance,
            Boundary::Exposed(out) if hit.approach != 0.0 => (out, out.dot(ray.direction)),
            _ => (hit.normal, if shape.is_solid() { 0.0 } else { hit.approach }),
        };
        let is_listed = starts_inside && hit.distance <= start
            || hit.part == first_part && normal.dot(ray.direction) <= 0.0 && !starts_inside;
        if !(is_listed || ray.ignores_back_faces && approach > 0.0) {
            hits.push(found(max(hit.distance, start), normal, hit.part));
        }
        ray.max_distance
    });
}
