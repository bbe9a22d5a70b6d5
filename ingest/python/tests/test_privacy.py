import os
import socket
import stat
import subprocess
import sys
import unittest
from unittest import mock

import rankgrove
from rankgrove import _http, _peer, _scratch, region
from support import Job, RecorderTest, eventually, read_spool

NOBODY = 65534

# It becomes another user before it makes its socket, and prints what its connections bring.
STRANGER = """
import os, socket, sys
os.setuid(int(sys.argv[1]))
is_dual = sys.argv[2] == "::"
family = socket.AF_INET6 if is_dual else socket.AF_INET
server = socket.create_server((sys.argv[2], 0), family=family, dualstack_ipv6=is_dual)
print(server.getsockname()[1], flush=True)
if sys.argv[3] == "late":
    sys.stdin.readline()
while True:
    with server.accept()[0] as connection:
        print(len(connection.recv(4096)), flush=True)
"""

as_root = unittest.skipUnless(
    os.geteuid() == 0 and _peer.can_tell(), "needs root on Linux, to be a second user"
)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


class FilesTest(RecorderTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.umask, os.umask(0))

    def segment_modes(self):
        rankgrove.start(spool=self.spool)
        rankgrove.stop()
        return {mode(file) for file in self.spool.iterdir()}

    def test_a_spool_that_the_recorder_makes_is_private(self):
        self.spool = self.spool / "inner"
        self.assertEqual(self.segment_modes(), {0o600})
        self.assertEqual((mode(self.spool), mode(self.spool.parent)), (0o700, 0o700))

    def test_only_a_directory_that_is_set_up_for_a_group_gets_segments_for_it(self):
        os.umask(0o077)
        for directory, segments in ((0o2770, 0o660), (0o777, 0o600), (0o2750, 0o600)):
            with self.subTest(oct(directory)):
                self.next_spool()
                self.spool.mkdir()
                self.spool.chmod(directory)
                self.assertEqual((self.segment_modes(), mode(self.spool)), ({segments}, directory))

    def test_scratch_files_are_private(self):
        scratch = _scratch.Scratch(str(self.temporary / "scratch"))
        self.addCleanup(scratch.close)
        scratch.claim_thread()
        scratch.leave([b"record"])
        modes = [mode(file) for file in scratch.directory.iterdir()]
        self.assertEqual((mode(scratch.directory), modes), (0o700, [0o600, 0o600]))

    @as_root
    def test_a_scratch_directory_of_another_user_is_neither_written_nor_read(self):
        scratch = _scratch.Scratch(str(self.temporary / "scratch"))
        scratch.make()
        scratch.leave([b"record"])
        os.chown(scratch.directory, NOBODY, NOBODY)
        self.assertEqual(list(scratch.take_left()), [])
        self.assertRaises(PermissionError, scratch.leave, [b"record"])


class DefaultServerTest(RecorderTest):
    def setUp(self):
        super().setUp()
        self.server = self.use_server()
        del os.environ["RANKGROVE_SERVER"]
        self.enter(mock.patch.object(_http, "_DEFAULT_SERVER", self.server.url))

    def use_stranger(self, address="127.0.0.1", accepts="at once"):
        command = [sys.executable, "-S", "-c", STRANGER, str(NOBODY), address, accepts]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        stranger = self.enter(subprocess.Popen(command, **pipes))
        self.addCleanup(stranger.kill)
        _http._DEFAULT_SERVER = f"http://127.0.0.1:{int(stranger.stdout.readline())}"
        return stranger

    def tokens_sent(self, **arguments):
        self.server.requests.clear()
        rankgrove.start(**arguments)
        rankgrove.stop()
        return {request.headers["Authorization"] for request in self.server.requests}

    @as_root
    def test_a_reader_sends_no_byte_to_a_stranger_however_that_listens(self):
        addresses = ["127.0.0.1", "0.0.0.0"] + ["::"] * socket.has_dualstack_ipv6()
        for address in addresses:
            for accepts in ("at once", "late"):
                with self.subTest(address, accepts=accepts):
                    stranger = self.use_stranger(address, accepts)
                    with self.assertRaisesRegex(
                        rankgrove.ServerError, "id 65534.*RANKGROVE_SERVER"
                    ):
                        rankgrove.rows("heat", token="secret")
                    print(file=stranger.stdin, flush=True)
                    self.assertEqual(stranger.stdout.readline(), "0\n")

    @as_root
    def test_a_recorder_keeps_its_data_from_a_stranger_and_warns_once(self):
        stranger = self.use_stranger()
        with self.assertLogs("rankgrove") as logs:
            rankgrove.start(interval=0.002, close_timeout=0.05)
            with region("step"):
                self.assertEqual([stranger.stdout.readline() for _ in range(3)], ["0\n"] * 3)
            rankgrove.stop()
        while_running, _at_the_end = logs.output
        self.assertIn("belongs to the user with id 65534", while_running)
        self.assertEqual(Job(read_spool(self.directory / "rankgrove-spool")).laps(), {"step": 1})

    @as_root
    def test_a_server_that_is_named_is_trusted(self):
        stranger = self.use_stranger()
        self.assertRaises(
            rankgrove.ServerError, rankgrove.rows, "heat", server=_http._DEFAULT_SERVER
        )
        self.assertGreater(int(stranger.stdout.readline()), 0)

    @as_root
    def test_a_user_who_is_not_root_trusts_its_own_server_and_roots(self):
        with mock.patch("os.geteuid", lambda: NOBODY):
            self.assertEqual(self.tokens_sent(), {None})
            stranger = self.use_stranger()
            self.assertRaises(rankgrove.ServerError, rankgrove.rows, "heat")
        self.assertGreater(int(stranger.stdout.readline()), 0)

    @as_root
    def test_the_server_of_the_service_account_is_trusted(self):
        stranger = self.use_stranger()
        with mock.patch("pwd.getpwnam", {"rankgrove": mock.Mock(pw_uid=NOBODY)}.__getitem__):
            self.assertRaises(rankgrove.ServerError, rankgrove.rows, "heat")
        self.assertGreater(int(stranger.stdout.readline()), 0)

    @unittest.skipUnless(_peer.can_tell(), "needs Linux")
    def test_every_new_connection_is_checked(self):
        # The stand-in closes the connection after each reply.
        rankgrove.start(interval=600, close_timeout=0.05)
        eventually(lambda: self.server.records)
        with mock.patch.object(_peer, "owners", lambda _: {4242}), self.assertLogs("rankgrove"):
            rankgrove.stop()
        self.assertEqual(len(self.server.records), 1)

    def test_the_generated_secret_goes_only_to_loopback_where_the_system_cannot_tell_users(self):
        secret = self.directory / "config/rankgrove/token"
        secret.parent.mkdir(parents=True)
        secret.write_text("generated\n")
        os.environ["XDG_CONFIG_HOME"] = str(self.directory / "config")
        if _peer.can_tell():
            self.assertEqual(self.tokens_sent(), {None})
        self.enter(mock.patch.object(_peer, "TABLES", [str(self.directory / "absent")]))
        self.assertEqual(self.tokens_sent(), {"Bearer generated"})
        with mock.patch("socket.socket.getpeername", lambda _: ("192.0.2.1", 80)):
            self.assertEqual(self.tokens_sent(), {None})
        os.environ["RANKGROVE_TOKEN"] = "given"
        self.assertEqual(self.tokens_sent(), {"Bearer given"})
