//! The items in the way of a ray or a moving box, or near a box: nearer ones first.

use super::gauge::Gauge;
use super::hierarchy::Tree;
use super::nodes::{Child, ROOT};
use super::probe::Probe;
use super::slab_ray::{BoxCast, SlabRay};
use super::stack::{Stack, Waiting};
use crate::math::{Aabb, Wide, with_simd_256};
use fearless_simd::prelude::*;

pub(super) fn cast<W: Wide>(
    tree: &Tree<W>,
    start: &Aabb<W>,
    motion: W,
    max_t: f64,
    visit: &mut dyn FnMut(usize) -> f64,
) {
    if start.is_ordered() & motion.is_finite() {
        let cast = BoxCast { min: &start.min, max: &start.max, motion: &motion };
        visit_below::<W, SlabRay>(tree, ROOT, &cast, max_t, visit);
    }
}

pub(super) fn nearest<W: Wide>(
    tree: &Tree<W>,
    target: &Aabb<W>,
    weights: Option<&W>,
    max_distance: f64,
    visit: &mut dyn FnMut(usize) -> f64,
) {
    if target.is_ordered() {
        visit_below::<W, Gauge>(tree, ROOT, &(target, weights), max_distance, visit);
    }
}

/// Returns the new `limit`. It recurses, with a new stack, where its own is full.
///
/// Without optimisation, SIMD code has huge stack frames, and `visit` may search again, in a nested
/// compound. So that code is in inner calls, which return before `visit` runs. An optimised build
/// inlines them.
#[inline]
fn visit_below<W: Wide, P: Probe<W>>(
    tree: &Tree<W>,
    top: u32,
    input: &P::Input<'_>,
    mut limit: f64,
    visit: &mut dyn FnMut(usize) -> f64,
) -> f64 {
    with_simd_256!(simd => {
        let probe = simd.vectorize(#[inline(always)] || P::new(simd, tree, input));
        let mut waiting = Waiting::NONE;
        let mut stack = Stack::new(&mut waiting, probe.rank_of(limit));
        let mut next = Some(Child::node(top));
        while let Some(from) = next
            && let Some(child) = simd.vectorize(
                #[inline(always)]
                || descend(simd, tree, &probe, &mut stack, from),
            )
        {
            limit = if child.is_item() {
                visit(child.index() as usize)
            } else {
                visit_below::<W, P>(tree, child.index(), input, limit, visit)
            };
            stack.max_rank = probe.rank_of(limit).min(stack.max_rank);
            next = stack.pop();
        }
        limit
    })
}

/// Goes on from `child` to the next item, or to a node that the stack has no room for.
#[inline(always)]
fn descend<S: Simd, W: Wide>(
    simd: S,
    tree: &Tree<W>,
    probe: &impl Probe<W>,
    stack: &mut Stack<'_>,
    mut child: Child,
) -> Option<Child> {
    while !child.is_item() && stack.has_room() {
        let node = tree.nodes.get(child.0 as u32);
        let (ranks, wanted) = probe.ranks(simd, node, stack.max_rank);
        child = stack.next(node.child_row(), ranks, wanted)?;
    }
    Some(child)
}
