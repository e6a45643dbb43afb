from amaranth.sim import Simulator

from seac.hdl.timing import Timing


def test_strobes_and_counters_through_two_revolutions():
    timing = Timing()
    seen = {"sign_time": [], "last_digit": [], "idle_3": [], "slot_write": []}

    async def bench(ctx):
        for cycle in range(768):
            assert (ctx.get(timing.time.minor), ctx.get(timing.time.pulse)) == divmod(
                cycle % 384, 48
            )
            for register in timing.registers().values():
                assert ctx.get(register.value) == register.by_pulse[cycle % len(register.by_pulse)]
            for name, cycles in seen.items():
                cycles += [cycle] * ctx.get(getattr(timing.time, name))
            await ctx.tick()

    simulator = Simulator(timing)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()
    assert seen["sign_time"] == list(range(0, 768, 48))
    assert seen["last_digit"] == list(range(44, 768, 48))
    assert seen["idle_3"] == list(range(47, 768, 48))
    assert seen["slot_write"] == list(range(11, 768, 12))
