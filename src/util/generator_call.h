/*
 * generator_call.h
 *		Finding the call of a generator in an expression, such as a default.
 */
#ifndef IDGEN_GENERATOR_CALL_H
#define IDGEN_GENERATOR_CALL_H

#include "nodes/primnodes.h"

typedef struct GeneratorName
{
	const char *name;
	const char *kind; /* of the IDs that it makes */
} GeneratorName;

typedef struct GeneratorCall
{
	const GeneratorName *generator;
	FuncExpr *call;
	bool is_bare; /* the expression is this call, with at most casts around it */
} GeneratorCall;

extern const GeneratorName *lookup_generator(const char *name);
extern bool find_generator_call(Node *expression, GeneratorCall *found);
extern List *generator_arguments(const FuncExpr *call);

#endif /* IDGEN_GENERATOR_CALL_H */
