# A rebase reports its picks at the end, through post-rewrite.
if [ -e "$ultragit_dir/rebase-merge/author-script" ] &&
	[ ! -e "$ultragit_dir/rebase-merge/stopped-sha" ]; then ultragit_bin=; fi
