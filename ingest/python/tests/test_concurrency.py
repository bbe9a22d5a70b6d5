import asyncio
import gc
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import rankgrove
from rankgrove import _tree, region
from support import RecorderTest, eventually


@region("work")
def work():
    pass


def in_thread(function):
    thread = threading.Thread(target=function)
    thread.start()
    thread.join()


class ThreadsTest(RecorderTest):
    def test_a_thread_goes_under_the_region_that_started_it(self):
        rankgrove.start()
        with region("main"), region("phase"):
            in_thread(lambda: in_thread(work))
        job = self.finish()
        self.assertEqual(job.laps(thread=0), {"main": 1, "main/phase": 1})
        self.assertEqual(job.laps(thread=1), {"main/phase/work": 1})
        self.assertEqual(list(job.total("time", thread=1)), ["main/phase/work"])

    def test_wrapped_tasks_go_under_the_region_that_wrapped_them(self):
        rankgrove.start()
        with ThreadPoolExecutor(1) as pool:
            for phase in ("a", "b"):
                with region(phase):
                    task = rankgrove.wrap(work)
                    pool.submit(task).result()
        with region("direct"):
            task()
        job = self.finish()
        self.assertEqual(job.laps(thread=1), {"a/work": 1, "b/work": 1})
        self.assertEqual(job.laps(thread=0), {"a": 1, "b": 1, "direct": 1, "direct/work": 1})

    def test_totals_are_exact_while_flushes_interrupt_the_threads(self):
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1e-5)
        rankgrove.start(interval=0.001)

        @region("loop")
        def loop(_):
            for _ in range(10_000):
                work()

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(loop, range(4)))
        job = self.finish()
        self.assertEqual(job.laps(), {"loop": 4, "loop/work": 40_000})
        self.assertAlmostEqual(sum(job.total("time").values()), job.total()["loop"], places=6)
        self.assertAlmostEqual(job.total(field="sums")["loop"], job.total()["loop"], places=6)

    def test_new_threads_continue_the_trees_of_ended_ones(self):
        rankgrove.start()
        with mock.patch.object(_tree, "FRESH_TREES", 4):
            for _ in range(30):
                in_thread(work)
        job = self.finish()
        self.assertEqual((job.laps(), set(job.count("thread"))), ({"work": 30}, {0, 1, 2, 3}))

    def test_a_region_that_its_thread_left_open_stops_counting(self):
        self.use_own_clock()
        rankgrove.start(interval=0.005)

        def leave_open():
            region("left").__enter__()
            self.tick(2)
            eventually(lambda: self.spooled().total() == {"left": 2})

        in_thread(leave_open)
        self.tick(50)
        job = self.finish()
        self.assertEqual((job.total(), job.laps()), ({"left": 2}, {"left": 0}))
        self.assertEqual([f["openNode"] for f in job.fragments if f["thread"]][-1], -1)


class TasksTest(RecorderTest):
    def setUp(self):
        super().setUp()
        self.use_own_clock()
        rankgrove.start()

    def test_concurrent_tasks_keep_their_paths_and_their_parents_exclusive_time(self):
        @region("request")
        async def request(name):
            with region(name):
                await asyncio.sleep(0)
                self.tick(1)
                await asyncio.sleep(0)

        async def main():
            with region("main"):
                self.tick(5)
                await asyncio.gather(request("a"), request("b"), request("a"))

        asyncio.run(main())
        job = self.finish()
        inner = {"main/request/a": 6, "main/request/b": 3}
        self.assertEqual(job.total(), {"main": 8, "main/request": 9, **inner})
        self.assertEqual(job.total("time"), {"main": 5, "main/request": 0, **inner})

    def test_a_task_may_outlive_its_region_and_be_cancelled(self):
        @region("background")
        async def background():
            await asyncio.Event().wait()

        async def main():
            with region("setup"):
                task = asyncio.create_task(background())
                self.tick(1)
                await asyncio.sleep(0)
            self.tick(7)
            task.cancel()
            await asyncio.wait([task])

        asyncio.run(main())
        job = self.finish()
        self.assertEqual(job.total("time"), {"setup": 1, "setup/background": 7})
        self.assertEqual(job.laps(), {"setup": 1, "setup/background": 1})

    def test_to_thread_keeps_the_path(self):
        async def main():
            for phase in ("a", "b"):
                with region(phase):
                    await asyncio.to_thread(work)

        asyncio.run(main())
        job = self.finish()
        self.assertEqual(job.laps(thread=0), {"a": 1, "b": 1})
        self.assertEqual(job.laps(), {"a": 1, "b": 1, "a/work": 1, "b/work": 1})

    def test_an_async_generator_is_timed_without_its_consumer_and_closed_at_shutdown(self):
        closed = []

        @region("stream")
        async def stream():
            try:
                while True:
                    self.tick(1)
                    yield await asyncio.sleep(0, "item")
            finally:
                closed.append(await asyncio.sleep(0, "closed"))

        async def main(items):
            for _ in range(2):
                self.assertEqual(await items.__anext__(), "item")
                with region("use"):
                    self.tick(10)

        with mock.patch("asyncio.base_events.logger") as logger:
            items = stream()
            asyncio.run(main(items))
        self.assertEqual((closed, logger.error.call_args), (["closed"], None))
        self.assertEqual(self.finish().total(), {"stream": 2, "use": 20})

    def test_a_dropped_task_closes_its_own_region_and_no_other(self):
        async def forgotten():
            with region("wait"):
                await asyncio.Event().wait()

        async def main():
            task = asyncio.create_task(forgotten())
            await asyncio.sleep(0)
            with region("wait"), self.assertLogs("asyncio"):
                self.tick(1)
                del task
                gc.collect()
                self.tick(10)

        asyncio.run(main())
        self.tick(100)
        self.assertEqual(self.finish().total(), {"wait": 12})
