//! Each broadphase on the same drifting boxes, with its cells or nodes.

use super::{Outcome, Scene};
use crate::draw::{self, BACKGROUND, BRIGHT, CORAL, FAINT, SKY, STAGE};
use carom::prelude::*;
use macroquad::{prelude::*, rand::gen_range};

const FIELD: Aabb<Vec2> = Aabb {
    min: vec2(290.0, STAGE.min.y + 20.0),
    max: vec2(STAGE.max.x - 20.0, STAGE.max.y - 20.0),
};

/// Takes the boxes, marks those that overlap, and returns the number of pairs and the seconds that it took.
type Finder = Box<dyn FnMut(&[Aabb<Vec2>], &mut [bool]) -> Outcome<(usize, f64)>>;
type Build = fn() -> Finder;

const KINDS: [(&str, Build); 5] = [
    ("Quadtree", || finder(Quadtree::new())),
    ("Bvh", || finder(Bvh::new())),
    ("Grid", || finder(Grid::new())),
    ("SweepAndPrune", || finder(SweepAndPrune::new())),
    ("BruteForce", || finder(BruteForce::new())),
];

/// The five share one trait.
fn finder(mut broadphase: impl Broadphase<Vec2, usize> + 'static) -> Finder {
    let mut handles = Vec::new();
    Box::new(move |boxes, overlaps| {
        let (start, mut pairs) = (get_time(), 0);
        for (index, &bounds) in boxes.iter().enumerate() {
            match handles.get(index) {
                Some(&handle) => broadphase.update(handle, bounds)?,
                None => handles.push(broadphase.insert(bounds, index)?),
            }
        }
        broadphase
            .for_each_pair(|&a, &b| (overlaps[a], overlaps[b], pairs) = (true, true, pairs + 1));
        let seconds = get_time() - start;
        broadphase
            .outline(|from, to| draw_line(from.x, from.y, to.x, to.y, 1.0, FAINT.with_alpha(0.4)));
        Ok((pairs, seconds))
    })
}

struct Broadphases {
    kind: usize,
    finder: Finder,
    boxes: Vec<Aabb<Vec2>>,
    velocities: Vec<Vec2>,
    /// A running mean.
    seconds: Option<f64>,
}

pub fn start() -> Outcome<Box<dyn Scene>> {
    Ok(Box::new(Broadphases::new(0, 1000)))
}

impl Broadphases {
    fn new(kind: usize, count: usize) -> Self {
        let any = |reach: f32| vec2(gen_range(-reach, reach), gen_range(-reach, reach));
        let half_size = Vec2::splat(100.0 / (count as f32).sqrt());
        // They start crowded in the middle, so that the cells differ in size.
        let boxes = (0..count).map(|_| {
            Aabb::from_center(
                FIELD.center() + FIELD.half_extents() * (any(0.5) + any(0.5)),
                half_size,
            )
        });
        let velocities = (0..count).map(|_| any(25.0)).collect();
        Self { kind, finder: KINDS[kind].1(), boxes: boxes.collect(), velocities, seconds: None }
    }
}

impl Scene for Broadphases {
    fn help(&self) -> &str {
        "B: another broadphase      Up, Down: twice or half as many boxes"
    }

    fn frame(&mut self) -> Outcome {
        let count = self.boxes.len();
        match get_last_key_pressed() {
            Some(KeyCode::B) => *self = Self::new((self.kind + 1) % KINDS.len(), count),
            Some(KeyCode::Up) => *self = Self::new(self.kind, (count * 2).min(32_000)),
            Some(KeyCode::Down) => *self = Self::new(self.kind, (count / 2).max(125)),
            _ => {}
        }
        for (bounds, velocity) in self.boxes.iter_mut().zip(&mut self.velocities) {
            let inward = closest_point(&FIELD, bounds.center()) - bounds.center();
            *velocity =
                inward.try_normalize().map_or(*velocity, |normal| bounce(*velocity, normal, 1.0));
            *bounds = Aabb::from_center(
                bounds.center() + *velocity * draw::seconds(),
                bounds.half_extents(),
            );
        }

        let mut overlaps = vec![false; self.boxes.len()];
        let (pairs, seconds) = (self.finder)(&self.boxes, &mut overlaps)?;
        for (Aabb { min, max }, overlaps) in self.boxes.iter().zip(overlaps) {
            draw_rectangle(
                min.x,
                min.y,
                max.x - min.x,
                max.y - min.y,
                if overlaps { CORAL } else { SKY },
            );
        }
        let mean = *self
            .seconds
            .insert(self.seconds.map_or(seconds, |mean| mean + 0.2 * (seconds - mean)));
        draw_rectangle(0.0, 0.0, FIELD.min.x - 20.0, draw::HEIGHT, BACKGROUND);
        for (kind, (name, _)) in KINDS.iter().enumerate() {
            draw::note(kind, name, if kind == self.kind { BRIGHT } else { FAINT.with_alpha(0.6) });
        }
        draw::note(6, &format!("{} boxes", self.boxes.len()), SKY);
        draw::note(7, &format!("{pairs} pairs"), CORAL);
        draw::note(8, &format!("{:.3} ms to move and pair", mean * 1e3), BRIGHT);
        Ok(())
    }
}
