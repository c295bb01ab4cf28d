"""idgen through psycopg 3, in the text and binary formats."""

from datetime import datetime, timezone
from uuid import NAMESPACE_DNS, UUID, uuid1, uuid3, uuid5

import psycopg

from report import check

SNOWFLAKE = 1888944671579078978  # A published ID of Twitter's.
SNOWFLAKE_TIME = datetime(2025, 2, 10, 13, 34, 39, 256000, timezone.utc)
FLAKE = "8mwEUwfHiUoYBkARvO"
FLAKE_UUID = UUID(int=25978563106299135585558915252226)
LAYOUT = "sonyflake,epoch=2020-01-01"

connection = psycopg.connect(autocommit=True)


def value(query, *parameters, binary=False):
    return connection.execute(query, parameters, binary=binary).fetchone()[0]


def common_types(form, mark, binary):
    def get(query, *parameters):
        return value(query.replace("?", mark), *parameters, binary=binary)

    check(f"{form}: a Snowflake ID decodes",
          get("SELECT snowflake_time(?, 'twitter')", SNOWFLAKE) == SNOWFLAKE_TIME, True)
    check(f"{form}: a Snowflake ID is built",
          get("SELECT snowflake_make(?, ?, ?, ?, 'twitter')", SNOWFLAKE_TIME, 8, 322, 11), SNOWFLAKE)
    check(f"{form}: a layout's name is a parameter",
          get("SELECT snowflake_worker(?, ?::snowflake_layout)", SNOWFLAKE, "twitter"), 8)
    check(f"{form}: uuid_v3 is Python's",
          get("SELECT uuid_v3(?, ?)", NAMESPACE_DNS, "münchen"), uuid3(NAMESPACE_DNS, "münchen"))
    check(f"{form}: uuid_v5 is Python's",
          get("SELECT uuid_v5(?, ?)", NAMESPACE_DNS, "münchen".encode()), uuid5(NAMESPACE_DNS, "münchen"))
    theirs = uuid1(node=1)
    check(f"{form}: Python's uuid1 decodes", get("SELECT (uuid_decode(?)).gregorian_ticks", theirs), theirs.time)
    check(f"{form}: Python reads our versions",
          [get(f"SELECT uuid_v{version}()").version for version in (1, 4, 6, 7)], [1, 4, 6, 7])
    for kind in FLAKE_UUID, FLAKE_UUID.int, FLAKE_UUID.bytes:
        check(f"{form}: a flake is made from {type(kind).__name__}", get("SELECT ?::flake::text", kind), FLAKE)


def own_types():
    connection.execute("CREATE TABLE events (id flake PRIMARY KEY, layout snowflake_layout)")
    connection.execute("INSERT INTO events VALUES (%s, %s)", (FLAKE, LAYOUT))
    check("a flake is a str", value("SELECT id FROM events WHERE id = %s", FLAKE), FLAKE)
    check("a binary flake is its 16 bytes", value("SELECT id FROM events", binary=True), FLAKE_UUID.bytes)

    connection.execute("SET enable_seqscan = off")
    for parameter in "%s::flake", "%s":
        plan = value(f"EXPLAIN (FORMAT json) SELECT layout FROM events WHERE id = {parameter}", FLAKE_UUID)
        check(f"a UUID as {parameter} uses the primary key", "Index Cond" in plan[0]["Plan"], True)

    row = connection.execute("TABLE events", binary=True).fetchone()
    connection.execute("TRUNCATE events")
    with connection.cursor().copy("COPY events FROM STDIN (FORMAT binary)") as copy:
        copy.write_row(row)
    check("binary results go back in through binary COPY",
          value("SELECT count(*) FROM events WHERE id = %s AND layout = %s", FLAKE, LAYOUT), 1)


def prepared_inserts():
    connection.execute("CREATE TABLE orders (id bigint PRIMARY KEY, place int)")
    layouts = ["js53", "default"] * 50
    with connection.pipeline():
        for place, layout in enumerate(layouts):
            connection.execute("INSERT INTO orders VALUES (snowflake_generate(%s), %s)", (layout, place), prepare=True)
    check("one prepared statement serves two layouts, in a pipeline",
          value("SELECT array_agg(place ORDER BY id) FROM orders"), [*range(0, 100, 2), *range(1, 100, 2)])


connection.execute("CREATE EXTENSION idgen")
common_types("text", "%t", binary=False)
common_types("binary", "%b", binary=True)
own_types()
prepared_inserts()
