#!/usr/bin/env bash
# Downloads the release of this Action's own version, or asks for a build.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

if [[ -n ${FSCAN_BINARY:-} ]]; then
  command -v "$FSCAN_BINARY" >/dev/null || fail "FSCAN_BINARY names no program: $FSCAN_BINARY"
  output binary "$FSCAN_BINARY"
  exit
fi

program=fscan extension=tar.gz
case ${RUNNER_OS:-} in
  Linux) os=linux ;;
  macOS) os=darwin ;;
  Windows) os=windows program=fscan.exe extension=zip ;;
  *) os= ;;
esac
case ${RUNNER_ARCH:-} in
  X64) arch=amd64 ;;
  ARM64) arch=arm64 ;;
  *) arch= ;;
esac

sha256=(sha256sum)
command -v sha256sum >/dev/null || sha256=(shasum -a 256)

# source_hash names the Action's files by their content, since a ref such as main moves.
source_hash() {
  cd "$GITHUB_ACTION_PATH"
  find . \( -name '.?*' -o -name testdata -o -name node_modules \) -prune -o -type f -print0 |
    LC_ALL=C sort -z | xargs -0 "${sha256[@]}" | "${sha256[@]}" | cut -c1-64
}

build_instead() {
  echo "$1 Using a build of the Action's source."
  local key
  key=fscan-build-${RUNNER_OS:-}-${RUNNER_ARCH:-}-$(source_hash)
  output build-key "$key"
  # The cache finds an entry only for the folder that it was saved from.
  output build-folder "$RUNNER_TEMP/$key"
  output binary "$RUNNER_TEMP/$key/$program"
  command -v go >/dev/null || output needs-go true
  exit
}

is_release() {
  [[ $1 =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.]+)?$ ]]
}

download() {
  curl --fail --silent --show-error --location --retry 2 --connect-timeout 10 --max-time 300 \
    --output "$1" "$releases/$tag/$1"
}

# Used by a commit or a moving tag, the Action learns its version from a file
# that git fills in when it makes the archive that the runner unpacks.
tag=${ACTION_REF:-}
is_release "$tag" || read -r tag <"$GITHUB_ACTION_PATH/action/version"
is_release "$tag" || build_instead "This commit is not a release."
[[ -n $os && -n $arch ]] || build_instead "No release is made for this kind of runner."

folder=$(mktemp -d "$RUNNER_TEMP/fscan-bin.XXXXXX")
cd "$folder"
releases=${FSCAN_RELEASES_URL:-https://github.com/${ACTION_REPOSITORY:-fscan-dev/fscan}/releases/download}
archive=fscan_${tag#v}_${os}_$arch.$extension
download checksums.txt || build_instead "The checksums of $tag could not be downloaded."
download "$archive" || build_instead "$archive could not be downloaded."

sum=$("${sha256[@]}" <"$archive")
grep -qxF "${sum%% *}  $archive" checksums.txt ||
  fail "$archive does not have the checksum that its release lists, so it was not run. Run the job again, and report it if it stays so."

if [[ $extension == zip ]]; then
  unzip -q "$archive" "$program"
else
  tar -xzf "$archive" "$program"
fi
output binary "$folder/$program"
echo "Using fscan $tag; its checksum is right."
