/*
 * layout_check.c
 *		Noticing that a column is decoded with a layout that is not its own.
 *
 * A bigint does not say what layout it has, and a forgotten layout argument
 * gives times that are years off.  The column's default does say, so we compare
 * the two while the statement is planned; see idgen.check_layouts.
 */
#include "postgres.h"

#include "compat.h"

#include "access/relation.h"
#include "nodes/supportnodes.h"
#include "rewrite/rewriteHandler.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "format/snowflake/layout.h"
#include "layout_check/column_origin.h"
#include "layout_check/layout_check.h"
#include "util/generator_call.h"

#define FIELD_MASK(field) (1 << (field))

typedef struct Decoder
{
	const char *name;
	int layout_fields; /* a FIELD_MASK of each field that it reads */
} Decoder;

static const Decoder decoders[] = {
	{"snowflake_time", FIELD_MASK(FIELD_TIME)},
	{"snowflake_worker", FIELD_MASK(FIELD_WORKER)},
	{"snowflake_sequence", FIELD_MASK(FIELD_SEQUENCE)},
	{"snowflake_datacenter", FIELD_MASK(FIELD_DATACENTER)},
	{"snowflake_decode", FIELD_MASK(NUM_FIELDS) - 1},
};

typedef enum CheckLayouts
{
	CHECK_LAYOUTS_OFF,
	CHECK_LAYOUTS_WARNING,
	CHECK_LAYOUTS_ERROR
} CheckLayouts;

static int idgen_check_layouts = CHECK_LAYOUTS_WARNING;

void
layout_check_define_settings(void)
{
	static const struct config_enum_entry options[] = {
		{"off", CHECK_LAYOUTS_OFF, false},
		{"warning", CHECK_LAYOUTS_WARNING, false},
		{"error", CHECK_LAYOUTS_ERROR, false},
		{NULL, 0, false},
	};

	DefineCustomEnumVariable("idgen.check_layouts",
							 "What happens when a column is decoded with a layout that is not its own.",
							 NULL, &idgen_check_layouts, idgen_check_layouts,
							 options, PGC_USERSET, GUC_ALLOW_IN_PARALLEL, NULL,
							 NULL, NULL);
}

/* The statement that was last warned about, for as long as its memory lasts. */
static PlannerGlobal *warned_statement;

static void
forget_statement(void *statement)
{
	if (warned_statement == statement)
		warned_statement = NULL;
}

static void
remember_statement(PlannerInfo *root)
{
	MemoryContextCallback *callback =
		MemoryContextAlloc(root->planner_cxt, sizeof(MemoryContextCallback));

	callback->func = forget_statement;
	callback->arg = root->glob;
	MemoryContextRegisterResetCallback(root->planner_cxt, callback);
	warned_statement = root->glob;
}

static const Decoder *
find_decoder(Oid function)
{
	const char *name = get_func_name(function);

	for (size_t i = 0; i < lengthof(decoders); i++)
	{
		if (strcmp(name, decoders[i].name) == 0)
			return &decoders[i];
	}
	return NULL;
}

/* NULL unless the argument is a constant. */
static const Layout *
constant_layout(Node *argument)
{
	if (!IsA(argument, Const) || ((Const *) argument)->constisnull)
		return NULL;
	return (const Layout *) DatumGetPointer(((Const *) argument)->constvalue);
}

/* NULL unless the column's default is a call of a Snowflake generator. */
static const Layout *
layout_of_default(const ColumnOrigin *column)
{
	Relation table = relation_open(column->table, AccessShareLock);
	Node *expression = build_column_default(table, column->number);
	GeneratorCall found;

	relation_close(table, NoLock);
	if (!find_generator_call(expression, &found) || !found.is_bare ||
		strcmp(found.generator->kind, "snowflake") != 0)
		return NULL;
	return constant_layout(linitial(generator_arguments(found.call)));
}

static bool
field_differs(const Layout *used, const Layout *own, LayoutField field)
{
	if (layout_shift(used, field) != layout_shift(own, field))
		return true;
	if (field == FIELD_TIME)
		return used->epoch_ms != own->epoch_ms || used->unit != own->unit;
	return used->bits[field] != own->bits[field];
}

static bool
result_differs(const Decoder *decoder, const Layout *used, const Layout *own)
{
	/* A decoder gives NULL for an ID that is wider than its layout. */
	if (layout_total_bits(used) < layout_total_bits(own))
		return true;
	for (int field = 0; field < NUM_FIELDS; field++)
	{
		if ((decoder->layout_fields & FIELD_MASK(field)) &&
			field_differs(used, own, field))
			return true;
	}
	return false;
}

static void
report_mismatch(const Decoder *decoder, const ColumnOrigin *column,
				const Layout *used, const Layout *own)
{
	const char *name = get_attname(column->table, column->number, false);

	ereport(idgen_check_layouts == CHECK_LAYOUTS_ERROR ? ERROR : WARNING,
			errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("column \"%s\" of \"%s\" has layout \"%s\", but is decoded with layout \"%s\"",
				   name, get_rel_name(column->table), layout_text(own), layout_text(used)),
			errdetail("The column's default makes IDs that %s() will misread.", decoder->name),
			errhint("Write %s(%s, %s). If the other layout is intended, set idgen.check_layouts to \"off\".",
					decoder->name, quote_identifier(name), quote_literal_cstr(layout_text(own))));
}

/* Checks a call that the planner is simplifying. */
static void
check_layout(PlannerInfo *root, FuncExpr *call)
{
	const Decoder *decoder;
	const Layout *used;
	ListCell *cell;

	/*
	 * Once the planner has set up its tables, it has been through all that the
	 * user wrote.  What follows is constraints, and copies for partitions.
	 */
	if (idgen_check_layouts == CHECK_LAYOUTS_OFF || root->parse == NULL ||
		root->simple_rel_array != NULL || root->glob == warned_statement)
		return;

	decoder = find_decoder(call->funcid);
	if (decoder == NULL)
		return;
	used = constant_layout(lsecond(call->args));
	if (used == NULL)
		return;

	foreach (cell, column_origins(root, linitial(call->args)))
	{
		const Layout *own = layout_of_default(lfirst(cell));

		if (own != NULL && result_differs(decoder, used, own))
		{
			report_mismatch(decoder, lfirst(cell), used, own);
			remember_statement(root);
			return;
		}
	}
}

/*
 * The support function of the decoders.  The planner calls it while it
 * simplifies the query, and so loads the library in time for the hook.  It
 * cannot do the rewriting itself, since it is shown the call without the
 * comparison.
 */
SQL_FUNCTION(idgen_decoder_support);
Datum
idgen_decoder_support(PG_FUNCTION_ARGS)
{
	SupportRequestSimplify *request =
		(SupportRequestSimplify *) PG_GETARG_POINTER(0);

	if (IsA(request, SupportRequestSimplify) && request->root != NULL)
		check_layout(request->root, request->fcall);
	PG_RETURN_POINTER(NULL);
}

void
layout_check_install_hooks(void)
{
}
