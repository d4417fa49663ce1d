//! A ray on its way through a composite, which is offered facets and keeps the closest hit.
//!
//! A quick test, after Möller and Trumbore (1997), settles the clear hits and misses. Close calls go to
//! the [watertight](super::watertight) one.

use super::facet::front;
use super::watertight::{FacetHit, WatertightRay};
use super::{Facets, PartSearch, STOP};
use crate::math::tolerance::{CLEAR_CUT, TOUCHING};
use crate::math::{Aabb, MapInline, Wide, max, min};
use crate::shapes::RayInput;
use crate::tree::{RayTree, ThickRay};

/// Which hit is wanted.
#[derive(Clone, Copy)]
pub(crate) enum RayGoal {
    First,
    Any,
    /// Any, and anything that is too close to call counts as a hit [on an edge](FacetHit::is_on_edge).
    /// The ray was worked out from numbers of up to `magnitude`, and its direction may be up to 4 long.
    Certainty {
        magnitude: f64,
    },
}

pub(super) struct RayCast<'a, W> {
    pub ray: &'a RayInput<W>,
    /// Every facet that is this near to the ray must be offered,
    pub doubt: f64,
    /// up to this far along it.
    pub reach: f64,
    pub ignores_back_faces: bool,
    goal: RayGoal,
    hit: &'a mut Option<FacetHit<W>>,
}

impl<'a, W: Wide> RayCast<'a, W> {
    /// The facets come from numbers of up to `magnitude`. It writes to `hit` in place, since copying a
    /// fresh result stalls the processor.
    #[inline(always)]
    pub fn new(
        ray: &'a RayInput<W>,
        goal: RayGoal,
        magnitude: f64,
        hit: &'a mut Option<FacetHit<W>>,
    ) -> Self {
        let of_ray = if let RayGoal::Certainty { magnitude } = goal { magnitude } else { 0.0 };
        let doubt = CLEAR_CUT * (ray.origin.max_abs() + magnitude + of_ray);
        Self { ray, doubt, reach: ray.max_distance + doubt, ignores_back_faces: false, goal, hit }
    }

    /// Offers the facets that an ordinary search finds, for a ray that a quicker way cannot take.
    #[inline(never)]
    pub fn search(&mut self, shape: &dyn Facets<W>) {
        let along = PartSearch::Cast(self.start(), self.ray.direction);
        shape.search(&along, self.reach, &mut |facet| {
            self.offer_close_call(facet.vertices(), facet.part);
            self.reach
        });
    }

    /// Offers the triangles along the ray, unless `tree` [gives up](RayTree::cast).
    #[inline(never)]
    pub fn through(&mut self, tree: &RayTree, vertices_of: &dyn Fn(usize) -> W::Axes) -> bool {
        let ray = ThickRay {
            origin: &self.ray.origin,
            direction: &self.ray.direction,
            radius: self.doubt,
            max_distance: self.reach,
            is_ordered: matches!(self.goal, RayGoal::First),
        };
        tree.cast(
            ray,
            #[inline(always)]
            |candidate| {
                let part = candidate.item();
                match candidate.vertices() {
                    Some(vertices) => self.offer(vertices.map_inline(W::from_3d), part),
                    None => self.offer_simplex(&vertices_of(part as usize), part),
                }
                self.reach
            },
        )
    }

    /// The box that meets every facet that must be offered, as it moves along the ray.
    #[inline]
    pub fn start(&self) -> Aabb<W> {
        Aabb::from_center(self.ray.origin, W::splat(self.doubt))
    }

    /// Offers a segment in 2D, or a triangle in 3D.
    #[inline(never)]
    pub fn offer_simplex(&mut self, vertices: &W::Axes, part: u32) {
        match W::DIM {
            2 => self.offer([vertices[0], vertices[1]], part),
            _ => self.offer([vertices[0], vertices[1], vertices[2]], part),
        }
    }

    /// Offers a segment in 2D; a triangle or a rectangle in 3D.
    #[inline(always)]
    pub fn offer<const N: usize>(&mut self, vertices: [W; N], part: u32) {
        let (direction, front) = (self.ray.direction, front(&vertices));
        let (to_first, approach) = (vertices[0] - self.ray.origin, front.dot(direction));
        // The ray passes through the facet if these all have the same sign.
        let (sides, margin) = if W::IS_2D {
            let side = direction.perp().dot(to_first);
            let other = direction.perp().dot(vertices[1] - self.ray.origin);
            ([-side, other, -side, other], self.doubt)
        } else {
            let [u, v] = [1, N - 1].map_inline(|at| vertices[at] - vertices[0]);
            let moment = to_first.cross(direction);
            let [a, b] = [moment.dot(v), -moment.dot(u)];
            let [c, d] = if N == 3 { [approach - a - b; 2] } else { [approach - a, approach - b] };
            ([a, b, c, d], self.doubt * (u.abs() + v.abs()).sum())
        };
        let [a, b, c, d] = sides;
        let (least, most) = (min(min(a, b), min(c, d)), max(max(a, b), max(c, d)));
        let inset = max(least, -most);
        if inset < -margin {
            return;
        }
        let height = front.dot(to_first);
        let end_height = height - approach * self.ray.max_distance;
        let are_ends_clear = min(height.abs(), end_height.abs()) > self.doubt * front.abs().sum();
        if !((inset > margin) & are_ends_clear) {
            // With a copy for the rare case, the vertices can stay in registers.
            return self.offer_close_call(&{ vertices }, part);
        }
        let normal = front * -1f64.copysign(approach);
        self.keep(FacetHit {
            distance: height / approach,
            normal,
            approach,
            part,
            is_on_edge: false,
        });
    }

    #[cold]
    #[inline(never)]
    fn offer_close_call(&mut self, vertices: &[W], part: u32) {
        let &RayInput { origin, direction, max_distance, .. } = self.ray;
        let bounds = Aabb::around(vertices.iter().copied());
        let meets =
            |start| PartSearch::Cast(start, direction).rank(&bounds, self.reach) <= self.reach;
        if let RayGoal::Certainty { .. } = self.goal {
            if meets(self.start()) {
                self.keep(FacetHit {
                    distance: 0.0,
                    normal: -direction,
                    approach: 0.0,
                    part,
                    is_on_edge: true,
                });
            }
        } else if meets(Aabb::from_center(origin, origin.abs() * TOUCHING))
            && let Some(hit) = WatertightRay::new(self.ray).hit(vertices, part, max_distance)
        {
            // As for any shapes, what is within rounding touches only if the bounds do.
            self.keep(hit);
        }
    }

    #[inline(always)]
    fn keep(&mut self, hit: FacetHit<W>) {
        let is_wanted = (hit.distance >= 0.0)
            & (hit.distance <= min(self.ray.max_distance, self.reach))
            & !(self.ignores_back_faces & (hit.approach > 0.0));
        if is_wanted && self.hit.as_ref().is_none_or(|first| hit.precedes(first)) {
            let is_first = matches!(self.goal, RayGoal::First);
            self.reach = if is_first { hit.distance + self.doubt } else { STOP };
            *self.hit = Some(hit);
        }
    }
}
