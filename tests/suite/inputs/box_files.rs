//! The `pairs` example's reading of files.

use super::reader::read;
use carom::glam::DVec2;
use carom::prelude::*;

#[test]
fn files_are_read_as_people_save_them() {
    let expected = [[0.0, -1.5, 2.0, 3.0], [4.0, 5.0, 6.25, 7.0]];
    let expected = expected.map(|[a, b, c, d]| Aabb::new(DVec2::new(a, b), DVec2::new(c, d)));
    let plain = "0 -1.5 2 3\n4 5 6.25 7\n";
    let texts = [
        plain,
        "  0\t-1.5\t2\t3\r\n\r\n4\t5\t6.25\t7",
        "0 -1.5 2 3\r4 5 6.25 7\r",
        "\u{feff}0, -1.5, 2, 3,\n,,,,\n4,5,625e-2,+7,\n",
        "Level 3 boxes\n\nmin x;min y;max x;max y\n0;-1,5;2;3\n4;5;6,25;7\n",
        "# made today\n\"0\",\"\u{2212}1.5\",\"2\",\"3\"\n4,5,6.25,7 # the door\n",
        "\"0\",\"-1,5\",\"2\",\"3\"\n4,5,\"6,25\",7\n",
        "xmin xmax ymin ymax\n0 2 -1.5 3\n4 6.25 5 7\n",
        "id,x0,y0,x1,y1,note\n1,0,-1.5,2,3,wall\n2,4,5,6.25,7,\n",
        "Level 3\nname\tx0\ty0\tx1\ty1\nCrate 1\t0\t-1.5\t2\t3\nCrate 2\t4\t5\t6.25\t7\n",
        "0 -1.5\t2 3\n4\t5\t6.25 7\n",
        "0 -1.5 2 3 # the \"big door\n4;5;6.25;7\n",
        "# Format: minx maxx miny maxy\n0 2 -1.5 3\n4 6.25 5 7\n",
        "# each line is minx miny [minz] maxx maxy [maxz]\n0 -1.5 2 3\n4 5 6.25 7\n",
        "2024 boxes\nmin(x)|max(x)|min(y)|max(y)\n0|2|-1.5|3\n4|6.25|5|7\n",
        "Boxes in level three\n0,-1.5,2,3\n4,5,6.25,7\nTotal,4,3.5,8.25,10\n",
        "name,#,minx,miny,maxx,maxy,uv_minx\n\"# 2 crate\",1,0,-1.5,2,3,0\nb,2,4,5,6.25,7,sum\n",
        "id, name, boxMinX, boxMinY, boxMaxX, boxMaxY\n1, \"a, b\", 0, -1.5, 2, 3\n2, c, 4, 5, 6.25, 7\n",
        "name,x0_m,y0_m,x1_m,y1_m\na,0,-1.5,2,3\nA Total,0,-1.5,2,3\nb,4,5,6.25,7\nB Total,4,5,6.25,7\nTotal Result,4,3.5,8.25,10\n",
        "name,x0,y0,x1,y1\na,0,-1.5,2,3\nb,4,5,6.25,7\n,4,3.5,8.25,10\n",
        "x2,y2,x1,y1\n2,3,0,-1.5\n6.25,7,4,5\n",
        "min x (m),max x (m),min y (m),max y (m)\n0,2,-1.5,3\n4,6.25,5,7\n",
        "bbox.minx,bbox.maxx,bbox.miny,bbox.maxy\n0,2,-1.5,3\n4,6.25,5,7\n",
        "left,right,bottom,top\n0,2,-1.5,3\n4,6.25,5,7\n",
        "Left,Top,Right,Bottom\n0,-1.5,2,3\n4,5,6.25,7\n",
        "# minx,maxx,miny,maxy\n\n0 2 -1.5 3\n4 6.25 5 7\n",
        "min x   max x   min y   max y\n0 2 -1.5 3\n4 6.25 5 7\n",
        "# four words of prose\n0 -1.5 2 3\n4 5 6.25 7\n",
        "a,b,c,d\n0,-1.5,2,3\n4,5,6.25,7\n",
        "name,minx,miny,maxx,maxy\n,m,m,m,m\n\"Crate; big\",0,-1.5,2,3\n2nd floor,4,5,6.25,7\nTotal,4,3.5,8.25,10\n",
        "#,name,MinX,MinY,MaxX,MaxY\n1,Crate # 2,0,-1.5,2,3\n2,\"two\nlines\",4,5,6.25,7\n",
    ];
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in texts.map(|text| text.as_bytes().to_vec()).into_iter().chain([utf16]) {
        let table = read(&bytes).unwrap();
        assert_eq!((table.dimension, table.boxes()), (2, expected.to_vec()), "{bytes:?}");
    }
}

