/*
 * guc_guard.c
 *		Refusing to generate after the server has rejected a setting.
 *
 * The server logs a bad value and carries on with the default.  For a worker
 * ID that would mean making another server's IDs, so generators fail instead.
 * A value can be lost in two ways:
 *
 * Until the library loads, an idgen.* name is a placeholder that takes any
 * text from any role, and it hides the values beneath it.  Defining the real
 * setting drops a value that is invalid or that its role may not set.  We see
 * that by comparing the two: the setting then has a source of lower priority.
 *
 * Once the library has loaded, a reload skips an invalid line.  The setting is
 * then marked as present in the file, yet still has its default.
 */
#include "postgres.h"

#include "compat.h"

#include "nodes/pg_list.h"
#include "utils/memutils.h"

#include "runtime/guc.h"
#include "runtime/guc_guard.h"

#define PREFIX "idgen."

/* A value given before the library loaded. */
typedef struct PlaceholderValue
{
	char *name;
	char *value;
	GucSource source;
	struct config_generic *setting; /* NULL if we have none of that name */
} PlaceholderValue;

TimestampTz guc_verified_at = DT_NOBEGIN;

static List *given_values; /* after loading, only the rejected ones */
static List *settings;	   /* ours, as struct config_generic */
static TimestampTz reload_time_at_load;

/* Our settings (0), or the placeholders (GUC_CUSTOM_PLACEHOLDER). */
static List *
our_variables(int kind)
{
	int count;
	struct config_generic **all = all_settings(&count);
	List *result = NIL;

	for (int i = 0; i < count; i++)
		if (pg_strncasecmp(all[i]->name, PREFIX, strlen(PREFIX)) == 0 &&
			(all[i]->flags & GUC_CUSTOM_PLACEHOLDER) == kind)
			result = lappend(result, all[i]);
	return result;
}

static void
note_value(const char *name, const char *value, GucSource source)
{
	PlaceholderValue *given;

	if (value == NULL || source == PGC_S_DEFAULT)
		return;
	given = palloc(sizeof(PlaceholderValue));
	*given = (PlaceholderValue){pstrdup(name), pstrdup(value), source, NULL};
	given_values = lappend(given_values, given);
}

/* Call before defining the settings. */
void
guc_guard_note_placeholders(void)
{
	MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);
	ListCell *cell;

	foreach (cell, our_variables(GUC_CUSTOM_PLACEHOLDER))
	{
		struct config_string *holder = lfirst(cell);

		note_value(holder->gen.name, holder->reset_val, holder->gen.reset_source);
		if (holder->gen.source > holder->gen.reset_source)
			note_value(holder->gen.name, *holder->variable, holder->gen.source);
	}
	MemoryContextSwitchTo(caller);
}

static struct config_generic *
find_setting(const char *name)
{
	ListCell *cell;

	foreach (cell, settings)
	{
		struct config_generic *setting = lfirst(cell);

		if (pg_strcasecmp(setting->name, name) == 0)
			return setting;
	}
	return NULL;
}

/* Call after defining the settings. */
void
guc_guard_find_rejected(void)
{
	MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);
	ListCell *cell;

	settings = our_variables(0);
	reload_time_at_load = PgReloadTime;

	foreach (cell, given_values)
	{
		PlaceholderValue *given = lfirst(cell);
		struct config_generic *setting = find_setting(given->name);

		given->setting = setting;
		if (setting && (given->source == setting->source ||
						given->source == setting->reset_source))
			given_values = foreach_delete_current(given_values, cell);
	}
	MemoryContextSwitchTo(caller);
}

static char *
rejected(const struct config_generic *setting)
{
	return psprintf("the value given for %s was rejected", setting->name);
}

static const char *
check_given_value(const PlaceholderValue *given, bool reloaded, const char **detail)
{
	/* Perhaps a misspelling; that matters only if it leaves us worker 0. */
	if (given->setting == NULL)
	{
		if (idgen_worker_id != WORKER_UNSET)
			return NULL;
		*detail = psprintf("It was set to \"%s\", and idgen.worker_id is unset.",
						   given->value);
		return psprintf("there is no setting %s", given->name);
	}

	/* A reload has its own verdict on the file. */
	if (given->setting->source >= given->source ||
		(given->source == PGC_S_FILE && reloaded))
		return NULL;
	*detail = psprintf("\"%s\" (source: %s) is invalid, or this role may not set it.",
					   given->value, GucSource_Names[given->source]);
	return rejected(given->setting);
}

/* Returns NULL, or an error message and its detail. */
const char *
guc_guard_problem(const char **detail)
{
	bool reloaded = PgReloadTime != reload_time_at_load;
	bool may_change = given_values != NIL;
	ListCell *cell;

	foreach (cell, given_values)
	{
		const char *problem = check_given_value(lfirst(cell), reloaded, detail);

		if (problem != NULL)
			return problem;
	}

	foreach (cell, settings)
	{
		struct config_generic *setting = lfirst(cell);

		/*
		 * The server keeps no other record of a skipped line.  It calls the
		 * flag transient, but changes it only when it reads the file again.
		 */
		if (!reloaded || !(setting->status & GUC_IS_IN_FILE) ||
			setting->reset_source >= PGC_S_FILE)
			continue;
		if (setting->source < PGC_S_FILE)
		{
			*detail =
				"The last reload could not apply it; pg_file_settings says why.";
			return rejected(setting);
		}
		may_change = true;
	}

	/* While a SET covers for a rejected value, a RESET can bring it back. */
	if (!may_change)
		guc_verified_at = PgReloadTime;
	return NULL;
}

void
guc_guard_recheck(void)
{
	const char *detail;
	const char *problem = guc_guard_problem(&detail);

	if (problem != NULL)
		ereport(ERROR,
				errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg_internal("%s", problem),
				errdetail_internal("%s", detail),
				errhint("Have a superuser correct the setting, then reload the configuration or reconnect."));
}
