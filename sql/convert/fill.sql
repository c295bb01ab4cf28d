-- Filling the twins in the rows that are older than their triggers.
--
-- A table is read once, page by page, which needs no index. The pages that it gains
-- meanwhile hold only rows that went through the trigger. A row that is missed for any
-- reason, such as a VACUUM FULL between two batches, fails the validation at the end.

CREATE FUNCTION idgen_convert_start_fill(leaf pg_catalog.regclass) RETURNS idgen_convert_progress
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	progress @extschema@.idgen_convert_progress;
	share numeric;
BEGIN
	progress.leaf := leaf;
	progress.page := 0;
	progress.pages := pg_relation_size(leaf) / current_setting('block_size')::integer;
	progress.reported_at := clock_timestamp();

	-- The table's statistics may be far off, or missing. A thousand pages are a fair sample.
	share := least(1, 1000.0 / greatest(progress.pages, 1));
	progress.rows := @extschema@.idgen_convert_query_as_owner(leaf,
		format('SELECT count(*) FROM ONLY %s TABLESAMPLE SYSTEM (%s)', leaf, 100 * share)) / share;
	RETURN progress;
END
$$;
COMMENT ON FUNCTION idgen_convert_start_fill(pg_catalog.regclass) IS
	'internal: where filling a table begins, and how much there is to do';

-- Waiting for a row while holding others could deadlock with the application. So a
-- batch skips the locked rows, and waits for one of them only if it has nothing else.
CREATE FUNCTION idgen_convert_fill_pages(leaf pg_catalog.regclass, first_page bigint, end_page bigint, batch_size integer)
	RETURNS boolean
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
	SET enable_seqscan = off SET enable_indexscan = off SET enable_bitmapscan = off SET enable_tidscan = on SET row_security = off
AS $$
DECLARE
	assignments text;
	differs text;
	is_key boolean;
	unfilled text;
	remains boolean;
	filled bigint;
BEGIN
	SELECT string_agg(format('%I = %I', attname, column_name), ', '),
		string_agg(format('%I IS DISTINCT FROM %I', attname, column_name), ' OR '),
		bool_or(EXISTS (SELECT FROM pg_index WHERE indrelid = leaf AND indisunique AND attnum = ANY (indkey)))
	INTO assignments, differs, is_key
	FROM @extschema@.idgen_convert_twins() JOIN pg_attribute ON (attrelid, attname) = (leaf, @extschema@.idgen_convert_twin(column_name))
	WHERE relation = @extschema@.idgen_convert_root(leaf);
	IF assignments IS NULL THEN
		RAISE object_not_in_prerequisite_state USING MESSAGE = format('the conversion of %s has been cancelled or finished meanwhile', leaf);
	END IF;
	unfilled := format('SELECT ctid FROM ONLY %s WHERE ctid >= ''(%s,0)'' AND ctid < ''(%s,0)'' AND (%s)',
		leaf, first_page, end_page, differs);

	-- With this lock, no trigger can be added between the look and the UPDATE.
	EXECUTE format('LOCK TABLE ONLY %s IN ROW EXCLUSIVE MODE', leaf);
	IF EXISTS (SELECT FROM @extschema@.idgen_convert_update_hooks(ARRAY[leaf]) WHERE enabled = 'O') THEN
		SET LOCAL session_replication_role = replica;
	END IF;

	-- What runs as the owner may leave no trigger waiting for the commit.
	SET CONSTRAINTS ALL IMMEDIATE;

	-- The lock is the one that the UPDATE needs, so that it does not wait for a stronger one.
	filled := @extschema@.idgen_convert_run_as_owner(leaf,
		format('UPDATE ONLY %s SET %s WHERE ctid = ANY (ARRAY(%s LIMIT %s FOR %s SKIP LOCKED))',
			leaf, assignments, unfilled, batch_size, CASE WHEN is_key THEN 'UPDATE' ELSE 'NO KEY UPDATE' END));
	remains := @extschema@.idgen_convert_run_as_owner(leaf, unfilled || ' LIMIT 1') > 0;
	IF remains AND filled = 0 THEN
		PERFORM @extschema@.idgen_convert_run_as_owner(leaf,
			format('UPDATE ONLY %s SET %s WHERE ctid = (%s LIMIT 1) AND (%s)', leaf, assignments, unfilled, differs));
	END IF;
	RETURN NOT remains;
END
$$;
COMMENT ON FUNCTION idgen_convert_fill_pages(pg_catalog.regclass, bigint, bigint, integer) IS
	'internal: fills one batch of rows in those pages, and tells whether the pages are done';

CREATE FUNCTION idgen_convert_fill_batch(progress idgen_convert_progress, batch_size integer) RETURNS idgen_convert_progress
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	-- A little less than a batch, so that one round usually finishes these pages.
	span CONSTANT numeric := greatest(1, floor(0.9 * batch_size * progress.pages / greatest(progress.rows, 1)));
	end_page CONSTANT bigint := least(progress.pages, progress.page + span);
BEGIN
	IF @extschema@.idgen_convert_fill_pages(progress.leaf, progress.page, end_page, batch_size) THEN
		progress.page := end_page;
	END IF;
	IF progress.page = progress.pages OR clock_timestamp() > progress.reported_at + '5 s' THEN
		RAISE NOTICE 'filled % of about % rows of %',
			round(progress.rows::numeric * progress.page / progress.pages), progress.rows, progress.leaf;
		progress.reported_at := clock_timestamp();
	END IF;
	RETURN progress;
END
$$;
COMMENT ON FUNCTION idgen_convert_fill_batch(idgen_convert_progress, integer) IS
	'internal: fills the next batch, and reports how far it is every few seconds';

CREATE FUNCTION idgen_convert_fill(key pg_catalog.pg_attribute, batch_size integer, progress idgen_convert_progress)
	RETURNS idgen_convert_progress
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	columns @extschema@.idgen_convert_column[];
	next record;
BEGIN
	IF progress.page < progress.pages THEN
		RETURN @extschema@.idgen_convert_fill_batch(progress, batch_size);
	END IF;

	columns := @extschema@.idgen_convert_linked(key);
	IF progress.leaf IS NULL THEN
		PERFORM @extschema@.idgen_convert_require(key, columns, 'fill'::text);
	END IF;

	-- A partitioned table comes after its partitions, when there is nothing left to read.
	SELECT relation, relkind, string_agg(format('VALIDATE CONSTRAINT %I', name), ', ') AS validation INTO next
	FROM @extschema@.idgen_convert_unchecked(columns) JOIN pg_class ON oid = relation
	GROUP BY relation, relkind
	ORDER BY relation IS DISTINCT FROM progress.leaf, relkind = 'p', relation::text LIMIT 1;

	IF NOT FOUND THEN
		progress.finished := true;
	ELSIF next.relkind = 'p' THEN
		EXECUTE format('ALTER TABLE %s %s', next.relation, next.validation);
	ELSIF next.relation = progress.leaf THEN
		PERFORM @extschema@.idgen_convert_run_as_owner(next.relation, format('ALTER TABLE %s %s', next.relation, next.validation));
	ELSE
		IF progress.leaf IS NULL THEN
			PERFORM @extschema@.idgen_convert_refuse(key, @extschema@.idgen_convert_fill_blockers(columns));
		END IF;
		progress := @extschema@.idgen_convert_start_fill(next.relation);
	END IF;
	RETURN progress;
END
$$;
COMMENT ON FUNCTION idgen_convert_fill(pg_catalog.pg_attribute, integer, idgen_convert_progress) IS
	'internal: one transaction of the step that fills each table and then validates its twins';
