//! A formula as a sequence of names, numbers and symbols.

use crate::formula::FormulaError;

const MOST_BYTES: usize = 100_000;

/// Brackets, signs and exponents nest this deep at most, which bounds the parser's recursion.
const DEEPEST: usize = 64;

/// Longer symbols come before those that they start with.
const SYMBOLS: [&str; 19] = [
    "||", "<=", ">=", "==", "!=", "~", "+", "-", "*", "/", ":", "^", "(", ")", "|", ",", "=", "<",
    ">",
];

const QUOTES: [char; 3] = ['`', '"', '\''];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Name(&'a str),
    Quoted(&'a str),
    Number(f64),
    Symbol(&'static str),
    End,
}

/// A cursor over the tokens, each with the bytes of the text that it spans.
pub(super) struct Tokens<'a> {
    text: &'a str,
    tokens: Vec<(Token<'a>, std::ops::Range<usize>)>,
    pub(super) position: usize,
    depth: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Result<Self, FormulaError> {
        if text.len() > MOST_BYTES {
            let problem = format!("a formula may have up to {MOST_BYTES} bytes");
            return Err(mistake(text, text.floor_char_boundary(MOST_BYTES), problem));
        }
        let mut tokens = Vec::new();
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            let start = text.len() - rest.len();
            let (token, length) = first(rest).map_err(|problem| mistake(text, start, problem))?;
            tokens.push((token, start..start + length));
            rest = rest[length..].trim_start();
        }
        tokens.push((Token::End, text.len()..text.len()));
        Ok(Self {
            text,
            tokens,
            position: 0,
            depth: 0,
        })
    }

    /// The token `ahead` places after the next.
    pub(super) fn peek(&self, ahead: usize) -> Token<'a> {
        let token = self.tokens.get(self.position + ahead);
        token.map_or(Token::End, |(token, _)| *token)
    }

    pub(super) fn skip(&mut self, count: usize) {
        self.position = (self.position + count).min(self.tokens.len() - 1);
    }

    /// Takes the next token if it is one of `symbols`.
    pub(super) fn take(&mut self, symbols: &[&str]) -> Option<&'static str> {
        let Token::Symbol(symbol) = self.peek(0) else {
            return None;
        };
        symbols.contains(&symbol).then(|| {
            self.skip(1);
            symbol
        })
    }

    pub(super) fn expect(&mut self, symbol: &str) -> Result<(), FormulaError> {
        match self.take(&[symbol]) {
            Some(_) => Ok(()),
            None => Err(self.unexpected(&format!("`{symbol}`"))),
        }
    }

    /// The name of the function whose call comes next.
    pub(super) fn call(&self) -> Option<&'a str> {
        match (self.peek(0), self.peek(1)) {
            (Token::Name(name), Token::Symbol("(")) => Some(name),
            _ => None,
        }
    }

    /// Goes one level deeper, until [`ascend`](Self::ascend).
    pub(super) fn descend(&mut self) -> Result<(), FormulaError> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(self.mistake(format!("a formula may be nested up to {DEEPEST} deep")));
        }
        Ok(())
    }

    pub(super) fn ascend(&mut self) {
        self.depth -= 1;
    }

    /// The tokens from `start` to here, spaced in one way however they were typed.
    pub(super) fn spelling(&self, start: usize) -> String {
        let spell = |(token, bytes): &(Token<'a>, std::ops::Range<usize>)| match *token {
            Token::Quoted(name) => name,
            Token::Symbol(",") => ", ",
            _ => &self.text[bytes.clone()],
        };
        self.tokens[start..self.position]
            .iter()
            .map(spell)
            .collect()
    }

    /// An error at the next token.
    pub(super) fn mistake(&self, problem: impl Into<String>) -> FormulaError {
        self.mistake_at(self.position, problem)
    }

    pub(super) fn mistake_at(&self, position: usize, problem: impl Into<String>) -> FormulaError {
        mistake(self.text, self.tokens[position].1.start, problem)
    }

    pub(super) fn unexpected(&self, wanted: &str) -> FormulaError {
        let advice = match self.peek(0) {
            Token::Name(_) | Token::Number(_) => "; put a name that has spaces in backticks",
            _ => "",
        };
        self.mistake(format!("{wanted} should come here{advice}"))
    }
}

fn mistake(text: &str, byte: usize, problem: impl Into<String>) -> FormulaError {
    FormulaError::Syntax {
        character: text[..byte].chars().count() + 1,
        rest: text[byte..].chars().take(20).collect(),
        problem: problem.into(),
    }
}

/// The first token of a text that is not empty, and its length in bytes.
fn first(text: &str) -> Result<(Token<'_>, usize), &'static str> {
    if let Some(symbol) = SYMBOLS.into_iter().find(|&s| text.starts_with(s)) {
        return Ok((Token::Symbol(symbol), symbol.len()));
    }
    if let Some(quote) = QUOTES.into_iter().find(|&quote| text.starts_with(quote)) {
        return match text[1..].split_once(quote) {
            Some(("", _)) => Err("a quoted name cannot be empty"),
            Some((name, _)) => Ok((Token::Quoted(name), name.len() + 2)),
            None => Err("this quotation mark is not closed"),
        };
    }
    let word_end = |from: usize| {
        let is_part = |c: char| {
            c.is_ascii_alphanumeric() || "_.".contains(c) || !(c.is_ascii() || c.is_whitespace())
        };
        let length = text[from..].find(|c| !is_part(c));
        length.map_or(text.len(), |length| from + length)
    };
    let word = &text[..word_end(0)];
    let digits = word.strip_prefix('.').unwrap_or(word);
    match word {
        "" => Err("this character has no meaning; put a name that has it in backticks"),
        "." => Err("`.` for all other columns is not supported; list them"),
        _ if !digits.starts_with(|c: char| c.is_ascii_digit()) => {
            Ok((Token::Name(word), word.len()))
        }
        _ => {
            let signed = word.ends_with(['e', 'E']) && text[word.len()..].starts_with(['+', '-']);
            let length = word_end(word.len() + usize::from(signed));
            let number = text[..length].parse().map(|n| (Token::Number(n), length));
            number.map_err(
                |_| "this is not a number; put a name that starts with a digit in backticks",
            )
        }
    }
}
