//! Which piece of a shape a query hit.

/// Names a triangle, edge, cell or child of a shape of many parts. Other shapes have one part.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Part {
    pub(crate) index: u32,
}

impl Part {
    /// The index of the triangle, edge or child in the shape's input; 0 for a shape of one part.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }
}
