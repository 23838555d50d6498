use credible_table::{Csv, DecimalMark, Factor, Kind, Table, TableError};

use crate::{assert_says, numbers};

fn column(separator: char, cells: &[&str]) -> String {
    let rows = cells.iter().map(|cell| format!("a{separator}\"{cell}\"\n"));
    format!("g{separator}x\n{}", rows.collect::<String>())
}

fn factor(csv: Csv, cells: &[&str]) -> Result<Factor, TableError> {
    csv.parse(column(',', cells))?.column("x")?.factor()
}

#[test]
fn numbers_are_read_as_they_were_meant() {
    let cases: [(char, &[&str], &[f64]); 9] = [
        (',', &["1.234", "987"], &[1.234, 987.0]),
        (';', &["1.234", "0.500"], &[1.234, 0.5]),
        (';', &["1.234", "2,5"], &[1234.0, 2.5]),
        (';', &["1,234", "2,5", "1,5E3"], &[1.234, 2.5, 1500.0]),
        (
            ',',
            &["1,234", "1,234,567", "12,34,567"],
            &[1234.0, 1234567.0, 1234567.0],
        ),
        (
            ',',
            &["−1.5", "(2)", "3-", "▲4", "-€5"],
            &[-1.5, -2.0, -3.0, -4.0, -5.0],
        ),
        (',', &["1'234.5", "１．５", "+.5"], &[1234.5, 1.5, 0.5]),
        (',', &["TRUE", "false"], &[1.0, 0.0]),
        ('\t', &["1.234", "2.345"], &[1.234, 2.345]),
    ];
    for (separator, cells, expected) in cases {
        assert_eq!(
            numbers(Csv::default(), column(separator, cells), "x").unwrap(),
            expected
        );
    }
    let beside_commas = "w;x\n0,5;1.234\n0,7;2.345\n";
    assert_eq!(
        numbers(Csv::default(), beside_commas, "x").unwrap(),
        [1234.0, 2345.0]
    );
}

#[test]
fn doubtful_numbers_are_refused() {
    for (separator, cells) in [
        (';', ["1.234", "2.345"]),
        (',', ["1,234", "987"]),
        ('\t', ["1.234", "987"]),
    ] {
        let file = column(separator, &cells);
        assert_says(
            numbers(Csv::default(), &file, "x"),
            "decimal mark or a thousands",
        );
        assert!(numbers(Csv::default().decimal_mark(DecimalMark::Comma), file, "x").is_ok());
    }
    for cell in [
        "2,5", "10²", "1 2", "1.2.3", "12%", "inf", "1e999", "--1", "1-2", "<5",
    ] {
        let file = column(',', &["1.5", "2.5", cell, "3.5", "4.5"]);
        assert_says(
            numbers(Csv::default(), file, "x"),
            &format!("row 4, column \"x\": {cell:?}"),
        );
    }
    let weights = Csv::default()
        .parse(column(',', &["5 kg", "7.5 kg"]))
        .unwrap();
    assert_eq!(weights.column("x").unwrap().kind(), Kind::Numeric);

    let table = Csv::default().parse("x\n1\n2.5\n").unwrap();
    assert_says(
        table.column("x").unwrap().counts(),
        "row 3, column \"x\": 2.5 is not a count",
    );
}

#[test]
fn levels_are_sorted_and_distinct() {
    let levels = |cells: &[&str]| factor(Csv::default(), cells).unwrap().levels().to_vec();
    assert_eq!(levels(&["10", "9.0", "9", "-0", "0"]), ["0", "9", "10"]);
    assert_eq!(levels(&["10", "9", "9b"]), ["9", "10", "9b"]);
    assert_eq!(
        levels(&["b", "C", "é", "e\u{301}", "a"]),
        ["a", "b", "C", "é"]
    );
    assert_eq!(levels(&["9007199254740993", "9007199254740992"]).len(), 2);

    for slip in ["Placebo", "placebo.", "ｐｌａｃｅｂｏ"] {
        assert_says(
            factor(Csv::default(), &["placebo", slip]),
            "spell them alike",
        );
    }
    assert_says(
        factor(Csv::default(), &["DE", "NA"]),
        "row 3, column \"x\": the value is missing",
    );
    let exact = factor(Csv::default().exact_labels(true), &["Aa", "aa", "NA"]);
    assert_eq!(exact.unwrap().levels().len(), 3);
}

#[test]
fn a_table_built_in_code_is_checked() {
    let table = Table::default().with_numbers("x", [1, 2]).unwrap();
    assert_eq!(table.column("x").unwrap().counts().unwrap(), [1, 2]);
    assert_says(
        table.clone().with_labels("g", ["a"]),
        "has 1 rows, but the table has 2",
    );
    assert_says(table.with_labels("x", ["a", "b"]), "more than one column");
}
