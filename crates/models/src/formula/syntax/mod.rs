//! From the text of a formula to its response and terms, by recursive descent.
//!
//! From the loosest to the tightest, the operators are `~`, `|`, `+` and `-`, `*` and `/`, `:`
//! and `^`, as in R.

mod arithmetic;
mod terms;
mod tokens;

use std::collections::HashSet;

pub(super) use arithmetic::{Arithmetic, require_moderate};
pub(super) use terms::{GroupTerm, Term, Terms};

use super::FormulaError;
use terms::Problem;
use tokens::{Token, Tokens};

const HIGHEST_DEGREE: usize = 25;

#[derive(Clone, Debug)]
pub(super) struct Syntax {
    pub(super) response: Arithmetic,
    pub(super) trials: Option<Trials>,
    /// What the terms' numbers stand for.
    pub(super) variables: Vec<Variable>,
    pub(super) terms: Terms,
    pub(super) columns: Vec<String>,
}

/// How a binomial response states its number of trials.
#[derive(Clone, Debug)]
pub(super) enum Trials {
    /// `successes | trials(total)`.
    Total(Arithmetic),
    /// `cbind(successes, failures)`.
    Failures(Arithmetic),
}

/// The smallest part of a term, such as `age`, `log(dose)` or `poly(x, 3)`.
#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) source: Arithmetic,
    pub(super) treatment: Treatment,
}

/// What is done to a variable's values, in a way that depends on all the fitted rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Treatment {
    None,
    Factor,
    Scale,
    Polynomial { degree: usize, raw: bool },
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    variables: Vec<Variable>,
}

impl Syntax {
    pub(super) fn parse(text: &str) -> Result<Self, FormulaError> {
        let mut parser = Parser {
            tokens: Tokens::new(text)?,
            variables: Vec::new(),
        };
        let (response, trials) = parser.response()?;
        parser.tokens.expect("~")?;
        let terms = parser.sum()?.sorted();
        match parser.tokens.peek(0) {
            Token::End => {}
            Token::Symbol("|" | "||") => {
                let problem = "a group term needs brackets, as in `(1 | g)`";
                return Err(parser.tokens.mistake(problem));
            }
            _ => return Err(parser.tokens.unexpected("an operator such as `+`")),
        }
        let counts = trials
            .iter()
            .map(|(Trials::Total(n) | Trials::Failures(n))| n);
        let sources = parser.variables.iter().map(|variable| &variable.source);
        let all = [&response].into_iter().chain(counts).chain(sources);
        let mut seen = HashSet::new();
        let columns = all.chain(&terms.offsets).flat_map(Arithmetic::columns);
        let columns = columns.filter(|&name| seen.insert(name)).map(String::from);
        Ok(Self {
            columns: columns.collect(),
            response,
            trials,
            variables: parser.variables,
            terms,
        })
    }
}

