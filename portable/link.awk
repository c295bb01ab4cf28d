# Usage: awk -v roots='NAME ...' -v absent='NAME ...' -f link.awk OWN_FILE... - <INSTALL_SCRIPT
#
# Takes definitions from the extension's install script, as a linker takes them from a
# library: the roots, what our own files use, and all that those use in turn. A name
# that our own files define is never taken, and neither is a function in C. An absent
# function keeps its signature, and returns NULL or no rows.
#
# A definition runs from CREATE to the end of its COMMENT.

# Adds the names that follow a prefix in a line to what "user" needs.
function note_uses(user, line, prefix,    name) {
	while (match(line, prefix "[a-z][a-z0-9_]*")) {
		name = substr(line, RSTART, RLENGTH)
		line = substr(line, RSTART + RLENGTH)
		sub(/.*[.]/, "", name)
		uses[user] = uses[user] " " name
	}
}

function take(names,    list, i, n) {
	n = split(names, list)
	for (i = 1; i <= n; i++)
		if (!(list[i] in own) && !(list[i] in taken)) {
			taken[list[i]]
			take(uses[list[i]])
		}
}

function defined_name(line) {
	sub(/^CREATE (OR REPLACE )?[A-Z]+ (@schema@[.])?/, "", line)
	sub(/[^a-z0-9_].*/, "", line)
	return line
}

function empty_body(signature) {
	return "\tLANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp\n\tAS 'BEGIN RETURN" \
		(signature ~ /RETURNS (SETOF|TABLE)|OUT / ? "" : " NULL") "; END'; -- only the extension has this"
}

FILENAME ~ /[.]sql$/ {
	if (/^CREATE /)
		own[defined_name($0)]
	# The hand-over and the update also name what the script lacks.
	if (FILENAME ~ /^tools/)
		note_uses("", $0, "@schema@[.]")
	next
}

!inside {
	if (/^-- sql\//)
		file = $2
	if (!/^CREATE (FUNCTION|PROCEDURE|VIEW|TYPE) /) {
		preface = /^--/ ? preface $0 "\n" : ""
		next
	}
	inside = 1
	names[++count] = defined_name($0)
	files[count] = file
	texts[count] = preface
	preface = ""
}

{
	if (/^COMMENT ON /) {
		in_comment = 1
		is_emptied = 0
	}
	if (is_emptied)
		next
	if (/^\t(LANGUAGE|AS) / && index(" " absent " ", " " names[count] " ")) {
		$0 = empty_body(texts[count])
		is_emptied = 1
	}
	if (/MODULE_PATHNAME/)
		in_c[count]

	# A body names our objects in full, or after a %s for the schema in a statement that it builds.
	if (!in_comment && !/^[ \t]*--/)
		note_uses(names[count], $0, in_body ? "(@extschema@|%([0-9]+[$])?s)[.]" : "")
	if (/^AS [$][a-z]*[$]$/ || /^[$][a-z]*[$];$/)
		in_body = /^AS/

	gsub(/@extschema@/, "@schema@")
	if (/^CREATE (FUNCTION|PROCEDURE|VIEW) /)
		sub(/^CREATE /, "CREATE OR REPLACE ")
	texts[count] = texts[count] $0 "\n"
	if (in_comment && /;$/)
		inside = in_comment = 0
}

END {
	take(roots uses[""])
	for (i = 1; i <= count; i++) {
		if (!(names[i] in taken) || i in in_c)
			continue
		# The script has had the extension's types only since 2.0.
		sub(/once-1[.][01]/, "once-2.0", files[i])
		if (files[i] != files[previous])
			print "@file " files[i]
		print texts[i]
		previous = i
	}
}
