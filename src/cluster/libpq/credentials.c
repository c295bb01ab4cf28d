/*
 * credentials.c
 *		What a foreign server's owner may connect with.
 *
 * The rules are dblink's, so that idgen gives no role a connection that dblink
 * would refuse it.  A superuser may connect in any way.  Any other owner must
 * bring credentials, and the other server must ask for them.  Otherwise it
 * could borrow the identity of the operating system's user, through peer or
 * trust authentication, ~/.pgpass or the environment.
 */
#include "postgres.h"

#include "compat.h"

#include "commands/defrem.h"
#include "common/base64.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/builtins.h"
#include "utils/syscache.h"

/* This header needs those of Kerberos, so it is left out where it is of no use. */
#if defined(HAVE_GSS_DELEGATION) || defined(HAVE_SCRAM_PASSTHROUGH)
#include "libpq/libpq-be.h"
#endif

#include "cluster/libpq/connection.h"

List *
options_add(List *options, const char *name, const char *value)
{
	return lappend(options, makeDefElem(pstrdup(name),
										(Node *) makeString(pstrdup(value)), -1));
}

/* Returns an empty string if the option is not there. */
const char *
options_get(List *options, const char *name)
{
	for (int i = list_length(options) - 1; i >= 0; i--)
		if (strcmp(list_nth_node(DefElem, options, i)->defname, name) == 0)
			return defGetString(list_nth(options, i));
	return "";
}

/* Not the wrapper's own options, nor those that libpq marks D for debugging. */
static bool
is_for_libpq(const char *name)
{
	static const PQconninfoOption *known = NULL;

	if (known == NULL && (known = PQconndefaults()) == NULL)
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));

	for (const PQconninfoOption *option = known; option->keyword; option++)
		if (strcmp(option->keyword, name) == 0)
			return !strchr(option->dispchar, 'D') &&
				   strncmp(name, "oauth_", 6) != 0;
	return false;
}

#ifdef HAVE_SCRAM_PASSTHROUGH

static List *
add_scram_key(List *options, const char *name, const uint8 *key)
{
	int size = pg_b64_enc_len(SCRAM_MAX_KEY_LEN);
	char *encoded = palloc0(size + 1);

	if (pg_b64_encode(key, SCRAM_MAX_KEY_LEN, encoded, size) < 0)
		elog(ERROR, "could not encode a SCRAM key");
	return options_add(options, name, encoded);
}

/* With use_scram_passthrough, the keys that our own client logged in with. */
static List *
scram_passthrough_options(List *given)
{
	List *options = NIL;
	bool wanted = false;
	ListCell *cell;

	foreach (cell, given)
		if (strcmp(lfirst_node(DefElem, cell)->defname,
				   "use_scram_passthrough") == 0)
			wanted = defGetBoolean(lfirst(cell));
	if (!wanted || MyProcPort == NULL || !MyProcPort->has_scram_keys)
		return NIL;

	options = add_scram_key(options, "scram_client_key",
							MyProcPort->scram_ClientKey);
	options = add_scram_key(options, "scram_server_key",
							MyProcPort->scram_ServerKey);
	return options_add(options, "require_auth", "scram-sha-256");
}

#else
#define scram_passthrough_options(given) NIL
#endif

#ifdef HAVE_GSS_DELEGATION
#define has_delegated_gss()                                                    \
	(MyProcPort != NULL && be_gssapi_get_delegation(MyProcPort))
#define used_delegated_gss(conn)                                               \
	(has_delegated_gss() && PQconnectionUsedGSSAPI(conn))
#else
#define has_delegated_gss() false
#define used_delegated_gss(conn) false
#endif

static bool
has_password(List *options)
{
	return options_get(options, "password")[0] != '\0';
}

/* The keys are debugging options, so only we can have put them there. */
static bool
insists_on_scram_keys(List *options)
{
	return options_get(options, "scram_client_key")[0] != '\0' &&
		   strcmp(options_get(options, "require_auth"), "scram-sha-256") == 0;
}

static bool
has_mapping(Oid role, const ForeignServer *server)
{
	return SearchSysCacheExists2(USERMAPPINGUSERSERVER, ObjectIdGetDatum(role),
								 ObjectIdGetDatum(server->serverid));
}

/* An owner can revoke even its own privilege. */
static bool
owner_has_usage(const ForeignServer *server)
{
	return DatumGetBool(DirectFunctionCall3(has_server_privilege_id_id,
											ObjectIdGetDatum(server->owner),
											ObjectIdGetDatum(server->serverid),
											CStringGetTextDatum("USAGE")));
}

/* Collects the options of the server, and of the owner's or PUBLIC's mapping. */
char *
credentials_gather(const ForeignServer *server, List **options)
{
	List *given;
	ListCell *cell;

	if (!has_mapping(server->owner, server) && !has_mapping(InvalidOid, server))
		return psprintf("user mapping not found for \"%s\"",
						GetUserNameFromId(server->owner, false));
	if (!owner_has_usage(server))
		return psprintf("permission denied for foreign server %s",
						server->servername);
	given =
		list_concat_copy(server->options,
						 GetUserMapping(server->owner, server->serverid)->options);

	*options = scram_passthrough_options(given);
	*options = options_add(*options, "fallback_application_name", "idgen");
	foreach (cell, given)
		if (is_for_libpq(lfirst_node(DefElem, cell)->defname))
			*options = lappend(*options, lfirst(cell));
	*options = options_add(*options, "client_encoding", GetDatabaseEncodingName());

	if (superuser_arg(server->owner) || has_password(*options) ||
		insists_on_scram_keys(*options) || has_delegated_gss())
		return NULL;
	return "Non-superusers must provide a password in the connection string.";
}

/* Checks, once connected, that the other server did ask for the credentials. */
char *
credentials_verify(const ForeignServer *server, List *options, const PGconn *conn)
{
	if (superuser_arg(server->owner) ||
		(has_password(options) && PQconnectionUsedPassword(conn)) ||
		insists_on_scram_keys(options) || used_delegated_gss(conn))
		return NULL;
	return "Non-superuser cannot connect if the server does not request a password.";
}
