//! A query's result, labelled with the parts that gave it.

use crate::math::Wide;
use crate::shapes::{CompoundView, Part, ShapeView};

/// A result, and the part of each of the two shapes that it is about.
#[derive(Debug, Clone, Copy)]
pub(crate) struct WithParts<T> {
    pub value: T,
    pub parts: [Part; 2],
}

impl<T> WithParts<T> {
    /// A result about two shapes of one part each.
    #[inline(always)]
    pub fn single(value: T) -> Self {
        Self { value, parts: [Part::default(); 2] }
    }

    /// Turns a result about `child`, which has `index`, into one about its compound.
    pub fn within<W: Wide>(
        self,
        compound: &CompoundView<W>,
        index: usize,
        child: &ShapeView<W>,
    ) -> Self {
        Self { parts: [self.parts[0], compound.part(index, child, self.parts[1])], ..self }
    }

    /// The result with the two shapes exchanged if `swap` is set. `swapped` does so to the value.
    #[inline(always)]
    pub fn swapped_if(self, swap: bool, swapped: impl FnOnce(T) -> T) -> Self {
        let [a, b] = self.parts;
        if swap { Self { value: swapped(self.value), parts: [b, a] } } else { self }
    }
}
