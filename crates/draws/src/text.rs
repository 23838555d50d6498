//! Laying out numbers, tables and paragraphs for a terminal.

use std::fmt;

use unicode_width::UnicodeWidthStr;

/// The width at which paragraphs are wrapped.
const PAGE_WIDTH: usize = 100;

/// Writes `value` to the decimal place of the second significant digit of `spread`, which is its
/// standard deviation or error. Very large and very small numbers get an exponent.
///
/// ```
/// use credible_draws::text::rounded;
///
/// assert_eq!(rounded(12.34567, 0.021), "12.346");
/// assert_eq!(rounded(1.23456e-9, 2e-11), "1.235e-9");
/// ```
pub fn rounded(value: f64, spread: f64) -> String {
    const MOST_DIGITS: f64 = 15.0;
    if !value.is_finite() {
        return value.to_string();
    }
    let exponent = |number: f64| number.abs().log10().floor();
    let size = if value == 0.0 { 0.0 } else { exponent(value) };
    let known = spread > 0.0 && spread.is_finite();
    let last_place = if known {
        exponent(spread) - 1.0
    } else {
        size - 3.0
    };
    let leading = size.max(last_place);
    if (-5.0..9.0).contains(&leading) {
        let decimals = (-last_place).clamp(0.0, MOST_DIGITS) as usize;
        let text = format!("{value:.decimals$}");
        let is_zero = !text.contains(|digit| ('1'..='9').contains(&digit));
        return text[usize::from(is_zero && text.starts_with('-'))..].into();
    }
    let decimals = (size - last_place).clamp(0.0, MOST_DIGITS) as usize;
    format!("{value:.decimals$e}")
}

/// Writes `value ± error`, both [`rounded`] to suit the error.
pub fn with_error(value: f64, error: f64) -> String {
    format!("{} ± {}", rounded(value, error), rounded(error, error))
}

/// Writes rows of cells in columns, the first flush left and the others flush right, with a
/// newline after each row. Control characters in a cell are shown as escapes.
///
/// # Errors
/// If `out` fails.
pub fn write_table(out: &mut impl fmt::Write, rows: &[Vec<String>]) -> fmt::Result {
    let escape_row = |row: &Vec<String>| row.iter().map(|cell| escaped(cell)).collect();
    let rows: Vec<Vec<String>> = rows.iter().map(escape_row).collect();
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        widths[column] = cell.width().max(widths[column]);
    }
    for row in &rows {
        let pad = |(column, cell): (usize, &String)| {
            let padding = " ".repeat(widths[column] - cell.width());
            match column {
                0 => format!("{cell}{padding}"),
                _ => format!("  {padding}{cell}"),
            }
        };
        let line: String = row.iter().enumerate().map(pad).collect();
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

/// Wraps `text` to the page, with `lead` before its first line and the others indented to match.
///
/// ```
/// let text = format!("{} `K = 1` wins.", "a".repeat(95));
/// assert!(credible_draws::text::paragraph("", &text).ends_with("\n`K = 1` wins."));
/// ```
pub fn paragraph(lead: &str, text: &str) -> String {
    let indent = lead.width();
    let (mut page, mut column) = (lead.to_string(), indent);
    for word in words(text) {
        if column > indent && column + 1 + word.width() > PAGE_WIDTH {
            page = page + "\n" + &" ".repeat(indent);
            column = indent;
        } else if column > indent {
            page.push(' ');
            column += 1;
        }
        column += word.width();
        page += &word;
    }
    page
}

/// The words of `text`, where a short name in backticks counts as one.
fn words(text: &str) -> Vec<String> {
    const LONGEST_NAME: usize = PAGE_WIDTH / 2;
    let mut words: Vec<String> = Vec::new();
    let mut is_in_name = false;
    for word in text.split_whitespace().map(escaped) {
        let is_toggled = word.matches('`').count() % 2 == 1;
        match words.last_mut() {
            Some(name) if is_in_name && name.width() + word.width() < LONGEST_NAME => {
                *name = format!("{name} {word}");
            }
            _ => words.push(word),
        }
        is_in_name ^= is_toggled;
    }
    words
}

/// Lists the first few of `items` in a sentence: "a, b, c and 4 more".
pub fn listing(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    const SHOWN: usize = 4;
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(SHOWN).map(|i| i.to_string()).collect();
    let hidden = items.count();
    if hidden > 0 {
        shown[SHOWN - 1] = format!("{} more", hidden + 1);
    }
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

fn escaped(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}
