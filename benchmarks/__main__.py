"""Run every benchmark, or those named, and print each as a Markdown table."""

import pkgutil
import sys
from importlib import import_module

import benchmarks

if __name__ == "__main__":
    names = [module.name for module in pkgutil.iter_modules(benchmarks.__path__) if module.name != "__main__"]
    missed = 0
    for name in sys.argv[1:] or names:
        module = import_module(f"benchmarks.{name}")
        if not hasattr(module, "measure"):
            continue
        print(f"\n## {name}\n\n| work | Scarbook | against | goal | met |\n|---|---|---|---|---|")
        for figure in module.measure():
            met = {True: "yes", False: "**no**", None: ""}[figure.met]
            print(f"| {figure.work} | {figure.ours} | {figure.against} | {figure.goal} | {met} |", flush=True)
            missed += figure.met is False
    sys.exit(1 if missed else 0)
