/*
 * extension_lookup.c
 *		Finding objects that belong to an extension.
 *
 * Nothing here depends on search_path or on the caller's privileges.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/dependency.h"
#include "catalog/pg_class.h"
#include "catalog/pg_extension.h"
#include "catalog/pg_language.h"
#include "catalog/pg_proc.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "util/extension_lookup.h"

/* Returns false if idgen is not installed in this database. */
static bool
find_extension(Oid *extension, Oid *schema, char **version)
{
	Relation catalog = table_open(ExtensionRelationId, AccessShareLock);
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple tuple;
	bool isnull;

	ScanKeyInit(&key, Anum_pg_extension_extname, BTEqualStrategyNumber,
				F_NAMEEQ, CStringGetDatum("idgen"));
	scan = systable_beginscan(catalog, ExtensionNameIndexId, true, NULL, 1, &key);
	tuple = systable_getnext(scan);
	if (HeapTupleIsValid(tuple))
	{
		*extension = ((Form_pg_extension) GETSTRUCT(tuple))->oid;
		*schema = ((Form_pg_extension) GETSTRUCT(tuple))->extnamespace;
		if (version != NULL)
			*version = TextDatumGetCString(
				heap_getattr(tuple, Anum_pg_extension_extversion,
							 RelationGetDescr(catalog), &isnull));
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);

	return HeapTupleIsValid(tuple);
}

/* The version in this database's catalog, or "" if idgen is not installed. */
const char *
extension_version(void)
{
	Oid extension;
	Oid schema;
	char *version;

	return find_extension(&extension, &schema, &version) ? version : "";
}

/*
 * The OID of one of idgen's relations, not locked, or InvalidOid.  A
 * relation that merely took over the name does not count.
 */
Oid
extension_relation(const char *name)
{
	Oid extension;
	Oid schema;
	Oid relation;

	if (!find_extension(&extension, &schema, NULL))
		return InvalidOid;
	relation = get_relname_relid(name, schema);
	if (getExtensionOfObject(RelationRelationId, relation) != extension)
		return InvalidOid;
	return relation;
}

/*
 * Is this one of idgen's functions in C?  Being a member of the extension
 * proves nothing by itself, since its owner can add any function of their own.
 */
bool
is_idgen_c_function(Oid function)
{
	HeapTuple tuple = SearchSysCache1(PROCOID, ObjectIdGetDatum(function));
	Oid extension;
	Oid schema;
	bool is_c;

	if (!HeapTupleIsValid(tuple))
		return false;
	is_c = ((Form_pg_proc) GETSTRUCT(tuple))->prolang == ClanguageId;
	ReleaseSysCache(tuple);

	return is_c && find_extension(&extension, &schema, NULL) &&
		   getExtensionOfObject(ProcedureRelationId, function) == extension;
}

/* The function that has exactly these types, or InvalidOid. */
Oid
function_in_schema(Oid schema, const char *name, int nargs, const Oid *types)
{
	return GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid,
						   CStringGetDatum(name),
						   PointerGetDatum(buildoidvector(types, nargs)),
						   ObjectIdGetDatum(schema));
}
