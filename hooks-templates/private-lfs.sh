# Git LFS adds no hook of its own where this file exists, so its uploads start here.
if [ ! -x "$ultragit_theirs" ] && git config filter.lfs.clean >/dev/null &&
	{ [ -d "$ultragit_git/lfs/objects" ] || git config lfs.storage >/dev/null; }; then
	ultragit_run git lfs pre-push "$@" || exit
fi
