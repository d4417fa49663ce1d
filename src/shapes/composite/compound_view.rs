//! A compound's children in world space, whatever its pose.

use super::placement::{Placement, Storage, localise};
use super::{Children, Composite, Facet, PartSearch, Piece, STOP};
use crate::math::{Aabb, Transform, Wide};
use crate::shapes::{ConvexProxy, Core, Cuboid, Part, ShapeView};

/// A compound.
#[derive(Clone, Copy)]
pub(crate) struct CompoundView<'a, W: Wide> {
    pub(super) shape: &'a dyn Children<W>,
    pub(super) placement: Placement<W>,
}

impl<'a, W: Wide> CompoundView<'a, W> {
    /// The compound in its own space, its bounds there, and the transform from there, if it has one.
    #[inline(always)]
    pub fn unposed(&self) -> Option<(Self, Aabb<W>, &Transform<W>)> {
        let transform = self.placement.0.as_ref()?;
        Some((Self { placement: Placement(None), ..*self }, self.shape.bounds(), transform))
    }

    #[inline]
    pub fn has_solid_mesh(&self) -> bool {
        self.shape.has_solid_mesh()
    }

    #[inline]
    pub fn storage(&self) -> Storage<W> {
        let own = self.shape.storage();
        if self.placement.0.is_some() { self.placement.storage(own.epsilon) } else { own }
    }

    pub(super) fn noise(&self) -> f64 {
        self.shape.noise() * self.placement.scale()
    }

    #[inline]
    pub fn is_surface(&self) -> bool {
        !self.shape.surface().is_empty()
    }

    #[inline]
    pub fn few_leaves(&self) -> Option<usize> {
        self.shape.few_leaves()
    }

    #[inline]
    pub fn placed_pieces(&self) -> Option<&'a [Piece<'a, W>]> {
        self.shape.placed_pieces()
    }

    /// A child that is a box, with its radius, if the compound is posed. Most children are, and this spares them
    /// several copies.
    #[inline(always)]
    pub(super) fn posed_cuboid(&self, index: usize) -> Option<(Cuboid<W>, f64)> {
        let (by, proxy) = (self.placement.0.as_ref()?, self.shape.stored_proxy(index)?);
        let Core::Cuboid(cuboid) = &proxy.core else { return None };
        Some((cuboid.transformed(by), proxy.radius * by.scale))
    }

    /// A child that is a sharp box, if the compound has no pose. Reading it in place spares several copies.
    #[inline(always)]
    pub fn stored_box(&self, index: usize) -> Option<&'a ConvexProxy<'a, W>> {
        let is_box = |proxy: &&ConvexProxy<W>| {
            matches!(proxy, ConvexProxy { core: Core::Cuboid(_), radius: 0.0 })
        };
        self.shape.stored_proxy(index).filter(is_box).filter(|_| self.placement.0.is_none())
    }

    pub fn child(&self, index: usize) -> ShapeView<'a, W> {
        match &self.placement.0 {
            Some(transform) => self.shape.child(index).transformed(transform),
            None => self.shape.child(index),
        }
    }

    /// Offers at least the children that `search` asks for, with their indices. `visit` returns the
    /// new maximum distance.
    pub fn search(
        &self,
        search: &PartSearch<'_, W>,
        max_distance: f64,
        visit: &mut dyn FnMut(usize, &ShapeView<'a, W>) -> f64,
    ) {
        self.search_indices(search, max_distance, &mut |index| visit(index, &self.child(index)));
    }

    /// [`search`](Self::search), for a visitor that may need no view of the child.
    #[inline(always)]
    pub fn search_indices(
        &self,
        search: &PartSearch<'_, W>,
        max_distance: f64,
        visit: &mut (impl FnMut(usize) -> f64 + ?Sized),
    ) {
        let mut run = |search: &PartSearch<'_, W>, unit: f64| {
            self.shape.search(search, max_distance / unit, &mut |index| visit(index) / unit);
        };
        match &self.placement.0 {
            Some(transform) => localise(search, transform, &self.shape.bounds(), &mut run),
            None => run(search, 1.0),
        }
    }

    /// The same for a compound that [is a surface](Self::is_surface), whose children need no views.
    pub fn search_surface(
        &self,
        search: &PartSearch<'_, W>,
        max_distance: f64,
        visit: &mut dyn FnMut(&Facet<W>) -> f64,
    ) {
        let surface = self.shape.surface();
        let facet = |index: usize| Facet::simplex(surface[index], index as u32, 0);
        let Some(transform) = &self.placement.0 else {
            return self.shape.search(search, max_distance, &mut |index| visit(&facet(index)));
        };
        localise(search, transform, &self.shape.bounds(), &mut |search, unit| {
            self.shape.search(search, max_distance / unit, &mut |index| {
                visit(&facet(index).transformed(transform)) / unit
            });
        });
    }

    /// Whether `test` holds for some child, of those that may overlap `region`.
    pub fn any_in(
        &self,
        region: &Aabb<W>,
        mut test: impl FnMut(&ShapeView<'a, W>) -> bool,
    ) -> bool {
        self.any_in_dyn(region, &mut test)
    }

    #[inline(never)]
    fn any_in_dyn(
        &self,
        region: &Aabb<W>,
        test: &mut dyn FnMut(&ShapeView<'a, W>) -> bool,
    ) -> bool {
        let mut found = false;
        self.search(&PartSearch::Overlap(*region), 0.0, &mut |_, child| {
            found = test(child);
            if found { STOP } else { 0.0 }
        });
        found
    }

    /// The compound's name for `part` of `child`, whose index is `index`.
    pub fn part(&self, index: usize, child: &ShapeView<'_, W>, part: Part) -> Part {
        let (leaf, facet) = match child {
            ShapeView::Composite(Composite::Compound(nested)) => {
                (nested.shape.leaves_before(part.index()) + part.leaf, part.facet)
            }
            _ => (0, part.index),
        };
        Part { index: index as u32, leaf, facet }
    }
}
