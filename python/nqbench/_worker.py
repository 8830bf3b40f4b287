"""Runs a plug-in's parts for nqbench. Each request and each reply is one line of JSON."""

from __future__ import annotations

import importlib
import inspect
import json
import operator
import os
import random
import sys
import threading
import time
import traceback
import types
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from ._describe import digest
from ._problem import MOST_STATES, Problem, Stop, as_board

Message = dict[str, Any]

# The global generator gets another seed than `rng`, so that the two do not draw the same numbers.
GLOBAL_SEED_OFFSET = 2**64
WATCH_SECONDS = 0.05


class Worker:
    def __init__(self) -> None:
        # The plug-in's own input and output must not reach the pipes.
        self.requests = os.fdopen(os.dup(0), "rb")
        self.replies = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self.rng = random.Random()
        self.parts: dict[str, tuple[Message, Callable[..., Any]]] = {}
        self.sources: set[str] = set()
        # The problem that still awaits its reply. The lock lets only one thread give that.
        self.current: Problem | None = None
        self.lock = threading.Lock()

    def load(self, files: list[Message]) -> None:
        for number, file in enumerate(files):
            for path, stated in file["sources"]:
                self.sources.add(os.path.abspath(path))
                if digest(Path(path)) != stated:
                    raise RuntimeError(f"{path} was edited during the experiment; run it again")
            if file["uses_numpy"]:
                # It must be there to be seeded, even if only a function imports it.
                try:
                    importlib.import_module("numpy.random")
                except ImportError:
                    pass
            self.seed(0)
            path = os.path.abspath(file["path"])
            sys.path.insert(0, os.path.dirname(path))
            module = types.ModuleType(f"nqbench_plugin_{number}")
            module.__file__ = path
            sys.modules[module.__name__] = module
            exec(compile(Path(path).read_bytes(), path, "exec", dont_inherit=True), module.__dict__)
            for part in file["parts"]:
                function = getattr(module, part["function"])
                check_defaults(function, part, file["path"])
                self.parts[part["function"]] = (part, function)

    def seed(self, seed: int) -> None:
        self.rng.seed(seed)
        random.seed(seed + GLOBAL_SEED_OFFSET)
        if "numpy" in sys.modules:
            sys.modules["numpy"].random.seed(seed % 2**32)

    def serve(self) -> None:
        for line in self.requests:
            if not line.endswith(b"\n"):
                # nqbench was killed while it wrote this request.
                return
            request = json.loads(line)
            problem = self.current = self.problem_of(request)
            try:
                reply = {"result": self.answer(request, problem)}
            except Stop:
                reply = {}
            except BaseException as error:
                reply = self.failure(error)
            with self.lock:
                self.current = None
                self.send(reply | progress_of(problem))

    def problem_of(self, request: Message) -> Problem:
        problem = Problem(request["n"], request["forbidden"])
        problem._max_nodes = request["max_nodes"]
        problem._best = request["best"]
        problem._stops_at_solution = request["stops_at_solution"]
        problem._declared_measures = self.parts[request["function"]][0]["measures"]
        problem._recorded_series = request["series"]
        problem._states_left = MOST_STATES if request["is_watched"] else 0
        problem._abandon = partial(self.abandon, problem)
        if request["seconds"] is not None:
            problem._deadline = time.perf_counter() + request["seconds"]
        return problem

    def answer(self, request: Message, problem: Problem) -> list[list[int]]:
        part, function = self.parts[request["function"]]
        keywords = request["parameters"]
        if part["takes_problem"]:
            keywords["problem"] = problem
        if request["seed"] is not None:
            self.seed(request["seed"])
        call = partial(function, **keywords) if keywords else function
        return CALLERS[part["kind"]](call, request, problem, self.rng)

    def failure(self, error: BaseException) -> Message:
        """The error with the last place in the user's own files, and its traceback from the first."""
        frames = traceback.extract_tb(error.__traceback__)
        own = [place for place, frame in enumerate(frames) if os.path.abspath(frame.filename) in self.sources]
        cause = "".join(traceback.format_exception_only(type(error), error)).strip()
        if not own:
            return {"error": {"place": None, "cause": cause, "traceback": None}}
        last = frames[own[-1]]
        shown = [frame for frame in frames[own[0] :] if not frame.filename.startswith("<nqbench")]
        lines = ["Traceback (most recent call last):\n", *traceback.format_list(shown[-20:]), cause]
        place = f"{os.path.relpath(last.filename)}:{last.lineno}"
        return {"error": {"place": place, "cause": cause, "traceback": "".join(lines)}}

    def abandon(self, problem: Problem) -> None:
        """Ends a search that will not stop, and saves its counts. nqbench starts another worker."""
        with self.lock:
            if self.current is problem:
                self.send({"has_exited": True} | progress_of(problem))
                os._exit(0)

    def watch(self, parent: int) -> None:
        """Ends a call that is stuck past its timeout, and the worker itself once nqbench has been killed."""
        while os.getppid() == parent:
            time.sleep(WATCH_SECONDS)
            problem = self.current
            if problem is not None and time.perf_counter() > problem._deadline + WATCH_SECONDS:
                problem._ending = problem._ending or "timeout"
                self.abandon(problem)
        os._exit(1)

    def send(self, reply: Message) -> None:
        sys.stderr.flush()
        line = json.dumps(reply, separators=(",", ":"), ensure_ascii=False).encode(errors="replace") + b"\n"
        try:
            self.replies.write(line)
            self.replies.flush()
        except OSError:
            # nqbench has been killed. An ordinary exit would flush again, and print that error.
            os._exit(1)


