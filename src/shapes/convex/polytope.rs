//! The core of convex hulls: vertices, faces, and which faces meet at each vertex.

use super::face_normal::face_normal;
use super::farthest;
use crate::math::tolerance::{COPLANAR_COSINE, WELL_CONDITIONED_HULL};
use crate::math::{Aabb, Wide, sort_by, with_simd_256};
use crate::shapes::IndexLists;
use alloc::vec::Vec;
use fearless_simd::{f64x4, prelude::*};
use smallvec::SmallVec;

/// With more vertices than this, hill climbing beats scanning them all.
const MAX_TO_SCAN: usize = 96;
/// With no more vertices than this, vector instructions cost more to start than they save.
const MAX_FOR_SCALAR: usize = 8;
/// The most faces merged into one: enough for any that rounding has split, and a bound on the work
/// for a finely curved hull.
const MAX_FLAT_FACES: usize = 256;

#[derive(Debug)]
pub(crate) struct Polytope<W> {
    /// A small hull keeps its points and normals inline, which saves a query two cache misses.
    points: SmallVec<[W; 8]>,
    normals: SmallVec<[W; 8]>,
    /// A vertex of each face.
    face_points: Vec<W>,
    /// The vertices four at a time, a row for each axis, for hulls that are scanned with SIMD.
    packets: Vec<[[f64; 4]; 3]>,
    face_indices: IndexLists,
    vertex_faces: IndexLists,
    neighbours: IndexLists,
    /// Well-spread vertices, to start hill climbing from.
    start_vertices: Vec<u32>,
    bounds: Aabb<W>,
    center: W,
    is_well_conditioned: bool,
}

impl<W: Wide> Polytope<W> {
    /// `points` are the hull's vertices, at least one. Each face lists its vertices anticlockwise,
    /// as seen from outside. In 2D the vertices run anticlockwise, and face i goes from vertex i to
    /// the next. A flat hull has two opposite faces, and a point or a 3D segment has none.
    pub fn new(points: Vec<W>, faces: IndexLists) -> Self {
        debug_assert!(!points.is_empty());
        let [vertex_faces, neighbours] = faces.faces_and_neighbours(points.len());
        let spread = (0..27).map(|i| W::from_fn(|axis| f64::from(i / [1, 3, 9][axis] % 3 - 1)));
        let climbs = points.len() > MAX_TO_SCAN;
        let mut start_vertices: Vec<u32> =
            spread.filter(|_| climbs).map(|way| farthest(&points, way) as u32).collect();
        sort_by(&mut start_vertices, Ord::cmp);
        start_vertices.dedup();
        let scanned = if (MAX_FOR_SCALAR + 1..=MAX_TO_SCAN).contains(&points.len()) {
            &points[..]
        } else {
            &[]
        };
        let transposed = |packet: &[W]| {
            [0, 1, 2].map(|axis| [0, 1, 2, 3].map(|i| packet[i % packet.len()].to_3d()[axis]))
        };
        let offsets = points.iter().fold(W::ZERO, |sum, &point| sum + (point - points[0]));
        let (center, bounds) =
            (points[0] + offsets / points.len() as f64, Aabb::around(points.iter().copied()));
        let normals: SmallVec<[W; 8]> =
            faces.iter().map(|vertices| face_normal(&points, vertices)).collect();
        let is_deep = |(normal, vertices): (&W, &[u32])| {
            normal.dot(points[vertices[0] as usize] - center)
                > WELL_CONDITIONED_HULL * bounds.size().max_element()
        };
        Self {
            is_well_conditioned: faces.len() > W::DIM
                && normals.iter().zip(faces.iter()).all(is_deep),
            normals,
            face_points: faces.iter().map(|face| points[face[0] as usize]).collect(),
            packets: scanned.chunks(4).map(transposed).collect(),
            face_indices: faces,
            vertex_faces,
            neighbours,
            start_vertices,
            bounds,
            center,
            points: SmallVec::from_slice(&points),
        }
    }

    #[inline]
    pub fn points(&self) -> &[W] {
        &self.points
    }

    /// Each face's unit outward normal; zero for a face that is too thin to have one.
    #[inline]
    pub fn normals(&self) -> &[W] {
        &self.normals
    }

    /// A point in each face's plane.
    #[inline]
    pub fn face_points(&self) -> &[W] {
        &self.face_points
    }

    #[inline]
    pub fn face_vertices(&self, face: usize) -> &[u32] {
        self.face_indices.get(face)
    }

    #[inline]
    pub fn faces_at(&self, vertex: usize) -> &[u32] {
        self.vertex_faces.get(vertex)
    }

    /// The vertices that share an edge with `vertex`.
    #[inline]
    pub fn neighbours_of(&self, vertex: usize) -> &[u32] {
        self.neighbours.get(vertex)
    }

    #[inline]
    pub fn bounds(&self) -> &Aabb<W> {
        &self.bounds
    }

    #[inline]
    pub fn center(&self) -> W {
        self.center
    }

