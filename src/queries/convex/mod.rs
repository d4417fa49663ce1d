//! Queries on convex shapes and half-spaces, in `f64`.
//!
//! Nearly all of them rest on [`signed_distance`], in `dispatch`. It uses a closed form (`point`,
//! `segment`, `segment_box`) or separating axes (the `sat_` modules) where a pair has them,
//! and GJK and EPA where it does not, with `newton` for rims. `sweep` and `ray` follow that distance
//! to zero, and `manifold` clips the faces that its normal picks. `portal`, `round_cast`, `ray_entry`
//! and `closest_point` are quicker ways for the cases that are clear.

mod advancement;
mod cast;
mod closest_point;
mod containment;
mod dispatch;
mod epa;
mod feature;
mod gjk;
mod gjk_epa;
mod manifold;
mod newton;
mod plane;
mod point;
mod point_hull;
mod polygon;
mod portal;
mod ray;
mod ray_entry;
mod refine;
mod round_cast;
mod sat;
mod sat_box;
mod sat_polygon;
mod sat_segment;
mod sat_triangle;
mod sat_triangles;
mod segment;
mod segment_box;
mod separation;
mod shallow_impact;
mod simplex;
mod sweep;

pub(crate) use cast::{CastInput, NoHit, TimeOfImpact};
pub(crate) use closest_point::{closest_point, offset_from_core};
pub(crate) use containment::{contains, plane_contains};
pub(crate) use dispatch::{
    ball_distance, ball_signed_distance, clearly_touches_ball, clearly_touches_segment, distance,
    distance_inline, point_outside, shared_point, signed_distance, signed_distance_inline, touches,
    touches_inline,
};
pub(crate) use manifold::{
    ContactPoint, ContactPoints, PersistentManifold, PolygonClipper, anchors, clip_to_polygons,
    clipped_manifold, is_vertex_of_a, manifold, merge_points, plane_manifold, vertex_id,
};
pub(crate) use plane::{plane_separation, planes_separation};
pub(crate) use point::ball_to_cuboid;
pub(crate) use ray::{cast_ray, cast_ray_at_plane, cast_ray_inline, clear_ray_hit};
pub(crate) use ray_entry::RayOutput;
pub(crate) use round_cast::round_cast;
pub(crate) use sat_box::clearly_overlap;
pub(crate) use sat_triangles::triangles_exit;
pub(crate) use separation::{Separation, separation_along_axis};
pub(crate) use sweep::{sweep, sweep_to_plane};
