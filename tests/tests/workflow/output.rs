//! Reports and exports of a fit, whatever its columns are called.

use std::fs;

use credible::prelude::*;

use crate::regression;

#[test]
fn names_stay_text() {
    let mut file = String::from("体重,<script>,=1+1,地域\n");
    for row in 0..30 {
        let region = ["東京", "</td><script>", "@SUM(A1)"][row % 3];
        file += &format!("{},{},{},{region}\n", row * row % 17, row % 5, row % 7);
    }
    let table = Csv::default().parse(file).unwrap();
    let model = regression(
        "体重 ~ `<script>` + `=1+1` + 地域 + (0 + `=1+1` | 地域)",
        Family::Gaussian,
        &table,
    );
    let fit = model.sample(Nuts::default().draws(50)).unwrap();

    let page = fit
        .report("<script>")
        .printed(&model)
        .text("`<script>` and `<script>")
        .to_string();
    let forest = Plot::forest(&fit, &["<script>", "=1+1", "地域"])
        .unwrap()
        .to_string();
    for markup in [&page, &forest] {
        assert!(!markup.contains("<script"));
        assert!(
            ["&lt;script&gt;", "=1+1", "地域[東京]"]
                .iter()
                .all(|name| markup.contains(name))
        );
    }

    let folder = tempfile::tempdir().unwrap();
    let (wide, chains) = (
        folder.path().join("wide.csv"),
        fit.write_stan_csv(&folder).unwrap(),
    );
    fit.write_wide_csv(&wide).unwrap();
    for path in [&wide, &chains[0]] {
        let text = fs::read_to_string(path).unwrap();
        let mut cells = text
            .split([',', '\n'])
            .map(|cell| cell.trim_start_matches('"'));
        assert!(text.contains("'=1+1") && text.contains("地域"));
        assert!(!cells.any(|cell| cell.starts_with(['=', '+', '@'])));
    }
    let read = Draws::read_stan_csv(chains).unwrap();
    assert!(read.layout() == fit.layout() && read.iter().eq(fit.iter()));
}

#[test]
fn a_report_of_a_thousand_parameters_is_small() {
    let column = |table: Table, name, value: fn(u32) -> u32| {
        table.with_numbers(name, (0..2000).map(value)).unwrap()
    };
    let table = column(
        column(Table::default(), "y", |row| row * row % 101),
        "g",
        |row| row / 2,
    );
    let fit = regression("y ~ (1 | g)", Family::Gaussian, &table)
        .sample(Nuts::default().chains(8).draws(500))
        .unwrap();
    let page = fit.report("Many groups").to_string();
    println!("the report has {} bytes", page.len());
    assert!(page.contains("Intercept|g[999]") && !page.contains("<td>coefficients__"));
    assert!(page.len() < 5_000_000);
}
