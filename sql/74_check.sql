-- idgen_check(): what is wrong now, and what will be.
--
-- Each topic has a function. They read the catalogs, and tables only through
-- idgen_largest_value(), so they wait for no lock and keep none. A hint is SQL,
-- and what is left to the reader follows it as a comment.

CREATE TYPE idgen_finding AS (
	severity pg_catalog.text, subject pg_catalog.text, problem pg_catalog.text, hint pg_catalog.text);
COMMENT ON TYPE idgen_finding IS 'internal: a row of idgen_check()';

-- A setting is best changed where it was set, or that value would still win.
CREATE FUNCTION idgen_setting_hint(setting_name pg_catalog.text, new_value bigint) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format(
		CASE source
			WHEN 'session' THEN 'SET %s = %s;'
			WHEN 'client' THEN 'SET %s = %s;'
			WHEN 'database' THEN 'ALTER DATABASE %3$I SET %1$s = %s;'
			WHEN 'user' THEN 'ALTER ROLE %4$I SET %1$s = %s;'
			WHEN 'database user' THEN 'ALTER ROLE %4$I IN DATABASE %3$I SET %1$s = %s;'
			ELSE 'LOAD ''idgen''; ALTER SYSTEM SET %s = %s; SELECT pg_reload_conf();'
		END, name, new_value, current_database(), session_user)
	FROM pg_settings
	WHERE name = setting_name
$$;
COMMENT ON FUNCTION idgen_setting_hint(pg_catalog.text, bigint) IS 'internal: the statements that change a setting';

CREATE FUNCTION idgen_check_server() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'error', 'settings', format('Generators fail: %s.', message),
		'SELECT * FROM pg_file_settings WHERE name LIKE ''idgen.%''; -- correct it there or in the connection''s options, then reload or reconnect'
	FROM @extschema@.idgen_rejected_setting() AS message
	WHERE message IS NOT NULL
	UNION ALL
	SELECT 'warning', 'idgen.worker_id', 'It is not set, so this server acts as worker 0, like any other that has none.',
		@extschema@.idgen_setting_hint('idgen.worker_id'::text, 1::bigint) || ' -- or any number that no other server has'
	FROM @extschema@.idgen_status
	WHERE worker_id IS NULL AND current_setting('idgen.coordinator') = '' AND @extschema@.idgen_rejected_setting() IS NULL
	UNION ALL
	SELECT 'error', 'idgen.worker_id', 'It is not set although idgen.coordinator is, so Snowflake generators fail.',
		-- Not a sample name: two servers that pasted it would get the same worker ID.
		format('SELECT %s.idgen_claim_worker(:''node_name''); -- with a name for this server; set idgen.worker_id to the result',
			'@extschema@')
	FROM @extschema@.idgen_status
	WHERE worker_id IS NULL AND current_setting('idgen.coordinator') <> ''
	UNION ALL
	-- Generators allow the reservation 3 s more than an ID. After a restart even max_lead = 0 leaves a short lead.
	SELECT CASE WHEN failing THEN 'error' ELSE 'warning' END, 'clock',
		format('The clock is behind the generator, which has reached %s, so calls %s.',
			greatest(reserved_until, clock + clock_lead), CASE WHEN failing THEN 'fail' ELSE 'wait or fail' END),
		format('SELECT * FROM %s.idgen_reset(); -- a dry run; if the clock is right and you cannot wait, pass dry_run => false',
			'@extschema@')
	FROM @extschema@.idgen_status, clock_timestamp() AS clock,
		CAST(current_setting('idgen.max_lead') AS interval) AS max_lead,
		CAST(current_setting('idgen.max_wait') AS interval) AS max_wait,
		greatest(reserved_until - interval '3 s', clock + clock_lead) AS reached,
		LATERAL (SELECT reached > clock + max_lead + max_wait AS failing) AS verdict
	WHERE reached > clock + greatest(max_lead, '2 s')
$$;
COMMENT ON FUNCTION idgen_check_server() IS 'internal: the rows of idgen_check() on settings and the clock';

