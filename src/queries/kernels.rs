//! The queries' [kernels](crate::math::kernels): each calls [`dispatch`] and rounds its result.
//!
//! Few programs need `contacts`, `closest_surface`, `ray_hits`, `sweep_posed` or containment. Those that do compile
//! their outer loops, which call the solvers that are compiled here.

use super::composite::manifold::Grouping;
use super::composite::point::closest_on_simplices;
use super::convex::{self, CastInput, Separation};
use super::results::{Contact, Manifold, RayHit, SweepHit, widen_margin};
use super::{ManifoldCache, dispatch, primitive};
use crate::math::{ScalarOf, WideOf, Widen, kernels};
use crate::shapes::{Ball, ConvexProxy, Primitive, Ray, ShapeView};

type View<'a, V> = ShapeView<'a, WideOf<V>>;
type Proxy<'a, V> = ConvexProxy<'a, WideOf<V>>;

kernels! {
    trait QueryKernels for V: Vector;

    fn contact(a: &View<V>, b: &View<V>, margin: ScalarOf<V>) -> Option<Contact<V>> {
        dispatch::signed_distance(a, b, widen_margin(margin)).map(Contact::new)
    }

    // In place, since a vector that is returned comes apart, and then so do the inlined paths beside the call.
    fn move_to_closest(shape: &View<V>, point: &mut V) {
        let quick = match shape {
            ShapeView::Composite(composite) => closest_on_simplices(composite, point.widen()),
            _ => None,
        };
        *point = quick.or_else(|| dispatch::closest_point(shape, point.widen())).map_or(*point, V::narrow);
    }

    fn manifold(a: &View<V>, b: &View<V>, margin: ScalarOf<V>) -> Option<Manifold<V>> {
        if let (ShapeView::Convex(a), ShapeView::Convex(b)) = (a, b) {
            return Some(convex_manifold(a, b, &convex_separation::<V>(a, b, margin)?, margin));
        }
        dispatch::manifold(a, b, widen_margin(margin)).map(|found| Manifold::new(&found.value, found.parts))
    }

    fn convex_separation(a: &Proxy<V>, b: &Proxy<V>, margin: ScalarOf<V>) -> Option<Separation<WideOf<V>>> {
        convex::signed_distance(a, b, widen_margin(margin))
    }

    fn convex_manifold(
        a: &Proxy<V>, b: &Proxy<V>, deepest: &Separation<WideOf<V>>, margin: ScalarOf<V>,
    ) -> Manifold<V> {
        Manifold::new(&convex::manifold(a, b, deepest, widen_margin(margin)), Default::default())
    }

    fn manifolds(
        a: &View<V>, b: &View<V>, margin: ScalarOf<V>, visit: &mut dyn FnMut(&Manifold<V>),
    ) {
        dispatch::manifolds(a, b, widen_margin(margin), Grouping::ByParts, &mut |found| {
            visit(&Manifold::new(&found.value, found.parts));
        });
    }

    fn update_cache(cache: &mut ManifoldCache<V>, a: &View<V>, b: &View<V>, margin: ScalarOf<V>) {
        cache.update_views(a, b, margin);
    }

    fn cast_ray(ray: &Ray<V>, shape: &View<V>) -> Option<RayHit<V>> {
        dispatch::cast_ray(ray.as_input()?, shape).map(|found| RayHit::new(ray, found))
    }

    fn ray_intersects(ray: &Ray<V>, shape: &View<V>) -> bool {
        ray.as_input().is_some_and(|input| dispatch::ray_intersects(input, shape))
    }

    fn sweep(a: &View<V>, motion: V, b: &View<V>) -> Option<SweepHit<V>> {
        let cast = CastInput::new::<ScalarOf<V>>(motion.widen())?;
        dispatch::sweep(a, &cast, b).map(|found| SweepHit::new(cast.length, found))
    }

    fn ball_distance(ball: &Ball<V>, shape: Primitive<V>) -> Option<f64> = primitive::ball_distance;
    fn ball_contact(ball: &Ball<V>, shape: Primitive<V>, swap: bool, margin: ScalarOf<V>)
        -> Option<Contact<V>> = primitive::contact;
    fn primitive_closest_point(shape: Primitive<V>, point: V) -> Option<V>
        = primitive::closest_point;
    fn primitive_cast_ray(ray: &Ray<V>, shape: Primitive<V>) -> Option<RayHit<V>>
        = primitive::cast_ray;
}

kernels! {
    trait WideQueryKernels for W: Wide;

    fn intersects(a: &ShapeView<W>, b: &ShapeView<W>) -> bool = dispatch::intersects;
    fn distance(a: &ShapeView<W>, b: &ShapeView<W>) -> f64 = dispatch::distance;

}
