//! The rows of a text, numbered as a spreadsheet would show them.

use std::mem;
use std::ops::Range;

use csv::{Reader, ReaderBuilder, StringRecord};
use memchr::{memchr, memchr2};

use crate::TableError;

/// The separator of a file with one column: a control character that text does not use.
pub(super) const NO_SEPARATOR: u8 = 0x1f;

/// A cursor over the rows. Lines with no character at all are counted but not visited.
pub(super) struct Records<'a> {
    text: &'a str,
    separator: u8,
    /// Only text with quotation marks needs a parser. Other text is cut where it lies.
    parser: Option<Reader<&'a [u8]>>,
    record: StringRecord,
    /// Where each cell of the row ends: in `record` if there is a parser, or else in the text.
    ends: Vec<usize>,
    /// Where the row lies in the text, perhaps with its line ending.
    span: Range<usize>,
    row: usize,
}

impl<'a> Records<'a> {
    /// A cursor over `text`, which has `above` rows of its file above it.
    pub(super) fn new(text: &'a str, separator: u8, above: usize) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(separator).buffer_capacity(1 << 16);
        builder.has_headers(false).flexible(true);
        let has_quotes = memchr(b'"', text.as_bytes()).is_some();
        Self {
            text,
            separator,
            parser: has_quotes.then(|| builder.from_reader(text.as_bytes())),
            record: StringRecord::new(),
            ends: Vec::new(),
            span: 0..0,
            row: above,
        }
    }

    /// Moves to the next row, if there is one.
    pub(super) fn advance(&mut self) -> Result<bool, TableError> {
        let bytes = self.text.as_bytes();
        let start = bytes.len()
            - self.text[self.span.end..]
                .trim_start_matches(['\r', '\n'])
                .len();
        let ends_line = |&at: &usize| bytes[at] == b'\r' || at == 0 || bytes[at - 1] != b'\r';
        self.row += (self.span.end..start).filter(ends_line).count();
        if start == bytes.len() {
            return Ok(false);
        }
        self.row += 1;
        let Some(parser) = &mut self.parser else {
            self.cut_line(start);
            return Ok(true);
        };
        let found = parser
            .read_record(&mut self.record)
            .map_err(|_| TableError::NotText)?;
        self.span = start..start.max(parser.position().byte() as usize);
        let cells = (0..self.record.len()).filter_map(|cell| self.record.range(cell));
        self.ends.clear();
        self.ends.extend(cells.map(|cell| cell.end));
        if !self.quotes_are_closed() {
            return Err(TableError::OpenQuote { row: self.row });
        }
        Ok(found)
    }

    fn cut_line(&mut self, start: usize) {
        let rest = &self.text.as_bytes()[start..];
        let length = memchr2(b'\r', b'\n', rest).unwrap_or(rest.len());
        self.span = start..start + rest.len().min(length + 1);
        // Always storing and seldom moving on avoids a branch that cannot be predicted.
        self.ends.resize(length + 1, 0);
        let mut count = 0;
        for (&byte, at) in rest[..length].iter().zip(start..) {
            self.ends[count] = at;
            count += usize::from(byte == self.separator);
        }
        self.ends.truncate(count);
        self.ends.push(start + length);
    }

    /// The `csv` crate lets a stray quote run on over the rows below, which would lose them.
    fn quotes_are_closed(&self) -> bool {
        let mut rest = &self.text[self.span.clone()];
        let whole_line = self.separator == NO_SEPARATOR && rest.starts_with('"');
        if !whole_line && memchr2(b'\r', b'\n', self.record.as_slice().as_bytes()).is_none() {
            return true;
        }
        let suspects = self.record.iter();
        let mut suspects = suspects.filter(|cell| whole_line || cell.contains(['\r', '\n']));
        suspects.all(|cell| {
            let quoted = format!("\"{}\"", cell.trim_end_matches(' ').replace('"', "\"\""));
            let padded = format!("\"{}\"", cell.replace('"', "\"\""));
            let split = rest
                .split_once(&padded)
                .or_else(|| rest.split_once(&quoted));
            split.map(|(_, after)| rest = after).is_some()
        })
    }

    pub(super) fn row(&self) -> usize {
        self.row
    }

    /// Where the row starts, in bytes.
    pub(super) fn start(&self) -> usize {
        self.span.start
    }

    /// The row as the file has it.
    pub(super) fn source(&self) -> &'a str {
        self.text[self.span.clone()].trim_end_matches(['\r', '\n'])
    }

    /// Whether the row only frames the table, as a Markdown fence does.
    pub(super) fn is_fence(&self) -> bool {
        self.text[self.span.start..].starts_with("```")
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &str> {
        let (text, mut start, gap) = match self.parser {
            Some(_) => (self.record.as_slice(), 0, 0),
            None => (self.text, self.span.start, 1),
        };
        self.ends
            .iter()
            .map(move |&end| tidy(&text[mem::replace(&mut start, end + gap)..end]))
    }
}

/// Takes off stray spaces, and the quotes that a space after the separator hid from the parser.
#[inline(always)]
fn tidy(cell: &str) -> &str {
    let is_plain = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
    if is_plain(cell.as_bytes().first()) && is_plain(cell.as_bytes().last()) {
        return cell;
    }
    trim(cell)
}

fn trim(cell: &str) -> &str {
    let is_padding =
        |c: char| c.is_whitespace() || matches!(c, '\0' | '\u{1a}' | '\u{200b}' | '\u{feff}');
    let trimmed = cell.trim_matches(is_padding);
    let unquoted = trimmed
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    unquoted.map_or(trimmed, str::trim)
}
