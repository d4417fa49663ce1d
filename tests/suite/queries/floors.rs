//! A flat floor of many parts acts as one plane: the seams between them never give a normal.

use crate::queries::runner::{Case, ensure, for_every_kind};
use crate::queries::scene::{Draw, Random, Recipe, Turn, grid_triangles, untidy};
use carom::glam::{DQuat, DVec3, dvec3};

/// The floor's cells along each side. Each is half a unit wide.
const SIDE: u32 = 40;

/// A floor around the origin, with its top at y = 0 before it is turned by `slope`.
fn floor(random: &mut Random, slope: DQuat) -> Recipe {
    let (dim, half, side) = (random.dim, f64::from(SIDE) / 4.0, SIDE as i32);
    let corner = dvec3(-half, 0.0, if dim == 3 { -half } else { 0.0 });
    let vertex =
        |i: u32| corner + dvec3(f64::from(i % (SIDE + 1)), 0.0, f64::from(i / (SIDE + 1))) / 2.0;
    let edge = || (0..=SIDE).map(vertex);
    let level = match (random.below(3), dim) {
        (0, _) => {
            let cells = (0..side.pow(dim as u32 - 1)).map(|i| [i % side, -1, i / side]).collect();
            Recipe::Tiles {
                origin: corner,
                cell_size: dvec3(0.5, 8.0, if dim == 3 { 0.5 } else { 0.0 }),
                cells,
            }
        }
        (1, 2) => Recipe::Polyline { points: edge().collect(), is_closed: false },
        (_, 2) => Recipe::Polygon {
            outline: edge().chain([DVec3::Y * -32.0]).collect(),
            hub: DVec3::NEG_Y,
        },
        (1, _) => {
            let draw =
                &mut Draw { random: random.clone(), on_lattice: true, squash: 1.0, turn: slope };
            untidy(
                draw,
                (0..(SIDE + 1).pow(2)).map(vertex).collect(),
                grid_triangles(SIDE + 1),
                None,
            )
        }
        _ => {
            let heights = vec![0.0; (SIDE as usize + 1).pow(2)];
            Recipe::HeightField {
                origin: corner,
                spacing: [0.5; 2],
                side: SIDE + 1,
                heights,
                base: -8.0,
                holes: Vec::new(),
            }
        }
    };
    // Turning the vertices, and not the shape, leaves them off the plane by rounding.
    let turned = |points: Vec<DVec3>| points.into_iter().map(|point| slope * point).collect();
    match level {
        _ if slope == DQuat::IDENTITY => level,
        Recipe::TriMesh { vertices, triangles, hub } if random.one_in(2) => {
            Recipe::TriMesh { vertices: turned(vertices), triangles, hub }
        }
        Recipe::Polyline { points, is_closed } if random.one_in(2) => {
            Recipe::Polyline { points: turned(points), is_closed }
        }
        _ => Recipe::Posed {
            shape: level.into(),
            translation: DVec3::ZERO,
            turn: Turn::new(dim, slope),
            scale: 1.0,
        },
    }
}

#[test]
fn seams_in_a_floor_never_show() {
    for_every_kind(4, |case, random| {
        let (dim, size, shape) = (case.space.dim(), case.size(), &case.b);
        if !shape.recipe.is_convex() || !shape.recipe.is_bounded() || case.placement.ratio > 1.0 {
            return Ok(());
        }
        let slope = if random.one_in(2) { DQuat::IDENTITY } else { random.turn() };
        let (up, sink) =
            (slope * DVec3::Y, size * random.pick(&[0.0, 0.0, 1.0 / 64.0, 1.0 / 16.0]));
        let thickness = shape.model.extent(up) + shape.model.extent(-up);
        if thickness <= 2.0 * sink + 4.0 * case.slack(0.0) {
            // It would be nearer to leave a surface on the other side.
            return Ok(());
        }
        let near = (shape.any_point(random) / size * 4.0).round() * size / 4.0;
        let under = near + up * (sink - shape.model.extent(-up) - near.dot(up));
        // A stretched shape must not hang over the floor's edge.
        let width =
            |axis: DVec3| shape.model.extent(slope * axis) + shape.model.extent(slope * -axis);
        let unit =
            if width(DVec3::X).max(width(DVec3::Z)) > 8.0 * size { 4.0 * size } else { size };
        let floor = floor(random, slope).scaled(dim, unit).moved(dim, under);
        let case @ Case { a, b, .. } =
            &Case::new(case.space, case.placement, &[shape.recipe.clone(), floor]);
        let (slack, scene) =
            (case.slack(sink), (up, under, sink, format!("{b:?}")[..40].to_owned()));
        let is_up = |normal: DVec3| normal.distance(up) <= 0.01 + 4.0 * case.rounding() / size;

        let contact = a.contact_within(b, size / 32.0);
        let is_true = contact.is_some_and(|c| is_up(c.normal) && (c.depth - sink).abs() <= slack);
        ensure!(is_true, "the contact is that with the plane", scene, contact);
        let swapped = b.contact_within(a, size / 32.0);
        ensure!(swapped.is_some_and(|c| is_up(-c.normal)), "and so it is swapped", scene, swapped);
        for margin in [0.0, size / 32.0] {
            let touches = a.contacts(b, margin).into_iter().chain(a.manifolds(b, margin).concat());
            let ghost = touches.into_iter().find(|touch| !is_up(touch.normal));
            ensure!(ghost.is_none(), "no part gives another normal", scene, margin, ghost);
        }
        let along = if random.one_in(2) { random.tangent(up) } else { slope * DVec3::X };
        let slide = case.space.round_vector(along * (2.0 * size));
        let hit = a.sweep(slide, b);
        ensure!(hit.is_none(), "sliding over seams is no hit", scene, slide, hit);
        let hit = a.sweep(slide - up * size, b);
        ensure!(
            hit.is_some_and(|hit| is_up(hit.normal)),
            "pushing down hits the plane",
            scene,
            slide,
            hit
        );
        Ok(())
    });
}
