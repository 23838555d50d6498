//! `cargo xtask bench`: credible beside the best other tools, on the same machine and data.
//!
//! Each group is a module that lists its [`Case`]s, and a case measures one [`Row`]. The peers'
//! programs are in `xtask/peers`. The method is set out in `docs/performance.md`.

mod approx;
mod assess;
mod context;
mod criteria;
mod evidence;
mod files;
mod gibbs;
mod growth;
mod nuts;
mod peers;
mod reference;
mod report;
mod row;
mod run;
mod synthetic;
mod timing;

use std::path::PathBuf;

use context::{Bench, Missing};
use report::{Measured, Report};
use row::Row;

use crate::Outcome;

/// Every group, in the order of the report.
const GROUPS: &[Group] = &[
    Group {
        name: "nuts",
        cases: nuts::cases,
    },
    Group {
        name: "gibbs",
        cases: gibbs::cases,
    },
    Group {
        name: "evidence",
        cases: evidence::cases,
    },
    Group {
        name: "approx",
        cases: approx::cases,
    },
    Group {
        name: "files",
        cases: files::cases,
    },
    Group {
        name: "growth",
        cases: growth::cases,
    },
    Group {
        name: "criteria",
        cases: criteria::cases,
    },
];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Also run the peers, which xtask/peers/install puts in $CREDIBLE_PEERS [default: target/peers]
    #[arg(long)]
    peers: bool,
    /// A clone of posteriordb, which holds the data of most cases
    #[arg(long, value_name = "DIR")]
    posteriordb: Option<PathBuf>,
    /// Run only this group, case or group/case; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    /// Take medians over this many seeds
    #[arg(long, value_name = "N", default_value_t = 3)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1000))]
    seeds: u64,
    /// Print JSON instead of Markdown
    #[arg(long)]
    json: bool,
}

/// Cases that time one kind of work.
struct Group {
    name: &'static str,
    cases: fn() -> Vec<Case>,
}

type Measure = dyn Fn(&Bench) -> Outcome<Row>;

/// One job, done by credible and by its peers.
struct Case {
    name: String,
    measure: Box<Measure>,
}

impl Case {
    /// A case with a `name` in `snake_case`. If `measure` fails with [`Missing`], it is skipped.
    fn new(name: impl Into<String>, measure: impl Fn(&Bench) -> Outcome<Row> + 'static) -> Self {
        Self {
            name: name.into(),
            measure: Box::new(measure),
        }
    }
}

pub(crate) fn run(options: &Options) -> Outcome {
    let cases = select(GROUPS, &options.only)?;
    let bench = Bench::new(options)?;
    let mut report = Report::new(&bench);
    for (group, case) in cases {
        eprintln!("{group}/{}", case.name);
        match (case.measure)(&bench) {
            Ok(row) => report.add(Measured {
                group,
                name: case.name,
                row,
            }),
            Err(error) => report.add_absent(group, &case.name, &*error),
        }
    }
    if options.json {
        println!("{:#}", report.json());
    } else {
        print!("{}", report.markdown());
    }
    report.outcome()
}

/// The cases that `only` names, each with its group's name; or all of them.
fn select(groups: &[Group], only: &[String]) -> Outcome<Vec<(&'static str, Case)>> {
    let cases_of = |group: &Group| {
        let name = group.name;
        (group.cases)().into_iter().map(move |case| (name, case))
    };
    let mut cases: Vec<_> = groups.iter().flat_map(cases_of).collect();
    let path = |(group, case): &(&str, Case)| format!("{group}/{}", case.name);
    let answers_to = |entry: &(&str, Case), name: &String| {
        name == entry.0 || *name == entry.1.name || *name == path(entry)
    };
    let is_unknown = |name: &&String| !cases.iter().any(|case| answers_to(case, name));
    if let Some(name) = only.iter().find(is_unknown) {
        let known = cases.iter().map(path).collect::<Vec<_>>().join("\n  ");
        return Err(
            format!("no group or case is called `{name}`. The cases are:\n  {known}").into(),
        );
    }
    cases.retain(|case| only.is_empty() || only.iter().any(|name| answers_to(case, name)));
    Ok(cases)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn selected(only: &[&str]) -> Outcome<Vec<String>> {
        let cases = || {
            let case = |name| Case::new(name, |_| Err("not run".into()));
            vec![case("small"), case("large")]
        };
        let groups = ["first", "second"].map(|name| Group { name, cases });
        let only: Vec<String> = only.iter().map(|&name| name.into()).collect();
        let cases = select(&groups, &only)?.into_iter();
        Ok(cases
            .map(|(group, case)| format!("{group}/{}", case.name))
            .collect())
    }

    #[test]
    fn only_takes_a_group_a_case_or_both() {
        assert_eq!(selected(&[]).unwrap().len(), 4);
        assert_eq!(
            selected(&["first"]).unwrap(),
            ["first/small", "first/large"]
        );
        assert_eq!(
            selected(&["large"]).unwrap(),
            ["first/large", "second/large"]
        );
        assert_eq!(selected(&["second/small"]).unwrap(), ["second/small"]);
    }

    #[test]
    fn an_unknown_name_is_refused_with_the_known_ones() {
        let message = selected(&["first", "huge"]).unwrap_err().to_string();
        assert!(message.contains("`huge`") && message.contains("second/large"));
    }
}
