/*
 * token.c
 *		Public tokens: a prefix, a masked ID, and a tag that checks it.
 *
 * docs/public-ids.md specifies the format.  Tokens end up in URLs and other
 * people's databases, so it can never change.
 */
#include "postgres.h"

#include "compat.h"

#include "catalog/pg_type.h"
#include "common/hmac.h"
#include "common/sha2.h"
#include "utils/array.h"

#include "format/radix.h"
#include "format/speck.h"
#include "format/typeid.h"
#include "util/input_text.h"

#define MASKED_WIDTH 11
#define TAG_WIDTH 5
#define TOKEN_WIDTH (MASKED_WIDTH + TAG_WIDTH)
#define TAG_VALUES (62 * 62 * 62 * 62 * 62)

#define MIN_KEY_BYTES 16
#define MAX_KEY_BYTES 64

/* Each further key is another chance for a made-up token to pass. */
#define MAX_KEYS 32
#define MAX_KEY_ARRAY_BYTES                                                    \
	(ARR_OVERHEAD_WITHNULLS(MAXDIM, MAX_KEYS) +                                \
	 MAX_KEYS * (VARHDRSZ + MAX_KEY_BYTES))

/* The two ciphers of one key and prefix. */
typedef struct TokenCiphers
{
	SpeckKey mask;
	SpeckKey tag;

	/* What they were derived from.  key_size is 0 until then. */
	size_t key_size;
	size_t prefix_length;
	char key[MAX_KEY_BYTES];
	char prefix[MAX_PREFIX_BYTES];
} TokenCiphers;

static void
check_key_size(Datum key)
{
	size_t size = input_size(key);

	if (size < MIN_KEY_BYTES || size > MAX_KEY_BYTES)
		ereport(ERROR,
				errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("invalid key for a token"),
				errdetail("The key has %zu bytes, and must have %d to %d.", size, MIN_KEY_BYTES, MAX_KEY_BYTES),
				errhint("Write the key as \\x and %d to %d hex digits.", 2 * MIN_KEY_BYTES, 2 * MAX_KEY_BYTES));
}

static void
derive_ciphers(const char *key, size_t key_size, Prefix prefix,
			   TokenCiphers *ciphers)
{
	uint8 digest[PG_SHA256_DIGEST_LENGTH];

	/* After an error, the transaction's cleanup frees this. */
	pg_hmac_ctx *hmac = pg_hmac_create(PG_SHA256);

	if (pg_hmac_init(hmac, (const uint8 *) key, key_size) < 0 ||
		pg_hmac_update(hmac, (const uint8 *) prefix.start, prefix.length) < 0 ||
		pg_hmac_final(hmac, digest, sizeof(digest)) < 0)
		ereport(ERROR,
				errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("could not compute the HMAC-SHA256 of a token's key"),
				errhint("Check the server's OpenSSL configuration."));
	pg_hmac_free(hmac);

	speck_expand_key(digest, &ciphers->mask);
	speck_expand_key(digest + SPECK_KEY_BYTES, &ciphers->tag);
	ciphers->key_size = key_size;
	ciphers->prefix_length = prefix.length;
	memcpy(ciphers->key, key, key_size);
	memcpy(ciphers->prefix, prefix.start, prefix.length);
}

/*
 * Deriving the ciphers costs many times what a token does, so a call site keeps
 * in fn_extra the last ones for each position in its list of keys.  The key's
 * size must have been checked.
 */
static const TokenCiphers *
get_ciphers(FmgrInfo *call_site, int position, Datum key_datum, Prefix prefix)
{
	const bytea *key = DatumGetByteaPP(key_datum);
	size_t key_size = VARSIZE_ANY_EXHDR(key);
	TokenCiphers **by_position = call_site->fn_extra;
	TokenCiphers *ciphers;

	if (by_position == NULL)
		by_position = call_site->fn_extra =
			MemoryContextAllocZero(call_site->fn_mcxt,
								   MAX_KEYS * sizeof(TokenCiphers *));
	if (by_position[position] == NULL)
		by_position[position] = MemoryContextAllocZero(call_site->fn_mcxt,
													   sizeof(TokenCiphers));
	ciphers = by_position[position];

	if (ciphers->key_size != key_size ||
		memcmp(ciphers->key, VARDATA_ANY(key), key_size) != 0 ||
		!prefix_equals(prefix, (Prefix){ciphers->prefix, ciphers->prefix_length}))
		derive_ciphers(VARDATA_ANY(key), key_size, prefix, ciphers);
	return ciphers;
}

