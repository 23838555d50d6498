//! Choosing the operation outside a loop, so that each loop is compiled for just one.

/// Evaluates `$body` with `$constant` bound, at compile time, to the variant that `$op` is.
macro_rules! specialise {
    ($op:expr, $kind:ident [$($variant:ident),*], $constant:ident => $body:expr $(, else $rest:expr)?) => {
        match $op {
            $($kind::$variant => {
                const $constant: $kind = $kind::$variant;
                $body
            })*
            $(_ => $rest,)?
        }
    };
}

/// [`specialise`] for the unary operations that lowering leaves.
macro_rules! each_unary {
    ($op:expr, $constant:ident => $body:expr) => {
        $crate::execute::dispatch::specialise!(
            $op,
            Unary[
                Negate, Square, Reciprocal, Sqrt, Abs, Exp, ExpM1, Ln, Ln1p, LogGamma, Digamma,
                PositivePart, Decay
            ],
            $constant => $body,
            else unreachable!("lowering replaces {:?}", $op)
        )
    };
}

pub(super) use {each_unary, specialise};
