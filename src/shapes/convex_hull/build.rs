//! From points to a polytope, whatever dimension they span.

use super::exact::{Site, side, sites, turn};
use super::incremental::Shell;
use super::merge::merge_coplanar;
use crate::math::Wide;
use crate::shapes::Polytope;
use alloc::{vec, vec::Vec};

/// The hull of finite points, at least one. It depends on neither their order nor the inner ones.
pub(crate) fn hull_of<W: Wide>(points: &[W]) -> Polytope<W> {
    let (corners, faces) = corners_and_faces(sites(points), W::DIM);
    Polytope::new(corners.iter().map(|corner| points[corner.index as usize]).collect(), &faces)
}

fn corners_and_faces(sites: Vec<Site>, dim: usize) -> (Vec<Site>, Vec<Vec<u32>>) {
    let end =
        |way| sites.iter().fold(sites[0], |end, &s| if s.order(&end) == way { s } else { end });
    let (first, last) = (end(core::cmp::Ordering::Less), end(core::cmp::Ordering::Greater));
    if first.at == last.at {
        return (vec![first], Vec::new());
    }
    let off_the_line = sites.iter().find_map(|&site| {
        let axis = (0..3).rfind(|&axis| turn([first.at, last.at, site.at], axis) != 0.0)?;
        Some((site, axis))
    });
    let Some((third, axis)) = off_the_line else {
        return (vec![first, last], if dim == 2 { edges(2) } else { Vec::new() });
    };
    let plane = [first.at, last.at, third.at];
    if dim == 3
        && let Some(&fourth) = sites.iter().find(|site| side(plane, site.at) != 0.0)
    {
        return merge_coplanar(&Shell::around(sites, [first, last, third, fourth]));
    }
    let ring = ring(sites, axis);
    let count = ring.len() as u32;
    let sides = || vec![(0..count).collect(), (0..count).rev().collect()];
    if dim == 2 { (ring, edges(count)) } else { (ring, sides()) }
}

fn edges(corners: u32) -> Vec<Vec<u32>> {
    (0..corners).map(|corner| vec![corner, (corner + 1) % corners]).collect()
}

/// The corners of coplanar points, anticlockwise around `axis`: Andrew's monotone chain (1979).
fn ring(mut sites: Vec<Site>, axis: usize) -> Vec<Site> {
    sites.sort_by(Site::order);
    sites.dedup_by(|later, earlier| later.at == earlier.at);
    let mut ring: Vec<Site> = Vec::new();
    for _half in 0..2 {
        let start = ring.len();
        for &site in &sites {
            while let [.., a, b] = ring[start..]
                && turn([a.at, b.at, site.at], axis) <= 0.0
            {
                ring.pop();
            }
            ring.push(site);
        }
        // The other half starts there.
        ring.pop();
        sites.reverse();
    }
    ring
}
