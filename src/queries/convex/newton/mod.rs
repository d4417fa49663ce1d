//! The exact separation of a cylinder or cone from a polytope or another one, by Newton's method on
//! the normal.
//!
//! GJK, EPA and portal refinement gain two bits a step on a rim. This doubles the digits in each. It
//! is an active-set method (Nocedal and Wright, 2006, chapter 18): the normal climbs the gap between
//! the shapes' projections, while it stays at right angles to the edges between a few active sites.
//! A site joins when it turns out to be the support point, and leaves when its weight is negative.
//!
//! It need not converge. A result is checked against true support points, and without one the caller
//! carries on.

mod active_set;
mod model;

use super::closest_point::offset_from_cone;
use super::separation::Separation;
use super::simplex::Vertex;
use crate::math::tolerance::{CAP_SINE, MIN_RIM_SINE, TOUCHING};
use crate::math::{Wide, max, min, sqrt};
use crate::shapes::{Core, TruncatedCone};
use active_set::{ActiveSet, Site};
use glam::DVec2;
use model::Model;

/// From a poor start it takes five or six.
const MAX_STEPS: usize = 10;

/// What the normal is wanted for.
#[derive(Clone, Copy)]
pub(super) enum Goal<W> {
    /// The cores are about `estimate` apart. Any gap above `enough` will do as the answer.
    Gap { estimate: f64, enough: f64, is_scalar: bool },
    /// The cores overlap, and this is the nearest local minimum of the depth.
    Penetration,
    /// The normal and point where `a` meets `b` as it moves along a unit direction. The distance is
    /// along that normal, before the move. A plane that shows a miss will also do as the answer.
    Impact { direction: W, radii: f64, max_travel: f64 },
}

/// A core's lowest site along a normal, with signs as in a [`Site`].
struct Support<W> {
    id: u32,
    at: W,
    /// For a cone: the way from the axis to each rim's lowest point, their tangent, and the sine between the normal and the axis.
    outward: W,
    tangent: W,
    sine: f64,
    /// One over that sine, which is held at [`MIN_RIM_SINE`].
    cosecant: f64,
}

/// Two cores that Newton's method applies to.
#[derive(Clone, Copy)]
pub(super) struct RimSolver<'a, W: Wide> {
    cores: [&'a Core<'a, W>; 2],
    /// The side that `cone` is.
    round: usize,
    cone: &'a TruncatedCone<W>,
    /// The least radius of a cone.
    pub size: f64,
    pub precision: f64,
    /// The error that is allowed in a length.
    pub error: f64,
    tolerance: f64,
}

impl<'a, W: Wide> RimSolver<'a, W> {
    /// `None` unless one core is a cylinder or cone, and the other is that or a polytope.
    #[inline(always)]
    pub fn new(a: &'a Core<W>, b: &'a Core<W>, tolerance: f64) -> Option<Self> {
        let (round, cone) = match (a, b) {
            _ if W::IS_2D => return None,
            (Core::Custom(..), _) | (_, Core::Custom(..)) => return None,
            (Core::TruncatedCone(cone), _) => (0, cone),
            (_, Core::TruncatedCone(cone)) => (1, cone),
            _ => return None,
        };
        let size = if let Core::TruncatedCone(other) = b {
            min(other.radii[0], cone.radii[0])
        } else {
            cone.radii[0]
        };
        Some(Self {
            cores: [a, b],
            round,
            cone,
            size,
            precision: cone.precision,
            error: cone.precision * size + tolerance,
            tolerance,
        })
    }

    /// A direction to start from: the way from the cone to the other core's point of `vertex`.
    #[inline(always)]
    pub fn guess(&self, vertex: &Vertex<W>) -> W {
        let (point, sign) = [(vertex.on_b, -1.0), (vertex.at + vertex.on_b, 1.0)][self.round];
        offset_from_cone(point, self.cone).map_or(vertex.at, |offset| offset * sign)
    }

    /// The same for two cones: the way between their closest points to `middle`.
    #[inline(always)]
    pub fn guess_between(&self, middle: W) -> Option<W> {
        let [Core::TruncatedCone(a), Core::TruncatedCone(b)] = self.cores else { return None };
        Some(offset_from_cone(middle, b)? - offset_from_cone(middle, a)?)
    }

