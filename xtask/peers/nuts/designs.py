"""The data as arrays, and the design matrices that PyMC and NumPyro share."""

import json

import numpy as np


def load(path):
    with open(path) as file:
        fields = json.load(file).items()
    return {name: np.array(value) if isinstance(value, list) else value for name, value in fields}


def columns(*vectors):
    return np.asfortranarray(np.column_stack(vectors), dtype=float)


def kidiq(data):
    school, iq = data["mom_hs"], data["mom_iq"]
    return columns(np.ones(data["N"]), school, iq, school * iq)


def wells(data):
    distance = (data["dist"] - data["dist"].mean()) / 100
    arsenic = data["arsenic"] - data["arsenic"].mean()
    return columns(distance, arsenic, distance * arsenic, data["educ"] / 4)


def diamonds(data):
    x = data["X"][:, 1:]
    return columns(x - x.mean(axis=0))


def squared_distances(data):
    return np.subtract.outer(data["x"], data["x"]) ** 2.0


def merged_counts(data):
    """The distinct counts, and how often each occurs."""
    return np.array(np.unique(data["count"], return_counts=True), dtype=float)


def save(path, variables):
    """Writes arrays of chains by draws by elements side by side."""
    flat = [np.reshape(values, (*values.shape[:2], -1)) for values in variables]
    np.concatenate(flat, axis=2).astype("<f8").tofile(path)
