"""What the operating system and Python lend us: a cache on disk, file locks and a deep stack."""
