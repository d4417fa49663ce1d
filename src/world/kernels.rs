//! The world's [kernels](crate::math::kernels): all of its work that does not involve keys.

use super::contact_cache::{ContactCache, Cursor, PairContact};
use super::manifolds::ManifoldUpdater;
use super::motion::{self, Bounced, Moved, Respond, Slide};
use super::pair::Pair;
use super::pairing::PairUpdater;
use super::scene::Scene;
use super::search::{Course, FilteredScene, Relation};
use crate::Error;
use crate::math::{Pose, ScalarOf, WideOf, Widen, kernels};
use crate::queries::convex::CastInput;
use crate::queries::{Contact, Manifold, RayHit, SweepHit, dispatch};
use crate::shapes::{Ray, Shape, ShapeView};

type View<'a, V> = ShapeView<'a, WideOf<V>>;

kernels! {
    trait WorldKernels for V: Vector;

    fn claim(scene: &mut Scene<V>) -> Result<u32, Error> = Scene::claim;
    fn fill(scene: &mut Scene<V>, slot: u32, shape: Shape<V>, is_static: bool) = Scene::fill;
    fn set_pose(scene: &mut Scene<V>, slot: u32, pose: &Pose<V>) -> Result<(), Error>
        = Scene::set_pose;
    fn set_shape(scene: &mut Scene<V>, slot: u32, shape: Shape<V>) = Scene::set_shape;
    fn set_margin(scene: &mut Scene<V>, slot: u32, margin: Option<ScalarOf<V>>) -> Result<(), Error>
        = Scene::set_margin;
    fn take(scene: &mut Scene<V>, slot: u32) -> Option<Shape<V>> = Scene::take;

    fn update(pairing: &mut PairUpdater<V>, scene: &mut Scene<V>, released: &mut dyn FnMut(u32))
        = PairUpdater::update;
    fn next_contact<'a>(
        cache: &'a ContactCache<Contact<V>>, at: &mut Cursor,
    ) -> Option<&'a PairContact<V>> = ContactCache::next;
    fn deferred_contact(
        manifolds: &ManifoldUpdater<V>, deferred: &PairContact<V>,
    ) -> Option<Contact<V>> = ManifoldUpdater::deferred_contact;
    fn next_manifolds<'a>(
        manifolds: &'a ManifoldUpdater<V>, at: &mut Cursor,
    ) -> Option<(Pair, &'a [Manifold<V>])> = ManifoldUpdater::next;

    fn cast_ray(scene: &FilteredScene<V>, ray: &Ray<V>) -> Option<(u32, RayHit<V>)> {
        scene.cast_ray(ray.as_input()?).map(|(slot, hit)| (slot, RayHit::new(ray, hit)))
    }

    fn sweep(scene: &FilteredScene<V>, shape: &View<V>, motion: V) -> Option<(u32, SweepHit<V>)> {
        let cast = CastInput::new::<ScalarOf<V>>(motion.widen())?;
        let (slot, hit) = Course::of_sweep(shape, &cast).first(scene, |_, other, _| {
            dispatch::sweep(shape, &cast, other).map(|hit| (hit.value.travelled, hit))
        })?;
        Some((slot, SweepHit::new(cast.length, hit)))
    }

    fn related(scene: &FilteredScene<V>, shape: &View<V>, relation: Relation<WideOf<V>>, found: &mut dyn FnMut(u32)) {
        scene.related(shape, relation, found);
    }

    fn move_and_slide(
        scene: &FilteredScene<V>, shape: &View<V>, motion: V, settings: &Slide<V>,
    ) -> Moved<V> = motion::move_and_slide;

    fn move_and_bounce(
        scene: &FilteredScene<V>, shape: &View<V>, velocity: V, dt: ScalarOf<V>,
        respond: Respond<V>,
    ) -> Bounced<V> = motion::move_and_bounce;
}
