/*
 * text_id_generate.c
 *		Random text: nanoids, from any alphabet, and KSUIDs.
 */
#include "postgres.h"

#include "compat.h"

#include "port/pg_bitutils.h"

#include "engine/clock.h"
#include "format/ksuid.h"
#include "util/fmgr_util.h"
#include "util/input_text.h"
#include "util/random_pool.h"
#include "util/unix_time.h"

#define MAX_NANOID_SIZE 1024
#define MAX_SYMBOLS 256
#define MAX_ALPHABET_BYTES ((size_t) MAX_SYMBOLS * MAX_MULTIBYTE_CHAR_LEN)

/* One character of an alphabet, padded with zeros. */
typedef struct Symbol
{
	char bytes[MAX_MULTIBYTE_CHAR_LEN];
	int length;
} Symbol;

typedef struct Alphabet
{
	int count;
	int longest; /* the bytes in the longest symbol */
	Symbol symbols[MAX_SYMBOLS];

	/* The text that the above came from.  The size is 0 if there is none. */
	size_t source_size;
	char source[MAX_ALPHABET_BYTES];
} Alphabet;

static void
report_alphabet(const char *problem)
{
	ereport(ERROR,
			errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("invalid alphabet for a nanoid"),
			errdetail_internal("%s", problem),
			errhint("Use 2 to %d characters, each of them once.", MAX_SYMBOLS));
}

/* Returns the length of the character that it added. */
static int
add_symbol(Alphabet *alphabet, const char *character)
{
	Symbol symbol = {.length = first_character(character).length};

	if (alphabet->count == MAX_SYMBOLS)
		report_alphabet("The alphabet is too long.");
	memcpy(symbol.bytes, character, symbol.length);

	/* A repeated character would be drawn more often than the others. */
	for (int i = 0; i < alphabet->count; i++)
		if (memcmp(alphabet->symbols[i].bytes, symbol.bytes,
				   sizeof(symbol.bytes)) == 0)
			report_alphabet(psprintf("The %s occurs twice.",
									 describe_character(character)));

	alphabet->symbols[alphabet->count++] = symbol;
	alphabet->longest = Max(alphabet->longest, symbol.length);
	return symbol.length;
}

static void
parse_alphabet(const char *source, size_t size, Alphabet *alphabet)
{
	memset(alphabet, 0, sizeof(Alphabet));
	for (const char *next = pnstrdup(source, size); *next != '\0';)
		next += add_symbol(alphabet, next);
	if (alphabet->count < 2)
		report_alphabet("The alphabet is too short.");

	memcpy(alphabet->source, source, size);
	alphabet->source_size = size;
}

/* A call site keeps its last alphabet in fn_extra. */
static const Alphabet *
get_alphabet(FmgrInfo *call_site, Datum argument)
{
	Alphabet *alphabet = call_site->fn_extra;
	size_t size = input_size(argument);
	const text *source;

	if (size > MAX_ALPHABET_BYTES)
		report_alphabet("The alphabet is too long.");
	source = DatumGetTextPP(argument);

	if (alphabet == NULL)
		alphabet = call_site->fn_extra =
			MemoryContextAllocZero(call_site->fn_mcxt, sizeof(Alphabet));
	if (size == 0 || size != alphabet->source_size ||
		memcmp(alphabet->source, VARDATA_ANY(source), size) != 0)
		parse_alphabet(VARDATA_ANY(source), size, alphabet);
	return alphabet;
}

/*
 * Each draw takes just enough random bits to number the symbols.  A number
 * beyond the last is thrown away, since reducing it would favor the first ones.
 */
static text *
draw_symbols(const Alphabet *alphabet, int size)
{
	uint32 count = alphabet->count;
	int bits = (int) pg_ceil_log2_32(count);

	/* Symbols are copied with their padding, so the last needs room for it. */
	text *result = palloc(VARHDRSZ + size * alphabet->longest +
						  MAX_MULTIBYTE_CHAR_LEN);
	char *end = VARDATA(result);

	while (size > 0)
	{
		uint64 word = random_word();

		for (int left = 64; left >= bits && size > 0; left -= bits, word >>= bits)
		{
			uint32 number = word & ((1 << bits) - 1);

			if (number >= count)
				continue;
			memcpy(end, alphabet->symbols[number].bytes, MAX_MULTIBYTE_CHAR_LEN);
			end += alphabet->symbols[number].length;
			size--;
		}
	}
	SET_VARSIZE(result, end - (char *) result);
	return result;
}

SQL_FUNCTION(idgen_nanoid);
Datum
idgen_nanoid(PG_FUNCTION_ARGS)
{
	int32 size;

	require_argument(fcinfo, 0, "size");
	require_argument(fcinfo, 1, "alphabet");
	size = PG_GETARG_INT32(0);
	if (size < 1 || size > MAX_NANOID_SIZE)
		ereport(ERROR,
				errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("invalid size for a nanoid: %d", size),
				errhint("Use a size from 1 to %d.", MAX_NANOID_SIZE));
	PG_RETURN_TEXT_P(
		draw_symbols(get_alphabet(fcinfo->flinfo, PG_GETARG_DATUM(1)), size));
}

SQL_FUNCTION(idgen_ksuid);
Datum
idgen_ksuid(PG_FUNCTION_ARGS)
{
	int64 now_ms = clock_now_ms();
	int64 seconds = now_ms / 1000 - KSUID_EPOCH;

	if (seconds < 0 || seconds > PG_UINT32_MAX)
		ereport(ERROR,
				errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("a KSUID cannot hold the time %s", unix_ms_to_cstring(now_ms)),
				errdetail("It holds times from May 2014 to June 2150."),
				errhint("Check the server's clock."));
	PG_RETURN_TEXT_P(
		ksuid_write(seconds, (Bits128){random_word(), random_word()}));
}
