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
 *	- After a bad SET, the setting stays a placeholder until that is gone.
 *	  ROLLBACK, RESET and DISCARD then take the value back as they always do.
 *	- A bad value from anywhere else is remembered.  It counts unless a value of
 *	  higher priority is in effect.
 *
 * Should the server discard a value that we judged good, that is remembered too.
 *
 * Once the library has loaded, a reload skips a bad line and tells nobody.  So
 * after a reload, what the files say replaces what we remembered of them.  They
 * may have been corrected since, which must not count until it is in effect.
 */
#include "postgres.h"

#include "compat.h"

#include "access/parallel.h"
#include "utils/memutils.h"

#include "runtime/config_file.h"
#include "runtime/events.h"
#include "runtime/guc.h"
#include "runtime/guc_guard.h"
#include "runtime/guc_placeholder.h"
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

/* An unknown name matters only if it may have been meant to give us a worker. */
static bool
misspelling_matters(void)
{
	return idgen_worker_id == WORKER_UNSET &&
		   idgen_auto_worker < AUTO_WORKER_DERIVED;
}

/* Copies, since defining a setting frees its placeholder. */
static List *
values_given(List *placeholders)
{
	List *values = NIL;
	ListCell *cell;

	foreach (cell, placeholders)
	{
		Placeholder *holder = lfirst(cell);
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
 * Defines each setting that has no bad SET.  Returns such a SET, or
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
		Placeholder *holder = lfirst(cell);
		const char *name = holder->gen.name;
		const Setting *setting = setting_named(name);
		const char *bad_set = placeholder_bad_set(holder);

		if (setting == NULL)
		{
			if (bad_set != NULL)
				bad_name = make_rejected(name, bad_set, PGC_S_SESSION);
		}
		else if (bad_set != NULL)
		{
			bad_value = make_rejected(name, bad_set, PGC_S_SESSION);
			must_wait[setting - idgen_settings] = true;
		}
		else
			placeholder_keep_resets(holder);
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
		Placeholder *holder = lfirst(cell);

		if (value_is_bad(holder->gen.name, holder->reset_val,
						 holder->gen.reset_scontext,
						 setting_reset_role(&holder->gen)))
			remember(holder->gen.name, holder->reset_val,
					 holder->gen.reset_source);
	}
	remembered_at = PgReloadTime;
	(void) define_settings(placeholders);
}

/* Do the files have a line that may correct this value, but is not in effect yet? */
static bool
correction_awaits_reload(const RejectedValue *rejected, List *entries)
{
	ListCell *cell;

	foreach (cell, entries)
	{
		ConfigVariable *entry = lfirst(cell);

		if ((rejected->misspelt ||
			 pg_strcasecmp(entry->name, rejected->name) == 0) &&
			!value_is_bad(entry->name, entry->value, PGC_SIGHUP, InvalidOid) &&
			setting_record(entry->name)->reset_source < PGC_S_FILE)
			return true;
	}
	return false;
}

static void
judge_files_again(void)
{
	List *entries = config_file_entries();
	ListCell *cell;

	foreach (cell, remembered)
	{
		RejectedValue *rejected = lfirst(cell);

		if (rejected->source == PGC_S_FILE &&
			!correction_awaits_reload(rejected, entries))
			remembered = foreach_delete_current(remembered, cell);
	}

	foreach (cell, entries)
	{
		ConfigVariable *entry = lfirst(cell);

		if (value_is_bad(entry->name, entry->value, PGC_SIGHUP, InvalidOid))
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