#[test]
fn what_is_wrong_or_ambiguous_is_refused_with_its_line() {
    for (text, start) in [
        ("title\n\n", "the file has no boxes"),
        ("0 0 1 x\n0 0 1 1", "line 1: \"x\" is not a number"),
        ("0 0 1 1\nthe end", "line 2: \"the\" is not a number"),
        ("0 0 1 1\n\n0 0 0 1 1 1", "line 3: 6 fields, but line 1 has 4"),
        ("0 0 1 1 1", "line 1: 5 fields"),
        ("#REF!,0,1,1\n0,0,1,1", "line 1: \"#REF!\" is not a number"),
        ("minx,miny,maxx,maxy\n0,0,1", "line 2: 3 fields, but line 1 has 4"),
        ("name\tx0\ty0\tx1\ty1\nCrate 1\t\t0\t1\t1", "line 2: a field is empty"),
        ("name,x0,y0,x1,y1\na,#N/A,#N/A,#N/A,#N/A\nb,0,1,2,3", "line 2: \"#N/A\" is not a number"),
        ("left,right,bottom,top,zmin,zmax\n0,1,2,3,4,5", "line 1: the column \"zmin\""),
        ("# minx miny maxx maxy\nx y w h\n0 1 2 3", "line 2: the column \"w\""),
        ("# each line is minx maxx miny maxy\n0 1 2 3", "line 1: this comment"),
        ("# x y w h\n0 1 2 3", "line 1: the column \"w\""),
        ("x0,y0,x1,y1\nyd,yd,yd,yd\n0,1,2,3", "line 2: \"yd\" is not a number"),
        ("0,,0,1,1", "line 1: a field is empty"),
        ("0 0 1 nan", "line 1: \"nan\" is not a finite number"),
        ("title\n0 3 1 2", "line 2: the minimum y, 3, is above the maximum, 2"),
        ("0;0;1,234;2", "line 1: \"1,234\" could have"),
        ("0;0;1,5;2\n0;0;1.234;2", "line 2: \"1.234\" has a point"),
        ("x,y,width,height\n0,0,1,1", "line 1: the column \"width\""),
        ("a,b,c,d\n0,1,2,3", "line 1: the header does not tell"),
        ("name,a,b,c,d\nbox,0,0,1,1", "line 1: the header does not tell"),
        ("a.x0,a.y0,b.x0,x1,y1\n0,0,0,1,1", "line 1: the columns \"a.x0\" and \"b.x0\""),
        ("name,x0,y0,x1,y1\na,,,1,1\nb,0,0,1,1", "line 2: a field is empty"),
        ("name,x0,y0,x1,y1\na,0,0,1,1\nTotal,0,0,5,5", "line 3: this is labelled as a total"),
        ("x0,y0,x1,y1,note\n0,0,1,1,\"big\n0,0,2,2,\n", "line 2: a quote is not closed"),
    ] {
        let message = read(text.as_bytes()).unwrap_err();
        assert!(message.starts_with(start), "{text:?} gave {message:?}");
    }
}

#[test]
fn numbers_that_f32_would_round_are_noticed() {
    assert!(read(b"0.1 0.2 40.3459 1e30").unwrap().fits_f32());
    assert!(!read(b"0 0 1 5400000.125").unwrap().fits_f32());
    assert!(!read(b"0 0 1 1e39").unwrap().fits_f32());
}
