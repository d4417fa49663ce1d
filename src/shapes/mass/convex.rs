//! The moments of a convex shape: its core, and the slabs, wedges and caps that round it.

use super::moments::{Moments, outer};
use crate::math::{Wide, sqrt};
use crate::shapes::faces::{Arc, Faces, RoundedEdge, around, profile, with_faces};
use crate::shapes::{ConvexProxy, Core, TruncatedCone};
use alloc::vec;
use core::f64::consts::{FRAC_PI_2, PI, TAU};
use glam::{DMat3, DVec2, DVec3};

/// How many surface points stand for a user's shape: enough for 0.1% of an ellipsoid's volume.
const SAMPLES: usize = 6000;
/// With this many steps, three-point Gauss quadrature is good to 10⁻¹² on half a circle.
const ARC_STEPS: u8 = 64;

pub(super) fn convex_moments<W: Wide>(proxy: &ConvexProxy<'_, W>) -> Moments {
    let is_sharp = proxy.radius == 0.0;
    if let Some(image) = proxy.core.as_image().filter(|_| is_sharp) {
        let center = image.source.core.center();
        let axis = |index: usize| {
            if index < W::DIM { image.vector(W::AXES[index]).to_3d() } else { DVec3::Z }
        };
        let map = DMat3::from_cols(axis(0), axis(1), axis(2));
        return convex_moments(&image.source.translated(-center))
            .mapped(map)
            .translated(image.point(center));
    }
    match proxy.core {
        Core::Point(point) => capsule([point; 2], proxy.radius),
        Core::Segment(ends) => capsule(ends, proxy.radius),
        Core::TruncatedCone(cone) if W::IS_3D => revolved(&cone, proxy.radius),
        Core::Cuboid(cuboid) if is_sharp => {
            let edge = |axis| cuboid.rotation.axes[axis] * (cuboid.half_extents[axis] * 2.0);
            Moments::block(cuboid.vertex(0), W::axes_from_fn(edge).as_ref())
        }
        Core::Triangle(_) if is_sharp && W::IS_3D => Moments::ZERO,
        Core::Triangle(vertices) if is_sharp => triangle(vertices),
        Core::Parallelogram([a, b, c, d]) if is_sharp => triangle([a, b, c]) + triangle([a, c, d]),
        _ => with_faces(&proxy.core, SAMPLES, |faces| match faces.as_segment() {
            Some(ends) => capsule(ends, proxy.radius),
            None if is_sharp => inside(faces),
            None => inside(faces) + rounding(faces, proxy.radius),
        }),
    }
}

fn triangle<W: Wide>(vertices: [W; 3]) -> Moments {
    let [a, b, c] = vertices.map(W::to_3d);
    Moments::simplex(&vertices, (b - a).cross(c - a).length() / 2.0)
}

fn capsule<W: Wide>([a, b]: [W; 2], radius: f64) -> Moments {
    let axis = (b - a).normalized().unwrap_or(W::AXES[0]);
    let (across, squared) = (axis.any_perpendicular(), radius * radius);
    let (section, measure) = if W::IS_2D {
        (Moments::block(across * -radius, &[across * (radius * 2.0)]), FRAC_PI_2 * squared)
    } else {
        let circle = Arc::quarters(across, axis.cross(across), 4);
        (Moments::sector(&circle, radius), TAU * squared * radius / 3.0)
    };
    let cap = |outward: W| Moments {
        measure,
        first: outward.to_3d() * (section.measure * squared / (W::DIM + 1) as f64),
        second: DMat3::from_diagonal(W::splat(measure * squared / (W::DIM + 2) as f64).to_3d()),
    };
    section.translated(a).extruded(b - a) + cap(-axis).translated(a) + cap(axis).translated(b)
}

/// A cylinder or a cone, as a stack of discs under its rounded profile of (height, radius) points.
fn revolved<W: Wide>(cone: &TruncatedCone<W>, radius: f64) -> Moments {
    let (axis, base) = (cone.axis.to_3d(), cone.ends[0].to_3d());
    let (along, across) = (outer(axis, axis), DMat3::IDENTITY - outer(axis, axis));
    let disc = |at: DVec2, thickness: f64| {
        let second = along * (at.x * at.x) + across * (at.y * at.y / 4.0);
        Moments { measure: 1.0, first: axis * at.x, second }.weighted(PI * at.y * at.y * thickness)
    };
    let [low, high] = profile(cone);
    let (rise, side) = (high.0 - low.0, low.1.at(1.0) * radius);
    let mut stack = integrate(1, |fraction| disc(low.0 + side + rise * fraction, rise.x));
    for (rim, arc) in [low, high].into_iter().filter(|_| radius > 0.0) {
        let slice = |normal: DVec2| disc(rim + normal * radius, normal.y * radius * arc.angle);
        stack = stack + integrate(ARC_STEPS, |fraction| slice(arc.at(fraction)));
    }
    stack.translated(base)
}

