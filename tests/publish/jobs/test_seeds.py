"""Every generator goes back to the job's seed, in workers too, and another seed reaches those that fix their own."""

import pytest

from mathnotes.exhibits.outputs import Text
from mathnotes.publish.jobs import job

FIXED = """
import random, numba, numpy as np
from helper import in_a_helper
from mathnotes.bandits import UCB, Gaussian, simulate

@numba.njit
def compiled(seed):
    np.random.seed(seed)
    return np.random.random()

def draws():
    np.random.seed(3), random.seed(3)
    return {
        "global": np.random.rand(),
        "python": random.random(),
        "instance": random.Random("text").random(),
        "helper": in_a_helper(),
        "list": np.random.default_rng([1, 2]).random(),
        "keyword": np.random.default_rng(seed=np.int64(4)).random(),
        "bits": np.random.Generator(np.random.Philox(5)).random(),
        "spawned": np.random.default_rng(np.random.SeedSequence(6).spawn(2)[1]).random(),
        "legacy": np.random.RandomState([7, 8]).rand(),
        "compiled": compiled(9),
        "simulate": simulate(Gaussian([0, 0.1]), UCB(1), horizon=99, runs=99, seed=0).regret().mean,
    }

first, second = draws(), draws()
"""
WORKERS = """
import multiprocessing, os, random, sys
from concurrent.futures import ProcessPoolExecutor
import numpy as np
rng = np.random.default_rng(0)
class World:
    rng = random.Random()
    def __init__(self): self.noise = np.random.RandomState(1)
world = World()
at_the_top = np.random.rand()

def draw(*_):
    return [np.random.default_rng().random(), np.random.rand(), random.random(), rng.random(),
            World.rng.random(), world.noise.rand()]

def top(_):
    return at_the_top

def send(queue, number):
    queue.put((number, draw()))

if __name__ == "__main__":
    context = multiprocessing.get_context({method!r})
    with context.Pool({size}) as pool:
        drawn = pool.map(draw, range(16)) + pool.starmap(draw, [(1, 2)] * 4) + list(pool.imap(draw, range(4)))
        drawn += [pool.apply(draw), pool.apply_async(draw).get()]
        tops = pool.map(top, range(4))
    with ProcessPoolExecutor({size}, context) as executor:
        drawn += executor.map(draw, range(4))
    queue = context.Queue()
    for number in range(2):
        context.Process(target=send, args=(queue, number)).start()
    received = dict([queue.get(), queue.get()])
    drawn += [received[0], received[1], draw()]
"""


def test_seed_0_runs_a_script_as_it_is_and_another_reaches_every_seed_that_it_fixes(project):
    project.write(
        "docs/helper.py", "import numpy as np\ndef in_a_helper(): return np.random.default_rng(1).random()"
    )
    project.write("docs/a.py", FIXED)
    first = job.script("docs/a.py", 0)
    runs = [report.values for report in project.compute(first, first.again(1), first.again(2))]
    assert runs[0]["first"]["global"] == pytest.approx(0.5507979)
    assert all(run["first"] == run["second"] for run in runs)
    assert [way for way in runs[0]["first"] if len({run["first"][way] for run in runs}) < 3] == []


def test_an_experiment_keeps_the_seeds_that_it_makes_from_its_own(project):
    project.add_note("a", "report.value('x', '', [np.random.default_rng(s).random() for s in (seed, 7)])", "")
    first = job.experiment("mathnotes/experiments/a.py", 7)
    own, further = (report.values["x"] for report in project.compute(first, first.again(1)))
    assert own == [pytest.approx(0.6250955)] * 2 and not set(own) & set(further)


def test_a_lab_is_seeded_like_an_experiment(project):
    draws = "[np.random.randn(), random.random(), np.random.default_rng().random(), random.Random().random()]"
    cells = [[f"import random, numpy as np\nprint({draws})", []]]
    lab = job.Job("lab", "a.md", job.LAB, [cells, "docs"], context={"places": [(1, "")]})
    project.add_note("a", f"import random; report.value('x', '', {draws})", "")
    printed, drawn, other = project.compute(
        lab, job.experiment("mathnotes/experiments/a.py", 0), job.experiment("mathnotes/experiments/a.py", 1)
    )
    assert printed == [[Text(f"{drawn.values['x']}\n")]]
    assert not set(drawn.values["x"]) & set(other.values["x"])


def test_each_task_of_a_worker_has_its_own_stream_whatever_the_pool(project):
    jobs = []
    for method, size in ("fork", 5), ("spawn", 2), ("forkserver", 1):
        project.write(f"docs/{method}/s.py", WORKERS.format(method=method, size=size))
        jobs.append(job.script(f"docs/{method}/s.py", 0))
    forked, *others = (report.values for report in project.compute(*jobs))
    numbers = [number for task in forked["drawn"] for number in task]
    assert len(set(numbers)) == len(numbers) == 6 * 33
    for values in others:
        assert values["drawn"] == forked["drawn"] and set(values["tops"]) == {forked["at_the_top"]}


def test_a_generator_that_goes_with_several_tasks_is_seeded_anew_and_a_tasks_own_is_not(project):
    report = project.script("""
        import functools, multiprocessing, numpy as np
        from concurrent.futures import ProcessPoolExecutor
        class Simulation:
            def __init__(self): self.rng = np.random.default_rng(1)
            def run(self, _): return self.rng.random()
        def draw(_, rng): return rng.random()
        def main():
            with multiprocessing.Pool(2) as pool, ProcessPoolExecutor(2) as executor:
                shared = pool.map(Simulation().run, range(8))
                shared += pool.starmap(draw, [(0, np.random.default_rng(2))] * 8)
                shared += executor.map(functools.partial(draw, rng=np.random.default_rng(3)), range(8))
                own = pool.starmap(draw, [(0, np.random.default_rng(seed)) for seed in (0, 7)])
        if __name__ == "__main__":
            main()
    """)
    assert len(set(report.values["shared"])) == 24
    assert report.values["own"] == pytest.approx([0.6369617, 0.6250955])


def test_joblibs_tasks_a_bare_fork_and_a_called_program_have_streams_of_their_own(project):
    code = """
        import os, joblib, subprocess, sys, numpy as np
        rng = np.random.default_rng(0)
        draw = lambda: rng.random()
        drawn = joblib.Parallel(2)(joblib.delayed(draw)() for _ in range(8))
        for _ in range(2):
            reading, writing = os.pipe()
            if not os.fork():
                os.write(writing, repr(draw()).encode()), os._exit(0)
            drawn.append(float(os.read(reading, 99)))
            drawn.append(float(subprocess.check_output([sys.executable, "-c", "import random; print(random.random())"])))
    """
    first, second = (project.script(code).values["drawn"] for _ in range(2))
    assert first == second and len(set(first)) == 12


@pytest.mark.parametrize(
    ("code", "drew"),
    [
        (
            "import numpy as np, tempfile\nrng = np.random.default_rng(0); np.random.seed(1); tempfile.mkdtemp()",
            False,
        ),
        ("import numpy as np\nnp.random.default_rng(0).random()", True),
        ("import numpy as np\nnp.random.rand()", True),
        ("import numpy as np\nnp.random.Generator(np.random.PCG64(4)).random()", True),
        ("import numba, random\nnumba.njit(lambda: 1)()", False),
        ("import numba, random\nnumba.njit(lambda: random.random())()", True),
        ("import random\nrandom.Random(1).random()", True),
    ],
)
def test_a_further_run_tells_whether_it_drew(shared_project, code, drew):
    assert shared_project.script(code, trial=1).drew == drew
