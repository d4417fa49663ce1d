//! The result of a separating axis test (SAT), and how it becomes a full separation.
//!
//! The best axis gives the exact penetration of cores that overlap. For cores that are apart it
//! gives only a lower bound, since their closest features may be two vertices.

use super::gjk_epa::gjk_epa;
use super::separation::{DistanceInput, Need, Separation};
use super::{gjk, point};
use crate::math::{Wide, max};
use crate::shapes::Core;

/// The axis of greatest separation, or of least penetration.
pub(super) struct SeparatingAxis<W> {
    pub distance: f64,
    pub normal: W,
    pub witness: Witness<W>,
}

/// Where the features that gave an axis meet.
#[derive(Clone, Copy)]
pub(super) enum Witness<W> {
    /// They face each other along the axis, at this point of `b`.
    OnB(W),
    /// They do not. In 2D this vertex of `a` (0) or `b` (1) is the end of the axis's edge that the
    /// other core is beyond. If the cores are apart, it is one of the closest points.
    Beside(usize, W),
}

impl<W: Wide> SeparatingAxis<W> {
    /// Falls back on GJK for whatever the axis does not show.
    #[inline(always)]
    pub fn into_separation<'a>(
        self,
        cores: impl FnOnce() -> (Core<'a, W>, Core<'a, W>),
        input: &DistanceInput,
    ) -> Option<Separation<W>> {
        let Self { distance, normal, witness } = self;
        let (side, corner) = match witness {
            Witness::OnB(point) => return Some(Separation { distance, normal, point }),
            Witness::Beside(side, corner) => (side, corner),
        };
        if input.need < Need::Separation && distance <= input.tolerance {
            return Some(Separation { distance, normal, point: W::ZERO });
        }
        if W::IS_2D && distance < -input.near_contact() {
            // The features overlap, so they are parallel edges, and the corner is over the other one.
            return Some(Separation {
                distance,
                normal,
                point: corner - normal * (distance * (1 - side) as f64),
            });
        }
        let (a, b) = cores();
        if distance > input.tolerance {
            let exact = if W::IS_2D && distance > input.near_contact() {
                point::to_core(corner, [&b, &a][side], input)?.swapped_if(side == 1)
            } else {
                gjk_epa(&a, &b, input)?
            };
            return Some(Separation { distance: max(exact.distance, distance), ..exact });
        }
        let point = gjk::witness_point(&a, &b, (distance, normal), input.tolerance).0;
        Some(Separation { distance, normal, point })
    }
}
