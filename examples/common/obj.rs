//! Reads a Wavefront OBJ file as one mesh.

use carom::glam::Vec3;
use carom::prelude::*;
use std::error::Error;
use std::io::Cursor;
use std::path::Path;

pub fn read(path: &Path) -> Result<TriMesh<Vec3>, Box<dyn Error>> {
    let mesh = std::fs::read(path).map_err(Into::into).and_then(|bytes| parse(&bytes));
    Ok(mesh.map_err(|error| format!("{}: {error}", path.display()))?)
}

pub fn parse(bytes: &[u8]) -> Result<TriMesh<Vec3>, Box<dyn Error>> {
    let text = geometry(&encoding_rs::UTF_8.decode(bytes).0)?;
    let mut reader = Cursor::new(&text);
    let loaded = tobj::load_obj_buf(&mut reader, &Default::default(), |_| Ok(Default::default()));
    let (models, _) = loaded.map_err(|error| match error {
        tobj::LoadError::FaceVertexOutOfBounds => {
            "a face names a vertex that does not exist".into()
        }
        _ => {
            let (index, line) =
                text[..reader.position() as usize].lines().enumerate().last().unwrap_or_default();
            format!("line {}: {error} in \"{line}\"", index + 1)
        }
    })?;

    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for tobj::Model { mesh, .. } in models {
        let first = vertices.len() as u32;
        vertices.extend(mesh.positions.chunks_exact(3).map(Vec3::from_slice));
        let mut indices = mesh.indices.iter().map(|index| index + first);
        // The sizes are left out when every face is a triangle.
        let mut sizes = mesh.face_arities.iter();
        while indices.len() > 0 {
            let face = Vec::from_iter(
                indices.by_ref().take(sizes.next().map_or(3, |&size| size as usize)),
            );
            triangles.extend(triangulate(&face, &vertices));
        }
    }
    if triangles.is_empty() {
        Err("there are no faces (lines such as \"f 1 2 3\"); is it an OBJ file?")?;
    }
    Ok(TriMesh::new(&vertices, &triangles)?)
}

/// Only the positions and faces, each on the line where it ends. tobj knows neither continued lines nor all that may
/// follow a position.
fn geometry(text: &str) -> Result<String, String> {
    let (mut kept, mut words) = (String::new(), Vec::new());
    let text = text.replace("\r\n", "\n") + "\n";
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        words.extend(
            line.trim_end_matches('\\')
                .split_whitespace()
                .filter_map(|word| word.split('/').next()),
        );
        if !line.ends_with('\\') {
            match words[..] {
                ["v" | "f", ..] if words.len() < 4 => {
                    return Err(format!(
                        "line {number}: \"{}\" needs three numbers, with spaces between",
                        words[0]
                    ));
                }
                // A fourth number divides the others, and more are a colour.
                ["v", ..] if words.len() > 5 => kept += &words[..4].join(" "),
                ["v" | "f", ..] => kept += &words.join(" "),
                // Skipping a misspelt vertex would shift every later one.
                [word, ..] if word.starts_with(['v', 'f', 'V', 'F']) && !is_keyword(word) => {
                    return Err(format!(
                        "line {number}: expected \"v\" or \"f\" and a space, not \"{word}\""
                    ));
                }
                _ => {}
            }
            words.clear();
        }
        kept.push('\n');
    }
    Ok(kept)
}

fn is_keyword(word: &str) -> bool {
    word.len() > 1 && word.chars().all(char::is_alphabetic)
}

/// A fan would spill out of a concave face, and fill a hole.
fn triangulate(face: &[u32], vertices: &[Vec3]) -> Vec<[u32; 3]> {
    let corners =
        Vec::from_iter(face.iter().map(|&vertex| vertices[vertex as usize].as_dvec3().to_array()));
    let (mut flat, mut picks) = (Vec::new(), Vec::<u32>::new());
    // The mesh will refuse a corner that is not finite, and say so.
    let is_plain = face.len() == 3 || !corners.as_flattened().iter().all(|it| it.is_finite());
    if is_plain || !earcut::utils3d::project3d_to_2d(&corners, corners.len(), &mut flat) {
        return face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]).collect();
    }
    earcut::Earcut::new().earcut(flat, &[], &mut picks);
    picks.as_chunks().0.iter().map(|picks| picks.map(|pick| face[pick as usize])).collect()
}
