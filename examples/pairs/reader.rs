//! Reads boxes, one a line, from text as people and spreadsheets save it.

use super::columns::{self, AXES, Columns};
use super::rows::{Row, SEPARATORS, is_comment, number, rows};
use carom::prelude::*;

const FORMAT: &str = "a line is the minimum corner and then the maximum: 4 numbers in 2D, 6 in 3D";
const NAME_THEM: &str = "name them minx, miny, maxx and maxy, with minz and maxz in 3D";
const TOTALS: [&str; 8] =
    ["total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "somme"];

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

/// The error is a message for the user.
pub fn read(bytes: &[u8]) -> Result<Table, String> {
    let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\u{2212}', "-");
    let lines = Vec::from_iter(text.split(['\n', '\r']));
    let body = Vec::from_iter(lines.iter().map(|&line| if is_comment(line) { "" } else { line }));
    // Any other separator leaves the numbers joined.
    let readings = SEPARATORS.map(|separator| rows(&body, separator));
    let fit = |rows: &Vec<Row>| match rows.iter().filter(|row| row.has_its_numbers_apart()).count()
    {
        0 => (0, rows.iter().map(Row::numbers).sum()),
        count => (count, 0),
    };
    let rows = readings.into_iter().rev().max_by_key(fit).unwrap_or_default();
    rows.iter().try_for_each(Row::check_quotes)?;

    let start = rows
        .iter()
        .position(|row| !row.is_heading())
        .ok_or(format!("the file has no boxes; {FORMAT}"))?;
    let headers = headers(&lines[..rows[start].line - 1], rows[start].fields.len());
    for header in &headers {
        if let Some(columns) =
            columns::named(&header.fields).map_err(|reason| header.fault(reason))?
        {
            let below = rows.iter().skip_while(|row| row.line <= header.line || row.numbers() == 0);
            return table(&Vec::from_iter(below), header, &columns);
        }
    }
    let (rows, width) = (Vec::from_iter(&rows[start..]), rows[start].fields.len());
    let in_order =
        |order: Vec<usize>| table(&rows, rows[0], &Columns { order, has_top_and_bottom: false });
    let by_corners = in_order((0..width).collect());
    let is_header = |row: &&Row| row.fields.len() == width && row.numbers() == 0;
    let Some(header) = headers.iter().find(is_header) else { return by_corners };
    if let Some(field) = columns::not_a_corner(&header.fields) {
        return Err(header.fault(format!("the column {field:?} is not a corner; {NAME_THEM}")));
    }
    // Under names that say nothing, the numbers must rule out minx, maxx, miny, maxy.
    if !matches!(width, 4 | 6)
        || in_order((0..width).step_by(2).chain((1..width).step_by(2)).collect()).is_ok()
    {
        return Err(
            header.fault(format!("the header does not tell the order of the columns; {NAME_THEM}"))
        );
    }
    by_corners
}

/// Each way to read the lines above the boxes as a header, the last line first. It may be in a comment, and have its own
/// separator.
fn headers(lines: &[&str], width: usize) -> Vec<Row> {
    let mut headers = Vec::new();
    for (index, &line) in lines.iter().enumerate().rev() {
        let text = if is_comment(line) { line.trim().trim_start_matches('#') } else { line };
        for mut header in SEPARATORS.into_iter().flat_map(|separator| rows(&[text], separator)) {
            header.line = index + 1;
            // A comment in plain words is taken for a header only if they are the names of corners.
            let is_prose = is_comment(line) && !text.contains([',', ';', '\t']);
            // Between spaces, a name such as "min x" is several fields.
            let words = header.fields.len() / width;
            let joined = (words > 1 && header.fields.len() == words * width).then(|| Row {
                line: header.line,
                fields: header.fields.chunks(words).map(|it| it.join(" ")).collect(),
            });
            let names_corners = |row: &Row| !matches!(columns::named(&row.fields), Ok(None));
            headers.extend(joined.filter(names_corners));
            headers.extend(Some(header).filter(|header| !is_prose || names_corners(header)));
        }
    }
    headers
}

/// No row may have more fields than `widest`.
fn table(rows: &[&Row], widest: &Row, columns: &Columns) -> Result<Table, String> {
    let Columns { order, has_top_and_bottom } = columns;
    let (width, dimension, mut numbers) = (widest.fields.len(), order.len() / 2, Vec::new());
    check_decimal_marks(rows, order)?;
    for row in rows {
        if row
            .fields
            .iter()
            .any(|field| TOTALS.contains(&field.to_lowercase().trim_end_matches(':')))
        {
            check_total(row, order, &numbers)?;
            continue;
        }
        let fields = order.iter().filter_map(|&column| row.fields.get(column));
        let corners: Result<Vec<_>, _> = fields.map(|field| number(field)).collect();
        let (mut corners, count) = (corners.map_err(|reason| row.fault(reason))?, row.fields.len());
        if corners.len() < order.len() || count > width {
            return Err(row.fault(format!("{count} fields, but line {} has {width}", widest.line)));
        } else if !matches!(corners.len(), 4 | 6) {
            return Err(row.fault(format!("{count} fields, but {FORMAT}")));
        } else if *has_top_and_bottom && corners[1] > corners[3] {
            corners.swap(1, 3);
        }
        for (axis, name) in AXES[..dimension].iter().enumerate() {
            let (min, max) = (corners[axis], corners[dimension + axis]);
            if min > max {
                return Err(
                    row.fault(format!("the minimum {name}, {min}, is above the maximum, {max}"))
                );
            }
        }
        numbers.extend(corners);
    }
    if numbers.is_empty() {
        Err(format!("the file has no boxes; {FORMAT}"))
    } else {
        Ok(Table { dimension, numbers })
    }
}

/// A row that is labelled as a total is left out if it adds up the boxes above it. Else it may be a box after all.
fn check_total(row: &Row, order: &[usize], above: &[f64]) -> Result<(), String> {
    let adds_up = |(place, &column): (usize, &usize)| {
        let sum: f64 = above.iter().skip(place).step_by(order.len()).sum();
        row.fields
            .get(column)
            .and_then(|field| number(field).ok())
            .is_none_or(|total| (total - sum).abs() <= 1e-6 * sum.abs().max(1.0))
    };
    match order.iter().enumerate().all(adds_up) {
        true => Ok(()),
        false => Err(row.fault("this is labelled as a total, but is not the sum of the boxes above; remove or rename it".into())),
    }
}

/// A comma in a field is a decimal mark only if nothing in the file suggests that it groups thousands.
fn check_decimal_marks(rows: &[&Row], order: &[usize]) -> Result<(), String> {
    let with = |mark: char| {
        let fields = rows.iter().flat_map(|row| {
            order.iter().filter_map(move |&column| Some((row, row.fields.get(column)?)))
        });
        fields.filter(move |(_, field)| field.contains(mark) && number(field).is_ok())
    };
    let may_group = |field: &str| {
        field.trim_start_matches(['+', '-']).split_once(',').is_some_and(|(head, tail)| {
            (1..=3).contains(&head.len()) && !head.starts_with('0') && tail.len() == 3
        })
    };
    let Some((row, field)) = with(',').next() else { return Ok(()) };
    if with(',').all(|(_, field)| may_group(field)) {
        let reason =
            "could have a decimal comma or group thousands; use a decimal point and no groups";
        return Err(row.fault(format!("{field:?} {reason}")));
    }
    with('.').next().map_or(Ok(()), |(other, pointed)| {
        let reason = format!("has a point, but {field:?} on line {} has a decimal comma", row.line);
        Err(other.fault(format!("{pointed:?} {reason}; use one decimal mark and no groups")))
    })
}
