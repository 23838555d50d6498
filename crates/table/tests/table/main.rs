//! Files as people save them give the clean file's table, or an error that names the cause.

mod cells;
mod fuzz;
mod layouts;

use credible_table::{Csv, TableError};

fn numbers(csv: Csv, file: impl AsRef<[u8]>, name: &str) -> Result<Vec<f64>, TableError> {
    Ok(csv.parse(file)?.column(name)?.numbers()?.to_vec())
}

fn only_numbers(file: &str) -> Result<Vec<f64>, TableError> {
    Ok(Csv::default()
        .parse(file)?
        .only_numeric_column()?
        .numbers()?
        .to_vec())
}

#[track_caller]
fn assert_says<T: std::fmt::Debug>(result: Result<T, TableError>, expected: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}
