// These run in a sandbox, in the task's folder. The two that pack write the package to their output.

/** Large files are taken as they are: their objects would otherwise stay behind in the checkout's own store. */
const PRELUDE = `set -e
git() {
  command git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c gc.auto=0 -c maintenance.auto=false \\
    -c user.name=Dugout -c user.email=dugout@localhost -c commit.gpgSign=false "$@"
}
`;

export const PARTLY = "it lies in a submodule, a nested repository or another work tree";

/**
 * Arguments: the task's branch, and commits that every node has. It makes one commit of the files as they are, whose
 * parents are HEAD and whatever else is only here, and whose message says which is which. The index is left alone.
 */
export const PACK_CHECKOUT = `${PRELUDE}
own=refs/heads/$1; shift
only_here() { [ -n "$(git rev-list -1 --ignore-missing "$1" --not --remotes=origin $known)" ]; }
known="$*" notes=$(mktemp) index=$(mktemp)
head=$(git rev-parse HEAD)
git update-ref -d refs/carried
echo "on $(git symbolic-ref --quiet HEAD || echo HEAD)" > "$notes"
git for-each-ref --count=200 --format='%(objectname) %(refname)' refs/heads | while read -r commit ref; do
  if only_here "$commit"; then echo "branch $commit $ref"; fi
done >> "$notes"
git stash list --format='stash %H %gs' | head -n 50 | sed '1!G;h;$!d' >> "$notes"
cp -p .git/index "$index" 2>/dev/null || rm "$index"
GIT_INDEX_FILE=$index git -c filter.lfs.process= -c filter.lfs.clean= -c filter.lfs.required=false add --all
tree=$(GIT_INDEX_FILE=$index git write-tree)
if git --no-optional-locks status --porcelain=v2 --ignore-submodules=none | grep -q '^[12] .. S' || [ "$(git worktree list | wc -l)" -gt 1 ] ||
  git diff-tree -r HEAD "$tree" | grep -q '^:[0-9]* 160000'; then echo '${PARTLY}' >&2; fi
if [ "$tree" = "$(git rev-parse 'HEAD^{tree}')" ] && [ "$(cat "$notes")" = "on $own" ]; then exit; fi
parents=$(sed -n 's/^[a-z]* \\([0-9a-f]\\{40,\\}\\) .*/-p \\1/p' "$notes")
git update-ref refs/carried "$(GIT_AUTHOR_DATE='1000000000 +0000' GIT_COMMITTER_DATE='1000000000 +0000' git commit-tree -p "$head" $parents "$tree" < "$notes")"
trap 'git update-ref -d refs/carried' EXIT
git bundle create --quiet - refs/carried --ignore-missing --not --remotes=origin $known
`;

/**
 * Arguments: the task's branch, the commit that it should be at, and whether what is here has been stored. If it has, the
 * other node has had it since, and it goes. If not, it is kept as a stash, and "stashed" is printed.
 */
export const CLEAR_CHECKOUT = `${PRELUDE}
if [ "$3" = stored ]; then
  git reset --quiet --hard
  git clean --quiet --force -d
  git checkout --quiet -B "$1" "$2"
  git for-each-ref --format='%(refname)' refs/heads | while read -r ref; do
    [ "$ref" = "refs/heads/$1" ] || git update-ref -d "$ref"
  done
  git stash clear
else
  if [ -n "$(git status --porcelain)" ]; then
    git stash push --quiet --include-untracked --message 'Left on this server by an interrupted run'
    echo stashed
  fi
  git checkout --quiet "$1"
  git merge --quiet --ff-only "$2" 2>/dev/null || true
fi
`;

/** Arguments: the package, and the task's branch. Prints "conflict" where the branch has moved on against the edits. */
export const UNPACK_CHECKOUT = `${PRELUDE}
own=refs/heads/$2
carried=$(git bundle unbundle "$1"); carried=\${carried%% *}
git log -1 --format=%B "$carried" | while read -r kind commit name; do
  if [ "$kind" = stash ]; then
    git stash list --format=%H | grep -q "$commit" || git stash store --message "$name" "$commit"
  elif [ "$kind" = branch ] && [ "$name" != "$own" ]; then
    git update-ref "$name" "$commit"
  elif [ "$kind" = branch ] && ! git merge-base --is-ancestor "$commit" HEAD; then
    git merge --quiet --ff-only "$commit" 2>/dev/null || git update-ref "$own-unpushed" "$commit"
  fi
done
on=$(git log -1 --format=%B "$carried" | sed -n '1s/^on //p')
if [ "$on" = HEAD ]; then git checkout --quiet --detach "$carried^"
elif [ "$on" != "$own" ]; then git checkout --quiet -B "\${on#refs/heads/}" "$carried^"
fi
edits=$(git commit-tree -p "$carried^" -m 'Uncommitted edits' "$carried^{tree}")
if ! git cherry-pick --no-commit "$edits" >/dev/null; then
  [ -n "$(git ls-files --unmerged)" ]
  echo conflict
fi
git reset --quiet
`;

/** What a package manager can make again is left out. */
export const PACK_FOLDER = `[ -z "$(ls -A)" ] || { tar -czf - --exclude=node_modules --exclude=.venv --exclude=__pycache__ . || [ $? = 1 ]; }`;

export const CLEAR_FOLDER = `chmod -R u+rwX .; find . -mindepth 1 -maxdepth 1 ! -name node_modules ! -name .venv -exec rm -rf {} +`;

/** Where what is here was not stored, it moves to a folder of its own, and "moved" is printed. */
export const SET_FOLDER_ASIDE = `set -e
[ -n "$(ls -A)" ] || exit 0
aside=$(mktemp -d interrupted-run.XXXX)
find . -mindepth 1 -maxdepth 1 ! -name "$aside" ! -name node_modules ! -name .venv -exec sh -c 'mv "$@" "$0"' "$aside" {} +
echo moved`;

export const UNPACK_FOLDER = `tar -xzf "$1"`;
