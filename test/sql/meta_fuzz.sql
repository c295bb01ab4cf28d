-- Every parser gets seeded random and mutated input. Each input gives a value
-- that prints and reads back the same, or an error of class 22 (or 08P01, from a
-- short binary message). Anything else ends the run.
SELECT setseed(0.42);

-- uuid_parse() and idgen_inspect() remark on much of this input.
SET client_min_messages = error;

CREATE FUNCTION pg_temp.below(n int) RETURNS int LANGUAGE sql RETURN floor(random() * n);

-- One to three edits: overwrite, insert, delete, repeat, or replace it all.
CREATE FUNCTION pg_temp.mutate(input bytea, alphabet bytea) RETURNS bytea LANGUAGE plpgsql AS $$
DECLARE
	at int;
	noise bytea;
BEGIN
	FOR edit IN 0..pg_temp.below(3) LOOP
		at := pg_temp.below(length(input) + 1) + 1;
		noise := substr(alphabet, pg_temp.below(length(alphabet)) + 1, 1);
		input := CASE pg_temp.below(12)
			WHEN 0 THEN overlay(input PLACING noise FROM at FOR 0)
			WHEN 1 THEN overlay(input PLACING '' FROM at FOR 1 + pg_temp.below(8))
			WHEN 2 THEN overlay(input PLACING substr(input, at, pg_temp.below(30)) FROM at FOR 0)
			WHEN 3 THEN overlay(input PLACING (SELECT string_agg(noise, '') FROM generate_series(0, pg_temp.below(1200))) FROM at FOR 0)
			WHEN 4 THEN (SELECT string_agg(substr(alphabet, pg_temp.below(length(alphabet)) + 1, 1), '')
				FROM generate_series(0, pg_temp.below(40)))
			ELSE overlay(input PLACING noise FROM at FOR 1) END;
	END LOOP;
	RETURN input;
END
$$;

-- "reader" and "writer" are expressions of %s.
CREATE FUNCTION pg_temp.fuzz_text(reader text, writer text, samples text[], OUT accepts boolean, OUT refuses boolean)
LANGUAGE plpgsql AS $$
DECLARE
	any_byte bytea := (SELECT string_agg(set_byte('\x00', 0, n), '') FROM generate_series(1, 160) AS n);
	input text;
	same boolean;
BEGIN
	FOR round IN 1..4000 LOOP
		input := samples[pg_temp.below(cardinality(samples)) + 1];
		input := convert_from(pg_temp.mutate(convert_to(input, 'UTF8'),
			CASE round % 2 WHEN 0 THEN any_byte ELSE convert_to(input, 'UTF8') END), 'LATIN1');
		BEGIN
			EXECUTE 'SELECT ' || format(reader, '$1') USING input;
		EXCEPTION WHEN data_exception THEN
			refuses := true;
			CONTINUE;
		END;
		accepts := true;
		EXECUTE format('SELECT %s = value FROM (SELECT %s) AS first (value)',
			format(reader, format(writer, 'value')), format(reader, '$1')) INTO same USING input;
		ASSERT same, format('%L does not read back', input);
	END LOOP;
END
$$;

