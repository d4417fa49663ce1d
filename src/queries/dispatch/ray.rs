//! A ray against any shape.

use super::pair_queries::intersects;
use crate::math::tolerance::CHILD_GAP;
use crate::math::{Aabb, Wide, sort_by};
use crate::queries::composite::{self, compound};
use crate::queries::convex::{self, RayOutput};
use crate::queries::with_parts::WithParts;
use crate::shapes::{Composite, CompoundView, PartSearch, RayInput, ShapeView};
use alloc::vec::Vec;

/// How many children, at most, a ray passes through in search of its exit.
const MAX_LEGS: usize = 1 << 21;

/// The first hit of a ray that [can hit](RayInput::can_hit). The shape's part is the second.
#[inline(never)]
pub(crate) fn cast_ray<W: Wide>(
    ray: &RayInput<W>,
    shape: &ShapeView<W>,
) -> Option<WithParts<RayOutput<W>>> {
    match shape {
        ShapeView::Empty => None,
        ShapeView::Convex(proxy) => convex::cast_ray(ray, proxy).map(WithParts::single),
        ShapeView::HalfSpace(plane) => convex::cast_ray_at_plane(ray, plane).map(WithParts::single),
        ShapeView::Composite(Composite::Mesh(mesh)) => composite::ray::cast_ray(ray, mesh),
        ShapeView::Composite(Composite::Compound(children)) => {
            if ray.finds_exits && intersects(&ShapeView::point(ray.origin), shape) {
                return compound_exit(ray, children)
                    .filter(|exit| exit.value.distance <= ray.max_distance);
            }
            compound::cast_ray(ray, children, cast_ray)
        }
    }
}

/// The hit on each part along the ray, nearest first.
#[inline(never)]
pub(crate) fn ray_hits<W: Wide>(
    ray: &RayInput<W>,
    shape: &ShapeView<W>,
    visit: &mut dyn FnMut(WithParts<RayOutput<W>>),
) {
    let mut hits = Vec::new();
    match shape {
        ShapeView::Composite(Composite::Mesh(mesh)) => {
            composite::ray::all_hits(ray, mesh, &mut hits)
        }
        ShapeView::Composite(Composite::Compound(children)) => {
            children.search(&PartSearch::along(ray), ray.max_distance, &mut |index, child| {
                ray_hits(ray, child, &mut |hit| {
                    hits.push(compound::within(children, index, child, hit))
                });
                ray.max_distance
            });
        }
        _ => return cast_ray(ray, shape).into_iter().for_each(visit),
    }
    let key =
        |hit: &WithParts<RayOutput<W>>| (hit.parts[1].index, hit.parts[1].leaf, hit.parts[1].facet);
    sort_by(&mut hits, |a, b| {
        a.value.distance.total_cmp(&b.value.distance).then(key(a).cmp(&key(b)))
    });
    hits.dedup_by(|a, b| a.parts == b.parts && a.value.distance == b.value.distance);
    hits.into_iter().for_each(visit);
}

/// Where a ray that starts in a compound leaves it, having passed through every child that touches
/// or overlaps the one before.
#[inline(never)]
pub(super) fn compound_exit<W: Wide>(
    ray: &RayInput<W>,
    children: &CompoundView<W>,
) -> Option<WithParts<RayOutput<W>>> {
    let (mut last, mut start): (Option<WithParts<RayOutput<W>>>, _) = (None, 0.0);
    for _ in 0..MAX_LEGS {
        let leg = RayInput::new(ray.at(start), ray.direction, f64::INFINITY);
        let leg = RayInput { finds_exits: true, ..leg };
        let (mut next, mut is_endless) = (start, false);
        let here = PartSearch::Overlap(Aabb::new(leg.origin, leg.origin));
        children.search(&here, 0.0, &mut |index, child| {
            if !intersects(&ShapeView::point(leg.origin), child) {
                return 0.0;
            }
            let Some(mut exit) = cast_ray(&leg, child) else {
                is_endless |= !child.bounds().size().is_finite();
                return 0.0;
            };
            let distance = exit.value.distance + start;
            let size = Some(child.bounds().max_abs()).filter(|size| size.is_finite());
            let rounding = CHILD_GAP * (size.unwrap_or(0.0) + ray.origin.max_abs() + distance);
            if last.is_none_or(|last| distance > last.value.distance && distance > start + rounding)
            {
                exit.value.distance = distance;
                (last, next) =
                    (Some(compound::within(children, index, child, exit)), distance + rounding);
            }
            0.0
        });
        if is_endless {
            return None;
        }
        if next <= start || start > ray.max_distance {
            break;
        }
        start = next;
    }
    last
}
