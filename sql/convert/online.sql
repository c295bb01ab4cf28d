-- snowflake_convert_online() and snowflake_convert_cancel().

CREATE FUNCTION snowflake_convert_online(
	relation pg_catalog.regclass, column_name pg_catalog.name, layout snowflake_layout DEFAULT 'default', batch_size integer DEFAULT 10000)
	RETURNS TABLE (step integer, phase pg_catalog.text, statement pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$ BEGIN RAISE feature_not_supported; END $$;
COMMENT ON FUNCTION snowflake_convert_online(pg_catalog.regclass, pg_catalog.name, snowflake_layout, integer) IS
	'the steps still to do to move a serial or identity key to Snowflake IDs while its table is in use; run them with \gexec';

CREATE FUNCTION snowflake_convert_cancel(relation pg_catalog.regclass, column_name pg_catalog.name)
	RETURNS TABLE (step integer, phase pg_catalog.text, statement pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$ BEGIN RAISE feature_not_supported; END $$;
COMMENT ON FUNCTION snowflake_convert_cancel(pg_catalog.regclass, pg_catalog.name) IS
	'the steps that remove an unfinished online conversion; run them with \gexec';
