//! A search for all pairs that never looks at those which the layers exclude.
//!
//! The boxes are sorted into groups by their layers. The groups that all pair with each other are searched as one list.
//! Each other group is searched against only the groups that it pairs with, so a cloud of bullets costs no more than
//! bullets that are spread out.

use super::Layers;
use super::scene::{Indexing, Scene, SlotState};
use crate::broadphase::PairFinder;
use crate::math::{Aabb, Vector};
use alloc::vec::Vec;

/// With more kinds of layers than this, some share a group.
const MAX_GROUPS: usize = 32;

#[derive(Debug, Clone)]
struct Boxes<V> {
    boxes: Vec<Aabb<V>>,
    slots: Vec<u32>,
}

/// What decides which pairs a shape may be in. For a group, the layers are the union of its members'.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Class {
    layers: Layers,
    is_static: bool,
}

impl Class {
    fn pairs_with(self, other: Self) -> bool {
        self.layers.pairs_with(other.layers) && !(self.is_static && other.is_static)
    }

    fn union(self, other: Self) -> Self {
        let (ours, theirs) = (self.layers, other.layers);
        let layers = Layers::new(
            ours.member_of | theirs.member_of,
            ours.collides_with | theirs.collides_with,
        );
        Self { layers, is_static: self.is_static && other.is_static }
    }
}

#[derive(Debug, Clone)]
pub(super) struct LayerGroups<V> {
    classes: Vec<Class>,
    /// For each class, and then spare ones.
    groups: Vec<Boxes<V>>,
    gathered: Boxes<V>,
}

impl<V: Vector> Boxes<V> {
    const EMPTY: Self = Self { boxes: Vec::new(), slots: Vec::new() };

    /// `extend_from_slice` would clone each box field by field, which takes five times as long.
    fn append(&mut self, boxes: &[Aabb<V>]) {
        self.boxes.extend(boxes.iter().copied());
    }

    /// Takes the boxes of the groups whose bits are in `set`.
    #[inline(never)]
    fn gather(&mut self, groups: &[Self], set: u32) {
        self.boxes.clear();
        self.slots.clear();
        for (_, group) in groups.iter().enumerate().filter(|(index, _)| set >> index & 1 == 1) {
            self.append(&group.boxes);
            self.slots.extend_from_slice(&group.slots);
        }
    }
}

impl<V: Vector> LayerGroups<V> {
    pub fn new() -> Self {
        Self { classes: Vec::new(), groups: Vec::new(), gathered: Boxes::EMPTY }
    }

    /// Offers at least every two shapes that may pair and whose finite bounds overlap, once. Static shapes are left
    /// out unless `with_statics`.
    #[inline(never)]
    pub fn search(
        &mut self,
        scene: &Scene<V>,
        with_statics: bool,
        finder: &mut PairFinder,
        offer: &mut dyn FnMut(u32, u32),
    ) {
        self.classes.clear();
        self.sort_in(&scene.tags, scene.movers.boxes(), false);
        if with_statics {
            self.sort_in(&scene.tags, scene.statics.boxes(), true);
        }
        let Self { classes, groups, gathered } = self;
        let within = |finder: &mut PairFinder, list: &Boxes<V>, offer: &mut dyn FnMut(u32, u32)| {
            finder.find_in_batches(&list.boxes, true, &mut |firsts, seconds| {
                firsts
                    .iter()
                    .zip(seconds)
                    .for_each(|(&a, &b)| offer(list.slots[a as usize], list.slots[b as usize]));
            });
        };
        let mut done = clique(classes);
        gathered.gather(groups, done);
        within(finder, gathered, offer);
        for (index, (&class, group)) in classes.iter().zip(&*groups).enumerate() {
            if done >> index & 1 == 1 {
                continue;
            }
            if class.pairs_with(class) {
                within(finder, group, offer);
            }
            let partners = partners_of(class, classes) & done;
            done |= 1 << index;
            let others = match partners.count_ones() {
                0 => continue,
                1 => &groups[partners.trailing_zeros() as usize],
                _ => {
                    gathered.gather(groups, partners);
                    &*gathered
                }
            };
            finder.find_between(&group.boxes, &others.boxes, &mut |firsts, seconds| {
                for (&a, &b) in firsts.iter().zip(seconds) {
                    offer(group.slots[a as usize], others.slots[b as usize - group.slots.len()]);
                }
            });
        }
    }

    /// Adds each box that is not empty to its group. Neighbouring slots mostly share one.
    #[inline(never)]
    fn sort_in(&mut self, tags: &[SlotState], boxes: &[Aabb<V>], is_static: bool) {
        let tags = &tags[..boxes.len()];
        let has_box =
            |tag: &SlotState| (tag.indexing == Indexing::Tree) & (tag.is_static == is_static);
        let mut next = 0;
        while let Some(skipped) = tags[next..].iter().position(has_box) {
            let (first, class) =
                (next + skipped, Class { layers: tags[next + skipped].layers, is_static });
            next = first
                + tags[first..]
                    .iter()
                    .take_while(|tag| has_box(tag) & (tag.layers == class.layers))
                    .count();

            let known = self.classes.len();
            let index = place_for(class, &mut self.classes);
            self.groups.resize(self.groups.len().max(index + 1), Boxes::EMPTY);
            let group = &mut self.groups[index];
            if index == known {
                group.gather(&[], 0);
            }
            group.append(&boxes[first..next]);
            group.slots.extend(first as u32..next as u32);
        }
    }
}

/// The index of the group for a class. If there are too many, it joins one, and best one that it brings no pairs to.
fn place_for(class: Class, classes: &mut Vec<Class>) -> usize {
    if let Some(index) = classes.iter().position(|&known| known == class) {
        return index;
    } else if classes.len() < MAX_GROUPS {
        classes.push(class);
        return classes.len() - 1;
    }
    let suits = |known: &Class| {
        known.union(class).pairs_with(known.union(class)) == class.pairs_with(class)
            && known.pairs_with(*known) == class.pairs_with(class)
    };
    let index = classes.iter().rposition(suits).unwrap_or(MAX_GROUPS - 1);
    classes[index] = classes[index].union(class);
    index
}

/// A bit for each of `classes` that `class` pairs with.
fn partners_of(class: Class, classes: &[Class]) -> u32 {
    classes.iter().rfold(0, |set, &other| set << 1 | u32::from(class.pairs_with(other)))
}

/// A bit for each of some classes that all pair with each other, and with themselves.
fn clique(classes: &[Class]) -> u32 {
    (0..classes.len()).fold(0, |set, index| {
        let with = set | 1 << index;
        if with & !partners_of(classes[index], classes) == 0 { with } else { set }
    })
}
