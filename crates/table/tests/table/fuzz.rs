use credible_table::Csv;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_input_panics(
        text in "(\u{feff}|sep=.?)?([-0-9ex,;\t\"\r\n .#(é１\u{feff}]|Total|NA|\n){0,60}",
        bytes in prop::collection::vec(any::<u8>(), 0..3),
        named: bool,
        drop: bool,
    ) {
        let csv = Csv::default().columns(named.then_some("x")).drop_incomplete_rows(drop);
        if let Ok(table) = csv.parse([text.as_bytes(), &bytes].concat()) {
            for column in table.columns() {
                let lengths = [
                    column.counts().map(|counts| counts.len()),
                    column.factor().map(|factor| factor.codes().len()),
                ];
                prop_assert!(lengths.into_iter().flatten().all(|length| length == table.row_count()));
            }
        }
    }

    #[test]
    fn a_saved_table_is_read_back_or_refused_as_ambiguous(
        rows in prop::collection::vec(prop::collection::vec(-2_000_000..2_000_000, 3), 1..12),
        width in 1..=3_usize,
        decimals in 0..5,
        separator in prop::sample::select(vec![",", ";", "\t"]),
        line_end in prop::sample::select(vec!["\n", "\r\n", "\r"]),
        title in prop::sample::select(vec!["", "A trial of ours\n", "Trial\n\n", "# a, b; c\n"]),
        decimal_comma: bool,
        named: bool,
    ) {
        let value = |digits: i32| f64::from(digits) / 10_f64.powi(decimals);
        let cell = |&digits: &i32| match (decimal_comma, separator) {
            (true, ",") => format!("\"{}\"", value(digits)).replace('.', ","),
            (true, _) => value(digits).to_string().replace('.', ","),
            (false, _) => value(digits).to_string(),
        };
        let names = &["x", "y", "z"][..width];
        let mut file = title.to_owned() + &names.join(separator);
        for row in &rows {
            file += line_end;
            file += &row[..width].iter().map(cell).collect::<Vec<_>>().join(separator);
        }
        let table = Csv::default().columns(named.then_some("x")).parse(&file)?;
        match table.column("x")?.numbers() {
            Ok(read) => prop_assert!(read.iter().copied().eq(rows.iter().map(|row| value(row[0])))),
            Err(error) => prop_assert!(error.to_string().contains("thousands"), "{}", error),
        }
    }
}
