"""The rules by which ci/bench judges runs, on made-up claims."""

import json
import unittest

from bench import bandwidth, memcheck, memory, verdicts
from bench.rig import BenchError, counted


def run(verdict, kind="shared-context", **fields):
    claim = {"verdict": verdict, "kind": kind, "flaky": False, "expected": True}
    return {"a.b": claim | {"reason": "", "attempts": []} | fields}


class Verdicts(unittest.TestCase):
    def test_only_a_measured_claim_may_become_inconclusive(self):
        for kind, ids in (("measured", set()), ("shared-context", {"a.b"})):
            self.assertEqual(verdicts.changed([run("holds", kind), run("inconclusive", kind)]), ids)

    def test_a_measured_claim_may_not_flip_or_be_flaky(self):
        for other in (run("refuted", "measured"), run("inconclusive", "measured", flaky=True)):
            self.assertEqual(verdicts.changed([run("holds", "measured"), other]), {"a.b"})

    def test_contention_may_only_make_a_claim_inconclusive(self):
        self.assertEqual(verdicts.falsified(run("holds"), run("inconclusive")), set())
        self.assertEqual(verdicts.falsified(run("holds"), run("refuted")), {"a.b"})
        self.assertEqual(verdicts.falsified(run("refuted"), run("holds")), {"a.b"})
        otherwise_refuted = run("refuted", expected=False)
        self.assertEqual(verdicts.falsified(run("refuted"), otherwise_refuted), {"a.b"})

    def test_an_inconclusive_claim_must_name_the_contention(self):
        named = run("inconclusive", reason="contention: the GPU is busy")
        self.assertEqual(verdicts.unexplained(run("holds"), named), set())
        self.assertEqual(verdicts.unexplained(run("holds"), run("inconclusive")), {"a.b"})

    def test_a_claim_is_held_up_if_any_variant_is(self):
        busy = {"reason": "contention: the GPU is busy"}
        self.assertEqual(verdicts.held_up(run("holds", variants=[busy])), {"a.b"})
        self.assertEqual(verdicts.held_up(run("inconclusive", variants=[])), set())

    def test_a_victim_had_its_worker_killed_in_some_attempt(self):
        killed = {"reason": "the worker ended with SIGKILL before it answered"}
        self.assertEqual(verdicts.victims(run("inconclusive", attempts=[killed])), {"a.b"})
        self.assertEqual(verdicts.victims(run("error", reason="timed out after 30 s")), set())


class Figures(unittest.TestCase):
    def test_steady_growth_is_not_flat_and_a_brief_peak_is(self):
        rising = [100.0 + step for step in range(200)]
        self.assertFalse(memory.growth("memory", rising, memory.high_level).is_met)
        self.assertTrue(memory.growth("memory", [100.0] * 199 + [600], memory.high_level).is_met)

    def test_rates_are_read_by_name_and_other_output_is_refused(self):
        tests = [{"name": name, "bandwidth_matrix": [[name]]} for name in ("1.5", "2.5")]
        output = json.dumps({"nvbandwidth": {"testcases": tests}})
        self.assertEqual(bandwidth.rate_in(output, "2.5"), 2.5)
        for output in ("", "[]", '{"nvbandwidth": {"testcases": []}}'):
            self.assertRaises(BenchError, bandwidth.rate_in, output, "2.5")

    def test_a_finding_of_memcheck_is_its_first_line(self):
        lines = ["COMPUTE-SANITIZER", "Invalid read", "    at kernel", "", "ERROR SUMMARY: 1 error"]
        log = "".join(f"========= {line}\n" for line in lines)
        self.assertEqual(memcheck.FINDING.findall(log), ["Invalid read"])

    def test_a_count_names_its_claims(self):
        self.assertEqual(counted([], "changed"), "0 changed")
        self.assertEqual(counted(["c.d", "a.b"], "changed"), "2 changed (a.b, c.d)")
