# Mia's site is a file of its own, so that Caddy's other sites stay as they are.

CADDYFILE=/etc/caddy/Caddyfile
CADDY_SITE=/etc/caddy/mia.caddy
caddy_changed=''

configure_caddy() {
    if [[ $domain ]]; then
        add_caddy_site
    elif [[ $web ]]; then
        remove_caddy_site
    fi
}

add_caddy_site() {
    remember "$CADDYFILE" "$CADDY_SITE"
    caddy_changed=yes
    sed -e "s/dice\.example/$domain/" -e "s/127\.0\.0\.1:8080/127.0.0.1:$(setting web_port)/" \
        "$SOURCE/deploy/Caddyfile" >"$CADDY_SITE"
    grep -qxF "import $CADDY_SITE" "$CADDYFILE" || printf '\nimport %s\n' "$CADDY_SITE" >>"$CADDYFILE"
    systemctl reload-or-restart caddy.service ||
        fail "Caddy does not start. Does another web server use port 80 or 443? See: journalctl -u caddy"
    systemctl enable --quiet caddy.service
}

remove_caddy_site() {
    [[ -f $CADDY_SITE ]] || return 0
    remember "$CADDYFILE" "$CADDY_SITE"
    caddy_changed=yes
    [[ ! -f $CADDYFILE ]] || sed -i --follow-symlinks "\|^import $CADDY_SITE\$|d" "$CADDYFILE"
    rm "$CADDY_SITE"
    if systemctl is-active --quiet caddy.service; then systemctl reload caddy.service; fi
}
