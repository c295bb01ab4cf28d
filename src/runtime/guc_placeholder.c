/*
 * guc_placeholder.c
 *		What the server holds for an idgen.* name until the setting is defined.
 *
 * pg_settings leaves placeholders out, so this uses the server's own records.
 * Besides its present value, each has a stack of those that the end of a
 * transaction, savepoint or function may bring back.  Defining the setting
 * replays them all, and skips with a warning any that it cannot take.
 */
#include "postgres.h"

#include "compat.h"

#include "runtime/config_file.h"
#include "runtime/guc.h"
#include "runtime/guc_placeholder.h"

List *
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

/* The value of a bad SET that is in effect or may come back, or NULL. */
const char *
placeholder_bad_set(const Placeholder *holder)
{
	const char *name = holder->gen.name;

	if (holder->gen.source == PGC_S_SESSION &&
		value_is_bad(name, *holder->variable, holder->gen.scontext,
					 setting_role(&holder->gen)))
		return *holder->variable;

	for (const GucStack *level = holder->gen.stack; level; level = level->prev)
	{
		const char *prior = level->prior.val.stringval;
		const char *masked = level->masked.val.stringval;

		if (level->source == PGC_S_SESSION &&
			value_is_bad(name, prior, level->scontext, setting_role(level)))
			return prior;
		if (level->state == GUC_SET_LOCAL &&
			value_is_bad(name, masked, level->masked_scontext,
						 setting_masked_role(level)))
			return masked;
	}
	return NULL;
}

/*
 * The server replays an uncommitted RESET as the value that it restored, at that
 * value's priority.  So the SET before it wins, and the connection silently
 * keeps a worker ID that it gave up.  A null is replayed as a true RESET.
 *
 * Call this just before defining the setting, which frees the placeholder.
 */
void
placeholder_keep_resets(Placeholder *holder)
{
	char **value = holder->variable;
	GucSource *source = &holder->gen.source;

	for (GucStack *level = holder->gen.stack; level; level = level->prev)
	{
		if (*source != PGC_S_SESSION)
		{
			*value = NULL;
			*source = PGC_S_SESSION;
		}
		value = &level->prior.val.stringval;
		source = &level->source;
	}
}
