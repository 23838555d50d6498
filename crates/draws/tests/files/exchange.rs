use std::fs;

use credible_core::PointwiseLikelihood;
use credible_draws::files::FileError;
use credible_draws::{Draws, Statistic};

use crate::{assert_says, example, fixture};

fn cmdstan(edit: impl Fn(String) -> String) -> Result<Draws, FileError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(
        &file,
        edit(fs::read_to_string(fixture("cmdstan.csv")).unwrap()),
    )
    .unwrap();
    Draws::read_stan_csv([&file])
}

#[test]
fn our_stan_csv_is_read_back_and_replaces_an_earlier_run() {
    let folder = tempfile::tempdir().unwrap();
    let draws = example(false);
    let paths = draws.write_stan_csv(&folder).unwrap();
    assert_eq!(Draws::read_stan_csv(&paths).unwrap(), draws);
    assert_says(
        Draws::read_stan_csv([&paths[0], &paths[0]]),
        "repeats a chain",
    );

    let (ours, theirs) = (
        folder.path().join("chain-3.csv"),
        folder.path().join("chain-4.csv"),
    );
    fs::copy(&paths[0], &ours).unwrap();
    fs::write(&theirs, "the user's own file, which must stay").unwrap();
    draws.write_stan_csv(&folder).unwrap();
    assert!(!ours.exists() && theirs.exists());
}

#[test]
fn names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let stan = fs::read_to_string(&example(false).write_stan_csv(&folder).unwrap()[0]).unwrap();
    assert!(stan.contains("\nlp__,divergent__,'=1+1,県_effect.1,県_effect.2,m.1.1,m.2.1,m.1.2,"));
    assert!(!stan.contains(",=") && !stan.contains("\"="), "{stan}");

    let path = folder.path().join("wide.csv");
    example(false).write_wide_csv(&path).unwrap();
    let wide = fs::read_to_string(path).unwrap();
    let lines: Vec<&str> = wide.lines().collect();
    let header = r#"".chain",".iteration",".draw","'=1+1","県.effect[東京]","県.effect[a, ""b"",=c]","m[0,0]","#;
    assert!(lines[0].starts_with(header), "{wide}");
    assert_eq!(
        lines[4],
        "2,1,4,1.3333333333333333,4e300,5e-324,-inf,4,0.30000000000000004,-4"
    );
}

#[test]
fn a_cmdstan_file_is_understood() {
    let draws = cmdstan(|file| file).unwrap();
    // 100 warm-up iterations and 20 more, of which one in three was saved.
    assert_eq!(draws.chain_lengths(), [7]);
    assert!(draws.is_complete());
    assert_eq!(draws.total(Statistic::HitMaximumDepth), Some(0.0));
    // Their priors, of standard deviation 0.1, are all that these have.
    for (name, centre) in [("m[1,0]", 21.0), ("m[0,2]", 13.0), ("cube[0,0,1]", 12.0)] {
        assert!((draws.mean(name).unwrap() - centre).abs() < 0.4, "{name}");
    }

    let table = draws.log_likelihood("log_lik").unwrap();
    let mut last = [0.0; 7];
    table.fill(4..5, &mut last);
    assert_eq!(draws.values("log_lik[4]").unwrap(), last);
    assert_says(draws.with_log_likelihood(&table), "two variables");
}

#[test]
fn the_log_likelihood_is_exported_beside_the_draws() {
    let draws = example(false);
    let wider = draws
        .with_log_likelihood(&draws.log_likelihood("m").unwrap())
        .unwrap();
    assert_eq!(wider.vectors("log_lik"), draws.vectors("m"));
    assert_eq!(wider.divergences(), 1);
}

#[test]
fn edited_and_broken_cmdstan_files() {
    let clean = cmdstan(|file| file).unwrap();
    let windows = cmdstan(|file| format!("\u{feff}{}", file.replace('\n', "\r\n")));
    assert_eq!(windows.unwrap(), clean);

    // Cut within the last number of the last row but one.
    let cut = cmdstan(|file| {
        let data = &file[..file.rfind("\n# \n#  Elapsed").unwrap()];
        data[..data.rfind('\n').unwrap() - 2].to_owned()
    });
    let cut = cut.unwrap();
    assert_eq!((cut.len(), cut.is_complete()), (5, false));

    assert_says(
        cmdstan(|file| file + "1,2\n"),
        "it has 2 cells, but the header has 24",
    );
    assert_says(
        cmdstan(|file| file + &"x,".repeat(23) + "x\n"),
        "column `lp__` has `x`",
    );
    assert_says(
        cmdstan(|file| file.replace("= sample", "= optimize")),
        "not the output of a sampler",
    );
    assert_says(cmdstan(|_| "x,y\n1,2\n".into()), "no `lp__` column");
    assert_says(Draws::read_stan_csv([""; 0]), "no files");
}
