//! The examples' reading of OBJ files.

#[path = "../../../examples/common/obj.rs"]
#[expect(dead_code, reason = "the tests have no files")]
mod obj;

fn area(bytes: &[u8]) -> f32 {
    let mesh = obj::parse(bytes).unwrap();
    let triangles = (0..).map_while(|index| mesh.triangle(index));
    triangles.map(|it| (it.b - it.a).cross(it.c - it.a).length() / 2.0).sum()
}

#[test]
fn files_are_read_as_exporters_write_them() {
    // A dart, which a fan from its first corner would spill out of.
    let plain = "v 4 0 0\nv 1 1 0\nv 0 4 0\nv 0 0 0\nf 1 2 3 4\n";
    let texts = [
        plain.into(),
        format!("\u{feff}# caf\u{e9}\nmtllib none.mtl\no a b\n{plain}l 1 2\n")
            .replace('\n', "\r\n"),
        plain.replace('\n', "\r").replace(' ', "\t"),
        plain.replace(" 0\n", " 0 1 0.5 0.5 1\n"),
        plain.replace("v 4 0 0", "v 8 0 0 2"),
        plain.replace("1 2 3 4\n", "-4/7/7 -3//1 \\\n -2/1 -1 \\"),
    ];
    texts.iter().for_each(|text| assert_eq!(area(text.as_bytes()), 4.0, "{text:?}"));
    assert_eq!(
        area(&Vec::from_iter(format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_be_bytes))),
        4.0
    );
}

#[test]
fn a_hole_stays_open_whether_or_not_its_bridge_repeats_its_vertices() {
    let corners = "v 0 0 0\nv 3 0 0\nv 3 0 3\nv 0 0 3\nv 1 0 1\nv 1 0 2\nv 2 0 2\nv 2 0 1\nv 0 0 0\nv 1 0 1\n";
    for face in ["f 1 2 3 4 1 5 6 7 8 5", "f 1 2 3 4 9 5 6 7 8 10"] {
        assert_eq!(area(format!("{corners}{face}").as_bytes()), 8.0, "{face}");
    }
}

#[test]
fn what_is_wrong_is_refused_with_its_cause() {
    for (text, start) in [
        ("solid cube\nendsolid", "there are no faces"),
        ("v 0 0 0\nv 0,5 1 1\n", "line 2: "),
        ("v 0 0 0\nv 1 0 0\nv nan 1 0\nv 0 1 0\nf 1 2 3 4", "at index 2: vertex is NaN"),
        ("v 0,0,0\n", "line 1: \"v\" needs three numbers"),
        ("\nv0 0 0\n", "line 2: expected \"v\""),
        ("v 0 0 0\nf 1 2 3\n", "a face names a vertex"),
    ] {
        let message = obj::parse(text.as_bytes()).unwrap_err().to_string();
        assert!(message.starts_with(start), "{text:?} gave {message:?}");
    }
}