    /// Starts from a unit `normal`, and from the sites of a simplex if there is one.
    #[inline(never)]
    pub fn solve(
        &self,
        seeds: &[Vertex<W>],
        mut normal: W,
        goal: Goal<W>,
    ) -> Option<Separation<W>> {
        if W::IS_2D {
            return None;
        }
        let mut active = self.seeded(seeds);
        let mut expected = if let Goal::Gap { estimate, .. } = goal { estimate } else { 0.0 };
        let mut has_tried_cap = [false; 2];

        let mut direction = normal;
        for steps in 0..MAX_STEPS {
            // Both before any branch, so that their square roots overlap.
            let supports = [self.support(0, direction, normal), self.support(1, direction, normal)];
            let gap = (supports[0].at + supports[1].at).dot(normal);
            if steps == 0 && seeds.is_empty() {
                if gap <= 0.0 && matches!(goal, Goal::Gap { .. }) {
                    return None;
                }
                for (site, support) in active.sites.iter_mut().zip(&supports) {
                    (site.id, site.at) = (support.id, support.at);
                }
            }
            let mut is_settled = steps > 0;
            for (side, support) in supports.iter().enumerate() {
                if support.sine < CAP_SINE
                    && let Core::TruncatedCone(cone) = self.cores[side]
                    && cone.radii[support.id as usize & 1] > 0.0
                {
                    if !core::mem::replace(&mut has_tried_cap[side], true)
                        && let Some(found) = self.on_cap(side, cone, support.id as usize & 1, goal)
                    {
                        return Some(found);
                    }
                    if support.sine < MIN_RIM_SINE {
                        return None;
                    }
                }
            }
            let bends = [
                self.follow(0, &supports[0], normal, &mut active, &mut is_settled),
                self.follow(1, &supports[1], normal, &mut active, &mut is_settled),
            ];
            let (shift, stiffness) = match goal {
                Goal::Gap { enough, .. } if gap > enough => {
                    return Some(Separation { distance: gap, normal, point: W::ZERO });
                }
                Goal::Gap { .. } => (W::ZERO, max(expected, gap)),
                Goal::Penetration => (W::ZERO, gap),
                Goal::Impact { direction: way, radii, max_travel } => {
                    if gap - radii > self.error + max(-way.dot(normal), 0.0) * max_travel {
                        return Some(Separation { distance: gap, normal, point: W::ZERO });
                    }
                    (travel(way, normal, gap - radii)?, radii)
                }
            };
            let tangent = supports[self.round].tangent;
            let mut model = Model {
                normal,
                tangents: [tangent, normal.cross(tangent)],
                curvature: [DVec2::ZERO; 2],
            };
            let (other, bend) =
                (model.split(supports[1 - self.round].tangent).0, bends[1 - self.round]);
            model.curvature = [
                other * (bend * other.x) + DVec2::new(stiffness + bends[self.round], 0.0),
                other * (bend * other.y) + DVec2::new(0.0, stiffness),
            ];
            let step = model.step(&mut active, shift)?;

            let turn = step.turn.abs().element_sum();
            let Self { size, error, .. } = *self;
            // The witness points bound the distance from above, as the gap does from below.
            let excess = step.height - (gap + shift.dot(normal));
            let is_done = match goal {
                Goal::Gap { is_scalar: true, .. } => {
                    2.0 * gap * (error + self.precision * gap - excess) > step.offset_squared
                        && gap > 0.0
                }
                _ => {
                    is_settled
                        & (excess <= error)
                        & (step.offset_squared <= error * error)
                        & (turn * size <= error)
                }
            };
            if is_done {
                let point = W::ZERO - active.mean(1, |site| site.at);
                let is_scalar = matches!(goal, Goal::Gap { is_scalar: true, .. });
                return Some(Separation {
                    distance: if is_scalar { max(step.gap, gap) } else { gap },
                    normal,
                    point,
                });
            }
            expected = step.gap;
            direction = if active.len == 4 {
                // The same normal, but exact for edges along the axes.
                let across = active.edge(2).cross(active.edge(3));
                across.facing(normal)
            } else {
                normal * max(turn, 1.0) + tangent * step.turn.x + model.tangents[1] * step.turn.y
            };
            normal = direction.normalized()?;
        }
        None
    }