    /// The vertices, in order, of `face` merged with its coplanar neighbours. Rounded input splits
    /// one flat side into several faces.
    pub fn coplanar_face(&self, face: usize) -> SmallVec<[u32; 16]> {
        let mut outline = SmallVec::from_slice(self.face_vertices(face));
        let mut taken = SmallVec::<[usize; 16]>::from_slice(&[face]);
        let mut side = 0;
        while W::DIM == 3 && side < outline.len() && taken.len() < MAX_FLAT_FACES {
            let (from, to) = (outline[side], outline[(side + 1) % outline.len()]);
            // The vertices that a coplanar neighbour across this edge would put in its place.
            let detour = self.faces_at(from as usize).iter().find_map(|&other| {
                let other = other as usize;
                let level = self.normals[other].dot(self.normals[face]) >= COPLANAR_COSINE;
                let vertices =
                    Some(self.face_vertices(other)).filter(|_| level && !taken.contains(&other))?;
                let start = vertices.iter().position(|&vertex| vertex == from)?;
                let around = vertices.iter().copied().cycle().skip(start + 1);
                let shares_side = around.clone().nth(vertices.len() - 2) == Some(to);
                shares_side.then(|| (other, around.take(vertices.len() - 2)))
            });
            let Some((other, vertices)) = detour else {
                side += 1;
                continue;
            };
            taken.push(other);
            outline.insert_many(side + 1, vertices);
        }
        without_spurs(outline)
    }

    /// Whether the hull is a solid that its face planes bound well, in spite of their rounding.
    #[inline]
    pub fn is_well_conditioned(&self) -> bool {
        self.is_well_conditioned
    }

    /// A vertex that is farthest along `direction`.
    #[inline(always)]
    pub fn support(&self, direction: W) -> W {
        self.vertex(self.farthest(direction))
    }

    /// [`support`](Self::support) of two hulls at once, so that the processor can overlap the
    /// scans.
    #[inline(always)]
    pub fn supports([(a, for_a), (b, for_b)]: [(&Self, W); 2]) -> [W; 2] {
        if a.packets.is_empty() || b.packets.is_empty() {
            return [a.support(for_a), b.support(for_b)];
        }
        let (on_a, on_b) = with_simd_256!(simd => (a.scan(simd, for_a), b.scan(simd, for_b)));
        [a.vertex(on_a), b.vertex(on_b)]
    }

    #[inline(always)]
    fn vertex(&self, vertex: usize) -> W {
        // What a scan has just read is in the cache.
        match self.packets.get(vertex / 4) {
            Some(packet) => W::from_fn(|axis| packet[axis][vertex % 4]),
            None => self.points[vertex],
        }
    }

    /// The index of a vertex that is farthest along `direction`.
    #[inline(always)]
    pub fn farthest(&self, direction: W) -> usize {
        match self.points.len() {
            ..=MAX_FOR_SCALAR => farthest(&self.points, direction),
            count if count <= MAX_TO_SCAN => with_simd_256!(simd => self.scan(simd, direction)),
            _ => self.climb(direction),
        }
    }

    #[inline(always)]
    fn scan<S: Simd>(&self, simd: S, direction: W) -> usize {
        let mut indices = f64x4::from_fn(simd, |lane| lane as f64);
        let (mut best, mut highest) =
            (f64x4::splat(simd, 0.0), f64x4::splat(simd, f64::NEG_INFINITY));
        for packet in &self.packets {
            let term = |axis: usize| f64x4::from_slice(simd, &packet[axis]) * direction[axis];
            let heights = if W::DIM == 2 { term(0) + term(1) } else { term(0) + term(1) + term(2) };
            let higher = heights.simd_gt(highest);
            (best, highest) = (higher.select(indices, best), higher.select(heights, highest));
            indices += 4.0;
        }
        // Of equals the first wins, so never the padding at the end.
        let top = highest.simd_ge(f64x4::splat(simd, highest.reduce_max()));
        top.select(best, indices).reduce_min() as u32 as usize
    }

    fn climb(&self, direction: W) -> usize {
        let highest = |from: usize, vertices: &[u32]| {
            vertices.iter().map(|&vertex| vertex as usize).fold(from, |best, vertex| {
                // Subtracting first stays accurate where two vertices are close together.
                let rise = (self.points[vertex] - self.points[best]).dot(direction);
                if rise > 0.0 { vertex } else { best }
            })
        };
        let mut vertex = highest(0, &self.start_vertices);
        for _ in 0..self.points.len() {
            match highest(vertex, self.neighbours_of(vertex)) {
                top if top == vertex => break,
                higher => vertex = higher,
            }
        }
        vertex
    }
}

/// Removes every trip into the middle of a closed outline and straight back.
fn without_spurs(mut outline: SmallVec<[u32; 16]>) -> SmallVec<[u32; 16]> {
    while let count @ 5.. = outline.len()
        && let Some(start) = (0..count).find(|&i| outline[i] == outline[(i + 2) % count])
    {
        outline.rotate_left(start);
        outline.drain(..2);
    }
    outline
}
