//! The solver on levels. A flat floor can only push straight up, so any change in a body's level
//! speed comes from a ghost contact.

use crate::common::Random;
use crate::solver::{STEPS_PER_SECOND, Simulation};
use carom::glam::{Quat, Vec2, Vec3, ivec3, vec3};
use carom::prelude::*;
use carom::shapes::{Cone, Cylinder};
use std::f32::consts::FRAC_PI_2;

/// The side of a floor's cells, which is half the width of a body.
const CELL: f32 = 0.5;
const COLUMNS: u32 = 40;
const ROWS: u32 = 20;

/// Along a seam, along the triangles' diagonals, and across all of them.
const VELOCITIES: [Vec3; 3] = [vec3(3.0, 0.0, 0.0), vec3(1.0, 0.0, 1.0), vec3(2.9, 0.0, 1.1)];

/// The same floor as each kind of shape, with its top at y = 0.
fn floors() -> [(&'static str, Shape<Vec3>); 5] {
    let grid = |columns, rows| (0..rows).flat_map(move |z| (0..columns).map(move |x| (x, z)));
    let corner = |(x, z): (u32, u32)| vec3(x as f32, 0.0, z as f32) * CELL;
    let block = |from, to| Aabb::new(corner(from).with_y(-CELL), corner(to)).into();

    let vertices: Vec<_> = grid(COLUMNS + 1, ROWS + 1).map(corner).collect();
    let halves = |(x, z)| {
        let [near, far] = [z, z + 1].map(|z| z * (COLUMNS + 1) + x);
        [[near, far, far + 1], [near, far + 1, near + 1]]
    };
    let triangles: Vec<_> = grid(COLUMNS, ROWS).flat_map(halves).collect();
    let heights = vec![0.0; vertices.len()];
    let field = HeightField::new(Vec3::ZERO, [CELL; 2], COLUMNS as usize + 1, &heights);
    let mut tiles = Tiles::new(Vec3::ZERO, Vec3::splat(CELL));
    grid(COLUMNS, ROWS).for_each(|(x, z)| tiles.set(ivec3(x as i32, -1, z as i32), true));
    let blocks = grid(COLUMNS, ROWS).map(|(x, z)| block((x, z), (x + 1, z + 1)));
    [
        ("mesh", TriMesh::new(&vertices, &triangles).unwrap().into()),
        ("height field", field.unwrap().into()),
        ("tiles", tiles.into()),
        ("compound", Compound::new(blocks).unwrap().into()),
        ("box", block((0, 0), (COLUMNS, ROWS))),
    ]
}

/// Sets a shape going on each floor with each velocity, and checks how it moves for five seconds.
/// `spin` gives the spin that goes with a velocity.
fn assert_coasts(shape: &Shape<Vec3>, turn: Quat, friction: f32, spin: fn(Vec3) -> Vec3) {
    let height = -Posed::new(shape, Pose::from_quat(Vec3::ZERO, turn)).aabb().min.y;
    for (name, floor) in floors() {
        for velocity in VELOCITIES {
            let (mut simulation, spin) = (Simulation::new(friction), spin(velocity));
            simulation.add_static(floor.clone()).unwrap();
            simulation.add(shape.clone(), vec3(2.0, height, 2.0), turn).unwrap();
            (simulation.bodies[1].velocity, simulation.bodies[1].spin) =
                (velocity.into(), spin.into());
            for step in 0..5 * STEPS_PER_SECOND {
                simulation.step().unwrap();
                let (body, case) = (&simulation.bodies[1], (name, velocity, step));
                let (lost, slowed) = (
                    Vec3::from(body.velocity).with_y(0.0) - velocity,
                    Vec3::from(body.spin) - spin,
                );
                assert!(
                    lost.length() < 0.01 * velocity.length(),
                    "{case:?}: speed changed by {lost}"
                );
                assert!((body.position.y - height).abs() < 0.01, "{case:?}: at {}", body.position);
                let keeps_spin = spin == Vec3::ZERO || slowed.length() < 0.01 * spin.length();
                assert!(keeps_spin, "{case:?}: spin changed by {slowed}");
            }
        }
    }
}

#[test]
fn a_ball_keeps_its_speed_without_friction() {
    assert_coasts(&Ball::new(Vec3::ZERO, 0.5).into(), Quat::IDENTITY, 0.0, |_| Vec3::ZERO);
}

#[test]
fn a_rolling_ball_keeps_its_speed_and_its_spin() {
    let rolling = |velocity| Vec3::Y.cross(velocity) / 0.5;
    assert_coasts(&Ball::new(Vec3::ZERO, 0.5).into(), Quat::IDENTITY, 0.6, rolling);
}

#[test]
fn a_box_keeps_its_speed_without_friction() {
    let cube = Aabb::from_center(Vec3::ZERO, Vec3::splat(0.5)).into();
    assert_coasts(&cube, Quat::IDENTITY, 0.0, |_| Vec3::ZERO);
    assert_coasts(&cube, Quat::IDENTITY, 0.0, |_| Vec3::Y);
}

#[test]
fn a_cylinder_keeps_its_speed_without_friction() {
    let cylinder = Cylinder::new(Vec3::Y * -0.5, Vec3::Y * 0.5, 0.5).into();
    assert_coasts(&cylinder, Quat::IDENTITY, 0.0, |_| Vec3::ZERO);
    assert_coasts(&cylinder, Quat::from_rotation_x(FRAC_PI_2), 0.0, |_| Vec3::ZERO);
}

/// A model from the shared data, as one mesh.
fn model(name: &str) -> TriMesh<Vec3> {
    let path = format!("{}/../shared/data/{name}.obj", env!("CARGO_MANIFEST_DIR"));
    let options = tobj::LoadOptions { triangulate: true, ..Default::default() };
    let (objects, _) =
        tobj::load_obj(&path, &options).unwrap_or_else(|error| panic!("{path}: {error}"));
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for tobj::Model { mesh, .. } in objects {
        indices.extend(mesh.indices.iter().map(|index| index + vertices.len() as u32));
        vertices.extend(mesh.positions.chunks(3).map(Vec3::from_slice));
    }
    TriMesh::new(&vertices, indices.as_chunks().0).unwrap()
}

/// The shape, moved so that its centroid is at its origin.
fn centered(shape: impl Into<Shape<Vec3>>) -> Shape<Vec3> {
    let shape = shape.into();
    let centroid = shape.mass_properties(1.0).centroid;
    Posed::new(shape, Pose::from_translation(-centroid)).into()
}

#[test]
#[ignore = "reads ../shared/data"]
fn spot_keeps_its_speed_without_friction() {
    let spot = centered(model("spot").into_solid().unwrap());
    assert_coasts(&spot, Quat::IDENTITY, 0.0, |_| Vec3::ZERO);
}

/// One of seven kinds of solid, each about half a metre across. The solver would let a much heavier
/// body hammer a light one through the floor.
fn debris(kind: usize, random: &mut Random) -> Shape<Vec3> {
    let mut point = |low, high| Vec3::from_array([(); 3].map(|()| random.between(low, high)));
    let size = point(0.18, 0.25);
    let (end, block) = (Vec3::Y * size.y, Aabb::from_center(Vec3::ZERO, size));
    match kind % 7 {
        0 => centered(Ball::new(Vec3::ZERO, size.x)),
        1 => centered(block),
        2 => centered(Capsule::new(-end, end, 0.7 * size.x)),
        3 => centered(Cylinder::new(-end, end, size.x)),
        4 => centered(Cone::new(-end * 1.4, end * 1.4, 0.3)),
        5 => centered(
            ConvexHull::from_points(&[(); 16].map(|()| point(-1.0, 1.0).normalize() * 0.3))
                .unwrap(),
        ),
        _ => centered(Compound::new([block.into(), Ball::new(end, 0.1).into()]).unwrap()),
    }
}

/// The floor and the walls are surfaces, as the building is, so nothing brings back a body that
/// passes through one.
#[test]
#[ignore = "reads ../shared/data"]
fn bodies_dropped_on_a_building_settle_and_none_is_lost() {
    const SECONDS: u32 = 12;
    /// The share of its spin that a body keeps in each step. Without a loss, balls would roll for ever.
    const SPIN_KEPT: f32 = 0.9;
    let corners = [-8.0, 8.0].map(|x| [0.0, 30.0].map(|y| [-8.0, 8.0].map(|z| vec3(x, y, z))));
    let sides = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [0, 2, 6, 4], [1, 3, 7, 5]];
    let sides = sides.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    let yard = TriMesh::new(corners.as_flattened().as_flattened(), sides.as_flattened()).unwrap();
    let level = [yard, model("building")];

    let (mut simulation, mut random) = (Simulation::new(0.6), Random(2));
    level.iter().for_each(|mesh| simulation.add_static(mesh.clone().into()).unwrap());
    for index in 0..500 {
        let place = vec3((index % 10) as f32, (index / 100) as f32, (index / 10 % 10) as f32);
        let error = random.point(Vec2::splat(-0.1), Vec2::splat(0.1));
        let position = place * vec3(1.3, 1.0, 1.3) + vec3(error.x - 5.85, 8.5, error.y - 5.85);
        let turn = Quat::from_rotation_y(random.angle()) * Quat::from_rotation_x(random.angle());
        simulation.add(debris(index, &mut random), position, turn).unwrap();
    }

    let mut a_second_ago = Vec::new();
    for step in 0..SECONDS * STEPS_PER_SECOND {
        let starts: Vec<_> = simulation.bodies.iter().map(|body| body.position).collect();
        if step % STEPS_PER_SECOND == 0 {
            a_second_ago.clone_from(&starts);
        }
        simulation.step().unwrap();
        for (key, (body, start)) in simulation.bodies.iter_mut().zip(starts).enumerate().skip(2) {
            let path = Ray::between(Vec3::from(start), body.position.into());
            let is_through = level.iter().any(|mesh| ray_intersects(&path, mesh));
            assert!(!is_through, "body {key} went through the level at {start} in step {step}");
            body.spin *= SPIN_KEPT;
        }
    }

    // Now and then a late one still topples off the roof.
    let bodies = simulation.bodies.iter().zip(a_second_ago);
    let moving = bodies.filter(|(body, was)| body.position.distance(*was) > 0.02).count();
    assert!(moving <= 5, "{moving} bodies still move");
    let points = simulation.world.manifolds().flat_map(|pair| pair.2).flat_map(Manifold::points);
    let depth = points.map(|point| point.depth).fold(0.0, f32::max);
    assert!(depth < 0.02, "a body is {depth} m deep");
    let aloft = simulation.bodies.iter().filter(|body| body.position.y > 2.0).count();
    assert!((200..400).contains(&aloft), "{aloft} bodies lie on the building");
}
