//! The boxes and values of a broadphase, in numbered slots behind handles.

use crate::Error;
use crate::math::{Aabb, Scalar, Vector};
use alloc::vec::Vec;

/// The most boxes that a broadphase holds or a search takes: 2²⁸. More is an [`Error::TooMany`].
pub const MAX_BOXES: usize = 1 << 28;

pub(crate) fn check_count(count: usize) -> Result<(), Error> {
    if count <= MAX_BOXES {
        Ok(())
    } else {
        Err(Error::TooMany { name: "boxes", limit: MAX_BOXES })
    }
}

/// How much a full list of `len` items grows. Doubling could leave half of its memory unused.
const fn spare_room(len: usize) -> usize {
    len / 8 + 16
}

/// Makes room for `more` items, and for not many beyond them.
#[inline]
pub(super) fn make_room<I>(list: &mut Vec<I>, more: usize) {
    if list.capacity() - list.len() < more {
        list.reserve_exact(more + spare_room(list.len()));
    }
}

/// A quick test that every valid box passes, unless its size overflows, and that no other does.
#[inline(always)]
pub(super) fn is_plain<V: Vector>(bounds: &Aabb<V>) -> bool {
    let size = bounds.size();
    bounds.is_ordered()
        & ((1..V::DIM).fold(size[0], |sum, axis| sum + size[axis]) < V::Scalar::INFINITY)
}

#[inline(always)]
fn check_box<V: Vector>(bounds: &Aabb<V>) -> Result<(), Error> {
    if is_plain(bounds) { Ok(()) } else { bounds.check() }
}

/// Names one box in the broadphase that gave it out, and in that broadphase's later clones.
///
/// Once the box is removed the handle is stale for good, even when another box takes its place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    slot: u32,
    generation: u32,
}

/// A slot whose generation reaches this is never used again, so no old handle comes back to life.
const RETIRED: u32 = u32::MAX;

/// Slots are numbered from 0, stay below [`MAX_BOXES`], and are reused before new ones are made.
#[derive(Debug, Clone)]
pub(crate) struct Store<V, T> {
    bounds: Vec<Aabb<V>>,
    /// Odd while the slot is vacant, so that one comparison checks a handle.
    generations: Vec<u32>,
    values: Vec<Option<T>>,
    vacant: Vec<u32>,
    len: usize,
}

impl<V: Vector, T> Store<V, T> {
    pub(crate) const fn new() -> Self {
        Self {
            bounds: Vec::new(),
            generations: Vec::new(),
            values: Vec::new(),
            vacant: Vec::new(),
            len: 0,
        }
    }

    /// Makes room for `additional` more boxes.
    pub(crate) fn reserve(&mut self, additional: usize) {
        let slots = additional.min(MAX_BOXES).saturating_sub(self.vacant.len());
        self.bounds.reserve_exact(slots);
        self.generations.reserve_exact(slots);
        self.values.reserve_exact(slots);
    }

    /// Checks the box and the count, and gives the box a slot.
    #[inline]
    pub(crate) fn insert(&mut self, bounds: Aabb<V>, value: T) -> Result<Handle, Error> {
        check_box(&bounds)?;
        let slot = if let Some(slot) = self.vacant.pop() {
            self.bounds[slot as usize] = bounds;
            self.generations[slot as usize] += 1;
            self.values[slot as usize] = Some(value);
            slot
        } else {
            check_count(self.bounds.len() + 1)?;
            if self.bounds.len() == self.bounds.capacity() {
                self.reserve(spare_room(self.bounds.len()));
            }
            self.bounds.push(bounds);
            self.generations.push(0);
            self.values.push(Some(value));
            self.bounds.len() as u32 - 1
        };
        self.len += 1;
        Ok(self.handle(slot))
    }

    /// Checks the handle and the box, and returns the box that was there.
    #[inline]
    pub(crate) fn update(&mut self, handle: Handle, bounds: Aabb<V>) -> Result<Aabb<V>, Error> {
        let Some(slot) = self.find(handle) else { return Err(Error::StaleHandle) };
        check_box(&bounds)?;
        Ok(core::mem::replace(&mut self.bounds[slot], bounds))
    }

    /// The box and the value that were there, unless the handle is stale.
    pub(crate) fn remove(&mut self, handle: Handle) -> Option<(Aabb<V>, T)> {
        let slot = self.find(handle)?;
        let value = self.values[slot].take()?;
        self.len -= 1;
        self.generations[slot] += 1;
        if self.generations[slot] != RETIRED {
            self.vacant.push(handle.slot);
        }
        Some((core::mem::replace(&mut self.bounds[slot], Aabb::empty()), value))
    }

    #[inline]
    pub(crate) fn get(&self, handle: Handle) -> Option<&T> {
        self.values[self.find(handle)?].as_ref()
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, handle: Handle) -> Option<&mut T> {
        let slot = self.find(handle)?;
        self.values[slot].as_mut()
    }

    #[inline]
    pub(crate) fn bounds(&self, handle: Handle) -> Option<Aabb<V>> {
        Some(self.bounds[self.find(handle)?])
    }

    /// The caller must leave a valid box.
    #[inline]
    pub(super) fn bounds_mut(&mut self, handle: Handle) -> Option<&mut Aabb<V>> {
        let slot = self.find(handle)?;
        self.bounds.get_mut(slot)
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The box in every slot. A vacant slot has [`Aabb::empty`], which meets no finite box.
    #[inline]
    pub(crate) fn boxes(&self) -> &[Aabb<V>] {
        &self.bounds
    }

    /// The value in `slot`, unless it is vacant.
    #[inline]
    pub(crate) fn value(&self, slot: u32) -> Option<&T> {
        self.values.get(slot as usize)?.as_ref()
    }

    /// Hands the values in two slots to `visit`.
    #[inline]
    pub(crate) fn visit_pair<'a>(&'a self, a: u32, b: u32, visit: &mut impl FnMut(&'a T, &'a T)) {
        if let (Some(a), Some(b)) = (self.value(a), self.value(b)) {
            visit(a, b);
        }
    }

    /// Every box, in the order of the slots.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Handle, Aabb<V>, &T)> {
        (0..).zip(&self.values).filter_map(|(slot, value)| {
            Some((self.handle(slot), self.bounds[slot as usize], value.as_ref()?))
        })
    }

    #[inline]
    fn handle(&self, slot: u32) -> Handle {
        Handle { slot, generation: self.generations[slot as usize] }
    }

    #[inline]
    fn find(&self, handle: Handle) -> Option<usize> {
        let slot = handle.slot as usize;
        (self.generations.get(slot) == Some(&handle.generation)).then_some(slot)
    }
}

impl Handle {
    #[inline]
    pub(crate) fn slot(self) -> u32 {
        self.slot
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec2;

    #[test]
    fn a_slot_that_has_run_out_of_generations_is_not_reused() {
        let unit = Aabb::new(Vec2::ZERO, Vec2::ONE);
        let mut store = Store::new();
        let first = store.insert(unit, 'a').unwrap();
        store.generations[0] = RETIRED - 1;
        assert_eq!(store.remove(store.handle(0)), Some((unit, 'a')));
        assert_eq!(store.insert(unit, 'b').unwrap().slot(), 1);
        assert_eq!((store.get(first), store.len()), (None, 1));
    }

    #[test]
    fn the_count_is_limited() {
        assert_eq!(check_count(MAX_BOXES), Ok(()));
        let refusal = check_count(MAX_BOXES + 1).unwrap_err();
        assert_eq!(refusal, Error::TooMany { name: "boxes", limit: MAX_BOXES });
    }
}
