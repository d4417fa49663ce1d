//! A row of one query on a scene of pairs.

use crate::ours;
use harness::Bench;
use libraries::Peer;
use scenes::levels::Level;
use scenes::pairs::{Pairs, Query};
use scenes::staging::{Stage, Subjects};
use scenes::{Kind, Random};
use std::cell::LazyCell;

/// A library to race against.
#[derive(Clone, Copy)]
pub struct Rival {
    peers: fn(Query, &Pairs) -> Vec<Peer>,
    /// The share by which its hits and mean depth may differ from carom's.
    tolerance: f64,
}

/// Its iterations decide a few near misses differently.
pub const PARRY: Rival = Rival { peers: libraries::parry::pair_query, tolerance: 0.01 };

/// For work that no peer does.
pub const NOBODY: Rival = Rival { peers: |_, _| Vec::new(), tolerance: 0.0 };

/// Box2D and Box3D end a sweep 0.005 from the true impact, which changes which grazes hit.
#[cfg(any(feature = "box2d", feature = "box3d"))]
const SLOP_TOLERANCE: f64 = 0.02;

#[cfg(feature = "box2d")]
pub const BOX2D: Rival = Rival {
    peers: |query, scene| vec![libraries::box2d::pair_query(query, scene)],
    tolerance: SLOP_TOLERANCE,
};

#[cfg(feature = "box3d")]
pub const BOX3D: Rival = Rival {
    peers: |query, scene| vec![libraries::box3d::pair_query(query, scene)],
    tolerance: SLOP_TOLERANCE,
};

/// Makes a value when a row first needs it. That fails if a data file is missing.
pub type Lazy<'a, T> = LazyCell<Result<T, String>, Box<dyn FnOnce() -> Result<T, String> + 'a>>;

pub fn lazy<'a, T>(make: impl FnOnce() -> Result<T, String> + 'a) -> Lazy<'a, T> {
    LazyCell::new(Box::new(make))
}

/// A scene of two kinds, whose pairs `arrange` draws.
pub fn of_kinds<'a>(
    bench: &Bench,
    dim: usize,
    kinds: [Kind; 2],
    arrange: impl FnOnce(Stage) -> Pairs + 'a,
) -> Lazy<'a, Pairs> {
    let random = Random::new(bench.seed(), dim);
    lazy(move || Ok(arrange(Stage::new(Subjects::Kinds(kinds), random, ours::queries::referee))))
}

/// A level, which is loaded once for all its scenes.
pub struct Ground {
    dim: usize,
    seed: u64,
    level: Lazy<'static, Level>,
}

impl Ground {
    pub fn new(bench: &Bench, dim: usize, name: &'static str) -> Self {
        Self { dim, seed: bench.seed(), level: lazy(|| Level::named(name)) }
    }

    /// A scene of `kind` on the level, whose pairs `arrange` draws.
    pub fn scene<'a>(
        &'a self,
        kind: Kind,
        arrange: impl FnOnce(Stage) -> Pairs + 'a,
    ) -> Lazy<'a, Pairs> {
        lazy(move || {
            let subjects = Subjects::OnLevel(kind, self.level.as_ref()?);
            Ok(arrange(Stage::new(
                subjects,
                Random::new(self.seed, self.dim),
                ours::queries::referee,
            )))
        })
    }
}

impl Rival {
    /// Runs the rows `<group>/<query>/<subject>`.
    pub fn race(
        self,
        bench: &mut Bench,
        group: &str,
        queries: &[Query],
        subject: &str,
        scene: &Lazy<Pairs>,
    ) {
        for &query in queries {
            let name = format!("{group}/{}/{subject}", query.name());
            if let Some((race, scene)) = bench.race_on(name, || scene.as_ref()) {
                let (carom, peers) =
                    (ours::queries::pair_query(query, scene), (self.peers)(query, scene));
                race.tolerance(self.tolerance).run(scene.pairs.len(), carom, peers);
            }
        }
    }
}
