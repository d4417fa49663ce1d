//! Shapes made of other shapes.

use super::placed::MAX_CHILDREN;
use super::stamp::new_stamp;
use super::{Children, Composite, CompoundView, Facet, PartSearch, Storage};
use crate::Error;
use crate::math::{Aabb, Scalar, Vector, Wide, max};
use crate::shapes::kernels;
use crate::shapes::{AsShapeView, ConvexProxy, Geometry, Part, Shape, ShapeView};
use crate::tree::Tree;
use alloc::{sync::Arc, vec, vec::Vec};
use core::fmt;

/// Any shapes, acting as one. They may overlap, and may be compounds too. Cloning shares its data.
///
/// A [`Part`]'s index is that of a child, and [`child`](Self::child) tells what was hit within it.
///
/// ```
/// use carom::{glam::{Vec2, vec2}, prelude::*};
///
/// let handle = Capsule::new(Vec2::ZERO, vec2(4.0, 0.0), 0.25);
/// let head = Aabb::from_center(vec2(4.0, 0.0), vec2(0.5, 1.0));
/// let hammer = Compound::new([handle.into(), head.into()])?;
/// let hit = cast_ray(&Ray::new(vec2(4.0, 5.0), -Vec2::Y), &hammer).unwrap();
/// assert_eq!(hit.part.index(), 1);
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "Composite")]
pub struct Compound<V: Vector> {
    data: Arc<CompoundData<V>>,
}

struct CompoundData<V: Vector> {
    children: Vec<Shape<V>>,
    /// For each child and then the end, how many shapes that are not compounds come before.
    leaves_before: Vec<u32>,
    /// The children with finite bounds.
    tree: Tree<V::Wide>,
    unbounded: Vec<usize>,
    bounds: Aabb<V::Wide>,
    depth: usize,
    scaling_depth: usize,
    has_solid_mesh: bool,
    noise: f64,
    surface: Vec<<V::Wide as Wide>::Axes>,
    /// If the children are [few leaves](Children::few_leaves), the proxy of each that borrows nothing.
    proxies: Vec<Option<ConvexProxy<'static, V::Wide>>>,

    stamp: usize,
}

impl<V: Vector> Compound<V> {
    /// The most levels of compounds within compounds, counting the outermost.
    pub const MAX_DEPTH: usize = 16;
    /// The most shapes in a compound, counting those of a nested one each time that it appears.
    pub const MAX_SHAPES: usize = 1 << 20;

    /// The union of `children`.
    ///
    /// # Errors
    /// If a child is invalid, there are none, or [`MAX_DEPTH`](Self::MAX_DEPTH) or
    /// [`MAX_SHAPES`](Self::MAX_SHAPES) is exceeded.
    pub fn new(children: impl IntoIterator<Item = Shape<V>>) -> Result<Self, Error> {
        let children = children.into_iter().take(Self::MAX_SHAPES + 1).collect();
        kernels::new_compound(children)
    }

    pub(crate) fn build(children: Vec<Shape<V>>) -> Result<Self, Error> {
        CompoundData::new(children).map(|data| Self { data: Arc::new(data) })
    }

    pub(crate) fn children_view(&self) -> ShapeView<'_, V::Wide> {
        if self.data.bounds.is_ordered() {
            CompoundView::view(&*self.data)
        } else {
            ShapeView::Empty
        }
    }

    /// The children, in the order in which they were given.
    pub fn children(&self) -> &[Shape<V>] {
        &self.data.children
    }

    /// The child that a query on this compound hit, and the part of that child.
    pub fn child(&self, part: Part) -> Option<(&Shape<V>, Part)> {
        let child = self.children().get(part.index())?;
        let Some(CompoundData { leaves_before, .. }) = data_of(child) else {
            return Some((child, Part::new(part.facet)));
        };
        let index = leaves_before.partition_point(|&before| before <= part.leaf) - 1;
        Some((child, Part { index: index as u32, leaf: part.leaf - leaves_before[index], ..part }))
    }
}

impl<V: Vector> Shape<V> {
    /// The compound that this is, under any poses and scalings.
    pub(super) fn as_compound(&self) -> Option<&Compound<V>> {
        match self {
            Self::Posed(posed) => posed.shape().as_compound(),
            Self::Scaled(scaled) => scaled.shape().as_compound(),
            Self::Compound(compound) => Some(compound),
            _ => None,
        }
    }

    /// The most scalings that lie one within the next in it.
    pub(crate) fn scaling_depth(&self) -> usize {
        match self {
            Self::Posed(posed) => posed.shape().scaling_depth(),
            Self::Rounded(rounded) => rounded.shape().scaling_depth(),
            Self::Scaled(scaled) => scaled.depth(),
            Self::Compound(compound) => compound.data.scaling_depth,
            _ => 0,
        }
    }
}

fn data_of<V: Vector>(shape: &Shape<V>) -> Option<&CompoundData<V>> {
    Some(&shape.as_compound()?.data)
}

