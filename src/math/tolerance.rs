//! The crate's numerical tolerances, each with its reason.
//!
//! None is a length. Each is an angle, or a fraction of the shapes or coordinates at hand, which is
//! why results scale exactly. Those named `_ULPS` count units in the last place of the user's
//! scalar. Where several errors add up, the code uses a small multiple of one.

// Touching and rounding

/// Shapes nearer than this fraction of their coordinates touch. It is more than the solvers' own
/// rounding, so shapes that were placed to touch do.
pub(crate) const TOUCHING: f64 = 16.0 * f64::EPSILON;
/// A little more, for the closed forms of rays. However each rounds, one then starts inside wherever `contains_point` holds.
pub(crate) const RAY_TOUCHING: f64 = 1.25 * TOUCHING;
/// Nearer than this fraction of their coordinates, the line between two closest points has lost
/// half of its digits, and is no use as a normal.
pub(crate) const NEAR_CONTACT: f64 = 1.0 / (1u64 << 26) as f64;
/// A quick closed form answers only if its result is clear by this fraction of the coordinates, which
/// is well above its own rounding. Closer calls go to the exact solver, so the two always agree.
pub(crate) const CLEAR_CUT: f64 = 256.0 * TOUCHING;
/// Below this squared sine a triangle is too thin, or a ray too oblique, for a quick closed form.
pub(crate) const CLEAR_CUT_SINE_SQUARED: f64 = 1.0 / 4096.0;
/// The rounding error expected of a user's support function.
pub(crate) const SUPPORT_ULPS: f64 = 4.0;
/// Bounds are padded by this fraction of their coordinates, so that culling never drops a part that
/// the exact test after it would accept.
pub(crate) const BOUNDS_PADDING: f64 = 64.0 * f64::EPSILON;
/// How far to each side of a facet its solid is looked for, as a fraction of its coordinates: clear
/// of rounding, and thinner than any solid that they can describe well.
pub(crate) const INSIDE_PROBE: f64 = 256.0 * f64::EPSILON;

/// A relative error that covers a query's arithmetic in `f64`, but that an `f32` cannot show.
pub(crate) const HIDDEN_IN_F32: f64 = 1024.0 * f64::EPSILON;
/// How far past a child's surface, as a fraction of the coordinates, a ray looks for the next child.
pub(crate) const CHILD_GAP: f64 = 16.0 * TOUCHING;
/// How far past a child's surface a point is tested, to learn whether another child covers it.
pub(crate) const COVERED_SURFACE: f64 = 1024.0 * TOUCHING;
/// A point this near to a child of a posed compound, as a fraction of the coordinates, may touch it in
/// the world though not in the compound's own space. It covers a user's support function in `f32`.
pub(crate) const UNPOSED_DOUBT: f64 = 16.0 * SUPPORT_ULPS * f32::EPSILON as f64;
/// A probe for what covers a face starts so far from the face's edge that it rises from there at only
/// this sine. It then passes under any neighbour that is not flush with the face.
pub(crate) const NUDGE_SINE: f64 = 1.0 / 4096.0;

// Building shapes

