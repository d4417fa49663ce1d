//! Measures hulls against a mesh by sampling, with nothing of carom's.

use crate::models::Model;
use parry3d_f64::math::Vector;
use parry3d_f64::query::PointQuery;
use parry3d_f64::shape::TriMesh;
use std::collections::HashMap;

const SAMPLES: usize = 200_000;

/// A surface, and its inside if it is closed.
pub struct Body {
    mesh: TriMesh,
    pub is_closed: bool,
}

impl Body {
    pub fn new(model: &Model) -> Self {
        let mut edges = HashMap::new();
        for corners in
            model.iter().map(|corners| corners.map(|corner| corner.map(|x| (x + 0.0).to_bits())))
        {
            for (a, b) in (0..3).map(|i| (corners[i], corners[(i + 1) % 3])).filter(|(a, b)| a != b)
            {
                *edges.entry((a.min(b), a.max(b))).or_insert(false) ^= true;
            }
        }
        let vertices =
            model.as_flattened().iter().map(|&corner| Vector::from_array(corner)).collect();
        let triangles = (0..model.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
        Self {
            mesh: TriMesh::new(vertices, triangles).expect("triangles"),
            is_closed: !edges.into_values().any(|odd| odd),
        }
    }

    fn half_size(&self) -> f64 {
        self.mesh.local_aabb().half_extents().max_element()
    }

    fn distance_to_surface(&self, point: Vector) -> f64 {
        self.mesh.project_local_point(point, false).point.distance(point)
    }

    /// By the crossings of a ray in no special direction.
    fn encloses(&self, point: Vector) -> bool {
        let way = Vector::new(0.531_27, 0.723_91, 0.440_13);
        let ray = parry3d_f64::query::Ray::new(point, way);
        let is_crossed = |index: &u32| {
            let [a, b, c] = self.mesh.triangle(*index).vertices().map(|corner| corner - point);
            let volumes =
                [a.cross(b).dot(way), b.cross(c).dot(way), c.cross(a).dot(way), a.cross(b).dot(c)];
            volumes.iter().all(|&volume| volume > 0.0) || volumes.iter().all(|&volume| volume < 0.0)
        };
        let near = self.mesh.bvh().leaves(|node| node.cast_ray(&ray, f64::MAX) < f64::MAX);
        self.is_closed && near.filter(is_crossed).count() % 2 == 1
    }

    /// Its vertices, points spread over its area, and points within it.
    fn samples(&self, count: usize, random: &mut Random) -> Vec<Vector> {
        let mut points = self.mesh.vertices().to_vec();
        let total: f64 = self.mesh.triangles().map(|triangle| triangle.area()).sum();
        for triangle in self.mesh.triangles() {
            for _ in 0..(triangle.area() / total * count as f64 + random.unit()) as usize {
                let [low, high] = [random.unit().sqrt(), random.unit()];
                points.push(triangle.a.lerp(triangle.b.lerp(triangle.c, high), low));
            }
        }
        let bounds = self.mesh.local_aabb();
        let within = (0..count).map(|_| {
            bounds.mins + bounds.extents() * Vector::from_array([(); 3].map(|()| random.unit()))
        });
        points.extend(within.filter(|&point| self.encloses(point)));
        points
    }
}

/// The farthest that a sample of `from` is from all of `to`.
fn farthest(from: &[Body], to: &[Body]) -> f64 {
    let (random, mut farthest) = (&mut Random(1), 0.0);
    for point in from.iter().flat_map(|body| body.samples(SAMPLES / from.len(), random)) {
        let near = to
            .iter()
            .filter(|body| body.mesh.local_aabb().distance_to_local_point(point, true) <= farthest);
        if !near
            .clone()
            .any(|body| body.encloses(point) || body.distance_to_surface(point) <= farthest)
        {
            farthest =
                to.iter().map(|body| body.distance_to_surface(point)).fold(f64::MAX, f64::min);
        }
    }
    farthest
}

/// How far the hulls stray from the mesh, and how far it sticks out of them, as shares of half its longest side.
pub fn concavity_and_leak(mesh: &Model, hulls: &[Model]) -> [f64; 2] {
    if std::env::var("QUICK").is_ok() {
        return [0.0; 2];
    } //DBG
    let (mesh, hulls) = ([Body::new(mesh)], Vec::from_iter(hulls.iter().map(Body::new)));
    [farthest(&hulls, &mesh), farthest(&mesh, &hulls)]
        .map(|distance| distance / mesh[0].half_size())
}

/// Knuth's linear congruential generator.
struct Random(u64);

impl Random {
    fn unit(&mut self) -> f64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }
}
