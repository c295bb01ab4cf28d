# shellcheck shell=bash
# What the packaging scripts share. They run at the top of the tree.
. test/harness/packages.sh

version=$(sed -n "s/^default_version = '\(.*\)'/\1/p" idgen.control)
[[ $version =~ ^(0|[1-9][0-9]*)(\.(0|[1-9][0-9]*)){1,2}$ ]] ||
	die "default_version in idgen.control is '$version', but must look like 1.0 or 1.0.1"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
umask 022

# In a checkout, the tracked files, so that no stray file is ever published. An
# unpacked archive has no such list: there, whatever .gitignore does not name.
source_files() {
	if [ -e .git ]; then
		git ls-files -z
	else
		git init --quiet --bare "$work/empty.git"
		git --git-dir="$work/empty.git" --work-tree=. ls-files -z --others --exclude-per-directory=.gitignore
	fi
}

# copy_sources DIRECTORY: as they are now, committed or not.
copy_sources() {
	mkdir "$1"
	source_files | tar --null --files-from=- --mode=u=rwX,go=rX -cf - | tar -xf - -C "$1"
}

# deliver FILE...
deliver() {
	mkdir -p dist
	mv "$@" dist
	printf 'dist/%s\n' "${@##*/}"
}
