-- Every parser gets seeded random and mutated input. Each input gives a value
-- that prints and reads back the same, or an error of class 22 (or 08P01, from a
-- short binary message). Anything else ends the run.
SELECT setseed(0.42);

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
	($$uuid_from_text(%s, 'base64url')$$, $$uuid_to_text(%s, 'base64url')$$, ARRAY['wjKrAJQUEeyzyJ9r3s7YRg'])
) AS parsers (reader, writer, samples), pg_temp.fuzz_text(reader, writer, samples) AS outcome;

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
