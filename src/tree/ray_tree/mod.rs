//! A copy of a 3D mesh's tree that is laid out for rays.
//!
//! Its leaves are [packets](packet) of up to eight triangles, which a ray tests at once, in `f32`.
//! That drops the clear misses, so the caller's own test seldom runs on more than the one that is hit.

mod packet;
mod traversal;

use super::hierarchy::Tree;
use super::nodes::{Child, LANES, ROOT};
use crate::math::tolerance::SLAB_PADDING;
use crate::math::{Aabb, Wide, clamp, power_of_two_below, with_simd_256};
use alloc::vec::Vec;
use fearless_simd::{f32x8, f64x4, prelude::*};
use glam::{DVec3, Vec3};
use packet::{Packet, Rows};

pub(crate) use packet::longest_axis;
pub(crate) use traversal::ThickRay;

/// A mesh that is more than this many times its size from the origin is moved there.
const MAX_OFFSET: f64 = 8.0;

/// Writes the vertices of an item into a lane.
type ReadTriangle<'a> = dyn Fn(usize, usize, &mut Rows<f64>) + 'a;

#[derive(Clone)]
pub(crate) struct RayTree {
    nodes: Vec<RayNode>,
    packets: Vec<Packet>,
    /// A point is stored as `(point - origin) * scale`, which puts every vertex within 1 of zero.
    origin: DVec3,
    /// A power of two.
    scale: f64,
    /// One over the scale.
    unit: f64,
    /// Whether the packets hold every vertex exactly, as they do for most `f32` meshes.
    is_exact: bool,
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct RayNode {
    /// For each axis, the min sides and the max sides, padded for the slab test's rounding.
    sides: [[[f32; LANES]; 2]; 3],
    /// Each is a [`Child`], whose items are packets.
    children: [i32; LANES],
}

impl RayNode {
    const EMPTY: Self = Self {
        sides: [[[f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]]; 3],
        children: [0; LANES],
    };

    fn set(&mut self, lane: usize, child: Child, bounds: &Aabb<Vec3>) {
        let padding = bounds.min.abs().max(bounds.max.abs()) * SLAB_PADDING as f32;
        for (axis, [low, high]) in self.sides.iter_mut().enumerate() {
            low[lane] = bounds.min[axis] - padding[axis];
            high[lane] = bounds.max[axis] + padding[axis];
        }
        self.children[lane] = child.0;
    }
}

impl RayTree {
    /// For a 3D tree whose items are triangles within `bounds`.
    #[inline(never)]
    pub fn new<W: Wide>(tree: &Tree<W>, bounds: &Aabb<DVec3>, read: &ReadTriangle) -> Self {
        let is_far = bounds.max_abs() > MAX_OFFSET * bounds.longest_side();
        let origin = if is_far { bounds.center() } else { DVec3::ZERO };
        let reach = (bounds.max - origin).max(origin - bounds.min).max_element();
        let unit = power_of_two_below(clamp(2.0 * reach, f64::MIN_POSITIVE, f64::MAX));
        let with_any = |is_wanted: fn(&i32) -> bool| {
            tree.nodes.all().filter(|node| node.child_row().iter().any(is_wanted)).count()
        };
        let nodes = Vec::with_capacity(with_any(|&child| child > 0).max(1));
        let packets = Vec::with_capacity(with_any(|&child| child < 0));
        let mut copy = Self { nodes, packets, origin, scale: 1.0 / unit, unit, is_exact: true };
        copy.add_node(tree, ROOT, read);

        copy
    }

    /// Copies a node and all below it. Its own triangles share the first lane, since they tend to be
    /// large, and a search for any hit starts there.
    fn add_node<W: Wide>(
        &mut self,
        tree: &Tree<W>,
        node: u32,
        read: &ReadTriangle,
    ) -> (Child, Aabb<Vec3>) {
        let children = tree.nodes.get(node).child_row();
        let has_nodes = children.iter().any(|&child| child > 0);
        let mut packet = self.add_packet(children, read);
        if let Some(leaf) = packet.filter(|_| !has_nodes && node != ROOT) {
            return leaf;
        }
        let (index, mut all) = (self.nodes.len(), Aabb::empty());
        self.nodes.push(RayNode::EMPTY);
        let mut nodes = children.iter().filter(|&&child| child > 0);
        for lane in 0..LANES {
            let below = || nodes.next().map(|&child| self.add_node(tree, child as u32, read));
            let Some((child, bounds)) = packet.take().or_else(below) else { break };
            self.nodes[index].set(lane, child, &bounds);
            all = all.union(&bounds);
        }
        (Child::node(index as u32), all)
    }

    /// Packs the triangles among `children`, if there are any.
    fn add_packet(
        &mut self,
        children: &[i32; LANES],
        read: &ReadTriangle,
    ) -> Option<(Child, Aabb<Vec3>)> {
        if children.iter().all(|&child| child >= 0) {
            return None;
        }
        let mut exact: Rows<f64> = [[[f64::NAN; LANES]; 3]; 3];
        for (lane, &child) in children.iter().enumerate().filter(|&(_, &child)| child < 0) {
            read(Child(child).index() as usize, lane, &mut exact);
        }
        let items = children.map(|child| Child(child).index());
        let bounds = with_simd_256!(simd => self.store(simd, &exact, items));
        Some((Child::item(self.packets.len() as u32 - 1), bounds))
    }

    /// Adds the packet of some triangles, and returns its bounds.
    #[inline(always)]
    fn store<S: Simd>(&mut self, simd: S, exact: &Rows<f64>, items: [u32; LANES]) -> Aabb<Vec3> {
        let (mut coordinates, mut bounds) = ([[[0.0; LANES]; 3]; 3], Aabb::<Vec3>::empty());
        for axis in 0..3 {
            let (mut low, mut high) =
                (f32x8::splat(simd, f32::INFINITY), f32x8::splat(simd, f32::NEG_INFINITY));
            let origin = self.origin[axis];
            for (row, exact) in coordinates[axis].iter_mut().zip(&exact[axis]) {
                let (first, second) =
                    (f64x4::from_slice(simd, &exact[..4]), f64x4::from_slice(simd, &exact[4..]));
                let stored = ((first - origin) * self.scale).narrow((second - origin) * self.scale);
                let restored = stored.widen();
                // Comparisons with the NaN of an empty lane are false.
                let is_rounded = (restored.0 * self.unit + origin - first).abs().simd_gt(0.0)
                    | (restored.1 * self.unit + origin - second).abs().simd_gt(0.0);
                self.is_exact &= is_rounded.all_false();
                (low, high) = (
                    stored.simd_lt(low).select(stored, low),
                    stored.simd_gt(high).select(stored, high),
                );
                *row = stored.to_array();
            }
            (bounds.min[axis], bounds.max[axis]) = (low.reduce_min(), high.reduce_max());
        }
        self.packets.push(Packet { coordinates, items });
        bounds
    }

    #[inline(always)]
    fn restore(&self, stored: Vec3) -> DVec3 {
        stored.as_dvec3() * self.unit + self.origin
    }
}
