/*
 * layout_state.c
 *		What a backend remembers of the layouts that it generates.
 *
 * A query can make up any number of layouts, so only the most recently used are
 * kept.  Nothing but snowflake_lastval() can tell that one was forgotten.  A
 * state is overwritten and never freed, so a stale pointer to one is harmless.
 */
#include "postgres.h"

#include "generate/layout_state.h"

#define MAX_LAYOUTS 1024

uint64 layout_state_uses;

static LayoutState states[MAX_LAYOUTS];
static int num_states;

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
	LayoutState state = {.layout = *layout,
						 .epoch_tick = layout->epoch_ms / tick_ms(layout->unit),
						 .last_id = NO_ID};
	LayoutState *place;

	/* This can fail, so it comes before the state takes a place. */
	generator_init(&state.generator, layout->unit, layout->bits[FIELD_SEQUENCE],
				   layout_starts_ms(layout), layout_ends_ms(layout));

	place = make_room();
	*place = state;
	return place;
}
