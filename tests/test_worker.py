import asyncio

from virtual_time import SlowExecutor, run_virtually

from dazi.worker import Priority, Worker


def test_the_most_urgent_call_goes_first_and_a_cancelled_one_never_runs():
    async def work():
        worker, order = Worker(SlowExecutor()), []
        priorities = [
            Priority.DRAFT,
            Priority.DRAFT,
            Priority.CHAT,
            Priority.REPLY,
            Priority.LISTEN,
        ]
        calls = [asyncio.create_task(worker.run(p, order.append, p.name)) for p in priorities]
        await asyncio.sleep(0)
        calls[2].cancel()
        await asyncio.wait(calls)
        return order

    assert run_virtually(work()) == ["DRAFT", "LISTEN", "REPLY", "DRAFT"]


def test_a_reply_keeps_lesser_calls_out_of_its_gaps():
    async def work():
        worker, order = Worker(SlowExecutor()), []
        with worker.reserved(Priority.REPLY):
            draft = asyncio.create_task(worker.run(Priority.DRAFT, order.append, "draft"))
            for _ in range(2):
                await asyncio.sleep(1)
                await worker.run(Priority.REPLY, order.append, "reply")
        await draft
        return order

    assert run_virtually(work()) == ["reply", "reply", "draft"]
