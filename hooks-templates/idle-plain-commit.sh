# A plain commit has nothing to prepare.
if [ -d "$ultragit_dir" ] && [ ! -e "$ultragit_dir/MERGE_MSG" ] &&
	[ ! -e "$ultragit_dir/SQUASH_MSG" ] && [ ! -e "$ultragit_dir/CHERRY_PICK_HEAD" ] &&
	[ ! -e "$ultragit_dir/ultragit/prepared.json" ]; then ultragit_bin=; fi
