//! The boxes of a broadphase together with the user's values.

use super::kernels;
use super::slots::{Handle, Slots, reserve_gently};
use crate::Error;
use crate::math::{Aabb, Vector};
use alloc::vec::Vec;

#[derive(Debug, Clone)]
pub(crate) struct Store<V, T> {
    pub(super) slots: Slots<V>,
    /// `None` for a vacant slot.
    values: Vec<Option<T>>,
}

impl<V: Vector, T> Store<V, T> {
    pub(super) const fn new() -> Self {
        Self { slots: Slots::new(), values: Vec::new() }
    }

    /// `capacity` is at most [`MAX_BOXES`](super::MAX_BOXES).
    pub(super) fn with_capacity(capacity: usize) -> Self {
        let mut store = Self { slots: Slots::new(), values: Vec::with_capacity(capacity) };
        store.slots.reserve(capacity);
        store
    }

    /// Checks the box and the count, and gives the box a slot.
    #[inline]
    pub(super) fn insert(&mut self, bounds: Aabb<V>, value: T) -> Result<Handle, Error> {
        let handle = kernels::insert_slot(&mut self.slots, &bounds)?;
        if let Some(vacant) = self.values.get_mut(handle.slot() as usize) {
            *vacant = Some(value);
        } else {
            reserve_gently(&mut self.values, 1);
            self.values.push(Some(value));
        }
        debug_assert!(self.values.len() == self.boxes().len());
        Ok(handle)
    }

    /// The box and the value that were there, unless the handle is stale.
    pub(super) fn remove(&mut self, handle: Handle) -> Option<(Aabb<V>, T)> {
        let bounds = kernels::remove_slot(&mut self.slots, handle)?;
        Some((bounds, self.values[handle.slot() as usize].take()?))
    }

    #[inline]
    pub(super) fn get(&self, handle: Handle) -> Option<&T> {
        self.values[self.slots.find(handle)?].as_ref()
    }

    #[inline]
    pub(super) fn get_mut(&mut self, handle: Handle) -> Option<&mut T> {
        self.values[self.slots.find(handle)?].as_mut()
    }

    #[inline]
    pub(super) fn bounds(&self, handle: Handle) -> Option<Aabb<V>> {
        Some(self.boxes()[self.slots.find(handle)?])
    }

    #[inline(always)]
    pub(super) fn boxes(&self) -> &[Aabb<V>] {
        self.slots.boxes()
    }

    /// The value in `slot`, unless it is vacant.
    #[inline]
    pub(super) fn value(&self, slot: u32) -> Option<&T> {
        self.values.get(slot as usize)?.as_ref()
    }

    /// Hands the values in two slots to `visit`.
    #[inline]
    pub(super) fn visit_pair<'a>(&'a self, a: u32, b: u32, visit: &mut impl FnMut(&'a T, &'a T)) {
        if let (Some(a), Some(b)) = (self.value(a), self.value(b)) {
            visit(a, b);
        }
    }

    /// [`visit_pair`](Self::visit_pair) for each pair. As a function of its own, it can keep what `visit` captures in registers.
    #[inline(never)]
    pub(super) fn visit_pairs<'a>(
        &'a self,
        pairs: &[[u32; 2]],
        visit: &mut impl FnMut(&'a T, &'a T),
    ) {
        pairs.iter().for_each(|&[a, b]| self.visit_pair(a, b, visit));
    }

    /// Every box, in the order of the slots.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Handle, Aabb<V>, &T)> {
        (0..).zip(&self.values).filter_map(|(slot, value)| {
            Some((self.slots.handle(slot), self.boxes()[slot as usize], value.as_ref()?))
        })
    }
}
