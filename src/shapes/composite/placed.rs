//! The children of a small compound, in world space.

use super::{Children, Composite, CompoundView, PartSearch, Piece, Storage};
use crate::math::{Aabb, Wide};
use crate::shapes::{ConvexProxy, Core, Part, ShapeView};
use smallvec::SmallVec;

/// Up to this many children, a scan of their bounds is quicker than a tree.
pub(super) const MAX_CHILDREN: usize = 16;

/// Stands in for a compound of a few convex shapes, during one query.
pub(crate) struct PlacedChildren<'a, W: Wide> {
    pieces: SmallVec<[Piece<'a, W>; MAX_CHILDREN]>,
    bounds: Aabb<W>,
    storage: Storage<W>,
}

impl<'a, W: Wide> PlacedChildren<'a, W> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { pieces: SmallVec::new(), bounds: Aabb::empty(), storage: Storage::EXACT }
    }

    /// The same shape: from this list if it is such a compound, and else as it is.
    #[inline(never)]
    pub fn place(&mut self, shape: &ShapeView<'a, W>) -> ShapeView<'_, W> {
        let ShapeView::Composite(Composite::Compound(compound)) = shape else { return *shape };
        let Some(count) = compound.few_leaves() else { return *shape };
        self.storage = compound.storage();
        for index in 0..count {
            let part = Part::new(index as u32);
            let piece = match compound.posed_cuboid(index) {
                Some((cuboid, radius)) => {
                    let proxy = ConvexProxy { core: Core::Cuboid(cuboid), radius };
                    Piece::leaf_inline(&ShapeView::Convex(proxy), part, self.storage)
                }
                None => Piece::leaf(&compound.child(index), part, self.storage),
            };
            self.bounds = self.bounds.union(piece.bounds());
            self.pieces.push(piece);
        }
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
        *self.pieces[index].view()
    }

    fn placed_pieces(&self) -> Option<&[Piece<'_, W>]> {
        Some(&self.pieces)
    }

    fn few_leaves(&self) -> Option<usize> {
        Some(self.pieces.len())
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

    fn search(
        &self,
        search: &PartSearch<'_, W>,
        mut max_distance: f64,
        visit: &mut dyn FnMut(usize) -> f64,
    ) {
        for (index, piece) in self.pieces.iter().enumerate() {
            if search.rank(piece.bounds(), max_distance) <= max_distance {
                max_distance = visit(index);
            }
        }
    }
}
