/*
 * ulid_time.c
 *		The time of a ULID that is kept as a uuid, and its bounds.
 *
 * A ULID is [Unix ms:48][random:80].  It has no version or variant, so every
 * uuid reads as one.
 */
#include "postgres.h"

#include "compat.h"

#include "format/uuid/uuid_bits.h"
#include "util/unix_time.h"

SQL_FUNCTION(idgen_ulid_time);
Datum
idgen_ulid_time(PG_FUNCTION_ARGS)
{
	PG_RETURN_TIMESTAMPTZ(
		unix_ms_to_timestamp(uuid_leading_ms(PG_GETARG_BITS(0))));
}

/* The high word of the first ULID of the millisecond nearest to this time. */
static uint64
first_high_word(TimestampTz time)
{
	int64 unix_ms = unix_ms_from_timestamp(time);

	return (uint64) Min(Max(unix_ms, 0), V7_END_MS - 1) << 16;
}

SQL_FUNCTION(idgen_ulid_min);
Datum
idgen_ulid_min(PG_FUNCTION_ARGS)
{
	Bits128 ulid = {first_high_word(PG_GETARG_TIMESTAMPTZ(0)), 0};

	PG_RETURN_BITS(ulid);
}

SQL_FUNCTION(idgen_ulid_max);
Datum
idgen_ulid_max(PG_FUNCTION_ARGS)
{
	Bits128 ulid = {first_high_word(PG_GETARG_TIMESTAMPTZ(0)) | PG_UINT16_MAX,
					PG_UINT64_MAX};

	PG_RETURN_BITS(ulid);
}
