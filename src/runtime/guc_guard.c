/*
 * guc_guard.c
 *		Defining the settings, and refusing to generate if a value was rejected.
 *
 * PostgreSQL logs a bad value and carries on with the default.  For a worker ID
 * that would mean making another server's IDs, so generators fail instead.
 *
 * Until the library loads, an idgen.* name is a placeholder, which takes any
 * text from any role.  Defining the setting would discard a bad value, so we
 * judge each placeholder first:
 *
 *	- After a bad SET, the setting stays a placeholder until its value is good.
 *	  ROLLBACK, RESET and DISCARD then take the value back as they always do.
 *	- A bad value from anywhere else is remembered.  It counts unless a value of
 *	  higher priority is in effect.
 *
 * Should the server discard a value that we judged good, that is remembered too.
 *
 * Once the library has loaded, a reload skips a bad line and tells nobody.  So
 * after a reload, what the files say replaces what we remembered of them.
 *
 * pg_settings leaves placeholders out, so this reads the server's own records,
 * but only the value, where it came from, and who gave it.
 */
#include "postgres.h"

#include "compat.h"

#include "access/parallel.h"
#include "utils/memutils.h"

#include "runtime/config_file.h"
#include "runtime/events.h"
#include "runtime/guc.h"
#include "runtime/guc_guard.h"
#include "util/input_text.h"

/* A value that is invalid, was given without the right to, or has no setting. */
typedef struct RejectedValue
{
	const char *name;
	const char *value;
	GucSource source;
	bool misspelt;
} RejectedValue;

TimestampTz guc_verified_at = DT_NOBEGIN;

static bool is_defined[NUM_SETTINGS];
static bool all_defined;

static List *remembered;		  /* RejectedValues that no SET gave */
static TimestampTz remembered_at; /* the reload that those of the files are from */

static RejectedValue *
make_rejected(const char *name, const char *value, GucSource source)
{
	RejectedValue *rejected = palloc(sizeof(RejectedValue));

	*rejected = (RejectedValue){.name = pstrdup(name),
								.value = pstrdup(clip_for_message(value)),
								.source = source,
								.misspelt = setting_named(name) == NULL};
	return rejected;
}

static void
remember(const char *name, const char *value, GucSource source)
{
	MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);

	remembered = lappend(remembered, make_rejected(name, value, source));
	MemoryContextSwitchTo(caller);
}

/* Would the server reject this value, and could that change an ID? */
static bool
is_bad(const char *name, const char *value, GucContext context, Oid role)
{
	const Setting *setting = setting_named(name);

	if (value == NULL || (setting != NULL && setting->for_any_role))
		return false;
	return setting == NULL || setting_normalize(setting, value) == NULL ||
		   ((context == PGC_USERSET || context == PGC_BACKEND) &&
			!role_may_set(role, name));
}

/* An unknown name matters only if it may have been meant to give us a worker. */
static bool
misspelling_matters(void)
{
	return idgen_worker_id == WORKER_UNSET &&
		   idgen_auto_worker < AUTO_WORKER_DERIVED;
}

static List *
find_placeholders(void)
{
	int count;
	struct config_generic **all = all_settings(&count);
	List *placeholders = NIL;

	for (int i = 0; i < count; i++)
		if ((all[i]->flags & GUC_CUSTOM_PLACEHOLDER) &&
			is_idgen_name(all[i]->name))
			placeholders = lappend(placeholders, all[i]);
	return placeholders;
}

/* Copies, since defining a setting frees its placeholder. */
static List *
values_given(List *placeholders)
{
	List *values = NIL;
	ListCell *cell;

	foreach (cell, placeholders)
	{
		struct config_string *holder = lfirst(cell);
		const char *name = holder->gen.name;
		const Setting *setting = setting_named(name);

		if (setting == NULL || setting->for_any_role)
			continue;
		if (holder->reset_val != NULL)
			values = lappend(values, make_rejected(name, holder->reset_val,
												   holder->gen.reset_source));
		if (holder->gen.source == PGC_S_SESSION && *holder->variable != NULL)
			values = lappend(values, make_rejected(name, *holder->variable,
												   PGC_S_SESSION));
	}
	return values;
}

static void
remember_discarded(List *values)
{
	ListCell *cell;

	foreach (cell, values)
	{
		RejectedValue *given = lfirst(cell);
		struct config_generic *record = setting_record(given->name);
		GucSource kept = given->source == PGC_S_SESSION ? record->source
														: record->reset_source;

		if (kept < given->source)
			remember(given->name, given->value, given->source);
	}
}

