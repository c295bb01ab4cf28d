/*
 * uuid_name.c
 *		Name-based UUIDs: versions 3 (MD5) and 5 (SHA-1).
 */
#include "postgres.h"

#include "compat.h"

#include "common/cryptohash.h"
#include "common/sha1.h"
#include "miscadmin.h"

#include "format/uuid/uuid_bits.h"
#include "util/input_text.h"

#define PIECE_BYTES 8192

/* RFC 9562, section 6.6. */
static const struct
{
	const char *name;
	Bits128 uuid;
} namespaces[] = {
	{"dns", {UINT64CONST(0x6ba7b8109dad11d1), UINT64CONST(0x80b400c04fd430c8)}},
	{"url", {UINT64CONST(0x6ba7b8119dad11d1), UINT64CONST(0x80b400c04fd430c8)}},
	{"oid", {UINT64CONST(0x6ba7b8129dad11d1), UINT64CONST(0x80b400c04fd430c8)}},
	{"x500", {UINT64CONST(0x6ba7b8149dad11d1), UINT64CONST(0x80b400c04fd430c8)}},
	{"nil", {0, 0}},
};

static void
report_hash_failure(int version, pg_cryptohash_ctx *hash)
{
	ereport(ERROR,
			errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("could not compute the %s hash of a version %d UUID",
				   version == 3 ? "MD5" : "SHA-1", version),
			errdetail("The cryptographic library reports: %s.",
					  pg_cryptohash_error(hash)),
			version == 3
				? errhint("FIPS mode forbids MD5. For new keys, use uuid_v5().")
				: errhint("Check the server's OpenSSL configuration."));
}

/*
 * Converts a piece at a time, because a conversion sets aside four times its
 * input.  Returns false if hashing fails.
 */
static bool
hash_as_utf8(pg_cryptohash_ctx *hash, const char *name, int length)
{
	int encoding = GetDatabaseEncoding();

	/* Such text is not converted, but it is checked to be UTF-8. */
	if (encoding == PG_SQL_ASCII)
		encoding = PG_UTF8;

	while (length > 0)
	{
		int piece = length <= PIECE_BYTES
						? length
						: pg_encoding_mbcliplen(encoding, name, length,
												PIECE_BYTES);
		char *utf8 = pg_server_to_any(name, piece, PG_UTF8);

		if (pg_cryptohash_update(hash, (const uint8 *) utf8,
								 utf8 == name ? (size_t) piece : strlen(utf8)) < 0)
			return false;
		if (utf8 != name)
			pfree(utf8);
		name += piece;
		length -= piece;
		CHECK_FOR_INTERRUPTS();
	}
	return true;
}

static bool
hash_argument(pg_cryptohash_ctx *hash, const bytea *argument, bool is_text)
{
	const char *name = VARDATA_ANY(argument);
	int length = (int) VARSIZE_ANY_EXHDR(argument);

	if (is_text && GetDatabaseEncoding() != PG_UTF8)
		return hash_as_utf8(hash, name, length);
	return pg_cryptohash_update(hash, (const uint8 *) name, length) == 0;
}

/* The name is the last argument, and a namespace may come before it. */
static Datum
hash_name(FunctionCallInfo fcinfo, int version, bool is_text)
{
	bytea *name = PG_GETARG_BYTEA_PP(PG_NARGS() - 1);
	uint8 digest[SHA1_DIGEST_LENGTH];
	pg_cryptohash_ctx *hash;
	Bits128 bits;

	/* After an error, the transaction's cleanup frees this. */
	hash = pg_cryptohash_create(version == 3 ? PG_MD5 : PG_SHA1);
	if (pg_cryptohash_init(hash) < 0 ||
		(PG_NARGS() == 2 &&
		 pg_cryptohash_update(hash, PG_GETARG_UUID_P(0)->data, UUID_LEN) < 0) ||
		!hash_argument(hash, name, is_text) ||
		pg_cryptohash_final(hash, digest, sizeof(digest)) < 0)
		report_hash_failure(version, hash);
	pg_cryptohash_free(hash);

	bits = bits_from_bytes(digest);
	PG_RETURN_BITS(uuid_pack(version, uuid_payload(bits), bits.low));
}

SQL_FUNCTION(idgen_uuid_v3_text);
Datum
idgen_uuid_v3_text(PG_FUNCTION_ARGS)
{
	return hash_name(fcinfo, 3, true);
}

SQL_FUNCTION(idgen_uuid_v3_bytea);
Datum
idgen_uuid_v3_bytea(PG_FUNCTION_ARGS)
{
	return hash_name(fcinfo, 3, false);
}

SQL_FUNCTION(idgen_uuid_v5_text);
Datum
idgen_uuid_v5_text(PG_FUNCTION_ARGS)
{
	return hash_name(fcinfo, 5, true);
}

SQL_FUNCTION(idgen_uuid_v5_bytea);
Datum
idgen_uuid_v5_bytea(PG_FUNCTION_ARGS)
{
	return hash_name(fcinfo, 5, false);
}

SQL_FUNCTION(idgen_uuid_namespace);
Datum
idgen_uuid_namespace(PG_FUNCTION_ARGS)
{
	const char *name = PG_GETARG_INPUT(0).text;

	for (size_t i = 0; i < lengthof(namespaces); i++)
		if (pg_strcasecmp(name, namespaces[i].name) == 0)
			PG_RETURN_BITS(namespaces[i].uuid);

	ereport(ERROR,
			errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("unknown UUID namespace \"%s\"", clip_for_message(name)),
			errdetail("The namespaces are dns, url, oid, x500 and nil."),
			errhint("For a namespace of your own, use any fixed UUID."));
}
