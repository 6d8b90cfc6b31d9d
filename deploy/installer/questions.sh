# The host's answers, from flags or from the terminal. An empty answer leaves its settings as they are.

address='' access='' web='' domain='' port='' web_port='' password='' uninstalling=''

usage() {
    cat <<END
Usage: deploy/install [--address HOST] [--access WHO] [--web WHERE] [--port N] [--web-port N]
       deploy/install --uninstall

Sets Mia up as a service on Debian or Ubuntu, or upgrades it to the version in this clone. The first time, it
asks for what the flags leave open. Later, it changes only the settings that a flag names.

  --address HOST        the name or IP address that friends connect to; HOST:PORT behind a port forward
  --access invite       only invited friends may enter (the default)
  --access password     so may those who know a password, which is asked for or read from --password-file
  --access open         anybody may enter
  --password-file FILE  a file with the password on its first line
  --web DOMAIN          browsers can play too, at https://DOMAIN, through Caddy
  --web NEW,OLD         the same after a move: links name the first domain, and the others keep working
  --web http            the same without encryption, for a home network
  --web no              SSH only (the default)
  --port N              the port for SSH (default: 2222)
  --web-port N          Mia's own port for browsers (default: 8080)
  --uninstall           removes Mia, and keeps its home and backups

The exit status is 3 if Mia runs, but the link that --web DOMAIN asked for does not work yet.
END
}

read_flags() {
    while (($#)); do
        case $1 in
        --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
        --address | --access | --web | --port | --web-port | --password-file)
            [[ ${2:-} && $2 != --* ]] || fail "$1 needs a value. See deploy/install --help."
            case $1 in
            --password-file) read_password "$2" ;;
            --web-port) take_port "$2" web_port || exit 1 ;;
            --port) take_port "$2" port || exit 1 ;;
            *) "take_${1#--}" "$2" || exit 1 ;;
            esac
            shift 2
            ;;
        --uninstall) uninstalling=yes && shift ;;
        -h | --help) usage && exit ;;
        *) fail "there is no flag $1. See deploy/install --help." ;;
        esac
    done
    [[ -z $password || ${access:=password} == password ]] || fail "--password-file goes with --access password."
    [[ -z $web_port || $web != no ]] || fail "--web-port does not go with --web no."
    [[ -z $uninstalling || -z $address$access$web$port$web_port ]] || fail "--uninstall takes no other flag."
}

read_password() {
    [[ -r $1 && ! -d $1 ]] || fail "cannot read $1."
    IFS= read -r password <"$1" || true
    password=${password%$'\r'} && password=${password#$'\xef\xbb\xbf'}
    [[ $password ]] || fail "the first line of $1 is empty. Put the password there."
}

refuse() {
    say "$*" >&2
    return 1
}

take_address() {
    [[ $1 =~ ^[][:alnum:]:[][][:alnum:]_.:-]*$ ]] ||
        refuse "The address is a name or an IP address, such as dice.example or 203.0.113.7:2222." || return
    address=$1
}

take_access() {
    [[ $1 =~ ^(invite|password|open)$ ]] || refuse "Who may enter is one of: invite, password, open." || return
    access=$1
}

take_web() {
    local name='([[:alnum:]-]+\.)+[[:alpha:]][[:alnum:]-]*'
    [[ $1 =~ ^(no|http|$name(,$name)*)$ ]] ||
        refuse "For browsers, give a domain such as dice.example, or http, or no." || return
    web=$1
    [[ $web != *.* ]] || domain=$web
}

take_port() {
    [[ $1 =~ ^[1-9][0-9]{0,4}$ ]] && (($1 < 65536)) || refuse "A port is a number from 1 to 65535." || return
    printf -v "$2" %s "$1"
}

# ask TAKE QUESTION [DEFAULT] repeats the question until the function TAKE accepts the answer.
ask() {
    local answer
    while true; do
        read -r -e -p "$2${3:+ [$3]} " answer || fail "no answer was given, so nothing has changed."
        if "$1" "${answer:-${3:-}}"; then return; fi
    done
}

# Asks those of address, access and web that no flag has answered. Nobody gets an open server by default.
ask_questions() {
    local question
    for question; do
        [[ -z ${!question} ]] || continue
        if [[ ! -t 0 ]]; then
            [[ $question != access ]] || access=invite
        elif [[ $question == address ]]; then
            ask take_address "At which name or IP address do friends reach this machine?"
        elif [[ $question == access ]]; then
            ask take_access "Who may enter: by invitation, with a password, or anybody? Type invite, password or open." invite
        else
            ask take_web "Can browsers play too? Type a domain that points here, http for a home network, or no." no
        fi
    done
}

ask_first_questions() {
    ask_questions address access web
    [[ $address ]] || fail "say where friends reach this machine, such as --address dice.example."
}

ask_password() {
    while [[ $access == password && -z $password ]]; do
        [[ -t 0 ]] || fail "without a terminal, --access password needs --password-file."
        IFS= read -r -s -p "The password (it is not shown): " password || fail "no password was given."
        say
    done
}
