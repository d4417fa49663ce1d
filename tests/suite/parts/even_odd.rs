//! The measure of solids whose boundaries touch, nest and cross.

use crate::long_runs::{rounds, seeded};
use crate::parts::scenes::*;
use crate::support::random::Random;
use carom::glam::{DVec2, DVec3, IVec3, Vec3, dvec2};
use carom::prelude::*;

/// The area within a loop by the even-odd rule. Between one vertex or crossing and the next along
/// x, the height of what is inside is linear.
fn area_by_slabs(points: &[DVec2]) -> f64 {
    let edges = || (0..points.len()).map(|i| (points[i], points[(i + 1) % points.len()]));
    let mut stops: Vec<f64> = points.iter().map(|point| point.x).collect();
    for ((a, b), (c, d)) in edges().flat_map(|edge| edges().map(move |other| (edge, other))) {
        let along = (c - a).perp_dot(d - c) / (b - a).perp_dot(d - c);
        stops.extend((0.0..1.0).contains(&along).then(|| a.lerp(b, along).x));
    }
    stops.sort_by(f64::total_cmp);
    let height = |x: f64| {
        let over = edges().filter(|(a, b)| (a.x < x) != (b.x < x));
        let mut ys: Vec<_> = over.map(|(a, b)| a.lerp(b, (x - a.x) / (b.x - a.x)).y).collect();
        ys.sort_by(f64::total_cmp);
        ys.chunks(2).map(|ends| ends[1] - ends[0]).sum::<f64>()
    };
    stops.windows(2).map(|ends| (ends[1] - ends[0]) * height(ends[0].midpoint(ends[1]))).sum()
}

fn tangle(random: &mut Random) -> Vec<DVec2> {
    let (count, size) = (3 + random.below(8), random.pick(&[3, 5, 1000]));
    (0..count)
        .map(|_| dvec2(random.below(size) as f64, random.below(size) as f64) / size as f64)
        .collect()
}

#[test]
fn a_loop_may_cross_and_retrace_itself() {
    let random = &mut seeded(1);
    for _ in 0..rounds(2000) {
        let points = tangle(random);
        let shape = solid(Polyline::closed(&points).unwrap().into());
        let turned = posed(&shape, DVec2::turned(random, DVec2::ONE));
        for shape in [shape, turned] {
            assert_near(shape.measure(), area_by_slabs(&points), 1e-9, &|| format!("{shape:?}"));
        }
    }
}

/// Its ends are fans, which overlap themselves.
#[test]
fn a_prism_may_cross_itself() {
    let random = &mut seeded(2);
    for _ in 0..rounds(200) {
        let points = tangle(random);
        let at = |i: usize, z: f64| points[i % points.len()].extend(z);
        let triangles = (0..points.len()).flat_map(|i| {
            let [a, b, c, d] = [at(i, 0.0), at(i + 1, 0.0), at(i + 1, 1.0), at(i, 1.0)];
            [[a, b, c], [a, c, d], [at(0, 0.0), a, b], [at(0, 1.0), c, d]].map(Vec::from)
        });
        let prism = solid(DVec3::surface(&triangles.collect::<Vec<_>>()));
        assert_near(prism.measure(), area_by_slabs(&points), 1e-9, &|| format!("{points:?}"));
    }
}

/// The vertices are turned and then rounded, so shells that touched are a little apart or crossed.
#[test]
fn shells_count_the_cells_that_an_odd_number_of_them_hold() {
    let random = &mut seeded(3);
    for round in 0..rounds(200) {
        let turn = if round % 2 == 0 { Pose::IDENTITY } else { Vec3::turned(random, Vec3::ZERO) };
        let (mut facets, mut odd) = (Vec::new(), Vec::new());
        for _ in 0..2 + random.below(3) {
            let low = IVec3::from([(); 3].map(|()| random.below(3) as i32));
            let size = IVec3::from([(); 3].map(|()| 1 + random.below(3) as i32));
            for mut facet in skin::<Vec3>(random, [1; 3]) {
                for corner in &mut facet {
                    *corner = turn.transform_point(low.as_vec3() + *corner * size.as_vec3());
                }
                facets.push(facet);
            }
            for cell in cells::<Vec3>(size.into()).map(|cell| low + IVec3::from(cell)) {
                match odd.iter().position(|&other| other == cell) {
                    Some(index) => _ = odd.swap_remove(index),
                    None => odd.push(cell),
                }
            }
        }
        let found = solid(Vec3::surface(&facets)).measure();
        assert_near(found, odd.len() as f32, 1e-3, &|| format!("round {round}: {facets:?}"));
    }
}

#[test]
fn a_shell_may_stand_on_its_tip_at_the_middle_of_a_facet() {
    let tetrahedron = |[a, b, c, d]: [[f32; 3]; 4]| {
        [[a, b, c], [a, b, d], [a, c, d], [b, c, d]].map(|facet| facet.map(Vec3::from).to_vec())
    };
    let base = tetrahedron([[0.0, 0.0, 1.0], [3.0, 0.0, 1.0], [0.0, 3.0, 1.0], [0.0, 0.0, -1.0]]);
    let top = tetrahedron([[1.0, 1.0, 1.0], [0.0, 0.0, 2.0], [3.0, 0.0, 2.0], [0.0, 3.0, 2.0]]);
    let found = solid(Vec3::surface(&[base, top].concat())).measure();
    assert_near(found, 4.5, 1e-5, &String::new);
}
