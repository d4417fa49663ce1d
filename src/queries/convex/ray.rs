//! Rays against convex shapes and half-spaces.
//!
//! Most shapes have a [closed form](super::ray_entry). For the rest, and for close calls, the ray's
//! origin is cast at the shape by conservative advancement.

use super::advancement::conservative_advancement;
use super::cast::NoHit;
use super::dispatch::{signed_distance, touches};
use super::plane::plane_separation;
use super::ray_entry::{self, Entry, RayOutput};
use super::simplex::{Simplex, triangle_normal};
use crate::math::tolerance::{RAY_TOUCHING, TOUCHING};
use crate::math::{Wide, max, min};
use crate::shapes::{ConvexProxy, Core, Plane, RayInput};

/// With more faces than this, conservative advancement is quicker than clipping to each.
const MAX_SIDES: usize = 256;

#[inline(never)]
pub(crate) fn cast_ray<W: Wide>(ray: &RayInput<W>, proxy: &ConvexProxy<W>) -> Option<RayOutput<W>> {
    if is_back_face(ray, proxy, triangle_normal) {
        return None;
    }
    let mut hit = entry(ray, proxy)?;
    // At the limit of touching, whether it leaves must agree with what a compound makes of its origin.
    let is_within = || touches(&ConvexProxy::sharp(Core::Point(ray.origin)), proxy);
    if ray.finds_exits && hit.distance == 0.0 && is_within() {
        // The exit is where a ray that comes back from beyond the shape enters.
        let beyond = 2.0 * (proxy.core.radius_about(ray.origin) + proxy.radius);
        let back = RayInput {
            origin: ray.at(beyond),
            direction: -ray.direction,
            max_distance: beyond,
            ..*ray
        };
        let exit =
            entry(&back, proxy).unwrap_or(RayOutput { distance: beyond, normal: ray.direction });
        hit = RayOutput { distance: max(beyond - exit.distance, 0.0), ..exit };
    }
    (hit.distance <= ray.max_distance).then_some(hit)
}

/// Whether the shape is a triangle that the ray ignores from this side.
#[inline(always)]
fn is_back_face<W: Wide>(
    ray: &RayInput<W>,
    proxy: &ConvexProxy<W>,
    front: impl Fn(W, W, W) -> W,
) -> bool {
    let Core::Triangle([a, b, c]) = proxy.core else { return false };
    ray.ignores_back_faces
        && W::IS_3D
        && proxy.radius == 0.0
        && front(a, b, c).dot(ray.direction) > 0.0
}

pub(crate) fn cast_ray_at_plane<W: Wide>(
    ray: &RayInput<W>,
    plane: &Plane<W>,
) -> Option<RayOutput<W>> {
    let height = plane_separation(&ConvexProxy::sharp(Core::Point(ray.origin)), plane).distance;
    let (within, rise) = (height <= 0.0, plane.normal.dot(ray.direction));
    if within && !ray.finds_exits {
        return Some(RayOutput::from_inside(ray));
    }
    let crosses = if within { rise > TOUCHING } else { rise < -TOUCHING };
    let distance = max(-height / rise, 0.0);
    (crosses && distance <= ray.max_distance)
        .then_some(RayOutput { distance, normal: plane.normal })
}

/// [`cast_ray`], for a caller that knows the kind of core, so that only its closed form remains.
#[inline(always)]
pub(crate) fn cast_ray_inline<W: Wide>(
    ray: &RayInput<W>,
    proxy: &ConvexProxy<W>,
) -> Option<RayOutput<W>> {
    match clear_ray_hit(ray, proxy) {
        Ok(hit) => Some(hit),
        Err(NoHit::Miss) => None,
        Err(NoHit::TooCloseToCall) => cast_ray(&{ *ray }, &{ *proxy }),
    }
}

