//! What every broadphase structure can do.

use super::slots::Handle;
use super::store::Store;
use crate::Error;
use crate::math::{Aabb, Vector};
use crate::queries::Region;
use crate::shapes::Geometry;
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// Boxes that are kept from frame to frame, each with a value of type `T`. Sealed.
///
/// Every structure gives the same answers, and every answer sees every earlier change. The order
/// of the answers differs between structures, but is the same whenever the same calls are made.
///
/// ```
/// use carom::{broadphase::*, glam::Vec2, shapes::Aabb};
///
/// let at = |x| Aabb::from_center(Vec2::new(x, 0.0), Vec2::ONE);
/// let mut boxes = BruteForce::new();
/// let player = boxes.insert(at(0.0), "player")?;
/// boxes.insert(at(5.0), "coin")?;
///
/// boxes.update(player, at(4.0))?;
/// let mut pairs = 0;
/// boxes.for_each_pair(|_, _| pairs += 1);
/// assert_eq!(pairs, 1);
/// # Ok::<(), carom::Error>(())
/// ```
#[doc(alias("BroadPhase", "broad phase", "btBroadphaseInterface"))]
#[expect(private_bounds, reason = "seals the trait")]
pub trait Broadphase<V: Vector, T>: Structure<V, T> {
    /// Adds a box.
    ///
    /// # Errors
    /// If the box is NaN, infinite or inside out, or there are already
    /// [`MAX_BOXES`](super::MAX_BOXES).
    #[doc(alias("CreateProxy", "add"))]
    fn insert(&mut self, bounds: Aabb<V>, value: T) -> Result<Handle, Error>;

    /// Moves or resizes a box.
    ///
    /// # Errors
    /// If the handle is stale, or the box is NaN, infinite or inside out.
    #[doc(alias("MoveProxy", "setAabb"))]
    fn update(&mut self, handle: Handle, bounds: Aabb<V>) -> Result<(), Error>;

    /// Takes a box out and returns its value, or `None` if the handle is stale.
    #[doc(alias = "DestroyProxy")]
    fn remove(&mut self, handle: Handle) -> Option<T>;

    /// Visits every two boxes that overlap or touch, once.
    #[doc(alias("UpdatePairs", "FindCollidingPairs", "calculateOverlappingPairs"))]
    fn for_each_pair<'a>(&'a mut self, visit: impl FnMut(&'a T, &'a T))
    where
        T: 'a;

    /// Visits every box that meets `region` itself, not just its bounds, once.
    ///
    /// A region that is not valid meets nothing.
    #[inline]
    #[doc(alias("intersect_aabb", "CollideAABox", "aabbTest"))]
    fn for_each_in<'a>(&'a self, region: &impl Geometry<V>, mut visit: impl FnMut(&'a T))
    where
        T: 'a,
    {
        self.query(region, move |value| {
            visit(value);
            ControlFlow::Continue(())
        });
    }

    /// Like [`for_each_in`](Self::for_each_in), but stops as soon as `visit` breaks.
    #[inline]
    fn query<'a>(
        &'a self,
        region: &impl Geometry<V>,
        mut visit: impl FnMut(&'a T) -> ControlFlow<()>,
    ) where
        T: 'a,
    {
        let (region, store) = (Region::new(region), self.store());
        let bounds = region.bounds();
        let mut visit_slot =
            move |slot| store.value(slot).map_or(ControlFlow::Continue(()), &mut visit);
        if region.is_box() {
            let _ = self.search(&bounds, visit_slot);
        } else if bounds.is_ordered() {
            let meets = |other: &Aabb<V>| region.meets(other);
            let _ = self.search_where(&bounds, meets, move |slot| {
                let other = &store.boxes()[slot as usize];
                if other.is_ordered() && meets(other) {
                    visit_slot(slot)
                } else {
                    ControlFlow::Continue(())
                }
            });
        }
    }

    /// A box's value, or `None` if the handle is stale.
    #[inline]
    fn get(&self, handle: Handle) -> Option<&T> {
        self.store().get(handle)
    }

    /// A box's value, to change, or `None` if the handle is stale.
    #[inline]
    fn get_mut(&mut self, handle: Handle) -> Option<&mut T> {
        self.store_mut().get_mut(handle)
    }

    /// A box as it was last given, or `None` if the handle is stale.
    #[inline]
    fn bounds(&self, handle: Handle) -> Option<Aabb<V>> {
        self.store().bounds(handle)
    }

    /// How many boxes there are.
    #[inline]
    fn len(&self) -> usize {
        self.store().slots.len()
    }

    /// Whether there are no boxes.
    #[inline]
    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every box, with its handle and its value.
    fn iter<'a>(&'a self) -> impl Iterator<Item = (Handle, Aabb<V>, &'a T)>
    where
        T: 'a,
    {
        self.store().iter()
    }

    /// Calls `line` with the ends of each edge of the structure's cells or nodes, for debug
    /// drawing.
    ///
    /// A plain list shows its boxes.
    #[doc(alias = "debug_draw")]
    fn outline(&self, mut line: impl FnMut(V, V)) {
        self.for_each_cell(|cell| cell.outline(&mut line));
    }

    /// Removes every box. All handles become stale.
    fn clear(&mut self) {
        let handles: Vec<Handle> = self.iter().map(|(handle, ..)| handle).collect();
        // Last first, so that new boxes fill the slots from the front.
        for handle in handles.into_iter().rev() {
            self.remove(handle);
        }
    }
}

/// What each structure provides, for the methods that [`Broadphase`] has by default.
pub(crate) trait Structure<V: Vector, T> {
    fn store(&self) -> &Store<V, T>;
    fn store_mut(&mut self) -> &mut Store<V, T>;

    /// Visits, once each, the slots of exactly the boxes that overlap `bounds`, which may be
    /// infinite but is neither NaN nor inside out. Vacant slots may be visited too.
    fn search(
        &self,
        bounds: &Aabb<V>,
        visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()>;

    /// Like `search`, but may leave out all that is within a box for which `may_meet` is false.
    #[inline]
    fn search_where(
        &self,
        bounds: &Aabb<V>,
        _may_meet: impl Fn(&Aabb<V>) -> bool,
        visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.search(bounds, visit)
    }

    /// Visits the boxes that `outline` draws.
    fn for_each_cell(&self, visit: impl FnMut(Aabb<V>)) {
        self.store().iter().map(|(_, bounds, _)| bounds).for_each(visit);
    }
}
