//! Runs a check on seeded shapes of every kind or pair of kinds, and sums up the faults.
//!
//! `CAROM_CASES=100` runs a hundred times as many cases. `CAROM_KINDS=obb,cone` keeps to those
//! kinds. `CAROM_SEED=…` runs only the case that a report names. `CAROM_FIRST=1000` skips that many
//! rounds, for other seeds.

use crate::long_runs::{cases, setting};
use crate::queries::scene::{KINDS, Kind, Placement, Random, Recipe, Role};
use crate::queries::subject::{Space, Subject};
use carom::glam::DVec3;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The error allowed beyond rounding, as a share of the smaller shape's half size, where exact
/// methods exist,
const FLAT_SLACK: f64 = 1e-6;
/// and with a cylinder, cone or ellipsoid, where the same share of the value is allowed too.
const CURVED_SLACK: f64 = 1e-4;
/// On the lattice, a gap below this share of the largest coordinate is the oracle's own rounding.
pub const EXACT_SLACK: f64 = 1e-13;
const REPORTS_PER_RULE: usize = 3;
/// Seeds that longer runs found faults with. Every check runs them too.
const HARD_SEEDS: &[u64] = &[
    // Thin shapes at a solid's edge or its concave corner, a crease under cover, and a cloud in a huge ball.
    11_004_422_125,
    11_004_732_325,
    11_022_512_524,
    11_000_312_816,
    11_002_532_318,
    11_017_611_211,
    11_000_830_404, // Wires that pass through each other.
    // A thin or buried child, a needle in a notch or through a fan's hub, a point just off a huge facet, a stretched
    // hull in its twin, and a collapsed box on a wire.
    12_021_522_521,
    12_001_322_526,
    12_013_202_922,
    12_002_311_418,
    12_000_912_730,
    12_007_322_929,
    12_005_731_314,
    // Slides along an edge that is all but parallel and past a wire, and a point that starts in a hole's corner.
    13_007_830_204,
    13_006_931_416,
    13_004_322_213,
    // Needles that are a rounding under a floor as they come to a wall, and a point that turns into a solid's side.
    15_004_802_030,
    15_000_202_922,
    15_002_812_813,
    // A way out that a longer one stood for, twin solids, a cloud's corner by a cone, and a needle that passes a wire.
    16_000_302_622,
    16_008_933_030,
    16_018_431_209,
    16_007_431_614,
    1_531_918,      // A surface's corner in a solid's.
    10_000_411_309, // A point on a cone's rim.
    // A ray that grazes a huge box, and rays in the plane of a flat cone.
    67_631_302,
    14_111_314,
    611_314,   // A capsule on the axis of a huge cone.
    8_410_905, // A point or a noisy shape that is within rounding of a cone.
    431_309,
    8_311_409,
    // Needles that slide on each other, and users' shapes that are slivers, graze by a vertex or are concentric.
    2_100_031_404,
    1_302_801_212,
    2_107_821_216,
    2_103_211_115,
    // A point that is just the tolerance away from a ball.
    2_415_620_113,
    // A thin cone that touches a tiny capsule, and a 2D hull with vertices in line.
    930_905,
    5_021_315,
    // Witness points on round shapes: tiny and far away, huge, or with a noisy neighbour.
    26_331_509,
    30_130_827,
    22_631_504,
    28_510_902,
    21_801_416,
    // Thin shapes that cut a solid's corner, enter at a concave edge, or lie on a seam.
    232_406,
    732_417,
    1_221_421,
    1_401_426,
    2_500_423,
    2_200_423,
    4_200_323,
    2_522_114,
    1_631_314,
    2_901_723,
    1_112_813,
    // A compound's half-space under another child, and a turning solid that meets a point.
    2_322_502,
    222_613,
    // Sweeps that start a hair from a box's face or a huge custom shape.
    730_423,
    14_530_112,
    10_931_212,
    // A disc in the middle of a huge cylinder.
    28_211_408,
    // Sweeps that meet at a very small angle, or between shapes with no thickness.
    23_520_406,
    22_730_608,
    20_711_404,
    53_030_214,
    // Sweeps that start a hair from a corner, or deep in a huge cone.
    56_601_403,
    54_210_900,
    50_110_904,
    // Custom shapes that touch exactly, or are huge.
    50_411_208,
    57_210_812,
    69_631_513,
    // Many-sided prisms whose faces rounding has split, from just outside and from deep within.
    113_031_627,
    105_830_227,
    // A cached segment that changes length.
    50_610_405,
    52_410_417,
    // A small shape on a large hull whose faces are nearly in one plane.
    205_811_310,
    205_531_010,
    203_032_702,
    200_331_513,
    200_531_627,
    // Rays that graze a triangle or its edge, and a point on a noisy child of a posed compound.
    631_328,
    52_431_325,
    193_211_319,
    65_701_325,
    // Thin, buried, coinciding and noisy shapes, and grazes of corners.
    400_422,
    402_614,
    412_613,
    522_204,
    702_213,
    721_321,
    810_426,
    811_814,
    931_914,
    1_101_421,
    1_110_028,
    1_310_425,
    1_402_104,
    1_410_426,
    1_410_911,
    1_702_611,
    2_000_023,
    2_121_426,
    2_610_428,
    2_620_422,
    2_912_524,
    4_400_304,
    4_402_213,
    5_312_628,
    5_612_702,
    5_620_523,
    5_821_721,
    6_530_414,
    6_622_602,
    7_502_626,
    7_612_828,
    7_722_021,
    8_000_423,
    8_322_304,
    8_322_317,
    8_332_519,
    8_502_225,
    8_802_626,
    8_822_021,
    8_900_023,
    9_411_424,
    9_822_304,
    11_132_623,
    11_232_813,
    11_532_413,
    11_601_723,
    11_812_325,
    11_930_011,
    12_932_623,
    13_512_428,
    14_712_612,
    16_312_624,
    16_431_210,
    16_522_210,
    19_111_115,
    19_130_211,
    21_831_819,
    21_931_927,
    22_320_422,
    23_332_712,
    30_522_626,
    30_601_312,
    32_220_422,
    32_321_422,
    100_111_726,
    101_331_406,
    101_711_402,
    102_231_327,
    102_322_625,
    102_331_906,
    102_411_011,
    102_632_414,
    102_802_314,
    103_501_114,
    103_702_617,
    104_011_315,
    200_221_422,
    200_620_225,
    201_801_322,
    203_530_828,
    203_630_200,
    205_912_718,
    252_621_303,
    300_601_202,
    301_321_323,
    303_711_725,
    303_820_321,
    400_102_213,
    401_711_913,
    401_831_326,
    401_931_906,
    402_322_213,
    402_632_717,
    402_812_824,
    404_221_512,
    405_410_915,
    407_711_504,
    501_130_511,
    501_510_727,
    501_910_709,
    503_330_614,
    503_702_626,
    504_422_326,
    505_410_908,
    506_901_121,
    510_031_406,
    600_521_526,
    601_022_525,
    602_502_204,
    607_811_128,
    609_802_204,
    702_111_919,
    705_821_322,
    708_902_122,
    711_902_626,
    711_922_626,
    713_602_222,
    801_501_703,
    802_701_706,
    804_221_423,
    605_801_422,
    800_110_226,
    800_332_813,
    800_401_314,
    801_222_527,
    803_111_300,
    805_301_312,
    809_300_625,
    16_201_312,
    // A point at a hull's vertex, a tiny edge seen from afar, a collapsed triangle, and sweeps past a tip.
    915_121_001,
    903_920_227,
    900_600_613,
    905_310_404,
    905_421_716,
    1_101_601_304,
    // Thin shapes in a corner or along an edge of a solid, and small cells far away.
    704_222_606,
    800_431_019,
    801_012_318,
    1_100_532_814,
    1_200_331_426,
    // Deep overlaps whose manifolds have one level point.
    1_200_511_915,
    1_201_512_618,
    1_200_602_113,
    1_201_111_913,
    2_201_602_021,
    2_202_902_513,
    2_202_922_015,
    2_206_622_517,
    2_308_101_306,
    2_600_011_819,
    2_600_102_520,
    2_600_812_301,
    2_600_912_304,
    2_601_000_421,
    2_601_110_418,
    2_601_212_416,
    2_601_602_022,
    2_603_010_426,
    2_603_032_804,
    2_613_132_613,
    // A surface's crumpled rim, a long line through a cell, a point that sinks at a seam, and a huge user's shape.
    2_802_711_918,
    2_811_302_023,
    2_806_912_813,
    2_809_632_316,
    // Creases at a rim or with a margin, touches within rounding of a height field, and a cut-off vertex.
    3_231_824,
    1_702_325,
    512_500,
    21_401_225,
    5_611_804,
    29_831_726,
    17_431_728,
    10_611_826,
    3_101_110_928,
    3_102_402_026,
    3_104_911_809,
    3_105_422_520,
    3_146_811_324,
    3_106_130_204,
    3_107_132_619,
    3_200_001_426,
    // Turning sweeps that start on a solid's facet.
    2_700_201_321,
    2_700_200_422,
    2_700_702_314,
    2_700_312_317,
    2_700_602_522,
    // Rays that start within rounding of a scaled shape, tiles or terrain, and lead away.
    65_121_329,
    279_901_329,
    133_801_330,
    55_221_323,
    196_831_326,
    145_531_328,
    // A stretched shape that is longer than the usual floor.
    3_301_321_329,
    // A segment beside tiles that are stretched 10¹⁹ times one way.
    2_403_004,
    // Faces in creases, which must be as deep with any margin and for any query.
    5_000_102_523,
    5_001_321_425,
    5_009_202_521,
    6_000_112_625,
    6_021_922_225, // A buried segment whose middle is at a notch.
    6_016_711_906, // A triangle that cuts a corner off a mesh along its edges.
    6_000_331_316, // A warm start that ends in a sliver.
    7_005_231_826, // A triangle that cuts into a height field along its edges.
    8_003_631_930, // A vertex that is nudged into a pocket.
    8_022_902_522, // A buried polygon with a hole.
    8_022_810_430, // A segment whose tip is deep, past a crease.
    8_019_622_226, // A polyline that runs through a polygon from vertex to vertex.
    8_129_131_326, // A point within the rounding of a huge triangle.
    8_006_631_329, // A point that slides past a user's needle.
    9_001_933_019, // Two dented meshes, whose corners meet only as hulls.
    7_001_911_919, // Two solid meshes that coincide.
    7_023_431_504, // A segment on a huge rounded cylinder.
    7_006_312_518, // A compound with tiles in it, through a surface.
    7_096_031_326, // A point within the rounding of one huge triangle, and nearer to the next.
    7_008_400_412, // A sweep through the tip of a user's thin shape.
    6_160_821_301, // A ray that starts at the very limit of touching.
    5_006_810_910, // A flat cone that rounding turns.
    // A vertex on a long segment, where a whole arc of directions ties.
    5_001_331_214,
    2_304_830_614,
    2_404_630_612,
    2_802_330_612,
];

