-- It served the twin columns of 1.1's online conversion.
DROP TYPE IF EXISTS idgen_convert_progress;
