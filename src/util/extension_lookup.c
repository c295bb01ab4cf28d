/*
 * extension_lookup.c
 *		Finding idgen's own objects, and setting its sequences.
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
#include "catalog/pg_proc.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "util/extension_lookup.h"

typedef struct Extension
{
	Oid oid;
	Oid schema;
	const char *version;
} Extension;

/* The OIDs are invalid if idgen is not installed in this database. */
static Extension
find_extension(void)
{
	Relation catalog = table_open(ExtensionRelationId, AccessShareLock);
	Extension found = {InvalidOid, InvalidOid, ""};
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
		found.oid = ((Form_pg_extension) GETSTRUCT(tuple))->oid;
		found.schema = ((Form_pg_extension) GETSTRUCT(tuple))->extnamespace;
		found.version = TextDatumGetCString(
			heap_getattr(tuple, Anum_pg_extension_extversion,
						 RelationGetDescr(catalog), &isnull));
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return found;
}

/* The version in this database's catalog, or "" if idgen is not installed. */
const char *
extension_version(void)
{
	return find_extension().version;
}

/*
 * The OID of one of idgen's sequences, not locked.  A relation that merely took
 * over the name does not count.
 */
Oid
extension_sequence(const char *name)
{
	Extension idgen = find_extension();
	Oid sequence = get_relname_relid(name, idgen.schema);

	if (get_rel_relkind(sequence) != RELKIND_SEQUENCE ||
		getExtensionOfObject(RelationRelationId, sequence) != idgen.oid)
		ereport(ERROR,
				errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("idgen's sequence \"%s\" does not exist", name),
				errdetail("It was renamed or moved, or the extension has just been dropped."),
				errhint("Give the sequence back its name and schema, or create the extension again."));
	return sequence;
}

/* Only its owner has the right to set one.  An abort restores the user. */
void
extension_setval(Oid sequence, int64 value)
{
	HeapTuple row = SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(sequence));
	Oid caller;
	int context;

	if (!HeapTupleIsValid(row))
		elog(ERROR, "cache lookup failed for sequence %u", sequence);
	GetUserIdAndSecContext(&caller, &context);
	SetUserIdAndSecContext(((Form_pg_class) GETSTRUCT(row))->relowner,
						   context | SECURITY_LOCAL_USERID_CHANGE);
	DirectFunctionCall2(setval_oid, ObjectIdGetDatum(sequence),
						Int64GetDatum(value));
	SetUserIdAndSecContext(caller, context);
}

/*
 * The name of a function that has this support function, or "" for any other.
 * Anyone can use our names, and the extension's owner can add members to it,
 * but only a superuser can give a function a support function.
 */
const char *
supported_name(Oid function, const char *support_name)
{
	Oid support = get_func_support(function);

	if (support < FirstNormalObjectId ||
		strcmp(get_func_name(support), support_name) != 0)
		return "";
	return get_func_name(function);
}

/* True of uuid and flake, and of domains over them. */
bool
sorts_as_uuid(Oid type)
{
	TypeCacheEntry *entry = lookup_type_cache(type, TYPECACHE_CMP_PROC_FINFO);

	return OidIsValid(entry->cmp_proc) &&
		   entry->cmp_proc_finfo.fn_addr == uuid_cmp;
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
