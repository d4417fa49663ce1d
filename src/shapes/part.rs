//! Which piece of a shape a query hit.

/// Names a triangle, edge, cell or child of a shape of many parts. Other shapes have one part.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias = "SubShapeId")]
pub struct Part {
    pub(crate) index: u32,
    /// In a compound: which of the shapes within the child, counting through nested compounds.
    pub(crate) leaf: u32,
    /// In a compound: the index of the part of that shape.
    pub(crate) facet: u32,
}

impl Part {
    /// A part of a shape that is not a compound.
    #[inline(always)]
    pub(crate) const fn new(index: u32) -> Self {
        Self { index, leaf: 0, facet: 0 }
    }

    /// The index of the triangle, edge or child in the shape's input; 0 for a shape of one part.
    ///
    /// For a tile it is only a label: [`Tiles::cell`](super::Tiles::cell) gives the cell. And
    /// [`Compound::child`](super::Compound::child) gives the part within a child.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }
}
