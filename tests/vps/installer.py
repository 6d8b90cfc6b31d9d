"""deploy/install under real systemd. It takes too long for CI, so only `make test-vps` runs it."""

import json
import re
import ssl

import aiohttp

from tests.support import programs
from tests.support.duel import Duel
from tests.support.servers import LOOPBACK, ROOT, asyncssh, new_key
from tests.support.terminals import ProgramTerminal
from tests.vps.machine import HTTPS

INSTALL = "/root/new/deploy/install"
DOMAIN = "dice.localhost"  # for such a name, Caddy makes the certificate itself
SETTINGS = "/var/lib/mia/mia.toml"
HOST_KEY = "sha256sum /var/lib/mia/keys/ssh_host_ed25519_key"
SERVER_PID = "systemctl show --value --property=MainPID mia"
SSHD = "systemctl show --property=MainPID ssh; find /etc/ssh -type f | sort | xargs cat | sha256sum"


def recipe(containing):
    """The block of commands in the hosting page that has these words."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)
    (block,) = (block for block in blocks if containing in block)
    return block


async def test_the_life_of_a_server_on_a_bare_machine(boot, server):
    machine, key = await boot("bare.img"), new_key()
    invitation = await install_by_answering_questions(machine)
    await browsers_come_through_caddy(machine)
    await only_the_invited_play(machine, invitation, key)
    await wrong_settings_are_never_used(machine)
    await systemd_brings_the_server_back(machine)
    await an_upgrade_that_does_not_start_is_undone(machine, key)
    await a_reboot_keeps_everything(machine, key)
    await one_backup_restores_everything(machine, key)
    await uninstalling_keeps_the_home(machine)
    await a_laptop_borrows_the_port(machine, server)


async def test_an_installation_made_by_hand_is_upgraded_in_mid_game(boot):
    machine = await boot("by-hand.img")
    duel = await start_a_game_on_the_first_release(machine)
    await a_failed_upgrade_leaves_the_old_database(machine, duel)
    await the_game_goes_on_after_the_upgrade(machine, duel)
    await flags_change_who_may_enter(machine)
    await mia_moves_to_port_22(machine)


async def install_by_answering_questions(machine):
    sshd = await machine.shell(SSHD)
    await machine.shell("! command -v python3")
    assert "--address" in await machine.shell(INSTALL, status=1)
    terminal = ProgramTerminal((200, 60))
    await terminal.start([*machine.ssh("-t"), INSTALL], programs.environment(machine.scratch))
    for question, answer in [
        ("do friends reach", "my server"),
        ("The address is a name", "dice.example"),
        ("Who may enter", ""),
        ("Can browsers", DOMAIN),
    ]:
        await terminal.until(question)
        terminal.type(answer + "\r")
    status = await terminal.exit_status()
    await terminal.close()
    print(terminal.text.strip())
    assert status == 0
    assert "2222, 80 and 443" in terminal.text
    assert f"https://{DOMAIN}/t/kitchen" in terminal.text
    assert await machine.shell(f"stat -c '%U %a' {SETTINGS}") == "mia 600"
    assert await machine.shell(SSHD) == sshd
    return re.search(r"ssh -p 2222 (\+kitchen\+\S+)@dice\.example", terminal.text)[1]


async def browsers_come_through_caddy(machine):
    authority = await machine.shell("cat /var/lib/caddy/.local/share/caddy/pki/authorities/local/root.crt")
    options = {"ssl": ssl.create_default_context(cadata=authority), "server_hostname": DOMAIN}
    async with aiohttp.ClientSession(
        f"https://{LOOPBACK}:{machine.ports[HTTPS]}", headers={"Host": DOMAIN}
    ) as web:
        for path in ("/health", "/t/kitchen"):
            async with web.get(path, **options) as response:
                assert response.status == 200
        assert "Content-Security-Policy" in response.headers


async def is_refused(machine, **credentials):
    try:
        return (await machine.run("eve", "tables", **credentials)).exit_status != 0
    except asyncssh.PermissionDenied:
        return True


async def only_the_invited_play(machine, invitation, key):
    assert await is_refused(machine, key=key)
    duel = Duel(machine, key)
    await duel.sit_down(invitation, invitation)
    await duel.start()
    await duel.play_to_the_end()
    assert not await is_refused(machine, key=key)
    assert await is_refused(machine, key=new_key())


async def wrong_settings_are_never_used(machine):
    pid = await machine.shell(SERVER_PID)
    await machine.shell(f"""echo 'motd = "Bring dice"' >>{SETTINGS}; systemctl reload mia""")
    await machine.shell(f"""echo 'motd = "Twice"' >>{SETTINGS}; systemctl reload mia""", status=1)
    assert "mia.toml" in await machine.shell(INSTALL, status=1)
    guest = json.loads(await machine.shell("mia-admin invite --table porch --json"))["login"]
    await (await machine.terminal(f"dan{guest}", term=None)).until("Bring dice")
    await machine.shell(f"sed -i '$d' {SETTINGS}")
    assert await machine.shell(SERVER_PID) == pid


async def systemd_brings_the_server_back(machine):
    await machine.shell("systemctl restart mia; mia-admin status")
    for signal in ("HUP", "STOP"):
        pid = await machine.shell(SERVER_PID)
        await machine.shell(f"kill -{signal} {pid}")
        await machine.until(f"[ $({SERVER_PID}) != {pid} ] && systemctl is-active mia")
    await machine.shell("journalctl -u mia | grep 'Watchdog timeout'")


async def an_upgrade_that_does_not_start_is_undone(machine, key):
    await machine.shell("cp -a /root/new /root/bad; sed -i 's/mia serve/false/' /root/bad/deploy/mia.service")
    output = await machine.shell("/root/bad/deploy/install --address other.example --web no", status=1)
    assert "the new version does not start" in output
    assert "the earlier version is running again" in output
    assert "other.example" not in await machine.shell(f"cat {SETTINGS}")
    assert not await is_refused(machine, key=key)
    await browsers_come_through_caddy(machine)


async def a_reboot_keeps_everything(machine, key):
    host_key = await machine.shell(HOST_KEY)
    await machine.reboot()
    await machine.until("systemctl is-active mia && systemctl is-active caddy")
    await machine.shell("mia-admin health; systemctl is-active mia-backup.timer")
    assert await machine.shell(HOST_KEY) == host_key
    assert not await is_refused(machine, key=key)


async def one_backup_restores_everything(machine, key):
    files = f"{HOST_KEY} {SETTINGS}"
    before = await machine.shell(files)
    await machine.shell("cd /var/backups/mia; rm -f *; touch -d '15 days ago' mia.db.backup-old notes")
    await machine.shell("systemctl start mia-backup")
    (backup,) = (await machine.shell("cd /var/backups/mia; test -f notes; ls mia.db.backup-*")).split()
    await machine.shell("systemctl stop mia; find /var/lib/mia -mindepth 1 -delete")
    await machine.shell(recipe("restore").replace("mia.db.backup-TIME", backup) + "mia-admin health")
    assert await machine.shell(files) == before
    assert not await is_refused(machine, key=key)
    assert await is_refused(machine, key=new_key())


async def uninstalling_keeps_the_home(machine):
    for _ in range(2):
        await machine.shell(f"{INSTALL} --uninstall")
    left = await machine.shell(
        "find /opt /etc /usr/local /var/lib /var/backups -maxdepth 4 -name 'mia*' -prune"
    )
    assert set(left.split()) == {"/var/lib/mia", "/var/backups/mia"}
    await machine.shell(f"{HOST_KEY} /var/lib/mia/mia.db; systemctl is-active caddy")
    await machine.shell("grep mia /etc/caddy/Caddyfile", status=1)
    await machine.shell("systemctl is-active mia", status=3)


async def a_laptop_borrows_the_port(machine, laptop):
    await machine.shell("echo 'GatewayPorts clientspecified' >>/etc/ssh/sshd_config; systemctl restart ssh")
    forward = re.search(r"-R '(.*):2222'", recipe("ssh -N -R"))[1]
    tunnel = ProgramTerminal((80, 24))
    await tunnel.start(
        machine.ssh("-N", "-R", f"{forward}:{laptop.port}"), programs.environment(machine.scratch)
    )
    await machine.until("ssh-keyscan -p 2222 localhost")
    await (await machine.api("ana")).ask("join", table="laptop")
    assert laptop.host.lobby.find("laptop")
    await tunnel.close()


async def start_a_game_on_the_first_release(machine):
    await machine.until("test -S /var/lib/mia/admin.sock; mia-admin tables")
    await machine.shell(
        "install -D /dev/stdin /etc/systemd/system/mia.service.d/override.conf <<'END'\n"
        '[Service]\nEnvironment="MIA_TRUSTED=10.0.2.2, [::1]"\nEND\nsystemctl daemon-reload'
    )
    assert await machine.shell("/opt/mia/bin/mia --version") == "mia 0.1.0"
    duel = Duel(machine)
    await duel.sit_down()
    await duel.start()
    for _ in range(3):
        await duel.take_turn()
    return duel


async def a_failed_upgrade_leaves_the_old_database(machine, duel):
    """The new version upgrades the database, but its unit lets no connection through."""
    position = duel.position
    await machine.shell(
        "cp -a /root/new /root/bad; sed -i '/^Type=/a IPAddressDeny=any' /root/bad/deploy/mia.service"
    )
    output = await machine.shell("/root/bad/deploy/install", status=1)
    assert "the new version is not healthy" in output
    assert "the earlier version is running again" in output
    await machine.shell("journalctl -u mia | grep 'database upgraded'")
    await machine.shell("cmp /root/mia/deploy/mia.service /etc/systemd/system/mia.service")
    assert await machine.shell("/opt/mia/bin/mia --version") == "mia 0.1.0"
    await duel.come_back()
    assert duel.position == position


async def the_game_goes_on_after_the_upgrade(machine, duel):
    for _ in range(2):
        await duel.take_turn()
    position, host_key = duel.position, await machine.shell(HOST_KEY)
    await machine.shell(INSTALL)
    assert "upgrade" in (await duel.watcher.until(type="announcement"))["text"]
    assert await machine.shell("/opt/mia/bin/mia --version") != "mia 0.1.0"
    assert await machine.shell(HOST_KEY) == host_key
    assert await machine.shell("echo /opt/mia-releases/*") == await machine.shell("readlink /opt/mia")
    await duel.come_back()
    assert duel.position == position
    await duel.play_to_the_end()


async def flags_change_who_may_enter(machine):
    password = 'three "blind" $dice'
    output = await machine.shell(
        f"echo '{password}' | {INSTALL} --address dice.example --password-file /dev/stdin --web http"
    )
    assert "Building" not in output
    assert "http://dice.example:8080/t/kitchen" in output
    assert await is_refused(machine, password="wrong")
    assert not await is_refused(machine, password=password)


async def mia_moves_to_port_22(machine):
    """In one go, because sshd's new port is not forwarded."""
    move = recipe("Port 2200") + recipe("port-22.conf").replace("deploy/", "/root/new/deploy/")
    output = await machine.shell(f"{move}{INSTALL}; ssh-keyscan -t ed25519 -T 60 -p 2200 localhost")
    assert "ports: 22 and 8080" in output
