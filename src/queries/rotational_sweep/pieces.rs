//! Composites, as the pairs of convex pieces that may meet.

use super::pair::{ConvexPair, HALVINGS};
use super::path::RigidMotion;
use crate::math::tolerance::{ROTATION_GRAZE, SLIDING_SINE, THIN_SHAPE, TOUCHING};
use crate::math::{Aabb, MapInline, Wide, max, min};
use crate::queries::composite::internal_edges::outward;
use crate::queries::composite::midphase::for_each_piece;
use crate::queries::composite::solid::{buried_piece, holds_deeply};
use crate::queries::convex::TimeOfImpact;
use crate::queries::dispatch;
use crate::queries::with_parts::WithParts;
use crate::shapes::{Part, PartSearch, Piece, STOP, ShapeView};
use core::cell::Cell;

/// The path is searched in stretches that turn by at most this, so that each is nearly straight.
const STRETCH_ANGLE: f64 = 0.125;
/// The fraction of an overlap by which a shape moves to find out whether it is going deeper.
const TRIAL_MOVE: f64 = 1.0 / 256.0;

/// Whether `normal` points into the solid that a piece of `shape` is a face of.
fn is_inward<W: Wide>(shape: &ShapeView<W>, piece: &Piece<W>, normal: W) -> bool {
    outward(shape, piece, piece.center()).is_some_and(|outward| outward.dot(normal) < -SLIDING_SINE)
}

/// A search for all that anything within the moving shape's own `bounds` may meet between two
/// times. It ranks them by the fraction of that stretch that is gone by then.
fn ahead<W: Wide>(
    bounds: &Aabb<W>,
    path: &RigidMotion<W>,
    [start, end]: [f64; 2],
) -> PartSearch<'static, W> {
    let (center, scale, turn) = (bounds.center(), path.largest_scale(), path.angle * (end - start));
    let (from, to) = (path.at(start).point(center), path.at(end).point(center));
    // A curve strays from its chord by at most an eighth of its second derivative.
    let bend = center.length() * turn * (turn * scale + 2.0 * path.growth().abs()) / 8.0;
    let radius = bounds.half_extents().length() * scale + bend;
    let radius = radius + (radius + from.max_abs() + to.max_abs()) * TOUCHING;
    if radius.is_finite() {
        PartSearch::Cast(Aabb::from_center(from, W::splat(radius)), to - from)
    } else {
        PartSearch::Overlap(Aabb::everywhere())
    }
}

/// The time of impact where at least one shape is a composite.
pub(super) fn first_hit<W: Wide>(
    a: &ShapeView<'_, W>,
    path: &RigidMotion<W>,
    b: &ShapeView<'_, W>,
    rounding: f64,
) -> Option<WithParts<TimeOfImpact<W>>> {
    let start = dispatch::signed_distance(&a.transformed(&path.from), b, 0.0);
    if let Some(start) = start.filter(|start| sinks(a, path, b, -start.value.distance, rounding)) {
        return Some(WithParts { value: TimeOfImpact::at(0.0, start.value), parts: start.parts });
    }
    let overlap = start.map_or(0.0, |start| start.value.distance);
    let count = max(libm::ceil(path.angle / STRETCH_ANGLE), 1.0) as u8;
    let hit = (0..count).find_map(|stretch| {
        let times = [stretch, stretch + 1].map_inline(|step| f64::from(step) / f64::from(count));
        first_hit_between(a, path, b, times, &|ours, theirs| {
            let hit = ConvexPair::new(*ours.view(), path, *theirs.view(), rounding)
                .first_hit(overlap, times[1])?;
            let own_normal = || path.at(hit.travelled).rotation.inverse_apply(-hit.normal);
            let is_leaving = overlap < 0.0
                && (is_inward(b, theirs, hit.normal) || is_inward(a, ours, own_normal()));
            (!is_leaving).then_some(hit)
        })
    });
    if start.is_some() { hit } else { entry_before(hit, a, path, b, rounding).or(hit) }
}

