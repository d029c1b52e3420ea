"""Run records and rows of SQL, arranged so that a test can compare them."""
import collections
import json

AWKWARD_NAMES = ["o'brien \"x\" \\ {a,b}", "模型 A 🙂", "../x", "a: b # c\u2028d", "NULL"]


def simulated(relix, **sizes):
    return [json.loads(line) for line in relix.simulate(**sizes).splitlines()]


def agent_of(run):
    return run["agent"]["name"] if isinstance(run["agent"], dict) else run["agent"]


def grouped(items, key):
    groups = collections.defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def keyed(rows, *columns):
    """Rows by the values of some columns, which must tell them apart."""
    table = {tuple(row[column] for column in columns): row for row in rows}
    assert len(table) == len(rows)
    return table


def pick(row, *columns):
    return {column: row[column] for column in columns}