SELECT reader, outcome.* FROM (VALUES
	('%s::snowflake_layout', '%s::text', ARRAY['js53', 'twitter,epoch=2020-01-01T00:00:00.5+08:00', 'tsid,epoch=1 Feb 2025 3:00 pm',
		'time=41,datacenter=3,worker=7,sequence=12,tick=10ms,epoch=1735689600000']),
	('%s::flake', '%s::text', ARRAY['8mwFA958SJ2CZVu9nk', '7n42DGM5Tflk9n8mt7Fhc7', '340282366920938463463374607431768211455',
		'00000147-e543-be57-109a-dd4346dd0000']),
	('uuid_parse(%s)', '%s::text', ARRAY['1-1-1-1-1', 'urn:uuid:c232ab00-9414-11ec-b3c8-9f6bdeced846',
		'{c232ab00941411ecb3c89f6bdeced846}']),
	($$snowflake_from_text(%s, 'base62')$$, $$snowflake_to_text(%s, 'base62')$$, ARRAY['LygHa16AHYF', '1']),
	($$snowflake_from_text(%s, 'base32')$$, $$snowflake_to_text(%s, 'base32')$$, ARRAY['FZZZZ-ZZZZ-ZZZZ']),
	($$snowflake_from_text(%s, 'base64url')$$, $$snowflake_to_text(%s, 'base64url')$$, ARRAY['dQw4w9WgXcQ']),
	($$uuid_from_text(%s, 'base62')$$, $$uuid_to_text(%s, 'base62')$$, ARRAY['7n42DGM5Tflk9n8mt7Fhc7']),
	($$uuid_from_text(%s, 'base32')$$, $$uuid_to_text(%s, 'base32')$$, ARRAY['7ZZZZZZZZZZZZZZZZZZZZZZZZZ']),
	($$uuid_from_text(%s, 'base64url')$$, $$uuid_to_text(%s, 'base64url')$$, ARRAY['wjKrAJQUEeyzyJ9r3s7YRg']),
	($$snowflake_from_text(%s, 'decimal')$$, $$snowflake_to_text(%s, 'decimal')$$, ARRAY['-9223372036854775808', '+7']),
	($$uuid_from_text(%s, 'hex')$$, $$uuid_to_text(%s, 'hex')$$, ARRAY['{c232ab00-9414-11ec-b3c8-9f6bdeced846}']),
	('uuid_from_typeid(%s)', $$uuid_to_typeid(%s, 'a_b')$$, ARRAY['my_org_7zzzzzzzzzzzzzzzzzzzzzzzzz', '01h0620jxpfgysgwyya7ynmm6q'])
) AS parsers (reader, writer, samples), pg_temp.fuzz_text(reader, writer, samples) AS outcome;

-- The same inputs for functions that have no inverse, or refuse with NULL. "property" is a
-- condition on the input $1 that must hold unless it raises an error of class 22.
CREATE FUNCTION pg_temp.fuzz_property(property text, rounds int, samples text[], OUT holds boolean, OUT refuses boolean)
LANGUAGE plpgsql AS $$
DECLARE
	any_byte bytea := (SELECT string_agg(set_byte('\x00', 0, n), '') FROM generate_series(1, 255) AS n);
	input text;
	result boolean;
BEGIN
	refuses := false;
	FOR round IN 1..rounds LOOP
		input := samples[pg_temp.below(cardinality(samples)) + 1];
		input := convert_from(pg_temp.mutate(convert_to(input, 'UTF8'),
			CASE round % 2 WHEN 0 THEN any_byte ELSE convert_to(input, 'UTF8') END), 'LATIN1');
		BEGIN
			EXECUTE 'SELECT ' || property INTO result USING input;
			ASSERT result, format('%s does not hold for %L', property, input);
			holds := true;
		EXCEPTION WHEN data_exception THEN
			refuses := true;
		END;
	END LOOP;
END
$$;

CREATE FUNCTION pg_temp.read_or_null(reader text, input text, format text, OUT value text) LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE format('SELECT %I($1, $2)', reader) INTO value USING input, format;
EXCEPTION WHEN data_exception THEN
	value := NULL;
END
$$;

