//! Cuts a facet where others touch or cross it, so that each region has one thing on each side.
//!
//! The cuts form a binary space partition of the facet (Paterson and Yao, 1990).

use super::flat::{Flat, trace};
use super::{Facet, MeshView};
use crate::math::tolerance::INSIDE_PROBE;
use crate::math::{Wide, max};
use crate::shapes::Plane;
use alloc::{vec, vec::Vec};
use smallvec::SmallVec;

/// Where another facet meets this one: a point in 2D, a segment in 3D.
struct Cut<W: Wide> {
    extent: Flat<W>,
    /// Holds the extent, and stands upright on the facet.
    plane: Plane<W>,
}

/// Whether `test` holds for some region of `facet`. It is given the region, and a step that leads
/// just clear of it to the front.
#[inline(never)]
pub(crate) fn any_region<W: Wide>(
    mesh: &MeshView<W>,
    facet: &Facet<W>,
    test: &mut dyn FnMut(&Flat<W>, W) -> bool,
) -> bool {
    let Some(normal) = facet.normal() else { return false };
    // Facets that lie on each other must agree that they do, whatever their sizes.
    let tolerance = max(mesh.rounding_of(facet), mesh.bounds().max_abs() * INSIDE_PROBE);
    let cuts = cuts_in(mesh, facet, normal, tolerance);
    let mut stack = vec![(Flat(facet.vertices().to_vec()), cuts)];
    while let Some((region, mut cuts)) = stack.pop() {
        if region.is_empty() {
            continue;
        }
        if cuts.is_empty() {
            if test(&region, normal * tolerance) {
                return true;
            }
            continue;
        }
        // The search gives near facets together, so the middle cut about halves the rest.
        let Cut { plane, .. } = cuts.remove(cuts.len() / 2);
        let first = stack.len();
        let [behind, ahead] = region.split(&plane, tolerance);
        stack.push((behind, Vec::new()));
        stack.push((ahead, Vec::new()));
        for cut in &cuts {
            for (side, extent) in cut.extent.split(&plane, tolerance).into_iter().enumerate() {
                if !extent.is_empty() {
                    stack[first + side].1.push(Cut { extent, plane: cut.plane });
                }
            }
        }
    }
    false
}

/// Where other facets meet the inside of `facet`.
fn cuts_in<W: Wide>(
    mesh: &MeshView<W>,
    facet: &Facet<W>,
    normal: W,
    tolerance: f64,
) -> Vec<Cut<W>> {
    let upright = |from: W, to: W| {
        let normal = if W::IS_2D { to - from } else { normal.cross(to - from) };
        Plane { point: from, normal: normal.normalized().unwrap_or(W::ZERO) }
    };
    let walls: SmallVec<[_; 4]> = facet.edges().map(|(from, to)| upright(from, to)).collect();
    let reaches_in = |points: &[W]| {
        walls.iter().all(|wall| points.iter().any(|&point| wall.height(point) > tolerance))
    };
    let (surface, mut cuts) = (Plane { point: facet.vertices()[0], normal }, Vec::new());
    let mut met = Vec::new();
    mesh.any_in(&facet.bounds().grown(tolerance), |other| {
        met.clear();
        if reaches_in(other.vertices()) {
            trace(other.vertices(), &surface, tolerance, &mut |point, height| {
                if height == 0.0 {
                    met.push(point);
                }
            });
        }
        // What lies in the facet's plane cuts it along its outline.
        let count = if W::IS_3D && met.len() < 3 { met.len() / 2 } else { met.len() };
        for i in 0..count {
            let ends = [met[i], met[(i + 1) % met.len()]];
            let ends = &ends[..W::DIM - 1];
            if !reaches_in(ends) {
                continue;
            }
            let plane = match *ends {
                [from, to] => upright(from, to),
                _ => Plane { point: ends[0], normal: walls[0].normal },
            };
            let mut extent = Flat(ends.to_vec());
            for wall in &walls {
                [_, extent] = extent.split(wall, tolerance);
            }
            if !extent.is_empty() && plane.normal != W::ZERO {
                cuts.push(Cut { extent, plane });
            }
        }
        false
    });
    cuts
}
