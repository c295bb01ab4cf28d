-- A worker with no setting, and where ticks begin. The formulas are the extension's.
--
-- The draw is a hash of the microsecond at which the server started, so no copy shares
-- it. It picks a group of four workers, and the turn picks one of those. The turn changes
-- with each promotion, and the group with each reset.

-- Each database counts on its own, so each has its own draw.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_draw() RETURNS bigint
	LANGUAGE sql STABLE PARALLEL SAFE
	RETURN hashnameextended(current_database(), (date_part('epoch', pg_postmaster_start_time()) * 1000000)::bigint);
COMMENT ON FUNCTION @schema@.idgen_portable_draw IS 'internal: 64 bits that set this database apart until the server stops';

-- Group 0 and the last eighth hold the workers that people set.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_drawn_worker(bits integer, draw bigint, turn integer) RETURNS integer
	LANGUAGE sql STABLE PARALLEL SAFE
	RETURN -(turn * (bits >= 2)::integer + CASE WHEN bits < 4 THEN 0
		ELSE 4 * (1 + ((draw & 2147483647) + @schema@.idgen_portable_resets()) % ((7::bigint << bits) / 32 - 1)) END)
		& @schema@.idgen_portable_largest(bits);
COMMENT ON FUNCTION @schema@.idgen_portable_drawn_worker IS 'internal: the worker for a field of that width';

-- The number is 2^32 over the golden ratio, which spreads the resets evenly.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_offset(draw bigint) RETURNS bigint
	LANGUAGE sql STABLE PARALLEL SAFE
	RETURN ((draw >> 32) + @schema@.idgen_portable_resets() * 2654435769) & 4294967295;
COMMENT ON FUNCTION @schema@.idgen_portable_offset IS 'internal: how far this database shifts the start of ticks, in 2^-32 of the range';

-- The hash is the same on all servers, so two of them keep one distance, and never meet
-- while each makes fewer IDs in a tick than that. No argument takes the result past 2^19.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_first_number(tick bigint, numbers integer, tick_offset bigint) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN (hashint8(tick) + (tick_offset * numbers >> 33)) & (numbers / 2 - 1) & 524287;
COMMENT ON FUNCTION @schema@.idgen_portable_first_number IS 'internal: where a tick begins, in its lower half';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_read_timeline() RETURNS bigint
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN ('x' || left(pg_walfile_name('1/1'), 8))::bit(32)::bigint;
EXCEPTION WHEN OTHERS THEN
	-- Hosts refuse this function in different ways.
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_read_timeline IS 'internal: a primary''s timeline; NULL if the host does not tell';

-- One promotion can raise the timeline by any step, and only a superuser can read its
-- history. So a sequence tells a standby the timeline and turn of its primary. It holds
-- [timeline][turn: 2 bits][28 bits that take up a tool's margin].
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_find_turn() RETURNS integer
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	timeline CONSTANT bigint := @schema@.idgen_portable_read_timeline();
	stored CONSTANT bigint := (SELECT last_value >> 28 FROM @schema@.idgen_portable_timeline);
	turn integer := stored & 3;
BEGIN
	-- A standby's plan could outlast its promotion.
	IF pg_is_in_recovery() THEN
		RAISE read_only_sql_transaction USING
			MESSAGE = 'cannot make a Snowflake ID during recovery', HINT = 'Connect to the primary.';
	ELSIF timeline IS NULL THEN
		turn := hashint8(@schema@.idgen_portable_draw()) & 3;
	ELSIF timeline <> stored >> 2 THEN
		turn := (turn + 1 + (abs(timeline - (stored >> 2)) - 1) % 3) % 4;
		IF current_setting('transaction_read_only')::boolean THEN
			RETURN turn;
		END IF;
		PERFORM setval('@schema@.idgen_portable_timeline', ((timeline << 2) | turn) << 28);
	END IF;
	RETURN set_config('idgen_portable.turn', turn::text, false);
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_find_turn IS 'internal: a number from 0 to 3 that differs from the last primary''s';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_turn() RETURNS integer
	LANGUAGE sql VOLATILE
	RETURN coalesce(nullif(current_setting('idgen_portable.turn', true), '')::integer, @schema@.idgen_portable_find_turn());
COMMENT ON FUNCTION @schema@.idgen_portable_turn IS 'internal: idgen_portable_find_turn, once for a connection';
