"""Times pandas on a CSV file, and returns what shows that it read the same table."""

import pandas
from protocol import serve, timed


def answer(path, engine):
    table, seconds = timed(lambda: pandas.read_csv(path, engine=engine))
    return {"seconds": seconds, "total": float(table.select_dtypes("number").sum().sum())}


serve(answer)
