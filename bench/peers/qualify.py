"""Parses and qualifies every query of a folder with sqlglot: FOLDER DDL_FILE."""

import logging
import pathlib
import sys

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.qualify import qualify
from sqlglot.schema import MappingSchema

logging.disable()
folder, ddl = map(pathlib.Path, sys.argv[1:])
tables = {
    create.this.this.name: {column.name: column.kind for column in create.this.expressions}
    for create in sqlglot.parse(ddl.read_text(), read="hive", error_level=sqlglot.ErrorLevel.IGNORE)
    if isinstance(create, exp.Create) and isinstance(create.this, exp.Schema)
}
schema = MappingSchema(tables, dialect="hive")
files = sorted(folder.rglob("*.sql"))
failed = 0
for file in files:
    try:
        for statement in sqlglot.parse(file.read_text(), read="hive"):
            if isinstance(statement, exp.Query):
                qualify(statement, schema=schema, dialect="hive")
    except sqlglot.errors.SqlglotError:
        failed += 1
print(f"{len(tables)} tables, {len(files)} files, {failed} refused", file=sys.stderr)
