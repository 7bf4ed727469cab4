"""Mutates the reference solutions with Cosmic Ray and mutmut, and marks every mutant.

    python -m tests.benchmarks.mutants [ASSIGNMENT_PREFIX | FUNCTION ...]

A mutant is killed if it loses marks. One that survives must be explained in
equivalent_mutants.toml, as behaving like the reference on every input that the statement allows.
The run fails if a survivor has no explanation, or if an explained one no longer survives.
"""

import ast
import contextlib
import difflib
import resource
import signal
import sys
import tempfile
import tomllib
import warnings
from collections import Counter, defaultdict
from pathlib import Path

from cosmic_ray import plugins
from cosmic_ray.mutating import mutate_code
from mutmut.mutation.file_mutation import create_mutations

from autograder.checks.engine.evaluation import Evaluation
from autograder.checks.engine.solutions import load_solutions
from tests.checks.helpers import MASTERS, suite

EQUIVALENT = tomllib.loads(Path(__file__).with_name("equivalent_mutants.toml").read_text())
OPERATORS = [
    kind() for kind in map(plugins.get_operator, plugins.operator_names()) if not kind.arguments()
]
CPU_SECONDS, MEMORY = 5, 6 * 2**30


class Endless(BaseException):
    pass


def by_cosmic_ray(source):
    for operator in OPERATORS:
        occurrence = 0
        while (mutant := mutate_code(source, operator, occurrence)) is not None:
            yield mutant
            occurrence += 1


def by_mutmut(source):
    module, mutations, *_ = create_mutations("solution.py", source)
    return (module.deep_replace(m.original_node, m.mutated_node).code for m in mutations)


def tidy(source):
    return ast.unparse(ast.parse(source))


def mutants_of(name, source):
    """Each distinct program once. The signature is given to students, so it stays as it is."""

    def signature(code):
        return [line for line in code.splitlines() if line.startswith(f"def {name}(")]

    found = {}
    for mutant in (*by_cosmic_ray(source), *by_mutmut(source)):
        with contextlib.suppress(SyntaxError):
            found[tidy(mutant)] = None
    return [code for code in found if code != source and signature(code) == signature(source)]


def survives(name, mutant):
    drawn = suite(name)
    namespace = dict(vars(drawn.reference))
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    try:
        exec(mutant, namespace)
        return Evaluation(drawn, namespace[name], {}).share == 1
    except Endless:
        return False
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def changed_lines(source, mutant):
    lines = difflib.ndiff(source.splitlines(), mutant.splitlines())
    return " / ".join(line[2:].strip() for line in lines if line.startswith("+"))


def stop(*_):
    raise Endless


def main(wanted):
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGPROF, stop)
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    counts, problems = defaultdict(Counter), []
    for name, path in MASTERS.items():
        if not (path.stem.startswith(wanted) or name in wanted):
            continue
        source = tidy(load_solutions(path).sources[name])
        mutants = mutants_of(name, source)
        survivors = [changed_lines(source, code) for code in mutants if survives(name, code)]
        explained = {line for lines in EQUIVALENT.get(name, {}).values() for line in lines}
        unexplained = [line for line in survivors if line not in explained]
        problems += [f"{name} survives: {line}" for line in unexplained]
        problems += [f"{name} no longer survives: {line}" for line in explained - set(survivors)]
        counts[path.stem].update(
            mutants=len(mutants),
            killed=len(mutants) - len(survivors),
            equivalent=len(survivors) - len(unexplained),
            unexplained=len(unexplained),
        )
    print(*problems, sep="\n")
    for assignment, tally in {**counts, "all": sum(counts.values(), Counter())}.items():
        columns = ("mutants", "killed", "equivalent", "unexplained")
        print(f"{assignment:22}", *(f"{tally[column]:5} {column}" for column in columns))
    return bool(problems)


if __name__ == "__main__":
    # mutmut reads its settings from the working directory, and insists on a source folder.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("src").mkdir()
        sys.exit(main(tuple(sys.argv[1:]) or ("01", "02", "03", "04", "05")))
