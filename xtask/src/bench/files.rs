//! Reading a table, beside pandas.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use credible::prelude::*;
use credible::rand::RngExt;
use credible::table::Kind;
use serde::Deserialize;
use serde_json::json;

use super::row::{Entry, Unit};
use super::timing::on_one_thread;
use super::{Bench, Case, Row};
use crate::Outcome;

const ROWS: usize = 1_000_000;

pub(super) fn cases() -> Vec<Case> {
    vec![Case::new("read_csv", read_csv)]
}

#[derive(Deserialize)]
struct Reading {
    seconds: f64,
    total: f64,
}

/// Ten columns: six of measurements, two of counts and two of labels.
fn write_table(path: &Path) -> Outcome {
    let (mut file, mut random) = (
        BufWriter::new(File::create(path)?),
        credible::target::stream(1),
    );
    writeln!(file, "id,x1,x2,x3,x4,x5,x6,count,arm,site")?;
    for id in 1..=ROWS {
        write!(file, "{id}")?;
        for decimals in 1..=6 {
            write!(file, ",{:.decimals$}", random.random_range(-100.0..1000.0))?;
        }
        let arm = ["placebo", "low dose", "high dose"][random.random_range(0..3)];
        writeln!(
            file,
            ",{},{arm},site {}",
            random.random_range(0..50),
            random.random_range(0..200)
        )?;
    }
    Ok(file.flush()?)
}

fn read_csv(bench: &Bench) -> Outcome<Row> {
    let path = bench.scratch("table.csv");
    write_table(&path)?;
    let read = || Ok(Table::read(&path)?);
    let mut total = 0.0;
    for column in read()?
        .columns()
        .iter()
        .filter(|c| c.kind() == Kind::Numeric)
    {
        total += column.numbers()?.iter().sum::<f64>();
    }

    let ours = Entry::new("credible", bench.median_seconds(|_| read())?);
    let mut row = Row::new(Unit::Cost("seconds"), ours);
    let alone = bench.median_seconds(|_| on_one_thread(read))?;
    row.variants.push(Entry::new("credible, one thread", alone));
    for (name, engine, module) in [
        ("pandas", "c", "pandas"),
        ("pandas on PyArrow", "pyarrow", "pyarrow"),
    ] {
        let request = json!({ "path": path, "engine": engine });
        let measure = |_| {
            let reading: Reading = bench.ask_python("files/read_csv.py", &["pandas"], &request)?;
            if (reading.total / total - 1.0).abs() > 1e-9 {
                return Err(format!(
                    "its numbers add up to {}, and ours to {total}",
                    reading.total
                )
                .into());
            }
            Ok(reading.seconds)
        };
        row.peer(bench, name, |peers| {
            peers.python("files/read_csv.py", &[module])?;
            Ok(Entry::new(name, bench.median(measure)?))
        });
    }
    Ok(row)
}
