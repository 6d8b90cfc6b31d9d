# Builds the version in this clone beside the one that runs, and sets $release to its folder.

install_packages() {
    local package missing=()
    for package; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "Installing ${missing[*]}."
    # A new VPS is often busy with its own first upgrade, and holds the lock.
    local apt=(env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 apt-get -qq -o DPkg::Lock::Timeout=600)
    { "${apt[@]}" update && "${apt[@]}" install --no-install-recommends "${missing[@]}"; } </dev/null >/dev/null 9>&- ||
        fail "apt-get could not install ${missing[*]}."
}

# The same sources on the same Python get the same name, so that changing a setting builds nothing.
release_name() {
    cd "$SOURCE" || return
    {
        /usr/bin/python3 --version
        find engine tui server pyproject.toml constraints.txt -name __pycache__ -prune -o -type f -print0 |
            LC_ALL=C sort -z | xargs -0 sha256sum
    } | sha256sum | cut -c -12
}

build_release() {
    /usr/bin/python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "Mia needs Python 3.11 or later, as in Debian 12 and Ubuntu 24.04."
    release=$RELEASES/$(release_name)
    [[ ! -f $release/built ]] || return 0
    say "Building Mia in $release."
    rm -rf "$release"
    remove_old_releases
    if ! { /usr/bin/python3 -m venv "$release" &&
        "$release/bin/pip" install --quiet --no-cache-dir --disable-pip-version-check \
            -c "$SOURCE/constraints.txt" "$SOURCE"; }; then
        rm -rf "$release"
        fail "the build failed."
    fi
    sync --file-system "$release"
    touch "$release/built"
}

# All but the new one, and the one that runs.
remove_old_releases() {
    local folder
    for folder in "$RELEASES"/*; do
        [[ $folder == "$release" || $folder -ef $PROGRAM ]] || rm -rf "$folder"
    done
}
