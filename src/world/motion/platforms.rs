//! Being carried by a platform, and lifted by a one-way one.

use super::collide_and_slide::{Path, Response};
use super::hit::Carry;
use super::mover::Mover;
use super::obstacles::Solids;
use crate::math::Wide;
use crate::queries::dispatch;

/// How far a tilt of one radian may sink a foot on a slope, in lengths of the shape.
const MAX_LIFT_PER_TILT: f64 = 2.0;

impl<W: Wide> Mover<'_, W> {
    /// Moves with the shape in the slot `ground`. `shares_pose` tells which slots are other shapes of that platform.
    #[inline(never)]
    pub(super) fn ride(
        &mut self,
        path: &mut Path<W>,
        ground: u32,
        carry: &Carry<W>,
        up: W,
        shares_pose: &dyn Fn(u32) -> bool,
    ) {
        self.pass(ground);
        let (shapes, before, after) =
            (self.shapes, self.shrunk_at(W::ZERO), self.shrunk_at(carry.shift));
        // Cargo that has run into the shape is left behind by the carry. After a long one, so may a door be.
        let is_short = carry.shift.length() < self.least_width() / 2.0;
        shapes.near(
            &before.bounds().union(&after.bounds()).grown(self.skin),
            &mut |slot, shape| {
                let is_cargo = || {
                    is_short
                        && dispatch::intersects(&before, shape)
                        && !dispatch::intersects(&after, shape)
                };
                if slot != ground && !shapes.is_static(slot) && (shares_pose(slot) || is_cargo()) {
                    self.pass(slot);
                }
            },
        );
        self.fit_padding(self.clearance(W::ZERO));
        self.collide_and_slide(path, carry.shift, 0.0, &|_, _| Response::Deflect);
        self.passed.clear();
        if carry.tilt > 0.0 && shapes.one_way(ground).is_some() {
            // Ground that tilts rises into one side of the foot, and a one-way shape would then let it through.
            let depth = carry.tilt * self.length * MAX_LIFT_PER_TILT;
            path.offset = self.lifted(Solids::NoneBut(ground), path.offset, up, depth);
        }
    }

    /// The offset after being lifted on to a one-way shape that it is no more than `depth` into.
    #[inline(never)]
    pub(super) fn lifted(&mut self, among: Solids<W>, from: W, up: W, depth: f64) -> W {
        let reach = up * (depth + self.skin);
        self.origin = from + reach;
        let lift = reach
            * self.cast_among(among, from + reach, -reach).map_or(0.0, |hit| 1.0 - hit.fraction);
        self.origin = from;
        if lift.dot(up) > self.skin {
            self.origin += lift * self.cast(from, lift).map_or(1.0, |hit| hit.fraction);
        }
        self.origin
    }
}
