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

\pset title 'Public IDs and text generators: median of 21 paired runs'
SELECT split_part(ours, '(', 1) AS function, label AS against, result.*
FROM format_comparisons, compare_calls(ours, theirs, 'format_inputs', 100000) AS result
ORDER BY position;
