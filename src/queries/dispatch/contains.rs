//! Whether any shape lies within any other.

use super::pair_queries::intersects;
use crate::math::tolerance::{INSIDE_PROBE, TOUCHING};
use crate::math::{Aabb, Wide};
use crate::queries::composite::containment::{contains_convex, has_gap_within};
use crate::queries::composite::midphase::for_each_piece;
use crate::queries::composite::union::Union;
use crate::queries::convex;
use crate::shapes::{
    Composite, CompoundView, ConvexProxy, Core, Cuboid, Facet, MeshView, PartSearch, Piece, STOP,
    ShapeView,
};
use smallvec::SmallVec;

/// After this many boxes, a solid counts as holding a gap between a compound's children.
const MAX_BOXES: usize = 4096;

pub(crate) fn contains<W: Wide>(outer: &ShapeView<W>, inner: &ShapeView<W>) -> bool {
    // A flat shape may be within the tolerance of a part, and yet not touch it.
    let has_parts = |shape: &ShapeView<W>| matches!(shape, ShapeView::Composite(_));
    stays_within(outer, inner)
        && (!has_parts(outer) && !has_parts(inner) || intersects(outer, inner))
}

#[inline(never)]
fn stays_within<W: Wide>(outer: &ShapeView<W>, inner: &ShapeView<W>) -> bool {
    use Composite::{Compound, Mesh};
    use ShapeView::{Convex, Empty, HalfSpace};
    match (outer, inner) {
        (Empty, _) | (_, Empty) | (Convex(_) | ShapeView::Composite(Mesh(_)), HalfSpace(_)) => {
            false
        }
        (Convex(outer), Convex(inner)) => convex::contains(outer, inner),
        (HalfSpace(outer), Convex(inner)) => convex::plane_contains(outer, inner),
        (HalfSpace(plane), HalfSpace(inner)) => {
            (plane.normal - inner.normal).max_abs() <= TOUCHING
                && stays_within(outer, &ShapeView::point(inner.point))
        }
        (Convex(_) | HalfSpace(_) | ShapeView::Composite(Mesh(_)), ShapeView::Composite(_))
            if contains_box(outer, &inner.bounds()) =>
        {
            true
        }
        (_, ShapeView::Composite(Compound(children))) => {
            !children.any_in(&Aabb::everywhere(), |child| !stays_within(outer, child))
        }
        (ShapeView::Composite(Compound(children)), _) => {
            children.any_in(&inner.bounds(), |child| stays_within(child, inner))
                || children_contain(outer, children, inner)
        }
        (ShapeView::Composite(Mesh(outer)), Convex(inner)) => contains_convex(outer, inner),
        (ShapeView::Composite(Mesh(mesh)), ShapeView::Composite(Mesh(inner))) => {
            contains_facets(outer, inner) && !has_gap_within(mesh, inner)
        }
        (Convex(_) | HalfSpace(_), ShapeView::Composite(Mesh(inner))) => {
            convex_contains_mesh(outer, inner)
        }
    }
}

fn contains_box<W: Wide>(outer: &ShapeView<W>, inner: &Aabb<W>) -> bool {
    let proxy = ConvexProxy::sharp(Core::Cuboid(Cuboid::aligned(inner)));
    inner.size().is_finite() && stays_within(outer, &ShapeView::Convex(proxy))
}

#[inline(never)]
fn contains_facets<W: Wide>(outer: &ShapeView<W>, inner: &MeshView<W>) -> bool {
    inner.all(|facet| stays_within(outer, &ShapeView::Convex(facet.proxy())))
}

/// Passes over each branch of the mesh's tree whose bounds are inside.
#[inline(never)]
fn convex_contains_mesh<W: Wide>(outer: &ShapeView<W>, inner: &MeshView<W>) -> bool {
    let rank = |bounds: &Aabb<W>, _| if contains_box(outer, bounds) { f64::INFINITY } else { 0.0 };
    let mut is_inside = true;
    inner.search(&PartSearch::BestFirst(&rank), 0.0, &mut |facet| {
        is_inside &= stays_within(outer, &ShapeView::Convex(facet.proxy()));
        if is_inside { 0.0 } else { STOP }
    });
    is_inside
}

/// Whether `inner` is spread over several of the `children` of `outer`.
fn children_contain<W: Wide>(
    outer: &ShapeView<W>,
    children: &CompoundView<W>,
    inner: &ShapeView<W>,
) -> bool {
    let union = || Union::new(children, inner.bounds());
    match inner {
        ShapeView::Convex(proxy) => {
            // Most shapes that stick out do so at one of their extremes, which is quick to find.
            let holds = |way: W| {
                let extreme = ShapeView::point(proxy.support(way));
                let near = extreme.bounds().grown(proxy.max_abs() * INSIDE_PROBE);
                children.any_in(&near, |_| true)
            };
            (0..W::DIM).all(|axis| holds(W::AXES[axis]) && holds(-W::AXES[axis]))
                && union().contains(proxy)
        }
        ShapeView::Composite(Composite::Mesh(mesh)) => {
            mesh.all_boxes(|cell| stays_within(outer, cell)).unwrap_or_else(|| {
                contains_facets(outer, mesh)
                    && (!mesh.is_solid()
                        || few_children_cover(outer, mesh)
                        || !union().has_gap_within(mesh)
                        || boxes_cover(children, mesh))
            })
        }
        _ => false,
    }
}

/// Whether the facets lie in so few convex children that those cannot close around a gap: it takes three in 2D,
/// and four in 3D.
fn few_children_cover<'a, W: Wide>(outer: &ShapeView<'a, W>, inner: &MeshView<W>) -> bool {
    let mut chosen = SmallVec::<[Piece<W>; 4]>::new();
    inner.all(|facet| {
        let (search, facet) =
            (PartSearch::Overlap(facet.bounds()), ShapeView::Convex(facet.proxy()));
        let is_covered = chosen.iter().any(|child| stays_within(&child.view(), &facet))
            || for_each_piece(outer, &search, 0.0, &mut |child| {
                if child.facet().is_some() || !stays_within(&child.view(), &facet) {
                    return 0.0;
                }
                chosen.push(*child);
                STOP
            }) == STOP;
        is_covered && chosen.len() <= W::DIM
    })
}

/// Whether a solid's bounds split into boxes that are each outside it or within one child.
fn boxes_cover<W: Wide>(children: &CompoundView<W>, inner: &MeshView<W>) -> bool {
    let mut open = alloc::vec![inner.bounds()];
    for _ in 0..MAX_BOXES {
        let Some(bounds) = open.pop() else { return true };
        let cuboid = Cuboid::aligned(&bounds);
        let touches = |facet: &Facet<W>| {
            convex::touches(&facet.proxy(), &ConvexProxy::sharp(Core::Cuboid(cuboid)))
        };
        let is_outside = || !inner.encloses(bounds.center()) && !inner.any_in(&bounds, touches);
        if !children.any_in(&bounds, |child| contains_box(child, &bounds)) && !is_outside() {
            let corners = (0..1 << W::DIM).map(|bits| cuboid.vertex(bits));
            open.extend(corners.map(|corner| Aabb::new(corner, bounds.center())));
        }
    }
    false
}
