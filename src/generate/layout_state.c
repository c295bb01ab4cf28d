/*
 * layout_state.c
 *		What a backend remembers of the layouts that it generates.
 *
 * A query can make up any number of layouts, so only the most recently used are
 * kept.  Nothing but snowflake_lastval() can tell that one was forgotten.  A
 * state is overwritten and never freed, so a stale pointer to one is harmless.
 */
#include "postgres.h"

#include "tcop/utility.h"

#include "generate/layout_state.h"

#define MAX_LAYOUTS 1024

uint64 layout_state_uses;

static LayoutState states[MAX_LAYOUTS];
static int num_states;

static ProcessUtility_hook_type next_utility_hook;

/* Whatever makes lastval() forget does the same for snowflake_lastval(). */
static void
watch_for_discard(PlannedStmt *plan, const char *query, bool read_only,
				  ProcessUtilityContext context, ParamListInfo params,
				  QueryEnvironment *environment, DestReceiver *receiver,
				  QueryCompletion *completion)
{
	const DiscardStmt *discard = (const DiscardStmt *) plan->utilityStmt;
	bool forgets = IsA(discard, DiscardStmt) &&
				   (discard->target == DISCARD_ALL ||
					discard->target == DISCARD_SEQUENCES);

	next_utility_hook(plan, query, read_only, context, params, environment,
					  receiver, completion);
	for (int i = 0; forgets && i < num_states; i++)
		states[i].last_id = NO_ID;
}

/* Returns NULL if we have none. */
LayoutState *
layout_state_find(const Layout *layout)
{
	for (int i = 0; i < num_states; i++)
		if (layout_equal(&states[i].layout, layout))
			return &states[i];
	return NULL;
}

static LayoutState *
make_room(void)
{
	LayoutState *oldest = &states[0];

	if (num_states < MAX_LAYOUTS)
		return &states[num_states++];
	for (int i = 1; i < MAX_LAYOUTS; i++)
		if (states[i].last_used < oldest->last_used)
			oldest = &states[i];
	return oldest;
}

LayoutState *
layout_state_add(const Layout *layout)
{
	int bits = layout->bits[FIELD_SEQUENCE];

	/* This can fail, so it comes before the state takes a place. */
	Generator generator = {counter_for(layout->unit, bits), layout->unit, bits,
						   layout_starts_ms(layout), layout_ends_ms(layout)};
	LayoutState *place = make_room();

	/* Only a connection that makes IDs needs the hook. */
	if (next_utility_hook == NULL)
	{
		next_utility_hook = ProcessUtility_hook ? ProcessUtility_hook
												: standard_ProcessUtility;
		ProcessUtility_hook = watch_for_discard;
	}

	*place = (LayoutState){.layout = *layout,
						   .generator = generator,
						   .epoch_tick = layout->epoch_ms / tick_ms(layout->unit),
						   .last_id = NO_ID};
	return place;
}
