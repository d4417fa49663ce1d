//! A ray's way through a [`RayTree`].

use super::super::nodes::{Child, ROOT};
use super::super::stack::{Rank, Stack, Waiting, rank_above};
use super::packet::{Packet, ShearedRay};
use super::{RayNode, RayTree};
use crate::math::tolerance::{MAX_RAY_RADIUS, SLAB_PADDING};
use crate::math::{Vector, Wide, max, with_simd_256};
use fearless_simd::{f32x4, f32x8, i32x8, mask32x8, prelude::*};
use glam::DVec3;

/// The largest inverse direction. It stands in for infinity, whose product with zero is NaN.
const MAX_INV_DIRECTION: f32 = 1e30;
/// A ray that starts farther out than this is first moved up to the tree, in `f64`,
const FAR_AWAY: f64 = 8.0;
/// to this far before it passes the middle.
const RUN_UP: f64 = 3.0;

/// A ray with a thickness.
pub(crate) struct ThickRay<'a, W> {
    pub origin: &'a W,
    /// From 1 to 4 long. Distances are in multiples of it.
    pub direction: &'a W,
    pub radius: f64,
    pub max_distance: f64,
    /// Whether nearer triangles should tend to come first.
    pub is_ordered: bool,
}

/// A triangle that a ray may hit.
pub(crate) struct Candidate<'a> {
    tree: &'a RayTree,
    packet: &'a Packet,
    lane: usize,
}

impl Candidate<'_> {
    #[inline(always)]
    pub fn item(&self) -> u32 {
        self.packet.items[self.lane]
    }

    /// Its vertices, unless the tree had to round them. They spare the caller two cache misses.
    #[inline(always)]
    pub fn vertices(&self) -> Option<[DVec3; 3]> {
        let ([a, b, c], tree) = (self.packet.vertices(self.lane), self.tree);
        if tree.is_exact { Some([tree.restore(a), tree.restore(b), tree.restore(c)]) } else { None }
    }
}

impl RayTree {
    /// Visits at least the triangles that `ray` meets. `visit` returns the new maximum distance.
    ///
    /// It returns false if it gave up, because the ray is too thick, or too many nodes
    /// overlap along it.
    #[inline(always)]
    pub fn cast<W: Wide>(
        &self,
        ray: ThickRay<'_, W>,
        visit: impl FnMut(Candidate<'_>) -> f64,
    ) -> bool {
        with_simd_256!(simd => self.cast_with(simd, ray, visit))
    }

    #[inline(always)]
    fn cast_with<S: Simd, W: Wide>(
        &self,
        simd: S,
        ThickRay { origin, direction, radius, max_distance, is_ordered }: ThickRay<'_, W>,
        mut visit: impl FnMut(Candidate<'_>) -> f64,
    ) -> bool {
        let direction = &direction.to_3d();
        let (mut start, mut skipped) = ((origin.to_3d() - self.origin) * self.scale, 0.0);
        if radius * self.scale > MAX_RAY_RADIUS {
            return false;
        }
        if start.max_abs() > FAR_AWAY {
            let per_length = 1.0 / Vector::length(*direction);
            skipped = max(-start.dot(*direction) * per_length - RUN_UP, 0.0) * per_length;
            start += *direction * skipped;
            if start.max_abs() > FAR_AWAY {
                return true;
            }
        }
        let slabs = Slabs::new(simd, start, direction);
        let sheared = ShearedRay::new(start, direction);
        let rank_of = |distance: f64| rank_above(distance * self.scale - skipped);
        let mut waiting = Waiting::NONE;
        let mut stack = Stack::new(&mut waiting, rank_of(max_distance));
        let mut next = Some(Child::node(ROOT));
        while let Some(child) = next {
            if child.is_item() {
                let packet = &self.packets[child.index() as usize];
                for lane in sheared.candidates(simd, packet) {
                    stack.max_rank = rank_of(visit(Candidate { tree: self, packet, lane }));
                    if stack.max_rank < 0 {
                        return true;
                    }
                }
                next = stack.pop();
            } else if stack.has_room() {
                let node = &self.nodes[child.0 as usize];
                let (entries, hits) = slabs.hits(simd, node, stack.max_rank);
                next = match is_ordered {
                    true => stack.next(&node.children, entries, hits),
                    false => stack.any_next(simd, &node.children, hits),
                };
            } else {
                return false;
            }
        }
        true
    }
}

/// The slab test. The boxes and the origin are padded, which covers all of its rounding.
struct Slabs {
    /// A bit for each axis on which the ray runs backwards, and so meets max sides first.
    backwards: usize,
    /// The origin, moved forwards for entering a box and backwards for leaving it.
    origins: [[f32; 4]; 2],
    inv_direction: [f32; 4],
}

impl Slabs {
    #[inline(always)]
    fn new<S: Simd>(simd: S, origin: DVec3, direction: &DVec3) -> Self {
        let origin = f32x4::load_array(simd, origin.as_vec3().extend(0.0).to_array());
        let direction = f32x4::load_array(simd, direction.as_vec3().extend(1.0).to_array());
        let inverse =
            (f32x4::splat(simd, 1.0) / direction).min(MAX_INV_DIRECTION).max(-MAX_INV_DIRECTION);
        let padding = origin.abs() * SLAB_PADDING as f32 + 2.0 * MAX_RAY_RADIUS as f32;
        let padding = padding.copysign(direction);
        Self {
            backwards: direction.bitcast::<fearless_simd::i32x4<S>>().simd_lt(0).to_bitmask()
                as usize,
            origins: [(origin + padding).to_array(), (origin - padding).to_array()],
            inv_direction: inverse.to_array(),
        }
    }

    /// When the ray enters each lane's box, and the lanes that it hits by `max_rank`.
    #[inline(always)]
    fn hits<S: Simd>(&self, simd: S, node: &RayNode, max_rank: Rank) -> (i32x8<S>, mask32x8<S>) {
        let mut times = [[i32x8::splat(simd, 0); 3]; 2];
        for axis in 0..3 {
            for (end, times) in times.iter_mut().enumerate() {
                let side = &node.sides[axis][self.backwards >> axis & 1 ^ end];
                let way = f32x8::load_array_ref(simd, side) - self.origins[end][axis];
                times[axis] = (way * self.inv_direction[axis]).bitcast();
            }
        }
        let [entries, exits] = times;
        let entry = entries[0].max(entries[1]).max(entries[2].max(0));
        let exit = exits[0].min(exits[1]).min(exits[2].min(max_rank));
        (entry, entry.simd_le(exit))
    }
}
