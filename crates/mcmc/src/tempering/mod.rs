//! Non-reversible parallel tempering.
