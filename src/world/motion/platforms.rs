//! Being carried by a platform, and lifted by a one-way one.

use super::collide_and_slide::{Path, Response};
use super::mover::Mover;
use super::obstacles::Solids;
use crate::math::Wide;
use crate::queries::dispatch;

impl<W: Wide> Mover<'_, W> {
    /// Moves with the shape in the slot `ground`, which has gone ahead by `carry`.
    #[inline(never)]
    pub(super) fn ride(&mut self, path: &mut Path<W>, ground: u32, carry: W) {
        self.pass(ground);
        // What has run into the shape, and is left behind by the carry, has moved with the ground.
        let (shapes, before, after) = (self.shapes, self.shrunk_at(W::ZERO), self.shrunk_at(carry));
        shapes.near(&before.bounds(), &mut |slot, shape| {
            if slot != ground
                && !shapes.is_static(slot)
                && dispatch::intersects(&before, shape)
                && !dispatch::intersects(&after, shape)
            {
                self.pass(slot);
            }
        });
        self.fit_padding(self.clearance(W::ZERO));
        self.collide_and_slide(path, carry, 0.0, &|_, _| Response::Deflect);
        self.passed.clear();
    }

    /// The offset after being lifted on to a one-way shape that it is no more than `depth` into.
    #[inline(never)]
    pub(super) fn lifted(&mut self, from: W, up: W, depth: f64) -> W {
        let reach = up * (depth + self.skin);
        self.origin = from + reach;
        let lift = reach
            * self
                .cast_among(Solids::None, from + reach, -reach)
                .map_or(0.0, |hit| 1.0 - hit.fraction);
        self.origin = from;
        if lift.dot(up) > self.skin {
            self.origin += lift * self.cast(from, lift).map_or(1.0, |hit| hit.fraction);
        }
        self.origin
    }
}
