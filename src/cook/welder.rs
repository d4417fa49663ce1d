//! Numbering a mesh's corners, so that equal ones share a vertex.

use crate::math::MapInline;
use alloc::{collections::BTreeMap, vec::Vec};
use glam::DVec3;

#[derive(Default)]
pub(super) struct Welder {
    pub vertices: Vec<DVec3>,
    /// Each vertex's index, by its bits.
    indices: BTreeMap<[u64; 3], u32>,
}

impl Welder {
    /// Each corner's index among the vertices, to which it is added if it is new.
    pub fn indices_of(&mut self, corners: &[DVec3]) -> Vec<u32> {
        Vec::from_iter(corners.iter().map(|&corner| {
            // Adding zero makes a negative zero the same as any other.
            let bits = (corner + DVec3::ZERO).to_array().map_inline(f64::to_bits);
            *self.indices.entry(bits).or_insert_with(|| {
                self.vertices.push(corner);
                self.vertices.len() as u32 - 1
            })
        }))
    }
}
