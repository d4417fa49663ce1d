//! A ray against any shape.

use super::covered::{is_covered, is_seam, rounding_at};
use super::pair_queries::intersects;
use crate::math::tolerance::{CHILD_GAP, UNPOSED_DOUBT};
use crate::math::{Aabb, MapInline, Transform, Wide, min, sort_by};
use crate::queries::composite;
use crate::queries::convex::{self, RayOutput};
use crate::queries::with_parts::WithParts;
use crate::shapes::{Composite, CompoundView, Part, PartSearch, RayInput, STOP, ShapeView};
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
            in_best_space(ray, children, |ray, children, pose| {
                compound_entry(ray, children).map(|hit| transformed(hit, pose))
            })
        }
    }
}

/// Whether [`cast_ray`] would hit.
#[inline(never)]
pub(crate) fn ray_intersects<W: Wide>(ray: &RayInput<W>, shape: &ShapeView<W>) -> bool {
    match shape {
        ShapeView::Composite(Composite::Mesh(mesh)) if !ray.finds_exits => {
            composite::ray::ray_intersects(ray, mesh)
        }
        ShapeView::Composite(Composite::Compound(children)) if !ray.finds_exits => {
            in_best_space(ray, children, |ray, children, _| {
                let mut hits = false;
                children.search(&PartSearch::along(ray), ray.max_distance, &mut |_, child| {
                    hits = ray_intersects(ray, child);
                    if hits { STOP } else { ray.max_distance }
                });
                hits
            })
        }
        _ => cast_ray(ray, shape).is_some(),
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
            in_best_space(ray, children, |ray, children, pose| {
                children_hits(ray, children, &mut |hit| hits.push(transformed(hit, pose)));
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

/// The hit on each part of each child along the ray, in any order.
#[inline(never)]
fn children_hits<W: Wide>(
    ray: &RayInput<W>,
    children: &CompoundView<W>,
    visit: &mut dyn FnMut(WithParts<RayOutput<W>>),
) {
    children.search(&PartSearch::along(ray), ray.max_distance, &mut |index, child| {
        ray_hits(ray, child, &mut |mut hit| {
            // A seam gives no normal, so the hit is as if from inside.
            if hit.value.distance > 0.0 && is_seam(ray, children, child, &hit.value) {
                let sign = 1f64.copysign(hit.value.normal.dot(ray.direction));
                hit.value.normal = ray.direction * sign + W::ZERO;
            }
            visit(hit.within(children, index, child));
        });
        ray.max_distance
    });
}

/// Runs `query` on a ray and a compound, with the transform from their space if that is not the world.
///
/// Moving the ray into a posed compound's space costs less than moving each child out of it. But that
/// cannot tell what the ray's origin touches, so it is not done near a child.
#[inline(always)]
fn in_best_space<W: Wide, R>(
    ray: &RayInput<W>,
    children: &CompoundView<W>,
    query: impl FnOnce(&RayInput<W>, &CompoundView<W>, Option<&Transform<W>>) -> R,
) -> R {
    let Some((unposed, bounds, pose)) = &children.unposed() else {
        return query(ray, children, None);
    };
    let local = ray.within(pose);
    let magnitude = (ray.origin.max_abs() + pose.translation.max_abs()) / pose.scale;
    let doubt = UNPOSED_DOUBT * (magnitude + bounds.max_abs());
    let start = Aabb::from_center(local.origin, W::splat(doubt));
    if bounds.overlaps(&start) && unposed.any_in(&{ start }, |_| true) {
        return query(ray, children, None);
    }
    query(&local, unposed, Some(pose))
}

#[inline(always)]
fn transformed<W: Wide>(
    hit: WithParts<RayOutput<W>>,
    transform: Option<&Transform<W>>,
) -> WithParts<RayOutput<W>> {
    let Some(Transform { rotation, scale, .. }) = transform else { return hit };
    let RayOutput { distance, normal } = hit.value;
    WithParts {
        value: RayOutput { distance: distance * scale, normal: rotation.apply(normal) },
        ..hit
    }
}

/// The first child that a ray enters; the earliest on a tie, unless that is hit on a covered face.
#[inline(never)]
fn compound_entry<W: Wide>(
    ray: &RayInput<W>,
    children: &CompoundView<W>,
) -> Option<WithParts<RayOutput<W>>> {
    let (mut first, mut max_distance) = (None::<WithParts<RayOutput<W>>>, ray.max_distance);
    children.search_indices(&PartSearch::along(ray), max_distance, &mut |index| {
        // A shorter ray saves a box nothing, and copying one stalls the processor.
        let hit = match children.stored_box(index).filter(|_| !ray.finds_exits) {
            Some(proxy) => convex::cast_ray_inline(ray, proxy)
                .map(|value| WithParts { value, parts: [0, index as u32].map_inline(Part::new) }),
            None => {
                let child = &children.child(index);
                cast_ray(&RayInput { max_distance, ..*ray }, child)
                    .map(|hit| hit.within(children, index, child))
            }
        };
        if let Some(hit) = hit.filter(|hit| hit.value.distance <= max_distance)
            && first.as_ref().is_none_or(|first| precedes(ray, children, [&{ hit }, first]))
        {
            max_distance = min(hit.value.distance + rounding_at(ray, &hit.value), ray.max_distance);
            first = Some(hit);
        }
        max_distance
    });
    first
}

/// Whether the first of two hits on a compound is the better.
#[inline(never)]
fn precedes<W: Wide>(
    ray: &RayInput<W>,
    children: &CompoundView<W>,
    hits: [&WithParts<RayOutput<W>>; 2],
) -> bool {
    let [a, b] = hits.map_inline(|hit| hit.value.distance);
    let is_tie = min(a, b) > 0.0 && (a - b).abs() <= rounding_at(ray, &hits[1].value);
    let [a, b] = hits.map_inline(|WithParts { value, parts: [_, part] }| {
        let is_covered = is_tie && is_covered(ray, children, &children.child(part.index()), value);
        (is_covered, value.distance, part.index)
    });
    a < b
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
                (last, next) = (Some(exit.within(children, index, child)), distance + rounding);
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
    let exit = last?;
    if !is_covered(ray, children, &children.child(exit.parts[1].index()), &exit.value) {
        return Some(exit);
    }
    // It leaves on the rim of a seam. The same ray, turned round, finds a face that is exposed there.
    let beyond = 4.0 * rounding_at(ray, &exit.value);
    let back = RayInput::new(ray.at(exit.value.distance + beyond), -ray.direction, 2.0 * beyond);
    let entry = compound_entry(&back, children).filter(|entry| entry.value.distance > 0.0);
    Some(entry.map_or(exit, |entry| WithParts {
        value: RayOutput { distance: exit.value.distance, ..entry.value },
        ..entry
    }))
}
