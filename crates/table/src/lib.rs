//! Named columns, read from CSV as spreadsheets save it.