    /// Moves a core's sites round its rims, and adds its support if that is a lower one. Returns the
    /// core's radius of curvature along them.
    #[inline(always)]
    fn follow(
        &self,
        side: usize,
        &Support { id, at, outward, cosecant, .. }: &Support<W>,
        normal: W,
        active: &mut ActiveSet<W>,
        is_settled: &mut bool,
    ) -> f64 {
        let mut bend = 0.0;
        if let Core::TruncatedCone(cone) = self.cores[side] {
            let lowest = |id: u32| cone.rim(id as usize & 1, outward) * [1.0, -1.0][side];
            active.sites[side].at = lowest(active.sites[side].id);
            for site in &mut active.sites[2..active.len] {
                if site.side == side {
                    site.at = lowest(site.id);
                }
            }
            bend = active.mean(side, |site| cone.radii[site.id as usize & 1]) * cosecant;
        }
        if !active.has(side, id) & ((active.sites[side].at - at).dot(normal) > self.tolerance) {
            active.add(Site { side, id, at, weight: 0.0 });
            *is_settled = false;
        }
        bend
    }

    /// `direction` is `normal` before it was normalised.
    #[inline(always)]
    fn support(&self, side: usize, direction: W, normal: W) -> Support<W> {
        let sign = [1.0, -1.0][side];
        let Core::TruncatedCone(cone) = self.cores[side] else {
            let (at, id) = self.cores[side].support_site(direction * -sign);
            return Support {
                id,
                at: at * sign,
                outward: W::ZERO,
                tangent: W::ZERO,
                sine: 1.0,
                cosecant: 1.0,
            };
        };
        // Each step waits for this, so its one root and one division run side by side.
        let across = direction.scaled_rejection(cone.axis);
        let squared = across.length_squared();
        let per_length = sqrt(squared) * (1.0 / squared);
        let outward = if squared > TOUCHING * direction.length_squared() {
            across * (per_length * -sign)
        } else {
            cone.outward(direction * -sign)
        };
        let sine = across.dot(normal) * min(per_length, f64::MAX);
        let rise = sign * (cone.ends[1] - cone.ends[0]).dot(normal);
        let end = usize::from(rise < (cone.radii[1] - cone.radii[0]) * sine);
        Support {
            id: end as u32,
            at: cone.rim(end, outward) * sign,
            outward,
            tangent: cone.axis.cross(outward),
            sine,
            cosecant: min(direction.dot(normal) * per_length, 1.0 / MIN_RIM_SINE),
        }
    }

    #[inline(always)]
    fn seeded(&self, seeds: &[Vertex<W>]) -> ActiveSet<W> {
        let site = |side: usize, seed: &Vertex<W>| {
            let (id, near) = (seed.sites[side], seed.at + seed.on_b);
            // A rim's point is found in each step, and a sum would round a vertex of `a`.
            let is_rounded = side == 0 && self.round != 0;
            let at =
                if is_rounded { self.cores[0].site(id, near).unwrap_or(near) } else { -seed.on_b };
            Site { side, id, at, weight: 1.0 }
        };
        let blank = |side: usize| Site { side, id: 0, at: W::ZERO, weight: 1.0 };
        let mut active = ActiveSet { sites: [blank(0), blank(1), blank(0), blank(1)], len: 2 };
        let [first, rest @ ..] = seeds else { return active };
        (active.sites[0], active.sites[1]) = (site(0, first), site(1, first));
        for seed in rest {
            for side in 0..2 {
                if active.len < 4 && !active.has(side, seed.sites[side]) {
                    active.add(site(side, seed));
                }
            }
        }
        active.weigh([1.0 / 3.0; 2]);
        active
    }

    /// The separation along a cap's normal, if the other core's support point is over the cap. The
    /// gap has a kink there, which no step would land on.
    #[inline(never)]
    fn on_cap(
        &self,
        side: usize,
        cone: &TruncatedCone<W>,
        end: usize,
        goal: Goal<W>,
    ) -> Option<Separation<W>> {
        let (outward, sign) = (cone.axis * [-1.0, 1.0][end], [-1.0, 1.0][side]);
        let (other, normal) = (self.cores[1 - side].support(-outward), outward * sign + W::ZERO);
        let distance = (other - cone.ends[end]).dot(outward);
        let shift = match goal {
            Goal::Impact { direction, radii, .. } => {
                travel(direction, normal, distance - radii)? - normal * radii
            }
            Goal::Gap { .. } | Goal::Penetration => normal * -distance,
        };
        let on_cap = other + shift * sign;
        let point = if side == 0 { other } else { on_cap };
        ((on_cap - cone.ends[end]).length_squared() <= cone.radii[end] * cone.radii[end])
            .then_some(Separation { distance, normal, point })
    }
}

/// The move along `direction` that closes a gap.
#[inline(always)]
fn travel<W: Wide>(direction: W, normal: W, gap: f64) -> Option<W> {
    let approach = -direction.dot(normal);
    (approach > 0.0).then(|| direction * (gap / approach))
}
