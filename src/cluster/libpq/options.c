/*
 * options.c
 *		Lists of libpq options.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "nodes/makefuncs.h"

#include "cluster/libpq/options.h"
#include "cluster/libpq/socket.h"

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
	const char *value = "";
	ListCell *cell;

	foreach (cell, options)
	{
		DefElem *option = lfirst(cell);

		if (strcmp(option->defname, name) == 0)
			value = strVal(option->arg);
	}
	return value;
}

/*
 * We connect with a string rather than with libpq's arrays of options, in which
 * an empty value would not override the environment's.
 */
char *
options_to_conninfo(List *options)
{
	StringInfoData conninfo;
	ListCell *cell;

	initStringInfo(&conninfo);
	foreach (cell, options)
	{
		DefElem *option = lfirst(cell);

		appendStringInfo(&conninfo, "%s='", option->defname);
		for (const char *c = strVal(option->arg); *c != '\0'; c++)
		{
			if (*c == '\'' || *c == '\\')
				appendStringInfoChar(&conninfo, '\\');
			appendStringInfoChar(&conninfo, *c);
		}
		appendStringInfoString(&conninfo, "' ");
	}
	return conninfo.data;
}

/* libpq reads a service file only for a connection, so we start and drop one. */
static PQconninfoOption *
read_service(List *options)
{
	RemoteConn *conn = socket_open(options_to_conninfo(options));
	PQconninfoOption *values = PQconninfo(conn->pg);

	socket_close(conn);
	return values;
}

/* A new list with what libpq would add from the environment or a service file. */
List *
options_with_defaults(List *options)
{
	PQconninfoOption *defaults = options_get(options, "service")[0] != '\0'
									 ? read_service(options)
									 : PQconndefaults();
	List *all = NIL;

	if (defaults == NULL)
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));
	for (const PQconninfoOption *option = defaults; option->keyword; option++)
		if (option->val != NULL)
			all = options_add(all, option->keyword, option->val);
	PQconninfoFree(defaults);
	return list_concat(all, options);
}
