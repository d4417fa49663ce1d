//! The broadphase of an update: the pairs of changed shapes whose bounds meet.
//!
//! If many have changed, box pruning finds all the pairs. Otherwise each changed shape searches the trees.

use super::layer_groups::LayerGroups;
use super::scene::{Indexing, Scene};
use super::slot_tree::SlotTree;
use crate::broadphase::PairFinder;
use crate::math::{Aabb, Vector};
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// The trees may offer this many pairs that the layers exclude, and one more for each slot.
const MIN_WASTE: usize = 1024;

/// Which pairs come from box pruning.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pruning {
    None,
    Movers,
    All,
}

#[derive(Debug, Clone)]
pub(super) struct CandidateSearch<V> {
    finder: PairFinder,
    groups: LayerGroups<V>,
    /// The slots of the shapes that are not static, if a static one with infinite bounds has changed.
    movers: Vec<u32>,
}

impl<V: Vector> CandidateSearch<V> {
    pub fn new() -> Self {
        Self { finder: PairFinder::default(), groups: LayerGroups::new(), movers: Vec::new() }
    }

    /// Offers each candidate once. It gives up if the trees offer so many pairs that the layers exclude, that
    /// [`Pruning::All`] would be quicker.
    #[inline(always)]
    pub fn run(
        &mut self,
        scene: &Scene<V>,
        pruning: Pruning,
        mut offer: impl FnMut(u32, u32),
    ) -> ControlFlow<()> {
        match pruning {
            Pruning::None => {}
            _ if scene.uses_layers => {
                self.groups.search(scene, pruning == Pruning::All, &mut self.finder, &mut offer)
            }
            _ => self.finder.find(scene.movers.boxes(), &mut offer),
        }
        self.search_unbounded(scene, &mut offer);
        let mut waste = MIN_WASTE + scene.tags.len();
        let mut meet = |a: u32, b: u32| {
            if !scene.uses_layers
                || scene.tags[a as usize].layers.pairs_with(scene.tags[b as usize].layers)
            {
                offer(a, b);
            } else {
                waste -= 1;
            }
            if waste > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        match pruning {
            Pruning::None => search_changed(scene, &mut meet),
            Pruning::Movers if scene.statics.len() > 0 => {
                let mut movers =
                    (0..).zip(scene.movers.boxes()).filter(|(_, bounds)| bounds.is_ordered());
                movers
                    .try_for_each(|(slot, bounds)| search(&scene.statics, bounds, slot, &mut meet))
            }
            _ => ControlFlow::Continue(()),
        }
    }

    /// Offers the pairs in which a shape has infinite bounds, unless both are static.
    #[inline(never)]
    fn search_unbounded(&mut self, scene: &Scene<V>, offer: &mut dyn FnMut(u32, u32)) {
        if scene.unbounded().next().is_none() {
            return;
        }
        let found = || {
            (0..scene.tags.len() as u32)
                .filter(|&slot| scene.tags[slot as usize].indexing != Indexing::Nowhere)
        };
        let mut has_listed = false;
        for &slot in &scene.changed {
            let tag = &scene.tags[slot as usize];
            let meet = |other: u32| {
                if is_offered_by(scene, slot, other) {
                    offer(slot, other);
                }
            };
            match (tag.indexing, tag.is_static) {
                (Indexing::Nowhere, _) => {}
                (Indexing::Tree, false) => scene.unbounded().for_each(meet),
                (Indexing::Tree, true) => scene.unbounded_movers().iter().copied().for_each(meet),
                (Indexing::Unbounded, false) => found().for_each(meet),
                (Indexing::Unbounded, true) => {
                    if !core::mem::replace(&mut has_listed, true) {
                        self.movers.clear();
                        self.movers
                            .extend(found().filter(|&slot| !scene.tags[slot as usize].is_static));
                    }
                    self.movers.iter().copied().for_each(meet);
                }
            }
        }
    }
}

type Meet<'a> = dyn FnMut(u32, u32) -> ControlFlow<()> + 'a;

/// Two changed shapes find each other, and the lower one offers the pair.
#[inline]
fn is_offered_by<V: Vector>(scene: &Scene<V>, changed: u32, other: u32) -> bool {
    changed < other || !scene.tags[other as usize].is_changed
}

fn search_changed<V: Vector>(scene: &Scene<V>, meet: &mut Meet) -> ControlFlow<()> {
    let meet = &mut |slot, other| {
        if is_offered_by(scene, slot, other) {
            meet(slot, other)
        } else {
            ControlFlow::Continue(())
        }
    };
    for &slot in &scene.changed {
        if let Some(bounds) = scene.bounds(slot) {
            search(&scene.movers, bounds, slot, meet)?;
            if !scene.tags[slot as usize].is_static {
                search(&scene.statics, bounds, slot, meet)?;
            }
        }
    }
    ControlFlow::Continue(())
}

#[inline(never)]
fn search<V: Vector>(
    tree: &SlotTree<V>,
    bounds: &Aabb<V>,
    slot: u32,
    meet: &mut Meet,
) -> ControlFlow<()> {
    tree.searchable().overlapping(bounds, |other| meet(slot, other))
}
