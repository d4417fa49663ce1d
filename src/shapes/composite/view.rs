//! Composites as the queries see them: a mesh or a compound, with a pose.

use super::placement::{Placement, Storage};
use super::{Children, CompoundView, Facets, MeshView};
use crate::math::tolerance::BOUNDS_PADDING;
use crate::math::{Aabb, Transform, Wide};
use crate::shapes::ShapeView;

#[derive(Clone, Copy)]
pub(crate) enum Composite<'a, W: Wide> {
    Mesh(MeshView<'a, W>),
    Compound(CompoundView<'a, W>),
}

impl<'a, W: Wide> Composite<'a, W> {
    /// Its bounds in its own space, and the transform from there, if it has one.
    #[inline(always)]
    pub fn local(&self) -> (Aabb<W>, Option<&Transform<W>>) {
        let (bounds, placement) = self.placed();
        (bounds, placement.0.as_ref())
    }

    /// A number that changes with every edit, and that only clones share.
    #[inline(always)]
    pub fn stamp(&self) -> usize {
        match self {
            Self::Mesh(mesh) => mesh.shape.stamp(),
            Self::Compound(compound) => compound.shape.stamp(),
        }
    }

    /// Whether it is all facets, with nothing behind them.
    #[inline(always)]
    pub fn is_surface(&self) -> bool {
        match self {
            Self::Mesh(mesh) => !mesh.is_solid(),
            Self::Compound(compound) => compound.is_surface(),
        }
    }

    #[inline(always)]
    pub fn storage(&self) -> Storage<W> {
        match self {
            Self::Mesh(mesh) => mesh.storage(),
            Self::Compound(compound) => compound.storage(),
        }
    }

    #[inline(always)]
    fn placed(&self) -> (Aabb<W>, &Placement<W>) {
        match self {
            Self::Mesh(MeshView { shape, placement }) => (shape.bounds(), placement),
            Self::Compound(CompoundView { shape, placement }) => (shape.bounds(), placement),
        }
    }

    #[inline(always)]
    pub fn transformed(&self, transform: &Transform<W>) -> ShapeView<'a, W> {
        let (Self::Mesh(MeshView { placement, .. })
        | Self::Compound(CompoundView { placement, .. })) = self;
        let composed = placement.0.as_ref().map(|inner| transform.compose(inner));
        let transform = composed.as_ref().unwrap_or(transform);
        let placement = || Placement((*transform != Transform::IDENTITY).then_some(*transform));
        match self {
            _ if !transform.is_valid() => ShapeView::Empty,
            _ if transform.scale == 0.0 => ShapeView::point(transform.translation),
            Self::Mesh(mesh) => {
                ShapeView::Composite(Self::Mesh(MeshView { placement: placement(), ..*mesh }))
            }
            Self::Compound(compound) => ShapeView::Composite(Self::Compound(CompoundView {
                placement: placement(),
                ..*compound
            })),
        }
    }

    /// Offers the segments or triangles near `point` with their parts, as [`Tree::nearest`](crate::tree::Tree::nearest)
    /// does, if the composite
    /// is nothing else and has no pose. That spares making and placing a facet for each.
    #[inline(always)]
    pub fn nearest_simplices(
        &self,
        point: W,
        max_distance: f64,
        mut visit: impl FnMut(&W::Axes, usize) -> f64,
    ) -> Option<()> {
        let target = Aabb { min: point, max: point };
        match self {
            Self::Mesh(MeshView { shape, placement: Placement(None) }) => {
                let (facets, None) = shape.tree().filter(|_| self.is_surface())? else {
                    return None;
                };
                facets.items().nearest(&target, None, max_distance, &mut |item| {
                    visit(&facets.vertices(item), item)
                });
            }
            Self::Compound(CompoundView { shape, placement: Placement(None) }) => {
                let (tree, surface) = shape.surface_tree()?;
                tree.nearest(&target, None, max_distance, &mut |item| visit(&surface[item], item));
            }
            _ => return None,
        }
        Some(())
    }

    pub fn bounds(&self) -> Aabb<W> {
        let (local, placement) = self.placed();
        placement.bounds(&local)
    }

    /// Whether it is a solid mesh, or a compound with one in it.
    #[inline]
    pub fn has_solid_mesh(&self) -> bool {
        match self {
            Self::Mesh(mesh) => mesh.is_solid(),
            Self::Compound(compound) => compound.has_solid_mesh(),
        }
    }

    pub fn center(&self) -> W {
        let center = self.bounds().center();
        if center.is_finite() { center } else { W::ZERO }
    }

    pub fn radius_about(&self, point: W) -> f64 {
        let (local, placement) = self.placed();
        let radius =
            local.half_extents().length() * placement.scale() + point.distance(self.center());
        radius + (radius + point.max_abs()) * BOUNDS_PADDING
    }
}

impl<'a, W: Wide> MeshView<'a, W> {
    #[inline(always)]
    pub(super) fn view(shape: &'a dyn Facets<W>) -> ShapeView<'a, W> {
        ShapeView::Composite(Composite::Mesh(Self { shape, placement: Placement(None) }))
    }
}

impl<'a, W: Wide> CompoundView<'a, W> {
    #[inline(always)]
    pub(super) fn view(shape: &'a dyn Children<W>) -> ShapeView<'a, W> {
        ShapeView::Composite(Composite::Compound(Self { shape, placement: Placement(None) }))
    }
}
