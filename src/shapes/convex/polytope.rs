//! The core of convex hulls: vertices, faces, and the edges between them.

use super::adjacency::{Adjacency, HalfEdge};
use super::face_normal::face_normal;
use super::farthest;
use super::flat_faces::FlatFaces;
use crate::math::tolerance::{COPLANAR_COSINE, WELL_CONDITIONED_HULL};
use crate::math::{Aabb, MapInline, Wide, sort_by, with_simd_256};
use crate::shapes::IndexLists;
use alloc::{boxed::Box, vec::Vec};
use fearless_simd::{f64x4, prelude::*};

use smallvec::SmallVec;

/// With more vertices than this, hill climbing beats scanning them all.
const MAX_TO_SCAN: usize = 768;
/// With no more vertices than this, vector instructions cost more to start than they save.
const MAX_FOR_SCALAR: usize = 8;

/// The fields that every query reads come first, so that they share a cache line.
#[derive(Debug)]
#[repr(C, align(64))]
pub(crate) struct Polytope<W> {
    /// The vertices four at a time, a row for each axis, for hulls that are scanned with SIMD.
    packets: Box<[[[f64; 4]; 3]]>,
    center: W,
    max_abs: f64,
    fingerprint: u64,
    is_well_conditioned: bool,
    is_plain_polygon: bool,
    bounds: Aabb<W>,
    /// A small hull keeps its points and normals inline, which saves a query two cache misses.
    points: SmallVec<[W; 8]>,
    normals: SmallVec<[W; 8]>,
    adjacency: Adjacency,
    face_indices: IndexLists,
    flat_faces: FlatFaces,
    /// A vertex of each face.
    face_points: Vec<W>,
    /// Well-spread vertices, to start hill climbing from.
    start_vertices: Vec<u32>,
}

