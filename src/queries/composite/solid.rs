//! What is inside a solid: whether pieces that touch really overlap, and pieces that are buried.

use super::midphase::{any_around, for_each_piece};
use crate::math::{Aabb, Wide};
use crate::shapes::{Composite, PartSearch, Piece, STOP, ShapeView};

/// Whether `point` is inside a solid mesh, or one in a compound. On the boundary it may say either.
#[inline(never)]
pub(super) fn encloses_by_mesh<W: Wide>(shape: &ShapeView<W>, point: W) -> bool {
    match shape {
        ShapeView::Composite(Composite::Mesh(mesh)) => mesh.is_solid() && mesh.encloses(point),
        ShapeView::Composite(Composite::Compound(children)) => {
            children.has_solid_mesh()
                && children.any_in(&Aabb::new(point, point), |child| encloses_by_mesh(child, point))
        }
        _ => false,
    }
}

/// Whether `point` is inside the shape. On the boundary it may say either.
#[inline(never)]
pub(super) fn holds<W: Wide>(shape: &ShapeView<W>, point: W) -> bool {
    let mut is_in_leaf = |piece: &Piece<W>| piece.facet().is_none() && piece.is_near(point, 0.0);
    encloses_by_mesh(shape, point)
        || !matches!(shape, ShapeView::Composite(Composite::Mesh(_)))
            && any_around(shape, (point, 0.0), &mut is_in_leaf)
}

/// Whether `point` is inside the shape, by about `depth` or more. Seams do not count as its boundary.
#[inline(never)]
pub(crate) fn holds_deeply<W: Wide>(shape: &ShapeView<W>, point: W, depth: f64) -> bool {
    // One probe in each octant, off the axes and the diagonals. Fewer would miss the open side of a concave edge.
    let way = |octant: usize| {
        W::from_fn(|axis| {
            (1.0 + 0.25 * W::GENERIC_DIRECTION[axis]) * [-1.0, 1.0][octant >> axis & 1]
        })
    };
    (0..1 << W::DIM).all(|octant| holds(shape, point + way(octant) * depth))
}

/// Whether either shape has a [`buried_piece`]. Where their surfaces are apart, one is then inside the other.
pub(super) fn has_buried_piece<W: Wide>([a, b]: [&ShapeView<W>; 2]) -> bool {
    buried_piece(a, b, &|_| true).or_else(|| buried_piece(b, a, &|_| true)).is_some()
}

/// A piece of `shape` whose centre is inside a solid mesh of `solid`, and a point of it that `is_wanted`.
#[inline(never)]
pub(crate) fn buried_piece<'a, W: Wide>(
    shape: &ShapeView<'a, W>,
    solid: &ShapeView<W>,
    is_wanted: &dyn Fn(W) -> bool,
) -> Option<(Piece<'a, W>, W)> {
    let ShapeView::Composite(composite) = solid else { return None };
    if !composite.has_solid_mesh() {
        return None;
    }
    // A box that meets no facet is all inside or all outside.
    let may_be_inside = |bounds: &Aabb<W>| {
        encloses_by_mesh(solid, bounds.center())
            || for_each_piece(solid, &PartSearch::Overlap(*bounds), 0.0, &mut |_| STOP) == STOP
    };
    let rank = |bounds: &Aabb<W>, _| if may_be_inside(bounds) { 0.0 } else { f64::INFINITY };
    let mut found = None;
    for_each_piece(shape, &PartSearch::BestFirst(&rank), 0.0, &mut |piece| {
        let center = piece.inner_point();
        // A thin piece's middle may be just under a notch in the surface, and the rest of it deep.
        let ways = if piece.solid_facet().is_none() { W::SIGNED_AXES } else { &[] };
        let off_center = ways.iter().filter_map(|&way| Some((center + piece.support(way)?) * 0.5));
        if encloses_by_mesh(solid, center) {
            let points = [center].into_iter().chain(off_center);
            found = { points }.find(|&point| is_wanted(point)).map(|point| (*piece, point));
        }
        if found.is_some() { STOP } else { 0.0 }
    });
    found
}