impl<V: Vector> CompoundData<V> {
    fn new(children: Vec<Shape<V>>) -> Result<Self, Error> {
        super::mesh::check_count("children", children.len(), 1)?;
        let (mut leaves_before, mut leaves, mut depth) = (vec![0], 0, 1);
        for (index, child) in children.iter().enumerate() {
            child.validate().map_err(|error| error.at(index))?;
            let nested = data_of(child);
            leaves += nested.map_or(1, |data| data.leaves_before[data.children.len()]);
            depth = depth.max(nested.map_or(0, |data| data.depth + 1));
            if leaves as usize > Compound::<V>::MAX_SHAPES {
                let limit = Compound::<V>::MAX_SHAPES;
                return Err(Error::TooMany { name: "shapes in a compound", limit });
            }
            leaves_before.push(leaves);
        }
        if depth > Compound::<V>::MAX_DEPTH {
            let limit = Compound::<V>::MAX_DEPTH;
            return Err(Error::TooMany { name: "levels of nested compounds", limit });
        }
        let (mut each, mut unbounded, mut bounds) =
            (Vec::with_capacity(children.len()), Vec::new(), Aabb::empty());
        let (mut proxies, mut surface, mut has_solid_mesh) = (Vec::new(), Vec::new(), false);
        let (mut is_few_leaves, mut noise) = (children.len() <= MAX_CHILDREN, 0.0);
        for (index, child) in children.iter().enumerate() {
            let (view, own) = (child.view(), child.view().bounds());
            let is_unbounded = own.is_ordered() && own.check().is_err();
            // A user's shape touches what is within its noise, so a search must find it from there.
            let own_noise = match &view {
                ShapeView::Convex(proxy) => proxy.core.noise(),
                ShapeView::Composite(Composite::Compound(nested)) => nested.noise(),
                _ => 0.0,
            };
            noise = max(own_noise, noise);
            each.push(if is_unbounded { Aabb::empty() } else { own.grown(2.0 * own_noise) });
            if is_unbounded {
                unbounded.push(index);
            }
            if own.is_ordered() {
                bounds = bounds.union(&own);
            }
            let facet = Facet::of_shape(&view, 0);
            match facet.filter(|_| surface.len() == index) {
                Some(facet) => {
                    surface.push(V::Wide::axes_from_fn(|corner| facet.vertices()[corner]))
                }
                None => surface = Vec::new(),
            }
            has_solid_mesh |= matches!(view, ShapeView::Composite(it) if it.has_solid_mesh());
            match view {
                ShapeView::Convex(proxy) if is_few_leaves && facet.is_none() => {
                    proxies.push(None);
                    proxy.copy_unborrowed(&mut proxies[index]);
                }
                _ => (is_few_leaves, proxies) = (false, Vec::new()),
            }
        }
        let tree = Tree::new(each.len(), |index| each[index]);
        Ok(Self {
            scaling_depth: children.iter().map(Shape::scaling_depth).max().unwrap_or(0),
            children,
            proxies,
            surface,
            leaves_before,
            has_solid_mesh,
            noise,
            tree,
            unbounded,
            bounds,
            depth,
            stamp: new_stamp(),
        })
    }
}

impl<V: Vector> Children<V::Wide> for CompoundData<V> {
    fn bounds(&self) -> Aabb<V::Wide> {
        self.bounds
    }

    fn stamp(&self) -> usize {
        self.stamp
    }

    fn child(&self, index: usize) -> ShapeView<'_, V::Wide> {
        match self.stored_proxy(index) {
            Some(proxy) => ShapeView::Convex(*proxy),
            None => self.children[index].view(),
        }
    }

    fn stored_proxy(&self, index: usize) -> Option<&ConvexProxy<'_, V::Wide>> {
        self.proxies.get(index)?.as_ref()
    }

    fn has_solid_mesh(&self) -> bool {
        self.has_solid_mesh
    }

    fn storage(&self) -> Storage<V::Wide> {
        Storage { epsilon: V::Scalar::EPSILON.to_f64(), ..Storage::EXACT }
    }

    fn noise(&self) -> f64 {
        self.noise
    }

    fn surface(&self) -> &[<V::Wide as Wide>::Axes] {
        &self.surface
    }

    fn surface_tree(&self) -> Option<(&Tree<V::Wide>, &[<V::Wide as Wide>::Axes])> {
        (!self.surface.is_empty()).then_some((&self.tree, &self.surface))
    }

    fn few_leaves(&self) -> Option<usize> {
        Some(self.proxies.len()).filter(|&count| count > 0)
    }

    fn leaves_before(&self, index: usize) -> u32 {
        self.leaves_before[index]
    }

    fn search(
        &self,
        search: &PartSearch<'_, V::Wide>,
        mut max_distance: f64,
        visit: &mut dyn FnMut(usize) -> f64,
    ) {
        for &child in &self.unbounded {
            max_distance = visit(child);
            if max_distance == super::STOP {
                return;
            }
        }
        search.run(&self.tree, max_distance, visit);
    }
}

impl<V: Vector> AsShapeView<V> for Compound<V> {
    #[inline]
    fn view(&self) -> ShapeView<'_, V::Wide> {
        kernels::compound_view(self)
    }
}

impl<V: Vector> Geometry<V> for Compound<V> {
    fn validate(&self) -> Result<(), Error> {
        Ok(())
    }
}

impl<V: Vector> fmt::Debug for Compound<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compound").field("children", &self.children()).finish()
    }
}
