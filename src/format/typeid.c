/*
 * typeid.c
 *		TypeID 0.3: a prefix, and a UUID in lower-case base32.  Tokens have the
 *		same prefixes.
 *
 * Unlike our other parsers this one forgives nothing, not even spaces around
 * the text, because the specification lists such texts as invalid.
 */
#include "postgres.h"

#include "compat.h"

#include "format/radix.h"
#include "format/typeid.h"
#include "util/input_text.h"

#define SUFFIX_ALPHABET "0123456789abcdefghjkmnpqrstvwxyz"
#define SUFFIX_WIDTH 26

/* Which rule of TypeID 0.3 the prefix breaks, as a DETAIL, or NULL. */
static const char *
prefix_problem(Prefix prefix)
{
	if (prefix.length > MAX_PREFIX_BYTES)
		return psprintf("The prefix has %zu bytes, and can have at most %d.",
						prefix.length, MAX_PREFIX_BYTES);

	for (size_t i = 0; i < prefix.length; i++)
	{
		char character = prefix.start[i];

		if (character == '_' && (i == 0 || i == prefix.length - 1))
			return "The prefix begins or ends with an underscore.";
		if (character != '_' && (character < 'a' || character > 'z'))
			return psprintf("The %s is not allowed in a prefix.",
							describe_character(
								pnstrdup(prefix.start + i, prefix.length - i)));
	}
	return NULL;
}

/* The error does not quote the prefix, which may be a key in the wrong place. */
Prefix
prefix_from_datum(Datum value)
{
	Prefix prefix = {"", input_size(value)};
	const char *problem;

	/* A long one is refused unread. */
	if (prefix.length <= MAX_PREFIX_BYTES)
	{
		const text *stored = DatumGetTextPP(value);

		prefix.start = VARDATA_ANY(stored);
	}
	problem = prefix_problem(prefix);
	if (problem != NULL)
		ereport(ERROR,
				errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("invalid prefix"),
				errdetail_internal("%s", problem),
				errhint("Use up to %d letters from a to z, with underscores only between them.", MAX_PREFIX_BYTES));
	return prefix;
}

/*
 * A new text of the prefix, an underscore unless the prefix is empty, and room
 * for "width" digits, which the caller writes at *digits.
 */
text *
prefixed_text(Prefix prefix, int width, char **digits)
{
	size_t size = VARHDRSZ + prefix.length + (prefix.length > 0) + width;
	text *result = palloc(size);

	SET_VARSIZE(result, size);
	memcpy(VARDATA(result), prefix.start, prefix.length);
	*digits = VARDATA(result) + prefix.length;
	if (prefix.length > 0)
		*(*digits)++ = '_';
	return result;
}

text *
typeid_write(Prefix prefix, Bits128 uuid)
{
	char *digits;
	text *result = prefixed_text(prefix, SUFFIX_WIDTH, &digits);

	for (int i = SUFFIX_WIDTH - 1; i >= 0; i--)
	{
		digits[i] = SUFFIX_ALPHABET[uuid.low & 31];
		uuid.low = uuid.high << 59 | uuid.low >> 5;
		uuid.high >>= 5;
	}
	return result;
}

/* Returns what is wrong with the text, or NULL. */
static const char *
typeid_read(const char *typeid, Prefix *prefix, Bits128 *uuid)
{
	const char *separator = strrchr(typeid, '_');
	const char *suffix = separator != NULL ? separator + 1 : typeid;
	const char *problem;

	*prefix = (Prefix){typeid, separator != NULL ? separator - typeid : 0};
	if (separator == typeid)
		return "The text begins with an underscore.";

	problem = prefix_problem(*prefix);
	if (problem == NULL)
		problem = find_bad_character(suffix, SUFFIX_ALPHABET);
	if (problem != NULL)
		return problem;

	if (strlen(suffix) != SUFFIX_WIDTH)
		return psprintf("The suffix has %zu characters, and must have %d.",
						strlen(suffix), SUFFIX_WIDTH);
	if (!radix_read(suffix, SUFFIX_ALPHABET, uuid))
		return "The suffix does not fit 128 bits.";
	return NULL;
}

SQL_FUNCTION(idgen_uuid_to_typeid);
Datum
idgen_uuid_to_typeid(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(
		typeid_write(prefix_from_datum(PG_GETARG_DATUM(1)), PG_GETARG_BITS(0)));
}

/* Not STRICT, since a NULL prefix stands for any. */
SQL_FUNCTION(idgen_uuid_from_typeid);
Datum
idgen_uuid_from_typeid(PG_FUNCTION_ARGS)
{
	InputText input;
	const char *problem;
	Prefix prefix = {"", 0};
	Prefix wanted;
	Bits128 uuid = {0, 0};

	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();

	input = input_verbatim(PG_GETARG_DATUM(0));
	problem = input.too_long != NULL ? input.too_long
									 : typeid_read(input.text, &prefix, &uuid);
	if (problem != NULL)
		ereport(ERROR,
				errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("invalid TypeID: \"%s\"", clip_for_message(input.text)),
				errdetail_internal("%s", problem),
				errhint("A TypeID is an optional prefix with an underscore, then 26 characters of base32, all in lower case and without spaces."));

	wanted = PG_ARGISNULL(1) ? prefix : prefix_from_datum(PG_GETARG_DATUM(1));
	if (!prefix_equals(prefix, wanted))
		ereport(ERROR,
				errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("TypeID \"%s\" does not have the prefix \"%.*s\"",
					   clip_for_message(input.text), (int) wanted.length, wanted.start),
				errhint("Check that it is the ID of the right kind of thing. To accept any prefix, pass none."));
	PG_RETURN_BITS(uuid);
}
