//! Times work on composites, hulls and worlds at two sizes, one ten times the other, and prints a Markdown table.
//!
//! It fails if any takes longer than its job needs. An argument picks the rows that contain it.

use carom::glam::{Quat, Vec2, Vec3, vec2, vec3};
use carom::prelude::*;
use carom::shapes::{HalfSpace, Polygon};
use std::f32::consts::TAU;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

/// The most that ten times the input may cost, where the work is constant or logarithmic.
const FLAT: f64 = 3.0;
/// The same where it is linear, or n log n.
const LINEAR: f64 = 30.0;
/// The same for a line across a surface, which passes √10 times as many triangles.
const ROOT: f64 = 6.0;

/// A name, the smaller size, the most growth, and the seconds that a size takes.
type Row = (&'static str, usize, f64, fn(usize) -> f64);

const ROWS: &[Row] = &[
    ("manifold/prisms", 100, LINEAR, |sides| {
        let rim = (0..sides).map(|i| Vec2::from_angle(TAU * i as f32 / sides as f32));
        let corners: Vec<_> = rim.flat_map(|at| [0.0, 1.0].map(|y| vec3(at.x, y, at.y))).collect();
        let prism = ConvexHull::from_points(&corners).unwrap();
        let above =
            Posed::new(&prism, Pose::from_quat(vec3(0.1, 0.99, 0.0), Quat::from_rotation_y(0.01)));
        time(|| manifold(&above, &prism, 0.02))
    }),
    ("intersects/half-space-terrain", 20_000, FLAT, |triangles| {
        let field = hillside(triangles);
        time(|| intersects(&HalfSpace::new(Vec3::ZERO, Vec3::Y), &field))
    }),
    ("contains/box-terrain", 20_000, FLAT, |triangles| {
        let field = hillside(triangles);
        time(|| contains(&Aabb::from_center(Vec3::ZERO, Vec3::splat(1e5)), &field))
    }),
    ("intersects/half-space-mesh", 20_000, FLAT, |triangles| {
        let mesh = meshed(&hillside(triangles));
        time(|| intersects(&HalfSpace::new(Vec3::ZERO, Vec3::Y), &mesh))
    }),
    ("intersects/half-space-around-mesh", 20_000, FLAT, |triangles| {
        let mesh = meshed(&hillside(triangles));
        time(|| intersects(&HalfSpace::new(Vec3::Y * 1e3, Vec3::Y), &mesh))
    }),
    ("distance/half-space-mesh", 20_000, FLAT, |triangles| {
        let mesh = meshed(&hillside(triangles));
        time(|| distance(&HalfSpace::new(-Vec3::ONE, Vec3::ONE), &mesh))
    }),
    ("contact/half-space-mesh", 20_000, FLAT, |triangles| {
        let mesh = meshed(&hillside(triangles));
        time(|| contact(&HalfSpace::new(Vec3::ONE * 0.1, Vec3::ONE), &mesh))
    }),
    ("contains/box-mesh", 20_000, FLAT, |triangles| {
        let mesh = meshed(&hillside(triangles));
        time(|| contains(&Aabb::from_center(Vec3::ZERO, Vec3::splat(1e5)), &mesh))
    }),
    ("contains/ball-mesh-that-sticks-out", 20_000, FLAT, |triangles| {
        let mesh = meshed(&hillside(triangles));
        let ball = Ball::new(Vec3::ZERO, mesh.aabb().max.x);
        time(|| contains(&ball, &mesh))
    }),
    ("contains/half-space-mesh", 20_000, FLAT, |triangles| {
        let mesh = meshed(&hillside(triangles));
        let (corner, normal) = (mesh.aabb().max + Vec3::X, vec3(1.0, -1.0, 1.0));
        // It holds all of the mesh, but not a corner of its bounds.
        time(|| assert!(contains(&HalfSpace::new(corner, normal), &mesh)))
    }),
    ("contains/terrain-ball", 20_000, FLAT, |triangles| {
        let field = hillside(triangles);
        time(|| contains(&field, &Ball::new(vec3(50.0, 3.0, 50.0), 1.0)))
    }),
    ("intersects/segment-terrain", 20_000, ROOT, |triangles| {
        let field = hillside(triangles);
        let above = diagonal_over(&field);
        time(|| intersects(&above, &field))
    }),
    ("intersects/segment-mesh", 20_000, ROOT, |triangles| {
        let field = hillside(triangles);
        let (above, mesh) = (diagonal_over(&field), meshed(&field));
        time(|| intersects(&above, &mesh))
    }),
    ("intersects/capsule-mesh", 20_000, ROOT, |triangles| {
        let field = hillside(triangles);
        let (Segment { a, b }, mesh) = (diagonal_over(&field), meshed(&field));
        time(|| intersects(&Capsule::new(a, b, 0.5), &mesh))
    }),
    ("contact/segment-mesh", 20_000, ROOT, |triangles| {
        let field = hillside(triangles);
        let (above, mesh) = (diagonal_over(&field), meshed(&field));
        time(|| contact(&above, &mesh))
    }),
    ("sweep/ball-fan", 300, LINEAR, |triangles| {
        let fan = fan(triangles as u32);
        time(|| sweep(&Ball::new(Vec3::Y * 3.0, 0.5), Vec3::Y * -5.0, &fan))
    }),
    ("measure/comb", 500, LINEAR, |points| {
        let polygon = Polygon::new(&comb(points, 0.0)).unwrap();
        time(|| polygon.measure())
    }),
    ("measure/slanted-comb", 500, LINEAR, |points| {
        let polygon = Polygon::new(&comb(points, 0.785)).unwrap();
        time(|| polygon.measure())
    }),
    ("measure/row-of-shells", 1200, LINEAR, |triangles| {
        let mesh = row_of_cubes(triangles as u32 / 12);
        time(|| mesh.measure())
    }),
    ("Polygon/slanted-comb", 500, LINEAR, |points| {
        let outline = comb(points, 0.785);
        time(|| Polygon::new(&outline).unwrap())
    }),
    ("Polygon/row-of-holes", 200, LINEAR, |count| {
        let outline = rectangle(-Vec2::ONE, vec2(2.0 * count as f32 + 2.0, 3.0));
        let holes: Vec<_> =
            (0..count).map(|i| rectangle(Vec2::X * 2.0 * i as f32, Vec2::ONE)).collect();
        time(|| Polygon::with_holes(&outline, &holes).unwrap())
    }),
    ("world/filtered-nearest", 10_000, FLAT, |count| {
        let mut world = CollisionWorld::new();
        for key in 0..count {
            world
                .insert_static(
                    key,
                    Ball::new(vec3((key % 300) as f32, 0.0, (key / 300) as f32), 0.4),
                )
                .unwrap();
            world.set_layers(key, Layers::new(1, !0)).unwrap();
        }
        world.insert(count, Ball::new(vec3(5.0, 1.0, 5.0), 0.5)).unwrap();
        time(|| world.nearest(vec3(5.0, 2.0, 5.0), Filter::layers(2)).next())
    }),
    ("world/cloud-of-bullets", 1600, LINEAR, |count| cloud(count, 1)),
    ("world/cloud-of-bullets-few-moving", 1600, LINEAR, |count| cloud(count, 10)),
    ("world/static-half-spaces", 1000, LINEAR, |count| {
        time(|| {
            let mut world = CollisionWorld::new();
            for key in 0..count {
                world.insert_static(key, HalfSpace::new(Vec3::Y * -(key as f32), Vec3::Y)).unwrap();
            }
            world.insert(count, Ball::new(Vec3::Y, 0.5)).unwrap();
            world.update();
            world.clear();
        })
    }),
    ("world/edit-terrain", 20_000, FLAT, |triangles| {
        let mut world = CollisionWorld::new();
        world.insert_static(0, hillside(triangles)).unwrap();
        world.insert(1, Ball::new(Vec3::ONE, 1.0)).unwrap();
        world.set_margin(1, Some(0.02)).unwrap();
        time(|| {
            world
                .edit(0, |shape| shape.as_height_field_mut().unwrap().set_height(9, 9, 0.0))
                .unwrap()
                .unwrap();
            world.update();
        })
    }),
];

/// The seconds for a frame of bullets that all overlap but may not pair. One in `every` moves.
fn cloud(count: usize, every: usize) -> f64 {
    let (mut world, mut place) = (CollisionWorld::new(), Vec3::ZERO);
    for key in 0..count {
        world.insert(key, Ball::new(Vec3::ZERO, 0.5)).unwrap();
        world.set_layers(key, Layers::new(2, 1)).unwrap();
    }
    time(|| {
        place.x = (place.x + 0.001) % 0.1;
        (0..count)
            .step_by(every)
            .for_each(|key| world.set_pose(key, Pose::from_translation(place)).unwrap());
        world.update();
    })
}

fn main() -> ExitCode {
    let (wanted, mut code) = (std::env::args().nth(1).unwrap_or_default(), ExitCode::SUCCESS);
    println!("| Row | Size | µs | Growth at ten times the size | Most allowed |");
    println!("| --- | ---: | ---: | ---: | ---: |");
    for &(name, size, most, seconds) in ROWS.iter().filter(|row| row.0.contains(&wanted)) {
        let small = seconds(size);
        let growth = seconds(10 * size) / small;
        println!("| {name} | {size} | {:.2} | {growth:.1} | {most} |", small * 1e6);
        if growth > most {
            code = ExitCode::FAILURE;
        }
    }
    code
}

/// The seconds that `job` takes, in the best of three rounds.
fn time<R>(mut job: impl FnMut() -> R) -> f64 {
    let round = |_| {
        let (start, mut runs) = (Instant::now(), 0.0);
        while runs == 0.0 || start.elapsed().as_millis() < 20 {
            black_box(job());
            runs += 1.0;
        }
        start.elapsed().as_secs_f64() / runs
    };
    (0..3).map(round).fold(f64::MAX, f64::min)
}

fn rectangle(low: Vec2, size: Vec2) -> [Vec2; 4] {
    [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| low + corner * size)
}

/// A comb with long teeth, turned by `angle`.
fn comb(points: usize, angle: f32) -> Vec<Vec2> {
    let length = (points / 4) as f32;
    let tooth = |x: f32| [vec2(x, 0.0), vec2(x, length), vec2(x + 1.0, length), vec2(x + 1.0, 0.0)];
    let teeth = (0..points / 4).flat_map(|i| tooth(2.0 * i as f32));
    let points = teeth.chain([vec2(2.0 * length, -5.0), vec2(0.0, -5.0)]);
    points.map(|point| Vec2::from_angle(angle).rotate(point)).collect()
}

/// A square field that rises along x.
fn hillside(triangles: usize) -> HeightField<Vec3> {
    let columns = (triangles / 2).isqrt() + 1;
    let heights: Vec<f32> = (0..columns * columns).map(|i| (i % columns) as f32 * 0.1).collect();
    HeightField::new(Vec3::ZERO, [1.0, 1.0], columns, &heights).unwrap()
}

/// The top of a field.
fn meshed(field: &HeightField<Vec3>) -> TriMesh<Vec3> {
    let corners = (0..).map_while(|index| field.triangle(index)).flat_map(|it| [it.a, it.b, it.c]);
    let vertices: Vec<_> = corners.collect();
    let indices: Vec<_> = (0..vertices.len() as u32).collect();
    TriMesh::new(&vertices, indices.as_chunks().0).unwrap()
}

/// From corner to corner of a hillside, and clear of it.
fn diagonal_over(field: &HeightField<Vec3>) -> Segment<Vec3> {
    Segment::new(Vec3::Y * 2.0, field.aabb().max + Vec3::Y * 2.0)
}

/// A level disc whose triangles all meet in its middle.
fn fan(count: u32) -> TriMesh<Vec3> {
    let rim = (0..count).map(|i| Vec2::from_angle(TAU * i as f32 / count as f32) * 10.0);
    let vertices: Vec<_> = rim.map(|at| vec3(at.x, 0.0, at.y)).chain([Vec3::ZERO]).collect();
    let triangles: Vec<_> = (0..count).map(|i| [count, (i + 1) % count, i]).collect();
    TriMesh::new(&vertices, &triangles).unwrap()
}

/// Unit cubes along x, each a shell that touches the next.
fn row_of_cubes(count: u32) -> TriMesh<Vec3> {
    let corner = |i: u32| vec3((i / 4) as f32, (i / 2 % 2) as f32, (i % 2) as f32);
    let vertices: Vec<_> = (0..4 * count + 4).map(corner).collect();
    let faces =
        [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
    let faces = (0..count).flat_map(|cube| faces.map(|face| face.map(|i| 4 * cube + i)));
    let triangles: Vec<_> = faces.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    TriMesh::new(&vertices, &triangles).unwrap().into_solid().unwrap()
}
