/*
 * layout_state.h
 *		What a backend remembers of the layouts that it generates.
 */
#ifndef IDGEN_LAYOUT_STATE_H
#define IDGEN_LAYOUT_STATE_H

#include "fmgr.h"

#include "engine/generator.h"
#include "worker/worker_id.h"

#define NO_ID (-1)

typedef struct LayoutState
{
	Layout layout;
	Generator generator;
	int64 epoch_tick;
	int64 last_id;	  /* or NO_ID */
	uint64 last_used; /* the value of layout_state_uses at its last use */

	/* For an automatic worker: the same generator, narrowed to the view's span. */
	WorkerView view;
	Generator fenced;
} LayoutState;

extern uint64 layout_state_uses;

extern LayoutState *layout_state_find(const Layout *layout);
extern LayoutState *layout_state_add(const Layout *layout);

/* A call site nearly always passes one layout, so fn_extra points at it. */
static inline LayoutState *
layout_state_for_call(FunctionCallInfo fcinfo, const Layout *layout)
{
	LayoutState *state = fcinfo->flinfo->fn_extra;

	if (unlikely(state == NULL || !layout_equal(&state->layout, layout)))
	{
		state = layout_state_find(layout);
		state = fcinfo->flinfo->fn_extra = state ? state
												 : layout_state_add(layout);
	}
	state->last_used = ++layout_state_uses;
	return state;
}

#endif /* IDGEN_LAYOUT_STATE_H */
