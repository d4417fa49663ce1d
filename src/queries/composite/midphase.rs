//! The midphase: finds the pieces of a shape, and the pairs of pieces, that a query may need.

use crate::math::tolerance::{CLEAR_CUT, SHALLOW, TOUCHING};
use crate::math::{Aabb, Wide, max};
use crate::queries::convex::CastInput;
use crate::shapes::{
    Composite, ConvexProxy, Core, Cuboid, Facet, Interior, MeshView, Part, PartSearch, Piece,
    Plane, STOP, ShapeView, Storage,
};
use core::ops::ControlFlow;

/// A capsule is searched along its length if it slants by this many times its radius.
const SLENDER: f64 = 16.0;

/// What the facets of one shape have in common.
pub(super) type Source<W> = (Interior, Storage<W>);

/// What a search has found. Most of a mesh's facets are ruled out before they are worth making a piece of.
///
/// With one pointer in each variant, it is passed in registers.
#[derive(Clone, Copy)]
pub(super) enum Candidate<'c, 'a, W: Wide> {
    Facet(&'c (&'c Facet<W>, &'c Source<W>)),
    Piece(&'c Piece<'a, W>),
}

impl<'c, 'a, W: Wide> Candidate<'c, 'a, W> {
    #[inline(always)]
    pub fn facet(self) -> Option<&'c Facet<W>> {
        match self {
            Self::Facet(&(facet, _)) => Some(facet),
            Self::Piece(piece) => piece.facet(),
        }
    }

    #[inline(always)]
    pub fn bounds(self) -> Aabb<W> {
        match self {
            Self::Facet(&(facet, _)) => facet.bounds(),
            Self::Piece(piece) => *piece.bounds(),
        }
    }

    /// See [`Piece::key`].
    #[inline(always)]
    pub fn key(self) -> (Part, u8) {
        match self {
            Self::Facet((facet, _)) => (Part::new(facet.part), facet.side),
            Self::Piece(piece) => piece.key(),
        }
    }

    /// See [`Piece::max_abs`].
    #[inline(always)]
    pub fn max_abs(self) -> f64 {
        match self {
            Self::Facet((facet, (_, storage))) => {
                facet.max_abs_from(W::ZERO) + storage.origin.max_abs()
            }
            Self::Piece(piece) => piece.max_abs(),
        }
    }

    /// What is behind it, if it is a facet of the shape itself and not of one nested in that.
    #[inline(always)]
    pub fn interior(self) -> Option<Interior> {
        if let Self::Facet((_, (interior, _))) = self { Some(*interior) } else { None }
    }

    #[inline(never)]
    pub fn to_piece(self) -> Piece<'a, W> {
        match self {
            Self::Facet(&(facet, &(interior, storage))) => {
                Piece::of_facet(facet, interior, storage)
            }
            Self::Piece(piece) => *piece,
        }
    }

    #[inline(always)]
    pub fn with_piece<T>(self, run: impl FnOnce(&Piece<'a, W>) -> T) -> T {
        let made;
        run(match self {
            Self::Piece(piece) => piece,
            Self::Facet(..) => {
                made = self.to_piece();
                &made
            }
        })
    }
}

/// Offers at least the candidates that `search` asks for. `visit` returns the new maximum distance, and
/// so does this. Compounds limit how deep it recurses.
#[inline(never)]
pub(super) fn for_each_candidate<'a, W: Wide>(
    shape: &ShapeView<'a, W>,
    search: &PartSearch<'_, W>,
    mut max_distance: f64,
    visit: &mut dyn FnMut(Candidate<'_, 'a, W>) -> f64,
) -> f64 {
    match shape {
        ShapeView::Empty => {}
        ShapeView::Composite(Composite::Mesh(mesh)) => {
            let source = (mesh.interior(), mesh.storage());
            mesh.search(search, max_distance, &mut |facet| {
                max_distance = visit(Candidate::Facet(&(facet, &source)));
                max_distance
            });
        }
        ShapeView::Composite(Composite::Compound(compound)) if compound.is_surface() => {
            let source = (Interior::Hollow, compound.storage());
            compound.search_surface(search, max_distance, &mut |facet| {
                max_distance = visit(Candidate::Facet(&(facet, &source)));
                max_distance
            });
        }
        ShapeView::Composite(Composite::Compound(compound)) => {
            if let Some(pieces) = compound.placed_pieces() {
                return for_each_listed(pieces, search, max_distance, visit);
            }
            let storage = compound.storage();
            compound.search(search, max_distance, &mut |index, child| {
                max_distance = match child {
                    ShapeView::Empty => max_distance,
                    ShapeView::Composite(_) => {
                        for_each_piece(child, search, max_distance, &mut |piece| {
                            let mut renamed = *piece;
                            renamed.part = compound.part(index, child, piece.part);
                            visit(Candidate::Piece(&renamed))
                        })
                    }
                    _ => match Facet::of_shape(child, index as u32) {
                        Some(facet) => {
                            visit(Candidate::Facet(&(&facet, &(Interior::Hollow, storage))))
                        }
                        None => visit(Candidate::Piece(&Piece::leaf(
                            child,
                            Part::new(index as u32),
                            storage,
                        ))),
                    },
                };
                max_distance
            });
        }
        _ => max_distance = visit(Candidate::Piece(&Piece::whole(shape))),
    }
    max_distance
}

