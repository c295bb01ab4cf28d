-- The analysis that both kinds of conversion share has taken their place.
DROP FUNCTION idgen_convert_columns(pg_catalog.regclass, pg_catalog.name);
DROP FUNCTION idgen_convert_widen(pg_catalog.regclass, pg_catalog.name);
DROP FUNCTION idgen_convert_check_ids(pg_catalog.pg_attribute, snowflake_layout);
