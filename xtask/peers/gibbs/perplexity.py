"""Scores any tool's topics by document completion: half a document predicts the other half."""

import json

import numpy as np

from protocol import serve

ROUNDS = 50


def perplexity(documents, vocabulary, alpha, topics):
    by_word = np.fromfile(topics).reshape(-1, vocabulary).T
    with open(documents) as file:
        words = np.array(json.load(file))
    seen, scored = by_word[words[:, ::2]], by_word[words[:, 1::2]]
    shares = np.ones((len(words), by_word.shape[1], 1))
    for _ in range(ROUNDS):
        shares = alpha + shares * (seen.transpose(0, 2, 1) @ (1 / (seen @ shares)))
        shares /= shares.sum(axis=1, keepdims=True)
    return float(np.exp(-np.log(scored @ shares).mean()))


serve(perplexity)