/// How far a corner may be from a true rectangle's, as a fraction of the diagonal: enough for
/// corners that were written down with four digits.
pub(crate) const RECTANGLE_FIT: f64 = 1e-3;
/// The same, for the rounding of the largest coordinate.
pub(crate) const RECTANGLE_FIT_ULPS: f64 = 4.0;
/// A scaled coordinate below this could underflow in an exact predicate, so it counts as zero. It
/// is 10⁻¹⁶⁵ of the largest coordinate, which no `f32` can be.
pub(crate) const PREDICATE_UNDERFLOW: f64 = 2e-75;
/// The most that rounding can change a 3 × 3 determinant, as a fraction of the sum of its terms' sizes
/// (Shewchuk, 1997).
pub(crate) const ORIENT3D_ERROR: f64 = 8.0 * f64::EPSILON;
/// A face with less area than this fraction of its squared length needs more than `f64` for its
/// normal.
pub(crate) const SLIVER_FACE: f64 = 1.0 / 1024.0;
/// A hull whose centre is this fraction of its size behind every face has no knife edges, so its
/// planes bound it well in spite of their rounding.
pub(crate) const WELL_CONDITIONED_HULL: f64 = 1.0 / 256.0;
/// Edges or facets within a milliradian of each other are one that rounding has split.
pub(crate) const COPLANAR_COSINE: f64 = 1.0 - 5e-7;
/// A hull's faces are merged only within a quarter of that, since points are put on their common plane.
pub(crate) const ONE_FACE_COSINE: f64 = 1.0 - 5e-7 / 16.0;
/// A face whose vertices are this near another's plane, as a fraction of the coordinates, is part of the
/// same side too. Rounding to `f32` leaves slivers whose normals are far off.
pub(crate) const COPLANAR_HEIGHT: f64 = 4.0 * f32::EPSILON as f64;
/// The most that height may be, as a fraction of the hull's size.
pub(crate) const MAX_COPLANAR_HEIGHT: f64 = 1.0 / 8192.0;
/// Added to each side of a fitted box, as a fraction of the whole, so that flat boxes are compared
/// by their area.
pub(crate) const FLAT_BOX_THICKNESS: f64 = 1e-9;
/// A squared distance within this factor of the squared radius is on the sphere, to rounding.
pub(crate) const ON_SPHERE: f64 = 1.0 + 16.0 * f64::EPSILON;
/// How far below zero rounding may put the weight of a point that a circumcentre does not depend
/// on.
pub(crate) const MIN_CIRCUMCENTER_WEIGHT: f64 = -1e-12;

// Convex pairs

/// With a squared sine below this at its vertex, a triangle's cross product has lost digits.
pub(crate) const SLIVER_SINE_SQUARED: f64 = 1.0 / 256.0;
/// A barycentric weight in GJK that is this far below zero is not just rounded.
pub(crate) const STRAY_WEIGHT: f64 = 1.0 / (1u64 << 20) as f64;
/// Below this squared sine, the closest points of two lines are too uncertain to use.
pub(crate) const PARALLEL_SINE_SQUARED: f64 = 1.0 / (1u64 << 32) as f64;
/// Within this many times [`NEAR_CONTACT`], the direction between closest points is off by more
/// than rounding, and is corrected.
pub(crate) const NOISY_NORMAL_RANGE: f64 = (1u64 << 16) as f64;
/// EPA never reaches a curved surface exactly, so it stops within this fraction of the depth.
pub(crate) const EPA_CURVED_ACCURACY: f64 = 1.0 / (1u64 << 34) as f64;
/// EPA hands over to Newton's method within this many times a cone's precision of the depth. Only a
/// second minimum that is as near could then be missed.
pub(crate) const EPA_HANDOVER: f64 = 256.0;
/// A cone is solved to its scalar's last place, but no finer than this fraction of its radius.
pub(crate) const FINEST_CONE: f64 = 1.0 / (1u64 << 32) as f64;
/// Within this fraction of a rim's radius, a portal nearly always has the right features for Newton's
/// method.
pub(crate) const NEWTON_START: f64 = 1.0 / 256.0;
/// If Newton's method fails, it is tried again from an error that is smaller by this factor.
pub(crate) const NEWTON_RETRY: f64 = 1.0 / 32.0;

/// A normal within this sine of a cone's axis is worth testing as the cap's.
pub(crate) const CAP_SINE: f64 = 0.5;
/// Within this sine of a cone's axis, rounding decides which point of the rim is the support point.
pub(crate) const MIN_RIM_SINE: f64 = 1.0 / (1u64 << 24) as f64;
/// A barycentric weight that is further outside its face than this is wrong, and not just rounded.
pub(crate) const EPA_WEIGHT_ROUNDING: f64 = 1.0 / (1u64 << 40) as f64;
/// Rounding can break EPA's polytope where many vertices are coplanar. It then starts again with a
/// tolerance this many times larger, under which they are plainly coplanar.
pub(crate) const EPA_COARSENING: f64 = 256.0;
/// An iterated normal is well within this sine of the true one, even with a noisy support function.
pub(crate) const REFINE_SINE: f64 = 1.0 / 16.0;
/// A searched normal is within this sine of any edge or face that the true one is at right angles to.
pub(crate) const TIE_SINE: f64 = 1.0 / 4096.0;
/// A refined normal that turns by more than this many times [`NEAR_CONTACT`] needs new witness points.
pub(crate) const REFINE_DRIFT: f64 = 16.0;
/// Witness points are looked for across a gap of this many times [`NEAR_CONTACT`].
pub(crate) const WITNESS_LIFT: f64 = 4.0;
/// How far a curved shape may stick out of a curved one, as a fraction of its own radius. The proof
/// of containment takes time in inverse proportion.
pub(crate) const CURVED_CONTAINMENT: f64 = 1.0 / 4096.0;