static uint32
tag_of(const TokenCiphers *ciphers, uint64 masked)
{
	return speck_encrypt(&ciphers->tag, masked) % TAG_VALUES;
}

static text *
write_token(Prefix prefix, uint64 masked, uint32 tag)
{
	uint32 words[] = {masked >> 32, (uint32) masked};
	char *digits;
	text *token = prefixed_text(prefix, TOKEN_WIDTH, &digits);

	base62_write_words(words, lengthof(words), digits, MASKED_WIDTH);
	base62_write_words(&tag, 1, digits + MASKED_WIDTH, TAG_WIDTH);
	return token;
}

/* Returns false for a text that write_token() cannot have made. */
static bool
read_token(InputText token, Prefix prefix, uint64 *masked, uint32 *tag)
{
	const char *digits = token.text;
	uint32 words[2];

	if (token.too_long != NULL)
		return false;
	if (prefix.length > 0)
	{
		if (strncmp(digits, prefix.start, prefix.length) != 0 ||
			digits[prefix.length] != '_')
			return false;
		digits += prefix.length + 1;
	}
	if (strlen(digits) != TOKEN_WIDTH ||
		!radix_read_words(digits, MASKED_WIDTH, BASE62_ALPHABET, words,
						  lengthof(words)))
		return false;

	*masked = (uint64) words[0] << 32 | words[1];
	return radix_read_words(digits + MASKED_WIDTH, TAG_WIDTH, BASE62_ALPHABET,
							tag, 1);
}

static void
report_key_list(const char *problem)
{
	ereport(ERROR,
			errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("invalid list of keys for a token"),
			errdetail_internal("%s", problem),
			errhint("Pass 1 to %d keys, each of %d to %d bytes.", MAX_KEYS, MIN_KEY_BYTES, MAX_KEY_BYTES));
}

/* Checks every key, so that a bad one shows before some old token needs it. */
static int
read_keys(Datum array, Datum **keys)
{
	size_t size = input_size(array);
	bool *nulls;
	int count;

	if (size > MAX_KEY_ARRAY_BYTES)
		report_key_list(psprintf("The list takes %zu bytes.", size));
	deconstruct_array(DatumGetArrayTypeP(array), BYTEAOID, -1, false,
					  TYPALIGN_INT, keys, &nulls, &count);
	if (count == 0 || count > MAX_KEYS)
		report_key_list(psprintf("The list has %d keys.", count));

	for (int i = 0; i < count; i++)
	{
		if (nulls[i])
			ereport(ERROR,
					errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
					errmsg("key %d of a token must not be null", i + 1),
					errhint("Leave out a key that is no longer in use."));
		check_key_size((*keys)[i]);
	}
	return count;
}

SQL_FUNCTION(idgen_snowflake_to_token);
Datum
idgen_snowflake_to_token(PG_FUNCTION_ARGS)
{
	Prefix prefix = prefix_from_datum(PG_GETARG_DATUM(1));
	const TokenCiphers *ciphers;
	uint64 masked;

	check_key_size(PG_GETARG_DATUM(2));
	ciphers = get_ciphers(fcinfo->flinfo, 0, PG_GETARG_DATUM(2), prefix);
	masked = speck_encrypt(&ciphers->mask, PG_GETARG_INT64(0));
	PG_RETURN_TEXT_P(write_token(prefix, masked, tag_of(ciphers, masked)));
}

SQL_FUNCTION(idgen_snowflake_from_token);
Datum
idgen_snowflake_from_token(PG_FUNCTION_ARGS)
{
	Prefix prefix = prefix_from_datum(PG_GETARG_DATUM(1));
	Datum *keys;
	int nkeys = read_keys(PG_GETARG_DATUM(2), &keys);
	uint64 masked;
	uint32 tag;

	if (!read_token(PG_GETARG_INPUT(0), prefix, &masked, &tag))
		PG_RETURN_NULL();

	for (int i = 0; i < nkeys; i++)
	{
		const TokenCiphers *ciphers = get_ciphers(fcinfo->flinfo, i, keys[i],
												  prefix);

		if (tag_of(ciphers, masked) == tag)
			PG_RETURN_INT64((int64) speck_decrypt(&ciphers->mask, masked));
	}
	PG_RETURN_NULL();
}
