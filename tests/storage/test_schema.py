"""Rules that every table keeps."""

import sqlite3
from contextlib import closing

from storage.database import migrations


def test_deleting_a_row_finds_what_refers_to_it_by_an_index():
    """A process is deleted so seldom that it is let off."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript("".join(migrations()))
        references = db.execute(
            'SELECT name, "from" FROM sqlite_master, pragma_foreign_key_list(name)'
            " WHERE type = 'table' AND \"table\" != 'processes'"
        ).fetchall()
        plans = [
            db.execute(f"EXPLAIN QUERY PLAN SELECT 1 FROM {table} WHERE {column} = 1").fetchone()[-1]
            for table, column in references
        ]
    assert len(plans) > 10
    assert [plan for plan in plans if not plan.startswith("SEARCH")] == []
