//! Named numeric and categorical columns, read from CSV as spreadsheets save it.
//!
//! The encoding, the separator, the decimal mark and the header row are worked out from the file.
//! Where it can be read in two ways, or a cell that is used cannot be read, the error names the
//! row and the column.
//!
//! ```
//! use credible_table::Csv;
//!
//! let file = "Trial of 2024;\n\nDose;Arm\n1,5;treated\n1.250,0;control\n";
//! let table = Csv::default().columns(["dose", "arm"]).parse(file)?;
//!
//! assert_eq!(table.column("dose")?.numbers()?, [1.5, 1250.0]);
//! let arm = table.column("arm")?.factor()?;
//! assert_eq!(arm.levels(), ["control", "treated"]);
//! assert_eq!(arm.codes(), [1, 0]);
//! # Ok::<(), credible_table::TableError>(())
//! ```

mod column;
mod error;
mod factor;
mod names;
mod note;
mod number;
mod read;
mod table;
mod texts;

pub use column::{Column, Kind};
pub use error::TableError;
pub use factor::Factor;
pub use note::Note;
pub use number::DecimalMark;
pub use read::{Csv, Header, read_text};
pub use table::Table;