/// The part of [`cast_ray`] that has a closed form.
#[inline(always)]
pub(crate) fn clear_ray_hit<W: Wide>(
    ray: &RayInput<W>,
    proxy: &ConvexProxy<W>,
) -> Result<RayOutput<W>, NoHit> {
    // A sliver never gives a clear hit, so the plain cross product is enough.
    let front = |a: W, b: W, c: W| (b - a).cross(c - a);
    match closed_form(ray, proxy) {
        Entry::Hit(hit) if hit.distance <= ray.max_distance && !is_back_face(ray, proxy, front) => {
            Ok(hit)
        }
        Entry::Hit(_) | Entry::Miss => Err(NoHit::Miss),
        Entry::Inside | Entry::TooCloseToCall => Err(NoHit::TooCloseToCall),
    }
}

/// Where the ray enters the shape, which may be beyond its maximum distance.
#[inline(never)]
fn entry<W: Wide>(ray: &RayInput<W>, proxy: &ConvexProxy<W>) -> Option<RayOutput<W>> {
    match closed_form(ray, proxy) {
        Entry::Miss => None,
        Entry::Hit(hit) => Some(hit),
        Entry::Inside => Some(RayOutput::from_inside(ray)),
        Entry::TooCloseToCall => entry_by_advancement(ray, proxy),
    }
}

#[inline(always)]
fn closed_form<W: Wide>(ray: &RayInput<W>, proxy: &ConvexProxy<W>) -> Entry<W> {
    let ConvexProxy { core, radius } = proxy;
    let tolerance = RAY_TOUCHING * (ray.origin.max_abs() + (core.max_abs() + radius));
    match core {
        Core::Point(center) => ray_entry::ball(ray, *center, *radius, tolerance),
        Core::Segment(ends) if *radius > 0.0 => ray_entry::capsule(ray, *ends, *radius, tolerance),
        _ if *radius > 0.0 => Entry::TooCloseToCall,
        Core::Cuboid(cuboid) => ray_entry::cuboid(ray, cuboid, tolerance),
        Core::Segment(_) | Core::Triangle(_) | Core::Parallelogram(_) if W::IS_2D => {
            ray_entry::polygon(ray, core.listed_vertices(), tolerance)
        }
        Core::Triangle(vertices) => ray_entry::triangle(ray, vertices, tolerance),
        Core::TruncatedCone(cone) if W::IS_3D => ray_entry::cone(ray, cone, tolerance),
        Core::Hull(hull, transform)
            if hull.is_well_conditioned()
                && hull.normals().len() <= MAX_SIDES
                && transform.scale > 0.0 =>
        {
            ray_entry::hull(ray, hull, transform, tolerance)
        }
        _ => Entry::TooCloseToCall,
    }
}

#[inline(never)]
fn entry_by_advancement<W: Wide>(
    ray: &RayInput<W>,
    proxy: &ConvexProxy<W>,
) -> Option<RayOutput<W>> {
    let origin = ConvexProxy::sharp(Core::Point(ray.origin));
    if let Some(image) = proxy.core.as_image().filter(|_| proxy.radius == 0.0) {
        // Rounding is not the same size in the source's space.
        if touches(&origin, proxy) {
            return Some(RayOutput::from_inside(ray));
        }
        let (local, unit) = ray.within(&image.transform).unstretched(&image.stretch);
        let hit = entry(&local, &image.source)?;
        let normal = image.normal(hit.normal).normalized().filter(|_| hit.distance > 0.0);
        let distance = hit.distance * unit * image.transform.scale;
        return Some(
            normal.map_or(RayOutput::from_inside(ray), |normal| RayOutput { distance, normal }),
        );
    }
    let tolerance = TOUCHING * (origin.max_abs() + proxy.max_abs());
    let start = signed_distance(&origin, proxy, ray.max_distance + tolerance)?;
    if start.distance <= 0.0 {
        return Some(RayOutput::from_inside(ray));
    }
    let limit = min(ray.max_distance, 2.0 * (proxy.core.radius_about(ray.origin) + proxy.radius));
    let (distance, at) =
        conservative_advancement(&origin, ray.direction, limit, proxy, start, 0.0, &mut {
            Simplex::EMPTY
        })?;
    Some(if distance > 0.0 {
        RayOutput { distance, normal: at.normal }
    } else {
        RayOutput::from_inside(ray)
    })
}
