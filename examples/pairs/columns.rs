//! What a header says about the order of the columns.

pub const AXES: [char; 3] = ['x', 'y', 'z'];
const ENDS: [[&str; 2]; 7] = [
    ["min", "max"],
    ["minimum", "maximum"],
    ["lo", "hi"],
    ["low", "high"],
    ["lower", "upper"],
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
    let columns = |spellings: &[String]| {
        Vec::from_iter(
            (0..names.len())
                .filter(|&column| spellings.iter().any(|it| names[column].ends_with(it))),
        )
    };
    let corners = ENDS.map(|ends| {
        let column =
            |end: &str, axis: char| columns(&[format!(" {end} {axis}"), format!(" {axis} {end}")]);
        let axes = &AXES[..2 + usize::from(ends.iter().any(|end| !column(end, 'z').is_empty()))];
        (
            Vec::from_iter(ends.iter().flat_map(|end| axes.iter().map(|&axis| column(end, axis)))),
            false,
        )
    });
    let has_depth = !columns(&[" front", " back", " near", " far"].map(Into::into)).is_empty();
    let sides =
        (!has_depth).then(|| (SIDES.map(|side| columns(&[format!(" {side}")])).to_vec(), true));
    let mut complete =
        corners.into_iter().chain(sides).filter(|(found, _)| !found.iter().any(Vec::is_empty));
    let Some((found, has_top_and_bottom)) = complete.next() else { return Ok(None) };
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

/// Lower-case words with a space before each, and no unit: "bbox.MinX (m)" is " bbox min x".
fn simplified(field: &str) -> String {
    let name = field.split(['(', '[']).next().unwrap_or_default().to_lowercase();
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
    words.map(parted).collect()
}
