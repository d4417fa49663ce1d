//! Shapes as line segments, for drawing.

use super::convex_outline::body_outline;
use super::facets::Arc;
use crate::math::Wide;
use crate::shapes::{Faceted, Form, Many, Plane};
use alloc::vec::Vec;
use core::f64::consts::TAU;

/// How many segments make a full circle.
const CIRCLE_SEGMENTS: f64 = 32.0;

/// Where the segments go.
pub(super) struct Pen<'a, W>(&'a mut dyn FnMut(W, W));

impl<W: Wide> Pen<'_, W> {
    pub fn line(&mut self, from: W, to: W) {
        if from.is_finite() && to.is_finite() {
            self.0(from, to);
        }
    }

    /// Draws nothing for an arc of no length.
    pub fn arc(&mut self, center: W, radius: f64, arc: &Arc<W>) {
        let steps = if radius > 0.0 { libm::ceil(arc.angle / TAU * CIRCLE_SEGMENTS) } else { 0.0 };
        let mut from = center + arc.from * radius;
        for step in 1..=steps as u8 {
            let to = center + arc.at(f64::from(step) / steps) * radius;
            self.line(core::mem::replace(&mut from, to), to);
        }
    }
}

pub(crate) fn outline_of<W: Wide>(form: &Form<'_, W>, line: &mut dyn FnMut(W, W)) {
    draw(form, &mut Pen(line));
}

/// Compounds limit how deep it recurses.
fn draw<W: Wide>(form: &Form<'_, W>, pen: &mut Pen<'_, W>) {
    match form {
        Form::Empty => {}
        Form::Many(Many::Faceted(shape)) => edges(shape, pen),
        Form::Many(Many::Group(group)) => {
            group.any_in(&form.bounds(), |child| {
                draw(child, pen);
                false
            });
        }
        Form::Convex(body) => body_outline(body, pen),
        Form::HalfSpace(plane) => marker(plane, pen),
    }
}

/// Each edge once, however many facets share it.
fn edges<W: Wide>(shape: &Faceted<'_, W>, pen: &mut Pen<'_, W>) {
    let key = |point: W| point.to_3d().to_array().map(|value| (value + 0.0).to_bits());
    let mut edges = Vec::new();
    shape.all(|facet| {
        edges.extend(facet.edges().map(|(a, b)| if key(a) <= key(b) { [a, b] } else { [b, a] }));
        true
    });
    edges.sort_by_key(|ends| ends.map(key));
    edges.dedup();
    edges.into_iter().for_each(|[from, to]| pen.line(from, to));
}

/// The unit normal, and the boundary for one unit each way.
fn marker<W: Wide>(&Plane { point, normal }: &Plane<W>, pen: &mut Pen<'_, W>) {
    let across = normal.any_perpendicular();
    pen.line(point, point + normal);
    for &way in &[across, normal.cross(across)][..W::DIM - 1] {
        pen.line(point - way, point + way);
    }
}
