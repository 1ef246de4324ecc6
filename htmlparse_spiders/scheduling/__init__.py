"""Named crawls that run on cron expressions."""
