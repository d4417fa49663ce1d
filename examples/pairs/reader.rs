//! Reads boxes, one a line, from text as people and spreadsheets save it.

use carom::prelude::*;

const AXES: [char; 3] = ['x', 'y', 'z'];
const FORMAT: &str = "a line is the minimum corner and then the maximum: 4 numbers in 2D, 6 in 3D";

/// Valid boxes.
#[derive(Debug)]
pub struct Table {
    pub dimension: usize,
    /// Each box's minimum corner and then its maximum.
    pub numbers: Vec<f64>,
}

impl Table {
    /// `V` must have the table's dimension.
    pub fn boxes<V: Vector>(&self) -> Vec<Aabb<V>> {
        let corner = |numbers: &[f64]| V::from_fn(|axis| V::Scalar::from_f64(numbers[axis]));
        let one = |row: &[f64]| Aabb { min: corner(row), max: corner(&row[V::DIM..]) };
        self.numbers.chunks(2 * V::DIM).map(one).collect()
    }

    /// Whether `f32` keeps every digit that was written, and so gives the same pairs as `f64`.
    pub fn fits_f32(&self) -> bool {
        self.numbers.iter().all(|&number| (number as f32).to_string().parse() == Ok(number))
    }
}

struct Line<'a> {
    number: usize,
    fields: Vec<&'a str>,
}

impl Line<'_> {
    fn fault(&self, reason: String) -> String {
        format!("line {}: {reason}", self.number)
    }

    /// A row of numbers with a slip in it is not a heading, and gets its error.
    fn is_heading(&self) -> bool {
        let is_numeric = |field: &str| {
            let unsigned = field.trim_start_matches(['+', '-', '.', ',']);
            let is_cell_error = field.starts_with('#') && !field.contains(char::is_lowercase);
            is_cell_error
                || unsigned.starts_with(|c: char| c.is_ascii_digit())
                || field.parse::<f64>().is_ok()
        };
        let numeric = self.fields.iter().filter(|field| is_numeric(field)).count();
        let may_be_a_box = matches!(self.fields.len(), 4 | 6) && is_numeric(self.fields[0]);
        numeric < 4 && 2 * numeric + usize::from(may_be_a_box) <= self.fields.len()
    }
}

/// The error is a message for the user.
pub fn read(bytes: &[u8]) -> Result<Table, String> {
    let text = decode(bytes).replace("\r\n", "\n").replace('\u{2212}', "-");
    let lines = (1..).zip(text.split(['\n', '\r']));
    let lines = lines.map(|(number, text)| Line { number, fields: split(text) });
    let lines: Vec<_> = lines.filter(|line| !line.fields.is_empty()).collect();
    let start = lines.iter().position(|line| !line.is_heading());
    let (headings, rows) = lines.split_at(start.ok_or(format!("the file has no boxes; {FORMAT}"))?);

    let header = headings.last().filter(|header| header.fields.len() >= rows[0].fields.len());
    let (model, order) = match header.map_or(Ok(None), column_order)? {
        Some(order) => (header.unwrap_or(&rows[0]), order),
        None => (&rows[0], (0..rows[0].fields.len()).collect()),
    };
    let (width, dimension) = (model.fields.len(), order.len() / 2);
    check_decimal_marks(rows)?;
    let mut numbers = Vec::with_capacity(rows.len() * order.len());
    for line in rows {
        let fields = order.iter().filter_map(|&column| line.fields.get(column));
        let row: Result<Vec<_>, _> = fields.map(|field| number(field)).collect();
        let (row, count) = (row.map_err(|reason| line.fault(reason))?, line.fields.len());
        if row.len() < order.len() || count > width {
            return Err(
                line.fault(format!("{count} fields, but line {} has {width}", model.number))
            );
        }
        if !matches!(row.len(), 4 | 6) {
            return Err(line.fault(format!("{count} fields, but {FORMAT}")));
        }
        for (axis, name) in AXES[..dimension].iter().enumerate() {
            let (min, max) = (row[axis], row[dimension + axis]);
            if min > max {
                let reason = format!("the minimum {name}, {min}, is above the maximum, {max}");
                return Err(line.fault(format!("{reason}; {FORMAT}")));
            }
        }
        numbers.extend(row);
    }
    Ok(Table { dimension, numbers })
}

fn decode(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&Vec::from_iter(bytes.as_chunks().0.iter().copied().map(unit)))
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    }
}

