//! The ratios as a bar chart.

use crate::report::Row;

const LABELS_WIDTH: f64 = 270.0;
const DOUBLING_WIDTH: f64 = 80.0;
const ROW_HEIGHT: f64 = 16.0;
const TOP: f64 = 56.0;
/// The scale is logarithmic, from 2 to the first power to 2 to the last.
const DOUBLINGS: (i32, i32) = (-1, 5);

fn position(ratio: f64) -> f64 {
    let (first, last) = (f64::from(DOUBLINGS.0), f64::from(DOUBLINGS.1));
    LABELS_WIDTH + (ratio.log2().clamp(first, last) - first) * DOUBLING_WIDTH
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!("<text x='{x:.1}' y='{y}' text-anchor='{anchor}'>{words}</text>\n")
}

fn rectangle(x: f64, y: f64, width: f64, height: f64, fill: &str) -> String {
    format!("<rect x='{x:.1}' y='{y}' width='{width:.1}' height='{height}' fill='{fill}'/>\n")
}

pub(crate) fn svg(rows: &[Row]) -> String {
    let bars: Vec<_> = rows.iter().filter_map(|row| Some((row, row.ratio()?))).collect();
    let bars_height = bars.len() as f64 * ROW_HEIGHT;
    let (width, height) = (position(f64::INFINITY) + 60.0, TOP + bars_height + 12.0);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
         font-family='sans-serif' font-size='11'>\n"
    );
    svg += &rectangle(0.0, 0.0, width, height, "white");
    let title = "Times as fast as the fastest peer. A tick is a target; an orange bar misses it.";
    svg += &text(width / 2.0, 20.0, "middle", title);
    for ratio in (DOUBLINGS.0..=DOUBLINGS.1).map(|power| 2f64.powi(power)) {
        svg += &rectangle(position(ratio), TOP - 4.0, 1.0, bars_height + 4.0, "#ddd");
        svg += &text(position(ratio), TOP - 10.0, "middle", &format!("{ratio}×"));
    }
    for (index, (row, ratio)) in bars.into_iter().enumerate() {
        let y = TOP + index as f64 * ROW_HEIGHT;
        let (left, right) = (position(ratio.min(1.0)), position(ratio.max(1.0)));
        let fill = if row.misses_target() { "#e69f00" } else { "#56a0d3" };
        svg += &text(LABELS_WIDTH - 8.0, y + 11.0, "end", &row.name);
        svg += &rectangle(left, y + 2.0, right - left, ROW_HEIGHT - 4.0, fill);
        let target = row.target.map(position);
        if let Some(x) = target {
            svg += &rectangle(x - 1.0, y, 2.0, ROW_HEIGHT, "black");
        }
        let end = target.map_or(right, |x| x.max(right));
        svg += &text(end + 5.0, y + 11.0, "start", &format!("{ratio:.1}×"));
    }
    svg + "</svg>\n"
}
