"""The groups of jobs, one a module. Each has a TITLE, and jobs() that lists them unmeasured."""
