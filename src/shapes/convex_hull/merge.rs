//! From a shell's triangles to whole faces between true corners.

use super::exact::Site;
use super::incremental::Shell;
use alloc::{vec, vec::Vec};

/// The corners and faces in an order that does not depend on how the shell was built.
pub(super) fn merge_coplanar(shell: &Shell) -> (Vec<Site>, Vec<Vec<u32>>) {
    let mut faces = outlines(shell);

    // A site in the middle of an edge is on only two faces.
    let mut faces_at = vec![0u8; shell.sites.len()];
    for &site in faces.iter().flatten() {
        faces_at[site as usize] = faces_at[site as usize].saturating_add(1);
    }
    let mut corners: Vec<usize> = (0..faces_at.len()).filter(|&site| faces_at[site] > 2).collect();
    corners.sort_unstable_by(|&a, &b| shell.sites[a].order(&shell.sites[b]));
    let mut ranks = vec![0; shell.sites.len()];
    corners.iter().zip(0..).for_each(|(&site, rank)| ranks[site] = rank);

    for face in &mut faces {
        face.retain(|&site| faces_at[site as usize] > 2);
        face.iter_mut().for_each(|site| *site = ranks[*site as usize]);
        let lowest = (0..face.len()).min_by_key(|&i| face[i]).unwrap_or(0);
        face.rotate_left(lowest);
    }
    faces.sort_unstable();
    (corners.into_iter().map(|site| shell.sites[site]).collect(), faces)
}

/// The sites around each patch of coplanar triangles, anticlockwise.
fn outlines(shell: &Shell) -> Vec<Vec<u32>> {
    let mut taken: Vec<bool> = shell.facets.iter().map(|facet| facet.replaced).collect();
    let mut next_site = vec![0; shell.sites.len()];
    let (mut outlines, mut stack) = (Vec::new(), Vec::new());
    for start in 0..shell.facets.len() {
        if core::mem::replace(&mut taken[start], true) {
            continue;
        }
        let (mut site, mut length) = (0, 0);
        stack.push(start as u32);
        while let Some(inner) = stack.pop() {
            let facet = &shell.facets[inner as usize];
            for (edge, &beyond) in facet.neighbours.iter().enumerate() {
                let [from, to] = [edge, (edge + 1) % 3].map(|corner| facet.corners[corner]);
                let [a, b, c] = shell.facets[beyond as usize].corners;
                let far_corner = a ^ b ^ c ^ from ^ to;
                if shell.side_of(inner, far_corner) != 0.0 {
                    next_site[from as usize] = to;
                    (site, length) = (from, length + 1);
                } else if !core::mem::replace(&mut taken[beyond as usize], true) {
                    stack.push(beyond);
                }
            }
        }
        let step = |_| {
            site = next_site[site as usize];
            site
        };
        outlines.push((0..length).map(step).collect());
    }
    outlines
}
