/*
 * settings.c
 *		What idgen_check() needs to know of the settings.
 *
 * pg_file_settings is for superusers, while any role may run the check.  So the
 * files are read here, and nothing is told of them but names.
 */
#include "postgres.h"

#include "compat.h"

#include "access/htup_details.h"
#include "funcapi.h"
#include "utils/builtins.h"

#include "runtime/guc.h"

#define PREFIX "idgen."

SQL_FUNCTION(idgen_rejected_setting);
Datum
idgen_rejected_setting(PG_FUNCTION_ARGS)
{
	const char *name = guc_rejected_name();

	if (name == NULL)
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(cstring_to_text(name));
}

static bool
is_overridden(const ConfigVariable *entry)
{
	for (const ConfigVariable *later = entry->next; later; later = later->next)
		if (later->name != NULL && pg_strcasecmp(later->name, entry->name) == 0)
			return true;
	return false;
}

static bool
is_applied(const ConfigVariable *entry)
{
	const char *in_effect = GetConfigOption(entry->name, true, false);

	if (in_effect == NULL)
		return false;
	in_effect = pstrdup(in_effect);
	return strcmp(in_effect, guc_canonical_value(entry->name, entry->value)) == 0;
}

/* The last entry of each idgen.* name.  Lines that cannot be parsed are passed over. */
static List *
read_entries(void)
{
	ConfigVariable *head = NULL;
	ConfigVariable *tail = NULL;
	List *entries = NIL;

	(void) ParseConfigFile(ConfigFileName, true, NULL, 0, 0, DEBUG1, &head, &tail);
	(void) ParseConfigFile(PG_AUTOCONF_FILENAME, true, NULL, 0, 0, DEBUG1,
						   &head, &tail);

	for (ConfigVariable *entry = head; entry != NULL; entry = entry->next)
		if (entry->name != NULL &&
			pg_strncasecmp(entry->name, PREFIX, strlen(PREFIX)) == 0 &&
			!is_overridden(entry))
			entries = lappend(entries, entry);
	return entries;
}

SQL_FUNCTION(idgen_file_entries);
Datum
idgen_file_entries(PG_FUNCTION_ARGS)
{
	FuncCallContext *call;
	const ConfigVariable *entry;
	Datum values[3];
	bool nulls[3] = {0};

	if (SRF_IS_FIRSTCALL())
	{
		MemoryContext caller;

		call = SRF_FIRSTCALL_INIT();
		caller = MemoryContextSwitchTo(call->multi_call_memory_ctx);
		get_call_result_type(fcinfo, NULL, &call->tuple_desc);
		BlessTupleDesc(call->tuple_desc);
		call->user_fctx = read_entries();
		call->max_calls = list_length(call->user_fctx);
		MemoryContextSwitchTo(caller);
	}

	call = SRF_PERCALL_SETUP();
	if (call->call_cntr == call->max_calls)
		SRF_RETURN_DONE(call);

	entry = list_nth(call->user_fctx, (int) call->call_cntr);
	values[0] = CStringGetTextDatum(entry->name);
	values[1] = BoolGetDatum(is_applied(entry));
	values[2] = BoolGetDatum(strcmp(last_dir_separator(entry->filename) + 1,
									PG_AUTOCONF_FILENAME) == 0);
	SRF_RETURN_NEXT(call, HeapTupleGetDatum(heap_form_tuple(call->tuple_desc,
															values, nulls)));
}
