//! Making colliders, against sampled membership, areas and volumes.

mod hulls;
mod polygons;
mod surfaces;