impl Parser<'_> {
    fn response(&mut self) -> Result<(Arithmetic, Option<Trials>), FormulaError> {
        let tokens = &mut self.tokens;
        if tokens.call() == Some("cbind") {
            tokens.skip(2);
            let successes = Arithmetic::parse(tokens)?;
            tokens.expect(",")?;
            let failures = Arithmetic::parse(tokens)?;
            tokens.expect(")")?;
            return Ok((successes, Some(Trials::Failures(failures))));
        }
        let response = Arithmetic::parse(tokens)?;
        if tokens.take(&["|"]).is_none() {
            return Ok((response, None));
        }
        if tokens.call() != Some("trials") {
            return Err(tokens.mistake("`trials(…)` should come here"));
        }
        Ok((response, Some(Trials::Total(self.sole_argument()?))))
    }

    fn sole_argument(&mut self) -> Result<Arithmetic, FormulaError> {
        self.tokens.skip(2);
        let argument = Arithmetic::parse(&mut self.tokens)?;
        self.tokens.expect(")")?;
        Ok(argument)
    }

    /// Folds the operands that `symbols` separate into `all`.
    fn chain(
        &mut self,
        mut all: Terms,
        symbols: &[&str],
        operand: fn(&mut Self) -> Result<Terms, FormulaError>,
    ) -> Result<Terms, FormulaError> {
        while let Some(symbol) = self.tokens.take(symbols) {
            let operator = self.tokens.position - 1;
            let right = operand(self)?;
            let combined = match symbol {
                "+" => all.plus(right),
                "-" => all.minus(&right),
                "*" => all.cross(right),
                "/" => all.nest(&right),
                ":" => all.interact(&right),
                _ => all.by(right, symbol == "|"),
            };
            all = self.at(operator, combined)?;
        }
        Ok(all)
    }

    fn at(&self, position: usize, terms: Result<Terms, Problem>) -> Result<Terms, FormulaError> {
        terms.map_err(|problem| self.tokens.mistake_at(position, problem))
    }

    fn sum(&mut self) -> Result<Terms, FormulaError> {
        let first = match self.tokens.peek(0) {
            Token::Symbol("+" | "-") => Terms::default(),
            _ => self.product()?,
        };
        self.chain(first, &["+", "-"], Self::product)
    }

    fn product(&mut self) -> Result<Terms, FormulaError> {
        let first = self.interaction()?;
        self.chain(first, &["*", "/"], Self::interaction)
    }

    fn interaction(&mut self) -> Result<Terms, FormulaError> {
        let first = self.power()?;
        self.chain(first, &[":"], Self::power)
    }

    fn power(&mut self) -> Result<Terms, FormulaError> {
        let base = self.operand()?;
        let operator = self.tokens.position;
        if self.tokens.take(&["^"]).is_none() {
            return Ok(base);
        }
        // R silently reads `x^2` as `x`, which nobody means.
        if base.terms.len() == 1 {
            let problem = "`^` crosses terms; write a power as `I(x^2)` or `poly(x, 2)`";
            return Err(self.tokens.mistake_at(operator, problem));
        }
        let order = self.whole_number(HIGHEST_DEGREE)?;
        self.at(operator, base.power(order))
    }

    fn whole_number(&mut self, most: usize) -> Result<usize, FormulaError> {
        match self.tokens.peek(0) {
            Token::Number(n) if n.fract() == 0.0 && (1.0..=most as f64).contains(&n) => {
                self.tokens.skip(1);
                Ok(n as usize)
            }
            _ => Err(self
                .tokens
                .mistake(format!("a whole number from 1 to {most} should come here"))),
        }
    }

    fn operand(&mut self) -> Result<Terms, FormulaError> {
        let mut terms = Terms::default();
        match self.tokens.peek(0) {
            Token::Number(number @ (0.0 | 1.0)) => {
                self.tokens.skip(1);
                terms.intercept = Some(number == 1.0);
            }
            Token::Number(_) => {
                let problem = "only 0 and 1 are terms; put arithmetic in `I(…)`";
                return Err(self.tokens.mistake(problem));
            }
            Token::Symbol("(") => {
                self.tokens.descend()?;
                self.tokens.skip(1);
                let first = self.sum()?;
                terms = self.chain(first, &["|", "||"], Self::sum)?;
                self.tokens.expect(")")?;
                self.tokens.ascend();
            }
            _ if self.tokens.call() == Some("offset") => terms.offsets.push(self.sole_argument()?),
            _ => terms.terms.push(vec![self.variable()?]),
        }
        Ok(terms)
    }

    /// Reads a variable, and returns its number.
    fn variable(&mut self) -> Result<usize, FormulaError> {
        let start = self.tokens.position;
        let (source, treatment) = match self.tokens.call() {
            Some("factor" | "as.factor" | "C") => (self.sole_argument()?, Treatment::Factor),
            Some("scale") => (self.sole_argument()?, Treatment::Scale),
            Some("poly") => self.polynomial()?,
            _ => (
                Arithmetic::parse_operand(&mut self.tokens)?,
                Treatment::None,
            ),
        };
        let name = self.tokens.spelling(start);
        let is_same =
            |known: &Variable| known.name == name && known.source.columns().eq(source.columns());
        Ok(self.variables.iter().position(is_same).unwrap_or_else(|| {
            self.variables.push(Variable {
                name,
                source,
                treatment,
            });
            self.variables.len() - 1
        }))
    }

    /// `poly(x, 3)`, `poly(x, degree = 3)` or `poly(x, 3, raw = TRUE)`.
    fn polynomial(&mut self) -> Result<(Arithmetic, Treatment), FormulaError> {
        self.tokens.skip(2);
        let source = Arithmetic::parse(&mut self.tokens)?;
        self.tokens.expect(",")?;
        self.keyword("degree");
        let degree = self.whole_number(HIGHEST_DEGREE)?;
        let mut raw = false;
        if self.tokens.take(&[","]).is_some() {
            raw = match (self.keyword("raw"), self.tokens.peek(0)) {
                (true, Token::Name("TRUE" | "T" | "true")) => true,
                (true, Token::Name("FALSE" | "F" | "false")) => false,
                _ => {
                    return Err(self
                        .tokens
                        .mistake("only `raw = TRUE` can follow the degree"));
                }
            };
            self.tokens.skip(1);
        }
        self.tokens.expect(")")?;
        Ok((source, Treatment::Polynomial { degree, raw }))
    }

    /// Takes `name =` if it comes next.
    fn keyword(&mut self, name: &str) -> bool {
        let next = [self.tokens.peek(0), self.tokens.peek(1)];
        let found = next == [Token::Name(name), Token::Symbol("=")];
        self.tokens.skip(if found { 2 } else { 0 });
        found
    }
}
