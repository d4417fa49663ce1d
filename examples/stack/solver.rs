//! Rigid bodies by sequential impulses, with warm starting, substeps and soft contacts.

// Those of any version of glam will do.
use super::{Mat3A, Quat, Vec3, Vec3A};
use carom::Error;
use carom::prelude::*;

pub const STEPS_PER_SECOND: u32 = 60;
const SUBSTEPS: u32 = 4;
const SUBSTEP: f32 = 1.0 / (STEPS_PER_SECOND * SUBSTEPS) as f32;
const GRAVITY: Vec3A = Vec3A::new(0.0, -9.81, 0.0);

/// Shapes this near have a manifold, so that the solver can stop them as they meet. It grows with speed.
const MARGIN: f32 = 0.02;
/// Each point is a damped spring, with this frequency in radians a second and this damping ratio.
/// A stiffer one needs more substeps.
const FREQUENCY: f32 = 190.0;
const DAMPING: f32 = 10.0;
/// The spring in an implicit step: the speed at which it undoes each unit of overlap, and the share
/// of its impulse that it lets go.
const PUSH_RATE: f32 = FREQUENCY / (2.0 * DAMPING + SUBSTEP * FREQUENCY);
const SOFTNESS: f32 = 1.0 / (1.0 + SUBSTEP * FREQUENCY * (2.0 * DAMPING + SUBSTEP * FREQUENCY));

/// Bodies, each with its shape in the world under its index.
pub struct Simulation {
    pub world: CollisionWorld<Vec3, usize>,
    pub bodies: Vec<Body>,
    friction: f32,
    /// Those of the last step, whose impulses are nearly right for the next.
    constraints: Vec<Constraint>,
}

impl Simulation {
    pub fn new(friction: f32) -> Self {
        Self { world: CollisionWorld::new(), bodies: Vec::new(), friction, constraints: Vec::new() }
    }

    pub fn add_static(&mut self, shape: Shape<Vec3>) -> Result<(), Error> {
        self.world.insert_static(self.bodies.len(), shape)?;
        self.bodies.push(Body { inverse_inertia: Mat3A::ZERO, ..Body::default() });
        Ok(())
    }

    /// Adds a solid whose centroid is at its own origin.
    pub fn add(&mut self, shape: Shape<Vec3>, position: Vec3, rotation: Quat) -> Result<(), Error> {
        let (key, mass) = (self.bodies.len(), shape.mass_properties(1.0));
        self.world.insert(key, shape)?;
        self.world.set_pose(key, Pose::from_quat(position, rotation))?;
        self.world.set_margin(key, Some(MARGIN))?;
        self.bodies.push(Body {
            position: position.into(),
            rotation,
            inverse_mass: 1.0 / mass.mass,
            inverse_inertia: Mat3A::from_cols_array_2d(&mass.inertia_tensor()).inverse(),
            ..Body::default()
        });
        Ok(())
    }

    pub fn step(&mut self) -> Result<(), Error> {
        self.world.update();
        self.constraints = self.new_constraints();
        let Self { world, bodies, friction, constraints } = self;
        for _ in 0..SUBSTEPS {
            for body in bodies.iter_mut().filter(|body| body.inverse_mass > 0.0) {
                body.velocity += GRAVITY * SUBSTEP;
            }
            constraints.iter().for_each(|constraint| constraint.warm_start(bodies));
            constraints.iter_mut().for_each(|constraint| constraint.solve(bodies, *friction));
            constraints.iter_mut().for_each(|constraint| constraint.advance(bodies));
            bodies.iter_mut().for_each(Body::advance);
        }
        // A slow body may be struck, and then go as far in a step as the fastest.
        let speed = bodies.iter().map(|body| body.velocity.length()).fold(0.0, f32::max);
        // A new margin empties a pair's cache, so it goes up in doublings.
        let margin =
            MARGIN * (speed / STEPS_PER_SECOND as f32 / MARGIN).max(1.0).log2().ceil().exp2();
        bodies.iter().enumerate().try_for_each(|(key, body)| {
            world.set_margin(key, (body.inverse_mass > 0.0).then_some(margin))?;
            world.set_pose(key, Pose::from_quat(body.position.into(), body.rotation))
        })
    }

    /// One for each contact point. A point that was there in the last step keeps its impulse.
    fn new_constraints(&self) -> Vec<Constraint> {
        let inertias: Vec<_> = self.bodies.iter().map(Body::world_inverse_inertia).collect();
        let mut constraints = Vec::with_capacity(self.constraints.len());
        // Pairs come in the world's order, which is that of these keys, so one pass matches them.
        let mut old_pairs = self.constraints.chunk_by(|a, b| a.pair == b.pair).peekable();
        for (a, b, manifolds) in self.world.manifolds() {
            while old_pairs.next_if(|old| old[0].pair < [a, b]).is_some() {}
            let old = old_pairs.next_if(|old| old[0].pair == [a, b]).unwrap_or_default();
            for manifold in manifolds {
                let normal = Vec3A::from(manifold.normal);
                let (tangent, bitangent) = normal.any_orthonormal_pair();
                for &ManifoldPoint { point_a, point_b, depth, id, .. } in manifold.points() {
                    // One corner may touch two patches, which their normals tell apart.
                    let same = old.iter().find(|c| c.id == id && c.rows[0].axis.dot(normal) > 0.99);
                    let impulse = same.map_or(Vec3A::ZERO, Constraint::impulse);
                    let at = point_a.midpoint(point_b).into();
                    let sides = [(&self.bodies[a], &inertias[a]), (&self.bodies[b], &inertias[b])];
                    let row = |axis| Row::new(sides, at, axis, impulse);
                    let rows = [row(normal), row(tangent), row(bitangent)];
                    constraints.push(Constraint { pair: [a, b], id, depth, rows });
                }
            }
        }
        constraints
    }
}

