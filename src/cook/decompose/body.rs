//! What the hulls must enclose: a mesh's surface, and its inside if it has one.

use super::piece::edges;
use crate::Error;
use crate::math::{Aabb, MapInline};
use crate::queries::{closest_point, contains};
use crate::shapes::{Geometry, STOP, TriMesh, Triangle, orient2d};
use crate::tree::Tree;
use alloc::{collections::BTreeMap, vec, vec::Vec};
use core::ops::ControlFlow;
use glam::DVec3;

pub(super) struct Body {
    /// Each vertex is used, and no two are in one place.
    pub surface: TriMesh<DVec3>,
    triangles: Vec<Triangle<DVec3>>,
    /// Of unit length, or zero.
    normals: Vec<DVec3>,
    /// None if the mesh is open.
    shells: Vec<Shell>,
    tree: Tree<DVec3>,
}

/// A connected part of a closed mesh.
struct Shell {
    mesh: TriMesh<DVec3>,
    /// 1 if it bounds matter, and -1 if it bounds a cavity.
    sign: i32,
    is_oriented: bool,
}

impl Shell {
    /// Where it crosses itself, only its winding can tell the overlap from a cavity.
    fn encloses(&self, point: DVec3) -> bool {
        let mut winding = 0;
        self.mesh.for_each_ahead(point, |triangle| {
            let corners = self.mesh.triangles()[triangle]
                .map_inline(|vertex| self.mesh.vertices()[vertex as usize]);
            winding += if orient2d(corners, 0) > 0.0 { 1 } else { -1 };
        });
        if self.is_oriented { winding != 0 } else { winding % 2 != 0 }
    }
}

impl Body {
    /// Every three `corners` are a triangle.
    pub fn new(corners: &[DVec3]) -> Result<Self, Error> {
        let surface = welded(corners)?;
        let parts = connected_parts(&surface);
        let shell = |corners: &Vec<DVec3>| {
            if parts.len() == 1 { surface.clone() } else { welded(corners)? }.into_solid()
        };
        let solids: Vec<_> =
            parts.values().map(shell).collect::<Result<_, _>>().unwrap_or_default();
        let tree = Tree::new(solids.len(), |shell| solids[shell].aabb());
        let with_sign = |(index, inner): (usize, &TriMesh<DVec3>)| {
            let mut sign = 1;
            let _ = tree.overlapping(&inner.aabb(), |outer| {
                if outer != index
                    && solids[outer].aabb().encloses(&inner.aabb())
                    && contains(&solids[outer], inner)
                {
                    sign = -sign;
                }
                ControlFlow::Continue(())
            });
            Shell { mesh: inner.clone(), sign, is_oriented: is_oriented(inner) }
        };
        let triangles =
            Vec::from_iter(corners.as_chunks().0.iter().map(|&[a, b, c]| Triangle::new(a, b, c)));
        let normals = triangles
            .iter()
            .map(|it| (it.b - it.a).cross(it.c - it.a).normalize_or_zero())
            .collect();
        Ok(Self {
            surface,
            triangles,
            normals,
            shells: solids.iter().enumerate().map(with_sign).collect(),
            tree,
        })
    }

    pub fn is_closed(&self) -> bool {
        !self.shells.is_empty()
    }

    pub fn encloses(&self, point: DVec3) -> bool {
        let mut winding = 0;
        let _ = self.tree.overlapping(&Aabb { min: point, max: point }, |shell| {
            let shell = &self.shells[shell];
            winding += shell.sign * i32::from(shell.encloses(point));
            ControlFlow::Continue(())
        });
        winding > 0
    }

    pub fn closest_on(&self, triangle: usize, point: DVec3) -> DVec3 {
        closest_point(&self.triangles[triangle], point)
    }

    pub fn distance_to(&self, triangle: usize, point: DVec3) -> f64 {
        self.closest_on(triangle, point).distance(point)
    }

    /// The nearest triangle and its distance, or any that is `near_enough`. A `hint` that is near saves time.
    pub fn nearest(&self, point: DVec3, hint: Option<usize>, near_enough: f64) -> (usize, f64) {
        let first = hint.unwrap_or(0);
        let distance = self.distance_to(first, point);
        self.nearer_than(point, distance, near_enough).unwrap_or((first, distance))
    }

    /// Whether the surface comes within `distance` of a point.
    pub fn is_within(&self, point: DVec3, distance: f64) -> bool {
        self.nearer_than(point, distance, 0.999 * distance).is_some()
    }

    fn nearer_than(&self, point: DVec3, mut limit: f64, near_enough: f64) -> Option<(usize, f64)> {
        let mut nearest = None;
        if limit > near_enough {
            self.surface.tree().nearest(
                &Aabb { min: point, max: point },
                None,
                limit,
                &mut |triangle| {
                    // Its plane rules out most triangles.
                    if (point - self.triangles[triangle].a).dot(self.normals[triangle]).abs()
                        < limit
                    {
                        let distance = self.distance_to(triangle, point);
                        if distance < limit {
                            (nearest, limit) = (Some((triangle, distance)), distance);
                        }
                    }
                    if limit <= near_enough { STOP } else { limit }
                },
            );
        }
        nearest
    }
}

/// Whether each edge is passed as often one way as the other.
fn is_oriented(mesh: &TriMesh<DVec3>) -> bool {
    let mut passes = BTreeMap::new();
    for (from, to) in mesh.triangles().iter().flat_map(|triangle| edges(triangle)) {
        *passes.entry([from.min(to), from.max(to)]).or_insert(0) += from.cmp(&to) as i32;
    }
    passes.into_values().all(|balance| balance == 0)
}

fn welded(corners: &[DVec3]) -> Result<TriMesh<DVec3>, Error> {
    let (mut vertices, mut numbers) = (Vec::new(), BTreeMap::new());
    let indices = Vec::from_iter(corners.iter().map(|&corner| {
        *numbers.entry((corner + DVec3::ZERO).to_array().map_inline(f64::to_bits)).or_insert_with(
            || {
                vertices.push(corner);
                vertices.len() as u32 - 1
            },
        )
    }));
    TriMesh::new(&vertices, indices.as_chunks().0)
}

/// The corners of each group of triangles that share vertices.
fn connected_parts(mesh: &TriMesh<DVec3>) -> BTreeMap<usize, Vec<DVec3>> {
    fn root(parents: &mut [usize], vertex: u32) -> usize {
        let mut at = vertex as usize;
        while parents[at] != at {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        at
    }
    let mut parents = Vec::from_iter(0..mesh.vertices().len());
    for &triangle in mesh.triangles() {
        let roots = triangle.map_inline(|vertex| root(&mut parents, vertex));
        let first = roots[0].min(roots[1]).min(roots[2]);
        roots.iter().for_each(|&root| parents[root] = first);
    }
    let mut parts = BTreeMap::new();
    for &vertex in mesh.triangles().as_flattened() {
        parts
            .entry(root(&mut parents, vertex))
            .or_insert(vec![])
            .push(mesh.vertices()[vertex as usize]);
    }
    parts
}
