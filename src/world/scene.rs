//! The world's shapes in numbered slots, and the trees over them. Nothing here knows of keys.

use super::margins::Margins;
use super::pair::Pair;
use super::slot_tree::SlotTree;
use super::{ContactEvent, Layers};
use crate::Error;
use crate::broadphase::MAX_BOXES;
use crate::math::tolerance::BOUNDS_PADDING;
use crate::math::{Aabb, Pose, Real, Scalar, Transform, Vector, Wide, check_size};
use crate::shapes::{AsShapeView, ConvexProxy, Core, Primitive, Shape, ShapeView, kernels};
use crate::tree::TreeView;
use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

/// A shape as it was inserted, and where it has been put since.
#[derive(Debug, Clone)]
pub(crate) struct Entry<V: Vector> {
    /// `None` once it is removed.
    pub shape: Option<Shape<V>>,
    pub pose: Pose<V>,
}

impl<V: Vector> Entry<V> {
    #[inline(never)]
    pub fn view(&self) -> ShapeView<'_, V::Wide> {
        self.shape.as_ref().map_or(ShapeView::Empty, |shape| {
            kernels::transformed(&shape.view(), &self.pose.transform)
        })
    }
}

/// A shape in world space, if it is convex and borrows no data. It starts on a cache line.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct CachedProxy<W: Wide>(pub Option<ConvexProxy<'static, W>>);

/// Where searches find a shape.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Indexing {
    /// It is empty or removed, so they do not.
    Nowhere,
    Tree,
    /// Its bounds are infinite, so every search tries it.
    Unbounded,
}

/// The small facts about a slot, kept apart from its shape so that many fit in the cache.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SlotState {
    pub layers: Layers,
    pub indexing: Indexing,
    /// Counts the keys that have left the slot.
    pub generation: u32,
    /// How many shapes it touched at the last update.
    pub contacts: u32,
    pub is_static: bool,
    pub is_changed: bool,
    /// Whether the shape is removed, and the slot is held until an update has stopped its pairs.
    pub is_leaving: bool,
}

impl SlotState {
    #[inline]
    pub fn has_changed(tags: &[Self], pair: Pair) -> bool {
        let [a, b] = pair.slots();
        tags[a as usize].is_changed || tags[b as usize].is_changed
    }

    /// Whether the two may pair, and one of them has changed.
    #[inline]
    pub fn needs_test(tags: &[Self], pair: Pair) -> bool {
        let [a, b] = pair.slots();
        let (a, b) = (&tags[a as usize], &tags[b as usize]);
        a.layers.pairs_with(b.layers) & !(a.is_static & b.is_static) & (a.is_changed | b.is_changed)
    }
}

/// The facts about a slot that are seldom read.
#[derive(Debug, Clone)]
pub(crate) struct SlotNotes<V> {
    /// The direction that a one-way shape faces in, in its own frame and as it was given.
    pub one_way: Option<V>,
    /// Counts the shapes that were inserted in the slot.
    pub insertions: u32,
    /// Where it is in its list, if it is [unbounded](Indexing::Unbounded).
    place: u32,
}

#[derive(Clone)]
pub(crate) struct Scene<V: Vector> {
    pub entries: Vec<Entry<V>>,
    pub proxies: Vec<CachedProxy<V::Wide>>,
    pub tags: Vec<SlotState>,
    pub notes: Vec<SlotNotes<V>>,
    /// Whether any shape has ever been given layers.
    pub uses_layers: bool,
    pub margins: Margins,
    /// A shape's box in these trees is grown by its margin.
    pub movers: SlotTree<V>,
    pub statics: SlotTree<V>,
    /// The movers with infinite bounds, and the static ones.
    unbounded: [Vec<u32>; 2],
    /// The slot that is being refreshed. It stays if a user's shape panics meanwhile.
    unrefreshed: Option<u32>,
    /// The slots whose pairs may differ from the last update's, each once.
    pub changed: Vec<u32>,
    /// The lowest is filled first, so that a loaded world goes on as the saved one would.
    vacant: BinaryHeap<Reverse<u32>>,
}

