//! carom, live: `cargo run --release --manifest-path examples/playground/Cargo.toml`
//!
//! With `--tour` it shows each scene for a few frames, and ends.

mod camera;
mod draw;
mod scenes;

use draw::{BACKGROUND, BAR, BRIGHT, FAINT, HEIGHT, MARGIN, SKY, STAGE, WIDTH};
use macroquad::miniquad::conf::Conf;
use macroquad::prelude::*;
use scenes::{Outcome, SCENES};

const TOUR_FRAMES: usize = 5;

fn window() -> Conf {
    Conf {
        window_title: "carom".into(),
        window_width: WIDTH as i32,
        window_height: HEIGHT as i32,
        sample_count: 4,
        high_dpi: true,
        ..Default::default()
    }
}

#[macroquad::main(window)]
async fn main() {
    if let Err(error) = run(std::env::args().any(|argument| argument == "--tour")).await {
        eprintln!("{error}");
        std::process::exit(1);
    }
}

async fn run(is_tour: bool) -> Outcome {
    macroquad::text::set_default_font(load_ttf_font_from_bytes(
        epaint_default_fonts::UBUNTU_LIGHT,
    )?);
    let (mut current, mut scene) = (0, SCENES[0].1()?);
    for frame in 0.. {
        clear_background(BACKGROUND);
        set_camera(&draw::canvas());
        scene.frame()?;
        let picked = bars(current, scene.help()).or(is_key_pressed(KeyCode::R).then_some(current));
        let toured = (is_tour && frame % TOUR_FRAMES == 0).then_some(frame / TOUR_FRAMES);
        if is_key_pressed(KeyCode::Escape) || toured == Some(SCENES.len()) {
            break;
        } else if let Some(next) = toured.or(picked) {
            (current, scene) = (next, SCENES[next].1()?);
        }
        next_frame().await;
    }
    Ok(())
}

/// Draws the tabs and the help, and returns the scene that was picked.
fn bars(current: usize, help: &str) -> Option<usize> {
    use KeyCode::*;
    draw_rectangle(0.0, 0.0, WIDTH, STAGE.min.y, BAR);
    draw_rectangle(0.0, STAGE.max.y, WIDTH, HEIGHT - STAGE.max.y, BAR);
    draw::text(help, vec2(MARGIN, HEIGHT - 14.0), BRIGHT);
    draw::text("R: restart      Esc: quit", vec2(WIDTH - 215.0, HEIGHT - 14.0), FAINT);
    let mut picked = None;
    for (index, ((name, _), key)) in
        SCENES.iter().zip([Key1, Key2, Key3, Key4, Key5, Key6, Key7]).enumerate()
    {
        let width = WIDTH / SCENES.len() as f32;
        let tab = Rect::new(index as f32 * width, 0.0, width, STAGE.min.y);
        if index == current {
            draw_rectangle(tab.x, tab.h - 3.0, tab.w, 3.0, SKY);
        }
        draw::text(
            &format!("{}  {name}", index + 1),
            vec2(tab.x + MARGIN, 29.0),
            if index == current { BRIGHT } else { FAINT },
        );
        if is_key_pressed(key)
            || is_mouse_button_pressed(MouseButton::Left) && tab.contains(draw::mouse())
        {
            picked = Some(index);
        }
    }
    picked
}
