"""Writes tests/reference/regression/cmdstan.json: CmdStan's posteriors of some formulas.

Only the priors' numbers come from credible. Usage, from the root: python cmdstan.py XTASK
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import arviz
import numpy
import pandas

# With Numba, the error of a standard deviation fails on NumPy 2.4.
arviz.Numba.disable_numba()

HERE = Path(__file__).parent
REFERENCE = Path("tests/reference/regression")
FAMILIES = ["gaussian", "student", "poisson", "negative-binomial"]

TRIAL = {
    "treatment[progabide]": lambda d: d.treatment == "progabide",
    "log(baseline)": lambda d: numpy.log(d.baseline),
    "age": lambda d: d.age,
    "visit": lambda d: d.visit,
}
EPILEPSY = "seizures ~ treatment + log(baseline) + age + visit + (1 | patient)"
HOUSES = {"floor": lambda d: d.floor, "log_uranium": lambda d: d.log_uranium}
RADON = "log_radon ~ floor + log_uranium + "
SALES = {
    "population": lambda d: d.population,
    "format[outlet]": lambda d: d.format == "outlet",
    "population:format[outlet]": lambda d: d.population * (d.format == "outlet"),
}

# The file, family, formula, columns of coefficients, grouping and varying slopes.
CASES = {
    "epilepsy": ("xtask/data/epilepsy.csv", "poisson", EPILEPSY, TRIAL, "patient", []),
    "overdispersed": ("xtask/data/epilepsy.csv", "negative-binomial", EPILEPSY, TRIAL, "patient", []),
    "radon": (REFERENCE / "radon.csv", "gaussian", RADON + "(1 | county)", HOUSES, "county", []),
    "slopes": (REFERENCE / "radon.csv", "student", RADON + "(1 + floor | county)", HOUSES, "county", ["floor"]),
    "millions": (REFERENCE / "shops.csv", "gaussian", "sales ~ population * format + (1 | region)", SALES, "region", []),
}


def default_priors(path, family, formula):
    options = ["--data", path, "--family", family, "--formula", formula, "--json"]
    printed = subprocess.check_output([sys.argv[1], "demo", "regression", *options])
    return {each["name"]: each["prior"] for each in json.loads(printed)["models"][0]["priors"]}


def sample(data):
    program = subprocess.check_output([HERE.parent / "compile-stan", HERE / "regression.stan"], text=True)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "data.json").write_text(json.dumps(data))
        settings = "sample num_chains=4 num_samples=2000 adapt delta=0.9 random seed=1"
        files = f"data file={folder}/data.json output file={folder}/chain.csv sig_figs=12"
        subprocess.run([program.strip(), *settings.split(), *files.split()], check=True, capture_output=True)
        return arviz.from_cmdstan(f"{folder}/chain*.csv")


def reference(path, family, formula, columns, grouping, slopes):
    table, priors = pandas.read_csv(path), default_priors(path, family, formula)
    numbers = {name: [float(x) for x in re.split("[(,)]", prior)[1:-1]] for name, prior in priors.items()}
    codes, levels = pandas.factorize(table[grouping], sort=True)
    effects = [f"{name}|{grouping}" for name in ["Intercept", *slopes]]
    run = sample({
        "family": FAMILIES.index(family) + 1,
        "N": len(table), "P": len(columns), "J": len(levels), "K": len(effects),
        "y": table[formula.split()[0]].tolist(),
        "X": numpy.column_stack([column(table) for column in columns.values()]).tolist(),
        "Z": numpy.column_stack([numpy.ones(len(table)), table[slopes]]).tolist(),
        "group": (codes + 1).tolist(),
        "intercept_prior": numbers["Intercept"][1:],
        "slope_scales": [numbers[name][1] for name in columns],
        "sigma_rate": numbers.get("sigma", [1])[0],
        "sd_rates": [numbers[f"sd({name})"][0] for name in effects],
    })

    draws = {name: values.values for name, values in run.posterior.items()}
    named = {"Intercept": draws["intercept"]}
    named |= {name: draws["slopes"][..., k] for k, name in enumerate(columns)}
    named |= {name: draws[name] for name in ["sigma", "nu", "shape"] if name in priors}
    for k, name in enumerate(effects):
        named[f"sd({name})"] = draws["deviations"][..., k]
        named |= {f"{name}[{level}]": draws["effects"][..., j, k] for j, level in enumerate(levels)}
    if slopes:
        named[f"cor(Intercept,{effects[1]})"] = draws["correlation"]
    summary = lambda x: [x.mean(), arviz.mcse(x), x.std(ddof=1), arviz.mcse(x, method="sd")]
    return {
        "data": str(path), "family": family, "formula": formula, "priors": priors,
        "divergences": int(run.sample_stats.diverging.sum()),
        "largest_r_hat": round(max(float(arviz.rhat(x)) for x in named.values()), 4),
        "mean_mcse_sd_mcse": {name: [float(f"{float(v):.7g}") for v in summary(x)] for name, x in named.items()},
    }


results = {name: reference(*case) for name, case in CASES.items()}
text = re.sub(r"\[\s+([^]\"]*?)\s+]", lambda m: f"[{' '.join(m[1].split())}]", json.dumps(results, indent=1))
(REFERENCE / "cmdstan.json").write_text(text + "\n")
