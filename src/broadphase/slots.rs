//! The boxes of a broadphase, in numbered slots behind generational handles.

use crate::Error;
use crate::math::{Aabb, Scalar, Vector};
use alloc::vec::Vec;
use core::ops::ControlFlow;
use core::sync::atomic::{AtomicU32, Ordering};

pub(super) type VisitSlot<'a> = dyn FnMut(u32) -> ControlFlow<()> + 'a;
pub(super) type VisitPair<'a> = dyn FnMut(u32, u32) + 'a;

/// The most boxes that a broadphase holds or a search takes: 2²⁸. More is an [`Error::TooMany`].
pub const MAX_BOXES: usize = 1 << 28;

pub(super) fn check_count(count: usize) -> Result<(), Error> {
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
pub(super) fn reserve_gently<I>(list: &mut Vec<I>, more: usize) {
    if list.capacity() - list.len() < more {
        list.reserve_exact(more + spare_room(list.len()));
    }
}

/// A quick test that no invalid box passes. A valid one fails only if its size overflows.
#[inline(always)]
pub(super) fn is_surely_valid<V: Vector>(bounds: &Aabb<V>) -> bool {
    let size = bounds.size();
    bounds.is_ordered()
        & ((1..V::DIM).fold(size[0], |sum, axis| sum + size[axis]) < V::Scalar::INFINITY)
}

#[inline(always)]
fn check_box<V: Vector>(bounds: &Aabb<V>) -> Result<(), Error> {
    if is_surely_valid(bounds) { Ok(()) } else { check_box_fully(bounds) }
}

#[cold]
#[inline(never)]
fn check_box_fully<V: Vector>(bounds: &Aabb<V>) -> Result<(), Error> {
    bounds.check()
}

/// Names one box in the broadphase that gave it out, and in that broadphase's later clones.
///
/// Once the box is removed the handle is stale for good, even when another box takes its place. Another broadphase
/// takes it for stale too. So its bits, and with them its hash, depend on how many broadphases were filled before.
#[doc(alias("proxy", "ProxyId", "NodeId"))]
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    slot: u32,
    generation: u32,
}

/// 2³¹ divided by the golden ratio. Its multiples keep as far from each other as any can.
const SPREAD: u32 = 0x4f1b_bcdd;

/// An even generation for a new broadphase to start from, far from those of the others.
fn new_first_generation() -> u32 {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    COUNT.fetch_add(1, Ordering::Relaxed).wrapping_mul(SPREAD) << 1
}

/// Slots are numbered from 0, stay below [`MAX_BOXES`], and are reused before new ones are made.
#[derive(Debug, Clone)]
pub(crate) struct Slots<V> {
    boxes: Vec<Aabb<V>>,
    /// Odd while the slot is vacant, so that one comparison checks a handle.
    generations: Vec<u32>,
    vacant: Vec<u32>,
    len: usize,
    /// The generation of a new slot. One that has gone all the way round to it is never used again.
    first_generation: u32,
}

impl<V: Vector> Slots<V> {
    pub const fn new() -> Self {
        Self {
            boxes: Vec::new(),
            generations: Vec::new(),
            vacant: Vec::new(),
            len: 0,
            first_generation: 0,
        }
    }

    /// Makes room for `additional` more slots.
    #[inline(never)]
    pub fn reserve(&mut self, additional: usize) {
        self.boxes.reserve_exact(additional);
        self.generations.reserve_exact(additional);
    }

    /// Checks the box and the count, and gives the box a slot.
    #[inline]
    pub fn insert(&mut self, bounds: &Aabb<V>) -> Result<Handle, Error> {
        check_box(bounds)?;
        let handle = if let Some(slot) = self.vacant.pop() {
            self.boxes[slot as usize] = *bounds;
            self.generations[slot as usize] = self.generations[slot as usize].wrapping_add(1);
            self.handle(slot)
        } else {
            let slot = self.boxes.len();
            check_count(slot + 1)?;
            if slot == self.boxes.capacity() {
                self.reserve(spare_room(slot));
            }
            if slot == 0 {
                self.first_generation = new_first_generation();
            }
            self.boxes.push(*bounds);
            self.generations.push(self.first_generation);
            Handle { slot: slot as u32, generation: self.first_generation }
        };
        debug_assert!(handle.generation % 2 == 0);
        self.len += 1;
        Ok(handle)
    }

    /// Checks the handle and the box, and returns the box that was there.
    #[inline]
    pub fn update(&mut self, handle: Handle, bounds: &Aabb<V>) -> Result<Aabb<V>, Error> {
        let Some(slot) = self.find(handle) else { return Err(Error::StaleHandle) };
        check_box(bounds)?;
        Ok(core::mem::replace(&mut self.boxes[slot], *bounds))
    }

    /// The box that was there, unless the handle is stale.
    pub fn remove(&mut self, handle: Handle) -> Option<Aabb<V>> {
        let slot = self.find(handle)?;
        self.len -= 1;
        self.generations[slot] += 1;
        if self.generations[slot].wrapping_add(1) != self.first_generation {
            self.vacant.push(handle.slot);
        }
        Some(core::mem::replace(&mut self.boxes[slot], Aabb::empty()))
    }

    /// The caller must leave a valid box.
    #[inline]
    pub fn bounds_mut(&mut self, handle: Handle) -> Option<&mut Aabb<V>> {
        let slot = self.find(handle)?;
        self.boxes.get_mut(slot)
    }

    /// How many slots are in use.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The box in every slot. A vacant slot has [`Aabb::empty`], which overlaps no finite box.
    #[inline(always)]
    pub fn boxes(&self) -> &[Aabb<V>] {
        &self.boxes
    }

    #[inline]
    pub fn handle(&self, slot: u32) -> Handle {
        Handle { slot, generation: self.generations[slot as usize] }
    }

    /// The handle's slot, unless it is stale.
    #[inline]
    pub fn find(&self, handle: Handle) -> Option<usize> {
        let slot = handle.slot as usize;
        (self.generations.get(slot) == Some(&handle.generation)).then_some(slot)
    }
}

impl Handle {
    #[inline]
    pub(super) fn slot(self) -> u32 {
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
        let mut slots = Slots::new();
        let first = slots.insert(&unit).unwrap();
        slots.generations[0] = slots.first_generation.wrapping_sub(2);
        assert_eq!(slots.remove(slots.handle(0)), Some(unit));
        assert_eq!(slots.insert(&unit).unwrap().slot(), 1);
        assert_eq!((slots.find(first), slots.len()), (None, 1));
    }

    #[test]
    fn the_count_is_limited() {
        assert_eq!(check_count(MAX_BOXES), Ok(()));
        let refusal = check_count(MAX_BOXES + 1).unwrap_err();
        assert_eq!(refusal, Error::TooMany { name: "boxes", limit: MAX_BOXES });
    }
}
