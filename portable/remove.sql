-- Removing the portable idgen. Nothing is dropped with CASCADE, so whatever still
-- uses it makes this fail, and is named in the error.

CREATE OR REPLACE PROCEDURE @schema@.idgen_portable_remove()
	LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	counter CONSTANT pg_class := (SELECT pg_class FROM pg_class WHERE oid = @schema@.idgen_portable_counter(1));
	extension CONSTANT name := (
		SELECT extname FROM pg_depend JOIN pg_extension ON pg_extension.oid = refobjid
		WHERE (classid, objid, deptype) = ('pg_class'::regclass, counter.oid, 'e'));
	dependents text;
BEGIN
	IF extension IS NOT NULL THEN
		EXECUTE format('DROP EXTENSION %I', extension);
		RETURN;
	END IF;

	DROP VIEW @schema@.snowflake_layouts, @schema@.idgen_status, @schema@.idgen_portable_ticks, @schema@.idgen_portable_lock;
	EXECUTE (
		SELECT 'DROP ROUTINE ' || string_agg(routine::text, ', ')
		FROM (
			SELECT oid::regprocedure FROM pg_proc
			WHERE (pronamespace, proowner) = (counter.relnamespace, counter.relowner) AND starts_with(proname, 'idgen_portable_')
			UNION ALL
			SELECT unnest(ARRAY[
				'@schema@.snowflake_nextval(@schema@.snowflake_layout)',
				'@schema@.snowflake_nextval(@schema@.snowflake_layout, integer)',
				'@schema@.snowflake_generate(@schema@.snowflake_layout)',
				'@schema@.snowflake_generate(@schema@.snowflake_layout, integer)',
				'@schema@.snowflake_lastval(@schema@.snowflake_layout)',
				'@schema@.snowflake_describe(@schema@.snowflake_layout)',
				'@schema@.snowflake_decode(bigint, @schema@.snowflake_layout)',
				'@schema@.snowflake_time(bigint, @schema@.snowflake_layout)',
				'@schema@.snowflake_worker(bigint, @schema@.snowflake_layout)',
				'@schema@.snowflake_sequence(bigint, @schema@.snowflake_layout)',
				'@schema@.snowflake_datacenter(bigint, @schema@.snowflake_layout)',
				'@schema@.snowflake_make(timestamptz, integer, integer, integer, @schema@.snowflake_layout)',
				'@schema@.snowflake_min(timestamptz, @schema@.snowflake_layout)',
				'@schema@.snowflake_max(timestamptz, @schema@.snowflake_layout)',
				'@schema@.snowflake_in_range(bigint, timestamptz, timestamptz, @schema@.snowflake_layout)',
				'@schema@.snowflake_to_text(bigint, text)', '@schema@.snowflake_from_text(text, text)',
				'@schema@.idgen_advance(timestamptz)', '@schema@.idgen_reset(boolean)',
				'@schema@.uuid_v7()', '@schema@.uuid_v7(timestamptz)', '@schema@.uuid_v7_time(uuid)', '@schema@.uuid_time(uuid)',
				'@schema@.uuid_v7_min(timestamptz)', '@schema@.uuid_v7_max(timestamptz)']::regprocedure[])
		) AS routines (routine));
	DROP TYPE @schema@.snowflake_layout, @schema@.idgen_portable_layout, @schema@.idgen_portable_generator;
	DROP SEQUENCE @schema@.idgen_portable_counter_1ms, @schema@.idgen_portable_counter_10ms,
		@schema@.idgen_portable_counter_100ms, @schema@.idgen_portable_counter_1000ms;
EXCEPTION WHEN dependent_objects_still_exist THEN
	GET STACKED DIAGNOSTICS dependents = PG_EXCEPTION_DETAIL;
	RAISE dependent_objects_still_exist USING
		MESSAGE = 'other objects use the portable idgen', DETAIL = dependents,
		HINT = 'Drop or change those objects first.';
END
$$;
COMMENT ON PROCEDURE @schema@.idgen_portable_remove IS 'drops the portable idgen, and its memory of the IDs that it made';
