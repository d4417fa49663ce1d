//! The children of a small compound, in world space.

use super::{Children, Composite, CompoundView, PartSearch, Storage};
use crate::math::{Aabb, Wide};
use crate::shapes::ShapeView;
use smallvec::SmallVec;

/// Up to this many children, a scan of their bounds is quicker than a tree.
const MAX_CHILDREN: usize = 16;

/// Stands in for a compound of a few convex shapes, during one query.
pub(crate) struct PlacedChildren<'a, W: Wide> {
    views: SmallVec<[ShapeView<'a, W>; MAX_CHILDREN]>,
    each: SmallVec<[Aabb<W>; MAX_CHILDREN]>,
    bounds: Aabb<W>,
    storage: Storage<W>,
}

impl<'a, W: Wide> PlacedChildren<'a, W> {
    #[inline(always)]
    pub fn new() -> Self {
        let (views, each) = (SmallVec::new(), SmallVec::new());
        Self { views, each, bounds: Aabb::empty(), storage: Storage::EXACT }
    }

    /// The same shape: from this list if it is such a compound, and else as it is.
    #[inline(never)]
    pub fn place(&mut self, shape: &ShapeView<'a, W>) -> ShapeView<'_, W> {
        let ShapeView::Composite(Composite::Compound(compound)) = shape else { return *shape };
        let Some(count @ ..=MAX_CHILDREN) = compound.convex_children() else { return *shape };
        for index in 0..count {
            self.views.push(compound.child(index));
            self.each.push(self.views[index].bounds());
        }
        (self.bounds, self.storage) = (shape.bounds(), compound.storage());
        CompoundView::view(self)
    }
}

impl<W: Wide> Children<W> for PlacedChildren<'_, W> {
    fn bounds(&self) -> Aabb<W> {
        self.bounds
    }

    fn stamp(&self) -> usize {
        0
    }

    fn child(&self, index: usize) -> ShapeView<'_, W> {
        self.views[index]
    }

    fn is_placed(&self) -> bool {
        true
    }

    fn convex_children(&self) -> Option<usize> {
        Some(self.views.len())
    }

    fn has_solid_mesh(&self) -> bool {
        false
    }

    fn storage(&self) -> Storage<W> {
        self.storage
    }

    fn leaves_before(&self, index: usize) -> u32 {
        index as u32
    }

    fn search(&self, search: &PartSearch<'_, W>, mut max_distance: f64, visit: &mut dyn FnMut(usize) -> f64) {
        for (index, bounds) in self.each.iter().enumerate() {
            if search.rank(bounds, max_distance) <= max_distance {
                max_distance = visit(index);
            }
        }
    }
}