/// From 0 to 1, by three-point Gauss quadrature, which is exact up to the fifth power.
fn integrate(steps: u8, slice: impl Fn(f64) -> Moments) -> Moments {
    let nodes = [(0.5 - sqrt(0.15), 5.0), (0.5, 8.0), (0.5 + sqrt(0.15), 5.0)];
    let all = (0..steps).flat_map(|step| nodes.map(|(at, weight)| (f64::from(step) + at, weight)));
    let sum: Moments = all.map(|(at, weight)| slice(at / f64::from(steps)).weighted(weight)).sum();
    sum.weighted(1.0 / (18.0 * f64::from(steps)))
}

/// A face as simplices: itself in 2D, a fan of triangles in 3D, of which 2D uses two vertices.
fn fan<W: Wide>(faces: &Faces<'_, W>, face: &[u32]) -> impl Iterator<Item = [W; 3]> {
    let last = W::DIM - 1..face.len();
    last.map(|i| [face[0], face[i], face[i - 1]].map(|vertex| faces.point(vertex)))
}

fn inside<W: Wide>(faces: &Faces<'_, W>) -> Moments {
    if faces.faces().len() <= 2 {
        return Moments::ZERO;
    }
    let apex = faces.point(0);
    let cone = |[a, b, c]: [W; 3]| match W::DIM {
        2 => triangle([apex, a, b]),
        _ => Moments::simplex(&[apex, a, b, c], (b - a).cross(c - a).dot(a - apex).abs() / 6.0),
    };
    faces.faces().flat_map(|(face, _)| fan(faces, face)).map(cone).sum()
}

/// Steiner's decomposition: a slab on each face, a wedge on each edge and a cap on each vertex.
fn rounding<W: Wide>(faces: &Faces<'_, W>, radius: f64) -> Moments {
    let simplex = |vertices @ [a, b, _]: [W; 3]| match W::DIM {
        2 => Moments::block(a, &[b - a]),
        _ => triangle(vertices),
    };
    let slab = |(face, normal): (&[u32], W)| {
        fan(faces, face).map(simplex).sum::<Moments>().extruded(normal * radius)
    };
    let wedge = |edge: &RoundedEdge<W>| {
        let [a, b] = edge.ends.map(|vertex| faces.point(vertex));
        let sector = Moments::sector(&edge.normals, radius).translated(a);
        if W::IS_2D { sector } else { sector.extruded(b - a) }
    };
    let edges = faces.rounded_edges();
    let caps = if W::IS_2D { Moments::ZERO } else { caps(faces, &edges, radius) };
    faces.faces().map(slab).chain(edges.iter().map(wedge)).sum::<Moments>() + caps
}

/// The piece of a ball at each vertex in 3D. By the divergence theorem, its moments follow from its
/// solid angle and from the sectors that bound it.
fn caps<W: Wide>(faces: &Faces<'_, W>, edges: &[RoundedEdge<W>], radius: f64) -> Moments {
    let squared = radius * radius;
    let of_solid_angle = |angle: f64| {
        let measure = angle * squared * radius / 3.0;
        Moments { measure, first: DVec3::ZERO, second: DMat3::IDENTITY * (measure * squared / 5.0) }
    };
    // The solid angle is what the angles of the faces there lack of a full turn.
    let mut caps = vec![of_solid_angle(TAU); faces.polytope.points().len()];
    for (face, _) in faces.faces() {
        for (i, [vertex, next]) in around(face).enumerate() {
            let (back, on) = (faces.along([next, vertex]), face[(i + 2) % face.len()]);
            let on = faces.along([next, on]);
            let angle = libm::atan2(back.cross(on).length(), back.dot(on));
            caps[next as usize] = caps[next as usize] + of_solid_angle(-angle);
        }
    }
    for &RoundedEdge { ends: [a, b], ref normals } in edges {
        let sector = Moments::sector(normals, radius);
        for ends in [[a, b], [b, a]] {
            let (cap, inward) = (&mut caps[ends[1] as usize], faces.along(ends).to_3d());
            cap.first += inward * (sector.measure * squared / 4.0);
            cap.second += outer(sector.first, inward) * (squared / 5.0);
        }
    }
    caps.into_iter().zip(0..).map(|(cap, vertex)| cap.translated(faces.point(vertex))).sum()
}
