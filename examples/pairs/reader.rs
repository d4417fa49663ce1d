//! Reads boxes, one a line, from text as people and spreadsheets save it.

use super::columns::{self, AXES, Columns, NAME_THEM};
use super::rows::{Row, SEPARATORS, is_comment, number, rows, separator_of, without_comment};
use super::totals::Totals;
use carom::prelude::*;

const FORMAT: &str = "a line is the minimum corner and then the maximum: 4 numbers in 2D, 6 in 3D";
const UNITS: [&str; 12] =
    ["", "m", "mm", "cm", "km", "in", "ft", "px", "metres", "meters", "pixels", "units"];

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
    let body = Vec::from_iter(lines.iter().map(|line| without_comment(line)));
    let separator = separator_of(&body);
    let rows = Vec::from_iter(
        rows(&body, separator).into_iter().map(Row::split_again).filter(|row| !is_units(row)),
    );
    rows.iter().try_for_each(Row::check_quotes)?;

    let start = rows.iter().position(|row| !row.is_heading());
    let start = start.ok_or(format!("the file has no boxes; {FORMAT}"))?;
    let first = rows.iter().find(|row| row.has_its_numbers_apart()).unwrap_or(&rows[start]);
    let width = first.fields.len();
    let unnamed =
        rows[..start].last().filter(|row| row.fields.len() == width && row.numbers() == 0);
    // A comment does not overrule a header below it.
    let is_overruled =
        |line: usize| is_comment(lines[line - 1]) && unnamed.is_some_and(|it| it.line > line);
    for line in (1..first.line).rev().filter(|&line| !is_overruled(line)) {
        if let Some((header, columns)) = named_header(lines[line - 1], line, width)? {
            return table(&rows[rows.partition_point(|row| row.line <= line)..], &header, &columns);
        }
    }
    let rows = &rows[start..];
    let in_order =
        |order: Vec<usize>| table(rows, &rows[0], &Columns { order, has_top_and_bottom: false });
    let by_corners = in_order((0..rows[0].fields.len()).collect());
    let Some(header) = unnamed else { return by_corners };
    check_corners(header)?;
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

fn check_corners(header: &Row) -> Result<(), String> {
    let fault = |field| header.fault(format!("the column {field:?} is not a corner; {NAME_THEM}"));
    columns::not_a_corner(&header.fields).map(fault).map_or(Ok(()), Err)
}

fn is_units(row: &Row) -> bool {
    row.fields.iter().all(|field| UNITS.contains(&field.trim_matches(['(', ')', '[', ']'])))
}

/// A line as a header that names the corners of rows of some `width`. It may be in a comment, and have its own separator.
fn named_header(text: &str, line: usize, width: usize) -> Result<Option<(Row, Columns)>, String> {
    let is_comment = is_comment(text);
    let text = if is_comment {
        text.rsplit(':').next().unwrap_or(text).trim().trim_start_matches('#')
    } else {
        text
    };
    for Row { fields, .. } in SEPARATORS.into_iter().flat_map(|separator| rows(&[text], separator))
    {
        // Between spaces, a name such as "min x" is several fields.
        let words = if fields.len() % width == 0 { fields.len() / width } else { 1 };
        for fields in [fields.chunks(words).map(|it| it.join(" ")).collect(), fields] {
            let header = Row { line, fields };
            match columns::named(&header.fields).map_err(|reason| header.fault(reason))? {
                Some(columns) if !is_comment || header.fields.len() == width => {
                    return Ok(Some((header, columns)));
                }
                Some(Columns { order, has_top_and_bottom: false }) if !order.is_sorted() => {
                    return Err(header.fault("this comment gives the columns in another order; put just their names on a line".into()));
                }
                None if header.fields.len() == width && header.fields[0] == "x" => {
                    check_corners(&header)?
                }
                _ => {}
            }
        }
    }
    Ok(None)
}

/// No row may have more fields than `widest`.
fn table(rows: &[Row], widest: &Row, columns: &Columns) -> Result<Table, String> {
    let Columns { order, has_top_and_bottom } = columns;
    let (width, dimension, mut numbers) = (widest.fields.len(), order.len() / 2, Vec::new());
    check_decimal_marks(rows, order)?;
    let mut totals = Totals::new(order, width);
    for row in rows {
        if totals.is_one(row, &numbers)? {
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

/// A comma in a field is a decimal mark only if nothing in the file suggests that it groups thousands.
fn check_decimal_marks(rows: &[Row], order: &[usize]) -> Result<(), String> {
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