CREATE FUNCTION idgen_check_layouts(defaults idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH keys AS MATERIALIZED (
		-- A partition that only repeats its table's default is not reported again.
		SELECT DISTINCT ON (coalesce(pg_partition_root(relation), relation), column_name, layout, worker) *
		FROM unnest(defaults)
		WHERE layout IS NOT NULL AND is_own
		ORDER BY coalesce(pg_partition_root(relation), relation), column_name, layout, worker,
			relation <> pg_partition_root(relation), relation
	), layouts AS MATERIALIZED (
		SELECT layout, described.*, uses_worker_id,
			1::bigint << coalesce(substring(fields FROM 'datacenter=(\d+)')::integer, 0) AS datacenters,
			substring(fields FROM '^time=(\d+)')::integer AS time_bits,
			(SELECT 63 - sum(bits[1]::integer) FROM regexp_matches(fields, '=(\d+),', 'g') AS bits) AS spare_bits
		FROM (SELECT layout, bool_or(NOT names_worker) AS uses_worker_id FROM keys GROUP BY layout) AS used,
			@extschema@.snowflake_describe(layout) AS described
	)
	(SELECT DISTINCT ON (setting) 'error', setting, format('It is %s, and layout "%s" takes at most %s, so its IDs fail.', value, layout, room - 1),
		@extschema@.idgen_setting_hint(setting, value % room) || ' -- or another number, such that no two servers are alike'
	FROM layouts, @extschema@.idgen_status, LATERAL (VALUES
		('idgen.worker_id', CASE WHEN uses_worker_id THEN worker_id END, workers),
		('idgen.datacenter_id', datacenter_id, datacenters)) AS field (setting, value, room)
	WHERE value >= room
	ORDER BY setting, room, layout::text)
	UNION ALL
	SELECT severity, format('%s.%I', relation, column_name), problem,
		-- Pasted as it is, a new default would drop what the old one computes. The comment
		-- has no real names, since a line break in one would end it.
		CASE WHEN is_bare AND names_worker = (worker IS NOT NULL)
			THEN format(hint, relation, column_name, '@extschema@')
			ELSE '-- Work this into the present default: ' || format(hint, '...', 'id', '@extschema@')
		END
	FROM keys JOIN layouts ON keys.layout OPERATOR(@extschema@.=) layouts.layout, LATERAL (
		SELECT 'error', format('Its default names worker %s, and layout "%s" takes 0 to %s.', worker, keys.layout, workers - 1),
			format('ALTER TABLE %%s ALTER COLUMN %%I SET DEFAULT %%s.snowflake_generate(%L, %s); -- or another free worker',
				keys.layout, worker & (workers - 1))
		WHERE worker NOT BETWEEN 0 AND workers - 1
		UNION ALL
		SELECT 'error', format('Layout "%s" does not begin until %s.', keys.layout, starts_at),
			format('ALTER TABLE %%s ALTER COLUMN %%I SET DEFAULT %%s.snowflake_generate(%L%s); -- unless the clock is wrong',
				regexp_replace(fields, 'epoch=.*', to_char(now() - interval '1 day', '"epoch="YYYY-MM-DD')), ', ' || worker)
		WHERE starts_at > now()
		UNION ALL
		-- More time bits continue the same IDs. With none to spare, only a wider number sorts after them.
		SELECT CASE WHEN ends_at <= now() THEN 'error' ELSE 'warning' END,
			format('Layout "%s" %s at %s.', keys.layout, CASE WHEN ends_at <= now() THEN 'ended' ELSE 'ends' END, ends_at),
			CASE WHEN spare_bits > 0
				THEN format('ALTER TABLE %%s ALTER COLUMN %%I SET DEFAULT %%s.snowflake_generate(%L%s); -- the same IDs, which grow past %s bits',
					regexp_replace(fields, '\d+', (time_bits + spare_bits)::text), ', ' || worker, 63 - spare_bits)
				ELSE 'ALTER TABLE %s ALTER COLUMN %I TYPE numeric, ALTER COLUMN %2$I SET DEFAULT %s.flake_generate(); -- rewrites the table; change its foreign keys too'
			END
		WHERE ends_at < now() + interval '5 years'
	) AS finding (severity, problem, hint)
$$;
COMMENT ON FUNCTION idgen_check_layouts(idgen_default[]) IS
	'internal: the rows of idgen_check() on layouts that do not fit the server or the date';

CREATE FUNCTION idgen_check_widths(defaults idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE holders (relation, number, last_id) AS (
		SELECT relation, attnum, coalesce(@extschema@.snowflake_max('infinity'::timestamptz, layout), 9223372036854775807)
		FROM unnest(defaults)
		WHERE generator LIKE 'snowflake%' AND is_bare
		UNION
		-- pg_depend has the index on the referenced column that pg_constraint lacks.
		SELECT conrelid::regclass, conkey[array_position(confkey, number)], last_id
		FROM holders,
			LATERAL (
				SELECT objid FROM pg_depend
				WHERE (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, relation, number)
					AND classid = 'pg_constraint'::regclass AND deptype = 'n' OFFSET 0) AS dependent,
			LATERAL (SELECT * FROM pg_constraint WHERE oid = objid OFFSET 0) AS foreign_key
		WHERE confrelid = relation AND number = ANY (confkey)
	), narrow AS MATERIALIZED (
		SELECT relation, attname, attinhcount, format_type(atttypid, atttypmod) AS type, last_id,
			(SELECT CASE typcategory WHEN 'S' THEN 'text' ELSE 'bigint' END FROM pg_type WHERE oid = atttypid) AS wider_type
		FROM holders, LATERAL (
			SELECT attrelid, attname, attinhcount, atttypid, atttypmod FROM pg_attribute
			WHERE (attrelid, attnum) = (relation, number) AND atttypid <> 'bigint'::regtype OFFSET 0) AS not_bigint
		WHERE NOT @extschema@.idgen_type_holds(atttypid, atttypmod, last_id)
			AND (SELECT relkind <> 'v' FROM pg_class WHERE oid = attrelid)
	)
	-- A type is changed on the parent, so its children are not reported.
	SELECT 'error', format('%s.%I', owner, attname),
		format('It is of type %s, and takes Snowflake IDs, which reach %s.', type, max(last_id)),
		format('ALTER TABLE %s ALTER COLUMN %I TYPE %s; -- may rewrite the table', owner, attname, wider_type)
	FROM narrow, coalesce(pg_partition_root(relation), relation) AS owner
	WHERE owner <> relation OR attinhcount = 0 OR NOT EXISTS (
		SELECT FROM pg_inherits JOIN narrow AS parent ON parent.relation = inhparent
		WHERE inhrelid = narrow.relation AND parent.attname = narrow.attname)
	GROUP BY owner, attname, type, wider_type
$$;
COMMENT ON FUNCTION idgen_check_widths(idgen_default[]) IS
	'internal: the rows of idgen_check() on keys and foreign keys too narrow for their IDs';

CREATE FUNCTION idgen_largest_value(relation pg_catalog.regclass, attnum smallint, type pg_catalog.anyelement)
	RETURNS pg_catalog.anyelement
	AS 'MODULE_PATHNAME', 'idgen_largest_value' LANGUAGE c STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_largest_value(pg_catalog.regclass, smallint, pg_catalog.anyelement) IS
	'internal: the largest value in a column of that type; NULL if that takes a wait, a long scan or rights that the caller lacks';

-- The reservation is read after the snapshot was taken, so it covers every ID of ours that can be seen.
CREATE FUNCTION idgen_check_stored_ids(defaults idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH keys AS MATERIALIZED (
		SELECT * FROM unnest(defaults) WHERE is_bare
	), newest (relation, column_name, id, generated_at) AS MATERIALIZED (
		SELECT relation, column_name, id::text, @extschema@.snowflake_time(id, layout)
		FROM keys, @extschema@.idgen_largest_value(relation, attnum, NULL::bigint) AS id
		WHERE layout IS NOT NULL
		UNION ALL
		SELECT relation, column_name, coalesce(as_uuid::text, as_number::text, as_flake::text),
			@extschema@.flake_time(coalesce(as_flake, as_uuid::@extschema@.flake,
				CASE WHEN as_number BETWEEN 0 AND 3e38 THEN trunc(as_number)::@extschema@.flake END))
		FROM keys,
			@extschema@.idgen_largest_value(relation, attnum, NULL::@extschema@.flake) AS as_flake,
			@extschema@.idgen_largest_value(relation, attnum, NULL::uuid) AS as_uuid,
			@extschema@.idgen_largest_value(relation, attnum, NULL::numeric) AS as_number
		WHERE generator = 'flake_generate'
	)
	SELECT 'warning', format('%s.%I', relation, column_name),
		format('Its largest ID, %s, is from %s. New IDs sort before it, and may meet it.', id, generated_at),
		CASE WHEN generated_at < clock_timestamp() + current_setting('idgen.max_lead')::interval
			THEN format('SELECT %s.idgen_advance(%L);', '@extschema@', generated_at)
			ELSE format('SELECT * FROM %s ORDER BY %I DESC NULLS LAST LIMIT 100; -- renumber the rows from the future, or take a worker ID that none of them has',
				relation, column_name)
		END
	FROM newest
	WHERE generated_at > clock_timestamp()
		AND generated_at >= (SELECT coalesce(reserved_until, '-infinity') FROM @extschema@.idgen_status)
$$;
COMMENT ON FUNCTION idgen_check_stored_ids(idgen_default[]) IS
	'internal: the rows of idgen_check() on IDs that are ahead of the generator';

CREATE FUNCTION idgen_check_partitions(defaults idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH parents AS MATERIALIZED (
		SELECT relation, column_name, layout, has_default,
			int8range(@extschema@.snowflake_min(now(), layout), @extschema@.snowflake_min(now() + interval '7 days', layout)) AS coming
		FROM unnest(defaults), LATERAL (
			SELECT partdefid <> 0 AS has_default
			FROM pg_partitioned_table
			WHERE partrelid = relation AND partstrat = 'r' AND partnatts = 1 AND partattrs[0] = attnum
				AND (SELECT opcintype FROM pg_opclass WHERE oid = partclass[0]) = 'bigint'::regtype OFFSET 0) AS by_id
		WHERE layout IS NOT NULL AND is_bare
	), gaps AS MATERIALIZED (
		SELECT relation, layout, has_default, last_partition, lower(coming) AS next_id,
			lower(multirange(coming * coalesce(share, '(,)')) - coalesce(taken, '{}')) AS first_id
		FROM parents, LATERAL (
			SELECT range_agg(ids) AS taken,
				(array_agg(ids ORDER BY ids DESC) FILTER (WHERE lower(ids) > 0 AND NOT upper_inf(ids)))[1] AS last_partition
			FROM @extschema@.idgen_partition_ids(relation)
		) AS covered, LATERAL (
			-- A year that is split into months answers only for that year.
			SELECT range_intersect_agg(ids) AS share
			FROM (
				SELECT inhparent, inhrelid
				FROM pg_inherits JOIN pg_partitioned_table ON partrelid = inhparent
				WHERE inhrelid = ANY (ARRAY(SELECT pg_partition_ancestors(relation)))
					AND (SELECT attname FROM pg_attribute WHERE (attrelid, attnum) = (partrelid, partattrs[0])) = column_name
				OFFSET 0) AS above,
				@extschema@.idgen_partition_ids(inhparent::regclass)
			WHERE partition = inhrelid
		) AS shared
	)
	SELECT CASE WHEN first_id = next_id AND NOT has_default THEN 'error' ELSE 'warning' END, relation::text,
		format('It has no partition for IDs from %s, so those rows %s.',
			CASE WHEN first_id = next_id THEN 'now on' ELSE @extschema@.snowflake_time(first_id, layout)::text END,
			CASE WHEN has_default THEN 'go to the default partition' ELSE 'are refused' END),
		format('SELECT %s.snowflake_create_partitions(%L, now(), now() + interval ''14 days'', %L);', '@extschema@', relation, step)
	FROM gaps, LATERAL (
		-- Go on with the step in use.
		SELECT coalesce(max(usual), '1 month') AS step
		FROM unnest('{1 hour, 1 day, 1 week, 1 month, 3 months, 1 year}'::interval[]) AS usual
		WHERE @extschema@.snowflake_time(lower(last_partition), layout) + usual
			<= @extschema@.snowflake_time(upper(last_partition), layout)) AS guess
	WHERE first_id IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_check_partitions(idgen_default[]) IS
	'internal: the rows of idgen_check() on tables that run out of partitions within a week';

-- The planner can only guess at these queries' sizes, and compiling them would take longer than running them.
CREATE FUNCTION idgen_check()
	RETURNS TABLE (severity pg_catalog.text, subject pg_catalog.text, problem pg_catalog.text, hint pg_catalog.text)
	LANGUAGE plpgsql STABLE
	SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC' SET DateStyle = 'ISO' SET IntervalStyle = 'postgres' SET jit = off
AS $$
DECLARE
	defaults CONSTANT @extschema@.idgen_default[] := ARRAY(SELECT d FROM @extschema@.idgen_defaults() AS d);
BEGIN
	RETURN QUERY
	SELECT * FROM @extschema@.idgen_check_server()
	UNION ALL SELECT * FROM @extschema@.idgen_check_layouts(defaults)
	UNION ALL SELECT * FROM @extschema@.idgen_check_widths(defaults)
	UNION ALL SELECT * FROM @extschema@.idgen_check_stored_ids(defaults)
	UNION ALL SELECT * FROM @extschema@.idgen_check_partitions(defaults)
	ORDER BY 1, 2, 3;

	IF current_setting('idgen.coordinator') <> '' THEN
		RETURN QUERY SELECT * FROM @extschema@.idgen_check_coordinator();
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_check() IS
	'a row for each thing that fails now (error) or will hurt later (warning), with its remedy; no rows when all is well';

