//! Reading one cell as a number, in the ways that people and spreadsheets write them.

/// The mark between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// What a cell says, before the rest of the file is taken into account.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reading {
    /// The same number under either decimal mark.
    Unmarked(f64),
    /// A number under this decimal mark, and none under the other.
    Only(DecimalMark, f64),
    /// `1.234` or `1,234`, which is a different number under each mark.
    Either { point: f64, comma: f64 },
    /// Empty, or a usual sign for no value.
    Missing,
    /// Anything else.
    Text,
}

impl Reading {
    #[inline]
    pub(crate) fn of(cell: &str) -> Self {
        Self::of_short_decimal(cell).unwrap_or_else(|| Self::of_any(cell))
    }

    /// The commonest cells, such as `-12.5`. Up to 15 digits and a power of ten are both exact, so
    /// their quotient is correctly rounded.
    #[inline]
    fn of_short_decimal(cell: &str) -> Option<Self> {
        const POWERS: [f64; 15] = [
            1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14,
        ];
        let is_negative = cell.starts_with('-');
        let text = &cell.as_bytes()[usize::from(is_negative)..];
        if text.len() > POWERS.len() || !text.last()?.is_ascii_digit() {
            return None;
        }
        let (mut digits, mut point) = (0_i64, None);
        for (place, &byte) in text.iter().enumerate() {
            match byte {
                b'0'..=b'9' => digits = 10 * digits + i64::from(byte - b'0'),
                b'.' if point.is_none() => point = Some(place),
                _ => return None,
            }
        }
        let whole = digits as f64 * (1.0 - 2.0 * f64::from(is_negative));
        Some(match point.map(|point| (point, text.len() - 1 - point)) {
            None => Self::Unmarked(whole),
            Some((1..=3, 3)) if text[0] != b'0' => Self::Either {
                point: whole / 1e3,
                comma: whole,
            },
            Some((_, decimals)) => Self::Only(DecimalMark::Point, whole / POWERS[decimals]),
        })
    }

    fn of_any(cell: &str) -> Self {
        if cell.starts_with(|first: char| first.is_ascii_alphabetic()) {
            return if is_missing(cell) {
                Self::Missing
            } else {
                Self::Text
            };
        }
        match cell.parse::<f64>() {
            Ok(value) if value.is_finite() && !cell.contains('.') => Self::Unmarked(value),
            Ok(value) if value.is_finite() && !may_group_thousands(cell) => {
                Self::Only(DecimalMark::Point, value)
            }
            _ if is_missing(cell) => Self::Missing,
            _ => Self::of_formatted(cell).unwrap_or(Self::Text),
        }
    }

    fn of_formatted(cell: &str) -> Option<Self> {
        if !cell.contains(char::is_numeric) {
            return None;
        }
        let plain: String = cell.chars().map(plain_character).collect();
        let (sign, digits) = split_sign(&plain);
        let under = |decimal, group| unsigned(digits, decimal, group).map(|value| sign * value);
        Some(match (under('.', ','), under(',', '.')) {
            (Some(point), Some(comma)) if point == comma => Self::Unmarked(point),
            (Some(point), Some(comma)) => Self::Either { point, comma },
            (Some(point), None) => Self::Only(DecimalMark::Point, point),
            (None, comma) => Self::Only(DecimalMark::Comma, comma?),
        })
    }

    pub(crate) fn is_number(self) -> bool {
        !matches!(self, Self::Missing | Self::Text)
    }

    /// The number under `mark`, or NaN.
    pub(crate) fn value(self, mark: DecimalMark) -> f64 {
        match (self, mark) {
            (Self::Unmarked(value), _) => value,
            (Self::Only(own, value), _) if own == mark => value,
            (Self::Either { point, .. }, DecimalMark::Point) => point,
            (Self::Either { comma, .. }, DecimalMark::Comma) => comma,
            _ => f64::NAN,
        }
    }
}

