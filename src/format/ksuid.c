/*
 * ksuid.c
 *		KSUID: [seconds:32][payload:128], as 27 digits of base62.
 */
#include "postgres.h"

#include "compat.h"

#include "utils/builtins.h"

#include "format/ksuid.h"
#include "format/radix.h"
#include "util/input_text.h"
#include "util/unix_time.h"

#define KSUID_WIDTH 27
#define KSUID_WORDS 5

text *
ksuid_write(uint32 seconds, Bits128 payload)
{
	uint32 words[KSUID_WORDS] = {seconds, payload.high >> 32,
								 (uint32) payload.high, payload.low >> 32,
								 (uint32) payload.low};
	text *result = palloc(VARHDRSZ + KSUID_WIDTH);

	SET_VARSIZE(result, VARHDRSZ + KSUID_WIDTH);
	base62_write_words(words, KSUID_WORDS, VARDATA(result), KSUID_WIDTH);
	return result;
}

static void
ksuid_read(InputText input, uint32 *words)
{
	const char *problem = input.too_long;

	if (problem == NULL)
		problem = find_bad_character(input.text, BASE62_ALPHABET);
	if (problem == NULL && strlen(input.text) != KSUID_WIDTH)
		problem = psprintf("The text has %zu characters.", strlen(input.text));
	if (problem != NULL)
		ereport(ERROR,
				errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("invalid KSUID: \"%s\"", clip_for_message(input.text)),
				errdetail_internal("%s", problem),
				errhint("A KSUID is %d characters from 0-9, A-Z and a-z.", KSUID_WIDTH));

	if (!radix_read_words(input.text, KSUID_WIDTH, BASE62_ALPHABET, words,
						  KSUID_WORDS))
		ereport(ERROR,
				errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("KSUID \"%s\" does not fit 160 bits", input.text),
				errhint("Check that the value was not changed on its way here."));
}

SQL_FUNCTION(idgen_ksuid_time);
Datum
idgen_ksuid_time(PG_FUNCTION_ARGS)
{
	uint32 words[KSUID_WORDS];

	ksuid_read(PG_GETARG_INPUT(0), words);
	PG_RETURN_TIMESTAMPTZ(unix_ms_to_timestamp((KSUID_EPOCH + words[0]) * 1000));
}

SQL_FUNCTION(idgen_ksuid_payload);
Datum
idgen_ksuid_payload(PG_FUNCTION_ARGS)
{
	uint32 words[KSUID_WORDS];

	ksuid_read(PG_GETARG_INPUT(0), words);
	PG_RETURN_TEXT_P(cstring_to_text(
		psprintf("%08x%08x%08x%08x", words[1], words[2], words[3], words[4])));
}