// Manifolds

/// A face that is narrower than this fraction of its length is clipped as an edge.
pub(crate) const NEEDLE_FACE: f64 = 1.0 / (1u64 << 24) as f64;
/// Manifold points are on a line if they are this fraction of its length from it.
pub(crate) const NEEDLE_PATCH: f64 = 1.0 / 16384.0;
/// A face that is tilted further than this from the contact plane cannot be the reference face.
pub(crate) const MIN_REFERENCE_COSINE: f64 = 0.7;
/// On a face that is tilted further than this, a height along the normal is too uncertain to use.
pub(crate) const MIN_INCIDENT_COSINE: f64 = 1.0 / 16.0;
/// Sides that are upright to within rounding do not bound a face above or below. So the sides within this
/// fraction of its radius of a point are tested too.
pub(crate) const UPRIGHT_SIDES: f64 = 1.0 / 1024.0;
/// Points within this fraction of the shortest edge have one id, so that ids last under jitter.
pub(crate) const FEATURE_SNAP: f64 = 1.0 / 32.0;
/// A vertex of each shape keeps its own id if they are at least this share of that distance apart.
pub(crate) const DISTINCT_VERTICES: f64 = 1.0 / 8.0;
/// A point that is within this fraction of a manifold's width of the deepest one's depth stands in
/// for it. The deepest place itself would wander under jitter.
pub(crate) const LEVEL_MANIFOLD: f64 = 1.0 / 2048.0;
/// A point of a merged manifold may give way to a deeper one within this fraction of the distance to
/// its nearest neighbour.
pub(crate) const FOOT_RADIUS: f64 = 1.0 / 3.0;
/// The arc of a rim that is sampled is this much wider than the overlap, whose ends it must hold even
/// though the faces are tilted.
pub(crate) const ARC_OVERHANG: f64 = 1.25;
/// Edges at a larger sine than this cross, and touch at one point.
pub(crate) const CROSSING_SINE: f64 = 1.0 / 4.0;
/// Round edges lie along each other where their own normal is within this sine of the manifold's.
pub(crate) const ROUND_EDGE_SINE: f64 = 1.0 / 6.0;
/// Sharp edges lie along each other if they are parallel within this sine: more than `f32` rounding.
pub(crate) const SHARP_EDGE_SINE: f64 = 1.0 / 16384.0;
/// One face or quadrilateral must beat another's area by this factor, so that ties do not flicker.
pub(crate) const REDUCTION_HYSTERESIS: f64 = 1.03;
/// Manifold reduction turns its directions by this angle, less on a thin patch, so that an edge of a
/// regular face that lies along a diagonal has one end that is clearly outermost.
pub(crate) const REDUCTION_SKEW: f64 = 1.0 / 32.0;
/// What `ManifoldCache` promises of the deepest point, as a fraction of the smaller shape's size.
pub(crate) const CACHED_DEPTH_ERROR: f64 = 1.0 / 256.0;
/// A warm start may end this fraction of the coordinates from where a cold one would.
pub(crate) const WARM_START_ERROR: f64 = 16.0 * NEAR_CONTACT;
/// A change of less than this fraction of the smaller shape's half size is too small to matter to a cached
/// manifold. Twice it is still within [`CACHED_DEPTH_ERROR`].
pub(crate) const PERSISTENT_MOTION: f64 = 1.0 / 640.0;
/// Carried manifolds may be off by this fraction, which leaves room for rounding.
pub(crate) const CARRIED_ERROR: f64 = 15.0 / 16.0 * CACHED_DEPTH_ERROR;
/// A cached manifold may last, if a new solve confirms it, until the shapes have moved by this fraction.
pub(crate) const CHECKED_MOTION: f64 = 1.0 / 64.0;
/// That solve must give its normal to about 1/128 of a radian.
pub(crate) const CHECKED_COSINE: f64 = 1.0 - 1.0 / 32768.0;
/// A cached point may slide by this fraction, which is how far off a shape it may be.
pub(crate) const CHECKED_SLIP: f64 = 1.0 / 256.0;
/// An overlap is shallow if it is less than this fraction of the size of what overlaps.
pub(crate) const SHALLOW: f64 = 1.0 / 8.0;
/// A real contact stands in for a hidden one only if it has at least this share of its depth.
pub(crate) const SHOWN_DEPTH: f64 = 1.0 / 3.0;
/// A piece has a manifold's normal where it slopes up from the deepest point by less than this.
pub(crate) const LEVEL_SINE: f64 = 1.0 / 32.0;
/// A ghost contact whose normal is within this cosine (7°) of its facet's may have points on that facet.
pub(crate) const TURNED_COSINE: f64 = 1.0 - 1.0 / 128.0;

