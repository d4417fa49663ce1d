//! Every query on two shapes of any kinds. The same code serves 2D and 3D.

use super::spaces::Space;
use super::{Outcome, Scene};
use crate::draw::{self, AMBER, BRIGHT, CORAL, FAINT, LILAC, MINT, SKY};
use carom::prelude::*;
use macroquad::prelude::*;

/// How long a normal is drawn.
const NORMAL: f32 = 55.0;

struct Pair<S: Space> {
    space: S,
    kinds: Vec<(&'static str, Shape<S::V>)>,
    chosen: [usize; 2],
    turns: [Pose<S::V>; 2],
    /// Where A and B are, where A sweeps to, and the ray's two ends.
    places: [S::V; 5],
    /// The place that is being dragged, and where it is from the mouse.
    held: Option<(usize, S::V)>,
    /// The shape that turns.
    selected: usize,
}

pub fn start<S: Space>() -> Outcome<Box<dyn Scene>> {
    let space = S::new();
    let pixels = [(535.0, 400.0), (745.0, 400.0), (1080.0, 560.0), (1170.0, 130.0), (700.0, 380.0)];
    let places = pixels.map(|pixel| space.point(pixel.into()));
    let turns = [space.turn(0.5), space.turn(0.2)];
    Ok(Box::new(Pair {
        space,
        kinds: S::kinds()?,
        chosen: [2, 4],
        turns,
        places,
        held: None,
        selected: 0,
    }))
}

impl<S: Space> Scene for Pair<S> {
    fn help(&self) -> &str {
        S::HELP
    }

    fn frame(&mut self) -> Outcome {
        self.read_input();
        let (a, b, [from, _, to, eye, aim]) = (self.shape(0), self.shape(1), self.places);
        let (space, pixel) = (&self.space, |point| self.space.pixel(point));
        let normal =
            |point, normal, color| draw::arrow(pixel(point), pixel(point + normal * NORMAL), color);
        space.draw(&[(&a, SKY), (&b, AMBER)]);
        draw::note(0, &format!("A  {}", self.kinds[self.chosen[0]].0), SKY);
        draw::note(1, &format!("B  {}", self.kinds[self.chosen[1]].0), AMBER);

        let hit = sweep(&a, to - from, &b);
        let stop = from + (to - from) * hit.map_or(1.0, |hit| hit.fraction);
        let ghost = Posed::new(&a, Pose::from_translation(stop - from));
        ghost.outline(|from, to| draw::line(pixel(from), pixel(to), MINT.with_alpha(0.35)));
        draw::line(pixel(from), pixel(to), MINT.with_alpha(0.35));
        draw::handle(pixel(to), MINT);
        hit.inspect(|hit| normal(hit.point, hit.normal, MINT));
        draw::note(
            4,
            &hit.map_or("sweep  clear".into(), |hit| {
                format!("sweep  hits at {:.0}%", hit.fraction * 100.0)
            }),
            MINT,
        );

        let hit = cast_ray(&Ray::between(eye, aim), &b);
        draw::line(pixel(eye), pixel(aim), LILAC.with_alpha(0.3));
        draw::line(pixel(eye), pixel(hit.map_or(aim, |hit| hit.point)), LILAC);
        [eye, aim].into_iter().for_each(|end| draw::handle(pixel(end), LILAC));
        hit.inspect(|hit| normal(hit.point, hit.normal, LILAC));
        draw::note(
            5,
            &hit.map_or("ray  misses B".into(), |hit| {
                format!("ray  hits B after {:.1}", hit.distance)
            }),
            LILAC,
        );

        if let Some(touch) = contact(&a, &b) {
            draw::line(pixel(touch.point_a), pixel(touch.point_b), CORAL);
            normal(touch.point_b, touch.normal, CORAL);
            draw::note(2, &format!("contact  {:.1} deep", touch.depth), CORAL);
        } else if let Some(nearest) = contact_within(&a, &b, f32::INFINITY) {
            draw::line(pixel(nearest.point_a), pixel(nearest.point_b), FAINT);
            draw::note(2, &format!("distance  {:.1}", distance(&a, &b)), FAINT);
        }

        let mut points = Vec::new();
        manifolds(&a, &b, 0.0, |manifold| {
            points.extend(manifold.points().iter().map(|point| point.point_b))
        });
        points.iter().for_each(|&point| draw::dot(pixel(point), BRIGHT));
        draw::note(3, &format!("manifold points  {}", points.len()), BRIGHT);
        Ok(())
    }
}

impl<S: Space> Pair<S> {
    fn shape(&self, which: usize) -> Posed<S::V, &Shape<S::V>> {
        Posed::new(
            &self.kinds[self.chosen[which]].1,
            self.turns[which].with_translation(self.places[which]),
        )
    }

    fn read_input(&mut self) {
        self.space.follow_mouse();
        let mouse = draw::mouse();
        if is_mouse_button_pressed(MouseButton::Left) {
            let handle =
                (2..5).find(|&place| self.space.pixel(self.places[place]).distance(mouse) < 14.0);
            let shape = (0..2).find(|&which| self.space.is_at(&self.shape(which), mouse));
            self.held =
                handle.or(shape).map(|place| (place, self.places[place] - self.space.point(mouse)));
            self.selected = shape.filter(|_| handle.is_none()).unwrap_or(self.selected);
        }
        if let Some((place, offset)) = self.held.filter(|_| is_mouse_button_down(MouseButton::Left))
        {
            self.places[place] = self.space.point(mouse) + offset;
        }
        self.turns[self.selected] = self.space.turn(draw::turning()) * self.turns[self.selected];
        for (chosen, key) in self.chosen.iter_mut().zip([KeyCode::A, KeyCode::B]) {
            *chosen = (*chosen + usize::from(is_key_pressed(key))) % self.kinds.len();
        }
    }
}