/// Its position is its centre of mass.
#[derive(Default)]
pub struct Body {
    pub position: Vec3A,
    pub rotation: Quat,
    pub velocity: Vec3A,
    pub spin: Vec3A,
    /// Zero for a static body, as is the inertia, which is on the body's own axes.
    inverse_mass: f32,
    inverse_inertia: Mat3A,
}

impl Body {
    fn world_inverse_inertia(&self) -> Mat3A {
        let axes = Mat3A::from_quat(self.rotation);
        axes * self.inverse_inertia * axes.transpose()
    }

    fn advance(&mut self) {
        self.position += self.velocity * SUBSTEP;
        let turn = Quat::from_scaled_axis((self.spin * SUBSTEP).into());
        self.rotation = (turn * self.rotation).normalize();
    }
}

/// Keeps two bodies from going deeper, or slipping, at one point.
struct Constraint {
    pair: [usize; 2],
    id: u32,
    depth: f32,
    /// Along the normal, and then along two tangents.
    rows: [Row; 3],
}

impl Constraint {
    fn impulse(&self) -> Vec3A {
        self.rows.iter().map(|row| row.axis * row.impulse).sum()
    }

    fn warm_start(&self, bodies: &mut [Body]) {
        let [a, b] = self.bodies(bodies);
        self.rows.iter().for_each(|row| row.apply(a, b, row.impulse));
    }

    fn solve(&mut self, bodies: &mut [Body], friction: f32) {
        let ([a, b], [normal, tangents @ ..]) = (self.bodies(bodies), &mut self.rows);
        // If there is a gap, the bodies may close it, but go no farther.
        let (rate, softness) =
            if self.depth < 0.0 { (1.0 / SUBSTEP, 0.0) } else { (PUSH_RATE, SOFTNESS) };
        let push = normal.impulse_for(a, b, rate * self.depth) * (1.0 - softness);
        normal.set_impulse(a, b, push.max(0.0));
        let grip = friction * normal.impulse;
        for tangent in tangents {
            let stop = tangent.impulse_for(a, b, 0.0);
            tangent.set_impulse(a, b, stop.clamp(-grip, grip));
        }
    }

    /// Follows the bodies through a substep, so that one manifold serves the whole step.
    fn advance(&mut self, bodies: &[Body]) {
        let [a, b] = self.pair;
        self.depth -= self.rows[0].speed(&bodies[a], &bodies[b]) * SUBSTEP;
    }

    fn bodies<'a>(&self, bodies: &'a mut [Body]) -> [&'a mut Body; 2] {
        let (before, after) = bodies.split_at_mut(self.pair[1]);
        [&mut before[self.pair[0]], &mut after[0]]
    }
}

/// One direction at a contact point. Its impulse pushes `a` along it, and `b` the other way.
struct Row {
    axis: Vec3A,
    /// For each body, the torque of a unit impulse, and the spin that it causes.
    torques: [Vec3A; 2],
    spins: [Vec3A; 2],
    /// The impulse that changes the speed along the axis by one.
    mass: f32,
    /// What it applies in each substep.
    impulse: f32,
}

impl Row {
    /// Each side is a body and its inverse inertia on the world's axes.
    fn new(sides: [(&Body, &Mat3A); 2], at: Vec3A, axis: Vec3A, impulse: Vec3A) -> Self {
        let [(a, inertia_a), (b, inertia_b)] = sides;
        let torques = [(at - a.position).cross(axis), (at - b.position).cross(axis)];
        let spins = [*inertia_a * torques[0], *inertia_b * torques[1]];
        let turning = torques[0].dot(spins[0]) + torques[1].dot(spins[1]);
        let mass = 1.0 / (a.inverse_mass + b.inverse_mass + turning);
        Self { axis, torques, spins, mass, impulse: impulse.dot(axis) }
    }

    /// How fast `a` moves along the axis, as seen from `b`.
    fn speed(&self, a: &Body, b: &Body) -> f32 {
        let turning = self.torques[0] * a.spin - self.torques[1] * b.spin;
        (self.axis * (a.velocity - b.velocity) + turning).element_sum()
    }

    /// The whole impulse that would bring the speed to `target`.
    fn impulse_for(&self, a: &Body, b: &Body, target: f32) -> f32 {
        self.impulse + (target - self.speed(a, b)) * self.mass
    }

    fn set_impulse(&mut self, a: &mut Body, b: &mut Body, impulse: f32) {
        self.apply(a, b, impulse - self.impulse);
        self.impulse = impulse;
    }

    fn apply(&self, a: &mut Body, b: &mut Body, impulse: f32) {
        a.velocity += self.axis * (impulse * a.inverse_mass);
        b.velocity -= self.axis * (impulse * b.inverse_mass);
        a.spin += self.spins[0] * impulse;
        b.spin -= self.spins[1] * impulse;
    }
}