/// The fields of a line, without a comment, quotes, or empty fields at the end.
fn split(line: &str) -> Vec<&str> {
    // The space tells a comment from a spreadsheet's error, such as #REF!.
    let line = line.split("# ").next().unwrap_or_default().trim().trim_end_matches('#');
    // In "0,5 1,5" the spaces separate. In "0, 5, 1, 5" and in "min x,min y" the commas do.
    let is_one_value = |field: &str| {
        field.trim().starts_with(char::is_alphabetic) || !field.trim().contains(char::is_whitespace)
    };
    let separator = [';', ',', '\t'].into_iter().find(|&mark| {
        line.contains(mark)
            && (mark == ';' || line.split(mark).all(|field| is_one_value(&field.replace('"', ""))))
    });
    let mut is_quoted = false;
    let is_separator = |c: char| {
        is_quoted ^= c == '"';
        !is_quoted && separator.map_or(c.is_whitespace(), |separator| c == separator)
    };
    let fields = line.split(is_separator).filter(|field| separator.is_some() || !field.is_empty());
    let mut fields =
        Vec::from_iter(fields.map(|field| field.trim().trim_matches(['"', '\'']).trim()));
    while fields.pop_if(|field| field.is_empty()).is_some() {}
    fields
}

fn number(field: &str) -> Result<f64, String> {
    match field.replace(',', ".").parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        Ok(_) => Err(format!("{field:?} is not a finite number")),
        Err(_) if field.is_empty() => Err("a field is empty".into()),
        Err(_) => Err(format!("{field:?} is not a number")),
    }
}

/// A comma in a field is a decimal mark only if nothing in the file suggests that it groups thousands.
fn check_decimal_marks(rows: &[Line]) -> Result<(), String> {
    let with = |mark: char| {
        let fields =
            rows.iter().flat_map(|line| line.fields.iter().map(move |&field| (line, field)));
        fields.filter(move |(_, field)| field.contains(mark) && number(field).is_ok())
    };
    let may_group = |field: &str| {
        field.trim_start_matches(['+', '-']).split_once(',').is_some_and(|(head, tail)| {
            (1..=3).contains(&head.len()) && !head.starts_with('0') && tail.len() == 3
        })
    };
    let Some((line, field)) = with(',').next() else { return Ok(()) };
    if with(',').all(|(_, field)| may_group(field)) {
        let reason =
            "could have a decimal comma or group thousands; use a decimal point and no groups";
        return Err(line.fault(format!("{field:?} {reason}")));
    }
    with('.').next().map_or(Ok(()), |(other, pointed)| {
        let reason =
            format!("has a point, but {field:?} on line {} has a decimal comma", line.number);
        Err(other.fault(format!("{pointed:?} {reason}; use one decimal mark and no groups")))
    })
}

/// The column of each number of a box, if the header's names tell. Other columns are then ignored.
fn column_order(header: &Line) -> Result<Option<Vec<usize>>, String> {
    const ENDS: [[&str; 2]; 5] =
        [["min", "max"], ["lo", "hi"], ["low", "high"], ["0", "1"], ["1", "2"]];
    const NOT_CORNERS: [&str; 10] =
        ["width", "height", "depth", "size", "extent", "half", "cent", "radius", "length", "index"];
    let simplify = |field: &&str| field.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let names: Vec<_> = header.fields.iter().map(simplify).collect();
    let column = |end: &str, axis: char| {
        let spellings = [format!("{end}{axis}"), format!("{axis}{end}")];
        names.iter().position(|name| spellings.contains(name))
    };
    let order = |ends: [&str; 2]| -> Option<Vec<usize>> {
        let axes = &AXES[..2 + usize::from(ends.iter().any(|end| column(end, 'z').is_some()))];
        ends.iter().flat_map(|end| axes.iter().map(|&axis| column(end, axis))).collect()
    };
    let order = ENDS.into_iter().find_map(order);
    let is_no_corner = |name: &String| {
        ["w", "h", "id", "cx", "dx", "hx"].contains(&name.as_str())
            || NOT_CORNERS.iter().any(|word| name.starts_with(word))
    };
    match names.iter().position(is_no_corner).map(|column| header.fields[column]) {
        Some(field) if order.is_none() => {
            Err(header.fault(format!("the column {field:?} is not a corner; {FORMAT}")))
        }
        _ => Ok(order),
    }
}
