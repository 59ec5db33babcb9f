# Git LFS adds no hook of its own where this file exists, so its uploads start here.
if { [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ] || git config lfs.storage >/dev/null; } &&
	git config filter.lfs.clean >/dev/null; then
	ultragit_input=$(cat)
	printf '%s\n' "$ultragit_input" | git lfs pre-push "$@" || exit
	if [ -n "$ultragit_input" ]; then exec <<ULTRAGIT
$ultragit_input
ULTRAGIT
	fi
	unset ultragit_input
fi
