//! Real contacts that a deeper one makes needless, as the top of a block does its side for a shape that is sunk in it.

use super::contact::{Contacts, Goal, Status};
use crate::math::Wide;
use crate::math::tolerance::FACING_COSINE;
use crate::queries::convex::Separation;

/// How often hidden contacts give way to others.
const MAX_ROUNDS: usize = 4;

impl<W: Wide> Contacts<'_, '_, W> {
    /// Whether a pair is [hidden by](super::pair::Pair::is_hidden_by) a real contact.
    pub fn is_hidden(&self, index: usize, normal: W) -> bool {
        let (pair, own) = (self.pair(index), &self.pairs[index].at);
        self.planes().any(|(real, at)| {
            // A shape that rests on a surface's top also touches the side below it, but only at their shared edge.
            let drops_away = || {
                let slack = pair.slack();
                pair.may_cross()
                    && at.distance.abs() <= slack
                    && own.distance.abs() <= slack
                    && at.normal.dot(normal) < FACING_COSINE
                    && pair.is_behind(at, slack)
                    && !self.pair(real).is_behind(&Separation { normal, ..*own }, slack)
            };
            // A climb may end at a seam, before a later one finds the way out of the whole.
            let is_outdone = || {
                self.pairs[index].status == Status::Exit
                    && pair.is_behind(at, pair.slack())
                    && !pair.is_active(own)
            };
            at.distance <= own.distance
                && self.precedes(real, index)
                && (pair.is_hidden_by(at, normal) || is_outdone())
                || drops_away()
        })
    }

    pub fn drop_hidden(&mut self) {
        // A hidden contact may have stood for others in its plane that are not hidden.
        for _ in 0..MAX_ROUNDS {
            let count = self.planes.len();
            if self.goal == Goal::Deepest || count < 2 {
                return;
            }
            self.drop_hidden_once();
            if self.planes.len() == count {
                return;
            }
            self.solve_skipped();
        }
    }

    fn drop_hidden_once(&mut self) {
        for index in 0..self.pairs.len() {
            if matches!(self.pairs[index].status, Status::Real | Status::Exit)
                && self.is_hidden(index, self.pairs[index].at.normal)
            {
                let status = &mut self.pairs[index].status;
                *status = if *status == Status::Exit { Status::Apart } else { Status::Ghost };
                self.planes.retain(|real| *real != index);
            }
        }
    }
}
