/*
 * flake_type.c
 *		The SQL type flake: text I/O, casts, min and max.
 *
 * A flake is stored as a uuid is, so the install script takes binary I/O,
 * comparison, hashing and sort support from that type.
 */
#include "postgres.h"

#include "compat.h"

#include "utils/builtins.h"
#include "utils/numeric.h"

#include "format/radix.h"
#include "format/uuid/uuid_parse.h"
#include "util/input_text.h"

/* What keeps a text from being a flake, or NULL. */
static const char *
find_syntax_problem(InputText input)
{
	const char *text = input.text;
	size_t length = strlen(text);
	const char *bad_character = find_bad_character(text, BASE62_ALPHABET);

	if (input.too_long != NULL)
		return input.too_long;
	if (length == 0)
		return "The text is empty.";
	if (strchr(text, '-') != NULL)
		return "The text has a hyphen, but is not a UUID.";
	if (bad_character != NULL)
		return bad_character;
	if (length > BASE62_WIDTH && strspn(text, DECIMAL_ALPHABET) < length)
		return "The text is too long for base62, and is not a decimal number.";
	return base62_length_problem(text, BASE62_WIDTH);
}

static void
report_range(const char *text, const char *alphabet, struct Node *context)
{
	Bits128 largest = {PG_UINT64_MAX, PG_UINT64_MAX};

	errsave(context, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
			errmsg("value \"%s\" is out of range for type flake",
				   clip_for_message(text)),
			errdetail("A flake is a whole number from 0 to %s.",
					  radix_write(largest, alphabet, 1)),
			errhint("Check that the value was not changed on its way here."));
}

SQL_FUNCTION(idgen_flake_in);
Datum
idgen_flake_in(PG_FUNCTION_ARGS)
{
	InputText input = input_from_cstring(PG_GETARG_CSTRING(0));
	const char *text = input.text;
	const char *problem;
	const char *alphabet;
	Bits128 flake;

	/* Without a hyphen, some 32-digit decimals would also be valid hex. */
	if (strchr(text, '-') != NULL && uuid_read_standard(text, &flake))
		PG_RETURN_BITS(flake);

	problem = find_syntax_problem(input);
	if (problem != NULL)
		ereturn(fcinfo->context, (Datum) 0,
				errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("invalid input syntax for type flake: \"%s\"",
					   clip_for_message(text)),
				errdetail_internal("%s", problem),
				errhint("Write base62 with 22 characters or no leading zero, a decimal number of more than 22 digits, or a UUID with its hyphens."));

	alphabet = strlen(text) > BASE62_WIDTH ? DECIMAL_ALPHABET : BASE62_ALPHABET;
	if (!radix_read(text, alphabet, &flake))
	{
		report_range(text, alphabet, fcinfo->context);
		PG_RETURN_NULL();
	}
	PG_RETURN_BITS(flake);
}

SQL_FUNCTION(idgen_flake_out);
Datum
idgen_flake_out(PG_FUNCTION_ARGS)
{
	PG_RETURN_CSTRING(radix_write(PG_GETARG_BITS(0), BASE62_ALPHABET, 1));
}

SQL_FUNCTION(idgen_flake_to_numeric);
Datum
idgen_flake_to_numeric(PG_FUNCTION_ARGS)
{
	char *digits = radix_write(PG_GETARG_BITS(0), DECIMAL_ALPHABET, 1);

	return DirectFunctionCall3(numeric_in, CStringGetDatum(digits),
							   ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1));
}

SQL_FUNCTION(idgen_flake_from_numeric);
Datum
idgen_flake_from_numeric(PG_FUNCTION_ARGS)
{
	const char *digits;
	Bits128 flake = {0, 0};

	if (input_size(PG_GETARG_DATUM(0)) > MAX_INPUT_BYTES)
		report_range("...", DECIMAL_ALPHABET, NULL);

	/* This drops a fraction of zeros, so only a whole number is all digits. */
	digits = numeric_normalize(PG_GETARG_NUMERIC(0));
	if (digits[strspn(digits, DECIMAL_ALPHABET)] != '\0' ||
		!radix_read(digits, DECIMAL_ALPHABET, &flake))
		report_range(digits, DECIMAL_ALPHABET, NULL);
	PG_RETURN_BITS(flake);
}

SQL_FUNCTION(idgen_flake_from_bytea);
Datum
idgen_flake_from_bytea(PG_FUNCTION_ARGS)
{
	size_t length = input_size(PG_GETARG_DATUM(0));
	bytea *bytes;

	if (length != UUID_LEN)
		ereport(ERROR,
				errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
				errmsg("invalid length for type flake"),
				errdetail("A flake has %d bytes, and this value has %zu.",
						  UUID_LEN, length),
				errhint("Pass all of its bytes, with any leading zeros."));
	bytes = PG_GETARG_BYTEA_PP(0);
	PG_RETURN_BITS(bits_from_bytes(VARDATA_ANY(bytes)));
}

SQL_FUNCTION(idgen_flake_smaller);
Datum
idgen_flake_smaller(PG_FUNCTION_ARGS)
{
	return PG_GETARG_DATUM(DatumGetBool(uuid_lt(fcinfo)) ? 0 : 1);
}

SQL_FUNCTION(idgen_flake_larger);
Datum
idgen_flake_larger(PG_FUNCTION_ARGS)
{
	return PG_GETARG_DATUM(DatumGetBool(uuid_gt(fcinfo)) ? 0 : 1);
}
