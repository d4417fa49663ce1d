//! The rows in which a spreadsheet sums up the boxes.

use super::rows::{Row, number};

const LABELS: [&str; 10] = [
    "total",
    "totals",
    "subtotal",
    "sum",
    "summe",
    "gesamt",
    "gesamtergebnis",
    "somme",
    "average",
    "mean",
];

pub struct Totals<'a> {
    /// The column of each number of a box.
    order: &'a [usize],
    width: usize,
    /// How many numbers were above the last total.
    summed: usize,
}

impl<'a> Totals<'a> {
    pub fn new(order: &'a [usize], width: usize) -> Self {
        Self { order, width, summed: 0 }
    }

    /// Whether a row has a total's label or none, and adds up the numbers `above` it, or those since the last total.
    pub fn is_one(&mut self, row: &Row, above: &[f64]) -> Result<bool, String> {
        let is_label = |field: &String| {
            field
                .to_lowercase()
                .split(|it: char| !it.is_alphabetic())
                .any(|word| LABELS.contains(&word))
        };
        let is_unnamed = row.fields[0].is_empty()
            && !self.order.contains(&0)
            && above.len() >= 2 * self.order.len();
        if !is_unnamed && !row.fields.iter().any(is_label) {
            return Ok(false);
        }
        if !above.is_empty() && self.adds_up(row, above)
            || above.len() > self.summed && self.adds_up(row, &above[self.summed..])
        {
            self.summed = above.len();
            return Ok(true);
        }
        match is_label(&row.fields[0]) {
            true => Err(row.fault("this is labelled as a total or an average, but is not the sum of the boxes above; remove or rename it".into())),
            false => Ok(false),
        }
    }

    fn adds_up(&self, row: &Row, above: &[f64]) -> bool {
        // The label may have a column that the boxes lack.
        let shift = row.fields.len().saturating_sub(self.width);
        self.order.iter().enumerate().all(|(place, &column)| {
            let sum: f64 = above.iter().skip(place).step_by(self.order.len()).sum();
            let total = row.fields.get(column + shift).and_then(|field| number(field).ok());
            total.is_none_or(|total| (total - sum).abs() <= 1e-6 * sum.abs().max(1.0))
        })
    }
}