// Sweeps

/// How far off a user's coordinates are after being moved and rounded.
pub(crate) const POSITION_ULPS: f64 = 2.0;
/// The least relative error of a position. In `f64`, the solver's own rounding over an earlier and
/// longer sweep counts for more than the user's.
pub(crate) const MIN_POSITION_ERROR: f64 = 16.0 * TOUCHING;
/// How near an iteration gets to a curved surface, as a fraction of the shape's size.
pub(crate) const CURVED_ERROR: f64 = 1.0 / (1u64 << 30) as f64;
/// Motion that heads into a surface by more than this sine goes deeper, however short it is.
pub(crate) const SLIDING_SINE: f64 = 1.0 / 1024.0;
/// Shapes that are together thinner than this many position errors could be rounded through each
/// other, or through an internal edge.
pub(crate) const THIN_SHAPE: f64 = 16.0;
/// Two solids that overlap by up to this many position errors only graze.
pub(crate) const GRAZE_ERRORS: f64 = 3.0;
/// A turning shape that goes this much deeper, as a fraction of its distance from the pivot, only
/// grazes. Conservative advancement needs the room to make progress while in touch.
pub(crate) const ROTATION_GRAZE: f64 = 1.0 / (1u32 << 22) as f64;

// Internal edges

/// A normal may lean into a neighbouring facet by this sine: more than the solvers' error on curved
/// shapes.
pub(crate) const ACTIVE_EDGE_SINE: f64 = 1.0 / 16384.0;
/// A normal belongs to an edge if it is at right angles to it within this sine.
pub(crate) const EDGE_NORMAL_SINE: f64 = 1.0 / 256.0;
/// A probe for the inside of a solid goes this many times as far as a crack may be wide.
pub(crate) const PROBE_WELDS: f64 = 4.0;
/// It keeps this many times its depth from a facet's edges, so it stays within any wedge of over 7°.
pub(crate) const PROBE_INSET: f64 = 8.0;
/// Such probes may miss an overlap of up to this many times the width of a crack.
pub(crate) const UNSEEN_WELDS: f64 = 4.0 * PROBE_WELDS;
/// Along a piece with no inside, it goes this fraction of the way to a vertex.
pub(crate) const PROBE_REACH: f64 = 1.0 / 64.0;
/// The pieces within this fraction of their size of a contact make up the corner that it is at.
pub(crate) const CORNER_RADIUS: f64 = 1.0 / 64.0;
/// A contact that is behind another is hidden by it, unless their normals are within this cosine.
pub(crate) const FACING_COSINE: f64 = 0.7;
/// Normals with at least this cosine are those of one flat surface whose vertices were rounded.
pub(crate) const SAME_NORMAL_COSINE: f64 = 1.0 - 1e-8;
/// A surface carries on from a facet if it is level with it to within this fraction of the depth.
pub(crate) const SAME_SURFACE: f64 = 1.0 / 64.0;
/// How far from a convex piece a solver may put its witness point, as a fraction of the piece's
/// size.
pub(crate) const WITNESS_ERROR: f64 = 1.0 / 65536.0;

// Worlds

/// A search goes this factor past its best hit, so that rounding cannot hide an equal one.
pub(crate) const TIE_MARGIN: f64 = 1.0 + 1e-9;
/// How much farther than its shape rounding may make a box seem.
pub(crate) const BOX_DISTANCE_ULPS: f64 = 8.0;
/// How far past a plane, as a fraction of the numbers at hand, the plane solver's rounding may
/// leave a point.
pub(crate) const PLANE_VIOLATION: f64 = 1e-9;
/// Planes that cross at a smaller sine than this meet nowhere that can be trusted.
pub(crate) const MIN_PLANE_SINE: f64 = 1e-7;

