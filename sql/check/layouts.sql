-- Findings about layouts that do not fit the server or the date.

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
