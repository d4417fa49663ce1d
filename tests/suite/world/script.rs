//! Random changes to a world, and a plain model of what they should do.

use crate::support::random::Random;
use crate::world::space::{Space, random_pose, random_shape};
use carom::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

const KEYS: u32 = 90;

#[derive(Clone)]
pub enum Change<V: Vector> {
    Insert { shape: Shape<V>, is_static: bool },
    Pose(Pose<V>),
    Edit(Shape<V>),
    Layers(Layers),
    Margin(Option<V::Scalar>),
    Remove,
}

/// Frames of changes: some of a few shapes, some of most, some of none.
pub fn script<V: Space>(seed: u64, frames: usize, has_margins: bool) -> Vec<Vec<(u32, Change<V>)>> {
    let mut random = Random(seed);
    let reach = if V::DIM == 2 { 5.0 } else { 2.5 };
    let mut frame = |_| {
        let count = random.pick(&[0, 1, 1, 2, 3, 3, 5, 8, 30, 150]);
        let mut key = 0;
        let mut change = |_| {
            // Often the same key again, as in a removal and then an insertion.
            key = if random.below(4) == 0 { key } else { random.below(KEYS as usize) as u32 };
            let change = match random.below(if has_margins { 15 } else { 12 }) {
                0..=2 => Change::Insert {
                    shape: Posed::new(random_shape(&mut random), random_pose(&mut random, reach))
                        .into(),
                    is_static: random.below(3) == 0,
                },
                3 => Change::Remove,
                4 => Change::Edit(random_shape(&mut random)),
                5 => Change::Layers(Layers::new(random.below(8) as u32, random.below(8) as u32)),
                12.. => Change::Margin(
                    random
                        .pick(&[None, Some(0.0), Some(0.02), Some(0.3), Some(1.5)])
                        .map(V::Scalar::from_f64),
                ),
                _ => Change::Pose(random_pose(&mut random, reach / 2.0)),
            };
            (key, change)
        };
        (0..count).map(&mut change).collect()
    };
    (0..frames).map(&mut frame).collect()
}

/// Whether the world took the change.
pub fn apply<V: Vector, K: Copy + Eq + Hash>(
    world: &mut CollisionWorld<V, K>,
    key: K,
    change: &Change<V>,
) -> bool {
    match change.clone() {
        Change::Insert { shape, is_static: true } => world.insert_static(key, shape).is_ok(),
        Change::Insert { shape, .. } => world.insert(key, shape).is_ok(),
        Change::Pose(pose) => world.set_pose(key, pose).is_ok(),
        Change::Edit(new) => world.edit(key, |shape| *shape = new).is_ok(),
        Change::Layers(layers) => world.set_layers(key, layers).is_ok(),
        Change::Margin(margin) => world.set_margin(key, margin).is_ok(),
        Change::Remove => world.remove(key).is_some(),
    }
}

pub struct Member<V: Vector> {
    pub shape: Posed<V, Shape<V>>,
    pub margin: Option<V::Scalar>,
    layers: Layers,
    is_static: bool,
}

impl<V: Vector> Member<V> {
    pub fn may_pair(&self, other: &Self) -> bool {
        self.layers.member_of & other.layers.collides_with != 0
            && other.layers.member_of & self.layers.collides_with != 0
            && !(self.is_static & other.is_static)
    }
}

/// The same bookkeeping, done in the plainest way.
pub struct Model<V: Vector>(pub BTreeMap<u32, Member<V>>);

impl<V: Vector> Model<V> {
    pub fn apply(&mut self, key: u32, change: &Change<V>) -> bool {
        match (change.clone(), self.0.get_mut(&key)) {
            (Change::Insert { shape, is_static }, old) => {
                let (layers, margin) =
                    old.map_or((Layers::default(), None), |old| (old.layers, old.margin));
                let shape = Posed::new(shape, Pose::IDENTITY);
                self.0.insert(key, Member { shape, margin, layers, is_static });
            }
            (_, None) => return false,
            (Change::Pose(pose), Some(old)) => old.shape.set_pose(pose),
            (Change::Edit(shape), Some(old)) => old.shape = Posed::new(shape, old.shape.pose()),
            (Change::Layers(layers), Some(old)) => old.layers = layers,
            (Change::Margin(margin), Some(old)) => old.margin = margin,
            (Change::Remove, _) => _ = self.0.remove(&key),
        }
        true
    }

    pub fn touching(&self) -> BTreeSet<(u32, u32)> {
        let mut pairs = BTreeSet::new();
        for (&i, a) in &self.0 {
            for (&j, b) in self.0.range(i + 1..) {
                if a.may_pair(b) && intersects(&a.shape, &b.shape) {
                    pairs.insert((i, j));
                }
            }
        }
        pairs
    }
}
