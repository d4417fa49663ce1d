//! Capitals and digits, three dots wide and five high.

/// The dots of `letter`, as (column, row) from the top left. Unknown letters are blank.
pub fn dots(letter: char) -> impl Iterator<Item = (u8, u8)> {
    // An octal digit for each row.
    const LETTERS: [u16; 26] = [
        0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152,
        0o55655, 0o44447, 0o57755, 0o65555, 0o25552, 0o65644, 0o25563, 0o65655, 0o34216, 0o72222,
        0o55557, 0o55552, 0o55775, 0o55255, 0o55222, 0o71247,
    ];
    const DIGITS: [u16; 10] =
        [0o75557, 0o26227, 0o61247, 0o61216, 0o55711, 0o74616, 0o34757, 0o71222, 0o75757, 0o75716];
    let rows = match letter.to_ascii_uppercase() {
        capital @ 'A'..='Z' => LETTERS[capital as usize - 'A' as usize],
        digit @ '0'..='9' => DIGITS[digit as usize - '0' as usize],
        '-' => 0o00700,
        '.' => 0o00002,
        ',' => 0o00024,
        ':' => 0o02020,
        _ => 0,
    };
    (0..15).filter(move |dot| rows >> (14 - dot) & 1 == 1).map(|dot| (dot % 3, dot / 3))
}