/// Whether the cell is empty, or what R, pandas, a database or a spreadsheet writes for no value.
pub(crate) fn is_missing(cell: &str) -> bool {
    const SIGNS: [&str; 14] = [
        "", "NA", "N/A", "NaN", "<NA>", "NULL", "\\N", "#N/A", "#DIV/0!", "#VALUE!", "#REF!",
        "#NAME?", "#NUM!", "#NULL!",
    ];
    let may_be_sign = cell
        .bytes()
        .next()
        .is_none_or(|first| b"Nn<\\#".contains(&first));
    may_be_sign && SIGNS.iter().any(|sign| sign.eq_ignore_ascii_case(cell))
}

/// The `kg` of `5 kg` or the `%` of `12%`.
pub(crate) fn unit(cell: &str) -> Option<&str> {
    let (last, digit) = cell.char_indices().rfind(|(_, c)| c.is_ascii_digit())?;
    let (number, unit) = cell.split_at(last + digit.len_utf8());
    (!unit.is_empty() && Reading::of(number).is_number()).then(|| unit.trim_start())
}

fn may_group_thousands(cell: &str) -> bool {
    cell.len() <= "-123.456".len() && cell.bytes().rev().nth(3) == Some(b'.')
}

/// Unicode's compatibility forms would not do here: they turn 10² into 102.
fn plain_character(character: char) -> char {
    const FULL_WIDTH_OFFSET: u32 = '０' as u32 - '0' as u32;
    match character {
        '！'..='～' => char::from((character as u32 - FULL_WIDTH_OFFSET) as u8),
        '−' | '–' | '△' | '▲' => '-',
        '\'' | '’' | '\u{a0}' | '\u{2009}' | '\u{202f}' => ' ',
        other => other,
    }
}

/// Takes off a currency symbol and a sign, which accountants also write as `(5)` and `5-`.
fn split_sign(cell: &str) -> (f64, &str) {
    fn bare(text: &str) -> &str {
        text.trim_matches(['$', '€', '£', '¥', '￥', ' '])
    }
    let cell = bare(cell);
    let bracketed = || cell.strip_prefix('(')?.strip_suffix(')');
    let negative = cell.strip_prefix('-').or_else(|| cell.strip_suffix('-'));
    match negative.or_else(bracketed) {
        Some(rest) => (-1.0, bare(rest)),
        None => (1.0, bare(cell.strip_prefix('+').unwrap_or(cell))),
    }
}

fn unsigned(text: &str, decimal: char, group: char) -> Option<f64> {
    let (whole, rest) = text.split_at(text.find([decimal, 'e', 'E']).unwrap_or(text.len()));
    let separator = if whole.contains(' ') { ' ' } else { group };
    let digits_only = whole.chars().all(|c| c.is_ascii_digit() || c == separator);
    if !digits_only || rest.contains(group) || !well_grouped(whole, separator) {
        return None;
    }
    let plain = whole.chars().filter(char::is_ascii_digit);
    let plain = plain.chain(rest.chars().map(|c| if c == decimal { '.' } else { c }));
    let value: f64 = plain.collect::<String>().parse().ok()?;
    value.is_finite().then_some(value)
}

/// Groups are of three digits, or in India of two before the last three.
fn well_grouped(whole: &str, separator: char) -> bool {
    let Some((first, others)) = whole.split_once(separator) else {
        return true;
    };
    let mut lengths = others.rsplit(separator).map(str::len);
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && lengths.next() == Some(3)
        && lengths.all(|length| length == 3 || (length == 2 && separator == ','))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_way_reads_what_the_long_way_does() {
        let cells = (0..20_000_u64).map(|index| {
            let digits = index.wrapping_mul(0x9e37_79b9_7f4a_7c15) % 10_u64.pow(index as u32 % 15);
            let mut cell = format!("{digits:0width$}", width = index as usize % 4);
            cell.insert(index as usize % 17 % (cell.len() + 1), '.');
            if index % 7 < 3 {
                format!("-{cell}")
            } else {
                cell
            }
        });
        for cell in cells.chain(["", "-", ".", "-0", "007", "1.2.3"].map(String::from)) {
            assert_eq!(Reading::of(&cell), Reading::of_any(&cell), "{cell}");
        }
    }
}
