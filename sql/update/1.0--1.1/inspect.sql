-- The steps of idgen_inspect() in 1.0.

DROP FUNCTION idgen_inspect_64(bigint, pg_catalog.text);
DROP FUNCTION idgen_inspect_128(pg_catalog.uuid, pg_catalog.text);
DROP FUNCTION idgen_inspect_parse(pg_catalog.text);
