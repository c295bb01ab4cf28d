/*
 * guc_batch.c
 *		Defining several settings with one sort.
 *
 * Before PostgreSQL 16 the server keeps its settings in an array, and sorts it
 * by name whenever one is added.  Unless we are preloaded, every connection pays
 * for that, and our sorts would take as long as all the rest of its first ID.
 *
 * The server offers no way to add several at once, so here we go beyond what it
 * offers.  Its sort is quick if the array is in order already.  We therefore add
 * all but one setting under an alias that sorts last, and then write the real
 * names into their records.  Adding the remaining one puts them all in place.
 */
#include "postgres.h"

#include "compat.h"

#include "runtime/guc.h"

#ifdef SETTINGS_ARE_SORTED

/* Nobody can make a placeholder of such a name. */
static struct config_generic *
define_under_alias(const Setting *setting, int position)
{
	Setting alias = *setting;

	alias.name = psprintf("~idgen %02d", position);
	setting_define(&alias);
	return setting_record(alias.name);
}

void
settings_define(List *settings)
{
	const Setting *added[NUM_SETTINGS];
	struct config_generic *records[NUM_SETTINGS];
	int last = -1;
	ListCell *cell;

	/*
	 * A known name needs no sort.  The setting takes its placeholder's place,
	 * or the server refuses to define it twice.
	 */
	foreach (cell, settings)
	{
		const Setting *setting = lfirst(cell);

		if (setting_record(setting->name) != NULL)
			setting_define(setting);
		else
			added[++last] = setting;
	}
	if (last < 0)
		return;

	for (int i = 0; i < last; i++)
		records[i] = define_under_alias(added[i], i);
	for (int i = 0; i < last; i++)
		records[i]->name = added[i]->name;

	/*
	 * The array is out of order until this returns.  The server searches it
	 * only for this name, and rightly finds nothing.
	 */
	setting_define(added[last]);
}

#else

void
settings_define(List *settings)
{
	ListCell *cell;

	foreach (cell, settings)
		setting_define(lfirst(cell));
}

#endif /* SETTINGS_ARE_SORTED */
