//! What a mover finds in the world. A one-way shape counts piece by piece, and only from the side that it faces.

use super::hit::Hits;
use super::mover::{CastHit, Mover};
use crate::math::{Aabb, Wide, max, min, sort_by};
use crate::queries::composite::manifold::Grouping;
use crate::queries::composite::piecewise::{self, Counts, PieceContact};
use crate::queries::convex::{CastInput, RayOutput, Separation, TimeOfImpact};
use crate::queries::dispatch;
use crate::queries::with_parts::WithParts;
use crate::shapes::{RayInput, ShapeView};
use crate::world::search::Course;

/// How far past its end a sweep looks, and the most that it is set back, for each unit of skin that is not padding.
const LOOK_AHEAD: f64 = 2.0;

/// A one-way shape is met where its normal is within 80° of its direction.
const ONE_WAY_COSINE: f64 = 0.173_648_177_666_930_33;

/// Which pieces of the shapes that are not one-way a sweep meets.
#[derive(Clone, Copy)]
pub(super) enum Solids<'a, W: Wide> {
    All,
    None,
    /// None, nor any one-way shape but that in this slot.
    NoneBut(u32),
    /// Those that it does not touch at the start, and that pass a test.
    New(&'a Counts<'a, W>),
}

impl<W: Wide> Mover<'_, W> {
    /// What is in the way of moving by `motion` from the offset `from`.
    pub fn cast(&self, from: W, motion: W) -> Option<CastHit<W>> {
        self.cast_among(Solids::All, from, motion)
    }

    #[inline(never)]
    pub fn cast_among(&self, solids: Solids<W>, from: W, motion: W) -> Option<CastHit<W>> {
        let mut cast = CastInput::new::<f64>(motion)?;
        let CastInput { direction, length, .. } = cast;
        let look_ahead = LOOK_AHEAD * max(self.play(), self.skin - max(self.padding, 0.0));
        cast.length += look_ahead;
        let (slot, found) = self.sweep(solids, &self.at(from, self.padding), from, &cast)?;
        let (hit, [_, part]) = (found.value, found.parts);

        let approach = -hit.normal.dot(direction);
        let set_back = min((self.skin - self.padding) / max(approach, 0.0), look_ahead);
        let advance = hit.travelled - set_back;
        let fraction = if advance < self.slop { 0.0 } else { advance / length };
        let hit = CastHit { fraction, slot, part, point: hit.point, normal: hit.normal };
        (advance < length).then_some(hit)
    }

    /// The first hit of `body`, which is the shape at the offset `from`.
    #[inline(never)]
    pub fn sweep(
        &self,
        solids: Solids<W>,
        body: &ShapeView<W>,
        from: W,
        cast: &CastInput<W>,
    ) -> Option<(u32, WithParts<TimeOfImpact<W>>)> {
        Course::of_sweep(body, cast).first(self.shapes, |slot, shape, _| {
            let hit = match (self.shapes.one_way(slot), solids) {
                _ if self.passes(slot) => None,
                (_, Solids::NoneBut(only)) if slot != only => None,
                (Some(facing), _) => piecewise::sweep(body, cast, shape, &|_| false, &|at| {
                    self.is_stopped_by(at, facing) && (from == self.origin || !self.is_in(at, from))
                }),
                (None, Solids::All) => dispatch::sweep(body, cast, shape),
                (None, Solids::None | Solids::NoneBut(_)) => None,
                (None, Solids::New(counts)) => piecewise::sweep(
                    body,
                    cast,
                    shape,
                    &|piece| dispatch::intersects(body, &piece.view()),
                    counts,
                ),
            }?;
            Some((hit.value.travelled, hit))
        })
    }

    /// Whether a contact with a one-way shape that has this `facing` counts.
    fn is_stopped_by(&self, at: &PieceContact<W>, facing: W) -> bool {
        at.normal.dot(facing) >= ONE_WAY_COSINE && !self.is_in(at, self.origin) && at.is_active()
    }

    /// Whether the shape at `offset` overlaps a piece by more than rounding.
    fn is_in(&self, at: &PieceContact<W>, offset: W) -> bool {
        let rounding = min(self.rounding_skin(offset.max_abs()), self.probe);
        dispatch::signed_distance(&self.at(offset, 0.0), &at.piece.view(), -rounding).is_some()
    }

    /// The deepest contact of the shape at `offset` with anything that is within the skin.
    #[inline(never)]
    pub fn deepest(&self, offset: W) -> Option<Separation<W>> {
        self.deepest_of(&self.at(offset, 0.0), self.skin)
    }

    #[inline(never)]
    pub fn deepest_of(&self, body: &ShapeView<W>, margin: f64) -> Option<Separation<W>> {
        let mut best = None::<(u32, Separation<W>)>;
        self.shapes.near(&body.bounds().grown(margin), &mut |slot, shape| {
            let found = match self.shapes.one_way(slot) {
                _ if self.passes(slot) => None,
                Some(facing) => {
                    piecewise::deepest(body, shape, margin, &|at| self.is_stopped_by(at, facing))
                }
                None => dispatch::signed_distance(body, shape, margin).map(|found| found.value),
            };
            if let Some(at) = found
                && best.is_none_or(|(first, best)| (at.distance, slot) < (best.distance, first))
            {
                best = Some((slot, at));
            }
        });
        best.map(|(_, at)| at)
    }

    /// Whether the shape at `offset` overlaps nothing by more than rounding.
    #[inline(never)]
    pub fn is_free(&self, offset: W) -> bool {
        let (body, mut is_free) = (self.shrunk_at(offset), true);
        self.shapes.near(&body.bounds(), &mut |slot, shape| {
            is_free = is_free
                && (self.passes(slot)
                    || match self.shapes.one_way(slot) {
                        Some(facing) => piecewise::deepest(&body, shape, 0.0, &|at| {
                            self.is_stopped_by(at, facing)
                        })
                        .is_none(),
                        None => !dispatch::intersects(&body, shape),
                    });
        });
        is_free
    }

    /// The gap to the nearest obstacle, up to the skin; below zero in an overlap.
    pub fn clearance(&self, offset: W) -> f64 {
        self.deepest(offset).map_or(self.skin, |at| at.distance)
    }

    /// Each surface that the shape at `offset` is in, in the world's order, and a shape's deepest first.
    #[inline(never)]
    pub fn overlaps(&self, offset: W) -> Hits<CastHit<W>> {
        let (body, mut hits) = (self.at(offset, 0.0), Hits::new());
        self.shapes.near(&body.bounds(), &mut |slot, shape| {
            if !self.passes(slot) && self.shapes.one_way(slot).is_none() {
                dispatch::manifolds(&body, shape, -self.slop, Grouping::ByPatch, &mut |found| {
                    let (point, normal, part) =
                        (found.value.deepest().point, found.value.normal, found.parts[1]);
                    hits.push(CastHit { fraction: 0.0, slot, part, point, normal });
                });
            }
        });
        sort_by(&mut hits, |a, b| a.slot.cmp(&b.slot));
        hits
    }

    /// The first hit of a ray that is at least `least` along it. So it may pass the shapes that it starts in.
    #[inline(never)]
    pub fn cast_ray(&self, ray: &RayInput<W>, least: f64) -> Option<(u32, RayOutput<W>)> {
        let course = ray.can_hit().then(|| Course::of_ray(ray))?;
        course.first(self.shapes, |slot, shape, max_distance| {
            let hit = dispatch::cast_ray(&RayInput { max_distance, ..*ray }, shape)?.value;
            let faces = |facing: W| hit.distance > 0.0 && hit.normal.dot(facing) >= ONE_WAY_COSINE;
            let counts = hit.distance >= least
                && !self.passes(slot)
                && self.shapes.one_way(slot).is_none_or(faces);
            counts.then_some((hit.distance, hit))
        })
    }

    /// Whether `point` is in a shape for whose slot `counts` holds.
    #[inline(never)]
    pub fn is_solid_at(&self, point: W, counts: &dyn Fn(u32) -> bool) -> bool {
        let mut is_solid = false;
        self.shapes.near(&Aabb { min: point, max: point }, &mut |slot, shape| {
            is_solid = is_solid
                || counts(slot)
                    && !self.passes(slot)
                    && self.shapes.one_way(slot).is_none()
                    && dispatch::intersects(&ShapeView::point(point), shape);
        });
        is_solid
    }
}
