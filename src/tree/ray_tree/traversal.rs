//! A ray's way through a [`RayTree`].

use super::super::nodes::{Child, ROOT};
use super::super::stack::{Rank, Stack, Waiting, rank_above};
use super::packet::{Candidate, ShearedRay};
use super::{RayNode, RayTree};
use crate::math::tolerance::SLAB_PADDING;
use crate::math::{MapInline, Wide, max, with_simd_256};
use fearless_simd::{f32x4, f32x8, i32x8, mask32x8, prelude::*};
use glam::DVec3;

/// The largest inverse direction. It stands in for infinity, whose product with zero is NaN.
const MAX_INV_DIRECTION: f32 = 1e30;
/// Enough padding that a ray along a box's side stays in it for longer than the tree is wide.
const MIN_PADDING: f32 = 256.0 / MAX_INV_DIRECTION;
/// A ray that starts farther out than this is first moved up to the tree, in `f64`,
const FAR_AWAY: f64 = 8.0;
/// to this far before it passes the middle.
const RUN_UP: f64 = 3.0;

impl RayTree {
    /// Visits at least the triangles that are within `width` of a ray with a unit `direction`, up to
    /// `max_distance`. Nearer ones tend to come first, and `visit` returns the new maximum.
    ///
    /// It returns false if it gave up, because the ray is wider than the mesh, or too many nodes
    /// overlap along it.
    #[inline(never)]
    pub fn cast(
        &self,
        (origin, direction): (&DVec3, &DVec3),
        width: f64,
        max_distance: f64,
        visit: &mut dyn FnMut(&Candidate) -> f64,
    ) -> bool {
        with_simd_256!(simd => {
            self.cast_with(simd, (origin, direction), width * self.scale, max_distance, visit)
        })
    }

    #[inline(always)]
    fn cast_with<S: Simd>(
        &self,
        simd: S,
        (origin, direction): (&DVec3, &DVec3),
        width: f64,
        max_distance: f64,
        visit: &mut dyn FnMut(&Candidate) -> f64,
    ) -> bool {
        let (mut start, mut skipped) = ((*origin - self.origin) * self.scale, 0.0);
        if !(width < 1.0) {
            return false;
        }
        if start.max_abs() > FAR_AWAY {
            skipped = max(-start.dot(*direction) - RUN_UP, 0.0);
            start += *direction * skipped;
            if start.max_abs() > FAR_AWAY {
                return true;
            }
        }
        let slabs = Slabs::new(simd, start, direction, width);
        let sheared = ShearedRay::new(start, direction, width);
        let rank_of = |distance: f64| rank_above(distance * self.scale - skipped);
        let mut waiting = Waiting::NONE;
        let mut stack = Stack::new(&mut waiting, rank_of(max_distance));
        let mut next = Some(Child::node(ROOT));
        while let Some(child) = next {
            if child.is_item() {
                let packet = &self.packets[child.index() as usize];
                for lane in sheared.candidates(simd, packet) {
                    let vertices = packet.vertices(lane).map_inline(|vertex| self.restore(vertex));
                    let vertices = self.is_exact.then_some(vertices);
                    stack.max_rank =
                        rank_of(visit(&Candidate { item: packet.items[lane], vertices }));
                    if stack.max_rank < 0 {
                        return true;
                    }
                }
                next = stack.pop();
            } else if stack.has_room() {
                let node = &self.nodes[child.0 as usize];
                let (entries, hits) = slabs.hits(simd, node, stack.max_rank);
                next = stack.next(&node.children, entries, hits);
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
    fn new<S: Simd>(simd: S, origin: DVec3, direction: &DVec3, width: f64) -> Self {
        let origin = f32x4::load_array(simd, origin.as_vec3().extend(0.0).to_array());
        let direction = f32x4::load_array(simd, direction.as_vec3().extend(1.0).to_array());
        let inverse =
            (f32x4::splat(simd, 1.0) / direction).min(MAX_INV_DIRECTION).max(-MAX_INV_DIRECTION);
        let padding = origin.abs() * SLAB_PADDING as f32 + (2.0 * width as f32 + MIN_PADDING);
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
