"""Protocol servers. They see published images and the write queue, nothing else."""
