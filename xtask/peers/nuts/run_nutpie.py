"""Samples the PyMC models with nutpie, compiled by Numba."""

import os
from functools import lru_cache

# The chains already fill the cores.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import designs
import numpy as np
import nutpie
import pymc as pm
import pymc_models
from protocol import serve, timed


@lru_cache(maxsize=1)
def compiled(case, data):
    fields = designs.load(data)

    def build():
        with pm.Model(check_bounds=False) as model:
            getattr(pymc_models, case)(fields)
        program = nutpie.compile_pymc_model(model)
        # The first run compiles the function that picks starting points.
        nutpie.sample(program, draws=1, tune=10, chains=1, seed=1, progress_bar=False)
        return program

    return timed(build)


def sample(case, data, variables, correlated, chains, draws, cores, seed, output):
    program, compile_seconds = compiled(case, data)
    # The raw trace leaves out the conversion to xarray, which can take longer than sampling.
    trace, seconds = timed(
        lambda: nutpie.sample(
            program,
            draws=draws,
            chains=chains,
            cores=cores,
            seed=seed,
            low_rank_modified_mass_matrix=correlated,
            progress_bar=False,
            return_raw_trace=True,
        )
    )
    values, statistics = trace.get_arrow_trace()

    def kept(tables, name):
        return np.array([table.column(name).to_pylist()[-draws:] for table in tables])

    designs.save(output, [kept(values, name) for name in variables])
    return {
        "seconds": seconds,
        "compile_seconds": compile_seconds,
        "divergences": int(kept(statistics, "diverging").sum()),
    }


serve(sample)
