//! Whether any shape lies within any other.

use crate::math::tolerance::TOUCHING;
use crate::math::{Aabb, Wide};
use crate::queries::composite::containment::{contains_convex, has_gap_within};
use crate::queries::convex;
use crate::shapes::{Composite, MeshView, ShapeView};

#[inline(never)]
pub(crate) fn contains<W: Wide>(outer: &ShapeView<W>, inner: &ShapeView<W>) -> bool {
    use Composite::{Compound, Mesh};
    use ShapeView::{Convex, Empty, HalfSpace};
    let contains_facets =
        |mesh: &MeshView<W>| mesh.all(|facet| contains(outer, &Convex(facet.proxy())));
    match (outer, inner) {
        (Empty, _) | (_, Empty) | (Convex(_) | ShapeView::Composite(Mesh(_)), HalfSpace(_)) => {
            false
        }
        (Convex(outer), Convex(inner)) => convex::contains(outer, inner),
        (HalfSpace(outer), Convex(inner)) => convex::plane_contains(outer, inner),
        (HalfSpace(plane), HalfSpace(inner)) => {
            (plane.normal - inner.normal).max_abs() <= TOUCHING
                && contains(outer, &ShapeView::point(inner.point))
        }
        (_, ShapeView::Composite(Compound(children))) => {
            !children.any_in(&Aabb::everywhere(), |child| !contains(outer, child))
        }
        (ShapeView::Composite(Compound(children)), _) => {
            children.any_in(&inner.bounds(), |child| contains(child, inner))
                || match inner {
                    ShapeView::Composite(Mesh(mesh)) if mesh.is_solid() => {
                        mesh.all_boxes(|cell| contains(outer, cell)).unwrap_or(false)
                    }
                    ShapeView::Composite(Mesh(mesh)) => contains_facets(mesh),
                    _ => false,
                }
        }
        (ShapeView::Composite(Mesh(outer)), Convex(inner)) => contains_convex(outer, inner),
        (ShapeView::Composite(Mesh(outer)), ShapeView::Composite(Mesh(inner))) => {
            contains_facets(inner) && !has_gap_within(outer, inner)
        }
        (Convex(_) | HalfSpace(_), ShapeView::Composite(Mesh(inner))) => contains_facets(inner),
    }
}
