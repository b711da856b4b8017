"""The questions that can be asked, one to a module, each with its answer and its report."""
