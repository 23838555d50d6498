//! The rows of a text, numbered as a spreadsheet would show them.

use csv::{Reader, ReaderBuilder, StringRecord};

use crate::TableError;

/// The separator of a file with one column: a control character that text does not use.
pub(super) const NO_SEPARATOR: u8 = 0x1f;

/// A cursor over the rows. Lines with no character at all are counted but not visited.
pub(super) struct Records<'a> {
    text: &'a str,
    separator: u8,
    reader: Reader<&'a [u8]>,
    record: StringRecord,
    source: &'a str,
    row: usize,
}

impl<'a> Records<'a> {
    pub(super) fn new(text: &'a str, separator: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(separator).buffer_capacity(1 << 16);
        builder.has_headers(false).flexible(true);
        Self {
            text,
            separator,
            reader: builder.from_reader(text.as_bytes()),
            record: StringRecord::new(),
            source: "",
            row: 0,
        }
    }

    /// Moves to the next row, if there is one.
    pub(super) fn advance(&mut self) -> Result<bool, TableError> {
        let start = self.reader.position().byte() as usize;
        let read = self.reader.read_record(&mut self.record);
        if !read.map_err(|_| TableError::NotText)? {
            return Ok(false);
        }
        let span = &self.text[start..self.reader.position().byte() as usize];
        let source = span.trim_start_matches(['\r', '\n']);
        let bytes = self.text.as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\r' || at == 0 || bytes[at - 1] != b'\r';
        let skipped = start..start + span.len() - source.len();
        self.row += 1 + skipped.filter(ends_line).count();
        self.source = source;
        if source.contains('"') && !self.quotes_are_closed() {
            return Err(TableError::OpenQuote { row: self.row });
        }
        Ok(true)
    }

    /// The `csv` crate lets a stray quote run on over the rows below, which would lose them.
    fn quotes_are_closed(&self) -> bool {
        let whole_line = self.separator == NO_SEPARATOR && self.source.starts_with('"');
        let mut rest = self.source;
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

    /// The row as the file has it.
    pub(super) fn source(&self) -> &'a str {
        self.source.trim_end_matches(['\r', '\n'])
    }

    /// Whether the row only frames the table, as a Markdown fence does.
    pub(super) fn is_fence(&self) -> bool {
        self.source.starts_with("```")
    }

    pub(super) fn len(&self) -> usize {
        self.record.len()
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(tidy)
    }
}

/// Takes off stray spaces, and the quotes that a space after the separator hid from the parser.
fn tidy(cell: &str) -> &str {
    let is_plain = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
    if is_plain(cell.as_bytes().first()) && is_plain(cell.as_bytes().last()) {
        return cell;
    }
    let is_padding =
        |c: char| c.is_whitespace() || matches!(c, '\0' | '\u{1a}' | '\u{200b}' | '\u{feff}');
    let trimmed = cell.trim_matches(is_padding);
    let unquoted = trimmed
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    unquoted.map_or(trimmed, str::trim)
}