/*
 * Defines each setting that has no bad SET in effect.  Returns such a SET, or
 * NULL when all are defined.
 */
static RejectedValue *
define_settings(List *placeholders)
{
	bool must_wait[NUM_SETTINGS] = {0};
	RejectedValue *bad_value = NULL;
	RejectedValue *bad_name = NULL;
	List *given = values_given(placeholders);
	List *due = NIL;
	ListCell *cell;

	foreach (cell, placeholders)
	{
		struct config_string *holder = lfirst(cell);
		const char *name = holder->gen.name;
		const Setting *setting = setting_named(name);

		if (holder->gen.source != PGC_S_SESSION ||
			!is_bad(name, *holder->variable, holder->gen.scontext,
					setting_role(&holder->gen)))
			continue;
		if (setting == NULL)
			bad_name = make_rejected(name, *holder->variable, PGC_S_SESSION);
		else
		{
			bad_value = make_rejected(name, *holder->variable, PGC_S_SESSION);
			must_wait[setting - idgen_settings] = true;
		}
	}

	for (int i = 0; i < NUM_SETTINGS; i++)
		if (!is_defined[i] && !must_wait[i])
			due = lappend(due, unconstify(Setting *, &idgen_settings[i]));
	settings_define(due);
	remember_discarded(given);
	for (int i = 0; i < NUM_SETTINGS; i++)
		is_defined[i] |= !must_wait[i];

	if (bad_value != NULL)
		return bad_value;
	if (bad_name != NULL && misspelling_matters())
		return bad_name;

	/* A parallel worker has yet to take over its leader's placeholders. */
	all_defined = true;
	if (!IsParallelWorker())
		MarkGUCPrefixReserved("idgen");
	return NULL;
}

void
guc_define(void)
{
	List *placeholders = find_placeholders();
	ListCell *cell;

	foreach (cell, placeholders)
	{
		struct config_string *holder = lfirst(cell);

		if (is_bad(holder->gen.name, holder->reset_val,
				   holder->gen.reset_scontext, setting_reset_role(&holder->gen)))
			remember(holder->gen.name, holder->reset_val,
					 holder->gen.reset_source);
	}
	remembered_at = PgReloadTime;
	(void) define_settings(placeholders);
}

static void
judge_files_again(void)
{
	ListCell *cell;

	foreach (cell, remembered)
		if (((RejectedValue *) lfirst(cell))->source == PGC_S_FILE)
			remembered = foreach_delete_current(remembered, cell);

	foreach (cell, config_file_entries())
	{
		ConfigVariable *entry = lfirst(cell);

		if (is_bad(entry->name, entry->value, PGC_SIGHUP, InvalidOid))
			remember(entry->name, entry->value, PGC_S_FILE);
	}
	remembered_at = PgReloadTime;
}

/* Returns NULL if nothing keeps this connection from generating. */
static const RejectedValue *
find_rejected(void)
{
	RejectedValue *bad_set = all_defined ? NULL
										 : define_settings(find_placeholders());
	ListCell *cell;

	if (bad_set != NULL)
		return bad_set;
	if (remembered_at != PgReloadTime)
		judge_files_again();

	foreach (cell, remembered)
	{
		RejectedValue *rejected = lfirst(cell);

		if (rejected->misspelt
				? misspelling_matters()
				: setting_record(rejected->name)->source < rejected->source)
			return rejected;
	}

	/* While another value covers for a rejected one, a RESET can bring that back. */
	if (remembered == NIL)
		guc_verified_at = PgReloadTime;
	return NULL;
}

/* Returns NULL, or an error message and its detail. */
const char *
guc_guard_problem(const char **detail)
{
	const RejectedValue *rejected = find_rejected();

	if (rejected == NULL)
		return NULL;
	if (rejected->misspelt)
	{
		*detail = psprintf("It was set to \"%s\", and idgen.worker_id is unset.",
						   rejected->value);
		return psprintf("there is no setting %s", rejected->name);
	}
	*detail = psprintf("\"%s\" (source: %s) is invalid, or this role may not set it.",
					   rejected->value, GucSource_Names[rejected->source]);
	return psprintf("the value given for %s was rejected",
					setting_named(rejected->name)->name);
}

void
guc_guard_recheck(void)
{
	const char *detail;
	const char *problem = guc_guard_problem(&detail);

	if (problem == NULL)
		return;
	count_event(EVENT_SETTING_ERROR);
	ereport(ERROR,
			errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg_internal("%s", problem),
			errdetail_internal("%s", detail),
			errhint("Have a superuser correct the setting, then reload the configuration or reconnect."));
}