SELECT name, outcome.* FROM (VALUES
	('only the token itself is read', 2000, ARRAY['order_9Itn98GEdjaGwASg'],
		$$snowflake_from_token($1, 'order', '\x31bca02094eb78126a517b206a88c73c') IS NULL OR $1 ~ '^\s*order_9Itn98GEdjaGwASg\s*$'$$),
	('any valid prefix has tokens', 500, ARRAY['line_item'],
		$$snowflake_from_token(snowflake_to_token(-7, $1, sha256('')), $1, sha256('')) = -7$$),
	('any valid key has tokens', 500, ARRAY['0123456789abcdefgh'],
		$$snowflake_from_token(snowflake_to_token(7, '', textsend($1)), '', sha256(''), textsend($1)) = 7$$),
	('a TypeID has one spelling', 500, ARRAY['my_org_7zzzzzzzzzzzzzzzzzzzzzzzzz'],
		$$uuid_to_typeid(uuid_from_typeid($1), left($1, -27)) = $1$$),
	('a KSUID has a time in its range', 500, ARRAY['aWgEPTl1tmebfsQzFP4bxwgy80V'],
		$$extract(epoch FROM idgen_ksuid_time($1)) - 1400000000 BETWEEN 0 AND 2 ^ 32 - 1$$),
	('a nanoid keeps to its alphabet', 500, ARRAY['abcé'],
		$$(SELECT length(id) = 40 AND translate(id, $1, '') = '' FROM idgen_nanoid(40, $1) AS id)$$),
	('64-bit _or_null agrees', 300, ARRAY['-9223372036854775808', 'LygHa16AHYF', 'FZZZZZZZZZZZZ', 'dQw4w9WgXcQ'],
		$$bool_and(snowflake_from_text_or_null($1, format)::text IS NOT DISTINCT FROM pg_temp.read_or_null('snowflake_from_text', $1, format))
			FROM unnest('{base62, base32, base64url, decimal}'::text[]) AS format$$),
	('128-bit _or_null agrees', 300, ARRAY['c232ab00-9414-11ec-b3c8-9f6bdeced846', '7n42DGM5Tflk9n8mt7Fhc7', '7ZZZZZZZZZZZZZZZZZZZZZZZZZ'],
		$$bool_and(uuid_from_text_or_null($1, format)::text IS NOT DISTINCT FROM pg_temp.read_or_null('uuid_from_text', $1, format))
			FROM unnest('{base62, base32, base64url, hex}'::text[]) AS format$$),
	('idgen_inspect raises no error', 500, ARRAY['https://x.com/a/175928847299117063?id=%22%41', '175,928,847,299,117,063n',
			'1.75929E+17', '{"id": "\u0030x271065ac1020007\n"}', E'\x1b[0m3l6oveex3ii2l 9m4e2mr0ui3e8a215n4g', 'a_01h0620jxpfgysgwyya7ynmm6q',
			'aWgEPTl1tmebfsQzFP4bxwgy80V', '507f1f77bcf86cd799439011', 'f-c232ab00-9414-11ec-b3c8-9f6bdeced846', '8mwFA958SJ2CZVu9nk',
			'340282366920938463463374607431768211455', 'instagram.com/p/B-fKL9qpeab/%E2%80%AF%252F&#x202F;&lt;'],
		$$count(*) = count(details->>'id') FROM idgen_inspect($1)$$)
) AS properties (name, rounds, samples, property), pg_temp.fuzz_property(property, rounds, samples) AS outcome;

-- Binary input arrives as a one-row file for COPY.
CREATE FUNCTION pg_temp.fuzz_binary(type regtype, sample bytea, OUT accepts boolean, OUT refuses boolean)
LANGUAGE plpgsql AS $$
DECLARE
	file text := current_setting('data_directory') || '/fuzz.tmp';
	bytes bytea := (SELECT string_agg(set_byte('\x00', 0, n), '') FROM generate_series(0, 255) AS n);
	input bytea;
	large oid;
	same boolean;
BEGIN
	EXECUTE format('CREATE TEMP TABLE received (value %s)', type);
	FOR round IN 1..1500 LOOP
		input := pg_temp.mutate(sample, CASE round % 2 WHEN 0 THEN bytes ELSE sample END);
		large := lo_from_bytea(0, '\x5047434f50590aff0d0a0000000000000000000001' || int4send(length(input)) || input || '\xffff');
		PERFORM lo_export(large, file), lo_unlink(large);
		BEGIN
			EXECUTE format('COPY received FROM %L (FORMAT binary)', file);
			accepts := true;
		EXCEPTION WHEN data_exception OR protocol_violation THEN
			refuses := true;
		END;
	END LOOP;
	EXECUTE format('SELECT bool_and(value::text::%s = value) FROM received', type) INTO same;
	ASSERT same;
	DROP TABLE received;
END
$$;

SELECT * FROM pg_temp.fuzz_binary('snowflake_layout', snowflake_layout_send('js53'));
SELECT * FROM pg_temp.fuzz_binary('flake', '8mwFA958SJ2CZVu9nk'::flake::bytea);
