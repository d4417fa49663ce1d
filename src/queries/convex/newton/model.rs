//! One Newton step: the top of a quadratic model of the gap, at right angles to the active edges.

use super::active_set::ActiveSet;
use crate::math::tolerance::PARALLEL_SINE_SQUARED;
use crate::math::{Wide, min};
use glam::DVec2;

/// The gap's second-order model around a normal, in the plane at right angles to it.
pub(super) struct Model<W> {
    pub normal: W,
    pub tangents: [W; 2],
    /// The columns of minus the Hessian.
    pub curvature: [DVec2; 2],
}

/// A change of the normal, and the gap that the model expects after it.
pub(super) struct Step {
    pub turn: DVec2,
    pub gap: f64,
    /// How far apart the witness points are along the normal, and the square of how far across it.
    pub height: f64,
    pub offset_squared: f64,
}

impl<W: Wide> Model<W> {
    #[inline(always)]
    pub fn split(&self, vector: W) -> (DVec2, f64) {
        (
            DVec2::new(vector.dot(self.tangents[0]), vector.dot(self.tangents[1])),
            vector.dot(self.normal),
        )
    }

    #[inline(always)]
    pub fn bend(&self, turn: DVec2) -> DVec2 {
        self.curvature[0] * turn.x + self.curvature[1] * turn.y
    }

    /// The model's highest point, with `a` moved by `shift`. It weighs the sites, and drops those that
    /// are in the way. `None` if there is no one such point.
    #[inline(always)]
    pub fn step(&self, active: &mut ActiveSet<W>, shift: W) -> Option<Step> {
        loop {
            let (slope, height) = self.split(active.sites[0].at + active.sites[1].at + shift);
            let (turn, shares, gain) = match active.len {
                2 => {
                    let [x, y] = self.curvature;
                    let determinant = Some(x.perp_dot(y)).filter(|&it| min(it, x.x) > 0.0)?;
                    (DVec2::new(slope.perp_dot(y), x.perp_dot(slope)) / determinant, [0.0; 2], 0.0)
                }
                3 => {
                    let (edge, rise) = self.split(active.edge(2));
                    let (per_square, across) = (1.0 / edge.length_squared(), edge.perp());
                    let stiffness = Some(self.bend(across).dot(across)).filter(|&it| it > 0.0)?;
                    let level = edge * (-rise * per_square);
                    let turn =
                        level + across * ((slope - self.bend(level)).dot(across) / stiffness);
                    let share = (self.bend(turn) - slope).dot(edge) * per_square;
                    (turn, [share, 0.0], share * rise)
                }
                _ => {
                    let (first, first_rise) = self.split(active.edge(2));
                    let (second, second_rise) = self.split(active.edge(3));
                    let area = first.perp_dot(second);
                    if area * area
                        <= PARALLEL_SINE_SQUARED * first.length_squared() * second.length_squared()
                    {
                        active.remove(active.lightest());
                        continue;
                    }
                    let turn = (second * first_rise - first * second_rise).perp() * (1.0 / area);
                    let rest = (self.bend(turn) - slope) * (1.0 / area);
                    let shares = [rest.perp_dot(second), first.perp_dot(rest)];
                    (turn, shares, shares[0] * first_rise + shares[1] * second_rise)
                }
            };
            active.weigh(shares);
            if active.len > 2 && active.sites[active.lightest()].weight < 0.0 {
                active.remove(active.lightest());
                continue;
            }
            let offset = self.bend(turn);
            let gap = height + gain + 0.5 * offset.dot(turn);
            return Some(Step {
                turn,
                gap,
                height: height + gain,
                offset_squared: offset.length_squared(),
            });
        }
    }
}