/// A broken rule, and the values that show it.
pub struct Fault(pub &'static str, pub String);

pub type Checked = Result<(), Fault>;

/// Returns a [`Fault`] with the rule and the listed values unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $rule:literal $(, $value:expr)* $(,)?) => {
        let holds: bool = $holds;
        if !holds {
            let values: &[String] = &[$(format!("{} = {:?}", stringify!($value), $value)),*];
            return Err($crate::queries::runner::Fault($rule, values.join("\n    ")));
        }
    };
}
pub(crate) use ensure;

/// Two shapes, and the errors that are allowed for them.
#[derive(Debug)]
pub struct Case {
    pub space: Space,
    pub placement: Placement,
    pub a: Subject,
    pub b: Subject,
}

impl Case {
    pub fn new(space: Space, placement: Placement, [a, b]: &[Recipe; 2]) -> Self {
        Self { space, placement, a: Subject::new(space, a), b: Subject::new(space, b) }
    }

    pub fn with_a(&self, a: &Recipe) -> Self {
        Self::new(self.space, self.placement, &[a.clone(), self.b.recipe.clone()])
    }

    /// About half the size of the smaller shape.
    pub fn size(&self) -> f64 {
        self.placement.scale
    }

    /// About the largest coordinate.
    pub fn magnitude(&self) -> f64 {
        let of = |shape: &Subject| {
            let numbers = shape.recipe.numbers(self.space.dim()).into_iter();
            numbers
                .filter(|(role, _)| *role != Role::Unitless)
                .fold(0.0, |most, (_, x)| x.abs().max(most))
        };
        of(&self.a).max(of(&self.b)) + self.size() * self.placement.ratio
    }