def progress_of(problem: Problem) -> Message:
    return {
        # Only a count that passes the limit can be this large.
        "nodes": min(problem.nodes, 2**62),
        "steps": problem._steps,
        "events": problem._events,
        "board": problem._best_board,
        "measures": list(problem._measures.items()),
        "ending": problem._ending,
    }


def call_search(search: Callable[..., Any], _: Message, problem: Problem, rng: random.Random) -> list[list[int]]:
    board = search(problem, rng)
    if board is not None:
        problem.offer(board)
    return []


def call_mutation(
    mutate: Callable[..., Any], request: Message, problem: Problem, rng: random.Random
) -> list[list[int]]:
    children = []
    for child in request["boards"]:
        returned = mutate(child, rng)
        # DEAP's mutations return a tuple that holds the child.
        if isinstance(returned, tuple) and len(returned) == 1:
            returned = returned[0]
        children.append(as_board(child if returned is None else returned, problem.n))
    return children


def call_crossover(
    cross: Callable[..., Any], request: Message, problem: Problem, rng: random.Random
) -> list[list[int]]:
    boards = request["boards"]
    return [as_board(cross(first, second, rng), problem.n) for first, second in zip(boards[::2], boards[1::2])]


def call_selection(select: Callable[..., Any], request: Message, _: Problem, rng: random.Random) -> list[list[int]]:
    conflicts, count = request["conflicts"], request["count"]
    size = len(conflicts)
    chosen = select(conflicts, count, rng)
    try:
        positions = list(map(operator.index, chosen))
    except TypeError:
        raise TypeError(f"a selection returns a list of positions, but this is {chosen!r:.80}") from None
    if len(positions) != count or not all(0 <= position < size for position in positions):
        raise ValueError(f"it must return {count} positions from 0 to {size - 1}, but returned {positions!r:.80}")
    return [positions]


CALLERS = {"search": call_search, "mutation": call_mutation, "crossover": call_crossover, "selection": call_selection}


def check_defaults(function: Callable[..., Any], part: Message, path: str) -> None:
    """The defaults were read from the source, which cannot show every change of a constant."""
    actual = inspect.signature(function).parameters
    for parameter in part["parameters"]:
        name, stated = parameter["argument"], parameter["default"]
        if name in actual and actual[name].default != stated:
            place = f"{path}:{part['line']}"
            raise ValueError(f"{place}: the default of `{name}` changes as the file runs; write its value there")


def main(files: list[Message]) -> None:
    worker = Worker()
    threading.Thread(target=worker.watch, args=[os.getppid()], daemon=True).start()
    try:
        worker.load(files)
    except BaseException as error:
        worker.send(worker.failure(error))
        return
    worker.send({})
    worker.serve()
