//! What the hulls must enclose: a mesh's surface, and its inside if it has one.

use super::faces::{FaceSearch, Patch};
use super::shells::{Corners, Surface};
use crate::Error;
use crate::cook::welder::Welder;
use crate::math::{Aabb, MapInline};
use crate::queries::{closest_point, contains};
use crate::shapes::{Geometry, STOP, TriMesh, Triangle, orient2d};
use crate::tree::Tree;
use alloc::vec::Vec;
use core::ops::ControlFlow;
use glam::DVec3;

/// The two sides of a seam may be this share of the tolerance apart.
const WELD: f64 = 1.0 / 64.0;
/// A hole is a flaw if all of it is within this share of the tolerance from the mesh.
const FLAW: f64 = 0.5;

pub(super) struct Body {
    /// Each vertex is used, and no two are in one place.
    pub surface: TriMesh<DVec3>,
    triangles: Vec<Triangle<DVec3>>,
    /// Of unit length, or zero.
    normals: Vec<DVec3>,

    shells: Vec<Shell>,
    tree: Tree<DVec3>,
}

/// A closed part of a mesh, wound one way throughout.
struct Shell {
    mesh: TriMesh<DVec3>,
    /// 1 if it bounds matter, and -1 if it bounds a cavity.
    sign: i32,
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
        winding != 0
    }
}

impl Body {
    /// A surface, with no inside so far. Every three `corners` are a triangle.
    pub fn new(corners: &[DVec3]) -> Result<Self, Error> {
        let triangles =
            Vec::from_iter(corners.as_chunks().0.iter().map(|&[a, b, c]| Triangle::new(a, b, c)));
        let normals = triangles
            .iter()
            .map(|it| (it.b - it.a).cross(it.c - it.a).normalize_or_zero())
            .collect();
        let (shells, tree) = (Vec::new(), Tree::new(0, |_| Aabb::<DVec3>::everywhere()));
        Ok(Self { surface: welded(corners)?, triangles, normals, shells, tree })
    }

    /// The same with the inside of each shell that is closed, but for flaws too small to matter at this `tolerance`.
    pub fn filled(self, tolerance: f64) -> Self {
        let mut mended =
            Surface::new(self.surface.vertices(), self.surface.triangles(), WELD * tolerance);
        let tolerance = FLAW * tolerance;
        let search =
            FaceSearch { tolerance, resolution: 0.25 * tolerance, improvement: f64::INFINITY };
        let patch = |corners: &Corners| Patch::from_slice(corners);
        mended.close_holes(|fan| search.run_on(&self, fan.iter().map(patch)).is_none());
        let solids =
            mended.skins().into_iter().map(|skin| welded(skin.as_flattened())?.into_solid());
        let solids = Vec::from_iter(solids.flatten());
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
            Shell { mesh: inner.clone(), sign }
        };
        Self { shells: solids.iter().enumerate().map(with_sign).collect(), tree, ..self }
    }

    pub fn has_inside(&self) -> bool {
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

fn welded(corners: &[DVec3]) -> Result<TriMesh<DVec3>, Error> {
    let mut welder = Welder::default();
    let indices = welder.indices_of(corners);
    TriMesh::new(&welder.vertices, indices.as_chunks().0)
}
