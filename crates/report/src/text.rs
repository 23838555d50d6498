//! Users' words inside markup, where they must stay words.

use std::fmt::{self, Write};

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The reader's own fonts. Japanese ones are named, or kanji may be drawn in their Chinese forms.
pub(crate) const FONTS: &str = "system-ui, 'Segoe UI', Helvetica, 'Hiragino Sans', 'Yu Gothic', \
                     'Noto Sans CJK JP', sans-serif";

/// Shows text in SVG or HTML, as content or in a quoted attribute.
pub(crate) struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '"' => out.write_str("&quot;"),
            '\n' | '\t' => out.write_char(character),
            // XML has no way to write these.
            '\0'..'\u{20}' | '\u{fffe}' | '\u{ffff}' => out.write_char(char::REPLACEMENT_CHARACTER),
            _ => out.write_char(character),
        })
    }
}

/// The width of a narrow character in a label. The reader's browser picks the font, so this is an
/// upper estimate for the usual ones.
const CHARACTER_WIDTH: f64 = 7.4;

/// How wide a label is, in pixels.
pub(crate) fn width(label: &str) -> f64 {
    label.width() as f64 * CHARACTER_WIDTH
}

/// The label, with its middle left out if it is wider than `pixels`. The end is kept because that
/// is where an index is.
pub(crate) fn shortened(label: &str, pixels: f64) -> String {
    if width(label) <= pixels {
        return label.into();
    }
    let half = |characters: &mut dyn Iterator<Item = char>| -> Vec<char> {
        let mut room = pixels / 2.0 - CHARACTER_WIDTH;
        let fits = |character: &char| {
            room -= character.width().unwrap_or(1) as f64 * CHARACTER_WIDTH;
            room >= 0.0
        };
        characters.take_while(fits).collect()
    };
    let (start, end) = (half(&mut label.chars()), half(&mut label.chars().rev()));
    start.iter().chain(&['…']).chain(end.iter().rev()).collect()
}