/// A thin shape that enters a solid right at a vertex only grazes each facet there. It then ends inside, or hits
/// the far side from within, and bisection finds where it went in.
fn entry_before<W: Wide>(
    hit: Option<WithParts<TimeOfImpact<W>>>,
    a: &ShapeView<W>,
    path: &RigidMotion<W>,
    b: &ShapeView<W>,
    rounding: f64,
) -> Option<WithParts<TimeOfImpact<W>>> {
    let is_buried = |time: f64| {
        let moved = a.transformed(&path.at(time));
        let depth = THIN_SHAPE * rounding * moved.bounds().max_abs();
        is_inside(&moved, b, depth) || is_inside(b, &moved, depth)
    };
    let end = hit.map_or(1.0, |hit| hit.value.travelled);
    let (mut early, mut late) =
        (0.0, [end, end * (1.0 - SLIDING_SINE)].into_iter().find(|&time| is_buried(time))?);
    for _ in 0..HALVINGS {
        let middle = f64::midpoint(early, late);
        if dispatch::intersects(&a.transformed(&path.at(middle)), b) {
            late = middle;
        } else {
            early = middle;
        }
    }
    let at =
        |time: f64| dispatch::signed_distance(&a.transformed(&path.at(time)), b, f64::INFINITY);
    // Right at a vertex, any normal fits.
    let (found, normal) = (at(early)?, at(max(early - ROTATION_GRAZE, 0.0))?.value.normal);
    Some(WithParts {
        value: TimeOfImpact { normal, ..TimeOfImpact::at(early, found.value) },
        parts: found.parts,
    })
}

/// Whether the middle of a piece of `shape` is `depth` inside a solid.
fn is_inside<W: Wide>(shape: &ShapeView<W>, solid: &ShapeView<W>, depth: f64) -> bool {
    buried_piece(shape, solid, &|point| holds_deeply(solid, point, depth)).is_some()
}

/// Whether shapes that overlap by `depth` go deeper at once. It is tried out, since deep inside a
/// solid no facet would be hit.
fn sinks<W: Wide>(
    a: &ShapeView<W>,
    path: &RigidMotion<W>,
    b: &ShapeView<W>,
    depth: f64,
    rounding: f64,
) -> bool {
    let (max_radius, trial) = (a.radius_about(W::ZERO), depth * TRIAL_MOVE);
    let scaled_radius = max_radius * path.largest_scale();
    let speed =
        path.motion().length() + scaled_radius * path.angle + max_radius * path.growth().abs();
    let least =
        max(trial * SLIDING_SINE, (path.from.translation.max_abs() + scaled_radius) * rounding);
    let later =
        || dispatch::signed_distance(&a.transformed(&path.at(min(trial / speed, 1.0))), b, 0.0);
    trial > least && later().is_some_and(|later| later.value.distance < -depth - least)
}

type PairTest<'a, W> = &'a dyn Fn(&Piece<'_, W>, &Piece<'_, W>) -> Option<TimeOfImpact<W>>;

fn first_hit_between<W: Wide>(
    a: &ShapeView<'_, W>,
    path: &RigidMotion<W>,
    b: &ShapeView<'_, W>,
    times @ [start, end]: [f64; 2],
    test: PairTest<'_, W>,
) -> Option<WithParts<TimeOfImpact<W>>> {
    let (mut first, max_t) = (None::<WithParts<TimeOfImpact<W>>>, Cell::new(1.0));
    let near = |bounds: &Aabb<W>, visit: &mut dyn FnMut(&Piece<'_, W>) -> f64| {
        let search = ahead(bounds, path, times);
        let rank = |bounds: &Aabb<W>, max_t| search.rank(bounds, max_t);
        for_each_piece(b, &PartSearch::BestFirst(&rank), max_t.get(), &mut |piece| {
            // A shape of one piece is offered without being ranked.
            if search.rank(piece.bounds(), 1.0) <= max_t.get() { visit(piece) } else { max_t.get() }
        })
    };
    let meets_any =
        |bounds: &Aabb<W>, _| if near(bounds, &mut |_| STOP) == STOP { 0.0 } else { f64::NAN };
    for_each_piece(a, &PartSearch::BestFirst(&meets_any), 0.0, &mut |ours| {
        near(ours.bounds(), &mut |theirs| {
            let order = |hit: &WithParts<TimeOfImpact<W>>| {
                (hit.value.travelled, hit.parts.map_inline(Part::index))
            };
            let hit = test(ours, theirs)
                .map(|value| WithParts { value, parts: [ours.part, theirs.part] });
            if let Some(hit) =
                hit.filter(|hit| first.is_none_or(|first| order(hit) < order(&first)))
            {
                max_t.set(max((hit.value.travelled - start) / (end - start), 0.0));
                first = Some(hit);
            }
            max_t.get()
        });
        0.0
    });
    first
}
