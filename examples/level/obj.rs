//! Reads a Wavefront OBJ file as one mesh.

use crate::common::Outcome;
use carom::glam::Vec3;
use carom::prelude::*;
use std::io::Cursor;
use std::path::Path;

pub fn read(path: &Path) -> Outcome<TriMesh<Vec3>> {
    let text = statements(&decode(&std::fs::read(path)?))?;
    let mut reader = Cursor::new(&text);
    let options =
        tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let loaded = tobj::load_obj_buf(&mut reader, &options, |_| Ok(Default::default()));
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
            let face = indices.by_ref().take(sizes.next().map_or(3, |&size| size as usize));
            triangulate(face.collect(), &vertices, &mut triangles);
        }
    }
    if triangles.is_empty() {
        Err("there are no faces (lines such as \"f 1 2 3\"); is it an OBJ file?")?;
    }
    Ok(TriMesh::new(&vertices, &triangles)?)
}

/// UTF-16 if a byte-order mark says so. Else UTF-8, or any encoding in which numbers are ASCII.
fn decode(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest).into(),
    }
}

/// Only the vertices and faces, each on the line where it ends, without comments, textures or normals.
fn statements(text: &str) -> Outcome<String> {
    let (mut kept, mut statement) = (String::new(), String::new());
    for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        statement += &line.replace('\\', " ");
        if !line.ends_with('\\') {
            let words: Vec<_> =
                statement.split_whitespace().filter_map(|word| word.split('/').next()).collect();
            match words[..] {
                ["f", ..] if words.len() < 4 => {
                    Err(format!("line {}: a face needs three vertices", index + 1))?;
                }
                ["v" | "f", ..] => kept += &words.join(" "),
                // Skipping a misspelt vertex would shift every later one.
                [word, ..] if word.starts_with(['v', 'f', 'V', 'F']) && !is_keyword(word) => {
                    Err(format!(
                        "line {}: expected \"v\" or \"f\" and a space, not \"{word}\"",
                        index + 1
                    ))?;
                }
                _ => {}
            }
            statement.clear();
        }
        kept.push('\n');
    }
    Ok(kept)
}

fn is_keyword(word: &str) -> bool {
    word.len() > 1 && word.chars().all(char::is_alphabetic)
}

/// Cuts a face into triangles by clipping ears, since a fan would spill out of a concave one.
fn triangulate(mut face: Vec<u32>, vertices: &[Vec3], triangles: &mut Vec<[u32; 3]>) {
    let at = |index: u32| vertices[index as usize].as_dvec3();
    let turn = |[a, b, c]: [u32; 3]| (at(b) - at(a)).cross(at(c) - at(a));
    let normal = face.windows(2).map(|edge| turn([face[0], edge[0], edge[1]])).sum();
    while face.len() >= 3 {
        let corner = |i: usize| [0, 1, 2].map(|step| face[(i + step) % face.len()]);
        let is_ear = |&i: &usize| {
            let [a, b, c] = corner(i);
            let is_within = |&p: &u32| {
                ![a, b, c].contains(&p)
                    && [[a, b, p], [b, c, p], [c, a, p]].iter().all(|&t| turn(t).dot(normal) >= 0.0)
            };
            turn([a, b, c]).dot(normal) > 0.0 && !face.iter().any(is_within)
        };
        let ear = (0..face.len()).find(is_ear).unwrap_or(0);
        triangles.push(corner(ear));
        face.remove((ear + 1) % face.len());
    }
}
