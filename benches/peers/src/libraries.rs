//! The peers' broadphases, each used in the fastest way that its documentation shows.

use carom::Vector;
use carom::glam::{Vec2, Vec3};
use carom::shapes::Aabb;
use carom_peers::Race;
use std::hint::black_box;

/// What differs between 2D and 3D.
pub trait Space: Vector<Scalar = f32> {
    type Parry: ParryTree<Self>;

    /// Adds the peers that exist in this dimension only.
    fn other_peers<'a>(race: Race<'a>, boxes: &[Aabb<Self>]) -> Race<'a>;
}

/// parry's `Bvh`, which is in one crate for 2D and another for 3D.
pub trait ParryTree<V>: Clone + 'static {
    type Aabb: Copy;

    fn convert(bounds: &Aabb<V>) -> Self::Aabb;
    fn build(boxes: &[Self::Aabb]) -> Self;
    fn for_each_pair(&mut self, visit: impl FnMut(u32, u32));
    /// Changes a leaf, and leaves the rest of the work to `refit`.
    fn update_partially(&mut self, index: u32, bounds: Self::Aabb);
    fn refit(&mut self);
    /// Adds or changes a leaf, and keeps the tree ready for queries.
    fn insert(&mut self, index: u32, bounds: Self::Aabb);
    fn remove(&mut self, index: u32);
    fn count_in(&self, region: &Self::Aabb) -> u64;

    fn convert_all(boxes: &[Aabb<V>]) -> Vec<Self::Aabb> {
        boxes.iter().map(Self::convert).collect()
    }

    fn count_pairs(&mut self) -> u64 {
        let mut count = 0;
        self.for_each_pair(|a, b| count += used(a, b));
        count
    }
}

macro_rules! parry_tree {
    ($name:ident, $parry:ident, $vector:ty) => {
        #[derive(Clone)]
        pub struct $name($parry::partitioning::Bvh, $parry::partitioning::BvhWorkspace);

        impl ParryTree<$vector> for $name {
            type Aabb = $parry::bounding_volume::Aabb;

            fn convert(bounds: &Aabb<$vector>) -> Self::Aabb {
                Self::Aabb::new(bounds.min.to_array().into(), bounds.max.to_array().into())
            }

            fn build(boxes: &[Self::Aabb]) -> Self {
                use $parry::partitioning::{Bvh, BvhBuildStrategy};
                Self(Bvh::from_leaves(BvhBuildStrategy::Binned, boxes), Default::default())
            }

            fn for_each_pair(&mut self, mut visit: impl FnMut(u32, u32)) {
                self.0.traverse_bvtt_single_tree::<false>(&mut self.1, &mut visit);
            }

            fn update_partially(&mut self, index: u32, bounds: Self::Aabb) {
                self.0.insert_or_update_partially(bounds, index, 0.0);
            }

            fn refit(&mut self) {
                self.0.optimize_incremental(&mut self.1);
                self.0.refit(&mut self.1);
            }

            fn insert(&mut self, index: u32, bounds: Self::Aabb) {
                self.0.insert(bounds, index);
            }

            fn remove(&mut self, index: u32) {
                self.0.remove(index);
            }

            fn count_in(&self, region: &Self::Aabb) -> u64 {
                self.0.intersect_aabb(region).count() as u64
            }
        }
    };
}
parry_tree!(Parry2, parry2d, Vec2);
parry_tree!(Parry3, parry3d, Vec3);

impl Space for Vec2 {
    type Parry = Parry2;

    fn other_peers<'a>(race: Race<'a>, boxes: &[Aabb<Self>]) -> Race<'a> {
        let rect = |b: &Aabb<Self>| broccoli::rect(b.min.x, b.max.x, b.min.y, b.max.y);
        let rects: Vec<_> = boxes.iter().map(rect).zip(0u32..).collect();
        // It sorts its input in place, so each round gets a fresh copy.
        race.peer_with(
            "broccoli",
            move || rects.clone(),
            |rects| {
                let mut pairs = pair_list(rects.len());
                let mut tree = broccoli::Tree::new(rects);
                tree.find_colliding_pairs(|a, b| pairs.push((a.1, b.1)));
                black_box(pairs).len() as u64
            },
        )
    }
}

impl Space for Vec3 {
    type Parry = Parry3;

    fn other_peers<'a>(race: Race<'a>, boxes: &[Aabb<Self>]) -> Race<'a> {
        use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};
        let convert = |b: &Aabb<Self>| {
            obvhs::aabb::Aabb::new(b.min.to_array().into(), b.max.to_array().into())
        };
        let boxes: Vec<_> = boxes.iter().map(convert).collect();
        race.peer("obvhs", move || {
            let (indices, distance) =
                ((0..boxes.len() as u32).collect(), PlocSearchDistance::Minimum);
            let tree = PlocBuilder::new().build(distance, &boxes, indices, SortPrecision::U64, 0);
            let mut pairs = pair_list(boxes.len());
            // In the tree's own order, one query finds the last one's nodes in the cache.
            for &first in &tree.primitive_indices {
                tree.aabb_traverse(boxes[first as usize], |tree, node| {
                    let second =
                        tree.primitive_indices[tree.nodes[node as usize].first_index as usize];
                    if first < second {
                        pairs.push((first, second));
                    }
                    true
                });
            }
            black_box(pairs).len() as u64
        })
    }
}

/// Lists the pairs with parry, from nothing.
pub fn parry_pairs<V: Space>(boxes: &[<V::Parry as ParryTree<V>>::Aabb]) -> u64 {
    let mut pairs = pair_list(boxes.len());
    V::Parry::build(boxes).for_each_pair(|a, b| pairs.push((a, b)));
    black_box(pairs).len() as u64
}

/// Room for a peer's pairs, so that it is not timed growing the list.
pub fn pair_list(boxes: usize) -> Vec<(u32, u32)> {
    Vec::with_capacity(2 * boxes)
}

/// Counts 1 for a pair, in a way that needs both of its values to be read.
#[inline]
pub fn used(a: u32, b: u32) -> u64 {
    u64::from(a != b)
}
