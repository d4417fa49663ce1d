//! parry, which has one crate for 2D and another for 3D. `shared` is compiled against each.

#![allow(clippy::duplicate_mod, reason = "`shared` is meant to be loaded twice")]

pub(crate) mod three;
mod two;

use crate::Peer;
use scenes::bodies::Crowd;
use scenes::boxes::Bounds;
use scenes::frames::Film;
use scenes::pairs::{Pairs, Query};

pub use three::{build_hulls, build_mesh, first_hits, height_field_hits, pile_frames, world_rays};

/// How parry keeps up with boxes that move.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Upkeep {
    /// Refit the whole tree, and traverse it for every pair.
    Refit,
    /// Keep the pairs of fat AABBs, and traverse only where one has changed. Leaves change in place.
    Keep,
    /// The same, but leaves are reinserted, as rapier does when few move.
    KeepAndReinsert,
}

impl Upkeep {
    fn name(self) -> &'static str {
        match self {
            Self::Refit => "parry refitting",
            Self::Keep => "parry keeping pairs",
            Self::KeepAndReinsert => "parry reinserting",
        }
    }
}

/// Calls a function of `shared`, as it is compiled for `$dim` dimensions.
macro_rules! in_dimension {
    ($dim:expr, $function:ident $arguments:tt) => {
        if $dim == 2 { two::shared::$function $arguments } else { three::shared::$function $arguments }
    };
}

/// Each way that parry has to answer `query`.
pub fn pair_query(query: Query, scene: &Pairs) -> Vec<Peer> {
    in_dimension!(scene.dim, pair_query(query, scene))
}

/// Builds a tree over each of `scenes`, and lists its pairs.
pub fn all_pairs(dim: usize, scenes: &[Vec<Bounds>]) -> Peer {
    in_dimension!(dim, all_pairs(scenes))
}

pub fn build_tree(dim: usize, boxes: &[Bounds]) -> Peer {
    in_dimension!(dim, build_tree(boxes))
}

pub fn regions(dim: usize, boxes: &[Bounds], regions: &[Bounds]) -> Peer {
    in_dimension!(dim, regions(boxes, regions))
}

/// Visits every pair after each frame.
pub fn frames(film: &Film, upkeep: Upkeep) -> Peer {
    in_dimension!(film.dim, frames(film, upkeep))
}

/// The same, where each change is a removal and an insertion.
pub fn churn(film: &Film) -> Vec<Peer> {
    in_dimension!(film.dim, churn(film))
}

/// A region query after each change.
pub fn interleaved(film: &Film) -> Peer {
    in_dimension!(film.dim, interleaved(film))
}

/// Finds every contact and event in each frame.
pub fn world_frames(crowd: &Crowd) -> Peer {
    in_dimension!(crowd.dim, world_frames(crowd))
}
