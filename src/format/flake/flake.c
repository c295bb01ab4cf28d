/*
 * flake.c
 *		Taking flakes apart and putting them together.
 *
 * Everything here is immutable, and touches no shared state.
 */
#include "postgres.h"

#include "compat.h"

#include "format/flake/flake.h"
#include "util/fmgr_util.h"
#include "util/unix_time.h"

/* Returns false if timestamptz cannot hold the flake's time. */
static bool
decode_time(Bits128 flake, TimestampTz *time)
{
	if (flake.high >= (uint64) END_UNIX_MS)
		return false;
	*time = unix_ms_to_timestamp((int64) flake.high);
	return true;
}

static Datum
decode_worker(Bits128 flake)
{
	return mac_number_to_datum(flake.low >> FLAKE_SEQUENCE_BITS);
}

static Datum
decode_sequence(Bits128 flake)
{
	return Int32GetDatum((int32) (flake.low & FLAKE_MAX_SEQUENCE));
}

SQL_FUNCTION(idgen_flake_time);
Datum
idgen_flake_time(PG_FUNCTION_ARGS)
{
	TimestampTz time;

	if (!decode_time(PG_GETARG_BITS(0), &time))
		PG_RETURN_NULL();
	PG_RETURN_TIMESTAMPTZ(time);
}

SQL_FUNCTION(idgen_flake_worker);
Datum
idgen_flake_worker(PG_FUNCTION_ARGS)
{
	return decode_worker(PG_GETARG_BITS(0));
}

SQL_FUNCTION(idgen_flake_sequence);
Datum
idgen_flake_sequence(PG_FUNCTION_ARGS)
{
	return decode_sequence(PG_GETARG_BITS(0));
}

SQL_FUNCTION(idgen_flake_decode);
Datum
idgen_flake_decode(PG_FUNCTION_ARGS)
{
	Bits128 flake = PG_GETARG_BITS(0);
	TimestampTz time = 0;
	bool nulls[] = {!decode_time(flake, &time), false, false};
	Datum values[] = {TimestampTzGetDatum(time), decode_worker(flake),
					  decode_sequence(flake)};

	return return_record(fcinfo, values, nulls, lengthof(values));
}

SQL_FUNCTION(idgen_flake_make);
Datum
idgen_flake_make(PG_FUNCTION_ARGS)
{
	TimestampTz time = PG_GETARG_TIMESTAMPTZ(0);
	uint64 worker = mac_to_number(PG_GETARG_MACADDR_P(1));
	int sequence = PG_GETARG_INT32(2);
	int64 unix_ms = unix_ms_from_timestamp(time);

	if (TIMESTAMP_NOT_FINITE(time) || unix_ms < 0)
		ereport(ERROR,
				errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("a flake cannot hold the time %s",
					   timestamptz_to_str(time)),
				errdetail("It holds finite times from 1970 on."),
				errhint("Check the time. For a bound, use flake_min() or flake_max()."));
	if (sequence < 0 || sequence > FLAKE_MAX_SEQUENCE)
		ereport(ERROR,
				errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("sequence number %d does not fit a flake", sequence),
				errdetail("A flake has %d sequence bits.",
						  FLAKE_SEQUENCE_BITS),
				errhint("Use a sequence number from 0 to %d.",
						FLAKE_MAX_SEQUENCE));

	PG_RETURN_BITS(flake_pack(unix_ms, worker, sequence));
}

/* Of the milliseconds that a flake can hold, the one nearest to this time. */
static uint64
nearest_ms(TimestampTz time)
{
	if (TIMESTAMP_IS_NOEND(time))
		return PG_UINT64_MAX;
	return Max(unix_ms_from_timestamp(time), 0);
}

SQL_FUNCTION(idgen_flake_min);
Datum
idgen_flake_min(PG_FUNCTION_ARGS)
{
	PG_RETURN_BITS(flake_pack(nearest_ms(PG_GETARG_TIMESTAMPTZ(0)), 0, 0));
}

SQL_FUNCTION(idgen_flake_max);
Datum
idgen_flake_max(PG_FUNCTION_ARGS)
{
	PG_RETURN_BITS(flake_pack(nearest_ms(PG_GETARG_TIMESTAMPTZ(0)), MAC_MASK,
							  FLAKE_MAX_SEQUENCE));
}