    pub fn rounding(&self) -> f64 {
        self.space.rounding() * self.magnitude()
    }

    /// The error allowed in a length that should be `value`.
    pub fn slack(&self, value: f64) -> f64 {
        let value = if value.is_finite() { value.abs() } else { 0.0 };
        let method = match self.a.recipe.is_curved() || self.b.recipe.is_curved() {
            true => CURVED_SLACK * (self.size() + value),
            false => FLAT_SLACK * self.size(),
        };
        method + self.rounding() + self.space.rounding() * value
    }

    /// If both shapes are on the lattice, the gap below which they touch exactly.
    pub fn exact_slack(&self) -> Option<f64> {
        let is_exact = |shape: &Subject| shape.recipe.is_exact(self.space.dim());
        (is_exact(&self.a) && is_exact(&self.b)).then(|| EXACT_SLACK * self.magnitude())
    }

    pub fn is_convex(&self) -> bool {
        self.a.recipe.is_convex() && self.b.recipe.is_convex()
    }

    pub fn is_unit(&self, normal: DVec3) -> bool {
        (normal.length() - 1.0).abs() <= self.space.rounding()
    }
}

pub type Check = fn(&Case, &mut Random) -> Checked;

/// Runs `check` on `count` cases of each ordered pair of kinds, in each space.
pub fn for_every_pair(count: u64, check: Check) {
    run(count, check, |_, _| true);
}