impl<V: Vector> Scene<V> {
    pub fn new() -> Self {
        Self {
            entries: Vec::new(),
            proxies: Vec::new(),
            tags: Vec::new(),
            margins: Margins::default(),
            movers: SlotTree::new(),
            statics: SlotTree::new(),
            unbounded: Default::default(),
            unrefreshed: None,
            notes: Vec::new(),
            uses_layers: false,
            changed: Vec::new(),
            vacant: BinaryHeap::new(),
        }
    }

    #[inline]
    pub fn trees(&self) -> [TreeView<'_, V>; 2] {
        [self.statics.searchable(), self.movers.searchable()]
    }

    #[inline]
    pub fn unbounded(&self) -> impl Iterator<Item = u32> {
        self.unbounded[0].iter().chain(&self.unbounded[1]).copied()
    }

    pub fn unbounded_movers(&self) -> &[u32] {
        &self.unbounded[0]
    }

    /// The shape in `slot`, which must not be vacant, in world space.
    #[inline]
    pub fn view(&self, slot: u32) -> ShapeView<'_, V::Wide> {
        match self.proxies[slot as usize].0 {
            Some(proxy) => ShapeView::Convex(proxy),
            None => self.entries[slot as usize].view(),
        }
    }

    /// The slot's box, grown by its margin, if it is finite.
    #[inline]
    pub fn bounds(&self, slot: u32) -> Option<&Aabb<V>> {
        let tag = &self.tags[slot as usize];
        let tree = if tag.is_static { &self.statics } else { &self.movers };
        tree.boxes().get(slot as usize).filter(|_| tag.indexing == Indexing::Tree)
    }

    #[inline]
    pub fn needs_test(&self, pair: Pair) -> bool {
        SlotState::needs_test(&self.tags, pair)
    }

    /// A slot that holds nothing.
    pub fn claim(&mut self) -> Result<u32, Error> {
        if let Some(Reverse(slot)) = self.vacant.pop() {
            return Ok(slot);
        }
        if self.entries.len() == MAX_BOXES {
            return Err(Error::TooMany { name: "shapes", limit: MAX_BOXES });
        }
        self.entries.push(Entry { shape: None, pose: Pose::IDENTITY });
        self.proxies.push(CachedProxy(None));
        self.notes.push(SlotNotes { one_way: None, insertions: 0, place: 0 });
        self.tags.push(SlotState {
            layers: Layers::ALL,
            indexing: Indexing::Nowhere,
            generation: 0,
            contacts: 0,
            is_static: false,
            is_changed: false,
            is_leaving: false,
        });
        Ok(self.entries.len() as u32 - 1)
    }

    /// Puts a valid shape in `slot`, in place of any that is there.
    pub fn fill(&mut self, slot: u32, shape: Shape<V>, is_static: bool) {
        if self.tags[slot as usize].is_static != is_static {
            self.unindex(slot);
        }
        let tag = &mut self.tags[slot as usize];
        (tag.is_static, tag.is_leaving) = (is_static, false);
        self.entries[slot as usize].pose = Pose::IDENTITY;
        let insertions = &mut self.notes[slot as usize].insertions;
        *insertions = insertions.wrapping_add(1);
        self.set_shape(slot, shape);
    }

    /// Puts a valid shape in `slot`, and keeps everything else about it.
    #[inline(never)]
    pub fn set_shape(&mut self, slot: u32, shape: Shape<V>) {
        self.entries[slot as usize].shape = Some(shape);
        self.margins.note_new_shape(slot);
        self.refresh(slot);
    }

    pub fn set_margin(&mut self, slot: u32, margin: Option<V::Scalar>) -> Result<(), Error> {
        margin.map_or(Ok(()), |margin| check_size("margin", margin))?;
        if self.margins.set(slot, margin.map(Scalar::to_f64)) {
            self.refresh(slot);
        }
        Ok(())
    }

    /// Moves the shape in `slot`, unless it has that pose already.
    pub fn set_pose(&mut self, slot: u32, pose: &Pose<V>) -> Result<(), Error> {
        pose.validate()?;
        let entry = &mut self.entries[slot as usize];
        if entry.pose.transform.translation != pose.transform.translation || entry.pose != *pose {
            entry.pose = *pose;
            if !self.try_move_ball(slot, &pose.transform) {
                self.refresh(slot);
            }
        }
        Ok(())
    }

    /// [`refresh`](Self::refresh) for the commonest case, of which a game may have tens of thousands: a ball with no
    /// margin that stays in its tree.
    #[inline(always)]
    fn try_move_ball(&mut self, slot: u32, transform: &Transform<V::Wide>) -> bool {
        let Some(Shape::Ball(ball)) = &self.entries[slot as usize].shape else { return false };
        let center = match ball.center == V::ZERO {
            true => transform.translation,
            false => transform.point(ball.center.widen()),
        };
        let radius = ball.radius.to_f64() * transform.scale;
        let bounds = loosely_around::<V>(&Aabb { min: center, max: center }.grown(radius));
        let stays = bounds.size().is_finite()
            && self.tags[slot as usize].indexing == Indexing::Tree
            && self.margins.get(slot).is_none();
        if stays {
            self.proxies[slot as usize].0 = Some(ConvexProxy { core: Core::Point(center), radius });
            self.mark(slot);
            self.tree_of(slot).move_to(slot, bounds);
        }
        stays
    }

    /// Takes the shape out. Unless the slot is then leaving, it is vacant at once.
    pub fn take(&mut self, slot: u32) -> Option<Shape<V>> {
        self.unindex(slot);
        self.mark(slot);
        self.margins.set(slot, None);
        self.notes[slot as usize].one_way = None;
        self.margins.note_new_shape(slot);
        let tag = &mut self.tags[slot as usize];
        (tag.layers, tag.is_leaving) = (Layers::ALL, tag.contacts > 0);
        if !tag.is_leaving {
            self.vacate(slot);
        }
        self.entries[slot as usize].shape.take()
    }

    pub fn vacate(&mut self, slot: u32) {
        debug_assert_eq!(self.tags[slot as usize].contacts, 0, "a vacant slot has no contacts");
        let tag = &mut self.tags[slot as usize];
        (tag.is_leaving, tag.generation) = (false, tag.generation.wrapping_add(1));
        self.vacant.push(Reverse(slot));
    }

    #[inline]
    pub fn mark(&mut self, slot: u32) {
        if !core::mem::replace(&mut self.tags[slot as usize].is_changed, true) {
            self.changed.push(slot);
        }
    }

    /// Brings the searches up to date with the slot's shape and pose.
    fn refresh(&mut self, slot: u32) {
        self.mark(slot);
        let entry = &self.entries[slot as usize];
        let (proxy, transform) = (&mut self.proxies[slot as usize].0, &entry.pose.transform);
        // With its kind known, a shape is transformed in registers.
        let mut bounds = match entry.shape.as_ref().map_or(Primitive::Other, Shape::primitive) {
            Primitive::Ball(ball) => cache(&ball.view().transformed_inline(transform), proxy),
            Primitive::Capsule(capsule) => {
                cache(&capsule.view().transformed_inline(transform), proxy)
            }
            Primitive::Aabb(aabb) => cache(&aabb.view().transformed_inline(transform), proxy),
            Primitive::Obb(obb) => cache(&obb.view().transformed_inline(transform), proxy),
            _ => self.cache_any(slot),
        };
        if let Some(margin) = self.margins.get(slot) {
            // The queries take in a gap that only rounds to the margin, so the box must too.
            let margin = margin * (1.0 + V::Scalar::EPSILON.to_f64());
            bounds = bounds.grown(margin + BOUNDS_PADDING * (bounds.max_abs() + margin));
        }
        let bounds = loosely_around::<V>(&bounds);
        let indexing = match (bounds.is_ordered(), bounds.min.is_finite() & bounds.max.is_finite())
        {
            (true, true) => Indexing::Tree,
            (true, false) => Indexing::Unbounded,
            (false, _) => Indexing::Nowhere,
        };
        if self.tags[slot as usize].indexing != indexing {
            self.unindex(slot);
            self.tags[slot as usize].indexing = indexing;
            if indexing == Indexing::Unbounded {
                let list = &mut self.unbounded[usize::from(self.tags[slot as usize].is_static)];
                self.notes[slot as usize].place = list.len() as u32;
                list.push(slot);
            }
        }
        if indexing == Indexing::Tree {
            self.tree_of(slot).set(slot, bounds);
        }
    }

    /// [`cache`] for any kind of shape.
    #[inline(never)]
    fn cache_any(&mut self, slot: u32) -> Aabb<V::Wide> {
        self.finish_refresh();
        self.unrefreshed = Some(slot);
        let bounds =
            cache_view(&self.entries[slot as usize].view(), &mut self.proxies[slot as usize].0);
        self.unrefreshed = None;
        bounds
    }

    /// Makes up for a refresh that a user's shape has cut short.
    pub fn finish_refresh(&mut self) {
        self.unrefreshed.take().into_iter().for_each(|slot| self.refresh(slot));
    }

    fn unindex(&mut self, slot: u32) {
        match core::mem::replace(&mut self.tags[slot as usize].indexing, Indexing::Nowhere) {
            Indexing::Nowhere => {}
            Indexing::Tree => self.tree_of(slot).remove(slot),
            Indexing::Unbounded => {
                let list = &mut self.unbounded[usize::from(self.tags[slot as usize].is_static)];
                let place = self.notes[slot as usize].place;
                list.swap_remove(place as usize);
                list.get(place as usize)
                    .inspect(|&&moved| self.notes[moved as usize].place = place);
            }
        }
    }

    #[inline]
    fn tree_of(&mut self, slot: u32) -> &mut SlotTree<V> {
        if self.tags[slot as usize].is_static { &mut self.statics } else { &mut self.movers }
    }

    /// Keeps each slot's count of contacts in step with an event.
    #[inline]
    pub fn count(&mut self, event: ContactEvent<u32>) {
        let change = if matches!(event, ContactEvent::Started(..)) { 1 } else { -1 };
        for slot in <[u32; 2]>::from(event.keys()) {
            let contacts = &mut self.tags[slot as usize].contacts;
            *contacts = contacts.wrapping_add_signed(change);
        }
    }

    /// Ends an update: nothing is changed any more, and each slot that was leaving is `released`.
    pub fn end_update(&mut self, released: &mut dyn FnMut(u32)) {
        while let Some(slot) = self.changed.pop() {
            let tag = &mut self.tags[slot as usize];
            tag.is_changed = false;
            if tag.is_leaving {
                self.vacate(slot);
                released(slot);
            }
        }
    }
}

/// It is up to a rounding larger than [`Aabb::enclosing`], and much quicker.
#[inline(always)]
fn loosely_around<V: Vector>(wide: &Aabb<V::Wide>) -> Aabb<V> {
    let spare = |side: V::Wide| match V::Scalar::IS_F32 {
        true => side.abs() * f64::from(f32::EPSILON) + V::Wide::splat(f32::MIN_POSITIVE.into()),
        false => V::Wide::ZERO,
    };
    Aabb { min: V::narrow(wide.min - spare(wide.min)), max: V::narrow(wide.max + spare(wide.max)) }
}

/// Stores the proxy of a shape in world space, and returns its bounds.
#[inline(always)]
fn cache<W: Wide>(shape: &ShapeView<W>, cached: &mut Option<ConvexProxy<'static, W>>) -> Aabb<W> {
    match shape {
        ShapeView::Convex(proxy) => proxy.copy_unborrowed(cached),
        _ => *cached = None,
    }
    shape.bounds_inline()
}

#[inline(never)]
fn cache_view<W: Wide>(
    shape: &ShapeView<W>,
    cached: &mut Option<ConvexProxy<'static, W>>,
) -> Aabb<W> {
    cache(shape, cached)
}
