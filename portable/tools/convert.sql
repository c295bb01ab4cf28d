-- The script converts only under a lock.

CREATE OR REPLACE FUNCTION @schema@.idgen_convert_widen_online(subject text, wanted @schema@.idgen_convert_column[])
	RETURNS TABLE (phase text, statement text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RAISE feature_not_supported USING
		MESSAGE = format('the portable idgen cannot widen %s online', subject),
		HINT = 'Pass online => false. Each step then locks a table and its neighbours while it rewrites them.';
END
$$;
COMMENT ON FUNCTION @schema@.idgen_convert_widen_online(text, @schema@.idgen_convert_column[]) IS
	'internal: refuses, since only the extension converts online';

CREATE OR REPLACE FUNCTION @schema@.idgen_convert_hint(relation regclass, column_name name) RETURNS text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
	RETURN format('SELECT * FROM @schema@.snowflake_convert(%L::regclass, %L::name, ''default''::@schema@.snowflake_layout, dry_run => false);'
		' -- locks the table while it is rewritten', relation, column_name);
COMMENT ON FUNCTION @schema@.idgen_convert_hint(regclass, name) IS 'internal: the statement that converts a serial key to Snowflake IDs';
