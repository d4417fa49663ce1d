//! The outline of a convex shape: its boundary in 2D, a wire frame on its surface in 3D.

use super::pen::Pen;
use crate::math::Wide;
use crate::shapes::faces::{Arc, Faces, around, profile, with_faces};
use crate::shapes::{ConvexProxy, Core, TruncatedCone};
use glam::DVec2;

/// About how many surface points stand for a user's shape.
const SAMPLES: usize = 48;

pub(super) fn convex_outline<W: Wide>(proxy: &ConvexProxy<'_, W>, pen: &mut Pen<'_, W>) {
    let is_sharp = proxy.radius == 0.0;
    if let Some(image) = proxy.core.as_image().filter(|_| is_sharp) {
        let line = &mut |from, to| pen.line(image.point(from), image.point(to));
        return convex_outline(&image.source, &mut Pen(line));
    }
    match proxy.core {
        Core::Point(point) => capsule([point; 2], proxy.radius, pen),
        Core::Segment(ends) => capsule(ends, proxy.radius, pen),
        Core::TruncatedCone(cone) if W::IS_3D => revolved(&cone, proxy.radius, pen),
        Core::Triangle(_) | Core::Parallelogram(_) if is_sharp => {
            around(proxy.core.listed_vertices()).for_each(|[from, to]| pen.line(from, to));
        }
        Core::Cuboid(cuboid) if is_sharp => {
            for bit in (0..W::DIM).map(|axis| 1 << axis) {
                for low in (0..1 << W::DIM).filter(|vertex| vertex & bit == 0) {
                    pen.line(cuboid.vertex(low), cuboid.vertex(low | bit));
                }
            }
        }
        _ => with_faces(&proxy.core, SAMPLES, |faces| match faces.as_segment() {
            Some(ends) => capsule(ends, proxy.radius, pen),
            None => faceted(faces, proxy.radius, pen),
        }),
    }
}

/// Two unit directions at right angles to `axis` and each other; the world's own, where they fit.
fn cross_section<W: Wide>(axis: W) -> [W; 2] {
    let least =
        (1..W::DIM).fold(0, |least, i| if axis[i].abs() < axis[least].abs() { i } else { least });
    let across = W::AXES[least].scaled_rejection(axis).normalize_or_zero();
    [across, axis.cross(across)]
}

fn capsule<W: Wide>([a, b]: [W; 2], radius: f64, pen: &mut Pen<'_, W>) {
    if radius == 0.0 {
        return pen.line(a, b);
    }
    let axis = (b - a).normalized().unwrap_or(W::AXES[1]);
    let [x, y] = cross_section(axis);
    for &across in &[x, y][..W::DIM - 1] {
        for (end, other, outward, side) in [(a, b, -axis, across), (b, a, axis, -across)] {
            pen.arc(end, radius, &Arc::quarters(side, outward, 2));
            if a != b {
                pen.line(end - side * radius, other - side * radius);
            }
        }
    }
    if W::IS_3D {
        for &end in &[a, b][usize::from(a == b)..] {
            pen.arc(end, radius, &Arc::quarters(x, y, 4));
        }
    }
}

/// The profile four times around the axis, and a circle wherever its pieces meet.
fn revolved<W: Wide>(cone: &TruncatedCone<W>, radius: f64, pen: &mut Pen<'_, W>) {
    let ([x, y], rims) = (cross_section(cone.axis), profile(cone));
    let side = rims[0].1.at(1.0) * radius;
    for outward in [x, y, -x, -y] {
        let turn = |flat: DVec2| cone.axis * flat.x + outward * flat.y;
        pen.line(cone.ends[0] + turn(rims[0].0 + side), cone.ends[0] + turn(rims[1].0 + side));
        for (rim, Arc { from, towards, angle }) in rims {
            let arc = Arc { from: turn(from), towards: turn(towards), angle };
            pen.arc(cone.ends[0] + turn(rim), radius, &arc);
        }
    }
    for (rim, normals) in rims {
        for at in &[rim + side, rim + normals.from * radius][..1 + usize::from(radius > 0.0)] {
            pen.arc(cone.ends[0] + cone.axis * at.x, at.y, &Arc::quarters(x, y, 4));
        }
    }
}

fn faceted<W: Wide>(faces: &Faces<'_, W>, radius: f64, pen: &mut Pen<'_, W>) {
    // Unless something parts them, two faces share an edge in 3D, and so do a flat hull's in 2D.
    let is_shared = radius == 0.0 && (W::IS_3D || faces.faces().len() == 2);
    for (face, normal) in faces.faces() {
        let lifted = |vertex| faces.point(vertex) + normal * radius;
        let edges = around(face).take(if W::IS_2D { 1 } else { face.len() });
        for [from, to] in edges.filter(|[from, to]| !is_shared || from < to) {
            pen.line(lifted(from), lifted(to));
        }
    }
    if radius > 0.0 {
        for edge in faces.rounded_edges() {
            for &end in &edge.ends[..W::DIM - 1] {
                pen.arc(faces.point(end), radius, &edge.normals);
            }
        }
    }
}
