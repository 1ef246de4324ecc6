"""Every way in, format and output, and the large jobs, each beside a yardstick."""
