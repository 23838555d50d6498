//! Arithmetic on columns, as within `log(…)`, `I(…)` and `offset(…)`.

use credible_table::Table;

use super::tokens::{Token, Tokens};
use crate::formula::FormulaError;
use crate::formula::error::require_each;

/// Beyond this, sums of squares could overflow.
const LARGEST: f64 = 1e100;

type Function = fn(f64) -> f64;
type Operator = fn(f64, f64) -> f64;

const FUNCTIONS: [(&str, Function); 10] = [
    ("I", |x| x),
    ("log", f64::ln),
    ("log2", f64::log2),
    ("log10", f64::log10),
    ("log1p", f64::ln_1p),
    ("exp", f64::exp),
    ("sqrt", f64::sqrt),
    ("abs", f64::abs),
    ("sin", f64::sin),
    ("cos", f64::cos),
];

/// The operators that group from the left, from the loosest to the tightest.
const LEVELS: [&[(&str, Operator)]; 3] = [
    &[
        ("<", |a, b| truth(a, b, a < b)),
        ("<=", |a, b| truth(a, b, a <= b)),
        (">", |a, b| truth(a, b, a > b)),
        (">=", |a, b| truth(a, b, a >= b)),
        ("==", |a, b| truth(a, b, a == b)),
        ("!=", |a, b| truth(a, b, a != b)),
    ],
    &[("+", |a, b| a + b), ("-", |a, b| a - b)],
    &[("*", |a, b| a * b), ("/", |a, b| a / b)],
];

/// 1 or 0, unless that would hide an undefined operand.
fn truth(a: f64, b: f64, holds: bool) -> f64 {
    if a.is_nan() || b.is_nan() {
        return f64::NAN;
    }
    holds.into()
}

#[derive(Clone, Debug)]
enum Step {
    Column(String),
    Number(f64),
    Apply(Function),
    Combine(Operator),
}

/// A calculation in postfix order, so that no length of it needs recursion.
#[derive(Clone, Debug)]
pub(in crate::formula) struct Arithmetic {
    pub(in crate::formula) name: String,
    steps: Vec<Step>,
}

impl Arithmetic {
    pub(super) fn parse(tokens: &mut Tokens<'_>) -> Result<Self, FormulaError> {
        Self::read(tokens, |tokens, steps| chain(tokens, 0, steps))
    }

    /// Reads one name or one call, where operators have a formula's meanings.
    pub(super) fn parse_operand(tokens: &mut Tokens<'_>) -> Result<Self, FormulaError> {
        Self::read(tokens, operand)
    }

    fn read(
        tokens: &mut Tokens<'_>,
        rule: fn(&mut Tokens<'_>, &mut Vec<Step>) -> Result<(), FormulaError>,
    ) -> Result<Self, FormulaError> {
        let (start, mut steps) = (tokens.position, Vec::new());
        rule(tokens, &mut steps)?;
        let name = tokens.spelling(start);
        Ok(Self { name, steps })
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| match step {
            Step::Column(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// The column's name, if it is no more than that.
    pub(in crate::formula) fn as_column(&self) -> Option<&str> {
        self.columns().next().filter(|_| self.steps.len() == 1)
    }

    /// Its value in each row, which is finite.
    pub(in crate::formula) fn evaluate(&self, table: &Table) -> Result<Vec<f64>, FormulaError> {
        const BALANCED: &str = "the parser puts operands before their operator";
        let mut stack: Vec<Vec<f64>> = Vec::new();
        for step in &self.steps {
            match step {
                Step::Column(name) => stack.push(table.column(name)?.numbers()?.to_vec()),
                Step::Number(number) => stack.push(vec![*number; table.row_count()]),
                Step::Apply(function) => {
                    let values = stack.last_mut().expect(BALANCED);
                    values.iter_mut().for_each(|x| *x = function(*x));
                }
                Step::Combine(operator) => {
                    let right = stack.pop().expect(BALANCED);
                    let pairs = stack.last_mut().expect(BALANCED).iter_mut().zip(right);
                    pairs.for_each(|(a, b)| *a = operator(*a, b));
                }
            }
        }
        let values = stack.pop().expect(BALANCED);
        require_moderate(&self.name, &values, table)?;
        Ok(values)
    }
}

pub(in crate::formula) fn require_moderate(
    name: &str,
    values: &[f64],
    table: &Table,
) -> Result<(), FormulaError> {
    let requirement = "a finite number, no larger than 1e100";
    require_each(name, values, table.row_numbers(), requirement, |_, x| {
        x.abs() <= LARGEST
    })
}

fn chain(tokens: &mut Tokens<'_>, level: usize, steps: &mut Vec<Step>) -> Result<(), FormulaError> {
    let Some(operators) = LEVELS.get(level) else {
        return signed_power(tokens, steps);
    };
    chain(tokens, level + 1, steps)?;
    while let Some(&(_, operator)) = operators.iter().find(|(s, _)| tokens.take(&[s]).is_some()) {
        chain(tokens, level + 1, steps)?;
        steps.push(Step::Combine(operator));
    }
    Ok(())
}

/// As in R, `-x^2` is −(x²) and `x^-2` is allowed.
fn signed_power(tokens: &mut Tokens<'_>, steps: &mut Vec<Step>) -> Result<(), FormulaError> {
    let sign = tokens.take(&["-", "+"]);
    if sign.is_none() {
        operand(tokens, steps)?;
        if tokens.take(&["^"]).is_none() {
            return Ok(());
        }
    }
    tokens.descend()?;
    signed_power(tokens, steps)?;
    tokens.ascend();
    match sign {
        None => steps.push(Step::Combine(f64::powf)),
        Some("-") => steps.push(Step::Apply(|x| -x)),
        Some(_) => {}
    }
    Ok(())
}

fn operand(tokens: &mut Tokens<'_>, steps: &mut Vec<Step>) -> Result<(), FormulaError> {
    if let Some(name) = tokens.call() {
        let Some(&(_, function)) = FUNCTIONS.iter().find(|(known, _)| *known == name) else {
            return Err(tokens.mistake(format!(
                "the functions are {}, and as whole terms poly, scale, factor and offset; put a \
                 name that has brackets in backticks",
                FUNCTIONS.map(|(known, _)| known).join(", ")
            )));
        };
        tokens.skip(1);
        bracketed(tokens, steps)?;
        steps.push(Step::Apply(function));
        return Ok(());
    }
    steps.push(match tokens.peek(0) {
        Token::Name(name) | Token::Quoted(name) => Step::Column(name.into()),
        Token::Number(number) => Step::Number(number),
        Token::Symbol("(") => return bracketed(tokens, steps),
        _ => return Err(tokens.unexpected("the name of a column")),
    });
    tokens.skip(1);
    Ok(())
}

fn bracketed(tokens: &mut Tokens<'_>, steps: &mut Vec<Step>) -> Result<(), FormulaError> {
    tokens.descend()?;
    tokens.expect("(")?;
    chain(tokens, 0, steps)?;
    tokens.ascend();
    tokens.expect(")")
}
