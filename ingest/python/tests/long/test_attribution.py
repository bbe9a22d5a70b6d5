"""Sampled times against what the program has measured itself."""

from sampling_support import SamplingTest

# The measured share of `python_burst` is near 3/4. A thread that waits for the GIL sees it in none.
BURSTS = """
    import hashlib, signal, socket, threading

    DATA = bytes(50_000)

    def python_burst():
        burn(0.001)

    def without_gil():
        for _ in range(3):
            hashlib.sha512(DATA)

    def loop():
        in_burst, began = 0, time.thread_time()
        while time.thread_time() < began + 2:
            before = time.thread_time()
            python_burst()
            in_burst += time.thread_time() - before
            without_gil()
        print(in_burst / (time.thread_time() - began))

    if sys.argv[1] == "thread":
        threading.Thread(target=loop).start()
    else:
        if sys.argv[1] == "wakeup":
            ours, theirs = socket.socketpair()
            ours.setblocking(False)
            signal.set_wakeup_fd(ours.fileno())
        loop()
"""


class AttributionTest(SamplingTest):
    def assert_share(self, job, part, whole, margin):
        share = job.seconds(part) / job.seconds(whole)
        self.assertAlmostEqual(share, float(self.output), delta=margin)

    def test_python_between_calls_that_release_the_gil_gets_its_time(self):
        for where, margin in (("main", 0.12), ("thread", 0.2), ("wakeup", 0.2)):
            with self.subTest(where):
                self.next_spool()
                self.assert_share(self.sample(BURSTS, where), "python_burst", "/loop ", margin)

    def test_a_function_that_only_applies_an_operator_gets_its_time(self):
        job = self.sample("""
            import hashlib

            class Array:
                __matmul__ = staticmethod(hashlib.sha512)

            def product(array, data):
                return array @ data

            def loop(array, data):
                in_product, began = 0, time.thread_time()
                while time.thread_time() < began + 3:
                    before = time.thread_time()
                    product(array, data)
                    in_product += time.thread_time() - before
                    burn(0.0005)
                print(in_product / (time.thread_time() - began))

            loop(Array(), bytes(1_000_000))
        """)
        self.assert_share(job, "product", "/loop ", 0.25)

    def test_short_sleeps_between_short_bursts_are_blocked_time(self):
        job = self.sample("""
            def off_cpu():
                with open("/proc/thread-self/schedstat") as file:
                    queued = int(file.read().split()[1]) / 1e9
                return time.monotonic() - time.thread_time() - queued

            def loop():
                before, began = off_cpu(), time.monotonic()
                for _ in range(400):
                    burn(0.003)
                    nap(0.003)
                print((off_cpu() - before) / (time.monotonic() - began))

            loop()
        """)
        self.assert_share(job, "nap (train.py)/(blocked)", "/loop ", 0.12)
        self.assertLess(job.seconds("burn", "(blocked)"), 0.1 * job.seconds("burn"))

    def test_a_long_call_of_native_code_shows_while_it_lasts(self):
        job = self.sample(
            """
            import hashlib

            def derive():
                hashlib.pbkdf2_hmac("sha512", b"", b"", 1_500_000)

            derive()
            """,
            RANKGROVE_INTERVAL="0.2",
        )
        self.assertGreater(job.seconds("derive"), 0.7 * job.seconds("<module> (train.py)"))
        self.assertGreater(len([cell for cell in job.cells() if "derive" in cell[1]]), 2)

    def test_a_call_that_holds_the_gil_gets_its_time_afterwards(self):
        job = self.sample(
            """
            def add():
                began = time.monotonic()
                sum(range(30_000_000))
                print(time.monotonic() - began)

            add()
            burn(0.1)
            """,
            RANKGROVE_INTERVAL="100",
        )
        self.assertGreater(job.seconds("/add "), 0.7 * float(self.output))

    def test_a_coroutine_that_awaits_is_not_billed_as_running(self):
        job = self.sample("""
            import asyncio, rankgrove

            @rankgrove.region
            async def request():
                began = time.monotonic()
                burn(0.05)
                print(time.monotonic() - began)
                await asyncio.sleep(1)

            async def serve():
                await asyncio.gather(request(), request())

            asyncio.run(serve())
        """)
        burnt = sum(map(float, self.output.split()))
        self.assertTrue(0 < job.seconds("request", "burn") < burnt + 0.3)
        self.assertGreaterEqual(min(job.total("time").values()), 0)

    def test_a_library_is_imported_in_one_frame_and_the_users_module_in_full(self):
        self.write("burn(0.1)", "setup_data.py")
        job = self.sample("import asyncio, unittest.mock, setup_data")
        self.assertGreater(job.seconds("<module> (setup_data.py)/burn (setup_data.py)"), 0)
        self.assertGreater(job.seconds("<module> (asyncio/__init__.py)"), 0)
        below = {path.partition("asyncio/__init__.py)/")[2] for path in job.total()}
        self.assertEqual(below - {"(blocked)"}, {""})

    def test_deep_and_generated_stacks_stay_within_the_bounds(self):
        job = self.sample("""
            def descend(levels):
                return descend(levels - 1) if levels else burn(0.1)

            sys.setrecursionlimit(10_000)
            descend(1000)
            descend(5000)
        """)
        self.assertEqual(max(path.count("descend") for path in job.total()), 255)
        self.assertGreater(job.seconds("program/(deep stack)"), 0)
