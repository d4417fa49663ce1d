//! Text as rows of fields.

/// Where two read a file equally well, the first counts.
pub const SEPARATORS: [u8; 5] = [b';', b'\t', b',', b'|', b' '];

pub struct Row {
    pub line: usize,
    /// Without empty fields at the end.
    pub fields: Vec<String>,
}

impl Row {
    pub fn fault(&self, reason: String) -> String {
        format!("line {}: {reason}", self.line)
    }

    pub fn numbers(&self) -> usize {
        self.fields.iter().filter(|field| number(field).is_ok()).count()
    }

    /// A line that is all one field may have a separator of its own.
    pub fn split_again(self) -> Self {
        let [line] = &self.fields[..] else { return self };
        let row = rows(&[line], separator_of(&[line])).pop().filter(Self::has_its_numbers_apart);
        Self { line: self.line, fields: row.map_or(self.fields, |row| row.fields) }
    }

    /// One of a box's four numbers may be bad.
    pub fn has_its_numbers_apart(&self) -> bool {
        let is_several = |field: &String| {
            field.contains(char::is_whitespace)
                && field.split_whitespace().all(|word| number(word).is_ok())
        };
        self.numbers() >= 3 && !self.fields.iter().any(is_several)
    }

    /// A row of numbers with a slip in it is not a heading, and gets its error.
    pub fn is_heading(&self) -> bool {
        let is_numeric = |field: &str| {
            let unsigned = field.trim_start_matches(['+', '-', '.', ',']);
            let is_cell_error = field.starts_with('#') && !field.contains(char::is_lowercase);
            is_cell_error
                || unsigned.starts_with(|c: char| c.is_ascii_digit())
                || field.parse::<f64>().is_ok()
        };
        let numeric = self.fields.iter().filter(|field| is_numeric(field)).count();
        let is_box_wide = matches!(self.fields.len(), 4 | 6) && is_numeric(&self.fields[0]);
        numeric < 4 && 2 * numeric + usize::from(is_box_wide) <= self.fields.len()
    }

    /// A quote that is left open swallows the boxes below it.
    pub fn check_quotes(&self) -> Result<(), String> {
        match self.fields.iter().any(|field| field.lines().skip(1).any(may_be_a_box)) {
            true => Err(self.fault("a quote is not closed".into())),
            false => Ok(()),
        }
    }
}

/// The space tells a comment from a spreadsheet's error, such as #REF!.
pub fn is_comment(line: &str) -> bool {
    line.trim()
        .strip_prefix('#')
        .map(|rest| rest.trim_start_matches('#'))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

/// A comment may follow a box, but a name before it may hold a #.
pub fn without_comment(line: &str) -> &str {
    let starts = line.match_indices("# ").map(|(at, _)| &line[..at]);
    let mut boxes =
        starts.filter(|start| may_be_a_box(start) && start.matches('"').count() % 2 == 0);
    if is_comment(line) { "" } else { boxes.next().or(line.strip_suffix('#')).unwrap_or(line) }
}

fn may_be_a_box(line: &str) -> bool {
    let words =
        line.split(|letter: char| letter == '"' || SEPARATORS.map(char::from).contains(&letter));
    words.filter(|word| number(word).is_ok()).count() >= 4
}

/// The separator that sets the numbers of the most lines apart.
pub fn separator_of(lines: &[&str]) -> u8 {
    let fit = |&separator: &u8| {
        let rows = rows(lines, separator);
        match rows.iter().filter(|row| row.has_its_numbers_apart()).count() {
            0 => (0, rows.iter().map(Row::numbers).sum()),
            count => (count, 0),
        }
    };
    SEPARATORS.into_iter().rev().max_by_key(fit).unwrap_or(b' ')
}

/// The rows that are not empty. Spaces count as one separator, however many there are, and so do tabs among them.
pub fn rows(lines: &[&str], separator: u8) -> Vec<Row> {
    // csv would not count an empty line.
    let text: String =
        lines.iter().flat_map(|line| [if line.is_empty() { " " } else { line }, "\n"]).collect();
    let text = if separator == b' ' {
        text.replace(|c: char| c.is_whitespace() && c != '\n', " ")
    } else {
        text.replace(
            &format!("{} \"", char::from(separator)),
            &format!("{}\"", char::from(separator)),
        )
    };
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        let fields = record.iter().filter(|field| separator != b' ' || !field.is_empty());
        let mut fields = Vec::from_iter(
            fields.map(|field| field.trim().trim_matches(['"', '\'']).trim().to_owned()),
        );
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        Row { line: record.position().map_or(0, |at| at.line() as usize), fields }
    };
    // Text in memory with rows of any length gives no errors.
    reader.into_records().flatten().map(row).filter(|row| !row.fields.is_empty()).collect()
}

pub fn number(field: &str) -> Result<f64, String> {
    match field.replace(',', ".").parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        Ok(_) => Err(format!("{field:?} is not a finite number")),
        Err(_) if field.is_empty() => Err("a field is empty".into()),
        Err(_) => Err(format!("{field:?} is not a number")),
    }
}
