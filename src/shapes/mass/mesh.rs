//! The moments of a solid mesh, as a sum of cones from the origin to its boundary.
//!
//! A cone counts for the solid or against it by which side of its base is inside. Under the
//! even-odd rule that can change along a facet, wherever another touches or crosses it.

use super::moments::Moments;
use super::walker::Walker;
use crate::math::Wide;
use crate::shapes::MeshView;
use crate::shapes::composite::{SweepLine, any_region};
use alloc::{vec, vec::Vec};
use glam::DVec2;

pub(super) fn mesh_moments<W: Wide>(origin: W, mesh: &MeshView<W>) -> Moments {
    if W::IS_2D {
        let mut edges = Vec::new();
        mesh.all(|edge| {
            edges.push([0, 1].map(|end| edge.vertices()[end].to_2d()));
            true
        });
        if let Some(moments) = by_sweep_line(origin.to_2d(), edges) {
            return moments;
        }
    }
    let (mut sum, mut walker) = (Moments::ZERO, Walker::new(mesh));
    mesh.all(|facet| {
        if mesh.faces_outward() {
            sum = sum + cone(origin, facet.vertices(), 1.0);
            return true;
        }
        !any_region(mesh, facet, &mut |piece, step| {
            // Facets that lie on each other share one boundary, or in pairs cancel.
            let center = piece.inner_point();
            walker.walk_to(center + step);
            let layers = walker.walk_to(center - step);
            if layers % 2 == 1 {
                let weight = if walker.is_inside() { 1.0 } else { -1.0 } / layers as f64;
                sum = sum + cone(origin, &piece.0, weight);
            }
            false
        })
    });
    sum
}

/// `None` if two edges cross.
#[inline]
fn by_sweep_line(origin: DVec2, edges: Vec<[DVec2; 2]>) -> Option<Moments> {
    // For each edge: where the line last stopped on it, and whether the solid is above it there.
    let mut passed = vec![(DVec2::ZERO, false); edges.len()];
    let (mut line, mut sum) = (SweepLine::new(edges), Moments::ZERO);
    while let Some(stop) = line.advance().ok()? {
        for &edge in &stop.arriving {
            let (from, is_under_solid) = passed[edge];
            sum = sum + cone(origin, &[from, stop.point], if is_under_solid { 1.0 } else { -1.0 });
        }
        let mut is_inside = stop.below.is_some_and(|edge| passed[edge].1);
        for &edge in &stop.leaving {
            is_inside = !is_inside;
            passed[edge] = (stop.point, is_inside);
        }
    }
    Some(sum)
}

/// The cone from `origin` to a flat, convex base, times `weight`. It is negative if the base's
/// front faces `origin`.
fn cone<W: Wide>(origin: W, base: &[W], weight: f64) -> Moments {
    let simplex = |last: usize| {
        let [a, b, c] = [0, last, last - 1].map(|vertex| base[vertex] - origin);
        let measure =
            if W::IS_2D { a.perp().dot(b - a) / 2.0 } else { (c - a).cross(b - a).dot(a) / 6.0 };
        Moments::simplex(&[W::ZERO, a, b, c][..=W::DIM], measure * weight)
    };
    (W::DIM - 1..base.len()).map(simplex).sum()
}
