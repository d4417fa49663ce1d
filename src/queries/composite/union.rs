//! Whether a compound's children together contain a shape that no one of them does.
//!
//! Only children with flat faces count. Each is grown a little, and the others are cut away from
//! its faces. What is left is the *skin*, which lies just outside the union and has no seams.

use crate::math::tolerance::{INSIDE_PROBE, TOUCHING};
use crate::math::{Aabb, Wide, max, min};
use crate::queries::convex::{self, separation_along_axis};
use crate::shapes::{
    Composite, CompoundView, ConvexProxy, Flat, MeshView, Plane, ShapeView, with_faces,
};
use alloc::{vec, vec::Vec};

/// The children of a compound that are in some region.
pub(crate) struct Union<W: Wide> {
    region: Aabb<W>,
    blocks: Vec<Block<W>>,
    /// Whether some are not blocks, and so may hide a cavity.
    has_others: bool,
}

/// A child with flat faces and an inside.
struct Block<W: Wide> {
    /// Grown by rounding, so that they close the seams.
    planes: Vec<Plane<W>>,
    /// Grown by more, so that they are clear of the planes of any block that they are flush with.
    faces: Vec<Flat<W>>,
    bounds: Aabb<W>,
}

impl<W: Wide> Union<W> {
    pub fn new(compound: &CompoundView<W>, region: Aabb<W>) -> Self {
        let mut union = Self { region, blocks: Vec::new(), has_others: false };
        union.add(compound);
        union
    }

    /// Compounds limit the recursion.
    fn add(&mut self, compound: &CompoundView<W>) {
        let magnitude = self.region.max_abs();
        compound.any_in(&self.region.grown(magnitude * INSIDE_PROBE), |child| {
            match child {
                ShapeView::Composite(Composite::Compound(nested)) => self.add(nested),
                ShapeView::Convex(proxy) => match Block::new(proxy, magnitude) {
                    Some(block) => self.blocks.push(block),
                    None => self.has_others = true,
                },
                _ => self.has_others = true,
            }
            false
        });
    }

    /// `inner` must be within the region.
    pub fn contains(&self, inner: &ConvexProxy<W>) -> bool {
        let point = inner.core.support(W::AXES[0]);
        let holds = |block: &Block<W>| block.planes.iter().all(|plane| plane.height(point) <= 0.0);
        // The solver may take a speck of skin for touching a face that it is just clear of.
        let is_clear_of_a_face = |piece: &ConvexProxy<W>| {
            let (tolerance, mut gap) = (TOUCHING * (inner.max_abs() + piece.max_abs()), 0.0);
            inner.core.for_each_face_normal(&mut |normal| {
                gap = max(separation_along_axis(&piece.core, &inner.core, normal), gap);
            });
            gap > inner.radius + tolerance
        };
        let touches = |piece| convex::touches(inner, &piece) && !is_clear_of_a_face(&piece);
        self.blocks.iter().any(holds) && !self.any_skin(&|skin| skin.proxies().any(touches))
    }

    /// Whether the solid `inner`, whose facets are all in the compound, holds anything else.
    pub fn has_gap_within(&self, inner: &MeshView<W>) -> bool {
        self.has_others || self.any_skin(&|skin| inner.encloses(skin.inner_point()))
    }

    /// Whether `test` holds for some piece of the skin, of those that may overlap the region.
    #[inline(never)]
    fn any_skin(&self, test: &dyn Fn(&Flat<W>) -> bool) -> bool {
        for face in self.blocks.iter().flat_map(|block| &block.faces) {
            let bounds = face.bounds();
            if !bounds.overlaps(&self.region) {
                continue;
            }
            let mut skin = vec![face.clone()];
            for block in self.blocks.iter().filter(|block| block.bounds.overlaps(&bounds)) {
                for piece in core::mem::take(&mut skin) {
                    block.cut_from(piece, &mut skin);
                }
            }
            if skin.iter().any(test) {
                return true;
            }
        }
        false
    }
}

impl<W: Wide> Block<W> {
    fn new(proxy: &ConvexProxy<W>, magnitude: f64) -> Option<Self> {
        if proxy.core.is_curved() || proxy.radius != 0.0 {
            return None;
        }
        let rounding = (magnitude + proxy.max_abs()) * INSIDE_PROBE;
        let (mut planes, mut faces) = (Vec::new(), Vec::new());
        with_faces(&proxy.core, 0, |hull| {
            for (vertices, normal) in hull.faces().filter(|face| face.1 != W::ZERO) {
                planes.push(Plane { point: hull.point(vertices[0]) + normal * rounding, normal });
                faces.push(Flat(vertices.iter().map(|&vertex| hull.point(vertex)).collect()));
            }
        });
        let center =
            faces.iter().fold(W::ZERO, |sum, face| sum + face.inner_point()) / faces.len() as f64;
        let depth = planes.iter().map(|plane| -plane.height(center)).fold(f64::INFINITY, min);
        for vertex in faces.iter_mut().flat_map(|face| &mut face.0) {
            *vertex += (*vertex - center) * (4.0 * rounding / depth);
        }
        let bounds = proxy.bounds().grown(rounding);
        (faces.len() > W::DIM && depth > 4.0 * rounding).then_some(Self { planes, faces, bounds })
    }

    /// Adds the parts of `piece` that are outside the block to `outside`.
    fn cut_from(&self, mut piece: Flat<W>, outside: &mut Vec<Flat<W>>) {
        let is_clear = |plane: &Plane<W>| piece.0.iter().all(|&point| plane.height(point) >= 0.0);
        if self.planes.iter().any(is_clear) {
            return outside.push(piece);
        }
        for plane in &self.planes {
            let [behind, ahead] = piece.split(plane, 0.0);
            outside.extend(Some(ahead).filter(|ahead| !ahead.is_empty()));
            piece = behind;
        }
    }
}