// Characters

/// The least skin that outlasts the rounding of a position.
pub(crate) const SKIN_ULPS: f64 = 8.0;
/// The least relative error that a skin allows for, since the solvers are not exact to `f64`'s last
/// place.
pub(crate) const MIN_MOVER_PRECISION: f64 = 1e-10;
/// A penetration of less than this fraction of the skin is only rounding.
pub(crate) const SKIN_ROUNDING: f64 = 1.0 / 1024.0;
/// A bouncing shape that has kept less than this fraction of its speed has come to rest.
pub(crate) const REST_SPEED: f64 = 1e-9;
/// A fraction of the motion below this comes from the rounding of `up`, and is not meant.
pub(crate) const UP_ROUNDING: f64 = 1e-5;
/// Added to the slope limit, in radians, so that a slope built at the limit is within it.
pub(crate) const SLOPE_ROUNDING: f64 = 1e-3;
/// An edge is a foothold only if its normal faces up by more than this, which a wall's rounding
/// does not.
pub(crate) const MIN_FOOTHOLD_SINE: f64 = 1e-3;
/// A move that runs into a surface at a smaller sine than this was meant to run along it.
pub(crate) const GRAZING_SINE: f64 = 1e-6;
/// Hits on one shape whose normals have a larger cosine than this (under 1°) are reported once.
pub(crate) const SAME_HIT_COSINE: f64 = 0.9999;

// Stored data

/// How far from orthonormal stored axes may be. Axes worked out in `f32` pass, and so do those of a
/// product of a billion poses.
#[cfg(feature = "serde")]
pub(crate) const STORED_AXES_ERROR: f64 = 1e-6;
/// A squared length this near to 1 was normalised before it was stored, and loads unchanged.
#[cfg(feature = "serde")]
pub(crate) const STORED_UNIT_ERROR: f64 = 8.0 * f64::EPSILON;

// Trees and broadphases

/// The relative error of a few `f64` operations, by which a bound is widened so that it stays one.
pub(crate) const FEW_ROUNDINGS: f64 = 4.0 * f64::EPSILON;
/// The relative error of mapping a coordinate to a tree's space and back, which rounds once each
/// way.
pub(crate) const MAPPING_ROUND_TRIP: f64 = 2.0 * f64::EPSILON;
/// The relative padding of every position and time in a slab test: several times what `f32` loses
/// there, and far more than a caller's own test in `f64` does.
pub(crate) const SLAB_PADDING: f64 = 4.0 * f32::EPSILON as f64;
/// The most that `f32` rounding moves a triangle's edge function, for each unit that the edge's
/// ends are from the ray. Vertices lie within 1 of zero, so each is off by 6 units in the last
/// place.
pub(crate) const PACKET_EDGE_ERROR: f32 = 40.0 * f32::EPSILON;
/// The thickest ray that a mesh's ray tree takes, as a fraction of the mesh's size. It fits in the
/// spare of that error, and allows for the rounding of a ray from ten thousand times as far away.
pub(crate) const MAX_RAY_RADIUS: f64 = 1.0 / (1u64 << 26) as f64;
/// The distance to a node is scaled by this, so that a caller's rounding never puts an item nearer.
pub(crate) const DISTANCE_LOWER_BOUND: f64 = 1.0 - 1e-12;
/// The SAH adds this fraction of a box's squared length to its area, so that boxes on a line, which
/// have none, can still be compared.
pub(crate) const SAH_THICKNESS: f32 = 1.0 / 4096.0;
/// A node no wider than this fraction of its coordinates cannot tell its items apart in `f32`.
pub(crate) const UNRESOLVED_NODE: f32 = 16.0 * f32::EPSILON;
/// A node is grown by this fraction of a query shape's size before the two are tested: far more
/// than any solver's tolerance, so that a node is never culled when a box inside it would be
/// accepted.
pub(crate) const CULLING_MARGIN: f64 = 1e-4;

/// The least size of an octree's cube, as a fraction of its coordinates, that still has a centre.
pub(crate) const MIN_CUBE_SIZE: f64 = 4.0 * f64::EPSILON;
