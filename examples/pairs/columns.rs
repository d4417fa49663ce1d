//! What a header says about the order of the columns.

pub const AXES: [char; 3] = ['x', 'y', 'z'];
pub const NAME_THEM: &str = "name them minx, miny, maxx and maxy, with minz and maxz in 3D";
const ENDS: [[&str; 2]; 8] = [
    ["min", "max"],
    ["minimum", "maximum"],
    ["lo", "hi"],
    ["low", "high"],
    ["lower", "upper"],
    ["start", "end"],
    ["0", "1"],
    ["1", "2"],
];
/// Either of top and bottom may be the greater.
const SIDES: [&str; 4] = ["left", "bottom", "right", "top"];
const NOT_CORNERS: [&str; 9] =
    ["width", "height", "depth", "size", "extent", "half", "cent", "radius", "length"];

pub struct Columns {
    /// The column of each number of a box: the minimum corner, and then the maximum.
    pub order: Vec<usize>,
    pub has_top_and_bottom: bool,
}

/// The columns, if a header names each corner. Its other columns are then ignored.
pub fn named(header: &[String]) -> Result<Option<Columns>, String> {
    let names = Vec::from_iter(header.iter().map(|field| simplified(field)));
    // A column of just that name is preferred to those whose names hold it.
    let columns = |spellings: &[String]| {
        let all = |fits: fn(&str, &str) -> bool| {
            Vec::from_iter(
                (0..names.len()).filter(|&at| spellings.iter().any(|it| fits(&names[at], it))),
            )
        };
        Some(all(|name, it| name == it))
            .filter(|exact| !exact.is_empty())
            .unwrap_or(all(|name, it| name.contains(it)))
    };
    let column =
        |end: &str, axis: char| columns(&[format!(" {end} {axis} "), format!(" {axis} {end} ")]);
    let corners = ENDS.map(|ends| {
        let axes = &AXES[..2 + usize::from(ends.iter().any(|end| !column(end, 'z').is_empty()))];
        (
            Vec::from_iter(ends.iter().flat_map(|end| axes.iter().map(|&axis| column(end, axis)))),
            false,
        )
    });
    let has_depth = !columns(&[" front ", " back ", " near ", " far "].map(Into::into)).is_empty();
    let sides =
        (!has_depth).then(|| (SIDES.map(|side| columns(&[format!(" {side} ")])).to_vec(), true));
    let mut complete = corners.into_iter().chain(sides).filter(|(found, _)| {
        // One field that holds several names was not split where it should be.
        !found.iter().any(Vec::is_empty) && found[0] != found[1]
    });
    let Some((found, has_top_and_bottom)) = complete.next() else { return Ok(None) };
    let of_z = ENDS.as_flattened().iter().flat_map(|end| column(end, 'z')).next();
    if let Some(column) = of_z.filter(|_| found.len() == 4) {
        return Err(format!(
            "the column {:?} is not named like those of x and y; {NAME_THEM}",
            header[column]
        ));
    }
    match found.iter().find(|columns| columns.len() > 1) {
        Some(twins) => Err(format!(
            "the columns {:?} and {:?} name the same corner",
            header[twins[0]], header[twins[1]]
        )),
        None => Ok(Some(Columns { order: found.concat(), has_top_and_bottom })),
    }
}

/// A column that shows a box to be given in some other way than by its corners.
pub fn not_a_corner(header: &[String]) -> Option<&String> {
    header.iter().find(|field| {
        let name = simplified(field).replace(' ', "");
        ["w", "h", "id", "index", "cx", "dx", "hx"].contains(&name.as_str())
            || NOT_CORNERS.iter().any(|word| name.starts_with(word))
    })
}

/// Lower-case words between spaces: "bboxMinX (m)" is " bbox min x m ".
fn simplified(field: &str) -> String {
    let name = field.replace("Min", " min").replace("Max", " max").to_lowercase();
    let words =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let parted = |word: &str| {
        let is_end = |rest: &&str| ENDS.as_flattened().contains(rest);
        let axis_first =
            word.strip_prefix(AXES).filter(is_end).map(|end| format!(" {} {end}", &word[..1]));
        let axis_last = word
            .strip_suffix(AXES)
            .filter(is_end)
            .map(|end| format!(" {end} {}", &word[end.len()..]));
        axis_first.or(axis_last).unwrap_or(format!(" {word}"))
    };
    words.map(parted).collect::<String>() + " "
}
