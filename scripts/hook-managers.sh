#!/usr/bin/env bash
# Installs the hook managers that the tests and benchmarks run, and links them into DIR/bin.
set -euo pipefail

husky=9.1.7 lefthook=2.3.3 pre_commit=4.7.0 prek=0.6.1 lfs=3.7.1

mkdir -p "${1:?usage: hook-managers.sh DIR}"
cd "$1"
versions="$husky $lefthook $pre_commit $prek $lfs"
if [[ -x bin/node && -x bin/git-lfs && -x python/bin/python && $(cat bin/.versions) == "$versions" ]]; then
    exit 0
fi

for tool in node npm python3; do
    command -v "$tool" >/dev/null || {
        echo "error: the hook managers need $tool; install it, then try again" >&2
        exit 1
    }
done
rm -rf bin links node python lfs
mkdir links

# Without its scripts, since Lefthook's would install hooks in the nearest repository.
npm install --silent --ignore-scripts --prefix node "husky@$husky" "lefthook@$lefthook"
ln -s "$(node -p process.execPath)" links/node
ln -s "$PWD/node/node_modules/.bin/husky" links/
# The program itself, without the cost of starting it through node.
ln -s "$PWD"/node/node_modules/lefthook-*/bin/lefthook links/

python3 -m venv python
python/bin/pip install -q --disable-pip-version-check "pre-commit==$pre_commit" "prek==$prek"
ln -s "$PWD"/python/bin/{pre-commit,prek} links/

if command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$PWD/lfs" -c conda-forge "git-lfs=$lfs"
    ln -s "$PWD/lfs/bin/git-lfs" links/
elif own=$(command -v git-lfs); then
    echo "warning: without micromamba, $own stands in for Git LFS $lfs" >&2
    ln -s "$own" links/
else
    echo "error: install micromamba or git-lfs, then try again" >&2
    exit 1
fi

# Last, so that the tests never find half of the tools.
echo "$versions" >links/.versions
mv links bin