#[inline(always)]
fn for_each_listed<'a, W: Wide>(
    pieces: &[Piece<'a, W>],
    search: &PartSearch<'_, W>,
    mut max_distance: f64,
    visit: &mut dyn FnMut(Candidate<'_, 'a, W>) -> f64,
) -> f64 {
    // A set of bits spares a branch for each piece.
    let region = search.region(max_distance);
    let is_near = |piece: &Piece<W>| {
        (piece.bounds().min - region.max).max(region.min - piece.bounds().max).max_element() <= 0.0
    };
    let mut near = pieces.iter().rfold(0u32, |set, piece| set << 1 | u32::from(is_near(piece)));
    while near != 0 && max_distance > STOP {
        max_distance = visit(Candidate::Piece(&pieces[near.trailing_zeros() as usize]));
        near &= near - 1;
    }
    max_distance
}

/// [`for_each_candidate`], as pieces.
#[inline(never)]
pub(crate) fn for_each_piece<'a, W: Wide>(
    shape: &ShapeView<'a, W>,
    search: &PartSearch<'_, W>,
    max_distance: f64,
    visit: &mut dyn FnMut(&Piece<'a, W>) -> f64,
) -> f64 {
    for_each_candidate(shape, search, max_distance, &mut |found| found.with_piece(&mut *visit))
}

/// Whether `test` holds for some piece, of those that may come within `radius` of `point`.
#[inline(never)]
pub(super) fn any_around<'a, W: Wide>(
    shape: &ShapeView<'a, W>,
    (point, radius): (W, f64),
    test: &mut dyn FnMut(&Piece<'a, W>) -> bool,
) -> bool {
    any_candidate_around(shape, (point, radius), |found| found.with_piece(&mut *test))
}

/// The same, for a test that rules out most before they are made pieces.
#[inline(always)]
pub(super) fn any_candidate_around<'a, W: Wide>(
    shape: &ShapeView<'a, W>,
    (point, radius): (W, f64),
    mut test: impl FnMut(Candidate<'_, 'a, W>) -> bool,
) -> bool {
    let region = Aabb::from_center(point, W::splat(radius));
    // A posed mesh offers many facets that are outside the region.
    let doubtful = region.grown(CLEAR_CUT * point.max_abs() + radius);
    let visit = &mut |found: Candidate<'_, 'a, W>| {
        let is_near = found.facet().is_none_or(|facet| facet.bounds().overlaps(&doubtful));
        if is_near && test(found) { STOP } else { 0.0 }
    };
    for_each_candidate(shape, &PartSearch::Overlap(region), 0.0, visit) == STOP
}

/// Gives the search for what some bounds may meet within a maximum distance.
pub(super) type SearchFrom<'s, W> = dyn Fn(&Aabb<W>, f64) -> PartSearch<'static, W> + 's;

/// Takes a piece of one shape and a candidate of the other, and returns the new maximum distance.
pub(super) type PairVisitor<'v, 'a, W> = dyn FnMut(&Piece<'a, W>, Candidate<'_, 'a, W>) -> f64 + 'v;

/// Offers each piece of `a` with each candidate of `b` that `search` finds from its bounds.
#[inline(never)]
pub(super) fn for_each_pair<'a, W: Wide>(
    [a, b]: [&ShapeView<'a, W>; 2],
    search: &SearchFrom<W>,
    max_distance: f64,
    visit: &mut PairVisitor<'_, 'a, W>,
) {
    if let ShapeView::HalfSpace(plane) = a {
        let (own, rank) = (Piece::whole(a), |bounds: &Aabb<W>, _| height_above(plane, bounds));
        for_each_candidate(b, &PartSearch::BestFirst(&rank), max_distance, &mut |it| {
            visit(&own, it)
        });
        return;
    }
    let mut limit = max_distance;
    let mut with_each = |own: &Piece<'a, W>| {
        // A user's shape touches what is within its noise.
        let search = search(&own.bounds().grown(own.noise()), limit);
        limit = for_each_candidate(b, &search, limit, &mut |it| visit(own, it));
        limit
    };
    // A node of `a` ranks as the first piece of `b` that its bounds would meet.
    let first_rank = |bounds: &Aabb<W>, max_distance: f64| {
        let (search, mut least, mut limit) = (search(bounds, max_distance), f64::NAN, max_distance);
        for_each_candidate(b, &search, limit, &mut |found| {
            let rank = search.rank(&found.bounds(), limit);
            if rank <= limit {
                (least, limit) = (rank, if rank > 0.0 { rank } else { STOP });
            }
            limit
        });
        least
    };
    match a {
        ShapeView::Convex(_) => with_each(&Piece::whole(a)),
        ShapeView::Composite(Composite::Compound(few)) if few.placed_pieces().is_some() => {
            for_each_piece(a, &near(&b.bounds(), max_distance), max_distance, &mut with_each)
        }
        _ => for_each_piece(a, &PartSearch::BestFirst(&first_rank), max_distance, &mut with_each),
    };
}

