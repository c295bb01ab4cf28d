/*
 * uuid_decode.c
 *		Taking UUIDs and ULIDs apart, and their bounds for a time.
 *
 * A ULID is [Unix ms:48][random:80].  It has no version or variant, so every
 * uuid reads as one.  Everything here is immutable.
 */
#include "postgres.h"

#include "compat.h"

#include "utils/builtins.h"

#include "format/uuid/uuid_bits.h"
#include "util/fmgr_util.h"
#include "util/unix_time.h"

#define NO_VERSION (-1)

/* By the top three bits of the low word. */
static const char *const variant_names[] = {"ncs",		 "ncs",	  "ncs",
											"ncs",		 "rfc",	  "rfc",
											"microsoft", "future"};

/* In the other variants, those four bits mean something else. */
static int
decode_version(Bits128 uuid)
{
	return uuid.low >> 62 == 2 ? (int) (uuid.high >> 12 & 0xF) : NO_VERSION;
}

/* Version 2 does not count: it overwrites the low 32 bits with a user's ID. */
static bool
decode_ticks(Bits128 uuid, int64 *ticks)
{
	int version = decode_version(uuid);
	uint64 payload = uuid_payload(uuid);

	*ticks = (int64) (version == 1 ? v1_ticks_from_payload(payload) : payload);
	return version == 1 || version == 6;
}

/* What follows version 7's milliseconds differs by generator, so is ignored. */
static bool
decode_time(Bits128 uuid, TimestampTz *time)
{
	int64 ticks;

	if (decode_ticks(uuid, &ticks))
		*time = floor_divide(ticks - UNIX_EPOCH_TICKS, TICKS_PER_USEC) +
				unix_ms_to_timestamp(0);
	else if (decode_version(uuid) == 7)
		*time = unix_ms_to_timestamp(uuid_leading_ms(uuid));
	else
		return false;
	return true;
}

SQL_FUNCTION(idgen_uuid_version);
Datum
idgen_uuid_version(PG_FUNCTION_ARGS)
{
	int version = decode_version(PG_GETARG_BITS(0));

	if (version == NO_VERSION)
		PG_RETURN_NULL();
	PG_RETURN_INT32(version);
}

SQL_FUNCTION(idgen_uuid_time);
Datum
idgen_uuid_time(PG_FUNCTION_ARGS)
{
	TimestampTz time;

	if (!decode_time(PG_GETARG_BITS(0), &time))
		PG_RETURN_NULL();
	PG_RETURN_TIMESTAMPTZ(time);
}

SQL_FUNCTION(idgen_uuid_v7_time);
Datum
idgen_uuid_v7_time(PG_FUNCTION_ARGS)
{
	Bits128 uuid = PG_GETARG_BITS(0);

	if (decode_version(uuid) != 7)
		PG_RETURN_NULL();
	PG_RETURN_TIMESTAMPTZ(unix_ms_to_timestamp(uuid_leading_ms(uuid)));
}

SQL_FUNCTION(idgen_uuid_decode);
Datum
idgen_uuid_decode(PG_FUNCTION_ARGS)
{
	Bits128 uuid = PG_GETARG_BITS(0);
	int version = decode_version(uuid);
	TimestampTz time = 0;
	bool has_time = decode_time(uuid, &time);
	int64 ticks;
	bool has_ticks = decode_ticks(uuid, &ticks);
	bool has_node = has_ticks || version == 2;
	bool nulls[] = {version == NO_VERSION,
					false,
					!has_time,
					!has_ticks,
					!has_node,
					!has_ticks};
	Datum values[] = {
		Int32GetDatum(version),
		CStringGetTextDatum(variant_names[uuid.low >> 61]),
		TimestampTzGetDatum(time),
		Int32GetDatum((int32) (uuid.low >> 48 & UUID_CLOCK_SEQUENCE_MASK)),
		mac_number_to_datum(uuid.low),
		Int64GetDatum(ticks),
	};

	return return_record(fcinfo, values, nulls, lengthof(values));
}

SQL_FUNCTION(idgen_ulid_time);
Datum
idgen_ulid_time(PG_FUNCTION_ARGS)
{
	PG_RETURN_TIMESTAMPTZ(
		unix_ms_to_timestamp(uuid_leading_ms(PG_GETARG_BITS(0))));
}

/* The first or last ULID of the millisecond nearest to this time. */
static Bits128
ulid_bound(TimestampTz time, bool last)
{
	int64 unix_ms = unix_ms_from_timestamp(time);
	uint64 nearest_ms = Min(Max(unix_ms, 0), V7_END_MS - 1);
	uint64 rest = last ? PG_UINT64_MAX : 0;

	return (Bits128){nearest_ms << 16 | rest >> 48, rest};
}

static Bits128
v7_bound(TimestampTz time, bool last)
{
	Bits128 ulid = ulid_bound(time, last);

	return uuid_pack(7, uuid_payload(ulid), ulid.low);
}

SQL_FUNCTION(idgen_ulid_min);
Datum
idgen_ulid_min(PG_FUNCTION_ARGS)
{
	PG_RETURN_BITS(ulid_bound(PG_GETARG_TIMESTAMPTZ(0), false));
}

SQL_FUNCTION(idgen_ulid_max);
Datum
idgen_ulid_max(PG_FUNCTION_ARGS)
{
	PG_RETURN_BITS(ulid_bound(PG_GETARG_TIMESTAMPTZ(0), true));
}

SQL_FUNCTION(idgen_uuid_v7_min);
Datum
idgen_uuid_v7_min(PG_FUNCTION_ARGS)
{
	PG_RETURN_BITS(v7_bound(PG_GETARG_TIMESTAMPTZ(0), false));
}

SQL_FUNCTION(idgen_uuid_v7_max);
Datum
idgen_uuid_v7_max(PG_FUNCTION_ARGS)
{
	PG_RETURN_BITS(v7_bound(PG_GETARG_TIMESTAMPTZ(0), true));
}
