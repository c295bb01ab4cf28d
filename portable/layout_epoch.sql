-- Reading a layout's epoch from trimmed, lower-case text.
--
-- An epoch must mean the same instant in every session, forever. The server's
-- date parser does the reading; we only keep from it what depends on the clock,
-- the settings or the time zone database.

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_parse_epoch(typed text, OUT epoch_ms numeric, OUT problem text)
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
	SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC' SET DateStyle = 'ISO, MDY'
AS $$
DECLARE
	months CONSTANT text := 'jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?'
		'|oct(ober)?|nov(ember)?|dec(ember)?';
	iso_8601 CONSTANT text := '^[12][0-9]{3}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])'
		'([t ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,6})?)?(z|[-+](0[0-9]|1[0-4])(:[0-5][0-9])?)?)?$';
	word text;
	is_valid boolean := false;
	moment timestamptz;
BEGIN
	IF typed ~ '^[-+]?[0-9]+$' THEN
		epoch_ms := typed;
		-- As milliseconds these are days in 1970, and surely not meant so.
		problem := 'Epoch ' || typed || ' could be Unix milliseconds or ' || CASE
			WHEN epoch_ms BETWEEN 1900 AND 2199 THEN 'a year.'
			WHEN epoch_ms BETWEEN 19000101 AND 21991231 THEN 'a date.'
			WHEN epoch_ms BETWEEN 900000000 AND 9999999999 THEN 'Unix seconds.' END;
		RETURN;
	END IF;

	-- UTC must come last: the parser reads UTC+8 as eight hours west.
	FOREACH word IN ARRAY regexp_split_to_array(regexp_replace(typed, '(?<![a-z])(z|utc|gmt)$', ''), '[^a-z]+') LOOP
		IF word !~ ('^(|t|am|pm|' || months || ')$') THEN
			problem := format('The epoch must be a fixed time with at most a numeric offset, and cannot use "%s".', word);
			RETURN;
		END IF;
	END LOOP;
	IF NOT (typed ~ '^[0-9]{4}' OR typed ~ months AND typed ~ '(?<![0-9])[0-9]{4}(?![0-9])') THEN
		problem := format('Epoch "%s" does not say which part is the year, the month and the day.', typed);
		RETURN;
	END IF;

	-- Before PostgreSQL 17 a parallel query cannot catch errors, so the usual
	-- spelling, which is also the one in dumps, is checked beforehand.
	IF typed ~ iso_8601 THEN
		is_valid := substr(typed, 9, 2)::integer
			<= extract(day FROM (left(typed, 8) || '01')::date + interval '1 month -1 day');
	END IF;
	IF is_valid THEN
		moment := typed::timestamptz;
	ELSE
		BEGIN
			moment := typed::timestamptz;
		EXCEPTION WHEN data_exception THEN
			problem := format('Epoch "%s" is not a valid date and time.', typed);
			RETURN;
		END;
	END IF;

	epoch_ms := extract(epoch FROM moment) * 1000;
	IF epoch_ms % 1 <> 0 THEN
		problem := 'The epoch is not on a whole millisecond.';
	END IF;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_parse_epoch IS
	'internal: an epoch in Unix milliseconds, or a sentence that says what is wrong with it';
