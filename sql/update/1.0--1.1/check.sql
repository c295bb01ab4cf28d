-- A call of a polymorphic function goes to any overload that has the exact types, whoever created it.
DROP FUNCTION idgen_largest_value(pg_catalog.regclass, smallint, pg_catalog.anyelement);