/// [`for_each_pair`] of the pieces that may be at most `max_distance` apart.
#[inline(always)]
pub(super) fn for_each_near_pair<'a, W: Wide>(
    shapes: [&ShapeView<'a, W>; 2],
    max_distance: f64,
    visit: &mut PairVisitor<'_, 'a, W>,
) {
    let reach = max(max_distance, 0.0);
    if let ShapeView::Convex(proxy) = shapes[0] {
        let own = Piece::whole(shapes[0]);
        return for_each_near(proxy, own.bounds(), shapes[1], reach, |other| visit(&own, other));
    }
    if let [ShapeView::Composite(Composite::Mesh(a)), ShapeView::Composite(Composite::Mesh(b))] =
        shapes
        && reach <= SHALLOW * a.bounds().longest_side()
        && for_each_in_trees([a, b], reach, visit)
    {
        return;
    }
    for_each_pair(shapes, &near, reach, visit);
}

/// Returns whether both meshes have trees to descend.
#[inline(never)]
fn for_each_in_trees<'a, W: Wide>(
    [a, b]: [&MeshView<'a, W>; 2],
    reach: f64,
    visit: &mut PairVisitor<'_, 'a, W>,
) -> bool {
    let (source, mut own) = ((b.interior(), b.storage()), None::<Piece<W>>);
    let mut offer = |ours: &Facet<W>, theirs: &Facet<W>| {
        own.take_if(|own| own.part != Part::new(ours.part));
        let own = own.get_or_insert_with(|| Piece::of_facet(ours, a.interior(), a.storage()));
        match visit(own, Candidate::Facet(&(theirs, &source))) {
            STOP => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    };
    a.for_each_near_pair(b, reach, &mut offer).is_some()
}

/// Whether a shape is a slanting segment or capsule that fills little of its bounds, even with `reach` added.
#[inline(always)]
pub(super) fn is_slender<W: Wide>(shape: &ConvexProxy<W>, reach: f64) -> bool {
    let Core::Segment([start, end]) = shape.core else { return false };
    let span = (end - start).abs();
    span.sum() - span.max_element() > SLENDER * (shape.radius + reach)
}

/// Offers the candidates of `b` that may be within `reach` of a convex shape with these `bounds`.
#[inline(always)]
pub(super) fn for_each_near<'a, W: Wide>(
    own: &ConvexProxy<W>,
    bounds: &Aabb<W>,
    b: &ShapeView<'a, W>,
    reach: f64,
    mut visit: impl FnMut(Candidate<'_, 'a, W>) -> f64,
) {
    match own.core {
        Core::Segment(ends) if is_slender(own, reach) => {
            for_each_along(ends, own.radius + reach + CLEAR_CUT * own.max_abs(), b, &mut visit);
        }
        // A user's shape touches what is within its noise.
        _ => {
            _ = for_each_candidate(
                b,
                &near(&bounds.grown(own.core.noise()), reach),
                reach,
                &mut visit,
            )
        }
    }
}

/// Offers the candidates within `radius` of a segment.
#[inline(never)]
fn for_each_along<'a, W: Wide>(
    [start, end]: [W; 2],
    radius: f64,
    b: &ShapeView<'a, W>,
    visit: &mut dyn FnMut(Candidate<'_, 'a, W>) -> f64,
) {
    let along = PartSearch::Cast(Aabb::from_center(start, W::splat(radius)), end - start);
    for_each_candidate(b, &along, 1.0, &mut |other| if visit(other) == STOP { STOP } else { 1.0 });
}

/// The search for the parts within `max_distance` of `bounds`. Nearest-first order only pays if
/// that distance may shrink much.
#[inline]
pub(super) fn near<W: Wide>(bounds: &Aabb<W>, max_distance: f64) -> PartSearch<'static, W> {
    match max_distance {
        ..=0.0 => PartSearch::Overlap(*bounds),
        _ if max_distance <= bounds.longest_side() => {
            PartSearch::Overlap(bounds.grown(max_distance + 4.0 * TOUCHING * bounds.max_abs()))
        }
        _ => PartSearch::Nearest(bounds.grown(4.0 * TOUCHING * (bounds.max_abs()))),
    }
}

/// The search for the parts that `bounds` may hit on its way, within the rounding of the motion.
pub(super) fn ahead<W: Wide>(bounds: &Aabb<W>, cast: &CastInput<W>) -> PartSearch<'static, W> {
    let start = bounds.grown(2.0 * cast.rounding * bounds.max_abs());
    if start.check().is_ok() {
        PartSearch::Cast(start, cast.direction)
    } else {
        PartSearch::Overlap(start)
    }
}

/// A lower bound on the height above a plane of anything within `bounds`.
pub(super) fn height_above<W: Wide>(plane: &Plane<W>, bounds: &Aabb<W>) -> f64 {
    let lowest = Cuboid::aligned(bounds).support(-plane.normal);
    plane.height(lowest) - 4.0 * TOUCHING * (bounds.max_abs() + plane.point.max_abs())
}
