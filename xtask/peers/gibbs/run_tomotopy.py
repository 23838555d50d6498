"""Fits a topic model with tomotopy, at fixed priors, and writes its topics' word probabilities."""

import json
import warnings

import numpy as np
import tomotopy

from protocol import serve, timed

# It warns that several workers do not give the same result twice.
warnings.simplefilter("ignore", RuntimeWarning)


def fit(documents, vocabulary, topics, alpha, beta, sweeps, workers, seed, output):
    model = tomotopy.LDAModel(k=topics, alpha=alpha, eta=beta, seed=seed)
    model.optim_interval = 0
    with open(documents) as file:
        for words in json.load(file):
            model.add_doc([str(word) for word in words])
    model.train(0, workers=workers)
    _, seconds = timed(lambda: model.train(sweeps, workers=workers))

    probabilities = np.zeros((topics, vocabulary))
    used = [int(word) for word in model.used_vocabs]
    for topic in range(topics):
        probabilities[topic, used] = model.get_topic_word_dist(topic)
    probabilities.tofile(output)
    return seconds


serve(fit)
