//! Shapes as line segments, for drawing.

use super::convex_outline::body_outline;
use super::facets::Arc;
use crate::math::Wide;
use crate::shapes::{Form, Plane};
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
    let pen = &mut Pen(line);
    match form {
        Form::Empty | Form::Many(_) => {}
        Form::Convex(body) => body_outline(body, pen),
        Form::HalfSpace(plane) => marker(plane, pen),
    }
}

/// The unit normal, and the boundary for one unit each way.
fn marker<W: Wide>(&Plane { point, normal }: &Plane<W>, pen: &mut Pen<'_, W>) {
    let across = normal.any_perpendicular();
    pen.line(point, point + normal);
    for &way in &[across, normal.cross(across)][..W::DIM - 1] {
        pen.line(point - way, point + way);
    }
}