impl<W: Wide> Polytope<W> {
    /// `points` are the hull's vertices, at least one. Each face lists its vertices anticlockwise,
    /// as seen from outside. In 2D the vertices run anticlockwise, and face i goes from vertex i to
    /// the next. A flat hull has two opposite faces, and a point or a 3D segment has none.
    pub fn new(points: Vec<W>, faces: IndexLists) -> Self {
        debug_assert!(!points.is_empty());
        let adjacency = Adjacency::new(&faces, points.len());
        let mut start_vertices = Vec::new();
        for i in 0..if points.len() > MAX_TO_SCAN { 27 } else { 0 } {
            let way = W::from_fn(|axis| f64::from(i / [1, 3, 9][axis] % 3 - 1));
            start_vertices.push(farthest(&points, way) as u32);
        }
        sort_by(&mut start_vertices, Ord::cmp);
        start_vertices.dedup();
        let scanned = if (MAX_FOR_SCALAR + 1..=MAX_TO_SCAN).contains(&points.len()) {
            &points[..]
        } else {
            &[]
        };
        let transposed = |packet: &[W]| {
            [0, 1, 2].map_inline(|axis| {
                [0, 1, 2, 3].map_inline(|i| packet[i % packet.len()].to_3d()[axis])
            })
        };
        let offsets = points.iter().fold(W::ZERO, |sum, &point| sum + (point - points[0]));
        let (center, bounds) =
            (points[0] + offsets / points.len() as f64, Aabb::around(points.iter().copied()));
        let normals: SmallVec<[W; 8]> =
            faces.iter().map(|vertices| face_normal(&points, vertices)).collect();
        let is_deep = |(normal, vertices): (&W, &[u32])| {
            normal.dot(points[vertices[0] as usize] - center)
                > WELL_CONDITIONED_HULL * bounds.longest_side()
        };
        let is_well_conditioned =
            faces.len() > W::DIM && normals.iter().zip(faces.iter()).all(is_deep);
        let is_corner =
            |i: usize| normals[i].dot(normals[(i + 1) % normals.len()]) < COPLANAR_COSINE;
        Self {
            is_well_conditioned,
            is_plain_polygon: W::IS_2D && is_well_conditioned && (0..normals.len()).all(is_corner),
            flat_faces: FlatFaces::new(&points, &bounds, &normals, &faces, adjacency.all_edges()),
            max_abs: bounds.max_abs(),
            normals,
            face_points: faces.iter().map(|face| points[face[0] as usize]).collect(),
            packets: scanned.chunks(4).map(transposed).collect(),
            face_indices: faces,
            adjacency,
            start_vertices,
            bounds,
            center,
            points: SmallVec::from_slice(&points),

            fingerprint: fingerprint(&points),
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
    pub fn edges_at(&self, vertex: usize) -> &[HalfEdge] {
        self.adjacency.edges_at(vertex)
    }

    /// The largest coordinate, ignoring signs.
    #[inline]
    pub fn max_abs(&self) -> f64 {
        self.max_abs
    }

    /// Whether this is a well-conditioned 2D hull with a true corner at every vertex, so that rounding
    /// cannot confuse one edge with the next.
    #[inline]
    pub fn is_plain_polygon(&self) -> bool {
        self.is_plain_polygon
    }

    #[inline]
    pub fn bounds(&self) -> &Aabb<W> {
        &self.bounds
    }

    #[inline]
    pub fn center(&self) -> W {
        self.center
    }

    /// The largest face of the flat side that `face` is on.
    #[inline]
    pub fn main_face(&self, face: u32) -> usize {
        self.flat_faces.main_face(face)
    }

    /// The vertices, in order, of a [main face](Self::main_face) merged with its coplanar neighbours,
    /// if it has any.
    #[inline]
    pub fn merged_face(&self, face: usize) -> Option<&[u32]> {
        self.flat_faces.around(face)
    }

    /// A hash of the vertices, which tells one hull from another.
    #[inline]
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// Whether the hull is a solid that its face planes bound well, in spite of their rounding.
    #[inline]
    pub fn is_well_conditioned(&self) -> bool {
        self.is_well_conditioned
    }

    /// [`farthest`](Self::farthest) of two hulls at once, so that the processor can overlap the scans.
    #[inline(always)]
    pub fn farthest_of_both([(a, for_a), (b, for_b)]: [(&Self, W); 2]) -> (usize, usize) {
        if a.packets.is_empty() || b.packets.is_empty() {
            return (a.farthest(for_a), b.farthest(for_b));
        }
        with_simd_256!(simd => (a.scan(simd, for_a), b.scan(simd, for_b)))
    }

    #[inline(always)]
    pub fn vertex(&self, vertex: usize) -> W {
        // What a scan has just read is in the cache.
        match self.packets.get(vertex / 4) {
            Some(packet) => W::from_fn(|axis| packet[axis][vertex % 4]),
            None => self.points[vertex],
        }
    }

    /// The index of a vertex that is farthest along `direction`.
    #[inline(always)]
    pub fn farthest(&self, direction: W) -> usize {
        if self.packets.is_empty() && self.points.len() <= MAX_FOR_SCALAR {
            farthest(&self.points, direction)
        } else {
            self.farthest_of_many(direction)
        }
    }

    #[inline(never)]
    fn farthest_of_many(&self, direction: W) -> usize {
        if self.packets.is_empty() {
            self.climb(direction)
        } else {
            with_simd_256!(simd => self.scan(simd, direction))
        }
    }

    #[inline(always)]
    fn scan<S: Simd>(&self, simd: S, direction: W) -> usize {
        let mut indices = f64x4::from_fn(simd, |lane| lane as f64);
        let (mut best, mut highest) =
            (f64x4::splat(simd, 0.0), f64x4::splat(simd, f64::NEG_INFINITY));
        for packet in &self.packets {
            let term = |axis: usize| f64x4::from_slice(simd, &packet[axis]) * direction[axis];
            let heights = if W::IS_2D { term(0) + term(1) } else { term(0) + term(1) + term(2) };
            let higher = heights.simd_gt(highest);
            (best, highest) = (higher.select(indices, best), heights.max(highest));
            indices += 4.0;
        }
        // Of equals the first wins, so never the padding at the end.
        let top = highest.simd_ge(f64x4::splat(simd, highest.reduce_max()));
        top.select(best, indices).reduce_min() as u32 as usize
    }

    #[inline(never)]
    fn climb(&self, direction: W) -> usize {
        let higher = |best: usize, vertex: u32| {
            // Subtracting first stays accurate where two vertices are close together.
            let rise = (self.points[vertex as usize] - self.points[best]).dot(direction);
            if rise > 0.0 { vertex as usize } else { best }
        };
        let mut vertex = self.start_vertices.iter().fold(0, |best, &start| higher(best, start));
        for _ in 0..self.points.len() {
            match self.edges_at(vertex).iter().fold(vertex, |best, edge| higher(best, edge.to)) {
                top if top == vertex => break,
                above => vertex = above,
            }
        }
        vertex
    }
}

fn fingerprint<W: Wide>(points: &[W]) -> u64 {
    let mut hash = u64::MAX;
    for point in points {
        for axis in 0..W::DIM {
            // Folding the full product lets the high bits, which are all that an `f32` sets, count.
            let product = u128::from(hash ^ point[axis].to_bits()) * 0x9e37_79b9_7f4a_7c15;
            hash = product as u64 ^ (product >> 64) as u64;
        }
    }
    hash
}
