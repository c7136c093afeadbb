"""Reads visitor_id, ts, event_id and section; prints visitor_id, section and the length of each unbroken stretch."""

import sys
from itertools import groupby

rows = (line.rstrip("\n").split("\t") for line in sys.stdin)
for (visitor, section), stretch in groupby(rows, key=lambda row: (row[0], row[3])):
    print(visitor, section, sum(1 for _ in stretch), sep="\t")
