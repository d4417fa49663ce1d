//! Making colliders, against sampled membership, areas and volumes.

mod decomposition;
mod hulls;
mod polygons;
mod surfaces;
