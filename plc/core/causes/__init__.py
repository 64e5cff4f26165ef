"""Why a signal has its value: the chain of causes, found by tracing a few scans of a run's past."""
