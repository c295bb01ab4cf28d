\echo Use "CREATE EXTENSION idgen" to load this file. \quit

-- The extension is trusted, so this script runs as a superuser in a schema
-- where others may have created objects. Functions and operators are therefore
-- qualified, or run with a search_path of their own.

