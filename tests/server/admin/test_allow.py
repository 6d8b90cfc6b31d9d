import io
import subprocess

import asyncssh
import pytest

from tests.support import programs
from tests.support.servers import new_key

ANA, BEN = new_key(), asyncssh.generate_private_key("ecdsa-sha2-nistp256")
RSA = asyncssh.generate_private_key("ssh-rsa", key_size=1024)


def public(key, form="openssh", comment=None):
    key.set_comment(comment)
    return key.export_public_key(form)


@pytest.fixture
def listed(home):
    (home / "keys").mkdir(exist_ok=True)
    (path := home / "keys" / "authorized_keys").write_bytes(b"# friends")
    return path


@pytest.fixture
def allow(admin, listed, tmp_path):
    async def allow(data, ask=admin.json):
        (tmp_path / "in.pub").write_bytes(data)
        return await ask("allow", tmp_path / "in.pub")

    return allow


def fingerprints(path):
    return [key.get_fingerprint() for key in asyncssh.read_public_key_list(path)]


@pytest.mark.parametrize("form", ["openssh", "rfc4716", "pkcs1-pem", "pkcs1-der", "pkcs8-pem", "pkcs8-der"])
async def test_every_form_of_a_public_key_is_added_once(allow, listed, form):
    for added in True, False:
        (row,) = await allow(public(RSA, form))
        assert (row["key"], row["added"]) == (RSA.get_fingerprint(), added)
    assert listed.read_bytes() == b"# friends\n" + public(RSA)


@pytest.mark.parametrize("first", ["openssh", "rfc4716", "pkcs8-pem"])
@pytest.mark.parametrize("second", ["openssh", "rfc4716", "pkcs8-pem"])
@pytest.mark.parametrize("comment", [None, "zoë@laptop"])
async def test_files_that_cat_joined_without_a_newline_lose_no_key(allow, listed, first, second, comment):
    await allow(public(ANA, first, comment).strip() + public(BEN, second).strip())
    assert fingerprints(listed) == [ANA.get_fingerprint(), BEN.get_fingerprint()]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
async def test_files_saved_on_windows_are_read_and_added_to(allow, listed, encoding):
    def saved(data):
        return data.decode().strip().replace("\n", "\r\n").encode(encoding)

    listed.write_bytes(saved(public(ANA)))
    await allow(saved(public(BEN, "rfc4716", "ben")))
    assert listed.read_bytes() == public(ANA) + public(BEN, comment="ben")


async def test_a_key_that_was_pasted_from_a_mail_is_read(allow, listed):
    await allow(b"\n  " + public(ANA, comment="ana").replace(b" ", "\xa0".encode()))
    assert fingerprints(listed) == [ANA.get_fingerprint()]


async def test_what_putty_exports_lets_its_owner_in_at_once(start_server, allow, tmp_path):
    server = await start_server()
    private = programs.key_file(ANA, tmp_path, "plink")
    with pytest.raises(asyncssh.Error):
        await server.api("ana", key=ANA)
    exported = subprocess.check_output([programs.installed("puttygen"), private, "-O", "public"])
    assert exported.startswith(b"---- BEGIN SSH2")
    await allow(exported)
    assert (await server.run("ana", "rules", key=ANA)).exit_status == 0


async def test_a_pipe_is_read_and_the_first_list_is_private_and_announced(admin, home, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(public(ANA))))
    status, out, err = await admin.run("allow", "-")
    assert (status, ANA.get_fingerprint() in out, "needs an invitation" in err) == (0, True, True)
    assert (home / "keys" / "authorized_keys").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"", "no public key"),
        (b"# " + public(ANA), "no public key"),
        (public(ANA) + b"hello\n", "line 2: expected a public key"),
        (public(ANA) + public(BEN)[:60], "line 2: expected a public key"),
        (public(ANA) + public(BEN, "rfc4716")[:-20], "line 2"),
        (b'from="203.0.113.7" ' + public(ANA), "option 'from'"),
        (ANA.export_private_key(), "private key"),
        (RSA.export_private_key("pkcs8-der"), "private key"),
        (b"PuTTY-User-Key-File-3: ssh-ed25519\n", "private key"),
        (b"x" * 2**21, "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_bad_file_gets_its_reason_and_adds_nothing(admin, allow, listed, data, said):
    assert said in await allow(data, admin.refused)
    assert listed.read_bytes() == b"# friends"


async def test_a_missing_file_or_home_is_named(admin, allow, tmp_path):
    assert "nobody.pub: No such file" in await admin.refused("allow", tmp_path / "nobody.pub")
    admin.home = tmp_path / "mistyped"
    assert "There is no home" in await allow(public(ANA), admin.refused)


@pytest.mark.parametrize("quoted", [True, False])
async def test_a_key_can_be_pasted_on_the_command_line(admin, quoted):
    key = new_key()
    line = key.export_public_key().decode().strip() + " ana@laptop"
    status, out, _ = await admin.run("allow", *([line] if quoted else line.split()))
    assert status == 0 and key.get_fingerprint() in out and "ana@laptop" in out
    assert "expected a public key" in await admin.refused("allow", line[:40])
