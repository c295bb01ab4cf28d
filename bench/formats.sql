-- Public IDs and the text generators, each beside a peer: whole queries of
-- 100,000 calls, in pairs whose order alternates.

CREATE EXTENSION IF NOT EXISTS pgcrypto;
CREATE SEQUENCE formats_sequence;

SELECT quote_literal(gen_random_bytes(16)) || '::bytea' AS key \gset

CREATE TABLE format_inputs AS
	SELECT n, snowflake_to_token(n, 'order', :key) AS token FROM generate_series(7778251575992320, 7778251576092319) AS n;
VACUUM FREEZE format_inputs;

CREATE TABLE format_comparisons (position serial, ours text, theirs text, label text);
INSERT INTO format_comparisons (ours, theirs, label)
	SELECT format(ours, :'key'), format(theirs, :'key'), label
	FROM unnest(ARRAY[
			'snowflake_mask(n, %s)', 'snowflake_unmask(n, %s)',
			$$snowflake_to_token(n, 'order', %s)$$, $$snowflake_from_token(token, 'order', %s)$$]) WITH ORDINALITY AS calls (ours),
		(VALUES
			($$nextval('formats_sequence')$$, 'nextval'),
			($$encrypt(int8send(n), %s, 'aes')$$, 'pgcrypto''s encrypt')) AS peers (theirs, label)
	ORDER BY ordinality, label;
INSERT INTO format_comparisons (ours, theirs, label)
	SELECT unnest(ARRAY[$$idgen_typeid('order')$$, 'idgen_ksuid()', 'idgen_nanoid()']), 'gen_random_uuid()', 'gen_random_uuid';

CREATE FUNCTION ns_per_input(expression text) RETURNS float8 LANGUAGE sql
	RETURN seconds_for(format('SELECT count(%s) FROM format_inputs', expression)) * 1e9 / 100000;

CREATE TABLE format_runs (position int, ours_ns float8, theirs_ns float8);
DO $$
DECLARE
	pair format_comparisons;
	ours_ns float8;
	theirs_ns float8;
BEGIN
	FOR pair IN SELECT * FROM format_comparisons ORDER BY position LOOP
		-- Round 0 warms up.
		FOR round IN 0..21 LOOP
			IF round % 2 = 0 THEN
				ours_ns := ns_per_input(pair.ours);
				theirs_ns := ns_per_input(pair.theirs);
			ELSE
				theirs_ns := ns_per_input(pair.theirs);
				ours_ns := ns_per_input(pair.ours);
			END IF;
			INSERT INTO format_runs SELECT pair.position, ours_ns, theirs_ns WHERE round > 0;
		END LOOP;
	END LOOP;
END
$$;

\pset title 'Public IDs and text generators: median of 21 paired runs'
SELECT split_part(ours, '(', 1) AS function, label AS against,
	round(median(ratios), 2) AS times_as_fast,
	round(percentile(ratios, 0.25), 2) AS lower_quartile,
	round(percentile(ratios, 0.75), 2) AS upper_quartile,
	round(median(ours_ns)) AS ours_ns, round(median(theirs_ns)) AS theirs_ns
FROM format_comparisons JOIN (
	SELECT position, array_agg(theirs_ns / ours_ns) AS ratios, array_agg(ours_ns) AS ours_ns, array_agg(theirs_ns) AS theirs_ns
	FROM format_runs GROUP BY position) AS runs USING (position)
ORDER BY position;
