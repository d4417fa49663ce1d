//! What the hulls must enclose: a mesh's surface, and its inside if it has one.

use crate::Error;
use crate::math::{Aabb, MapInline};
use crate::queries::{closest_point, contains};
use crate::shapes::{Geometry, STOP, TriMesh, Triangle};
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
    /// The connected parts of a closed mesh, each with 1 if it bounds matter and -1 if it bounds a cavity.
    shells: Vec<(TriMesh<DVec3>, i32)>,
    tree: Tree<DVec3>,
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
            (inner.clone(), sign)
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
            let (shell, sign) = &self.shells[shell];
            winding += sign * i32::from(shell.encloses(point));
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