/// Runs `check` on `count` cases of each kind as `b`, in each space, with a point as `a`.
pub fn for_every_kind(count: u64, check: Check) {
    run(count, check, |a, _| a.name == "point");
}

fn run(count: u64, check: Check, wanted: fn(&Kind, &Kind) -> bool) {
    let (only_kinds, only_seed) = (std::env::var("CAROM_KINDS").ok(), setting("CAROM_SEED"));
    let is_chosen = |kind: &Kind| {
        only_kinds.as_ref().is_none_or(|names| names.split(',').any(|name| name == kind.name))
    };

    let rounds = match only_seed {
        Some(seed) => seed / 100_000..seed / 100_000 + 1,
        None => cases(count),
    };
    let (mut faults, mut total) = (BTreeMap::<_, Vec<_>>::new(), 0);
    for (space, s) in Space::ALL.into_iter().zip(0..) {
        let kinds = KINDS.iter().zip(0..);
        let kinds = kinds.filter(|(kind, _)| kind.dims.contains(&space.dim()) && is_chosen(kind));
        let pairs = kinds.clone().flat_map(|a| kinds.clone().map(move |b| (a, b)));
        for ((a, i), (b, j)) in pairs.filter(|(a, b)| wanted(a.0, b.0)) {
            let pair = s * 10_000 + i * 100 + j;
            let is_extra =
                |seed: &u64| seed % 100_000 == pair && !rounds.contains(&(seed / 100_000));
            let seeds = rounds
                .clone()
                .map(|round| round * 100_000 + pair)
                .chain(HARD_SEEDS.iter().copied().filter(is_extra));
            for seed in seeds.filter(|&seed| only_seed.is_none_or(|only| only == seed)) {
                total += 1;
                if let Some((rule, report)) = run_case(space, [*a, *b], seed, check) {
                    faults
                        .entry(rule)
                        .or_default()
                        .push((format!("{}/{}", a.name, b.name), report));
                }
            }
        }
    }
    assert!(total > 0, "the settings leave no case to run");
    assert!(faults.is_empty(), "of {total} cases:\n{}", summary(faults));
}

fn run_case(
    space: Space,
    kinds: [Kind; 2],
    seed: u64,
    check: Check,
) -> Option<(&'static str, String)> {
    let mut random = Random::new(seed, space.dim());
    let placement = Placement::any(&mut random);
    let pair = placement.pair(kinds, &mut random);
    let checked =
        catch_unwind(AssertUnwindSafe(|| check(&Case::new(space, placement, &pair), &mut random)));
    let Fault(rule, values) =
        checked.unwrap_or(Err(Fault("nothing panics", String::new()))).err()?;
    let [a, b] = pair.map(|recipe| recipe.map(space.dim(), |_, number| space.round(number)));
    let inputs = format!("CAROM_SEED={seed} {space:?} {placement:?}\n    a = {a:?}\n    b = {b:?}");
    Some((rule, format!("  {inputs}\n    {values}\n")))
}

/// For each rule, the kinds that broke it and the cases that are shortest to write down.
fn summary(faults: BTreeMap<&str, Vec<(String, String)>>) -> String {
    let reports = setting("CAROM_REPORTS").map_or(REPORTS_PER_RULE, |count| count as usize);
    let mut text = String::new();
    for (rule, mut cases) in faults {
        let mut counts = BTreeMap::<_, usize>::new();
        cases.iter().for_each(|(kinds, _)| *counts.entry(kinds.clone()).or_default() += 1);
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts.truncate(8);
        writeln!(text, "{} break \"{rule}\", most of all {counts:?}", cases.len()).unwrap();
        cases.sort_by_key(|(_, report)| report.len());
        text.extend(cases.into_iter().take(reports).map(|(_, report)| report));
    }
    text
}
