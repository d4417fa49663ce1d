//! Composites, as the pairs of convex pieces that may meet.

use super::entry::WholeShapes;
use super::pair::ConvexPair;
use super::path::RigidMotion;
use crate::math::tolerance::SLIDING_SINE;
use crate::math::{Aabb, MapInline, Wide, max};
use crate::queries::composite::internal_edges::outward;
use crate::queries::composite::midphase::for_each_piece;
use crate::queries::convex::TimeOfImpact;
use crate::queries::with_parts::WithParts;
use crate::shapes::{Part, PartSearch, Piece, STOP, ShapeView};
use core::cell::Cell;

/// The path is searched in stretches that turn by at most this, so that each is nearly straight.
const STRETCH_ANGLE: f64 = 0.125;

/// Whether `normal` points into the solid that a piece of `shape` is a face of.
fn is_inward<W: Wide>(shape: &ShapeView<W>, piece: &Piece<W>, normal: W) -> bool {
    outward(shape, piece, piece.center()).is_some_and(|outward| outward.dot(normal) < -SLIDING_SINE)
}

/// A search for all that anything within the moving shape's own `bounds` may meet between two
/// times. It ranks them by the fraction of that stretch that is gone by then.
fn ahead<W: Wide>(
    bounds: &Aabb<W>,
    path: &RigidMotion<W>,
    times: [f64; 2],
) -> PartSearch<'static, W> {
    match path.swept_bounds(bounds, times) {
        (start, motion) if start.min.is_finite() => PartSearch::Cast(start, motion),
        (everywhere, _) => PartSearch::Overlap(everywhere),
    }
}

/// The time of impact where at least one shape is a composite.
pub(super) fn first_hit<W: Wide>(
    a: &ShapeView<'_, W>,
    path: &RigidMotion<W>,
    b: &ShapeView<'_, W>,
    rounding: f64,
) -> Option<WithParts<TimeOfImpact<W>>> {
    let whole = WholeShapes { a, path, b, rounding };
    let start = whole.separation(0.0, 0.0);
    if let Some(start) = start.filter(|start| whole.sinks(-start.value.distance)) {
        return Some(WithParts { value: TimeOfImpact::at(0.0, start.value), parts: start.parts });
    }
    let overlap = start.map_or(0.0, |start| start.value.distance);
    // A sunk shape meets edges that it would pass over, so it goes by what it would meet if lifted.
    let lifted = (overlap < 0.0).then(|| path.translated(whole.lift()));
    let count = max(libm::ceil(path.angle / STRETCH_ANGLE), 1.0) as u8;
    let hit = (0..count).find_map(|stretch| {
        let times = [stretch, stretch + 1].map_inline(|step| f64::from(step) / f64::from(count));
        first_hit_between(a, path, b, times, &|ours, theirs| {
            let on = |path| ConvexPair::new(*ours.view(), path, *theirs.view(), rounding);
            let Some(lifted) = &lifted else { return on(path).first_hit(times[1]) };
            let touch = on(path).first_touch(times[1])?;
            let hit = on(lifted).first_hit(times[1])?;
            let hit = if touch.travelled > hit.travelled { touch } else { hit };
            let own_normal = || path.at(hit.travelled).rotation.inverse_apply(-hit.normal);
            let is_leaving = is_inward(b, theirs, hit.normal) || is_inward(a, ours, own_normal());
            (!is_leaving).then_some(hit)
        })
    });
    let end = hit.map_or(1.0, |hit| hit.value.travelled);
    let entry = match start {
        Some(_) => whole.entry_from_contact(overlap, end),
        None => whole.entry_at_vertex(end),
    };
    entry.or(hit)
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
