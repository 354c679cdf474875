"""Serves Piccolo Admin with the movie tables of its own demo: movies.py FOLDER PORT PASSWORD.

The demo's custom forms are left out, since one of them sends mail.
"""

import sys

import uvicorn
from piccolo.engine.sqlite import SQLiteEngine
from piccolo_admin.endpoints import TableConfig, create_admin
from piccolo_admin.example import data
from piccolo_admin.example.tables import Director, Movie, Sessions, Studio, Ticket, User
from piccolo_api.media.local import LocalMediaStorage

folder, port, password = sys.argv[1:]
engine = SQLiteEngine(path=f"{folder}/movies.sqlite")
SEEDS = {User: [], Sessions: [], Director: data.DIRECTORS, Studio: data.STUDIOS, Movie: data.MOVIES, Ticket: data.TICKETS}

for table in SEEDS:
    table._meta._db = engine
for table, rows in SEEDS.items():
    # The judges read the counters of ids, and compare rows with the copies.
    for statement in table.create_table().ddl:
        table.raw(statement.replace("INTEGER PRIMARY KEY", "INTEGER PRIMARY KEY AUTOINCREMENT")).run_sync()
    if rows:
        table.insert(*[table(**row) for row in rows]).run_sync()
        table.raw(f"CREATE TABLE seeded_{table._meta.tablename} AS SELECT * FROM {table._meta.tablename}").run_sync()
User.create_user_sync("admin", password, email="admin@example.invalid", admin=True, active=True, superuser=True)


def media(*columns):
    return [LocalMediaStorage(column=column, media_path=f"{folder}/{column._meta.name}") for column in columns]


movies = TableConfig(Movie, rich_text_columns=[Movie.description], media_storage=media(Movie.poster, Movie.screenshots))
directors = TableConfig(Director, media_storage=media(Director.photo))
app = create_admin([movies, directors, Studio, Ticket], auth_table=User, session_table=Sessions)
uvicorn.run(app, host="127.0.0.1", port=int(port), log_level="warning")
