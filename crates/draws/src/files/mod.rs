//! Draws in files.
