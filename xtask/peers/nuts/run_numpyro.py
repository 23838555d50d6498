"""Samples the NumPyro models, with a device for each chain.

`numpyro.infer.MCMC` compiles as it runs. Here the same kernel is compiled ahead, warm-up included,
so that compiling and sampling can be timed apart.
"""

import os
from functools import lru_cache, partial

MOST_CHAINS = 4
WARMUP = 1000

os.environ["XLA_FLAGS"] = f"--xla_force_host_platform_device_count={MOST_CHAINS}"
# With only a thread for each device, XLA's pool deadlocks on a Cholesky factorisation.
os.environ["PJRT_NPROC"] = str(max(2 * MOST_CHAINS, os.cpu_count()))

import designs
import jax
import numpyro
import numpyro_models
from numpyro.infer import NUTS
from protocol import serve, timed

numpyro.enable_validation(False)


def keys(seed, chains):
    return jax.random.split(jax.random.PRNGKey(seed), chains)


@lru_cache(maxsize=2)
def compiled(case, data, correlated, chains, draws):
    model = partial(getattr(numpyro_models, case), designs.load(data))
    kernel = NUTS(model, dense_mass=correlated)

    def step(state, _):
        state = kernel.sample(state, (), {})
        return state, (state.z, state.diverging)

    def chain(key):
        _, trace = jax.lax.scan(step, kernel.init(key, WARMUP), length=WARMUP + draws)
        positions, diverging = jax.tree.map(lambda values: values[WARMUP:], trace)
        return jax.vmap(kernel.postprocess_fn((), {}))(positions), diverging

    return timed(lambda: jax.pmap(chain).lower(keys(0, chains)).compile())


def sample(case, data, variables, correlated, chains, draws, cores, seed, output):
    del cores  # JAX takes all that the process may use.
    program, compile_seconds = compiled(case, data, correlated, chains, draws)
    starts = keys(seed, chains)
    (values, diverging), seconds = timed(lambda: jax.device_get(program(starts)))
    designs.save(output, [values[name] for name in variables])
    return {
        "seconds": seconds,
        "compile_seconds": compile_seconds,
        "divergences": int(diverging.sum()),
    }


serve(sample)
